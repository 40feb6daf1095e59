"""Pinning a job for one CPU level, and measuring what each switch does to it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from envdiff.jobs.launcher import Run
from envdiff.knowledge.pin import Switch, Target, is_among, targets
from envdiff.measure.calls import as_divergence, differing_calls
from envdiff.measure.outputs import compare_results
from envdiff.model.report import Divergence
from envdiff.pin.machine import Machine
from envdiff.pin.result import THIS_MACHINE, Sensitive
from envdiff.pin.rounds import rounds
from envdiff.pin.runs import Runner, Setting
from envdiff.pin.search import Change, Round, Search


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
        machine: Machine,
        switches: Sequence[Switch],
        target: Target | None,
        emulated: Sequence[str],
    ) -> None:
        self._runner, self._machine, self._switches = runner, machine, switches
        self.target = target
        self.rounds = rounds(switches, target, machine, emulated)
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
        if follows_cpu and self._machine.levels != targets():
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
