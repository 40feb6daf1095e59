"""Collecting a fleet: hosts files, templates, file names, failures and retries."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import fingerprints, wait_until
from support import ENVDIFF, assert_refused, cli

from envdiff.fleet.collecting import file_stems
from envdiff.fleet.engines.hosts import Hosts, parse_hosts
from envdiff.fleet.engines.ray import name_nodes
from envdiff.fleet.engines.slurm import parse_sinfo

# The wrapper does what a file named after the node says, if there is one, and then runs Python.
WRAPPER = shlex.join(["sh", "-c", '[ ! -e "$0.sh" ] || . "./$0.sh"; exec "$@"', "{host}"])
SNAPSHOT = ["fleet", "snapshot", "-o", "fleet", "--hosts", "hosts", "--python", sys.executable]


def lay_out(**scripts):
    Path("hosts").write_text("\n".join(scripts))
    for node, script in scripts.items():
        Path(f"{node}.sh").write_text(script)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_hosts_file_as_people_type_it(encoding):
    lines = ["a", "# rack 2", "", "[gpus]", "  me@b\tslots=8 max_slots = 9 ", "a # again", "c#old"]
    Path("hosts").write_bytes("\r\n".join(lines).encode(encoding))
    assert Hosts("hosts", None, None).nodes == ["a", "me@b", "c"]


@given(st.lists(st.text("aAé./_-\\ ", min_size=1, max_size=3), unique=True))
def test_file_stems_are_safe_distinct_and_stable(nodes):
    stems = file_stems(nodes)
    assert len({stem.casefold() for stem in stems.values()}) == len(nodes)
    assert not any(stem[0] in ".-" or set(stem) & set("/\\ ") for stem in stems.values())
    assert file_stems(nodes[::-1]) == stems


def test_ordinary_names_are_their_own_stems():
    names = ["gpu-01.example.invalid", "me@Web_2", "192.0.2.7"]
    assert list(file_stems(names).values()) == names


def test_a_name_is_one_argument_and_meets_no_shell():
    names = ["pod/web-0", "../up", "$(touch${IFS}made)", "{}'\\1"]
    Path("hosts").write_text("\n".join(names))
    record = shlex.join(["sh", "-c", 'printf "%s\\n" "$0" >>seen; exec "$@"', "name={}"])
    assert cli(*SNAPSHOT, "--via", record).returncode == 0
    assert sorted(Path("seen").read_text().split()) == sorted(f"name={name}" for name in names)
    assert [node["failed"] for node in fingerprints("fleet").values()] == [{}] * 4
    assert sorted(os.listdir()) == ["fleet", "hosts", "seen"]


def test_a_failure_is_recorded_and_a_retry_asks_only_what_is_missing():
    lay_out(good="", dead="echo 'cannot reach dead at https://k:pw@example.invalid' >&2; exit 1")
    done = cli(*SNAPSHOT, "--via", WRAPPER)
    assert done.returncode == 0
    assert "dead failed" in done.stderr
    assert "1 of 2 nodes answered" in done.stderr
    dead = fingerprints("fleet")["dead"]
    assert dead["facts"] == {}
    assert dead["failed"] == {"*": "the command exited with status 1: cannot reach <node> at <url>"}

    lay_out(good="exit 1", dead="", new="")
    Path("fleet/retired.json").write_text("{}")
    done = cli(*SNAPSHOT, "--via", WRAPPER, "--retry-failed")
    assert "2 of 2 nodes answered; 1 node had answered before" in done.stderr
    assert "retired" in done.stderr
    nodes = fingerprints("fleet")
    assert nodes["good"]["id"] == nodes["dead"]["id"] == nodes["new"]["id"]


def test_no_more_than_parallel_nodes_are_asked_at_once():
    lay_out(**dict.fromkeys("abcde", "echo + >>log; sleep 0.2; echo - >>log; exit 1"))
    assert_refused(cli(*SNAPSHOT, "--via", WRAPPER, "--parallel", 2), "no node answered")
    log = "".join(Path("log").read_text().split())
    assert log.count("+") == 5
    assert max(log.count("+", 0, end) - log.count("-", 0, end) for end in range(len(log))) <= 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_hung_node_holds_up_nobody_and_an_interrupt_leaves_no_process(number):
    # Every process of the hung node holds this pipe, so it ends only when they all have.
    os.mkfifo("alive")
    alive = os.open("alive", os.O_RDONLY | os.O_NONBLOCK)
    lay_out(hung="exec 3>alive; sleep 900 & touch waiting; wait", good="")
    running = subprocess.Popen(
        [*ENVDIFF, *SNAPSHOT, "--via", WRAPPER, "--collector-timeout", "300"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: all(map(os.path.exists, ["fleet/good.json", "waiting"])), "the good node")
    running.send_signal(number)
    assert running.wait(120) == 128 + number

    def all_are_gone():
        try:
            return os.read(alive, 1) == b""
        except BlockingIOError:
            return False

    wait_until(all_are_gone, "the end of the hung node's processes", 30)
    os.close(alive)
    assert sorted(os.listdir("fleet")) == ["good.json", "hung.json"]
    assert "ended before" in fingerprints("fleet")["hung"]["failed"]["*"]


@pytest.mark.parametrize(
    ("hosts", "arguments", "words"),
    [
        ("# none\n", [], "hosts: names no hosts"),
        ("a\nb c\n", [], "hosts: line 2"),
        ("-oProxyCommand=true\n", [], "not a host name"),
        ("a", ["--via", "docker exec -i web"], "needs {host}"),
        ("a;b", ["--via", "sh -c 'run {host}'"], "a word of its own"),
        ("a", ["--slurm"], "give one of"),
        ("a", ["--via", "env {}", "-o", "hosts"], "it is a file"),
    ],
)
def test_bad_input_is_refused_before_any_node_is_asked(hosts, arguments, words):
    Path("hosts").write_text(hosts)
    assert_refused(cli(*SNAPSHOT, *arguments, env={"PATH": "/nonexistent"}), words)
    assert os.listdir() == ["hosts"]


def test_slurm_is_asked_for_every_gpu_in_the_best_partition():
    nodes = parse_sinfo(
        "a|debug|up|idle|(null)\n"
        "a|main*|up|idle|(null)\n"
        "b|old|down|mixed|gpu:a100:4(S:0,1),gpu:3g.40gb:2(S:1),shard:64\n"
        "b|new|up|mixed|gpu:a100:4(S:0,1),gpu:3g.40gb:2(S:1),shard:64\n"
        "c|main*|up|idle~|gpu:8\n"
    )
    assert nodes["a"] == (["--partition=main"], None, None)
    assert nodes["b"] == (["--partition=new"], None, "--gres=gpu:6")
    assert "idle~" in nodes["c"].obstacle


def test_ray_nodes_on_one_machine_get_distinct_names():
    nodes = [{"name": name, "id": digit * 56} for name, digit in ("a1", "a2", "b3")]
    assert list(name_nodes(nodes)) == ["a-11111111", "a-22222222", "b"]


INI = """; ours
lone ansible_user=ml
[gpu]
gpu[08:10] ansible_port=22
[gpu:vars]
ansible_user=ubuntu
ntp = time.example
[all:children]
gpu
[cpu]
cpu-[a:b]
"""
YAML = """all:
  hosts:
    lone: {ansible_user: ml}
  vars: {ansible_user: ubuntu}
  children:
    gpu:
      hosts:
        gpu[08:10]:
        cpu-[a:b]:
"""


@pytest.mark.parametrize("text", [INI, YAML])
def test_of_an_ansible_inventory_only_the_hosts_are_read(text):
    assert parse_hosts(text) == ["lone", "gpu08", "gpu09", "gpu10", "cpu-a", "cpu-b"]


def test_a_file_of_the_users_is_not_replaced_by_a_nodes():
    Path("hosts").write_text("results\n")
    Path("results.json").write_text(text := '{"accuracy": 0.9}')
    done = cli("fleet", "snapshot", "--hosts", "hosts", "--via", "true {host}", "-o", ".")
    assert_refused(done, "results.json is no fingerprint")
    assert Path("results.json").read_text() == text
