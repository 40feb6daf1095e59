"""Which parts of two outputs belong together, and what it means when they differ."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from envdiff.common.text import plural, shorten
from envdiff.measure.outputs.drift import (
    EXACT,
    Answer,
    Drift,
    Tolerance,
    compare_numbers,
    compare_parts,
)
from envdiff.measure.outputs.model import EMPTY_FILE, Output, Part, suffix_of

READ_OTHERWISE = Drift(
    "may be the same, but an earlier envdiff read it otherwise; take that run again",
    answer="uncertain",
)


class Pair(NamedTuple):
    name: str
    a: Part
    b: Part


class Comparison(NamedTuple):
    drifts: list[Drift]
    """One for each answer that some part got, the gravest first. None if all agree."""
    pairs: Sequence[Pair] = ()
    """The parts that were set side by side."""
    changed: Mapping[str, Answer] = {}
    """The parts that did not agree."""


class _File(NamedTuple):
    parts: Mapping[str, Part]
    version: int
    digest: str | None
    """Of its bytes, if that was kept."""
    is_opaque: bool
    """Whether nothing else was."""


class _Found(NamedTuple):
    name: str
    drift: Drift | None
    pair: Pair | None = None


def compare(
    a: Output, b: Output, tolerance: Tolerance = EXACT, ignored: Container[str] = ()
) -> Comparison:
    if 0 in (a.version, b.version):
        same = Drift("has the same digest, but its values are not in the file", answer="uncertain")
        return Comparison([same if a.digest == b.digest else Drift("differs")])
    found = list(_in_files(a, b, tolerance))
    changed = {name: drift.answer for name, drift, _ in found if drift and name not in ignored}
    is_open = (a.is_cut or b.is_cut) and a.digest != b.digest and not ignored
    if is_open and "differs" not in changed.values():
        found.append(_Found("", drift := _beyond_the_cut(a, b, tolerance)))
        changed[""] = drift.answer
    drifts = [(_label(p), drift) for name, drift, p in found if drift and name not in ignored]
    groups = ([each for each in drifts if each[1].answer == answer] for answer in get_args(Answer))
    pairs = [each.pair for each in found if each.pair]
    return Comparison([_merged(group) for group in groups if group], pairs, changed)


def paired(a: Mapping[str, str], b: Mapping[str, str]) -> Iterator[tuple[str | None, str | None]]:
    """Files by name. Of those whose names hold a side, a date or chance: by their contents, which
    are the values, and else in order, if both sides have as many of the kind."""
    yield from ((name, name) for name in a if name in b)
    kinds: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for name in sorted(a.keys() ^ b.keys()):
        kinds[suffix_of(name)][name in b].append(name)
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


def _in_files(a: Output, b: Output, tolerance: Tolerance) -> Iterator[_Found]:
    """Where parts were cut off, one that seems to be on one side only may be on both."""
    of_a, of_b = _files(a, b), _files(b, a)
    is_whole = not (a.is_cut or b.is_cut)
    contents = ({name: _content(file) for name, file in files.items()} for files in (of_a, of_b))
    for first, second in paired(*contents):
        if first is None or second is None:
            name = first or second or ""
            yield _Found(name, _lone_file(name, a, b) if is_whole else None)
            continue
        if first != second:
            detail = f"has {shorten(first, 80)} on A and {shorten(second, 80)} on B"
            yield _Found(first, Drift(detail, answer="uncertain"))
        ours, theirs = of_a[first], of_b[second]
        if ours.digest and ours.digest == theirs.digest:  # whatever each side made of the bytes
            ours = theirs = theirs if ours.is_opaque else ours
        if ours.is_opaque == theirs.is_opaque:
            yield from _in_file(first, ours, theirs, tolerance, is_whole)
        else:
            yield _Found(first, _bytes_against_values(first, ours, theirs))


def _files(output: Output, other: Output) -> dict[str, _File]:
    known = {part.file for part in other.parts.values()} - {""} | set(other.stale)
    is_folder = known or output.stale or any(part.file for part in output.parts.values())
    grouped: dict[str, dict[str, Part]] = defaultdict(dict, {} if is_folder else {"": {}})
    for name, part in output.parts.items():
        file = part.file
        if output.version == 1 and known:  # it kept only "file:part", and either may have a colon
            starts = [name[:end] for end, char in enumerate(name + ":") if char == ":"]
            file = next((start for start in starts if start in known), starts[0])
        grouped[file][name[len(file) + 1 :] if file else name] = part
    files = {}
    for file, parts in grouped.items():
        digest, only = output.file_digests.get(file), parts.get("") if len(parts) == 1 else None
        if not digest and only and only.kind == "bytes" and not only.revised:
            files[file] = _File(parts, output.version, only.digest, True)
        else:
            files[file] = _File(parts, output.version, digest, False)
    return files


def _content(file: _File) -> str:
    return " ".join(part.digest for part in file.parts.values() if part.role == "result")


def _bytes_against_values(name: str, a: _File, b: _File) -> Drift:
    """One side is damaged, lacked the format's library, or was read by an earlier envdiff."""
    side, read = ("A", b) if a.is_opaque else ("B", a)
    where = f" ({shorten(name, 80)})" * bool(name)
    if EMPTY_FILE in (a.digest, b.digest):
        return Drift(f"is empty on {side}{where}")
    if not read.digest:
        return Drift(f"is damaged or of another kind on {side}{where}")
    # Version 2 marked a file that holds a time as revised.
    is_marked = {a.version, b.version} == {1, 2}
    if any(
        p.role in ("noise", "uncertain") or (is_marked and p.revised) for p in read.parts.values()
    ):
        detail = f"has other bytes{where}, perhaps only a time, and {side} kept nothing else"
        return Drift(f"{detail}; take that run again", answer="blind")
    return Drift(f"has other bytes{where}")


