"""Debian's Slurm, with two nodes. Their GPUs are plain device files that Slurm hands out."""

import os
import sys

import pytest
from servers import fingerprints, island, need, wait_until
from support import ENVDIFF, assert_refused

pytestmark = pytest.mark.slow

CPUS = os.cpu_count()
CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=/run/slurm
SlurmctldPidFile=/run/slurm/controller.pid
SlurmdPidFile=/run/slurm/%n.pid
SlurmdSpoolDir=/run/slurm/%n
CommunicationParameters=NoAddrCache
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=10
MpiDefault=none
MessageTimeout=60
SlurmdTimeout=60
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=DEFAULT CPUs={cpus} RealMemory={memory}
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17001 Gres=gpu:2
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17002
NodeName=n3 NodeHostname=localhost NodeAddr=127.0.0.1 Port=17003 Gres=gpu:1
PartitionName=gpu Nodes=n1
PartitionName=cpu Nodes=n2
PartitionName=both Nodes=n1,n2
"""
SNAPSHOT = ["fleet", "snapshot", "--slurm", "-o", "fleet"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    need("munged", "slurmctld", "slurmd", "srun")
    folder = tmp_path_factory.mktemp("slurm")
    (folder / "slurm.conf").write_text(CONFIGURATION.format(cpus=CPUS, memory=100 * CPUS))
    (folder / "gres.conf").write_text(
        "NodeName=n1 Name=gpu File=/dev/shm/gpu[0-1]\nNodeName=n3 Name=gpu File=/dev/shm/gpu2\n"
    )
    (folder / "key").write_bytes(os.urandom(64))
    with island(folder) as place:
        place.environment["SLURM_CONF"] = str(folder / "slurm.conf")
        place.output("mkdir", "-p", "/run/munge", *(f"/run/slurm/n{n}" for n in (1, 2, 3)))
        for number in (0, 1, 2):
            place.output("mknod", f"/dev/shm/gpu{number}", "c", 1, 3 + 2 * number)
        files = [f"--key-file={folder}/key", "--seed-file=/run/munge/seed"]
        place.serve("munge", "munged", "--foreground", "--force", *files)
        place.wait_for("munge", "--no-input")
        place.serve("controller", "slurmctld", "-D")
        place.wait_for("scontrol", "ping", showing="UP")
        for node in ("n1", "n2", "n3"):
            place.serve(node, "slurmd", "-D", "-N", node)
        yield place


def wait_for_idle_nodes(cluster):
    cluster.wait_for("sinfo", "--partition=both", "--format=%T %D", showing="idle 2")


@pytest.fixture
def slurm(cluster):
    wait_for_idle_nodes(cluster)
    yield cluster
    cluster.output("scancel", "--user=root")


def assert_whole_nodes(nodes):
    assert {name: node["failed"] for name, node in nodes.items()} == {"n1": {}, "n2": {}}
    for name, node in nodes.items():
        assert node["about"]["transport"] == "slurm"
        assert node["facts"]["env.SLURMD_NODENAME"] == name
        assert node["facts"]["env.SLURM_CPUS_ON_NODE"] == str(CPUS)
        assert node["facts"]["cpu.count"] == len(os.sched_getaffinity(0))


SHOWING = ["--env", "SLURMD_NODENAME", "--env", "SLURM_CPUS_ON_NODE"]


def test_outside_an_allocation_each_node_is_seen_whole_whatever_its_partition(slurm):
    done = slurm.envdiff(*SNAPSHOT, *SHOWING, "--python", sys.prefix)
    assert done.returncode == 0, done.stderr + slurm.logs()
    nodes = fingerprints("fleet")
    assert_whole_nodes(nodes)
    assert nodes["n1"]["facts"]["env.CUDA_VISIBLE_DEVICES"] == "0,1"
    assert nodes["n2"]["facts"]["env.CUDA_VISIBLE_DEVICES"] is None
    assert "package.pytest" in nodes["n2"]["facts"]


def test_inside_an_allocation_it_runs_beside_a_step_that_holds_every_cpu(slurm):
    job = 'srun sh -c "touch busy; sleep 600" >/dev/null 2>&1 &'
    job += ' until [ -e busy ]; do sleep 0.2; done; "$@"'
    shape = ["--partition=both", "--nodes=2", f"--ntasks-per-node={CPUS}", "--cpus-per-task=1"]
    done = slurm.run("salloc", *shape, "sh", "-c", job, "sh", *ENVDIFF, *SNAPSHOT, *SHOWING)
    assert done.returncode == 0, done.stderr + slurm.logs()
    assert_whole_nodes(fingerprints("fleet"))


def test_inside_an_allocation_only_its_nodes_and_gpus_are_seen(slurm):
    done = slurm.run("salloc", "--partition=gpu", "--gres=gpu:1", *ENVDIFF, *SNAPSHOT)
    assert done.returncode == 0, done.stderr + slurm.logs()
    nodes = fingerprints("fleet")
    assert list(nodes) == ["n1"]
    assert nodes["n1"]["facts"]["env.CUDA_VISIBLE_DEVICES"] == "0"


@pytest.mark.parametrize(
    ("shape", "devices"),
    [
        ("--nodes=2 --gpus=3", {"n1": "0,1", "n3": "0"}),
        ("--nodelist=n1 --ntasks=2 --gpus-per-task=1", {"n1": "0,1"}),
    ],
)
def test_each_node_shows_its_share_of_the_gpus_however_they_were_asked_for(slurm, shape, devices):
    slurm.output("scontrol", "create", "PartitionName=gpus", "Nodes=n1,n3")
    try:
        done = slurm.run("salloc", "--partition=gpus", *shape.split(), *ENVDIFF, *SNAPSHOT)
    finally:
        wait_until(lambda: not slurm.output("squeue", "--noheader").strip(), "an empty queue", 60)
        slurm.output("scontrol", "delete", "PartitionName=gpus")
    assert done.returncode == 0, done.stderr + slurm.logs()
    seen = {n: f["facts"].get("env.CUDA_VISIBLE_DEVICES") for n, f in fingerprints("fleet").items()}
    assert seen == devices, done.stderr


def test_another_jobs_allocation_can_be_borrowed(slurm):
    slurm.output("salloc", "--no-shell", "--partition=both", "--nodes=2", "--exclusive")
    job = slurm.output("squeue", "--noheader", "--states=running", "--format=%i").strip()
    done = slurm.envdiff(*SNAPSHOT, *SHOWING, env={"SLURM_JOB_ID": job})
    assert done.returncode == 0, done.stderr + slurm.logs()
    assert_whole_nodes(fingerprints("fleet"))


def test_a_drained_node_is_recorded_and_a_retry_fetches_it(slurm):
    slurm.output("scontrol", "update", "NodeName=n2", "State=DRAIN", "Reason=test")
    try:
        assert slurm.envdiff(*SNAPSHOT, "--label", "first").returncode == 0
    finally:
        slurm.output("scontrol", "update", "NodeName=n2", "State=UNDRAIN")
    wait_for_idle_nodes(slurm)
    assert "drained" in fingerprints("fleet")["n2"]["failed"]["*"]
    assert slurm.envdiff(*SNAPSHOT, "--label", "second", "--retry-failed").returncode == 0
    nodes = fingerprints("fleet")
    labels = {name: (node["about"]["label"], node["failed"]) for name, node in nodes.items()}
    assert labels == {"n1": ("first", {}), "n2": ("second", {})}


def test_a_busy_node_is_recorded_and_no_job_stays_queued(slurm):
    slurm.output("salloc", "--no-shell", "--partition=cpu", "--exclusive")
    done = slurm.envdiff(*SNAPSHOT, "--collector-timeout", 5, env={"SALLOC_PARTITION": "cpu"})
    assert_refused(done, "no node answered")
    assert "busy" in fingerprints("fleet")["n2"]["failed"]["*"]
    wait_until(lambda: "envdiff" not in slurm.output("squeue"), "an empty queue", 60)


def test_an_interrupt_cancels_running_and_queued_jobs(slurm, tmp_path):
    slurm.output("salloc", "--no-shell", "--partition=cpu", "--exclusive")
    (tmp_path / "python").write_text("#!/bin/sh\nexec sleep 987\n")
    (tmp_path / "python").chmod(0o755)
    arguments = [*SNAPSHOT, "--python", tmp_path / "python", "--collector-timeout", 300]
    running = slurm.popen(*ENVDIFF, *arguments)
    wait_until(lambda: slurm.processes("sleep 987"), "the task")
    slurm.wait_for("squeue", "--states=pending", showing="envdiff")
    slurm.signal("INT", *slurm.processes(ENVDIFF[0]))
    running.communicate(timeout=120)
    assert running.returncode == 130
    wait_until(lambda: "envdiff" not in slurm.output("squeue"), "an empty queue", 90)
    wait_until(lambda: not slurm.processes("sleep 987") + slurm.processes(" -B -"), "the end", 90)
