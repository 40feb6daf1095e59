from __future__ import annotations

from functools import cache

from envdiff.common.patterns import GlobMap
from envdiff.knowledge.catalogue import Catalogue
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.subject import Subject, subject
from envdiff.knowledge.variables import variable

PACKAGE_SECTIONS = ("package", "library", "build", "code")


@cache
def described_facts() -> GlobMap[Subject]:
    entries = {**load_yaml("facts.yaml"), **load_yaml("runtime-facts.yaml")}
    return GlobMap({pattern: subject(entry) for pattern, entry in entries.items()})


def fact(key: str) -> Subject:
    found = described_facts().get(key)
    assert found is not None, "facts.yaml ends with a pattern for every key"
    return found


def plain_key(key: str) -> str:
    """What a key is about, if it is a worker's, or a variable that the job set late."""
    key = key.removeprefix("worker.")
    return key.removeprefix("runtime.") if key.startswith("runtime.env.") else key


def package_name(key: str) -> str | None:
    """The package or native library that a key is about."""
    section, _, rest = plain_key(key).partition(".")
    if section not in PACKAGE_SECTIONS:
        return None
    return rest.partition(".")[0] if section == "build" else rest


def subject_of(key: str, catalogue: Catalogue) -> Subject:
    key = plain_key(key)
    if (name := package_name(key)) is not None and not key.startswith("code."):
        return catalogue.role(name) or fact("package.*")
    return (variable(key[len("env.") :]) if key.startswith("env.") else None) or fact(key)
