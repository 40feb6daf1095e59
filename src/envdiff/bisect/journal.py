"""The runs of a search that is under way, kept so that the same command resumes it.

Nothing tells whether the job or its data have changed since. So kept runs only steer a search:
whatever it concludes from is run afresh, and one disagreement discards them all.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import shutil
from pathlib import Path

from envdiff.agent.shared import atomic
from envdiff.bisect.runs import Run
from envdiff.measure.outputs import results_from_document, results_to_document


class Journal:
    def __init__(self, cache: Path, search: object) -> None:
        self._folder = cache / f"runs-{_digest(search)}"
        self._earlier = set(self._folder.glob("*"))

    def recall(self, trial: object) -> Run | None:
        path = self._folder / _digest(trial)
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            if path in self._earlier:
                results, *fields = json.loads(path.read_text())
                return Run(results_from_document(results), *fields)._replace(reused=True)
        return None

    def keep(self, trial: object, run: Run) -> None:
        # A full disk costs the means to resume, and not the search.
        with contextlib.suppress(OSError):
            if run.results is not None:
                self._folder.mkdir(mode=0o700, exist_ok=True)
                fields = [results_to_document(run.results), *run[1:]]
                atomic.write(str(self._folder / _digest(trial)), json.dumps(fields))

    def discard(self) -> None:
        self._earlier.clear()
        shutil.rmtree(self._folder, ignore_errors=True)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]
