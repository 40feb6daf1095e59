"""The first call that gives other bits."""

import json
import math
import os
import subprocess
import sys

import pytest
from call_support import differences, record, where, write
from support import make_environment

from envdiff.measure.calls import differing_calls, group_of_test, opening


@pytest.mark.parametrize("drift", ["3e-16", "1e-9", "1e-3"])
@pytest.mark.parametrize("value", ["np.linspace(1, 2, 100_000)", "1.5", "np.ones((3, 2)).T"])
def test_it_names_the_line_and_sizes_the_error(value, drift):
    source = f"""
    import numpy as np
    from drifty import scaled as f
    x = {value}
    y = f(x + 1)
    print(np.sum(y * 2))
    """
    [first] = differences(source, drift=drift)
    assert where(first) == ("job.py", 4, "drifty.scaled")
    assert first.same_inputs is True
    assert abs(math.log10(first.error / float(drift))) < 0.5
    assert first.executed.packages["drifty"] is True


def test_a_blas_kernel_is_seen_to_run_inside_an_operator():
    write("""
    import math, numpy as np
    a = np.arange(90_000, dtype="float32").reshape(300, 300) / 7
    b = a @ a
    """)
    a, b = (record("job.py", OPENBLAS_CORETYPE=kernel) for kernel in ("Haswell", "Nehalem"))
    [first] = differing_calls(a, b)
    assert where(first) == ("job.py", 3, "@")
    assert first.executed.libraries["openblas"] == "numpy"
    assert opening(first)[0] == "Values first differ at job.py:3, in the operator @."
    assert opening(first)[1].startswith("It got the same bits on both sides, and its result")


@pytest.mark.skipif(not os.path.exists("/proc/self/pagemap"), reason="needs Linux's page tables")
def test_a_library_that_only_another_process_runs_is_not_seen():
    head, work = "import math, numpy as np\n", "math.exp(0.3), np.dot(*np.ones((2, 9, 9)))"
    write(f"{head}np.add(np.ones(9), 2.5)\n{work}")
    busy = f"{head}print(flush=True)\nwhile True: {work}"
    with subprocess.Popen([sys.executable, "-c", busy], stdout=subprocess.PIPE) as neighbour:
        try:
            neighbour.stdout.readline()
            places = record("job.py", OPENBLAS_NUM_THREADS="1")["places"]
        finally:
            neighbour.kill()
    ran = {place["name"]: list(place["ran"]["libraries"]) for place in places if place["ran"]}
    assert (ran["numpy.add"], ran["math.exp"], ran["numpy.dot"]) == ([], ["libm"], ["openblas"])


def test_the_function_inside_a_library_at_which_values_part_is_found():
    [first] = differences("import drifty\ndrifty.pipeline(0.123)", drift="1e-13")
    origin = first.executed.origin
    assert (origin.function, origin.package, origin.is_same_code) == (
        "drifty.seventh",
        "drifty",
        True,
    )


def test_values_inside_a_call_are_kept_without_their_digits_or_magnitude():
    small, large = (
        record(write(f"import drifty\ndrifty.pipeline({x})"))["places"][0]["ran"]["steps"]
        for x in (0.123, 0.123 * 1024)
    )
    likenesses = [[marks.partition(":")[0] for *_, marks in steps] for steps in (small, large)]
    assert likenesses[0] and likenesses[0] == likenesses[1] and small != large
    assert all(len(mark) <= 14 for *_, marks in small for mark in marks.split())


@pytest.mark.parametrize(("method", "line"), [("fit", 3), ("fit_and_count", 3), ("hide", 3)])
def test_a_call_that_changes_an_object_is_followed_back(method, line):
    source = f"""
    import numpy as np, drifty
    model = drifty.Model()
    model.{method}(np.ones(20))
    print(model.weights if {method != "hide"} else model.predict(2.0))
    """
    assert where(differences(source)[0]) == ("job.py", line, f"drifty.Model.{method}")


def test_a_generator_with_no_seed_did_not_get_the_same_bits():
    [first] = differences("import random\nrandom.random()", drift="0")
    assert first.same_inputs is None


