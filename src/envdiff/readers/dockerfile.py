"""What a Dockerfile pins: its base image, its variables, and what pip and conda install."""

from __future__ import annotations

import contextlib
import copy
import re
import shlex
from dataclasses import dataclass, field

from envdiff.readers import conda, report
from envdiff.readers.listing import Reading
from envdiff.readers.pasted import Line, joined
from envdiff.readers.requirements import Requirement, parse_requirement
from envdiff.readers.variables import add_variables
from envdiff.readers.vocabulary import by_pattern

_INSTRUCTION = re.compile(
    r"(FROM|RUN|ENV|ARG|COPY|ADD|WORKDIR|CMD|ENTRYPOINT|EXPOSE|USER|LABEL|VOLUME|SHELL) +(.*)"
)
_INSTALL = re.compile(r"(?:^|[\s/])(?:(pip[\d.]*)|conda|mamba|micromamba) (?:install|create) (.*)")
_TAKES_A_VALUE = re.compile(
    r"-[cfinprt]|--(?:(?:extra-)?index(?:-url|-strategy)?|find-links|trusted-host|requirement"
    r"|constraint|target|prefix|python|name|channel|file|timeout|(?:no|only)-binary)"
)
_MAX_STAGES = 100
_LONGEST = 100_000


@dataclass
class _Stage:
    image: str
    variables: dict[str, str | None] = field(default_factory=dict)
    from_pip: dict[str, Requirement] = field(default_factory=dict)
    from_conda: dict[str, conda.Package] = field(default_factory=dict)
    skipped: int = 0


def read(lines: list[Line]) -> Reading:
    """The last stage, with what it inherits, and the packages of those whose folders it copies."""
    if not any(
        re.match(r"FROM (?:--\S+ )?\S+(?: (?i:as) \S+)?$|RUN ", line.text) for line in lines
    ):
        return [], lines
    stage, unread = _Stage(""), []
    stages: dict[str, _Stage] = {}
    arguments: dict[str, str | None] = {}
    for line in joined([line for line in lines if not line.text.startswith("#")]):
        if not (instruction := _INSTRUCTION.match(line.text)):
            unread.append(line)
            continue
        text = _expanded(instruction[2], arguments | stage.variables)
        words = [word for word in _words(text) if not word.startswith("--platform")] or [""]
        if instruction[1] == "FROM" and len(stages) < _MAX_STAGES:
            stage = copy.deepcopy(stages.get(words[0], _Stage(words[0])))
            stages[words[-1] if words[1:] else str(len(stages))] = stage
        elif instruction[1] in ("ENV", "ARG"):
            pairs = words if "=" in words[0] else ["=".join(words[:2])]
            values = dict(pair.split("=", 1) for pair in pairs if "=" in pair)
            (stage.variables if instruction[1] == "ENV" else arguments).update(values)
        elif instruction[1] == "RUN":
            for command in re.split(r"&&|\|\|?|;\s(?![\w ]+[<>=!]=)", text):
                _install(stage, command)
        elif copied := re.match(
            r"--from=(\S+) .*(?:env|site-packages|conda|/\.?local|/install)", text
        ):
            source = stages.get(copied[1], stage)
            stage.from_pip |= source.from_pip
            stage.from_conda |= source.from_conda

    listing = conda.requested(
        "dockerfile", [*stage.from_conda.values()], [*stage.from_pip.values()]
    )
    image = stage.image.partition("@")[0]
    base = report.facts_of(by_pattern("images", lines[0], image))
    listing.facts = base.facts | listing.facts
    listing.complete.clear()
    listing.skipped += stage.skipped
    listing.unknown["package.*"] = "a Dockerfile names only the packages that were asked for"
    add_variables(listing, stage.variables)
    # It tells what was meant to be installed, so a listing of what is outranks it.
    listing.is_typed = True
    return ([listing], unread) if listing.facts else ([], lines)


def _expanded(text: str, known: dict[str, str | None]) -> str:
    def value(match: re.Match[str]) -> str:
        return (known.get(match[1] or match[3]) or match[2] or match[0])[:200]

    return re.sub(r"\$\{(\w+)(?::-([^}]{0,99}))?\}|\$(\w+)", value, text[:_LONGEST])[:_LONGEST]


def _words(text: str) -> list[str]:
    with contextlib.suppress(ValueError):
        return shlex.split(text, comments=True)
    return text.split()


def _install(stage: _Stage, command: str) -> None:
    if not (install := _INSTALL.search(command)):
        return
    words = _words(install[2])
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith("-") or _TAKES_A_VALUE.fullmatch(before):
            stage.skipped += word in ("-r", "--requirement", "--file")
        elif install[1] and (requirement := parse_requirement(word)) and requirement.name:
            # Asking for a package again, with no version, leaves it as it is.
            if (
                requirement != Requirement(requirement.name, frozen=False)
                or "-U" in words
                or "--upgrade" in words
            ):
                stage.from_pip.pop(requirement.name, None)
            stage.from_pip.setdefault(requirement.name, requirement)
        elif not install[1] and (package := conda.parse_spec(word)):
            stage.from_conda[package.name] = package
        else:
            stage.skipped += 1
