"""``snapshot --pid``."""

import contextlib
import os
import shutil
import subprocess
import sys

import pytest
from support import assert_refused, cli, make_environment, snapshot, uv

from envdiff.agent.collectors.live import parse_environ

WAIT = "print(flush=True); input()"


@contextlib.contextmanager
def service(*command, **variables):
    pipe, environment = subprocess.PIPE, {**os.environ, **variables}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as process:
        process.stdout.readline()
        yield process.pid
        process.communicate(b"\n")
        assert process.returncode == 0


def test_a_service_is_read_with_its_own_variables_affinity_limits_and_libraries():
    launch = f'ulimit -n 77; exec taskset -c {min(os.sched_getaffinity(0))} "$@"'
    command = ["sh", "-c", launch, "sh", sys.executable, "-c", f"import numpy; {WAIT}"]
    with service(*command, OMP_NUM_THREADS="3") as pid:
        facts = snapshot("--pid", pid)["facts"]
    assert (facts["env.OMP_NUM_THREADS"], facts["cpu.count"]) == ("3", 1)
    assert (facts["limits.open_files"], bool(facts["package.numpy"])) == (77, True)
    assert facts["runtime.library.openblas"] == "bundled with numpy"


@pytest.mark.slow
def test_probes_run_under_the_variables_that_a_service_has_set_for_itself():
    source = f"import os; os.environ['OPENBLAS_NUM_THREADS'] = '1'; import numpy; {WAIT}"
    with service(sys.executable, "-c", source, OPENBLAS_NUM_THREADS="2") as pid:
        found = snapshot("--pid", pid, "--probe")
    assert found["evidence"]["probes"]["blas_threads"] == 1
    assert found["facts"]["env.OPENBLAS_NUM_THREADS"] == "2"
    assert found["facts"]["runtime.env.OPENBLAS_NUM_THREADS"] == "1"


@pytest.mark.slow
def test_a_process_that_set_its_title_has_unknown_variables_but_known_packages():
    python = make_environment("titled", "setproctitle")
    source = f"import setproctitle; setproctitle.setproctitle('worker'); {WAIT}"
    with service(python, "-c", source, OMP_NUM_THREADS="3") as pid:
        found = snapshot("--pid", pid)
        shutil.rmtree(next(python.parent.parent.glob("lib/*/site-packages/setproctitle")))
        stale = snapshot("--pid", pid)
    assert "env.*" in found["unknown"] and "env.OMP_NUM_THREADS" not in found["facts"]
    assert found["facts"]["package.setproctitle"]
    assert "replaced-since-start" in [warning["id"] for warning in stale["evidence"]["warnings"]]


def test_a_compiled_package_from_a_folder_that_the_service_added_is_the_one_recorded():
    uv("pip", "install", "--python", sys.executable, "--target", "vendor", "markupsafe==2.1.5")
    source = f"import sys; sys.path.insert(0, 'vendor'); import markupsafe; {WAIT}"
    with service(sys.executable, "-c", source) as pid:
        assert snapshot("--pid", pid)["facts"]["package.markupsafe"] == "2.1.5"


def test_what_is_no_python_or_no_process_is_refused():
    with service("sh", "-c", "echo; read line") as pid:
        assert_refused(cli("snapshot", "--pid", pid), "not a Python")
    assert_refused(cli("snapshot", "--pid", pid), "no such process")


@pytest.mark.parametrize("block", [b"", b"\0\0\0", b"worker\0\0\0A=1\0"])
def test_wiped_variables_are_unknown(block):
    assert parse_environ(block) is None
    assert parse_environ(b"A=1=2\0B=\0") == {"A": "1=2", "B": ""}