def test_a_number_of_another_type_is_followed_back_if_it_changes_a_results_type():
    source = """
    import numpy as np, drifty
    scale = drifty.median()
    np.ones(9) * scale
    np.ones(9, "float32") * scale
    """
    first = differences(source)[0]
    assert where(first) == ("job.py", 2, "drifty.median")
    assert opening(first)[1].endswith("has the same value, but is a float on A and a float64 on B.")
    assert differences(source.replace("float32", "float64")) == []


def test_other_words_are_followed_back_from_where_they_are_printed():
    source = """
    import drifty
    def show(value):
        for word in value["found"]:
            print(word)
    found = drifty.names()
    show(found)
    """
    assert where(differences(source)[0]) == ("job.py", 5, "drifty.names")


def test_a_library_that_calls_back_answers_for_the_arguments():
    source = """
    import math, drifty
    def loss(x):
        return -math.exp(x)
    print(drifty.search(loss, 1.5))
    """
    assert where(differences(source)[0]) == ("job.py", 4, "drifty.search")


@pytest.mark.parametrize(
    "loop", ["for step in range(9000):", "for step in iter(range(9000)):", "while step < 9000:"]
)
def test_late_drift_in_a_hot_loop_is_bracketed(loop):
    source = f"""
    import drifty
    total = step = 0
    {loop}
        total += drifty.scaled(1.5, step)
        step += 1
    """
    first = differences(source)[0]
    assert where(first) == ("job.py", 4, "drifty.scaled")
    assert int(first.agreed_until[2:]) <= 5000 < int(first.round[2:])


def test_drift_in_one_unwatched_round_shows_in_the_loops_variables():
    source = """
    import drifty
    total = 0.0
    for step in range(9000):
        total += drifty.scaled(1e6) if step == 7001 else 1.0
    print(total)
    """
    assert where(differences(source)[0]) == ("job.py", 4, "total")


def test_other_branches_rounds_and_lines_do_not_hide_it():
    source = """
    import math, os, drifty
    for n in range(50 if drifty.DRIFT else 20):
        math.sqrt(n)
    if drifty.DRIFT:
        math.cos(1.0)
    drifty.scaled(2.0)
    """
    a = record(write(source), DRIFT="0")
    b = record(write(source.replace("    import", "    # added\n    import")), DRIFT="0.5")
    assert where(differing_calls(a, b)[0]) == ("job.py", 6, "drifty.scaled")


def test_clocks_ids_and_temporary_names_never_differ():
    source = """
    import datetime, os, tempfile, threading, time, uuid, drifty
    import numpy as np
    from time import perf_counter as now
    start, times, spent = time.time(), [], 0.0
    for n in range(300):
        began = now()
        times.append(now() - began)
        spent += times[-1] * 1000
    print(np.mean(times), np.array(times).std() * 2, round(spent, 9), max(times))
    print(id(times), os.getpid(), uuid.uuid4(), datetime.datetime.now() - datetime.timedelta(1))
    with tempfile.TemporaryDirectory() as folder:
        np.save(os.path.join(folder, "x.npy"), np.ones(3))
        print(np.load(folder + "/x.npy"), os.listdir(folder), os.stat(folder))
    buffer = np.empty(1000)
    def work(n):
        return np.sqrt(np.arange(n))
    threads = [threading.Thread(target=work, args=[n]) for n in range(40)]
    [thread.start() for thread in threads]
    print({"took": time.time() - start}, f"{time.time() - start:.9f}", int(time.time_ns()))
    int(now() - began) // 99, min(now(), 1e-7), np.zeros(1) * now()
    drifty.scaled(np.zeros(1) + 1e-7 + np.ones((1, 1)).sum(0), 5000 + 0)
    """
    assert differences(source, drift="0") == []
    assert [where(found)[1] for found in differences(source)] == [21]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_are_followed(method):
    source = f"""
    import multiprocessing, drifty
    def work(n):
        return drifty.scaled(n + 0.5)
    if __name__ == "__main__":
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            print(pool.map(work, range(6), 1))
    """
    assert where(differences(source)[0]) == ("job.py", 3, "drifty.scaled")


