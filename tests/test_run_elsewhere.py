"""``run`` where there is no envdiff: --via, and the standalone script. ssh has tests of its own."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from run_support import job, report, run
from servers import wait_until
from support import ENVDIFF, assert_refused, cli, find_python

JOB = """
    import math, os, random, sys
    random.seed(3)
    print(sys.stdin.read()[::-1], math.fsum([random.random(), float(open("data").read())]))
    print("complaint", file=sys.stderr)
    sys.exit(int(os.environ.get("STATUS", 0)))
"""
WAITS = """
    import os, signal, time
    signal.signal(signal.SIGUSR1, lambda *_: print("got it", flush=True))
    print(os.getpid(), flush=True)
    while True:
        time.sleep(1)
"""
# As ssh does: it prints a banner, joins the words for a shell, and passes no signal on.
WRAPPER = shlex.join(["sh", "-c", 'printf Welcome; cat | setsid -w sh -c "$*"', "sh"])
VIA = ["--via", WRAPPER, "--python", sys.executable]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    os.mkdir("scratch")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    Path("data").write_text("1.5")


def test_a_run_through_a_wrapper_equals_one_here():
    Path("c.yaml").write_text("lr: 0.1")
    options = {"input": "typed" * 40_000, "status": 3, "env": {"STATUS": 3}}
    here = run(JOB, "--config", "c=c.yaml", to="a.json", **options)
    there = run(JOB, "--config", "c=c.yaml", *VIA, to="b.json", **options)
    assert there.stdout == here.stdout and there.stderr.startswith("complaint\n")
    assert there.facts == here.facts and there.about["transport"] == "via"
    assert there.facts["file.data"] and there.facts["config.c"] and there.evidence["calls"]
    assert os.listdir("scratch") == []


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_signals_pass_and_a_lost_connection_leaves_nothing(ending):
    command = [*ENVDIFF, "run", "-o", "a.json", *VIA, "--", sys.executable, job(WAITS)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as envdiff:
        there = Path(f"/proc/{int(envdiff.stdout.readline())}/cwd")
        envdiff.send_signal(signal.SIGUSR1)
        assert envdiff.stdout.readline() == b"got it\n"
        envdiff.send_signal(ending)
        assert envdiff.wait() == -ending
    wait_until(lambda: not there.exists() and not os.listdir("scratch"), "the job's end")
    assert os.path.exists("a.json") == (ending == signal.SIGTERM)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ([*VIA, "--", "./nothing"], 127, "./nothing"),
        ([*VIA, "--config", "c=gone.yaml", "--", "touch", "ran"], 125, "gone.yaml"),
        ([*VIA, "--input", "c=gone", "--", "touch", "ran"], 125, "gone"),
        (["--via", "env", "--python", "/no/python", "--", "true"], 125, "no Python there"),
        (["--via", "sh -c '\"$@\" </dev/null' sh", "--", "true"], 125, "need -i"),
    ],
)
def test_trouble_there_is_explained(flags, status, words):
    assert_refused(cli("run", "-o", "a.json", *flags), words, status=status)
    assert not os.path.exists("a.json") and not os.path.exists("ran")
    wait_until(lambda: not os.listdir("scratch"), "the folder's removal")


@pytest.mark.parametrize("version", ["3.8", pytest.param("3.13", marks=pytest.mark.slow)])
def test_the_standalone_script_records_a_run(version):
    python = find_python(version)
    cli("standalone", "-o", "script.py", check=True)
    job("raise SystemExit('hidden')", "tempfile.py")
    source = JOB + "    open('out.csv', 'w').write('a,b\\n1.5,2\\n')\n"
    source = source.replace("sys.exit(", "(")
    for flags in (["--output", "out.csv", "--input", "d=data", "--repeat", "2"], []):
        command = [python, "script.py", "run", "-o", "b.json", *flags, "--", python, job(source)]
        environ = {**os.environ, "ENVDIFF_DEBUG": "1"}
        there = subprocess.run(command, input="typed", capture_output=True, text=True, env=environ)
        assert there.returncode == 0 and "wrote b.json" in there.stderr, there.stderr
        assert json.loads(Path("b.json").read_text())["failed"] == {}
    assert there.stdout == run(source, to="a.json", python=python, input="typed").stdout
    assert (report().differences, report().drift) == ({}, False)
    assert os.listdir("scratch") == []


@pytest.mark.slow
def test_a_reader_that_pauses_for_longer_than_a_hang_loses_nothing():
    flags = [*VIA, "--collector-timeout", "5", "--", sys.executable, "-c", "print('x' * 300_000)"]
    command = [*ENVDIFF, "run", "-o", "a.json", *flags]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as envdiff:
        first = envdiff.stdout.read(1)
        time.sleep(9)
        assert (len(first + envdiff.stdout.read()), envdiff.wait()) == (300_001, 0)
