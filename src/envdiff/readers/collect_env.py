"""The ``[pip3]`` and ``[conda]`` lines of PyTorch's ``collect_env``, which may be at odds."""

from __future__ import annotations

import re

from envdiff.readers import conda, pip
from envdiff.readers.listing import Listing
from envdiff.readers.pasted import Line
from envdiff.readers.requirements import parse_requirement
from envdiff.readers.vocabulary import Entry


def add_tagged(listing: Listing, entries: list[Entry]) -> None:
    """The header is what was imported. ``[pip3]`` comes next; ``[conda]`` may be another's."""
    pip_lines, conda_lines = (
        [entry.value for entry in entries if entry.label == tag] for tag in ("[pip]", "[conda]")
    )
    found = {f"package.{r.name}": r.version for r in map(parse_requirement, pip_lines) if r}
    legacy, _ = pip.read_legacy([Line(0, text, 0) for text in pip_lines])
    for key, version in ({**legacy[0].facts} if legacy else {**found}).items():
        if not _agree(listing.facts.setdefault(key, version), version):
            message = f"{key} is {listing.facts[key]} as imported, but pip lists {version}"
            listing.warnings.append({"id": "listing-conflict", "message": message})
    packages = [package for package in map(conda.parse_row, conda_lines) if package]
    from_conda = conda.listing_of("", packages, lists_pip=True)
    shared = [key for key in from_conda.facts if key in listing.facts]
    if "package.torch" in shared and all(
        _agree(listing.facts[key], from_conda.facts[key]) for key in shared
    ):
        listing.facts = {**from_conda.facts, **listing.facts}
        listing.absent_builds |= from_conda.absent_builds
    elif shared:
        message = "the [conda] lines seem to describe another environment, and were left out"
        listing.warnings.append({"id": "listing-conflict", "message": message})
    if pip_lines:
        _add_cudnn(listing, entries)


def _agree(one: object, other: object) -> bool:
    return str(one).partition("+")[0] == str(other).partition("+")[0]


def _add_cudnn(listing: Listing, entries: list[Entry]) -> None:
    """The report's own line is the system's copy, which only a build from source loads."""
    wheels = {v for key, v in listing.facts.items() if key.startswith("package.nvidia-cudnn-cu")}
    texts = [str(version) for version in wheels]
    if not wheels and "a0+" in str(listing.facts.get("package.torch")):
        texts = [entry.line.text.partition("libcudnn.so.")[2] for entry in entries]
    versions = {match[0] for text in texts if (match := re.match(r"\d+\.\d+\.\d+", text))}
    if len(versions) == 1 and "cuda.runtime" in listing.facts:
        listing.facts["cuda.cudnn"] = versions.pop()
