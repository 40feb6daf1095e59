"""Which parts of two outputs belong together, and what it means when they differ."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple, get_args

from envdiff.common.text import plural, shorten
from envdiff.measure.outputs.drift import (
    Answer,
    Drift,
    Tolerance,
    compare_numbers,
    compare_parts,
)
from envdiff.measure.outputs.model import Output, Part

_OLDER = "but an earlier envdiff read it otherwise; take that run again"


class Pair(NamedTuple):
    name: str
    a: Part
    b: Part


class Comparison(NamedTuple):
    drifts: list[Drift]
    """One for each answer that some part got, the gravest first. None if all agree."""
    pairs: list[Pair]
    """The parts that were set side by side."""
    changed: dict[str, Answer]
    """The parts that did not agree."""


def compare(
    a: Output, b: Output, tolerance: Tolerance | None = None, ignored: Container[str] = ()
) -> Comparison:
    if 0 in (a.version, b.version):
        return Comparison([_by_digest(a, b)], [], {})
    is_across_versions = a.version != b.version
    pairs, found = [], []
    for item in _matched(a, b):
        if isinstance(item, Pair):
            pairs.append(item)
            drift = _judged(item, tolerance or Tolerance(), is_across_versions)
            name, label = item.name, _label(item)
        else:
            (name, drift), label = item, ""
        if drift and name not in ignored:
            found.append((name, label, drift))
    if (a.is_cut or b.is_cut) and a.digest != b.digest and not ignored:
        found += [("", "", drift) for drift in _beyond_the_cut(a, b, found, tolerance)]
    answers: tuple[Answer, ...] = get_args(Answer)
    groups = ([each[1:] for each in found if each[2].answer == answer] for answer in answers)
    changed = {name: drift.answer for name, _, drift in found}
    return Comparison([_merged(group) for group in groups if group], pairs, changed)


def _by_digest(a: Output, b: Output) -> Drift:
    if a.digest == b.digest:
        return Drift("has the same digest, but its values are not in the file", answer="uncertain")
    return Drift("differs")


def _beyond_the_cut(
    a: Output, b: Output, found: list[tuple[str, str, Drift]], tolerance: Tolerance | None
) -> Iterator[Drift]:
    parts = [*a.parts.values(), *b.parts.values()]
    reads_anew = a.file_digests or b.file_digests or a.stale or b.stale
    if a.version != b.version and (
        reads_anew or any(p.revised or p.role != "result" for p in parts)
    ):
        yield Drift(f"has more parts than were kept, {_OLDER}", answer="uncertain")
    elif not any(drift.answer == "differs" for _, _, drift in found):
        detail = "differs, and has more parts than were kept"
        is_open = tolerance and any(tolerance)
        yield (
            Drift(f"{detail}, so its tolerance can't be told", answer="blind")
            if is_open
            else Drift(detail)
        )


def _label(pair: Pair) -> str:
    """A log's parts are told by their lines."""
    part = pair.b if pair.b.heading or pair.b.file else pair.a
    if part.heading or part.kind == "printed":
        return ":".join(filter(None, (part.file, part.heading)))
    return pair.name


def _merged(found: list[tuple[str, Drift]]) -> Drift:
    label, worst = max(found, key=lambda each: each[1].max_relative_error or 0.0)
    others = f"and {plural(len(found) - 1, 'other part')}" if len(found) > 1 else ""
    where = ", ".join(filter(None, (shorten(label, 80), others)))
    values = [
        value._replace(place=_joined(shorten(name, 80), value.place))
        for name, drift in found
        for value in drift.worst
    ]
    if len(found) > 1:
        values.sort(key=lambda value: -(3.0 if value.error is None else value.error))
    counts: Counter[int] = Counter()
    for _, drift in found:
        counts.update(dict(drift.error_counts))
    return worst._replace(
        detail=worst.detail + f" ({where})" * bool(where),
        worst=values[:5],
        error_counts=sorted(counts.items()),
    )


def _joined(name: str, place: str) -> str:
    return (name + place if place[:1] in ("", "[") or not name else f"{name}, {place}") or "value"


def _judged(pair: Pair, tolerance: Tolerance, is_across_versions: bool) -> Drift | None:
    _, a, b = pair
    roles = {a.role, b.role}
    if "noise" in roles or (drift := compare_parts(a, b, tolerance)) is None:
        return None
    if roles & {"uncertain", "warning"}:
        return None if drift.answer == "tolerated" else drift._replace(answer="uncertain")
    if drift.answer != "differs":
        return drift
    if is_across_versions and (a.revised or b.revised):
        if _numbers_differ(a, b, drift):
            return drift
        return Drift(f"may be the same, {_OLDER}", answer="uncertain")
    if roles == {"result"}:
        return drift
    # Workers log in any order, and a library may repeat a remark more often on one side.
    numbers = compare_numbers(a, b, tolerance)
    is_reordered = sorted(map(repr, a.numbers)) == sorted(map(repr, b.numbers)) and numbers
    is_comparable = a.form == b.form or (roles == {"message"} and numbers)
    is_prefix = a.length != b.length and not (numbers and numbers.answer == "differs")
    if (
        is_reordered
        or is_prefix
        or not is_comparable
        or ("fleeting" in roles and a.length != b.length)
    ):
        return drift._replace(answer="uncertain")
    return drift


