"""How the listings of one text become one fingerprint, or the two that it sets side by side."""

from __future__ import annotations

import contextlib
import itertools

from envdiff.common.text import plural
from envdiff.knowledge.loader import load_yaml
from envdiff.model.fingerprint import Fingerprint, from_document
from envdiff.readers.listing import AmbiguousError, Listing

_SUBJECTS = (
    *("package", "build", "library", "python", "os", "libc"),
    *("cpu", "gpu", "cuda", "blas", "limits", "env"),
)
# Two tools can word these differently for one machine.
_WORDED = ("cpu.", "gpu.model", "gpu.count", "gpu.memory", "os.", "cuda.toolkit", "cuda.cudnn")
_SHOWN_RANGES = 12


def environments(listings: list[Listing], skipped: list[int]) -> list[Fingerprint]:
    """Two, if the listings disagree or one is given again with a change, and else one."""
    firsts: dict[str, Listing] = {}
    cuts, is_repeated = [], False
    for index, listing in enumerate(listings):
        first = firsts.setdefault(listing.source, listing)
        if first is not listing and _is_another_take(first, listing):
            cuts.append(index)
            is_repeated |= first.facts != listing.facts
    is_repeated &= all(each.is_typed for each in listings) or any(
        not listings[cut].is_typed for cut in cuts
    )
    try:
        whole, trouble = [merge(listings, skipped)], None
    except AmbiguousError as error:
        whole, trouble = [], error
    for cut in [*cuts, *range(1, len(listings))] if trouble else cuts if is_repeated else []:
        with contextlib.suppress(AmbiguousError):
            start = listings[cut].line
            return [
                merge(listings[:cut], [number for number in skipped if number < start]),
                merge(listings[cut:], [number for number in skipped if number >= start]),
            ]
    if trouble:
        raise AmbiguousError(f"{str(trouble).partition(';')[0]}; keep at most two environments")
    return whole


def _is_another_take(first: Listing, second: Listing) -> bool:
    shared = first.facts.keys() & second.facts.keys()
    return 2 * len(shared) > max(len(first.facts), len(second.facts))


def merge(listings: list[Listing], skipped_lines: list[int]) -> Fingerprint:
    whole = Listing(" + ".join(dict.fromkeys(listing.source for listing in listings)))
    stated_by: dict[str, Listing] = {}
    for listing in sorted(listings, key=lambda listing: listing.is_typed):
        _add_facts(whole, listing, stated_by)
        whole.unknown.update(listing.unknown)
        whole.candidates.update(listing.candidates)
        whole.dependencies.update(listing.dependencies)
        whole.conda.update(listing.conda)
        whole.providers.update(listing.providers)
        whole.absent_builds |= listing.absent_builds
        whole.warnings += listing.warnings
        whole.skipped += listing.skipped
    for listing in listings:
        for key, conditions in listing.conditions.items():
            if whole.facts.get(key) == listing.facts.get(key):
                whole.conditions[key] = conditions
    for key in whole.facts:
        whole.candidates.pop(key, None)

    # A listing that lacks what another one names was cut short, and proves no absence.
    present = {key for key, value in whole.facts.items() if value is not None}
    for pattern in {pattern for listing in listings for pattern in listing.complete}:
        named = {key for key in present if key.startswith(pattern[:-1])}
        if any(
            pattern in each.complete
            and all(key in each.facts or key in each.unknown for key in named)
            and not _is_an_excerpt(each)
            for each in listings
        ):
            whole.complete.add(pattern)
    covered = {pattern.partition(".")[0] for pattern in whole.complete}
    silent = [f"{subject}.*" for subject in _SUBJECTS if subject not in covered]
    unknown = dict.fromkeys(silent, f"not listed by {whole.source}") | whole.unknown
    return from_document(
        {
            "format": 1,
            "facts": dict(sorted(whole.facts.items())),
            "complete": sorted(whole.complete),
            "unknown": {key: unknown[key] for key in sorted(unknown) if key not in whole.facts},
            "candidates": whole.candidates,
            "evidence": {k: v for k, v in _evidence(whole, skipped_lines).items() if v},
            "about": {"source": whole.source},
        }
    )


def _add_facts(whole: Listing, listing: Listing, stated_by: dict[str, Listing]) -> None:
    for key, value in listing.facts.items():
        first = stated_by.setdefault(key, listing)
        try:
            whole.add(key, value)
        except AmbiguousError:
            rough, exact = sorted((str(value), str(whole.facts[key])), key=len)
            is_series = key in {*listing.conditions, *first.conditions}
            if is_series and exact.startswith(rough + "."):
                whole.facts[key] = exact
            elif listing.is_typed > first.is_typed:
                message = f"{key} is read from {first.source}, and line {listing.line} on disagrees"
                whole.warnings.append({"id": "listing-conflict", "message": message})
            elif first.source == listing.source or not key.startswith(_WORDED):
                raise


def _is_an_excerpt(listing: Listing) -> bool:
    """Whether it stops early in the alphabet, or has a word in every name, as grep leaves it."""
    keys = [key for key in listing.facts if key.startswith(("package.", "library."))]
    names = [key.partition(".")[2] for key in keys]
    if "package.*" not in listing.complete and "library.*" not in listing.complete:
        return False
    names += ["python"] * ("python.version" in listing.facts)
    if len(names) > 10 and max(names) < "m" and len({name[0] for name in names}) > 2:
        return True
    shortest, length = min(names, key=len, default=""), 2 if len(names) > 4 else 3
    words = (shortest[start : start + length] for start in range(len(shortest) - length + 1))
    return len(names) < 2 or any(all(word in name for name in names) for word in words)


def _evidence(whole: Listing, skipped_lines: list[int]) -> dict[str, object]:
    def names(package: str) -> bool:
        return f"package.{package}" in whole.facts or f"package.{package}" in whole.candidates

    needs = load_yaml("reports.yaml")["needs"] if "package.*" in whole.complete else {}
    lacking = {need for name in filter(names, needs) for need in needs[name] if not names(need)}
    absent = itertools.groupby(sorted(whole.absent_builds), lambda pair: pair[0])
    return {
        "conditions": whole.conditions,
        "dependencies": {
            name: sorted(set(filter(names, needs)) - {name})
            for name, needs in whole.dependencies.items()
            if names(name)
        },
        "absent_builds": {part: [name for _, name in pairs] for part, pairs in absent},
        "providers": whole.providers,
        "lacking": [f"package.{name}" for name in sorted(lacking)],
        "conda": whole.conda,
        "warnings": whole.warnings[:20] + _skipped(sorted(skipped_lines), whole.skipped),
    }


def _skipped(numbers: list[int], entries: int) -> list[dict[str, str]]:
    """Gives the lines' numbers and never their text, which may hold a path or a token."""
    if not numbers and not entries:
        return []
    message = f"skipped {plural(len(numbers) + entries, 'line')} that no reader understood"
    groups = itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in pairs] for _, pairs in groups]
    if ranges := [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]:
        more = ", ..." if len(ranges) > _SHOWN_RANGES or entries else ""
        message += f" (at line {', '.join(ranges[:_SHOWN_RANGES])}{more})"
    return [{"id": "skipped-lines", "message": message}]
