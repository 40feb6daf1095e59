"""Gathering the job's outputs after each run, and recording them."""

from __future__ import annotations

import contextlib
import os
from collections import Counter, defaultdict
from collections.abc import Sequence

from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import Redactor
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.job import Ending
from envdiff.jobs.repeats import usual
from envdiff.measure import outputs
from envdiff.measure.outputs import Output
from envdiff.measure.outputs.noise import without_noise
from envdiff.measure.outputs.paths import files_under


class Results:
    def __init__(self, paths: Sequence[str], redactor: Redactor) -> None:
        self._redactor = redactor
        self._paths = _by_key(paths, redactor)
        self._times = {key: _change_times(path) for key, path in self._paths.items()}
        self._notes = Record()
        self.runs: dict[str, list[Output]] = defaultdict(list)

    def gather(self, ending: Ending, several_ranks: bool) -> None:
        if ending.log is not None and ending.log.lost:
            self._notes.failed["output.stdout"] = f"cannot write to stdout: {ending.log.lost}"
        elif ending.log is not None:
            lines = ending.log.lines()
            # Ranks print at the same time, in no order of their own.
            ordered = sorted(lines, key=without_noise) if several_ranks else lines
            self.runs["output.stdout"].append(outputs.from_lines(ordered, compact=True))
            if ending.log.skipped and len(self.runs["output.stdout"]) == 1:
                self._notes.warn(
                    "long-output",
                    "the middle of the job's long log was left out; name its results with --output",
                )
        for key, path in self._paths.items():
            try:
                self._gather_file(key, path, ending.status)
            except EnvdiffError as error:
                self._notes.failed[key] = self._redactor.text(str(error))

    def _gather_file(self, key: str, path: str, status: int) -> None:
        output = outputs.from_path(path, compact=True)
        times, self._times[key] = self._times[key], _change_times(path)
        if times == self._times[key]:
            if status != 0:
                raise EnvdiffError("the job failed before it wrote this output")
            if not self.runs[key]:
                self._notes.warn("stale-output", f"the job did not write {key}; it is older")
        self.runs[key].append(output)

    def record(self, record: Record) -> None:
        record.merge(self._notes)
        for key, runs in self.runs.items():
            if key in record.failed or not runs:
                continue
            output = usual(runs)
            record.facts[key] = output.digest if output.parts else None
            document = outputs.to_document(output)
            for part in document["parts"]:
                part["name"] = self._redactor.text(part["name"])
            record.evidence.setdefault("outputs", {})[key] = document


def _by_key(paths: Sequence[str], redactor: Redactor) -> dict[str, str]:
    """An output goes by its file's name, since its folder differs from machine to machine."""
    seen: Counter[str] = Counter()
    keyed = {}
    for path in dict.fromkeys(map(os.path.abspath, paths)):
        name = redactor.text(os.path.basename(path))
        seen[name] += 1
        keyed[f"output.{name}" + (f"#{seen[name]}" if seen[name] > 1 else "")] = path
    return keyed


def _change_times(path: str) -> list[int] | None:
    with contextlib.suppress(OSError):
        return [os.stat(file).st_ctime_ns for _, file in files_under(path)]
    return None
