"""Narrows a lock file's candidates by what the other side tells of its Python and platform."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import re
from collections.abc import Callable

from envdiff.model.evidence.environment import Condition
from envdiff.model.fingerprint import MAX_VALUE_LENGTH, Fingerprint, Scalar

Environment = dict[str, list[str]]
"""The values that each marker variable may have."""

_TEXT = r"""(?:'[^']*'|"[^"]*")"""
_RELATION = r"\s*(?:[<>=!~]{1,3}|not\s+in\b|in\b)\s*"
_COMPARISON = re.compile(rf"\b([\w.]+){_RELATION}{_TEXT}|{_TEXT}{_RELATION}([\w.]+)")
_SYSTEMS = {
    "Linux": ("linux", "posix", {"arm64": "aarch64"}),
    "Darwin": ("darwin", "posix", {}),
    "Windows": ("win32", "nt", {"x86_64": "AMD64", "arm64": "ARM64"}),
}
_IMPLEMENTATIONS = {"cpython": "CPython", "pypy": "PyPy"}


def resolve(fingerprint: Fingerprint, other: Fingerprint) -> Fingerprint:
    """The fingerprint as it would be installed where ``other`` was taken."""
    if "conditions" not in fingerprint.evidence:
        return fingerprint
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


def _options(entries: list[Condition], outcomes: Callable[[str], set[bool]]) -> list[Scalar]:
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


def _evaluate(marker: str, environment: Environment) -> set[bool]:
    """What the marker may come to. ``packaging`` alone would fill the gaps from this machine."""
    if not marker:
        return {True}
    from packaging.markers import Marker

    def assuming(constant: str) -> str:
        return _COMPARISON.sub(
            lambda m: m[0] if (m[1] or m[2]) in environment else constant, marker
        )

    names = [name for name in environment if name in marker]
    cases = list(itertools.product(*(environment[name] for name in names)))
    try:
        # A marker has no "not", so it lies between these two.
        bounds = map(Marker, {assuming("os_name == '-'"), assuming("os_name != '-'")})
        return {b.evaluate(dict(zip(names, case, strict=True))) for b in bounds for case in cases}
    except (ValueError, LookupError, RecursionError):
        return {True, False}