MODULE = "import drifty\ndef main():\n    print(drifty.scaled(2.0))\n"


@pytest.mark.parametrize("folder", [".", "site-packages"])
def test_a_package_that_is_run_with_m_is_the_jobs_own(folder):
    write("", f"{folder}/app/__init__.py")
    write(MODULE, f"{folder}/app/core.py")
    write("from .core import main\nmain()", f"{folder}/app/__main__.py")
    assert where(differences("", "-m", "app")[0]) == ("app/core.py", 3, "drifty.scaled")


def test_a_package_installed_from_a_folder_is_the_jobs_own(tmp_path):
    write(MODULE, "project/app.py")
    write('[project]\nname = "app"\nversion = "1"', "project/pyproject.toml")
    python = make_environment("env", tmp_path / "project")
    found = differences("import app\napp.main()", python=python)
    assert where(found[0]) == ("app.py", 3, "drifty.scaled")


def test_a_package_under_target_is_seen_to_run():
    write("def twice(x):\n    return 2 * x", "vendor/doubling.py")
    write("doubling.py,,", "vendor/doubling-1.dist-info/RECORD")
    calls = record(write("import doubling\ndoubling.twice(1.5)"), PYTHONPATH="vendor")
    assert [list(place["ran"]["code"]) for place in calls["places"]] == [["doubling"]]


def test_a_test_that_starts_envdiff_is_none_of_the_jobs():
    assert {call[1] for call in record(write("import math\nmath.sin(1)"))["calls"]} == {""}


def test_each_test_has_a_first_difference_of_its_own():
    source = """
    import drifty
    def test_one():
        assert drifty.scaled(1.0) > 0
    def test_two():
        x = drifty.scaled(2.0)
    """
    write(source, "test_it.py")
    a, b = (record("-m", "pytest", "test_it.py", DRIFT=drift) for drift in ("0", "0.5"))
    for test, line in (("one", 3), ("two", 5)):
        first = differing_calls(a, b, group_of_test(f"test_it.py::test_{test}"))[0]
        assert where(first)[:2] == ("test_it.py", line)


def test_the_record_holds_no_text_and_no_number_of_the_jobs():
    source = """
    import numpy as np, os, drifty
    rows = {"patient-zero": 98765.4321, "note": os.environ["NOTE"]}
    np.array([rows["patient-zero"]]) * 2
    drifty.scaled(98765.4321), sorted(rows), max("hunter2", rows["note"]), int(os.environ["PIN"])
    """
    first, second = (
        json.dumps(record(write(source), NOTE=note, PIN=pin)["calls"])
        for note, pin in (("one secret", "4821"), ("other secret", str(4821 + 251)))
    )
    assert first == second
    for text in ("patient", "hunter2", "98765", (98765.4321).hex()[4:12] + "p", "40f81cd6"):
        assert text not in first


def test_a_loop_under_a_librarys_call_is_not_traced():
    source = """
    import sys, drifty
    def main(x):
        for n in range(100):
            tracer = sys.gettrace()
        assert tracer is None and [sys.gettrace() for _ in "x"] == [None]
        return x
    drifty.search(main, 1.0)
    """
    assert record(write(source))["calls"]


def test_ten_times_the_rounds_adds_only_a_few_calls():
    source = "import math, sys\nfor n in range(int(sys.argv[1])):\n    math.sin(n)"
    short, long = (len(record(write(source), str(n))["calls"]) for n in (10**5, 10**6))
    assert short < long < short + 20


@pytest.fixture(scope="module")
def science(tmp_path_factory):
    packages = "pandas polars pillow scikit-learn numba jax ipython coverage"
    return str(make_environment(tmp_path_factory.mktemp("science"), *packages.split()))


