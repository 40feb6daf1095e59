"""The job's stdin, output, signals and status are its own."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from run_support import job, run
from support import ENVDIFF, assert_refused, cli

from envdiff.jobs.launcher import Job, launch

COUNTS_SIGNALS = """
    import signal, time
    seen = []
    signal.signal(signal.SIGTERM, lambda *_: seen.append(1))
    print("ready", flush=True)
    while not seen:
        time.sleep(0.01)
    time.sleep(0.3)
    print(len(seen))
"""


def started(source, **options):
    command = [*ENVDIFF, "run", "-o", "run.json", "--", sys.executable, job(source)]
    return subprocess.Popen(command, **{"stdout": subprocess.PIPE, **options})


def test_streams_status_and_surroundings_are_those_of_a_plain_run():
    source = """
        import os, sys
        sys.stdout.buffer.write(sys.stdin.buffer.read()[::-1])
        print(sys.path, sorted(os.environ), os.listdir("/proc/self/fd"))
        print({"json", "random", "typing", "numpy"} & set(sys.modules))
        sys.stderr.write("complaint")
        sys.exit(3)
    """
    options = {"input": b"\xff\r\n\0 bytes", "text": False}
    done = run(source, status=3, **options)
    environment = {**os.environ, "ENVDIFF_DEBUG": "1"}
    plain = subprocess.run(
        [sys.executable, "job.py"], capture_output=True, env=environment, **options
    )
    assert done.stdout == plain.stdout
    assert done.stderr.startswith(b"complaint")
    assert "status 3" in done.warnings["job-failed"]


def test_a_terminal_stays_a_terminal():
    ours, theirs = os.openpty()
    with started("import sys; print(sys.stdout.isatty(), 0.5)", stdout=theirs) as process:
        assert process.wait() == 0
    assert os.read(ours, 100) == b"True 0.5\r\n"
    assert json.loads(Path("run.json").read_text())["facts"]["output.stdout"]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_reaches_the_job_once(send):
    with started(COUNTS_SIGNALS, start_new_session=True) as process:
        assert process.stdout.readline() == b"ready\n"
        send(process.pid, signal.SIGTERM)
        assert (process.stdout.read(), process.wait()) == (b"1\n", 0)


def test_killing_envdiff_leaves_no_job_and_no_scratch_folder(tmp_path):
    (tmp_path / "scratch").mkdir()
    source = "import os, time; print(os.getpid(), flush=True); time.sleep(60)"
    with started(source, env={**os.environ, "TMPDIR": str(tmp_path / "scratch")}) as process:
        state = Path(f"/proc/{int(process.stdout.readline())}/cmdline")
        process.kill()
    deadline = time.monotonic() + 20
    while os.listdir("scratch") or (state.exists() and state.read_bytes()):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_job_leaves_what_it_had_recorded():
    source = "import os, random, click; random.seed(5); os.kill(os.getpid(), 9)"
    done = run(source, status=-signal.SIGKILL)
    assert done.facts["seed.python"] == 5
    assert "click" in done.evidence["imported"]
    assert "runtime.*" in done.unknown
    assert "SIGKILL" in done.warnings["job-failed"]


def test_a_reader_that_leaves_ends_the_job():
    with started("while True: print('y')", stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"BrokenPipeError" in process.stderr.read()


def test_a_process_left_in_the_background_neither_blocks_nor_breaks():
    later = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.02)\nprint('late')"
    with started(
        f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {later!r}])"
    ) as p:
        status = p.wait(60)
        Path("go").touch()
        assert (status, p.stdout.read()) == (0, b"late\n")


def test_closed_streams_do_no_harm():
    command = [*ENVDIFF, "run", "-o", "run.json", "--", "echo", "0.5"]
    subprocess.run(["sh", "-c", 'exec "$@" <&- >&-', "sh", *command], check=True)
    assert json.loads(Path("run.json").read_text())["facts"]["output.stdout"]


def test_an_existing_sitecustomize_still_runs(tmp_path):
    (tmp_path / "site").mkdir()
    job("MARK = 'theirs'", "site/sitecustomize.py")
    source = "import sitecustomize; print(sitecustomize.MARK)"
    done = run(source, before=["env", "PYTHONPATH=site"])
    assert (done.stdout, done.facts["runtime.flush_to_zero"]) == ("theirs\n", False)


@pytest.mark.parametrize("value", [None, "", "lib"])
def test_the_job_and_its_children_see_their_own_pythonpath(value):
    source = """
        import multiprocessing, os, subprocess, sys
        def show():
            print(repr(os.environ.get("PYTHONPATH")), sys.path, flush=True)
        if __name__ == "__main__":
            show()
            if not sys.argv[1:]:
                child = [sys.executable, "job.py", "child"]
                subprocess.run(child, env={})
                os.environ.setdefault("PYTHONPATH", "src")
                subprocess.run(child), os.system(" ".join(child))
                os.execve(child[0], child, os.environ)
    """
    command = [sys.executable, job(source)]
    environ = {k: v for k, v in {**os.environ, "PYTHONPATH": value}.items() if v is not None}
    shown = subprocess.run(command, env=environ, capture_output=True, text=True).stdout
    shell = ["sh", "-c", '"$@" > shown', "sh"]
    done = launch(Job([*shell, *command], variables={"PYTHONPATH": value}, quiet=True))
    assert (Path("shown").read_text(), len(done.processes)) == (shown, 5)


def test_wrapped_functions_behave_like_the_originals():
    source = """
        import copy, inspect, os, pickle, random, socket, traceback
        import numpy as np
        class Model:
            seed, numpy_seed, put = random.seed, np.random.seed, os.putenv
        Model().seed(1), Model().put("A", "1"), Model.numpy_seed(1)
        print(random.random(), np.random.rand(), type(random.seed.__self__))
        for function in random.seed, os._exit, os.putenv, np.random.default_rng:
            print(function.__name__, inspect.isfunction(function), inspect.ismethod(function))
            print(callable(pickle.loads(pickle.dumps(function))), function.__doc__)
        print(inspect.signature(random.seed), os._exit, os.execve in os.supports_fd)
        for bad in "random.seed([])", "os.environ['NONE']", "socket.socket().connect(1)":
            try:
                eval(bad)
            except Exception:
                print(traceback.format_exc())
    """
    assert run(source).stdout == subprocess.check_output([sys.executable, "job.py"], text=True)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["-o", "missing/run.json"], "does not exist"),
        (["-o", "job.py"], "overwrite"),
        (["-o", "r.json", "--input", "data"], "NAME=PATH"),
        (["-o", "r.json", "--input", "data=gone"], "gone"),
        (["-o", "r.json", "--config", "c=job.py"], "--input"),
    ],
)
def test_bad_arguments_are_refused_before_the_job_runs(flags, words):
    done = cli("run", *flags, "--", sys.executable, job("open('ran', 'w')"))
    assert_refused(done, words, status=125)
    assert not os.path.exists("ran")


def test_a_deleted_working_directory_is_refused(tmp_path):
    (gone := tmp_path / "gone").mkdir()
    done = cli("run", "-o", tmp_path / "r.json", "--", "true", cwd=gone, preexec_fn=gone.rmdir)
    assert_refused(done, "deleted", status=125)


def test_a_run_inside_a_job_records_its_own_job():
    run("import random; random.seed(7)", before=[*ENVDIFF, "run", "-o", "inner.json", "--"])
    assert json.loads(Path("inner.json").read_text())["facts"]["seed.python"] == 7


def test_a_missing_command_exits_as_in_a_shell():
    assert_refused(cli("run", "-o", "r.json", "--", "./nothing"), "./nothing", status=127)


def test_output_that_cannot_be_written_is_no_success():
    with open("/dev/full", "w") as full:
        job = ["--", sys.executable, "-c", "print(1)"]
        done = cli(
            "run", "-o", "a.json", *job, capture_output=False, stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode != 0 and "cannot write to stdout: no space left" in done.stderr


def test_the_fingerprint_may_not_lie_among_the_outputs():
    os.mkdir("out")
    done = cli("run", "-o", "out/a.json", "--output", "out", "--", "true")
    assert_refused(done, "inside out", status=125)