def _numbers_differ(a: Part, b: Part, drift: Drift) -> bool:
    """Whether, though one side's rules left more numbers out than the other's."""
    if a.length == b.length:
        return bool(drift.worst)
    fewer, more = sorted((a, b), key=lambda part: part.length)
    rest = map(repr, more.numbers)
    return a.stride == b.stride == 1 and not all(repr(x) in rest for x in fewer.numbers)


def _matched(a: Output, b: Output) -> Iterator[Pair | tuple[str, Drift]]:
    of_a, of_b = _by_file(a, b), _by_file(b, a)
    is_cut = a.is_cut or b.is_cut
    contents = ({name: _content(parts) for name, parts in files.items()} for files in (of_a, of_b))
    for first, second in paired(*contents):
        if first is None or second is None:
            if not is_cut:
                name = first or second or ""
                yield name, _lone_file(name, a, b)
            continue
        if first != second:
            detail = f"has {shorten(first, 80)} on A and {shorten(second, 80)} on B"
            yield first, Drift(detail, answer="uncertain")
        digest_a, digest_b = _bytes(a, first, of_a[first]), _bytes(b, second, of_b[second])
        if digest_a and digest_a == digest_b:
            yield Pair(first, Part("bytes", "", digest_a), Part("bytes", "", digest_b))
        elif digest_a and digest_b and (first in a.file_digests) != (second in b.file_digests):
            revised = any(part.revised for part in (*of_a[first].values(), *of_b[second].values()))
            yield Pair(
                first, *(Part("bytes", "", d, revised=revised) for d in (digest_a, digest_b))
            )
        else:
            ours, theirs = of_a[first], of_b[second]
            for inner, part in sorted({**ours, **theirs}.items()):
                name = ":".join(filter(None, (first, inner)))
                if inner in ours and inner in theirs:
                    yield Pair(name, ours[inner], part)
                elif not is_cut and part.role not in ("noise", "warning"):
                    yield name, _lone_part(name, part, a.version != b.version)
            one, other = _lone_lines(ours, theirs), _lone_lines(theirs, ours)
            if one.length == other.length and not all(x.is_integer() for x in one.numbers):
                yield Pair(f"{first} reworded lines", one, other)


def _lone_lines(parts: Mapping[str, Part], others: Container[str]) -> Part:
    """Lines in other words, such as with a run's name or a label, may hold the same quantities."""
    lone = (p for name, p in parts.items() if name not in others and p.role == "message")
    found = [each for p in lone if p.stride == 1 for each in zip(p.lines, p.numbers)]
    lines, numbers = zip(*sorted(found, key=lambda each: each[0])) if found else ((), ())
    return Part("printed", "", repr(numbers), len(numbers), numbers, 1, lines, role="message")


def _by_file(output: Output, other: Output) -> dict[str, dict[str, Part]]:
    known = {part.file for part in other.parts.values()} - {""} | set(other.stale)
    is_folder = known or output.stale or any(part.file for part in output.parts.values())
    files: dict[str, dict[str, Part]] = defaultdict(dict, {} if is_folder else {"": {}})
    for name, part in output.parts.items():
        file = part.file
        if output.version == 1 and known:  # it kept only "file:part", and either may have a colon
            starts = [name[:end] for end, char in enumerate(name + ":") if char == ":"]
            file = next((start for start in starts if start in known), starts[0])
        files[file][name[len(file) + 1 :] if file else name] = part
    return dict(files)


def _content(parts: Mapping[str, Part]) -> str:
    return " ".join(part.digest for part in parts.values() if part.role == "result")


def _bytes(output: Output, file: str, parts: Mapping[str, Part]) -> str | None:
    is_opaque = list(parts) == [""] and parts[""].kind == "bytes"
    return output.file_digests.get(file, parts[""].digest if is_opaque else None)


def paired(a: Mapping[str, str], b: Mapping[str, str]) -> Iterator[tuple[str | None, str | None]]:
    """Files by name. Of those whose names hold a side, a date or chance: by their contents, which
    are the values, and else in order, if both sides have as many of the kind."""
    yield from ((name, name) for name in a if name in b)
    kinds: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for name in sorted(a.keys() ^ b.keys()):
        kinds[os.path.splitext(name)[1]][name in b].append(name)
    for firsts, seconds in kinds.values():
        if len(firsts) != len(seconds):
            yield from ((name, None) for name in firsts)
            yield from ((None, name) for name in seconds)
            continue
        for first in firsts[:]:
            if twin := next((second for second in seconds if b[second] == a[first]), None):
                firsts.remove(first)
                seconds.remove(twin)
                yield first, twin
        yield from zip(firsts, seconds)


def _lone_file(name: str, a: Output, b: Output) -> Drift:
    if name in a.stale or name in b.stale:
        detail = f"has {shorten(name, 80)}, which the job did not write on {'AB'[name in b.stale]}"
        # Version 1 counted the files that an earlier run had left.
        return Drift(detail, answer="blind" if a.version == b.version else "uncertain")
    return Drift(f"has {shorten(name, 80)} on one side only" if name else "is empty on one side")


def _lone_part(name: str, part: Part, is_across_versions: bool) -> Drift:
    if part.role == "result":
        return Drift(
            f"has {shorten(name, 80)} on one side only" if name else "is empty on one side"
        )
    if is_across_versions:
        detail = "has values that an earlier envdiff left out; take that run again"
    elif part.kind == "printed":
        detail = f"has line {part.lines[0]}" if part.lines else "has text"
        detail += " on one side only"
    else:
        detail = f"has {shorten(name, 80)} on one side only"
    return Drift(detail, answer="uncertain")