@pytest.mark.slow
def test_each_librarys_values_are_read(science):
    values = [
        "pd.DataFrame({'a': x, 'b': x, 'c': list('abcdefghijklmnopqrst')})",
        "pd.Series(x).astype('Float64')",
        "pl.DataFrame({'a': x})",
        "Image.fromarray(x.reshape(4, 5).astype('float32'))",
        "sparse.csr_matrix(x)",
        "jnp.asarray(x)",
        "LinearRegression().fit(np.eye(20), x)",
    ]
    head = """
    import drifty, numpy as np, pandas as pd, polars as pl, jax.numpy as jnp
    from PIL import Image
    from scipy import sparse
    from sklearn.linear_model import LinearRegression
    x = drifty.scaled(np.arange(20.0))
    """
    write(head + "\n    ".join(values))
    sides = [record("job.py", python=science, DRIFT=drift) for drift in ("0", "0.5")]
    a, b = ({side["places"][c[0]]["line"]: c[-1] for c in side["calls"]} for side in sides)
    assert [line for line in range(6, 6 + len(values)) if a[line] == b[line]] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "arguments", "place"),
    [
        (
            "import drifty, joblib\ndef work(n):\n    return drifty.scaled(n + 0.5)\n"
            "joblib.Parallel(2)(joblib.delayed(work)(n) for n in range(4))",
            ["job.py"],
            ("job.py", 3),
        ),
        (
            "from IPython import InteractiveShell\nshell = InteractiveShell()\n"
            "shell.run_cell('import drifty', True)\n"
            "assert shell.run_cell('x = 2.0\\ndrifty.scaled(x)', True).result",
            ["job.py"],
            ("cell 2", 2),
        ),
    ],
    ids=["joblib", "cells"],
)
def test_code_that_is_in_no_module_is_followed(science, source, arguments, place):
    write(source)
    assert where(differences("", *arguments, python=science)[0])[:2] == place


@pytest.mark.slow
def test_numba_coverage_and_lazy_values_work_as_they_do_without_it(science):
    source = """
    import jax, numba, numpy as np, polars as pl
    from PIL import Image
    @numba.njit
    def total(x):
        result = 0.0
        for value in x:
            result += np.sin(value) ** 2
        return result
    assert total(np.zeros(3)) == 0 and total.signatures
    @jax.jit
    def double(x):
        return jax.numpy.sin(x) * 2
    assert double(0.0) == 0
    seen = []
    lazy = pl.LazyFrame({"a": [1]}).map_batches(lambda frame: seen.append(1) or frame)
    lazy.select("a")
    Image.new("L", (4, 4)).save("x.png")
    picture = Image.open("x.png")
    str(picture)
    assert not seen and picture.tile
    """
    assert record(write(source), python=science)["calls"]
    write("import math\ndef f(x):\n    for n in x:\n        return math.sin(n)\nf([1])", "m.py")
    record("-m", "coverage", "run", "--branch", write("import m"), python=science)
    record("-m", "coverage", "json", python=science)
    with open("coverage.json") as file:
        assert json.load(file)["files"]["m.py"]["missing_branches"] == [[3, -2]]


@pytest.mark.slow
def test_torch_is_followed_and_still_compiles(torch_python):
    source = """
    import torch, drifty
    torch.manual_seed(0)
    def helper(x):
        return torch.sin(x) + 1
    model = torch.nn.Linear(4, 4)
    x = torch.ones(8, 4)
    loss = model(x).sum()
    loss.register_hook(lambda gradient: gradient * (1 + drifty.DRIFT))
    loss.backward()
    x.resize_(100)
    assert torch.jit.trace(helper, x)(x[:3]).shape == (3,)
    @torch.compile(fullgraph=True, backend="eager")
    def compiled(x):
        for n in range(2):
            x = later(helper(x)) * 2
        return x
    def later(x):
        return torch.cos(x)
    compiled(torch.ones(3))
    """
    first = differences(source, drift="1e-3", python=torch_python)[0]
    assert where(first) == ("job.py", 9, "torch.Tensor.backward")


def test_no_calls_leaves_the_code_alone():
    from run_support import run

    done = run("import math\nprint(math.sin(1))", "--no-calls", python=sys.executable)
    assert "calls" not in done.evidence
