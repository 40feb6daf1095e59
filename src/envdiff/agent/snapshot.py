"""The snapshot task: run every collector, and keep whatever finishes."""

from __future__ import annotations

import importlib
import threading
import time
from typing import Any, Callable

from .collectors import blas, cpu, cuda, gpu, limits, packages, system, tpu, variables
from .shared.host import Host
from .shared.record import Record
from .shared.redact import Redactor

Collect = Callable[[Host, Record], None]

REVISION = 2
"""Raise it when a collector's value is corrected, and add the case to corrections.yaml."""
_HEAD_START_SECONDS = 0.06

COLLECTORS: dict[Collect, tuple[str, ...]] = {
    gpu.collect: ("gpu.*",),
    packages.collect: ("package.*", "library.*", "build.*"),
    blas.collect: ("blas.*", "build.*"),
    cuda.collect: ("cuda.*", "rocm.*"),
    tpu.collect: ("tpu.*",),
    cpu.collect: ("cpu.*",),
    system.collect: ("os.*", "libc.*", "python.*"),
    system.collect_compilers: ("compiler.*",),
    limits.collect: ("limits.*",),
    variables.collect: ("env.*",),
}
"""Each collector, and the keys that are marked as failed if it breaks or hangs."""


def collect(
    host: Host,
    collectors: dict[Collect, tuple[str, ...]] = COLLECTORS,
    log: Callable[[str], None] = lambda text: None,
) -> Record:
    outcomes: dict[Collect, Record | Exception] = {}

    def attempt(collector: Collect) -> None:
        began = time.monotonic()
        try:
            part = Record()
            collector(host, part)
            outcomes[collector] = part
        except Exception as error:
            outcomes[collector] = error
        log(f"collected {collectors[collector][0]} in {(time.monotonic() - began) * 1000:.0f} ms")

    threads = [threading.Thread(target=attempt, args=[c], daemon=True) for c in collectors]
    for thread in threads:
        thread.start()
        # In turn they are quicker than when they fight over the GIL, so only slow ones overlap.
        thread.join(_HEAD_START_SECONDS)
    timeout = host.request["timeout"]
    deadline = time.monotonic() + timeout
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))

    record = Record()
    for collector, patterns in collectors.items():
        outcome = outcomes.get(collector)
        if isinstance(outcome, Record):
            record.merge(outcome)
        else:
            reason = (
                f"did not finish in {timeout:g} s" if outcome is None else f"raised {outcome!r}"
            )
            record.failed.update(dict.fromkeys(patterns, f"the collector {reason}"[:300]))
    return record


def take(request: dict[str, Any], emit: Callable[[dict[str, Any]], None]) -> dict[str, Any]:
    host = Host(request)
    # Imported by name where they are used, since every module is compiled on every run.
    if "pid" in request:
        importlib.import_module(".collectors.live", __package__).adopt(host)
    times: list[str] = []
    record = collect(host, log=times.append)
    # The standalone script has nobody to read a log.
    for text in list(times) if "nonce" in request else ():
        emit({"log": text})
    if request["probe"]:
        record.merge(importlib.import_module(".probes.battery", __package__).run(host, emit))

    record.evidence["revision"] = REVISION
    redactor = Redactor(host)
    record.failed = {key: redactor.text(reason) for key, reason in record.failed.items()}
    record.warnings = [{**w, "message": redactor.text(w["message"])} for w in record.warnings]
    about = {
        "envdiff": request["envdiff"],
        "taken_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        **({"label": request["label"]} if request["label"] else {}),
    }
    return {**record.document(), "about": about}


def main(request: dict[str, Any], emit: Callable[[dict[str, Any]], None]) -> None:
    emit({"fingerprint": take(request, emit)})
