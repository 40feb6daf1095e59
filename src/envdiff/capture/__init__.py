"""Taking a snapshot: send the agent to an interpreter, and read its answer."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from envdiff import __version__
from envdiff.agent.shared.host import start_environment
from envdiff.agent.shared.record import Record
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


def snapshot_local(
    python: str, options: Options, on_progress: asking.Progress | None = None, **request: Any
) -> Fingerprint:
    conditions = asking.Conditions([python], start_environment())
    request, model = {**options.request(), **request}, ["envdiff.model.fingerprint", "hashlib"]
    try:
        record = asking.snapshot_under(conditions, request, on_progress, model)
    except asking.NoAnswerError as error:
        raise EnvdiffError(f"{error}; name a working Python with --python") from None
    return fingerprint_of(record)


def fingerprint_of(record: Record) -> Fingerprint:
    from envdiff.model.fingerprint import from_document

    return from_document(record.document())


def snapshot_calling_process() -> Fingerprint:
    """A child inherits all that is measured but the import path, and can't hang its caller."""
    return snapshot_local(sys.executable, Options(), search_path=[str(p) for p in sys.path])
