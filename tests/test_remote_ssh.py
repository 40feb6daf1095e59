"""OpenSSH's own client and server, with a banner, a noisy login, a jump host and a password."""

import json
import os
import pty
import select
import subprocess
import sys

import pytest
from servers import fingerprints, island, need, wait_until
from support import ENVDIFF, assert_refused, make_environment

pytestmark = pytest.mark.slow

PASSWORD = "open sesame"
SERVER = """
ListenAddress 127.0.0.1:2222
HostKey {home}/host_key
Banner {home}/banner
PidFile none
StrictModes no
UsePAM no
LoginGraceTime 0
AcceptEnv LC_NUMERIC
"""
CLIENT = """
Host behind
  ProxyJump web
Host closed
  Port 1
Host untrusted
  UserKnownHostsFile /dev/null
  StrictHostKeyChecking yes
Host asks
  User guest
Host *
  HostName 127.0.0.1
  Port 2222
  RequestTTY force
  SendEnv LC_NUMERIC
  IdentityFile ~/key
  StrictHostKeyChecking accept-new
"""
LOGIN = "printf 'Welcome, with no newline'; echo 'quota exceeded' >&2; export OMP_NUM_THREADS=7\n"


@pytest.fixture(scope="module")
def sshd(tmp_path_factory):
    need("sshd", "ssh", "ssh-keygen", "openssl")
    home = tmp_path_factory.mktemp("home")
    with island(home) as place:
        (home / ".ssh").mkdir()
        for name in ("key", "host_key"):
            place.output("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / name)
        hashed = place.output("openssl", "passwd", "-6", PASSWORD).strip()
        files = {
            ".ssh/authorized_keys": (home / "key.pub").read_text(),
            ".ssh/config": CLIENT,
            ".bashrc": f'{LOGIN}PATH="{sys.prefix}/bin:$PATH"\n',
            "banner": "Authorized use only. Command not found? Permission denied?\n",
            "sshd_config": SERVER.format(home=home),
            # Accounts that exist only in these namespaces: the real ~/.ssh is never read.
            "passwd": f"tester:*:0:0::{home}:/bin/bash\nguest:{hashed}:4000:4000::/:/bin/sh\n"
            "sshd:*:4001:4001::/run/sshd:/bin/false\n",
        }
        for name, text in files.items():
            (home / name).write_text(text)
            (home / name).chmod(0o644)
        place.output("mount", "--bind", home / "passwd", "/etc/passwd")
        place.output("mkdir", "/run/sshd")
        place.serve("sshd", "/usr/sbin/sshd", "-D", "-e", "-f", home / "sshd_config")
        place.wait_for("ssh", "-T", "web", "true")
        yield place


def taken(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("host", ["web", "tester@behind"])
def test_a_snapshot_is_of_the_other_side_and_writes_nothing_there(sshd, host):
    def listing():
        return {
            path: path.stat().st_mtime for path in sshd.folder.rglob("*") if path.suffix != ".log"
        }

    before = listing()
    found = taken(sshd.envdiff("snapshot", "--ssh", host))
    assert found["facts"]["env.OMP_NUM_THREADS"] == "7"
    assert found["failed"] == {}
    assert found["about"]["transport"] == "ssh"
    assert not {"web", "behind", "tester@behind"} & set(found["about"].values())
    assert listing() == before


def test_a_locale_that_ssh_passed_on_is_not_taken_for_the_other_sides(sshd):
    found = taken(sshd.envdiff("snapshot", "--ssh", "web", env={"LC_NUMERIC": "C.UTF-8"}))
    assert {"env.LC_NUMERIC", "os.locale"} <= found["unknown"].keys() - found["facts"].keys()


def test_python_may_be_a_folder_under_the_remote_home_with_an_awkward_name(sshd):
    name = "my env's $HOME;x"
    make_environment(sshd.folder / name, "six==1.16.0")
    arguments = ["--ssh", "web", "--python", f"~/{name}", "--probe"]
    done = sshd.envdiff("snapshot", *arguments, env={"HOME": "/nonexistent"})
    facts = taken(done)["facts"]
    assert [key for key in facts if key.startswith("package.")] == ["package.six"]
    assert any(key.startswith("probe.python.") for key in facts)
    assert "probing python" in done.stderr


def test_via_works_through_ssh_which_joins_its_arguments(sshd):
    found = taken(sshd.envdiff("snapshot", "--via", "ssh -T web", "--python", sys.prefix))
    assert found["facts"]["env.OMP_NUM_THREADS"] == "7"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--ssh", "closed"], ["closed: ssh failed", "Connection refused"]),
        (["--ssh", "untrusted"], ["Host key verification failed"]),
        (["--ssh", "nobody@web"], ["ssh failed", "Permission denied"]),
        (["--ssh", "web", "--python", "/no/env"], ["no Python there at /no/env"]),
        (["--via", "ssh -tt web"], ["tty", "-t"]),
        (["--via", "ssh -T -n web"], ["stdin", "-i"]),
    ],
)
def test_each_failure_is_named(sshd, arguments, words):
    assert_refused(sshd.envdiff("snapshot", *arguments), *words)


