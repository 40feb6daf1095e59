"""All that one run produced, and the one comparison of two runs."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from envdiff.common.errors import EnvdiffError
from envdiff.measure.outputs.drift import Drift, Tolerance
from envdiff.measure.outputs.matching import Comparison, Pair, compare, paired
from envdiff.measure.outputs.model import Output
from envdiff.measure.outputs.stored import from_document, to_document
from envdiff.measure.scale import Size

if TYPE_CHECKING:
    from envdiff.model.fingerprint import Fingerprint, Scalar

STDOUT, STDERR, STATUS = "output.stdout", "output.stderr", "output.exit_status"
_MAX_NUMBERS_AT_HAND = 100_000_000


class Results(NamedTuple):
    status: int
    outputs: Mapping[str, Output]
    missing: Mapping[str, str]
    """Why an output could not be recorded, by its key."""


class Verdict(NamedTuple):
    same: bool | None
    """None if it can't be told."""
    detail: str = ""
    max_relative_error: float | None = None
    size: Size | None = None
    outputs: Mapping[str, Comparison] = {}
    blind: bool = False
    """Whether something that should have been compared could not be. That must never pass."""
    has_evidence: bool = False
    """Whether the job ran to its end, and gave more than words and what may be timings."""


def compare_results(
    a: Results, b: Results, tolerance: Tolerance | Callable[[str], Tolerance] | None = None
) -> Verdict:
    """``tolerance`` may be a function of an output's key."""
    compared = dict(_comparisons(a, b, tolerance))
    has_evidence = a.status == b.status == 0 and any(
        _vouches(pair) and comparison.changed.get(pair.name) != "uncertain"
        for comparison in compared.values()
        for pair in comparison.pairs
    )
    drifts = [(key, drift) for key, each in compared.items() for drift in each.drifts]
    blind = any(drift.answer == "blind" for _, drift in drifts)
    for answer, same in (("differs", False), ("blind", None), ("uncertain", None)):
        if found := [each for each in drifts if each[1].answer == answer]:
            key, drift = found[0]
            error = max((each.max_relative_error or 0.0 for _, each in found)) or None
            detail = f"{key} {drift.detail}"
            return Verdict(same, detail, error, drift.size, compared, blind, has_evidence)
    if not has_evidence:
        detail = (
            "the job failed on both sides" if a.status else "the job gave no numbers to compare"
        )
        return Verdict(None, detail, outputs=compared)
    error = max((drift.max_relative_error or 0.0 for _, drift in drifts), default=None)
    return Verdict(True, "", error, outputs=compared, has_evidence=True)


def _comparisons(
    a: Results, b: Results, tolerance: Tolerance | Callable[[str], Tolerance] | None
) -> Iterator[tuple[str, Comparison]]:
    if a.status != b.status:
        yield STATUS, _only(Drift(f"is {a.status} on A and {b.status} on B"))
    missing = {**b.missing, **a.missing}
    for key, reason in missing.items():
        sides = " and ".join(name for name, side in (("A", a), ("B", b)) if key in side.missing)
        yield key, _only(Drift(f"is missing on {sides}: {reason}", answer="blind"))
    digests = ({k: o.digest for k, o in s.outputs.items() if k not in missing} for s in (a, b))
    for first, second in paired(*digests):
        if first is not None and second is not None:
            limit = tolerance(second) if callable(tolerance) else tolerance
            key = first if first == second else f"{first} against {second}"
            yield key, compare(a.outputs[first], b.outputs[second], limit)
            continue
        key, side, other = (first, a, b) if first is not None else (str(second), b, a)
        if key != STDERR:
            detail = f"is recorded on {'AB'[side is b]} only; name the same outputs on both sides"
            yield key, _only(Drift(detail, answer="blind"))
        elif STDOUT in other.outputs and not side.outputs[key].is_empty:
            detail = "has numbers, which an earlier envdiff left out; take that run again"
            yield key, _only(Drift(detail, answer="uncertain"))


def _only(drift: Drift) -> Comparison:
    return Comparison([drift], [], {})


