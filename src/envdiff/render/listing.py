"""One fingerprint for a person: a screen of text, or a block to paste into an issue."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterator, Sequence

from envdiff.common.text import describe, plural, shorten, visible
from envdiff.knowledge.catalogue import Catalogue
from envdiff.model.evidence import checked
from envdiff.model.evidence.environment import EnvironmentEvidence
from envdiff.model.fingerprint import Fingerprint
from envdiff.readers.packed import pack
from envdiff.render import markdown
from envdiff.render.terminal import Page

ISSUE_LIMIT = markdown.COMMENT_LIMIT
HEADER: Sequence[str] = ("Subject", "Facts")
_ROOM_FOR_THE_REPORT = 5_000

_HEADLINE = {
    "python": ("version", "implementation"),
    "os": ("system", "release", "kernel"),
    "libc": ("name", "version"),
    "cpu": ("model", "arch", "simd", "count"),
    "gpu": ("model", "count", "compute_capability", "memory", "driver"),
    "cuda": ("runtime", "cudnn", "cublas", "nccl", "toolkit", "driver"),
    "blas": ("vendor", "version", "kernel", "threads"),
    "limits": ("memory", "cpu_quota", "shm"),
}
_LISTED = {"package": 16, "library": 6, "env": 10, "seed": 4, "input": 3, "config": 4}
"""How many facts of each open-ended subject the summary has room for."""
_ASKED_FOR_FIRST = (
    *("numpy", "torch", "tensorflow", "jax", "scipy", "scikit-learn"),
    *("pandas", "transformers", "diffusers", "vllm", "xgboost", "pillow"),
)
"""What a maintainer looks for in a report. By prior alone, CUDA's wheels would fill the screen."""
_MOST_NOTES = 8
_SMALL_EVIDENCE = ("conditions", "warnings")
_PUBLIC_EVIDENCE = (
    *EnvironmentEvidence.__annotations__,
    *("imported", "imported_directly", "loaded", "unseeded", "exit_status"),
)
"""Nobody reads a folded or packed block before pasting it, so it holds none of a job's values."""


def _entries(fingerprint: Fingerprint) -> dict[str, object]:
    return dict(sorted({**fingerprint.candidates, **fingerprint.facts}.items()))


def _weight(key: str) -> float:
    subject, _, name = key.partition(".")
    role = Catalogue({}).role(name) if subject in ("package", "library") else None
    return role.prior + (name in _ASKED_FOR_FIRST) if role else 0


def _summary(fingerprint: Fingerprint) -> Iterator[tuple[str, list[str]]]:
    """For each subject, the facts that say most about its numbers."""
    entries = {key: value for key, value in _entries(fingerprint).items() if value is not None}

    def phrase(key: str) -> str:
        name = shorten(visible(key.partition(".")[2]), 40)
        joint = "=" if key.startswith("env.") and entries[key] != "unknown" else " "
        return name + joint + shorten(describe(key, entries[key]), 60)

    for subject, names in _HEADLINE.items():
        if keys := [key for name in names if (key := f"{subject}.{name}") in entries]:
            yield subject, [phrase(key) for key in keys]
    for subject, room in _LISTED.items():
        if keys := [key for key in entries if key.startswith(f"{subject}.")]:
            keys.sort(key=_weight, reverse=True)
            more = [f"and {len(keys) - room:,} more"] if len(keys) > room else []
            yield subject, [*map(phrase, keys[:room]), *more]


def _notes(fingerprint: Fingerprint) -> list[tuple[str, str]]:
    failed = [("failed", f"{key}: {why}") for key, why in sorted(fingerprint.failed.items())]
    return failed + [("warning", w["message"]) for w in fingerprint.evidence.get("warnings", [])]


def _few(notes: list[tuple[str, str]]) -> list[tuple[str, str]]:
    more = [("", f"and {len(notes) - _MOST_NOTES:,} more")] if len(notes) > _MOST_NOTES else []
    return [(kind, shorten(visible(text), 240)) for kind, text in notes[:_MOST_NOTES]] + more


def title(fingerprint: Fingerprint) -> str:
    about = (fingerprint.about.get(name) for name in ("label", "source", "taken_at"))
    parts = [shorten(visible(part), 60) for part in about if isinstance(part, str) and part]
    return ", ".join([*parts, plural(len(fingerprint.facts), "fact"), f"id {fingerprint.id[7:19]}"])


def rows(fingerprint: Fingerprint) -> Sequence[Sequence[str]]:
    subjects = [(subject, ", ".join(phrases)) for subject, phrases in _summary(fingerprint)]
    return subjects + _few(_notes(fingerprint))


def as_text(fingerprint: Fingerprint, width: int, *, everything: bool = False) -> str:
    page, notes = Page(width), _notes(fingerprint)
    page.add_whole(title(fingerprint))
    page.skip()
    if everything:
        entries = {visible(k): describe(k, value) for k, value in _entries(fingerprint).items()}
        column = min(max(map(len, entries), default=0), width // 2)
        for key, value in entries.items():
            page.add_whole(value, f"{key:{column}}  ")
        page.skip()
        notes += [("unknown", f"{key}: {why}") for key, why in sorted(fingerprint.unknown.items())]
        for kind, text in notes:
            page.add_whole(text, f"{kind:9}")
        return page.text()
    for subject, phrases in _summary(fingerprint):
        page.add_list(phrases, f"{subject:9}")
    page.skip()
    for kind, text in _few(notes):
        page.add(text, f"{kind:9}")
    page.skip()
    page.add("--all lists every fact, and what this source can't tell.")
    return page.text()


def as_markdown(fingerprint: Fingerprint) -> str:
    """The most readable form that leaves room in an issue, else the shortest."""
    fingerprint = _with_only(fingerprint, _PUBLIC_EVIDENCE)
    top = [
        f"**Environment** ({markdown.escaped(title(fingerprint))})",
        "",
        "| Subject | Facts |",
        "|---|---|",
        *(f"| {label} | {markdown.escaped(text)} |" for label, text in rows(fingerprint)),
        "",
        "<details><summary>All facts. <code>envdiff compare</code> reads this text.</summary>",
        "",
    ]
    for folded in _folded_forms(fingerprint):
        text = "\n".join([*top, folded, "", "</details>", ""])
        if len(text) <= ISSUE_LIMIT - _ROOM_FOR_THE_REPORT:
            break
    return text


def _folded_forms(fingerprint: Fingerprint) -> Iterator[str]:
    # The escapes mean the same in JSON, and can't end a fence or a fold wherever it is pasted.
    inert = str.maketrans({char: f"\\u{ord(char):04x}" for char in "`<>@"})
    yield f"```json\n{fingerprint.to_json().translate(inert)}```"

    packages = ", ".join(
        f"{key.removeprefix('package.')} {describe(key, value)}"
        for key, value in _entries(fingerprint).items()
        if key.startswith("package.") and value is not None
    )
    packed = f"```text\n{pack(fingerprint.to_json())}\n```"
    yield f"Packages: {markdown.escaped(packages)}\n\n{packed}"
    yield packed

    bare = _with_only(fingerprint, _SMALL_EVIDENCE)
    if bare.evidence != fingerprint.evidence:
        yield (
            "The dependency graph and the probes did not fit. Attach the file to share them."
            f"\n\n```text\n{pack(bare.to_json())}\n```"
        )


def _with_only(fingerprint: Fingerprint, sections: Collection[str]) -> Fingerprint:
    kept, _ = checked({k: v for k, v in fingerprint.evidence.items() if k in sections})
    return dataclasses.replace(fingerprint, evidence=kept, extra={})
