"""The Ray driver. It travels to its process as a task of the agent, and imports no envdiff."""

from __future__ import annotations

import socket
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import urlsplit

Message = dict[str, Any]
Emit = Callable[[Message], None]

_CONNECT_SECONDS = 10


class Task(NamedTuple):
    node: str
    seconds: float
    began_at: float
    is_knock: bool


def main(request: Message, emit: Emit) -> None:
    sys.path[:] = filter(None, request["search_path"])
    try:
        _check_port(request["address"])
        import ray

        ray.init(request["address"], logging_level="ERROR", log_to_driver=False)
        if "nodes" in request:
            _visit_all(ray, request, emit)
        else:
            for node in filter(lambda node: node["Alive"], ray.nodes()):
                emit({"name": _name(node), "id": node["NodeID"]})
        ray.shutdown()
    except Exception as error:
        emit({"error": _summary(error)})


def _check_port(address: str) -> None:
    """Ray itself would retry a wrong address for minutes."""
    parts = urlsplit(address if "://" in address else f"//{address}")
    if parts.port is not None:
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()


def _name(node: Message) -> str:
    """A node that was given no --node-name is named after its address, which says less."""
    is_named = node.get("NodeName") not in (None, "", node["NodeManagerAddress"])
    return str(node["NodeName"] if is_named else node["NodeManagerHostname"])


def _summary(error: BaseException) -> str:
    cause = getattr(error, "cause", None) or error
    return " ".join(str(getattr(cause, "strerror", None) or cause).split()).rstrip(".")


def _visit_all(ray: Any, request: Message, emit: Emit) -> None:
    """An empty task goes first, so a node that can start no worker is noticed even with --probe."""
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    knock, visit = ray.remote(lambda: None), ray.remote(_portable_visit())
    errand = ray.put(request["errand"])
    waiting = list(reversed(request["nodes"]))
    running: dict[Any, Task] = {}

    def submit(function: Any, node: str, seconds: float, *arguments: Any) -> None:
        pin = NodeAffinitySchedulingStrategy(request["nodes"][node], soft=False)
        pinned = function.options(num_cpus=0, max_retries=0, scheduling_strategy=pin)
        task = Task(node, seconds, time.monotonic(), function is knock)
        running[pinned.remote(*arguments)] = task

    while waiting or running:
        while waiting and len(running) < request["parallel"]:
            submit(knock, waiting.pop(), request["patience"])
        for done in ray.wait(list(running), timeout=0.2)[0]:
            task = running.pop(done)
            try:
                result = ray.get(done, timeout=request["patience"])
            except ray.exceptions.RayError as error:
                emit({"node": task.node, "trouble": f"Ray's task failed: {_summary(error)}"})
                continue
            if task.is_knock:
                submit(visit, task.node, request["patience"] + request["errand"]["timeout"], errand)
            else:
                emit({"node": task.node, "answer": result})
        for late, task in list(running.items()):
            is_overdue = time.monotonic() - task.began_at > task.seconds
            if is_overdue and not ray.wait([late], timeout=0)[0]:
                del running[late]
                ray.cancel(late)
                emit({"node": task.node, "trouble": f"did not answer in {task.seconds:g} s"})


def _portable_visit() -> Callable[[Message], Message]:
    """Ray pickles a nested function whole, and any other by a name that workers can't import."""

    def own_environment() -> dict[str, str]:
        """The worker's variables, less what Ray derives from a task's share of the node."""
        import os
        import re

        import ray  # isort: skip
        import psutil  # type: ignore[import-untyped]  # Ray brings its own.

        set_by_ray = re.compile(r"\w+_(NUM_THREADS|VISIBLE_[A-Z]+)|ONEAPI_DEVICE_SELECTOR")
        raylets = [parent for parent in psutil.Process().parents() if parent.name() == "raylet"]
        if not raylets:
            return {k: v for k, v in os.environ.items() if v or not set_by_ray.fullmatch(k)}
        chosen = ray.get_runtime_context().runtime_env.get("env_vars") or {}
        own = {**raylets[0].environ(), **chosen}
        return {
            **{name: value for name, value in os.environ.items() if not set_by_ray.fullmatch(name)},
            **{name: value for name, value in own.items() if set_by_ray.fullmatch(name)},
        }

    def visit(errand: Message) -> Message:
        import importlib

        bootstrap: Message = {}
        exec(errand["sources"]["launch/bootstrap.py"], bootstrap)
        importer = bootstrap["MemoryImporter"](errand["sources"])
        sys.meta_path.insert(0, importer)
        try:
            process = importlib.import_module(f"{bootstrap['PACKAGE']}.launch.process")
        finally:
            sys.meta_path.remove(importer)
        command = errand.pop("command") or [sys.executable]
        answer: object = process.ask(
            command, **errand, env=own_environment(), start_new_session=True
        )
        return vars(answer)

    return visit
