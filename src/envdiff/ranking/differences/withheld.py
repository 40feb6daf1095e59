"""Values that redaction made alike are not thereby the same, nor those it made unlike different.

Two fingerprints may also have been redacted by different releases. Both are brought to what can
be said of both, before their facts are compared.
"""

from __future__ import annotations

from dataclasses import replace

from envdiff.agent.shared.redact import is_redacted
from envdiff.knowledge.variables import variable
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Scalar

_RESOLVED = "resolved."


def comparable(a: Fingerprint, b: Fingerprint) -> tuple[Fingerprint, Fingerprint]:
    facts: dict[str, tuple[Scalar, Scalar]] = {}
    for key, first in a.facts.items():
        if not isinstance(first, str) or not first or not isinstance(b.facts.get(key), str):
            continue
        section, _, name = key.partition(".")
        if section == "env" and first == b.facts[key]:
            facts[key] = _alike_variable(name, first, a, b)
        elif section == "config":
            facts[key] = _config(name, a, b)

    def side(number: int, fingerprint: Fingerprint) -> Fingerprint:
        own = {k: v for k, v in fingerprint.facts.items() if not k.startswith(_RESOLVED)}
        own.update((key, values[number]) for key, values in facts.items())
        return replace(fingerprint, facts=own)

    return side(0, a), side(1, b)


def _alike_variable(name: str, value: str, a: Fingerprint, b: Fingerprint) -> tuple[str, str]:
    first, second = (side.facts.get(_RESOLVED + name) for side in (a, b))
    if first and second:
        return f"{value} (files {str(first)[:8]})", f"{value} (files {str(second)[:8]})"
    known = variable(name)
    is_cut = is_redacted(value) or (known is not None and known.details.get("value") == "paths")
    return (UNREADABLE, UNREADABLE) if is_cut else (value, value)


def _config(name: str, a: Fingerprint, b: Fingerprint) -> tuple[Scalar, Scalar]:
    from envdiff.ranking.differences.configs import unlike

    key = f"config.{name}"
    digests = a.facts[key], b.facts[key]
    gaps = [{path for path in side.unknown if path.startswith(f"{key}.")} for side in (a, b)]
    first, second = (side.evidence.get("configs", {}) for side in (a, b))
    if name in first and name in second:
        is_alike = not any(unlike(first[name], second[name]))
    else:
        is_alike = digests[0] == digests[1] or gaps[0] != gaps[1]
    return (UNREADABLE, UNREADABLE) if is_alike and any(gaps) else digests
