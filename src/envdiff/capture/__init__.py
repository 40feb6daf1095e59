"""Taking a snapshot: send the agent to an interpreter, and read its answer."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from envdiff import __version__
from envdiff.agent.launch import bundle, process
from envdiff.agent.shared.host import start_environment
from envdiff.common.errors import EnvdiffError
from envdiff.knowledge.variables import allow_list
from envdiff.model.fingerprint import Fingerprint, from_document

COLLECTOR_SECONDS = 30.0
_START_UP_SECONDS = 15.0
_PROBE_SECONDS = 1800.0


class Options(NamedTuple):
    """What to record. It becomes the agent's request."""

    label: str | None = None
    variables: Sequence[str] = ()
    exclude: Sequence[str] = ()
    probe: bool = False
    probe_gpu: bool = False
    timeout: float = COLLECTOR_SECONDS

    def request(self) -> dict[str, Any]:
        variables = {**dict.fromkeys(self.variables, "text"), **allow_list()}
        return {
            **self._asdict(),
            "task": "snapshot",
            "envdiff": __version__,
            "variables": variables,
        }

    def deadline(self) -> float:
        """For the whole answer. The agent keeps shorter deadlines of its own for each part."""
        return self.timeout + _START_UP_SECONDS + (_PROBE_SECONDS if self.probe else 0)


def agent_sources() -> dict[str, str]:
    """The agent with our copy of NVML's binding, which it compiles only if there is a driver."""
    sources = bundle.own_sources()
    spec = importlib.util.find_spec("pynvml")
    if spec is not None and spec.origin is not None:
        with open(spec.origin, encoding="utf-8") as file:
            sources["collectors/nvml_binding.py"] = file.read()
    return sources


def ask_for_snapshot(
    command: Sequence[str],
    options: Options,
    on_progress: Callable[[str], None] | None = None,
    *,
    own_session: bool = True,
    **request: Any,
) -> process.Answer:
    """Run the agent in the Python that ``command`` starts, wherever that is."""

    def relay(message: dict[str, Any]) -> None:
        if on_progress is not None and "progress" in message:
            on_progress(message["progress"])

    try:
        return process.ask(
            command,
            {**options.request(), **request},
            options.deadline(),
            sources=agent_sources(),
            on_message=relay,
            environment=start_environment(),
            own_session=own_session,
        )
    except OSError as error:
        raise EnvdiffError(f"cannot start {command[0]}: {str(error.strerror).lower()}") from error


def fingerprint_in(answer: process.Answer) -> Fingerprint | None:
    documents = [message["fingerprint"] for message in answer.messages if "fingerprint" in message]
    return from_document(documents[-1]) if documents else None


def snapshot_local(
    python: str,
    options: Options,
    on_progress: Callable[[str], None] | None = None,
    **request: Any,
) -> Fingerprint:
    answer = ask_for_snapshot([python], options, on_progress, **request)
    fingerprint = fingerprint_in(answer)
    if fingerprint is None:
        raise EnvdiffError(f"{python} {answer.trouble()}; name a working Python with --python")
    return fingerprint


def snapshot_calling_process() -> Fingerprint:
    """A child inherits all that is measured but the import path, and can't hang its caller."""
    return snapshot_local(sys.executable, Options(), search_path=[str(p) for p in sys.path])
