"""One srun for each node, so that a node that is dead or busy holds up no other."""

from __future__ import annotations

import contextlib
import math
import os
import re
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from envdiff.agent.shared.host import start_environment
from envdiff.capture import Options, remote
from envdiff.common.errors import EnvdiffError
from envdiff.fleet.engines import Arrivals, fetch_each

_QUERY_SECONDS = 60
_LAUNCH_SECONDS = 15.0
# The step gets all of its job's CPUs and GPUs, even while other steps are using them.
_SEEING_EVERYTHING = ("--overlap", "--whole", "--cpu-bind=none", "--mpi=none")
# A state with a suffix such as * (not responding) or ~ (powered off) takes no job either.
_TAKES_JOBS = re.compile(r"(idle|mixed|allocated|completing|planned|reserved|maint)[+$-]?")
# salloc reports the end of its --immediate wait as if the network had failed.
_NOT_GRANTED = re.compile(r"allocate resources: (Connection timed out|Requested nodes are busy)")
_BUSY = "it is busy; retry later, or run inside an allocation"
# srun reads these as options. They describe the tasks of the user's job, not our one.
_TASK_SHAPE = re.compile(
    r"S(LURM|RUN)_(NTASKS.*|NPROCS|NNODES|JOB_NUM_NODES|\w+_PER_TASK|CPUS_PER_GPU|\w+_BIND.*"
    r"|GPUS(_PER_\w+)?|TRES_\w+|MEM_PER_\w+|DISTRIBUTION|EXACT|EXCLUSIVE|HINT|LABELIO"
    r"|UNBUFFEREDIO|STD\w+MODE)"
)


class Node(NamedTuple):
    request: list[str] | None = None
    """Its partition, as options to salloc, unless it is allocated already."""
    obstacle: str | None = None
    gpus: str | None = None
    """The option that asks for all of its GPUs, or all that the job has on it."""


class Slurm:
    transport = "slurm"

    def __init__(self, python: str | None) -> None:
        self._python = python
        self._launcher = remote.launcher(python)
        self._nodes = _allocated_nodes() if "SLURM_JOB_ID" in os.environ else _cluster_nodes()
        self.nodes = list(self._nodes)
        if not self.nodes:
            raise EnvdiffError("Slurm lists no nodes; check sinfo and SALLOC_PARTITION")

    def collect(self, nodes: Sequence[str], options: Options, parallel: int) -> Arrivals:
        routes = {}
        for name in nodes:
            if obstacle := self._nodes[name].obstacle:
                yield name, obstacle
            else:
                routes[name] = self._route(name, options)
        with contextlib.closing(fetch_each(routes, options, parallel)) as arrivals:
            for name, outcome in arrivals:
                is_busy = isinstance(outcome, str) and _NOT_GRANTED.search(outcome)
                yield name, _BUSY if is_busy else outcome

    def _route(self, name: str, options: Options) -> remote.Route:
        silence = math.ceil(remote.patience(options.timeout))
        one_task = [f"--nodelist={name}", "--nodes=1", "--ntasks=1", "--mem=0", "--quiet"]
        one_task += ["--job-name=envdiff", f"--immediate={silence}"]
        # A step would else ask for what its job did: the GPUs of all nodes, or those of one task.
        if gpus := self._nodes[name].gpus:
            one_task.append(gpus)
        command = ["srun", *one_task, *_SEEING_EVERYTHING, *self._launcher]
        if (request := self._nodes[name].request) is not None:
            # `srun --exclusive` would hold the whole node too, but give its task only one CPU.
            minutes = math.ceil(options.deadline() / 60) + 1
            command = ["salloc", *one_task, "--exclusive", f"--time={minutes}", *request, *command]
        environment = {k: v for k, v in start_environment().items() if not _TASK_SHAPE.fullmatch(k)}
        return remote.Route(
            "slurm", [command], self._python, queue_seconds=_LAUNCH_SECONDS, environment=environment
        )


def _allocated_nodes() -> dict[str, Node]:
    job = _query("scontrol", "--details", "show", "job", os.environ["SLURM_JOB_ID"])
    shares = re.findall(r"^\s+Nodes=(\S+) CPU_IDs=.* GRES=(\S*)", job, re.M)
    # Slurm refuses a step that asks in another way than its job, or for GPUs that came unasked.
    asked = re.search(r"\bTresPer(Job|Node|Socket|Task)=\S*gpu", job)
    option = "--gpus=" if asked and asked[1] == "Job" else "--gres=gpu:"
    return {
        name: Node(gpus=_all_gpus(resources, option) if asked else None)
        for nodes, resources in shares
        for name in _query("scontrol", "show", "hostnames", nodes).split()
    }


def _all_gpus(resources: str, option: str = "--gres=gpu:") -> str | None:
    """From such as gpu:a100:4(S:0,1),gpu:v100:2."""
    counts = re.findall(r"(?:^|,)gpu:(?:[^:,]+:)*(\d+)(?=,|$)", re.sub(r"\(.*?\)", "", resources))
    return f"{option}{sum(map(int, counts))}" if counts else None


def _cluster_nodes() -> dict[str, Node]:
    partition = os.environ.get("SALLOC_PARTITION") or os.environ.get("SLURM_PARTITION")
    only = [f"--partition={partition}"] if partition else []
    return parse_sinfo(_query("sinfo", "--noheader", "--Node", "--format=%N|%P|%a|%T|%G", *only))


def parse_sinfo(text: str) -> dict[str, Node]:
    """A node has a row for each of its partitions: take one that is up, the default if it can."""
    rows = [line.strip().split("|") for line in text.splitlines() if line.count("|") == 4]
    nodes: dict[str, Node] = {}
    for name, partition, availability, state, resources in sorted(
        rows, key=lambda row: (row[2] != "up", not row[1].endswith("*"))
    ):
        obstacle = None
        if not _TAKES_JOBS.fullmatch(state):
            obstacle = f"Slurm lists it as {state}; see sinfo --list-reasons"
        elif availability != "up":
            obstacle = f"Slurm lists its partition as {availability}"
        request = [f"--partition={partition.rstrip('*')}"]
        nodes.setdefault(name, Node(request, obstacle, _all_gpus(resources)))
    return nodes


def _query(*command: str) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_QUERY_SECONDS,
        )
    except OSError as error:
        raise EnvdiffError(f"cannot start {command[0]}; run --slurm on a login node") from error
    except subprocess.TimeoutExpired as error:
        raise EnvdiffError(f"{command[0]} did not answer in {_QUERY_SECONDS} s") from error
    if done.returncode != 0:
        said = done.stderr.strip().rpartition("\n")[2]
        raise EnvdiffError(f"{command[0]} failed ({said}); check that Slurm is up")
    return done.stdout
