"""Checkpoints, and the sketches under them."""

import json
import struct
import sys
from pathlib import Path

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, compare_files
from test_trace_deployed import trace_alone

from benchmarks.mutations.tracing import traced
from envdiff.agent.recorder.trace import tracer
from envdiff.agent.recorder.trace.arrays import sketch_array
from envdiff.agent.recorder.trace.sketch import make_sketch
from envdiff.measure.trace.events import projections, read_traces, relative_error
from envdiff.model.fingerprint import from_document
from envdiff.ranking import rank


def document_of(*values, steps=None, name="x"):
    _, document = traced(lambda: [tracer.watch(name, value) for value in values], steps=steps)
    return json.loads(json.dumps(document, allow_nan=False))


def watched(*values, steps=None):
    return next(iter(read_traces(document_of(*values, steps=steps)["evidence"])), None)


def drift(a, b):
    return rank(from_document(document_of(*a)), from_document(document_of(*b))).drift


@given(
    st.integers(1, 70_000), st.floats(0, 1, exclude_max=True), st.sampled_from(["f2", "f4", "f8"])
)
def test_one_last_bit_anywhere_is_an_error(size, where, dtype):
    a = numpy.random.default_rng(size).normal(size=size).astype(dtype)
    b = a.copy()
    b.view(f"u{a.itemsize}")[int(where * size)] ^= 1
    assert relative_error(sketch_array(a), sketch_array(a.copy())) == 0
    assert relative_error(sketch_array(a), sketch_array(b)) > 0


@given(st.lists(st.floats(), min_size=1, max_size=300))
def test_any_floats_give_a_readable_trace_and_trip_no_numpy_setting(values):
    with numpy.errstate(all="raise"):
        (event,) = watched(numpy.array(values)).events
    assert event.sketch.nans == numpy.isnan(values).sum()
    assert event.sketch.infinities == numpy.isinf(values).sum()


def test_the_sums_are_the_same_without_numpy(monkeypatch):
    values = [*numpy.random.default_rng(0).normal(size=70_000), 0.0, float("nan"), float("inf")]
    data = struct.pack(f"{len(values)}d", *values)
    expected = make_sketch("", "", "", data, "d")
    monkeypatch.delitem(sys.modules, "numpy")
    found = make_sketch("", "", "", data, "d")
    monkeypatch.undo()
    assert found[:-1] == expected[:-1]
    assert projections(found) == pytest.approx(projections(expected))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([[1.0, 2.0], [3.0, 4.0]], numpy.asfortranarray([[1.0, 2.0], [3.0, 4.0]])),
        ((1, 2), numpy.array([1, 2], "int32")),
        (0.5, numpy.float64(0.5)),
        ([numpy.float64(1), numpy.float64(2)], [1.0, 2.0]),
        (numpy.array([1j], ">c16"), numpy.array([1j], "<c16")),
        ([], numpy.zeros(0)),
    ],
)
def test_equal_values_have_one_digest_whatever_holds_them(a, b):
    assert sketch_array(a).digest == sketch_array(b).digest


def test_nested_values_are_named_by_path():
    trace = watched({"loss": 0.5, "layers": [numpy.ones(3), {"bias": [1, 2]}], "note": "text"})
    assert [event.slot for event in trace.events] == ["loss", "layers.0", "layers.1.bias"]


def test_what_has_no_numbers_is_left_alone():
    class Unreadable:
        def __array__(self, *args, **kwargs):
            raise RuntimeError

    numbers, loop = iter([1, 2]), []
    loop.append(loop)
    assert watched(None, "text", object(), Unreadable(), numpy.array(["a"]), numbers, loop) is None
    assert list(numbers) == [1, 2]


def test_checkpoints_are_bounded():
    trace = watched(*range(10), steps=3)
    assert [event.step for event in trace.events] == [0, 1, 2]
    assert trace.cut == {"watch:x": 3}


def test_a_trace_of_nothing_but_errors_is_a_failure():
    class Name:
        def __str__(self):
            raise OSError

    assert "OSError" in document_of(1.0, name=Name())["failed"]["trace.*"]