def _in_file(
    file: str, a: _File, b: _File, tolerance: Tolerance, is_whole: bool
) -> Iterator[_Found]:
    is_mixed = a.version != b.version
    newer = (a if a.version > b.version else b).parts
    revised = {inner for inner, part in newer.items() if is_mixed and part.revised}
    for inner, part in sorted({**a.parts, **b.parts}.items()):
        name = ":".join(filter(None, (file, inner)))
        if inner in a.parts and inner in b.parts:
            pair = Pair(name, a.parts[inner], part)
            yield _Found(name, _judged(pair, tolerance, inner in revised), pair)
        elif is_whole and part.role not in ("noise", "warning"):
            is_doubtful = revised or (is_mixed and part.role != "result")
            yield _Found(name, READ_OTHERWISE if is_doubtful else _lone_part(name, part))
    pair = Pair(f"{file} reworded lines", _lone_lines(a, b), _lone_lines(b, a))
    if pair.a.length == pair.b.length and not all(x.is_integer() for x in pair.a.numbers):
        yield _Found(pair.name, _judged(pair, tolerance, False), pair)


def _judged(pair: Pair, tolerance: Tolerance, is_revised: bool) -> Drift | None:
    """By the parts' roles. ``is_revised`` if two versions may have read them by other rules."""
    _, a, b = pair
    roles = {a.role, b.role}
    if "noise" in roles or (drift := compare_parts(a, b, tolerance)) is None:
        return None
    if roles & {"uncertain", "warning"}:
        return None if drift.answer == "tolerated" else drift._replace(answer="uncertain")
    if drift.answer != "differs":
        return drift
    if is_revised and not _numbers_differ(a, b, drift):
        return READ_OTHERWISE
    if roles == {"result"}:
        return drift
    # Workers log in any order, and a library may repeat a remark more often on one side.
    numbers = compare_numbers(a, b, tolerance)
    is_reordered = sorted(map(repr, a.numbers)) == sorted(map(repr, b.numbers)) and numbers
    is_comparable = a.form == b.form or (roles == {"message"} and numbers)
    starts_apart = numbers and numbers.answer == "differs" and "fleeting" not in roles
    if is_comparable and not is_reordered and (a.length == b.length or starts_apart):
        return drift
    return drift._replace(answer="uncertain")


def _numbers_differ(a: Part, b: Part, drift: Drift) -> bool:
    """Whether, though one side's rules left more numbers out than the other's."""
    if a.length == b.length:
        return bool(drift.worst)
    fewer, more = sorted((a, b), key=lambda part: part.length)
    rest = map(repr, more.numbers)
    return a.stride == b.stride == 1 and not all(repr(x) in rest for x in fewer.numbers)


def _lone_file(name: str, a: Output, b: Output) -> Drift:
    if name not in (*a.stale, *b.stale):
        return _on_one_side(name)
    detail = f"has {shorten(name, 80)}, which the job did not write on {'AB'[name in b.stale]}"
    # Version 1 counted the files that an earlier run had left.
    return Drift(detail, answer="uncertain" if 1 in (a.version, b.version) else "blind")


def _lone_part(name: str, part: Part) -> Drift:
    if part.role == "result":
        return _on_one_side(name)
    if part.kind == "printed":
        name = f"line {part.lines[0]}" if part.lines else "text"
    return _on_one_side(name)._replace(answer="uncertain")


def _on_one_side(name: str) -> Drift:
    return Drift(f"has {shorten(name, 80)} on one side only" if name else "is empty on one side")


def _lone_lines(file: _File, other: _File) -> Part:
    """Lines in other words, such as with a run's name or a label, may hold the same quantities."""
    lone = (p for name, p in file.parts.items() if name not in other.parts and p.role == "message")
    found = [each for p in lone if p.stride == 1 for each in zip(p.lines, p.numbers)]
    lines, numbers = zip(*sorted(found, key=lambda each: each[0])) if found else ((), ())
    return Part("printed", "", repr(numbers), len(numbers), numbers, 1, lines, role="message")


def _beyond_the_cut(a: Output, b: Output, tolerance: Tolerance) -> Drift:
    """For outputs whose digests differ, though no part that was kept does."""
    parts = [*a.parts.values(), *b.parts.values()]
    reads_anew = a.file_digests or b.file_digests or a.stale or b.stale
    if a.version != b.version and (
        reads_anew or any(p.revised or p.role != "result" for p in parts)
    ):
        return READ_OTHERWISE
    detail = "differs, and has more parts than were kept"
    if any(tolerance):
        return Drift(f"{detail}, so its tolerance can't be told", answer="blind")
    return Drift(detail)


def _label(pair: Pair | None) -> str:
    """A log's parts are told by their lines."""
    if pair is None:
        return ""
    part = pair.b if pair.b.heading or pair.b.file else pair.a
    is_named = not part.heading and part.kind != "printed"
    return shorten(pair.name if is_named else ":".join(filter(None, (part.file, part.heading))), 80)


def _merged(found: list[tuple[str, Drift]]) -> Drift:
    label, worst = max(found, key=lambda each: each[1].max_relative_error or 0.0)
    if worst is READ_OTHERWISE:
        return worst
    others = f"and {plural(len(found) - 1, 'other part')}" if len(found) > 1 else ""
    where = ", ".join(filter(None, (label, others)))
    values = [v._replace(place=_joined(name, v.place)) for name, each in found for v in each.worst]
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
