"""Running the job under one setting after another, each only once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from envdiff.agent.shared.host import start_environment
from envdiff.jobs.injection import Recording
from envdiff.jobs.launcher import Job, Run, launch
from envdiff.jobs.streams import Replay
from envdiff.knowledge.pin import Switch
from envdiff.pin.machine import Machine
from envdiff.pin.rounds import CPU_COUNT, variables


class Request(NamedTuple):
    command: Sequence[str]
    to: str
    outputs: Sequence[str] = ()
    emulation_seconds: float = 300
    """The time limit of each emulated run. With 0, there are none."""


Setting = Sequence[tuple[Switch, str | None]]


class Runner:
    def __init__(
        self, request: Request, machine: Machine, stdin: Replay, show: Callable[[str], None]
    ) -> None:
        self._request, self._machine, self._stdin, self._show = request, machine, stdin, show
        self._own = start_environment()
        self._kept: dict[object, Run] = {}
        self.count = 0

    def variables(self, setting: Setting) -> dict[str, str | None]:
        each = (variables(s, value, self._own) for s, value in setting if s is not CPU_COUNT)
        return {name: value for changes in each for name, value in changes.items()}

    def run(
        self, setting: Setting, purpose: str, cpu: str | None = None, anew: bool = False
    ) -> Run:
        changes = {n: v for n, v in self.variables(setting).items() if self._own.get(n) != v}
        is_confined = (CPU_COUNT, "1") in setting and len(self._machine.cpus) > 1
        key = (frozenset(changes.items()), is_confined, cpu)
        if key in self._kept and not anew:
            return self._kept[key]
        self.count += 1
        self._show(f"run {self.count}: {purpose}" + (f", on an emulated {cpu}" if cpu else ""))
        run = self._launch(changes, self._machine.cpus[:1] if is_confined else None, cpu)
        self._kept.setdefault(key, run)
        return run

    def _launch(
        self, changes: Mapping[str, str | None], affinity: list[int] | None, cpu: str | None
    ) -> Run:
        # Without check=off, qemu prints each feature of that CPU that it leaves out.
        emulator = (str(self._machine.qemu), "-cpu", f"{cpu},check=off") if cpu else ()
        with self._stdin.stdin() as stdin:
            job = Job(
                self._request.command,
                changes,
                affinity,
                stdin=stdin,
                timeout=self._request.emulation_seconds if cpu else None,
                outputs=self._request.outputs,
                quiet=True,
                keep_all=True,
                recording=Recording(emulator=emulator),
            )
            return launch(job)
