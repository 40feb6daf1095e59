"""The drift that was rebuilt, set beside the one in the two run files."""

from __future__ import annotations

from envdiff.bisect.result import Recorded
from envdiff.bisect.runs import Comparison, Run
from envdiff.measure.outputs import STDOUT, Tolerance, results_of
from envdiff.model.fingerprint import Fingerprint

# Errors are of one size within this factor, and what is smaller by it is beside the point.
_FACTOR = 10


def recorded_run(fingerprint: Fingerprint, rebuilt: Run) -> Run | None:
    """What a run file holds, if that is of the outputs that the trials have."""
    results = results_of(fingerprint)
    if results is None or rebuilt.results is None:
        return None
    names, own = ({*each.outputs, *each.missing} for each in (results, rebuilt.results))
    if (STDOUT in names) != (STDOUT in own) and results.status == rebuilt.status:
        return None
    return Run(results, tests=fingerprint.evidence.get("tests", {}))


def is_like(record: Run, run: Run, comparison: Comparison) -> bool:
    # A file does not say how its job failed, so the status alone could be any failure.
    if record.status and not record.tests:
        comparison = comparison._replace(passing_only=False)
    return not run.failed_to_import and _residue(record, run, comparison) is None


def _residue(record: Run, run: Run, comparison: Comparison) -> str | None:
    """A file names no exception, and one from an earlier release holds no tests."""
    tests = run.tests if record.tests else {}
    first, second = record._replace(exception=""), run._replace(exception="", tests=tests)
    return comparison._replace(doubts_count=False).difference(first, second)


def match(
    recorded: tuple[Run, Run], rebuilt: tuple[Run, Run], comparison: Comparison
) -> tuple[Recorded, str | None]:
    """Also says what the rebuilt drift leaves unexplained."""
    bitwise = comparison._replace(tolerance=Tolerance())
    sides = list(zip("AB", recorded, rebuilt, strict=True))
    residues = {
        side: text for side, *runs in sides if (text := _residue(runs[0], runs[1], bitwise))
    }
    if not residues:
        return "reproduced", None
    unexplained = " ".join(
        f"{side} as rebuilt and as recorded: {text}." for side, text in residues.items()
    )
    drift = _residue(*recorded, comparison)
    is_tolerated = not any(_residue(record, run, comparison) for _, record, run in sides)
    if is_tolerated or (drift and not comparison.passing_only and _is_same_size(recorded, rebuilt)):
        return "same_size", unexplained
    then = f"Between the two recorded runs, {drift}." if drift else "The recorded runs agree."
    return "other", f"{unexplained} {then}"


def _is_same_size(recorded: tuple[Run, Run], rebuilt: tuple[Run, Run]) -> bool:
    then, now, *left = (
        Comparison().verdict(*runs).max_relative_error or 0.0
        for runs in (recorded, rebuilt, *zip(recorded, rebuilt, strict=True))
    )
    # Only words may be left, such as a host's name, if the numbers drift exactly as they did.
    is_slight = max(left) * _FACTOR < then and (any(left) or then == now)
    # Where one side has its recorded numbers, the cause is seen not to lead to the other's. Where
    # neither has, this machine is like neither, and the size is all that there is to go by.
    return is_slight or (all(left) and then / _FACTOR < now < then * _FACTOR)
