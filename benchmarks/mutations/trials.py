"""Running the jobs, and holding what envdiff reads in each pair against what was done to it."""

import gzip
import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from envdiff.measure.trace.alignment import align
from envdiff.measure.trace.events import read_traces
from envdiff.measure.trace.faults import signs_of

ROOT = Path(__file__).parent.parent.parent


class Trial(NamedTuple):
    architecture: str
    fault: str
    kind: str
    use: str
    detected: bool
    located: bool | None
    """None for a fault of the whole model."""
    signs: dict
    signs_without_operations: dict
    """As for Keras, Flax, a job that uses torch.compile, and later steps."""


def run_module(python, module, *arguments, **variables):
    path = [variables.pop("PYTHONPATH", ""), str(ROOT), str(ROOT / "src")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, path)), **variables}
    command = [python, "-m", module, *map(str, arguments)]
    return subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout


def trials(python, folder, architectures, rounds):
    """Traces that are already in the folder are used again."""
    files = {name: Path(folder, f"{name}.jsonl.gz") for name in architectures}
    if missing := [name for name, file in files.items() if not file.exists()]:
        run_module(python, "benchmarks.mutations.job", folder, rounds, *missing)
    for architecture, file in files.items():
        reference = None
        with gzip.open(file, "rt") as lines:
            for run in map(json.loads, lines):
                [trace] = read_traces(run["trace"]["evidence"])
                if "fault" in run:
                    yield _trial(architecture, run, align(reference, trace))
                else:
                    reference = trace


def _trial(architecture, run, alignment):
    first, case = alignment.first, (architecture, run["fault"], run["kind"], run["use"])
    if first is None:
        is_late = any(total.differs_by for total in alignment.totals)
        return Trial(*case, is_late, False, {}, {})
    # A module that is made on the fly counts as code of the one that makes it.
    located = run["place"] and [first.module.name.partition(".<")[0], first.kind] == run["place"]
    signs = signs_of(alignment, first)
    return Trial(*case, True, located, signs, signs_of(alignment, first, with_operations=False))