def test_outside_a_trace_nothing_is_kept():
    tracer.watch("x", 1.0)
    assert watched() is None


def test_every_call_and_every_array_of_a_checkpoint_counts():
    numbers = list(range(300))
    assert drift(numbers, numbers) is False
    assert drift(numbers, [*numbers[:-1], 0]) is True
    weights = {f"w{n}": numpy.ones(2) for n in range(200)}
    assert drift([weights], [{**weights, "w199": numpy.zeros(2)}]) is True


def test_endless_names_stay_within_the_size():
    _, document = traced(lambda: [tracer.watch(f"loss {n}", n) for n in range(7_000)])
    assert len(json.dumps(document)) < 2_100_000
    assert rank(from_document(document), from_document(document)).drift is None


@pytest.mark.parametrize("held", [numpy.array, list, "".join])
def test_a_checkpoint_that_is_read_in_part_proves_nothing(held):
    a, b = ({"loss": 1.0, "labels": held([label])} for label in ("cat", "dog"))
    assert drift([a], [b]) is None


def test_the_same_numbers_in_other_rows_are_drift():
    a, b = [[1], [2, 3], [4]], [[1], [2], [3, 4]]
    assert drift([a], [a]) is False
    assert drift([a], [b]) is drift([{"tokens": [a]}], [{"tokens": [b]}]) is True
    assert drift([[[1, 2], [3, 4], [5, 6]]], [[[1, 2], [3], [4, 5, 6]]]) is not False


def first_divergence(python, script):
    Path("job.py").write_text(script)
    for file, scale in (("a.json", 1), ("b.json", 1.001)):
        done = cli("run", "--trace", "-o", file, "--", python, "job.py", scale)
        assert done.returncode == 0, done.stderr
    report = compare_files("a.json", "b.json")
    assert "trace-incomplete" not in json.dumps(report["warnings"])
    return report["first_divergence"]


NUMPY_JOB = """
import sys, envdiff, numpy
x = numpy.linspace(1, 2, 500)
for step in range(3):
    envdiff.watch("raw", x)
    envdiff.watch("scaled", x * float(sys.argv[1]) ** step)
"""


def test_a_numpy_job_through_the_commands():
    first = first_divergence(sys.executable, NUMPY_JOB)
    assert (first["name"], first["kind"], first["step"]) == ("scaled", "watch", 1)
    assert first["error"] == pytest.approx(1e-3, rel=0.01, abs=6e-4)


FORKING_JOB = """
import multiprocessing, sys, envdiff

def work():
    import numpy
    envdiff.watch("in the child", numpy.ones(3) * float(sys.argv[1]))

multiprocessing.get_context("fork").Process(target=work).start()
"""


def test_a_job_that_does_its_work_in_a_forked_child():
    assert first_divergence(sys.executable, FORKING_JOB)["name"] == "in the child"


POOL_JOB = """
import multiprocessing, sys, envdiff

def work(task):
    envdiff.watch("task", task * (float(sys.argv[1]) if task == int(sys.argv[3]) else 1.0))

envdiff.watch("main", 1.0)
tasks = range(300)[:: -1 if sys.argv[2] == "3" else 1]
if sys.argv[2] == "0":
    list(map(work, tasks))
else:
    with multiprocessing.get_context("fork").Pool(int(sys.argv[2])) as pool:
        pool.map(work, tasks, 7)
"""


def test_all_workers_count_however_the_tasks_fall():
    Path("job.py").write_text(POOL_JOB)
    runs = {"two": (1, 2, 0), "three": (1, 3, 0), "none": (1, 0, 0), "changed": (2, 2, 290)}
    traces = {}
    for name, arguments in runs.items():
        done = cli("run", "--trace", "-o", "run.json", "--", sys.executable, "job.py", *arguments)
        assert done.returncode == 0, done.stderr
        traces[name] = trace_alone("run.json")
    drifts = [rank(traces["two"], traces[name]).drift for name in ("three", "none", "changed")]
    assert drifts == [False, False, True]