def _vouches(pair: Pair) -> bool:
    """A count in a library's remark is no result."""
    part = pair.a
    if {part.role, pair.b.role} & {"noise", "warning"}:
        return False
    if part.role in ("message", "fleeting"):
        return not all(number.is_integer() for number in part.numbers)
    return bool(part.length) or part.kind != "printed"


def paired_numbers(
    a: Results, b: Results
) -> list[tuple[str, Sequence[float], Sequence[float]]] | None:
    """The numbers that differ between results that kept them all, by output. None where something
    else differs, which no tolerance would cover."""
    anything = compare_results(a, b, Tolerance(rtol=4.0))
    if anything.same is False or anything.blind:
        return None
    exact = compare_results(a, b).outputs
    return [
        (key, pair.a.numbers, pair.b.numbers)
        for key, comparison in exact.items()
        for pair in comparison.pairs
        if comparison.changed.get(pair.name) == "differs"
    ]


def results_to_document(results: Results) -> dict[str, Any]:
    outputs = {key: to_document(output) for key, output in results.outputs.items()}
    return {"status": results.status, "outputs": outputs, "missing": dict(results.missing)}


def results_from_document(document: Any) -> Results:
    """For what ``results_to_document`` gave."""
    outputs = {key: from_document(each) for key, each in document["outputs"].items()}
    return Results(document["status"], {k: o for k, o in outputs.items() if o}, document["missing"])


def results_of(fingerprint: Fingerprint) -> Results | None:
    """What a run recorded. None for a snapshot."""
    facts = {key: value for key, value in fingerprint.facts.items() if key.startswith("output.")}
    if not facts and "exit_status" not in fingerprint.evidence:
        return None
    missing = {key: why for key, why in fingerprint.failed.items() if key.startswith("output.")}
    missing.update((key, "it is withheld") for key, value in facts.items() if value == "unknown")
    outputs = {key: _output_of(fingerprint, key, facts[key]) for key in facts.keys() - missing}
    status = fingerprint.evidence.get("exit_status") or 0
    return Results(status, dict(sorted(outputs.items())), missing)


def _output_of(fingerprint: Fingerprint, key: str, fact: Scalar) -> Output:
    document = fingerprint.evidence.get("outputs", {}).get(key)
    output = document and from_document(document)
    if output and fact == (None if output.is_empty else output.digest):
        return output
    if fact is None:
        return Output("", {})
    if str(fact).startswith("sha256:"):  # as in the block for an issue, which holds no numbers
        return Output(str(fact), {}, version=0)
    from envdiff.measure.outputs.formats.logs import from_text

    return from_text(str(fact))  # a fingerprint that was written by hand


def with_files_at_hand(fingerprint: Fingerprint, folders: Sequence[str]) -> Fingerprint:
    """With every number of the outputs that were too large to keep, and lie unchanged here."""
    import dataclasses

    from envdiff.measure.outputs.formats import from_path

    documents = dict(fingerprint.evidence.get("outputs", {}))
    for key, document in documents.items():
        output = from_document(document)
        if not output or key in (STDOUT, STDERR) or not _is_sampled(output):
            continue
        names = dict.fromkeys((output.path, key.partition(".")[2].partition("#")[0]))
        for path in (os.path.join(f, n) for f in folders for n in names if is_inside(n)):
            with contextlib.suppress(EnvdiffError):
                found = from_path(path, stale=output.stale)
                length = sum(part.length for part in found.parts.values())
                if found.digest == output.digest and length <= _MAX_NUMBERS_AT_HAND:
                    whole = from_path(path, True, output.stale)
                    documents[key] = to_document(whole._replace(digest=output.digest))
                    break
    evidence = fingerprint.evidence.copy()
    evidence["outputs"] = documents
    return dataclasses.replace(fingerprint, evidence=evidence)


def _is_sampled(output: Output) -> bool:
    return output.is_cut or any(part.stride > 1 for part in output.parts.values())


def is_inside(path: str) -> bool:
    """Whether a path leads down from a folder."""
    return bool(path) and not os.path.isabs(path) and not {"..", "."} & set(path.split(os.sep))
