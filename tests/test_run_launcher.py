"""The launcher that run, bisect and pin share."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from run_support import job

from envdiff.agent.launch import process
from envdiff.jobs.launcher import Job, launch

# Prints the pids of a child, and of a Python that has left both its parent and its session.
SPREADS = """
    import os, subprocess, time
    child = subprocess.Popen(["sleep", "60"])
    if os.fork() == 0:
        os.setsid()
        if os.fork() == 0:
            with open("pids.tmp", "w") as file:
                print(os.getppid(), os.getpid(), child.pid, file=file)
            os.rename("pids.tmp", "pids")
            time.sleep(60)
        os._exit(0)
    while not os.path.exists("pids"):
        time.sleep(0.01)
"""


def quietly(source, **fields):
    return launch(Job([sys.executable, os.path.abspath(job(source))], quiet=True, **fields))


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def have_ended():
    def is_running(pid):
        try:
            return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
        except OSError:
            return False

    return not any(map(is_running, Path("pids").read_text().split()[1:]))


def test_a_job_gets_its_variables_cpus_folder_and_stdin(capfd):
    os.mkdir("there")
    Path("there/data").write_text("1")
    Path("stdin").write_text("typed")
    cpu = min(os.sched_getaffinity(0))
    source = """
        import os, click
        seen = os.environ["GIVEN"], "HOME" in os.environ, os.sched_getaffinity(0), input()
        print(*seen, open("data").read(), file=open("seen", "w"))
        print("aloud")
    """
    with open("stdin") as stdin:
        variables = {"GIVEN": "yes", "HOME": None}
        run = quietly(
            source, variables=variables, affinity=[cpu], folder="there", stdin=stdin.fileno()
        )
    assert Path("there/seen").read_text() == f"yes False {{{cpu}}} typed 1\n"
    assert (run.status, run.exception, capfd.readouterr().out) == (0, None, "")
    (process,) = run.processes
    assert "click" in process.modules
    assert os.path.abspath("there/data") in process.read
    assert process.written == {os.path.abspath("there/seen")}


@pytest.mark.parametrize(
    ("source", "exception"),
    [("raise OSError('db://u:pw@host')", "OSError"), ("import gone", "ModuleNotFoundError 'gone'")],
)
def test_a_failure_is_named_by_its_type(source, exception):
    run = quietly(source)
    assert (run.status, run.exception) == (1, exception)


def test_a_job_that_runs_out_of_time_has_no_status():
    assert quietly("import time; time.sleep(60)", timeout=0.1).status is None


def test_a_quiet_job_leaves_no_process():
    assert quietly(SPREADS).status == 0
    wait_until(have_ended)


@pytest.mark.parametrize("quiet", [False, True])
def test_the_whole_job_dies_with_envdiff(quiet):
    command = [sys.executable, job(SPREADS + "    time.sleep(60)\n")]
    code = f"from envdiff.jobs.launcher import *; launch(Job({command}, quiet={quiet}))"
    with subprocess.Popen([sys.executable, "-c", code]) as envdiff:
        wait_until(Path("pids").exists)
        envdiff.kill()
    wait_until(have_ended)


def test_a_script_with_no_shebang_runs_as_in_a_shell():
    Path("script").write_text('echo "$1" > ran\n')
    Path("script").chmod(0o755)
    assert launch(Job(["./script", "a b"], quiet=True)).status == 0
    assert Path("ran").read_text() == "a b\n"


@pytest.mark.parametrize(
    "start",
    [
        lambda command: launch(Job(command, quiet=True)),
        lambda command: process.ask(command, {"task": "snapshot"}, 60),
    ],
)
def test_an_interrupt_in_the_midst_of_a_start_leaves_no_process(start, monkeypatch):
    children, execute = [], subprocess.Popen._execute_child

    def interrupted(self, command, *arguments):
        execute(self, command, *arguments)
        if command[0] == "sh":
            children.append(self)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.05)

    monkeypatch.setattr(subprocess.Popen, "_execute_child", interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            start(["sh", "-c", "exec sleep 60"])
    finally:
        signal.signal(signal.SIGINT, previous)
    assert children[0].wait(30) == -signal.SIGKILL
