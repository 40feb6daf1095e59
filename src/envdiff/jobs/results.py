"""Gathering the job's outputs after each run, and recording them."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence

from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import Redactor
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.job import Ending
from envdiff.jobs.repeats import usual
from envdiff.jobs.streams import Relay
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


class Capture:
    """What one run prints or writes. Make it before the job starts."""

    def __init__(
        self, paths: Sequence[str], scratch: str, quiet: bool = False, keep_all: bool = False
    ) -> None:
        self._paths = _by_key(paths, Redactor(Host({})))
        self._times = {key: _change_times(path) for key, path in self._paths.items()}
        self._compact = not keep_all
        self._relay = None if quiet or paths else Relay()
        self._files = [tempfile.mkstemp(dir=scratch) for _ in range(2 * quiet)]
        self.stdout = self._files[0][0] if quiet else self._relay.sink if self._relay else None
        self.stderr = self._files[1][0] if quiet else None
        self.errors = ""

    def start(self) -> None:
        if self._relay:
            self._relay.start()

    def finish(self, status: int, several_ranks: bool = False) -> outputs.Results:
        found, missing, texts = {}, {}, []
        for descriptor, _ in self._files:
            with open(descriptor, "rb") as file:
                file.seek(0)
                texts.append(file.read().decode("utf-8", "backslashreplace"))
            self.errors = texts[-1][-65_536:]
        if self._relay:
            self._relay.finish()
        if self._relay and self._relay.log.lost:
            missing["output.stdout"] = f"cannot write to stdout: {self._relay.log.lost}"
        elif not self._paths:
            lines = self._relay.log.lines() if self._relay else texts[0].split("\n")
            ordered = sorted(lines, key=without_noise) if several_ranks else lines
            found["output.stdout"] = outputs.from_lines(ordered, self._compact)
        for key, path in self._paths.items():
            if _change_times(path) in (None, self._times[key]):
                missing[key] = "the job did not write it"
            else:
                found[key] = outputs.from_path(path, self._compact)
        return outputs.Results(status, found, missing)


def record_results(runs: Sequence[outputs.Results], record: Record, redactor: Redactor) -> None:
    results = Results([], redactor)
    for run in runs:
        record.failed.update(run.missing)
        for key, output in run.outputs.items():
            results.runs[key].append(output)
    results.record(record)
