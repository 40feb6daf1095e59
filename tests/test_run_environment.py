"""A run records the software and variables that the job computed with, in every process."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from run_support import job, recorded, run
from support import cli, make_environment, uv

import envdiff
from envdiff.jobs.launcher import Job, launch

PROJECT = """
    [project]
    name = "tiny"
    version = "{}"
    [build-system]
    requires = ["uv_build"]
    build-backend = "uv_build"
"""
READS_ITS_OWN = """
    import os
    os.getenv("TINY_DEBUG")
    def table(): open(os.path.join(os.path.dirname(__file__), "table.csv")).read()
"""


def project(version="1.0", code="X = 1"):
    os.makedirs("project/src/tiny", exist_ok=True)
    job(PROJECT.format(version), "project/pyproject.toml")
    job(code, "project/src/tiny/__init__.py")
    return "./project"


def install(python, *arguments):
    uv("pip", "install", "--no-cache", "--reinstall", "--python", python, *arguments)


def changed(a, b):
    """Apart from the script, which these tests write anew for each side."""
    return {f.key: (f.a, f.b) for f in envdiff.compare(a, b).findings if f.key != "source.job.py"}


def test_the_version_is_that_of_the_copy_that_was_loaded():
    python = make_environment("env", project("1.0"))
    install(python, "--target", "vendor", project("2.0", READS_ITS_OWN))
    # As from an index: a package that was installed from a folder is the job's own code.
    os.remove("vendor/tiny-2.0.dist-info/direct_url.json")
    Path("vendor/tiny/table.csv").write_text("1")
    project(code="__version__ = '3.0'")
    source = "import sys; sys.path.insert(0, {!r}); import tiny; del sys.path[0]"
    source += "; getattr(tiny, 'table', int)()"
    plain, target, bare = (
        recorded(source.format(folder), python=python) for folder in ("no", "vendor", "project/src")
    )
    assert changed(plain, target) == {"package.tiny": ("1.0", "2.0")}
    assert changed(plain, bare)["package.tiny"] == ("1.0", "3.0")
    assert target.evidence["as_started"]["package.tiny"] == "1.0"
    assert target.evidence["read_at"] == {}


def test_other_code_under_one_version_is_found():
    python = make_environment("env", project())
    first = recorded("import tiny", python=python)
    (source,) = Path("env").glob("lib/*/site-packages/tiny/__init__.py")
    source.unlink()  # a link into uv's cache
    source.write_text("X = 2")
    edited = recorded("import tiny", python=python)
    install(python, project(code="X = 3"))
    rebuilt = recorded("import tiny", python=python)
    install(python, "-e", project(code="X = 1"))
    editable = recorded("import tiny", python=python)
    project(code="X = 4")
    assert changed(first, edited).keys() == {"code.tiny"}
    assert changed(first, rebuilt).keys() == {"build.tiny.digest"}
    assert changed(editable, recorded("import tiny", python=python)).keys() == {"code.tiny"}


@pytest.mark.parametrize(
    "script",
    [
        "#!/bin/sh\nexport PYTHONPATH=src\nexec {} job.py",
        '#!/usr/bin/env bash\ncd "$(dirname "${{BASH_SOURCE[0]}}")" && PYTHONPATH="src" {} job.py',
        "export PYTHONPATH=$PYTHONPATH:src; {} job.py",
        "export PYTHONPATH=${{PYTHONPATH:-src}}; {} job.py",
    ],
)
def test_a_script_that_sets_pythonpath_is_recorded_and_its_job_sees_that_value(script):
    job("import os, random, sys; random.seed(4); print(os.environ['PYTHONPATH'], sys.path)")
    Path("go").write_text(script.format(sys.executable) + ' > "$1"')
    Path("go").chmod(0o755)
    environ = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run("./go bare", shell=True, check=True, env=environ)
    done = launch(Job(["./go", "seen"], variables={"PYTHONPATH": None}, quiet=True))
    assert Path("seen").read_text() == Path("bare").read_text()
    assert [process.seeds for process in done.processes] == [{"python": [4]}]


@pytest.mark.parametrize(
    "wrapper",
    [
        ["bash", "-ec", 'PYTHONPATH=src "$@"', "bash"],
        ["nice", "bash", "-euo", "pipefail", "-c", 'PYTHONPATH=src "$@"', "bash"],
        ["sh", "-e", "-u", "go.sh"],
        ["env", "-i"],
        ["env", "-i", "PYTHONPATH=src"],
        ["env", "-u", "PYTHONPATH", "A=1"],
    ],
)
def test_a_wrapper_that_sets_or_clears_pythonpath_keeps_the_recorder(wrapper):
    job('export PYTHONPATH=src\n"$@"', "go.sh")
    job("import os; print(os.getenv('PYTHONPATH'), file=open('seen', 'a'))")
    subprocess.run([*wrapper, sys.executable, "job.py"], check=True)
    (process,) = launch(Job([*wrapper, sys.executable, "job.py"], quiet=True)).processes
    bare, seen = Path("seen").read_text().splitlines()
    assert seen == bare and "PYTHONPATH" in process.variables_read


def test_a_python_that_the_recorder_cannot_reach_is_seen_from_outside():
    job("export PYTHONPATH=src OMP_NUM_THREADS=3", "settings.sh")
    shell = ["sh", "-c", '. ./settings.sh; "$@"', "sh"]
    record = recorded("import numpy, time; time.sleep(0.3)", before=shell)
    assert record.facts["package.numpy"] and record.facts["env.OMP_NUM_THREADS"] == "3"
    assert [warning["id"] for warning in record.evidence["warnings"]] == ["unreached"]
    assert {"runtime.*", "file.*"} <= record.unknown.keys() and not record.failed


def test_a_run_that_saw_nothing_is_trouble():
    done = run("print(1.5)", before=[sys.executable], python="-I")
    assert {"package.*", "python.*"} <= done.unknown.keys()
    assert done.facts["output.stdout"] and done.facts["cpu.count"]
    assert cli("compare", "run.json", "run.json").returncode == 2


def test_a_worker_with_other_variables_or_another_interpreter_counts():
    python = make_environment("env", project())
    source = """
        import os, subprocess, sys
        subprocess.run([{!r}, "-c", "import tiny"], env={{**os.environ, **{!r}}})
    """
    job("", "tiny.py")
    plain = recorded(source.format(sys.executable, {}))
    kernel = recorded(source.format(sys.executable, {"OPENBLAS_CORETYPE": "Nehalem"}))
    os.remove("tiny.py")
    other = recorded(source.format(str(python), {"PYTHONPATH": ""}))
    assert not any(key.startswith("worker.") for key in plain.facts)
    assert changed(plain, kernel) == {"worker.env.OPENBLAS_CORETYPE": (None, "Nehalem")}
    assert other.facts["worker.package.tiny"] == "1.0"


def test_variables_that_the_job_sets_as_it_starts_and_compiled_generators_seeds():
    source = """
        import os
        os.environ.update(TZ="Asia/Tokyo", OPENBLAS_NUM_THREADS="1")
        import numpy as np
        os.environ["MKL_NUM_THREADS"] = "5"
        np.random.RandomState(3), np.random.Generator(np.random.PCG64(4)), np.random.seed(5)
    """
    record = recorded(source, variables={"TZ": "UTC"})
    expected = {
        "env.TZ": "Asia/Tokyo",
        "env.OPENBLAS_NUM_THREADS": "1",
        "blas.threads": 1,
        "env.MKL_NUM_THREADS": None,
        "runtime.env.MKL_NUM_THREADS": "5",
        "seed.numpy.RandomState": 3,
        "seed.numpy.SeedSequence": 4,
        "seed.numpy": 5,
    }
    assert {key: record.facts[key] for key in expected} == expected
    assert record.evidence["as_started"]["env.TZ"] == "UTC"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is not installed")
def test_the_path_that_conda_writes_into_a_package_is_no_edit():
    create = ["micromamba", "create", "-qy", "-p", Path("env").absolute(), "-c", "conda-forge"]
    subprocess.run([*create, "python=3.11", "numpy"], check=True)
    assert recorded("import numpy", python="env/bin/python").facts["code.numpy"] is None
    source = Path("env/lib/python3.11/site-packages/numpy/version.py")
    text = source.read_text()
    source.unlink()  # a link into conda's cache
    source.write_text(f"{text}\nedited = True\n")
    assert recorded("import numpy", python="env/bin/python").facts["code.numpy"]
