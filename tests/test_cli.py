"""Exit codes, bad input, and surroundings that go wrong."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from support import ENVDIFF, assert_refused, cli, make_environment, snapshot, write_fingerprint

import envdiff
from envdiff.capture.interpreter import choose


@pytest.fixture(autouse=True)
def sides(scratch_directory):
    write_fingerprint("a.json", {"cpu.arch": "x86_64", "package.flask": "2.0"})
    write_fingerprint("arm.json", {"cpu.arch": "arm64", "package.flask": "2.0"})
    write_fingerprint("flask.json", {"cpu.arch": "x86_64", "package.flask": "3.0"})


def script(name, body):
    Path(name).write_text(f"#!/bin/sh\n{body}\n")
    Path(name).chmod(0o755)
    return f"./{name}"


@pytest.mark.parametrize(
    ("other", "threshold", "status"),
    [
        ("a", "any", 0),
        ("arm", "high", 1),
        ("arm", "never", 0),
        ("flask", "low", 0),
        ("flask", "any", 1),
    ],
)
def test_exit_status(other, threshold, status):
    assert cli("compare", "a.json", f"{other}.json", "--fail-on", threshold).returncode == status


def test_two_snapshots_of_one_machine_have_one_id():
    first = snapshot("--label", "first")
    Path("first.json").write_text(json.dumps(first))
    assert snapshot(env={"LC_CTYPE": os.environ.get("LC_CTYPE")})["id"] == first["id"]
    assert cli("compare", "first.json", "--fail-on", "any").returncode == 0
    assert cli("compare", "-", input=json.dumps(first), env={"MKL_CBWR": "x"}).stdout.count(
        "MKL_CBWR"
    )


def test_the_gate_does_not_fail_open():
    write_fingerprint("gpu.json", {"gpu.count": 1})
    assert_refused(cli("compare", "a.json", "gpu.json", "--fail-on", "never"), "no fact in common")
    write_fingerprint("failed.json", {"cpu.arch": "x86_64"}, failed={"package.*": "it broke"})
    assert_refused(
        cli("compare", "a.json", "failed.json", "-o", "report"), "failed.json", "it broke"
    )
    assert "it broke" in Path("report").read_text()
    assert cli("compare", "a.json", "failed.json", "--fail-on", "never").returncode == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        ("", "empty"),
        ('{"format": 1, "facts": {"a": ', "cut off"),
        ('{"format": 2, "facts": {}}', "upgrade envdiff"),
        ('{"format": 2, "things": {}}', "upgrade envdiff"),
        ('{"format": 1, "facts": {"a": [1]}}', "'a'"),
        ('{"format": 1, "facts": {}, "complete": "package.*"}', "complete"),
        ("Dear diary,\ntoday it rained.", "bad.json"),
    ],
)
def test_a_bad_file_harms_no_output(content, cause):
    if content is not None:
        Path("bad.json").write_text(content)
    Path("out").write_text("precious")
    done = cli("compare", "a.json", "bad.json", "-o", "out")
    assert_refused(done, "bad.json", cause)
    assert (done.stderr.count("\n"), Path("out").read_text()) == (1, "precious")


@pytest.mark.parametrize(
    ("python", "cause"),
    [
        ("nowhere/python", "does not exist"),
        (".", "no Python in it"),
        ("a.json", "permission denied"),
        ("exit 0", "gave no answer"),
        ("echo 'Fatal Python error' >&2; exit 1", "Fatal Python error"),
        ("kill -SEGV $$", "SIGSEGV"),
    ],
)
def test_a_broken_interpreter(python, cause):
    Path("out").write_text("precious")
    done = cli(
        "snapshot",
        "-o",
        "out",
        "--python",
        script("python.sh", python) if " " in python else python,
    )
    assert_refused(done, cause)
    assert (done.stderr.count("\n"), Path("out").read_text()) == (1, "precious")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["snapshot", "-o", "missing/out.json"], "folder does not exist"),
        (["snapshot", "-o", "."], "is a folder"),
        (["compare", "a.json", "a.json", "-o", "/dev/full"], "no space left"),
        (["comapre"], "did you mean compare?"),
        (["compare", "a.json", "--format", "xml"], "--format"),
        (["compare", "-", "-"], "stdin"),
    ],
)
def test_bad_arguments(arguments, cause):
    assert_refused(cli(*arguments), cause)


def test_a_write_that_fails_half_way_loses_nothing():
    Path("out").write_text("precious")
    before = sorted(os.listdir())
    done = cli(
        "snapshot",
        "-o",
        "out",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)),
        env={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert_refused(done, "cannot write out")
    assert (Path("out").read_text(), sorted(os.listdir())) == ("precious", before)


def test_an_output_keeps_its_link_and_its_mode():
    Path("real").touch(0o600)
    Path("link").symlink_to("real")
    cli("compare", "a.json", "a.json", "-o", "link")
    assert (Path("link").is_symlink(), Path("real").stat().st_mode & 0o777) == (True, 0o600)
    assert "No differences" in Path("real").read_text()


def test_a_closed_pipe_keeps_the_exit_status_and_a_full_one_is_trouble():
    reader, writer = os.pipe()
    os.close(reader)
    pipes = {"capture_output": False, "stderr": subprocess.PIPE}
    done = cli("compare", "a.json", "arm.json", stdout=writer, **pipes)
    assert (done.returncode, done.stderr) == (1, "")
    with open("/dev/full", "w") as full:
        assert_refused(cli("compare", "a.json", "a.json", stdout=full, **pipes), "stdout")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_process_and_no_file(number):
    python = script("python.sh", "sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait")
    process = subprocess.Popen(
        [*ENVDIFF, "snapshot", "--python", python, "-o", "out"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(Path("pid").exists)
    process.send_signal(number)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert (process.returncode, Path("out").exists()) == (128 + number, False)
    state = ["ps", "-o", "state=", "-p", Path("pid").read_text().strip()]
    wait_until(lambda: subprocess.run(state, capture_output=True).stdout.strip() in (b"", b"Z"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(
    os.geteuid() or not Path("/usr/bin/python3").exists(), reason="needs root, to be another user"
)
def test_a_user_who_is_not_root_and_has_no_home():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        cli("standalone", "-o", f"{folder}/report.py")
        nobody = {
            "user": 54321,
            "cwd": folder,
            "env": {"HOME": "/proc/none"},
            "capture_output": True,
        }
        done = subprocess.run(["/usr/bin/python3", "report.py"], check=True, **nobody)
        assert json.loads(done.stdout)["failed"] == {}
        done = subprocess.run(["/usr/bin/python3", "report.py", "-o", "out.json"], **nobody)
        assert (done.returncode, b"permission denied" in done.stderr) == (2, True)


def test_a_deleted_working_directory():
    command = 'mkdir gone && cd gone && rmdir ../gone && exec "$@"'
    done = subprocess.run(
        ["sh", "-c", command, "sh", *ENVDIFF, "snapshot"], capture_output=True, check=True
    )
    assert json.loads(done.stdout)["failed"] == {}


def test_which_interpreter_is_measured(monkeypatch):
    activated = make_environment("activated")
    monkeypatch.setenv("VIRTUAL_ENV", str(activated.parent.parent))
    assert choose(None).path == sys.executable
    assert "is activated" in choose(None).why

    Path("pipx_metadata.json").touch()
    monkeypatch.setattr(sys, "prefix", os.getcwd())
    assert choose(None).path == str(activated)

    monkeypatch.delenv("VIRTUAL_ENV")
    monkeypatch.delenv("CONDA_PREFIX", raising=False)
    monkeypatch.setenv(
        "PATH", os.pathsep.join([os.path.dirname(sys.executable), str(activated.parent)])
    )
    assert choose(None) == (str(activated), "the first on PATH")


@pytest.mark.parametrize(
    "arguments", [["--help"], ["--version"], ["compare", "a.json", "arm.json"]]
)
def test_a_command_imports_only_what_it_uses(arguments):
    done = cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"rich", "jinja2", "deepdiff", "pynvml", "numpy"}
    assert ("yaml" in imported) == (arguments[0] == "compare")


def test_version():
    assert cli("--version").stdout == f"envdiff {envdiff.__version__}\n"


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_completion():
    ask = """eval "$(envdiff completion bash)"
        COMP_WORDS=(envdiff compare --fai); COMP_CWORD=2
        _envdiff_completion envdiff; echo $COMPREPLY"""
    path = os.pathsep.join([os.path.dirname(ENVDIFF[0]), os.environ["PATH"]])
    assert subprocess.check_output(["bash", "-c", ask], env={"PATH": path}) == b"--fail-on\n"


@pytest.mark.parametrize(("value", "status"), [("fp16", 0), ("bf16", 1)])
def test_this_machine_is_held_to_the_baselines_own_variables(value, status):
    cli("snapshot", "--env", "MY_PRECISION", "-o", "base.json", env={"MY_PRECISION": "fp16"})
    done = cli("compare", "base.json", "--fail-on", "any", env={"MY_PRECISION": value})
    assert done.returncode == status and "bf16" not in done.stdout


def test_a_report_never_replaces_a_side():
    write_fingerprint("side.json", {"cpu.count": 1})
    assert_refused(cli("compare", "side.json", "side.json", "-o", "./side.json"), "overwrite")


def test_verbose_says_what_is_done_on_stderr_alone():
    write_fingerprint("a.json", {"cpu.count": 1})
    arguments = ["compare", "a.json", "--python", sys.executable, "--format", "json"]
    done = cli("--verbose", *arguments)
    assert json.loads(done.stdout)["kind"] == "report"
    assert "starting python" in done.stderr
    assert "starting" not in cli(*arguments).stderr


def test_a_file_that_is_mounted_into_a_container_can_be_written():
    if subprocess.run(["unshare", "-m", "true"], capture_output=True).returncode:
        pytest.skip("mounts need root")
    write_fingerprint("a.json", {"cpu.count": 1})
    Path("outside").write_text("x" * 9999)
    Path("inside").touch()
    script = 'mount --bind outside inside && "$@" show a.json --format json -o inside'
    subprocess.run(["unshare", "-m", "sh", "-c", script, "sh", *ENVDIFF], check=True)
    assert envdiff.load("outside").facts == {"cpu.count": 1}


def test_words_that_a_user_would_try_lead_somewhere():
    assert "did you mean compare?" in cli("diff", "a", "b").stderr
    assert cli("explain", "omp_num_threads").stdout.startswith("env.OMP_NUM_THREADS\n")
    assert "is a result and no cause" in cli("explain", "output.stdout").stderr
    assert "is not a valid number" in cli("compare", "a", "b", "--rtol", "1%").stderr
