"""Values that redaction made alike are not thereby the same, nor those it made unlike different.

Two fingerprints may also have been redacted by different releases. Both are brought to what can
be said of both, before their facts are compared.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from envdiff.agent.shared.redact import is_redacted, is_secret_name
from envdiff.knowledge.variables import variable
from envdiff.model.fingerprint import UNREADABLE, Fingerprint, Scalar

_RESOLVED = "resolved."


def comparable(a: Fingerprint, b: Fingerprint) -> tuple[Fingerprint, Fingerprint]:
    facts: dict[str, tuple[Scalar, Scalar]] = {}
    trees: dict[str, tuple[Any, Any]] = {}
    for key, first in a.facts.items():
        if not isinstance(first, str) or not first or not isinstance(b.facts.get(key), str):
            continue
        section, _, name = key.partition(".")
        if section == "env" and first == b.facts[key]:
            facts[key] = _alike_variable(name, first, a, b)
        elif section == "config":
            facts[key] = _config(name, a, b, trees)

    def side(number: int, fingerprint: Fingerprint) -> Fingerprint:
        own = {k: v for k, v in fingerprint.facts.items() if not k.startswith(_RESOLVED)}
        own.update((key, values[number]) for key, values in facts.items())
        evidence = fingerprint.evidence.copy()
        if trees:
            evidence["configs"] = {name: pair[number] for name, pair in trees.items()}
        return replace(fingerprint, facts=own, evidence=evidence)

    return side(0, a), side(1, b)


def _alike_variable(name: str, value: str, a: Fingerprint, b: Fingerprint) -> tuple[str, str]:
    first, second = (side.facts.get(_RESOLVED + name) for side in (a, b))
    if first and second:
        return f"{value} (files {str(first)[:8]})", f"{value} (files {str(second)[:8]})"
    known = variable(name)
    is_cut = is_redacted(value) or (known is not None and known.details.get("value") == "paths")
    return (UNREADABLE, UNREADABLE) if is_cut else (value, value)


def _config(
    name: str, a: Fingerprint, b: Fingerprint, trees: dict[str, tuple[Any, Any]]
) -> tuple[Scalar, Scalar]:
    key = f"config.{name}"
    digests = a.facts[key], b.facts[key]
    gaps = [{path for path in side.unknown if path.startswith(f"{key}.")} for side in (a, b)]
    first, second = (side.evidence.get("configs", {}) for side in (a, b))
    if name in first and name in second:
        trees[name] = _masked(first[name], second[name], ())
        is_alike = repr(trees[name][0]) == repr(trees[name][1])
    else:
        is_alike = digests[0] == digests[1] or gaps[0] != gaps[1]
    return (UNREADABLE, UNREADABLE) if is_alike and any(gaps) else digests


def _masked(a: Any, b: Any, names: tuple[str, ...]) -> tuple[Any, Any]:
    """Both trees, with what one side withholds withheld on both."""
    from envdiff.agent.shared.settings import is_harmless, is_harmless_key

    if isinstance(a, dict) and isinstance(b, dict):
        first, second = (
            {k: v for k, v in sorted(tree.items()) if is_harmless_key(k) and "<withheld>" not in k}
            for tree in (a, b)
        )
        for key in first.keys() & second.keys():
            first[key], second[key] = _masked(a[key], b[key], (*names, key))
        return first, second
    if isinstance(a, list) and isinstance(b, list):
        pairs = [_masked(x, y, names) for x, y in zip(a, b, strict=False)]
        return [x for x, _ in pairs] + a[len(pairs) :], [y for _, y in pairs] + b[len(pairs) :]
    if UNREADABLE not in (a, b):
        return a, b
    # Had the withheld side held a value that is kept, it would show.
    shown = b if a == UNREADABLE else a
    is_single = not isinstance(shown, (dict, list)) and not is_redacted(str(shown))
    would_show = is_single and is_harmless(names, shown) and not any(map(is_secret_name, names))
    return (a, b) if would_show else (UNREADABLE, UNREADABLE)
