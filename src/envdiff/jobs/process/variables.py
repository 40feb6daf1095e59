"""The variables that a snapshot records, where a process has set them for itself."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from envdiff.agent.collectors import variables
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record

_READ_AT_THE_START = ("PYTHON", "LD_", "DYLD_", "GLIBC_")


def is_listed(name: str, request: Mapping[str, Any]) -> bool:
    listed = request["variables"]
    return name in listed or any(f[-1:] == "*" and name.startswith(f[:-1]) for f in listed)


def with_changes(
    environ: Mapping[str, str], changes: Mapping[str, str | None], request: Mapping[str, Any]
) -> dict[str, str]:
    """With those of the changes that a process which has started can still heed."""
    heeded = {
        name: value
        for name, value in changes.items()
        if is_listed(name, request) and not name.startswith(_READ_AT_THE_START)
    }
    return {name: value for name, value in {**environ, **heeded}.items() if value is not None}


def facts_of(values: Mapping[str, str | None], request: Mapping[str, Any]) -> dict[str, Any]:
    """Of those variables that a snapshot would name, as it would record them."""
    listed = {name: value for name, value in values.items() if is_listed(name, request)}
    environ = {name: value for name, value in listed.items() if value is not None}
    record = Record()
    if environ:
        variables.collect(Host(request, environ={**os.environ, **environ}), record)
    return {
        f"env.{name}": record.facts[f"env.{name}"] if name in environ else "unset"
        for name in listed
        if name not in environ or f"env.{name}" in record.facts
    }


def record_late(
    changes: Mapping[str, str | None], request: Mapping[str, Any], record: Record
) -> None:
    """Changes that libraries which had loaded before may have missed."""
    record.facts.update({f"runtime.{k}": value for k, value in facts_of(changes, request).items()})
    record.complete.append("runtime.env.*")
