"""`snapshot --via`, through real wrappers and through ones that misbehave."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from servers import need
from support import assert_refused, cli, find_python, make_environment, snapshot

from envdiff.capture import Options, remote
from envdiff.common.errors import EnvdiffError


def shell(script):
    return shlex.join(["sh", "-c", script, "sh"])


def via(command, python=sys.executable, **options):
    return remote.snapshot_remote(ssh=None, via=command, python=python, options=Options(**options))


def test_noise_on_every_side_changes_nothing():
    noisy = shell("printf 'banner \\377'; echo 'python3: not found' >&2; \"$@\"; echo bye; exit 3")
    found = snapshot("--via", noisy, "--python", sys.prefix)
    assert found["id"] == snapshot("--python", sys.prefix)["id"]
    assert found["about"]["transport"] == "via"


def test_the_command_is_split_as_a_shell_would():
    found = via("OMP_NUM_THREADS=3 \\\n env 'XLA_FLAGS=--a --b'")
    assert (found.facts["env.OMP_NUM_THREADS"], found.facts["env.XLA_FLAGS"]) == ("3", "--a --b")


def test_python_is_tried_after_python3_with_no_shell_there(tmp_path):
    (tmp_path / "python").symlink_to(os.path.realpath(sys.executable))
    assert via(f"env PATH={tmp_path}", None).facts["python.version"] == sys.version.split()[0]


@pytest.mark.parametrize("python", ["~/python env", "~/python env/bin/python", "python env/"])
def test_an_environment_is_found_by_any_spelling(tmp_path, python):
    (tmp_path / "python env").symlink_to(sys.prefix)
    assert "package.pytest" in via(f"env HOME={tmp_path}", python).facts


@pytest.mark.parametrize(
    ("command", "python", "message"),
    [
        (shell('"$@" </dev/null'), sys.executable, "stdin did not reach Python.* need -i"),
        (shell('head -c 5000 | "$@"'), sys.executable, "script was cut off"),
        (shell('"$@" | head -c 2000'), sys.executable, "answer was cut off"),
        (shell('"$@" | sed s/facts/fActs/'), sys.executable, "cut off or damaged"),
        (shell("echo the input device is not a TTY >&2; exit 1"), None, "leave out -t"),
        (shell("echo 'No such container: web' >&2; exit 1"), None, "1: No such container: web"),
        ("env PATH=/nonexistent", None, "neither python3 nor python"),
        ("env", "/nonexistent", "no Python there at /nonexistent"),
        ("env", "~/nonexistent", "no Python there at ~/nonexistent"),
        ("env", "-V", "not a path"),
        ("no-such-wrapper exec", None, "cannot start no-such-wrapper"),
        ("docker 'exec", None, "no closing quotation"),
        (" ", None, "--via is empty"),
    ],
)
def test_each_failure_has_its_own_line(command, python, message):
    with pytest.raises(EnvdiffError, match=message) as caught:
        via(command, python)
    assert "\n" not in str(caught.value)


def test_only_a_command_that_may_pull_an_image_may_be_long_silent(monkeypatch):
    monkeypatch.setattr(remote, "patience", lambda timeout: 2)
    Path("docker").write_text('#!/bin/sh\nsleep 2.5\nshift 3\nexec "$@"\n')
    Path("docker").chmod(0o755)
    assert "python.version" in via("./docker run -i image").facts
    with pytest.raises(EnvdiffError):
        via("./docker exec -i web")


def test_on_windows_a_backslash_is_part_of_a_path(monkeypatch):
    monkeypatch.setattr(remote, "os", SimpleNamespace(name="nt", path=os.path))
    words = remote.split_command(r'C:\bin\conda.exe run -p "D:\my envs\a"')
    assert words == [r"C:\bin\conda.exe", "run", "-p", r"D:\my envs\a"]


def test_a_terminal_is_named_without_waiting_for_a_deadline():
    # Not pty.spawn, which in Python 3.10 deadlocks on a long input.
    relay = """
import os, pty, subprocess, sys
child, terminal = pty.fork()
if not child:
    os.execvp(sys.argv[1], sys.argv[1:])
subprocess.Popen(["cat"], stdout=terminal)
subprocess.run(["cat"], stdin=terminal)
"""
    on_terminal = [sys.executable, "-c", relay]
    with pytest.raises(EnvdiffError, match=r"terminal \(tty\)"):
        via(shlex.join(on_terminal), timeout=200)


@pytest.mark.parametrize("version", ["2.7", "3.7"])
def test_a_python_that_is_too_old_says_so(version):
    with pytest.raises(EnvdiffError, match=f"Python {version} is too old"):
        via("env", find_python(version))


@pytest.mark.parametrize("host", ["-oProxyCommand=touch made", "a;b", "", "web:2222"])
def test_what_is_no_host_name_never_reaches_ssh(host):
    done = cli("snapshot", f"--ssh={host}", env={"PATH": "/nonexistent"})
    assert_refused(done, "host name")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "seconds", "message"),
    [
        ("exec sleep 900", 1, "did not answer in 5 s"),
        ('"$@" | { head -n 2; sleep 900; }', 10, "stopped answering for 10 s"),
    ],
)
def test_a_hang_is_noticed_long_before_a_probes_deadline(script, seconds, message):
    with pytest.raises(EnvdiffError, match=message):
        via(shell(script), probe=True, timeout=seconds)


@pytest.mark.slow
def test_a_long_probe_is_no_hang(tmp_path):
    python = make_environment(tmp_path / "env")
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "numpy.py").write_text("import time\ntime.sleep(13)\nraise ImportError('slowly')")
    assert "slowly" in str(via("env", str(python), probe=True, timeout=10).failed)


@pytest.mark.slow
def test_bubblewrap_with_a_read_only_root_and_no_network(tmp_path):
    need("bwrap")
    sandbox = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-net"]
    if subprocess.run([*sandbox, "true"], capture_output=True).returncode:
        pytest.skip("bubblewrap cannot make namespaces here")
    python = make_environment(tmp_path / "env", "six==1.16.0")
    command = shlex.join([*sandbox, "--size", str(2**20), "--tmpfs", "/dev/shm", "--clearenv"])
    done = cli("snapshot", "--via", command, "--python", python.parent.parent, "--probe")
    found = json.loads(done.stdout)
    assert (found["facts"]["limits.shm"], found["facts"]["package.six"]) == (2**20, "1.16.0")
    assert any(key.startswith("probe.python.") for key in found["facts"])
    assert found["failed"] == {}
    done = cli("snapshot", "--via", f"{command} --setenv PATH /nonexistent")
    assert_refused(done, "no Python there")
