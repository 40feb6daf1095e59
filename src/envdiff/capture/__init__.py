"""Taking a snapshot: send the agent to an interpreter, and read its answer."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from envdiff import __version__
from envdiff.agent.launch import process
from envdiff.capture import asking
from envdiff.common.errors import EnvdiffError
from envdiff.knowledge.variables import allow_list

if TYPE_CHECKING:
    from envdiff.model.fingerprint import Fingerprint

COLLECTOR_SECONDS = 30.0


class Options(NamedTuple):
    """What to record. It becomes the agent's request."""

    label: str | None = None
    variables: Sequence[str] = ()
    exclude: Sequence[str] = ()
    probe: bool = False
    probe_gpu: bool = False
    timeout: float = COLLECTOR_SECONDS

    def request(self) -> dict[str, Any]:
        variables = {**dict.fromkeys(self.variables, "setting"), **allow_list()}
        return {
            **self._asdict(),
            "task": "snapshot",
            "envdiff": __version__,
            "variables": variables,
        }

    def deadline(self) -> float:
        return asking.deadline(self._asdict())


def ask_for_snapshot(
    command: Sequence[str],
    options: Options,
    on_progress: Callable[[str], None] | None = None,
    **request: Any,
) -> process.Answer:
    return asking.ask(command, {**options.request(), **request}, on_progress, _import_ahead)


def _import_ahead() -> None:
    """What only the answer needs loads while the agent works."""
    for name in ("envdiff.model.fingerprint", "hashlib"):
        importlib.import_module(name)


def fingerprint_in(answer: process.Answer) -> Fingerprint | None:
    from envdiff.model.fingerprint import from_document

    document = asking.document_in(answer)
    return None if document is None else from_document(document)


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
