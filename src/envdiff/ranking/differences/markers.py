"""Narrows a lock file's candidates by what the other side tells of its Python and platform.

``packaging`` evaluates a marker to true or false, and fills the gaps from this machine. Here a
gap must leave the answer open, so each expression has a set of possible outcomes.
"""

from __future__ import annotations

import dataclasses
import functools
import operator
import re
from collections.abc import Callable

from packaging.specifiers import Specifier

from envdiff.model.evidence.environment import Condition
from envdiff.model.fingerprint import MAX_VALUE_LENGTH, Fingerprint, Scalar

Outcomes = frozenset[bool]
Environment = dict[str, list[str]]
"""The values that each marker variable may have."""

_EITHER: Outcomes = frozenset({True, False})
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|not in\b|[\w.]+|[<>=!~]+|\S""")
_SYSTEMS = {
    "Linux": ("linux", "posix", {"arm64": "aarch64"}),
    "Darwin": ("darwin", "posix", {}),
    "Windows": ("win32", "nt", {"x86_64": "AMD64", "arm64": "ARM64"}),
}
_IMPLEMENTATIONS = {"cpython": "CPython", "pypy": "PyPy"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ON_TEXT: dict[str, Callable[[str, str], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "in": lambda left, right: left in right,
    "not in": lambda left, right: left not in right,
}


def resolve(fingerprint: Fingerprint, other: Fingerprint) -> Fingerprint:
    """The fingerprint as it would be installed where ``other`` was taken."""
    outcomes = functools.cache(functools.partial(_evaluate, environment=_environment(other)))
    facts, candidates = dict(fingerprint.facts), dict(fingerprint.candidates)
    theirs = other.evidence.get("conditions", {})
    for key, entries in fingerprint.evidence.get("conditions", {}).items():
        if (key not in facts and key not in candidates) or any(
            len(e["value"] or "") > MAX_VALUE_LENGTH for e in entries
        ):
            continue
        if [entry["when"] for entry in entries] == ["series"]:
            if str(other.facts.get(key)).startswith(f"{facts.get(key)}."):
                facts[key] = other.facts[key]
            continue
        options = _options(entries, outcomes)
        if key in theirs and options != [None]:
            # Two locks that could both leave a package out still differ in its version.
            options = [option for option in options if option is not None]
        if len(options) == 1:
            candidates.pop(key, None)
            facts[key] = options[0]
        elif options:
            facts.pop(key, None)
            candidates[key] = options
    return dataclasses.replace(fingerprint, facts=facts, candidates=candidates)


def _options(entries: list[Condition], outcomes: Callable[[str], Outcomes]) -> list[Scalar]:
    marked = [(e["value"], outcomes(e["when"])) for e in entries if e["when"] != "otherwise"]
    options = [value for value, possible in marked if True in possible]
    if all(False in possible for _, possible in marked):
        options += [entry["value"] for entry in entries if entry["when"] == "otherwise"]
    return [*dict.fromkeys(options)]


def _environment(fingerprint: Fingerprint) -> Environment:
    facts = fingerprint.facts
    known: Environment = {}
    if python := re.match(r"(\d+\.\d+)(\.\d+)?", str(facts.get("python.version"))[:20]):
        known["python_version"] = [python[1]]
        known["python_full_version"] = (
            [python[0]] if python[2] else [f"{python[1]}.{patch}" for patch in range(30)]
        )
    if (name := str(facts.get("python.implementation")).lower()) in _IMPLEMENTATIONS:
        known["implementation_name"] = [name]
        known["platform_python_implementation"] = [_IMPLEMENTATIONS[name]]
    systems = [system for system in _SYSTEMS if system == facts.get("os.system")]
    if systems:
        known["platform_system"] = systems
        known["sys_platform"] = [_SYSTEMS[systems[0]][0]]
        known["os_name"] = [_SYSTEMS[systems[0]][1]]
    if isinstance(arch := facts.get("cpu.arch"), str) and arch != "unknown":
        arch = "arm64" if arch == "aarch64" else arch
        known["platform_machine"] = [_SYSTEMS[s][2].get(arch, arch) for s in systems or _SYSTEMS]
    return known


def _evaluate(marker: str, environment: Environment) -> Outcomes:
    tokens = _TOKEN.findall(marker)[::-1]
    try:
        outcomes = _any_of(tokens, environment)
    except (IndexError, KeyError, ValueError, RecursionError):
        return _EITHER
    return _EITHER if tokens else outcomes


def _any_of(tokens: list[str], environment: Environment) -> Outcomes:
    outcomes = _all_of(tokens, environment)
    while tokens[-1:] == ["or"]:
        tokens.pop()
        outcomes = frozenset(a or b for a in _all_of(tokens, environment) for b in outcomes)
    return outcomes


def _all_of(tokens: list[str], environment: Environment) -> Outcomes:
    outcomes = _comparison(tokens, environment)
    while tokens[-1:] == ["and"]:
        tokens.pop()
        outcomes = frozenset(a and b for a in _comparison(tokens, environment) for b in outcomes)
    return outcomes


def _comparison(tokens: list[str], environment: Environment) -> Outcomes:
    left = tokens.pop()
    if left == "(":
        outcomes = _any_of(tokens, environment)
        if tokens.pop() != ")":
            raise ValueError("unbalanced")
        return outcomes
    relation, right = tokens.pop(), tokens.pop()
    mirrored = left[0] in "'\""
    variable, text = (right, left[1:-1]) if mirrored else (left, right[1:-1])
    if variable not in environment:
        return _EITHER
    values = environment[variable]
    if variable.endswith("_version") and not relation.endswith("in"):
        specifier = Specifier((_MIRRORED.get(relation, relation) if mirrored else relation) + text)
        return frozenset(specifier.contains(value, prereleases=True) for value in values)
    holds = _ON_TEXT[relation]
    return frozenset(holds(text, value) if mirrored else holds(value, text) for value in values)
