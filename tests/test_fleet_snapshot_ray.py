"""A real Ray cluster of three nodes, in an environment that has Ray and no envdiff."""

import importlib.metadata
import importlib.util
import json
import os
import subprocess

import pytest
from servers import fingerprints, island, wait_until
from support import ENVDIFF, assert_refused, cli, make_environment

pytestmark = pytest.mark.slow

ADDRESS = "127.0.0.1:6379"
SNAPSHOT = ["fleet", "snapshot", "-o", "fleet", "--ray"]
PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Take loopback, and look for no route out.
    "RAY_AUTH_MODE": "token",
    "RAY_TMPDIR": "/run",
}
# A loaded machine must not look like a dead node to Ray.
PATIENT = {
    "RAY_health_check_failure_threshold": "1000",
    "RAY_raylet_start_wait_time_s": "180",
    "RAY_agent_register_timeout_ms": "300000",
    "RAY_worker_register_timeout_seconds": "300",
    "RAY_memory_monitor_refresh_ms": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "1",  # Blank the GPUs, as older releases always do.
}
NODES = {"head": {}, "plain": {}, "odd": {"OMP_NUM_THREADS": "1"}}
# With no CPU to give, the cluster is as good as full.
START = """
import json, signal, sys, time
from ray.cluster_utils import Cluster

nodes, cluster = json.loads(sys.argv[1]), Cluster()
for name, variables in nodes.items():
    head = {"gcs_server_port": 6379, "include_dashboard": False} if name == "head" else {}
    cluster.add_node(wait=False, node_name=name, env_vars=variables, num_cpus=0, num_gpus=2, **head)
while len(cluster.global_state.node_table()) < len(nodes):
    time.sleep(0.2)
open(sys.argv[2], "w").close()
signal.pause()
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if importlib.util.find_spec("ray") is None:
        pytest.skip("Ray is not installed; .ci/install-servers installs it")
    folder = tmp_path_factory.mktemp("ray")
    with island(folder) as place:
        python = make_environment(folder / "env", f"ray=={importlib.metadata.version('ray')}")
        assert subprocess.run([python, "-c", "import envdiff"], capture_output=True).returncode
        place.environment.update(PRIVATE, RAY_AUTH_TOKEN=os.urandom(16).hex())
        # Without this file Ray asks cloud metadata services where it is, even with reports off.
        (folder / "ray_bootstrap_config.yaml").write_text("max_workers: 2")
        variables = {**PATIENT, "CUDA_VISIBLE_DEVICES": "2,3"}
        place.serve("ray", python, "-c", START, json.dumps(NODES), folder / "up", env=variables)
        place.wait_for("test", "-e", folder / "up", seconds=400)
        yield place


def test_the_node_with_another_variable_is_the_outlier(cluster):
    done = cluster.envdiff(*SNAPSHOT, ADDRESS, "--collector-timeout", 120)
    assert done.returncode == 0, done.stderr
    nodes = fingerprints("fleet")
    assert {name: node["failed"] for name, node in nodes.items()} == {name: {} for name in NODES}
    for name, node in nodes.items():
        assert node["about"]["transport"] == "ray"
        assert node["facts"]["env.CUDA_VISIBLE_DEVICES"] == "2,3"
        assert node["facts"]["env.OMP_NUM_THREADS"] == NODES[name].get("OMP_NUM_THREADS")
        assert "package.ray" in node["facts"]
        assert "package.envdiff" not in node["facts"]

    done = cli("fleet", "compare", "fleet", "--format", "json")
    majority, outlier = json.loads(done.stdout)["groups"]
    assert (sorted(majority["nodes"]), outlier["nodes"]) == (["head", "plain"], ["odd"])
    assert [finding["key"] for finding in outlier["findings"]] == ["env.OMP_NUM_THREADS"]


def test_a_retry_asks_one_node_with_another_python_and_probes(cluster, tmp_path):
    (tmp_path / "fleet").mkdir()
    for name in ("head", "odd"):
        (tmp_path / f"fleet/{name}.json").write_text('{"format": 1, "facts": {}}')
    make_environment(tmp_path / "bare")
    arguments = ["--retry-failed", "--probe", "--python", tmp_path / "bare"]
    done = cluster.envdiff(*SNAPSHOT, "auto", *arguments, "--collector-timeout", 120)
    assert done.returncode == 0, done.stderr
    nodes = fingerprints("fleet")
    assert nodes["head"]["facts"] == nodes["odd"]["facts"] == {}
    assert "package.ray" not in nodes["plain"]["facts"]
    assert any(key.startswith("probe.python.") for key in nodes["plain"]["facts"])


def test_auto_finds_the_cluster_although_the_variable_names_its_dashboard(cluster):
    env = {"RAY_ADDRESS": "http://127.0.0.1:8265"}
    done = cluster.envdiff(*SNAPSHOT, "auto", "--collector-timeout", 120, env=env)
    assert done.returncode == 0, done.stderr
    nodes = fingerprints("fleet")
    assert {name: node["failed"] for name, node in nodes.items()} == {name: {} for name in NODES}


def test_a_hung_node_holds_up_nobody_and_an_interrupt_leaves_nothing(cluster, tmp_path):
    python = tmp_path / "python"
    real = cluster.folder / "env/bin/python"
    python.write_text(f'#!/bin/sh\n[ -z "$OMP_NUM_THREADS" ] || exec sleep 987\nexec {real} "$@"\n')
    python.chmod(0o755)
    running = cluster.popen(
        *ENVDIFF, *SNAPSHOT, ADDRESS, "--python", python, "--collector-timeout", 300
    )
    wait_until(lambda: len(fingerprints("fleet")) == 2 and cluster.processes("sleep 987"), "two")
    cluster.signal("INT", *cluster.processes(ENVDIFF[0]))
    running.communicate(timeout=120)
    assert running.returncode == 130
    assert [name for name, node in fingerprints("fleet").items() if node["failed"]] == ["odd"]
    wait_until(
        lambda: not cluster.processes("sleep 987") + cluster.processes(" -B -"), "the end", 90
    )


@pytest.mark.parametrize(
    ("address", "env", "words"),
    [
        ("127.0.0.1:1", {}, "Connection refused"),
        ("local", {}, "a running cluster"),
        ("auto", {"RAY_ADDRESS": "local"}, "a running cluster"),
        ("http://127.0.0.1:8265", {}, "dashboard"),
    ],
)
def test_a_wrong_address_starts_no_cluster(cluster, tmp_path, address, env, words):
    assert_refused(cluster.envdiff(*SNAPSHOT, address, env=env), words)
    assert not (tmp_path / "fleet").exists()
