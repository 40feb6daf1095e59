"""Running the job under one setting after another, each only once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from envdiff.agent.shared.host import start_environment
from envdiff.jobs.dimensions.plan import Conditions
from envdiff.jobs.launcher import Recording, Run
from envdiff.jobs.trials import Trials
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
        self, request: Request, machine: Machine, trials: Trials, show: Callable[[str], None]
    ) -> None:
        self._request, self._machine, self._trials, self._show = request, machine, trials, show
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
        is_confined = (CPU_COUNT, "1") in setting and (self._machine.cpus or 0) > 1
        key = (frozenset(changes.items()), is_confined, cpu)
        if key in self._kept and not anew:
            return self._kept[key]
        self.count += 1
        self._show(f"run {self.count}: {purpose}" + (f", on an emulated {cpu}" if cpu else ""))
        job = self._trials.job
        if cpu:
            # Without check=off, qemu prints each feature of that CPU that it leaves out.
            emulator = (str(self._machine.qemu), "-cpu", f"{cpu},check=off")
            limit = self._request.emulation_seconds
            job = job._replace(timeout=limit, recording=Recording(emulator=emulator))
        run = self._trials.run(Conditions(changes, 1 if is_confined else None), job)
        self._kept.setdefault(key, run)
        return run
