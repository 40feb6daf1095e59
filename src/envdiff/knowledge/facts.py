from __future__ import annotations

from functools import cache

from envdiff.common.patterns import GlobMap
from envdiff.knowledge.catalogue import Catalogue
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.subject import Subject, subject
from envdiff.knowledge.variables import variable

PACKAGE_SECTIONS = ("package", "library", "build")


@cache
def described_facts() -> GlobMap[Subject]:
    entries = {**load_yaml("facts.yaml"), **load_yaml("runtime-facts.yaml")}
    return GlobMap({pattern: subject(entry) for pattern, entry in entries.items()})


def fact(key: str) -> Subject:
    found = described_facts().get(key)
    assert found is not None, "facts.yaml ends with a pattern for every key"
    return found


def package_name(key: str) -> str | None:
    """The package or native library that a key is about."""
    section, _, rest = key.partition(".")
    if section not in PACKAGE_SECTIONS:
        return None
    return rest.partition(".")[0] if section == "build" else rest


def subject_of(key: str, catalogue: Catalogue) -> Subject:
    if (name := package_name(key)) is not None:
        return catalogue.role(name) or fact("package.*")
    return (variable(key[len("env.") :]) if key.startswith("env.") else None) or fact(key)
