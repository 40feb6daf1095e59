"""The corpus's own rules: how an example becomes a job, the replay, and the split."""

import subprocess
import sys

import numpy as np
import pytest

from benchmarks.corpus import cases, design, jobs, lines, scoring
from benchmarks.corpus.inside.replay import replay
from benchmarks.corpus.rewrite import job_source
from benchmarks.corpus.work import Work

EXAMPLE = """
import matplotlib.pyplot as plt
rng = np.random.default_rng()
x = rng.random(3)
figure, axes = plt.subplots()
axes.plot(x, np.cumsum(x))
for axis in figure.axes:
    axis.grid()
x.sum()
"""


def test_an_example_becomes_a_seeded_job_that_prints_what_it_plotted():
    source = job_source(EXAMPLE)
    assert "plt" not in source and "figure" not in source
    printed = subprocess.check_output(
        [sys.executable, "-c", source], cwd=design.HERE / "inside", text=True
    )
    x = np.random.default_rng(0).random(3)
    assert printed.splitlines() == [
        str(v) for v in (x.cumsum().tolist(), x.sum(), None, x.tolist())
    ]


def first_line(source, a, b):
    return lines.first_difference(*(replay(source.replace("?", value)) for value in (a, a, b)))


@pytest.mark.parametrize(
    ("statement", "a", "b", "line"),
    [
        ("y = np.array([1, ?])", "0.3", "0.1 + 0.2", 2),
        ("y = types.SimpleNamespace(_fit={'w': [?]})", "0.3", "0.1 + 0.2", 2),
        ("print(?)", "0.3", "0.1 + 0.2", 2),
        ("y = np.arange(3, dtype=?)", "'int32'", "'int64'", None),
        ("y = types.SimpleNamespace(w=1, ?=2)", "old", "new", None),
        ("y = os.urandom(8).hex(), int.from_bytes(os.urandom(6), 'big'), ?", "1", "1", None),
    ],
)
def test_the_replay_finds_the_first_statement_with_other_values(statement, a, b, line):
    assert first_line(f"import os, types, numpy as np\n{statement}\nz = 1", a, b) == line


def test_a_line_agrees_within_the_statement_and_the_functions_that_it_can_call():
    source = """def inner(x):
    return x
def unused(x):
    return x
data = [1]
outer = lambda x: inner(x)
for x in data:
    y = outer(x)
z = y
"""
    assert lines.agreeing_lines(source, 7) == {1, 2, 6, 7, 8}


def test_no_pair_is_in_two_parts_and_each_differs_in_five_ways():
    named = sum(len(pairs) for pairs in design.DESIGN["pairs"].values())
    assert len({design.digest(pair.a, pair.b) for pair in design.PAIRS.values()}) == named
    for pair in design.PAIRS.values():
        assert sum(pair.a[key] != pair.b[key] for key in pair.differences) >= 5


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the corpus sets CPU affinity")
def test_causes_are_established_and_ranked_with_real_installs(tmp_path, monkeypatch):
    """Both act on any CPU: numpy 2 computes a float32 FFT in float32, and Tokyo is not UTC."""
    fft = "np.abs(np.fft.rfft(np.linspace(0, 1, 9, dtype='float32')))"
    clock = "import datetime\ndatetime.datetime.fromtimestamp(1e9).hour / 7"
    examples = {"numpy.fft": fft, "numpy.clock": clock, "numpy.both": f"{fft}\n{clock}"}
    examples |= {"numpy.steady": "np.ones(3) / 7", "numpy.noisy": "import uuid\nuuid.uuid4().int"}
    work = Work(tmp_path)
    names = jobs.write(work, ((name, job_source(text)) for name, text in examples.items()))
    both = {"python": "{}.{}".format(*sys.version_info), "cpus": 1, "env.LANG": "C.UTF-8"}
    a = {"package.numpy": "2.2.6", "env.TZ": "UTC", "env.MKL_NUM_THREADS": None}
    b = {"package.numpy": "1.26.4", "env.TZ": "JST-9", "env.MKL_NUM_THREADS": "1"}
    pair = design.Pair("small", "fit", both | a, both | b, list(a))
    monkeypatch.setitem(design.PAIRS, "small", pair)

    found = {entry["job"]: cases.Case(**entry) for entry in cases.establish(work, pair, names)}
    assert {job: (case.causes, case.shape) for job, case in found.items()} == {
        "numpy.fft": (["package.numpy"], "single"),
        "numpy.clock": (["env.TZ"], "single"),
        "numpy.both": (["env.TZ", "package.numpy"], "independent"),
    }
    for case in (found["numpy.fft"], found["numpy.clock"]):
        assert scoring.record(work, case) == {"holds": True, "unchanged": True}
        report = scoring.report(case.run_file(work, "a"), case.run_file(work, "b"))
        assert scoring.agrees(work, case, report["first_divergence"])
        assert scoring.rank(case, report["findings"]) == 1
    assert scoring.differing_probes(work, pair.a, pair.a_with(["package.numpy"]))
    assert not scoring.differing_probes(work, pair.a, pair.a)
