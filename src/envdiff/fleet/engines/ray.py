"""One Ray task pinned to each live node.

The driver is a child process, since Ray's client retries for minutes, logs from C++, takes over
signals, and ends its whole process when the cluster goes away.
"""

from __future__ import annotations

import contextlib
import importlib.util
import os
import sys
from collections import Counter
from collections.abc import Generator, Sequence
from importlib import resources
from typing import Any

from envdiff.agent.launch import process
from envdiff.agent.launch.bundle import agent_sources
from envdiff.capture import Options, remote
from envdiff.capture.asking import NoAnswerError, snapshot_in
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten
from envdiff.fleet.engines import Arrivals, Outcome

_DASHBOARD = ("http://", "https://")
_START_UP_SECONDS = 30.0
"""For importing Ray, in the driver or in a new worker."""


class Ray:
    transport = "ray"

    def __init__(self, address: str, python: str | None, options: Options) -> None:
        # For `ray job submit`, the variable names the dashboard, which a driver can't use.
        if address == "auto" and not os.environ.get("RAY_ADDRESS", "").startswith(_DASHBOARD):
            address = os.environ.get("RAY_ADDRESS") or address
        # To ray.init, these mean "start a cluster here".
        if address.strip() in ("", "local") or address.startswith("local://"):
            raise EnvdiffError("--ray needs a running cluster: auto, HOST:PORT or ray://HOST:PORT")
        if address.startswith(_DASHBOARD):
            raise EnvdiffError("that is Ray's dashboard; give auto, HOST:PORT or ray://HOST:PORT")
        if importlib.util.find_spec("ray") is None:
            raise EnvdiffError("--ray needs Ray; install envdiff in the cluster's own environment")
        self._address = address
        # With no command, each worker measures its own Python.
        commands = [] if python is None else [remote.launcher(python)]
        self._route = remote.Route(self.transport, commands, python)
        self._patience = remote.patience(options.timeout) + _START_UP_SECONDS
        self._ids = name_nodes(list(self._drive({}, self._patience)))
        self.nodes = sorted(self._ids)

    def collect(self, nodes: Sequence[str], options: Options, parallel: int) -> Arrivals:
        silence = remote.patience(options.timeout)
        order = {
            "nodes": {name: self._ids[name] for name in nodes},
            "parallel": parallel,
            "patience": self._patience,
            "errand": {
                "command": next(iter(self._route.commands), None),
                "request": options.request(),
                "sources": agent_sources(),
                "timeout": silence + options.deadline(),
                "patience": silence,
            },
        }
        # The driver keeps a deadline for each node, and its pulse shows that it still does.
        with contextlib.closing(self._drive(order, float("inf"))) as messages:
            for said in messages:
                yield said["node"], self._outcome(said)

    def _outcome(self, message: dict[str, Any]) -> Outcome:
        if "trouble" in message:
            return shorten(message["trouble"], 300)
        answer = process.Answer(0)
        vars(answer).update(message["answer"])
        try:
            return remote.read_answer(snapshot_in(answer.messages), answer, self._route)
        except NoAnswerError as error:
            return str(error)

    def _drive(self, order: dict[str, Any], timeout: float) -> Generator[dict[str, Any]]:
        driver = resources.files(__package__).joinpath("ray_driver.py").read_text("utf-8")
        talk = process.Conversation(timeout, self._patience)
        with talk.opened(
            [sys.executable],
            {"task": "ray_driver", "address": self._address, **order},
            {**agent_sources(), "ray_driver.py": driver},
            # Under `uv run`, Ray would upload this folder and rebuild our environment on each node.
            env={**os.environ, "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0", "RAY_ADDRESS": ""},
            start_new_session=True,
        ):
            for message in talk:
                if "error" in message:
                    raise self._unreachable(shorten(message["error"], 300))
                yield message
        if trouble := talk.answer.trouble():
            raise self._unreachable(f"it {trouble}")

    def _unreachable(self, reason: str) -> EnvdiffError:
        return EnvdiffError(
            f"cannot use Ray at {self._address}: {reason}; "
            "check the address, and run on one of its nodes or give ray://HOST:PORT"
        )


def name_nodes(nodes: Sequence[dict[str, str]]) -> dict[str, str]:
    """Ray's ids by node name. Nodes that share a name are told apart by the start of the id."""
    uses = Counter(node["name"] for node in nodes)
    return {
        node["name"] + (f"-{node['id'][:8]}" if uses[node["name"]] > 1 else ""): node["id"]
        for node in nodes
    }
