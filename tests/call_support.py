"""Recording a job's calls through the real launcher."""

import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from envdiff.jobs.launcher import Job, launch
from envdiff.measure.calls import differing_calls

# A library whose results move with a variable, as a real one's do with the machine.
LIBRARY = """
import os
DRIFT = float(os.environ.get("DRIFT", "0"))
def scaled(x, step=None):
    return x * (1 + DRIFT) if step is None or step >= 5000 else x
def third(x):
    return x / 3
def seventh(x):
    return x / (7 + DRIFT)
def pipeline(x):
    return third(seventh(third(x)))
def search(function, start):
    return min(function(start * (1 + DRIFT * n)) for n in range(5))
def names():
    return {"found": ["a", f"b{DRIFT}"]}
def median():
    import numpy
    return numpy.float64(0.3) if DRIFT else 0.3
class Model:
    def fit(self, x):
        self.weights = scaled(x)
    def fit_and_count(self, x):
        self.fit(x)
        return len(x)
    def hide(self, x):
        self._weights = scaled(x)
    def predict(self, x):
        return self._weights * x
"""


def write(source, name="job.py"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(dedent(source).lstrip("\n"))
    return name


def record(*arguments, python=sys.executable, **variables):
    write(LIBRARY, "site-packages/drifty.py")
    variables = {"PYTHONPATH": str(Path("site-packages").absolute()), **variables}
    run = launch(Job([str(python), *arguments], variables, quiet=True, stdin=subprocess.DEVNULL))
    assert run.status == 0, run.errors
    assert not [gap for gap in run.calls["gaps"] if "Error" in gap]
    return run.calls


def differences(source, *arguments, drift="1e-9", **options):
    arguments = arguments or [write(source)]
    return differing_calls(*(record(*arguments, DRIFT=d, **options) for d in ("0", drift)))


def where(difference):
    return difference.place["file"], difference.place["line"], difference.place["name"]
