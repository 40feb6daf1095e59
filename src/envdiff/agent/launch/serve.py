"""Runs the task that a request names. A task is a module with ``main(request, emit)``."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import threading
import time
from typing import Any

from ..shared import frames

_LIMITS = {
    "Max open files": "RLIMIT_NOFILE",
    "Max stack size": "RLIMIT_STACK",
    "Max address space": "RLIMIT_AS",
    "Max locked memory": "RLIMIT_MEMLOCK",
    "Max processes": "RLIMIT_NPROC",
}


def serve(request_text: str, search_path: list[str]) -> None:
    request: dict[str, Any] = {"search_path": search_path, **json.loads(request_text)}
    if "confine" in request:
        _confine(*request["confine"])
    # Whatever else prints, from Python or from C, goes to stderr from here on.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    request["stdout"] = channel.fileno()
    turn = threading.Lock()

    def emit(message: frames.Message) -> None:
        framed = "nonce" in request
        data = frames.encode(request["nonce"], message) if framed else message["text"].encode()
        try:
            with turn:
                channel.write(data)
                channel.flush()
        except ConnectionError:
            # No signal crosses ssh or `docker exec`: this is how we learn that the caller is gone.
            importlib.import_module(".process", __package__).kill_children()
            os._exit(1)

    def pulse() -> None:
        while True:
            time.sleep(frames.PULSE_SECONDS)
            emit({"pulse": True})

    if "nonce" in request:
        emit({"started": True})
    if request.get("pulse"):
        threading.Thread(target=pulse, daemon=True).start()
    importlib.import_module(".." + request["task"], __package__).main(request, emit)
    if "nonce" in request:
        emit({"ended": True})
    # A collector's thread may be stuck, and the environment's exit hooks are not ours to run.
    os._exit(0)


def _confine(affinity: list[int] | None, limits: str) -> None:
    """To the CPUs of another process, and to the text of its /proc/PID/limits."""
    import resource

    if affinity:
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, affinity)
    for label, name in _LIMITS.items():
        words = limits.partition(label)[2].split()[:2]
        with contextlib.suppress(OSError, ValueError):
            soft, hard = (int(w) if w.isdigit() else resource.RLIM_INFINITY for w in words)
            resource.setrlimit(getattr(resource, name), (soft, hard))