def test_a_password_is_asked_for_on_the_terminal(sshd, tmp_path):
    if not os.path.exists("/usr/bin/python3"):
        pytest.skip("an ordinary account needs the system's Python")
    ours, theirs = pty.openpty()
    command = ["setsid", "--ctty", "--wait", *ENVDIFF, "snapshot", "--ssh", "asks", "-o", "a.json"]
    running = sshd.popen(*command, stdin=theirs, stdout=theirs, stderr=subprocess.DEVNULL)
    screen = bytearray()

    def is_prompting():
        while select.select([ours], [], [], 0)[0]:
            screen.extend(os.read(ours, 4096))
        return b"password:" in screen

    wait_until(is_prompting, "the prompt")
    os.write(ours, f"{PASSWORD}\n".encode())
    assert running.wait(200) == 0
    os.close(ours)
    os.close(theirs)
    assert "python.version" in json.loads((tmp_path / "a.json").read_text())["facts"]


def test_a_fleet_over_ssh_records_the_hosts_that_fail(sshd, tmp_path):
    (tmp_path / "hosts").write_text("web slots=2\ntester@behind\nclosed\nasks\n")
    done = sshd.envdiff("fleet", "snapshot", "--hosts", "hosts", "-o", "fleet")
    assert done.returncode == 0, done.stderr
    nodes = fingerprints("fleet")
    assert nodes["web"]["id"] == nodes["tester@behind"]["id"]
    assert nodes["web"]["facts"]["env.OMP_NUM_THREADS"] == "7"
    assert "Connection refused" in nodes["closed"]["failed"]["*"]
    assert "Permission denied" in nodes["asks"]["failed"]["*"]
    assert not any(name in json.dumps(nodes) for name in ("127.0.0.1", "guest"))


def test_an_interrupt_ends_the_agent_and_its_probe_on_the_other_side(sshd, tmp_path):
    python = make_environment(tmp_path / "env")
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "numpy.py").write_text(f"import time\nopen('{tmp_path}/stuck', 'w')\ntime.sleep(900)")
    running = sshd.popen(*ENVDIFF, "snapshot", "--ssh", "web", "--python", python, "--probe")
    wait_until((tmp_path / "stuck").exists, "the probe")
    sshd.signal("INT", *sshd.processes(ENVDIFF[0]))
    running.communicate(timeout=120)
    assert running.returncode == 130
    wait_until(lambda: not sshd.processes(" -B -"), "the end of the agent", 30)


def test_a_job_runs_there_with_its_output_and_status(sshd):
    code = "import os, random; random.seed(2); print(os.environ['OMP_NUM_THREADS']); exit(3)"
    done = sshd.envdiff("run", "--ssh", "web", "-o", "a.json", "--", "python", "-c", code)
    assert (done.returncode, done.stdout) == (3, "7\n"), done.stderr
    with open("a.json") as file:
        found = json.load(file)
    assert (found["facts"]["seed.python"], found["about"]["transport"]) == (2, "ssh")


def test_a_broken_connection_leaves_no_job_and_no_file(sshd):
    scratch = sshd.folder / "scratch"
    scratch.mkdir()
    # The far side's parent is sshd's process for this connection.
    wrapper = f"ssh -T web 'echo $PPID > connection; TMPDIR={scratch} exec'"
    job = ["sh", "-c", "sleep 987 & echo started; wait"]
    envdiff = sshd.popen(*ENVDIFF, "run", "--via", wrapper, "-o", "a.json", "--", *job)
    assert envdiff.stdout.readline() == "started\n"
    sshd.signal("KILL", (sshd.folder / "connection").read_text().strip())
    _, errors = envdiff.communicate(timeout=120)
    assert envdiff.returncode == 125 and "connection was lost" in errors
    wait_until(
        lambda: not sshd.processes("sleep 987") and not os.listdir(scratch), "the job's end", 60
    )
    assert not os.path.exists("a.json")
