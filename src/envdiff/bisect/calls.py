"""Searching on the first differing call alone, so that a long job has short trials."""

from __future__ import annotations

import contextlib
import json
import tempfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from envdiff.agent.recorder.reproducer import ARRAYS, RECIPE
from envdiff.bisect import suspects
from envdiff.bisect.judge import FlakyError, Judge
from envdiff.bisect.mixes import Mixes
from envdiff.bisect.result import Call, Trial
from envdiff.bisect.runs import Comparison, Mix, Run, summarize
from envdiff.bisect.search import prove
from envdiff.jobs import launcher
from envdiff.jobs.dimensions.plan import Keys
from envdiff.jobs.injection import Recording
from envdiff.measure.calls import alignment, differing_calls, leaves
from envdiff.measure.outputs import Results, from_text

_CLOCKS = ("time.", "timeit.", "datetime.", "pandas.", "numpy.datetime64", "torch.cuda.")
_CHANCE = ("uuid.", "secrets.", "os.urandom", "os.getrandom", "os.getpid", "id")
# A job that takes longer is trusted to read the clock only to time itself.
_SLOW_SECONDS = 30
_RESTORE = """\
def restore(thing, state, items=None):
    if items is not None:
        (thing.update if isinstance(items, dict) else thing.extend)(items)
    elif hasattr(thing, "__setstate__"):
        thing.__setstate__(state)
    else:
        vars(thing).update(state)
    return thing
"""


def is_left_to_chance(run: launcher.Run) -> bool:
    """Whether something besides a repeatable call may decide the job's result."""
    varying: Any = run.calls.get("varying", ()) if run.calls else ()
    sources = _CHANCE + _CLOCKS * (run.used["seconds"] < _SLOW_SECONDS)
    is_unseeded = any(p.unseeded or any(None in s for s in p.seeds.values()) for p in run.processes)
    return is_unseeded or any(name.startswith(sources) for name in varying)


def first_differing(mixes: Mixes, fixed: Keys) -> SavedCall | None:
    """Between A's record and the job as it ran with these of A's values."""
    of_a, run = mixes.plan.fingerprints[0].evidence.get("calls"), mixes.launched.get(Mix(fixed))
    if not (of_a and run and run.calls):
        return None
    pairs = alignment.align(alignment.read(of_a), alignment.read(run.calls))
    by_place = {(pair.a.place["key"], pair.a.group, pair.a.round): pair for pair in reversed(pairs)}
    for each in differing_calls(of_a, run.calls):
        pair = by_place[each.place["key"], each.group, each.round]
        is_call = each.place["kind"] in ("call", "operator") and leaves.public(pair.other_outputs)
        if is_call and each.same_inputs is not False:
            return SavedCall(mixes, fixed, pair)
    return None


class SavedCall:
    def __init__(self, mixes: Mixes, context: Keys, pair: alignment.Pair) -> None:
        self.mixes = mixes
        self.context = context
        """The keys that have A's value in every trial of this call."""
        self.folder = Path(tempfile.mkdtemp(dir=mixes.trials.scratch))
        self.recipe: dict[str, Any] = {}
        self.summary = Call(pair.b.place["file"], pair.b.place["line"], pair.b.place["name"], [])
        self._pair = pair

    def saving_job(self) -> launcher.Job:
        job, call = self.mixes.trials.job, self._pair.b
        wanted = {"call": [call.place["key"], call.round], "folder": str(self.folder)}
        return job._replace(recording=job.recording._replace(hand_over=wanted))

    def search(
        self, stages: Iterable[Keys], on_trial: Callable[[Trial, bool], None]
    ) -> Keys | None:
        """What gives the call A's recorded bits. None unless, alone, it first gives B's."""
        try:
            self.recipe = json.loads((self.folder / RECIPE).read_text("utf-8"))
        except (OSError, ValueError):
            return None
        data = [f'data = numpy.load("{ARRAYS}")'] * bool(self.recipe["arrays"])
        (self.folder / "alone.py").write_text(self.source(data), "utf-8")
        judge = Judge(self._run, Comparison(), on_trial=lambda trial: on_trial(trial, True))
        like_a, like_b = (self._results(call.outputs) for call in self._pair[:2])
        if judge.first_run(Mix()).results != like_b:
            return None
        judge.expect(Run(like_a))
        rests = (Mix(stage - self.context) for stage in stages)
        end = next((mix for mix in rests if judge.first_run(mix).results == like_a), None)
        with contextlib.suppress(FlakyError):
            if end is not None:
                judge.stand_for_a(end)
                judge.check_ends()
                odds = suspects.odds(self.mixes.plan, end.from_a)
                proof = prove(judge, odds, self.mixes.ties(end.from_a, self.context))
                self.summary.table.extend(judge.table)
                return proof.fixed
        return None

    def source(self, data: list[str], imports: Iterable[str] = ()) -> str:
        """Python that leaves the call's value in ``result``. ``data`` are lines that define it."""
        lines = [*data, *self.recipe["inputs"], f"result = {self.recipe['call']}"]
        standard = [f"import {name}" for name in sorted(imports)]
        libraries = [f"import {name}" for name in self.recipe["imports"]]
        helper = ["", _RESTORE, ""] * any("restore(" in line for line in lines)
        blocks = (standard, libraries, helper[1:2], lines)
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"

    def launch(self, from_a: Keys, *words: str, calls: bool = False) -> launcher.Run | Run:
        """Start the trial's Python on a script in this call's folder."""
        base, timeout = self.mixes.plan.base, self.mixes.trials.job.timeout
        job = launcher.Job(
            [base.python if base else "python", *words],
            folder=str(self.folder),
            timeout=timeout,
            recording=Recording(calls=calls),
        )
        return self.mixes.launch(Mix(self.context | from_a), job)

    def _run(self, mix: Mix, turn: int) -> Run:
        launched = self.launch(mix.from_a, "alone.py", calls=True)
        if isinstance(launched, Run):
            return launched
        if launched.status != 0 or not launched.calls:
            return summarize(launched)._replace(results=None)
        last = [call.outputs for call in alignment.read(launched.calls)][-1:]
        return summarize(launched)._replace(results=self._results(last[0] if last else {}))

    def _results(self, outputs: Mapping[str, leaves.Leaf]) -> Results:
        """Only the values in which the two recorded calls differ."""
        names = leaves.public(self._pair.other_outputs)
        digest = " ".join(outputs[name].digest if name in outputs else "-" for name in names)
        return Results(0, {"the call": from_text(f"0.{zlib.crc32(digest.encode())}")}, {})
