"""Gathering what one run of the job prints or writes."""

from __future__ import annotations

import contextlib
import os
import time
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from envdiff.agent.shared.redact import Redactor
from envdiff.common.errors import EnvdiffError
from envdiff.jobs.launcher.streams import Relay

if TYPE_CHECKING:
    from envdiff.measure.outputs import Output, Results
    from envdiff.measure.outputs.formats.logs import Log

_COARSE_CLOCK_SECONDS = 2


class Capture:
    """The outputs of one run: the files in ``paths``, or else what it prints.

    Make it before the job starts. It never moves or deletes a file. The readers of outputs take
    long to import, which therefore waits until the job has started.
    """

    def __init__(
        self, paths: Sequence[str], scratch: str, quiet: bool = False, keep_all: bool = False
    ) -> None:
        self._paths = _by_key(paths)
        self._stamps = {key: _stamps(path) for key, path in self._paths.items()}
        _outwait([stamp[0] for stamps in self._stamps.values() for stamp in stamps.values()])
        self._keep_all = keep_all
        self._logs: list[tuple[str, Log, Relay]] = []
        self._relays = [Relay(ours, scratch, quiet) for ours in (1, 2) if quiet or not paths]
        ends: list[int | None] = [relay.job_end for relay in self._relays]
        self.stdout, self.stderr = ends or [None, None]

    @property
    def errors(self) -> str:
        """The end of stderr, as it was. It may hold secrets."""
        return self._relays[-1].tail.decode("utf-8", "replace") if self._relays else ""

    def start(self) -> None:
        from envdiff.measure.outputs import STDERR, STDOUT
        from envdiff.measure.outputs.formats.logs import Log

        for key, relay in zip((STDOUT, STDERR), self._relays):
            if not self._paths:
                self._logs.append((key, Log(key == STDERR, self._keep_all), relay))
            relay.start(self._logs[-1][1].add if self._logs else None)

    def finish(
        self, status: int, several_ranks: bool = False, python: str | None = None
    ) -> Results:
        """``python`` is the job's, whose libraries can read what it wrote."""
        from envdiff.measure.outputs import Results

        for relay in self._relays:
            relay.finish()
        outputs = {key: log.output(several_ranks) for key, log, r in self._logs if not r.trouble}
        missing = {key: relay.trouble for key, _, relay in self._logs if relay.trouble}
        for key in self._paths:
            try:
                outputs[key] = self._written(key, status, python)
            except EnvdiffError as error:
                missing[key] = str(error)
        return Results(status, outputs, missing)

    def _written(self, key: str, status: int, python: str | None) -> Output:
        from envdiff.measure.outputs import formats, is_inside

        path = self._paths[key]
        stamps = _stamps(path)
        stale = {name for name, stamp in stamps.items() if self._stamps[key].get(name) == stamp}
        if stale == stamps.keys() and (stale or os.path.isdir(path) or not os.path.exists(path)):
            why = (
                "the job failed before it wrote this output"
                if status
                else "the job did not write it"
            )
            raise EnvdiffError(why + "; what is there is older" * bool(stale))
        relative = os.path.relpath(path)
        output = formats.from_path(path, self._keep_all, stale, python)
        return output._replace(path=relative if is_inside(relative) else "")


def _by_key(paths: Sequence[str]) -> dict[str, str]:
    """An output goes by its file's name, since its folder differs from machine to machine."""
    seen: Counter[str] = Counter()
    keyed = {}
    for path in dict.fromkeys(map(os.path.abspath, paths)):
        name = Redactor().text(os.path.basename(path))
        seen[name] += 1
        keyed[f"output.{name}" + (f"#{seen[name]}" if seen[name] > 1 else "")] = path
    return keyed


def _stamps(path: str) -> dict[str, tuple[int, int, int]]:
    from envdiff.measure.outputs.formats import files_under

    with contextlib.suppress(OSError):
        states = {name: os.stat(file) for name, file in files_under(path)}
        return {name: (s.st_ctime_ns, s.st_ino, s.st_size) for name, s in states.items()}
    return {}


def _outwait(times: Sequence[int]) -> None:
    """Where a file system counts whole seconds, a file rewritten at once would look untouched."""
    if times and not any(nanoseconds % 10**9 for nanoseconds in times):
        age = time.time() - max(times) / 1e9
        time.sleep(min(_COARSE_CLOCK_SECONDS, max(0, _COARSE_CLOCK_SECONDS - age)))
