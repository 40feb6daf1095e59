"""Pinning a job for one CPU level, and measuring what each switch does to it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from envdiff.agent.shared.host import start_environment
from envdiff.jobs.dimensions.plan import Conditions
from envdiff.jobs.launcher import Recording, Run
from envdiff.jobs.trials import Trials
from envdiff.knowledge.pin import OWN, Switch, Target, is_among, targets
from envdiff.measure.calls import as_divergence, differing_calls
from envdiff.measure.outputs import compare_results
from envdiff.model.report import Divergence
from envdiff.pin.result import THIS_MACHINE, Sensitive
from envdiff.pin.rounds import CPU_COUNT, Machine, rounds
from envdiff.pin.search import Change, Round, Search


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
        self.request, self.machine, self._trials, self._show = request, machine, trials, show
        self._own = start_environment()
        self._kept: dict[object, Run] = {}
        self.count = 0

    def variables(self, setting: Setting) -> dict[str, str | None]:
        each = (variables_for(s, value, self._own) for s, value in setting if s is not CPU_COUNT)
        return {name: value for changes in each for name, value in changes.items()}

    def run(
        self, setting: Setting, purpose: str, cpu: str | None = None, anew: bool = False
    ) -> Run:
        changes = {n: v for n, v in self.variables(setting).items() if self._own.get(n) != v}
        is_confined = (CPU_COUNT, "1") in setting and (self.machine.cpus or 0) > 1
        key = (frozenset(changes.items()), is_confined, cpu)
        if key in self._kept and not anew:
            return self._kept[key]
        self.count += 1
        self._show(f"run {self.count}: {purpose}" + (f", on an emulated {cpu}" if cpu else ""))
        job = self._trials.job
        if cpu:
            # Without check=off, qemu prints each feature of that CPU that it leaves out.
            emulator = (str(self.machine.qemu), "-cpu", f"{cpu},check=off")
            limit = self.request.emulation_seconds
            job = job._replace(timeout=limit, recording=Recording(emulator=emulator))
        run = self._trials.run(Conditions(changes, 1 if is_confined else None), job)
        self._kept.setdefault(key, run)
        return run


def variables_for(
    switch: Switch, value: str | None, own: Mapping[str, str]
) -> dict[str, str | None]:
    """What to change among the user's ``own`` variables, for a switch to have this value."""
    if value == OWN:
        return {}
    outranking = None if value is None else "" if switch.follows_cpu else value
    changed = {name: outranking for name in switch.outranked if own.get(name, value) != value}
    if switch.separator:
        name = next(iter(switch.levels.values())).partition("=")[0]
        settings = own.get(switch.variable, "").split(switch.separator)
        kept = [setting for setting in settings if setting.partition("=")[0] != name]
        value = switch.separator.join(filter(None, [*kept, value])) or None
    return {switch.variable: value, **changed}


def first_difference(a: Run, b: Run) -> Divergence | None:
    differences = differing_calls(a.calls, b.calls) if a.calls and b.calls else []
    return as_divergence(differences[0]) if differences else None


def is_emulable(run: Run) -> bool:
    """It is the recorder that moves each Python onto the emulator."""
    return bool(run.processes) and not any(process.unreached for process in run.processes)


def differ(a: Run, b: Run) -> bool:
    """A run that was stopped at its time limit is judged by the calls that it had made."""
    if b.status is None:
        return first_difference(a, b) is not None
    verdict = compare_results(a.results, b.results)
    # A number that may be a timing is none if it differs only by rounding.
    return verdict.same is False or verdict.blind or verdict.size == "rounding"


class Attempt:
    def __init__(
        self,
        runner: Runner,
        switches: Sequence[Switch],
        target: Target | None,
        emulated: Sequence[str],
    ) -> None:
        self._runner, self._switches = runner, switches
        self.target = target
        self.rounds = rounds(switches, target, runner.machine, emulated)
        self.search = Search(self.differs, self._likeliest_first)

    def _pinned(self, switch: Switch) -> str | None:
        return switch.value_at(self.target.simd if self.target else "")

    def _setting(self, changes: Sequence[Change]) -> Setting:
        values = {change.switch.variable: change.value for change in changes}
        return [(s, values.get(s.variable, self._pinned(s))) for s in self._switches]

    def run(self, round_: Round, anew: bool = False) -> Run:
        varied = [c.switch.what for c in round_.changes if c.value != self._pinned(c.switch)]
        purpose = f"varying {varied[0] if len(varied) == 1 else 'several settings'}"
        setting = self._setting(round_.changes)
        return self._runner.run(setting, purpose if varied else "all pinned", round_.cpu, anew)

    def reference(self, anew: bool = False) -> Run:
        return self.run(Round([]), anew)

    def differs(self, round_: Round) -> bool:
        return differ(self.reference(), self.run(round_))

    def _likeliest_first(self, round_: Round) -> list[Change]:
        """Last come the libraries that did not run in the first call to differ."""
        first = first_difference(self.reference(), self.run(round_))
        executed = first and first.get("executed")

        def is_idle(change: Change) -> bool:
            loaded = change.switch.loaded
            return bool(executed and loaded and not is_among(loaded, executed or ()))

        return sorted(round_.changes, key=is_idle)

    def settle(self) -> None:
        """Raises ``UnpinnedError`` where no variable helps."""
        search = self.search
        search.settle([round_ for round_ in self.rounds if round_.cpu is None])
        follows_cpu = any(found.change.switch.follows_cpu for found in search.found)
        if follows_cpu and self._runner.machine.levels != targets():
            # Nothing here can stand in for a better CPU than this one.
            search.precautions = [
                switch
                for switch in self._switches
                if switch.follows_cpu and self._pinned(switch) and switch not in search.needed
            ]
        search.settle(self.rounds)

    def variables(self) -> dict[str, str]:
        needed = [(switch, self._pinned(switch)) for switch in self.search.needed]
        changes = self._runner.variables(needed)
        return {name: value for name, value in sorted(changes.items()) if value is not None}

    def sensitive(self) -> list[Sensitive]:
        """Each switch once, by the first value that it was seen to matter with."""
        entries: dict[str, Sensitive] = {}
        for change, shown_by in self.search.found:
            reference, run = self.reference(), self.run(shown_by)
            first = first_difference(reference, run)
            if run.status is None:
                error = first and first["error"]
            else:
                error = compare_results(reference.results, run.results).max_relative_error
            is_needed = change.switch in self.search.needed
            entry = Sensitive(
                change.switch.key,
                change.switch.what,
                error if error and math.isfinite(error) else None,
                first,
                only_below=None if is_needed or self.target is None else self.target.name,
            )
            entries.setdefault(change.switch.variable, entry)
        return list(entries.values())

    def verified(self) -> Iterator[str]:
        """The CPUs that gave the reference's result with just the needed variables."""
        yield THIS_MACHINE
        sensitive = {_place(entry.first_divergence) for entry in self.sensitive()}
        for round_ in (round_ for round_ in self.rounds if round_.cpu):
            run = self.run(self.search.left_of(round_))
            places = run.calls["places"] if run.calls else []
            if run.status is not None and is_emulable(run):
                yield str(round_.cpu)
            elif sensitive and sensitive <= {(place["file"], place["line"]) for place in places}:
                yield f"{round_.cpu} (first calls only)"


def _place(divergence: Divergence | None) -> object:
    return divergence and (divergence.get("file"), divergence.get("line"))
