"""The drift that was rebuilt, set beside the one in the two run files."""

from __future__ import annotations

from envdiff.bisect.result import Recorded
from envdiff.bisect.runs import Comparison, Run
from envdiff.measure.outputs import Tolerance, compare_results, results_of
from envdiff.model.fingerprint import Fingerprint

# Errors are of one size within this factor, and what is smaller by it is beside the point.
_FACTOR = 10


def recorded_run(fingerprint: Fingerprint, rebuilt: Run) -> Run | None:
    """What a run file holds, if that is of the outputs that the trials have."""
    results = results_of(fingerprint)
    if results is None or rebuilt.results is None:
        return None
    names, own = ({*each.outputs, *each.missing} for each in (results, rebuilt.results))
    if not (names & own or results.status != rebuilt.status):
        return None
    shared = {key: output for key, output in results.outputs.items() if key in own}
    return Run(results._replace(outputs=shared), tests=fingerprint.evidence.get("tests", {}))


def residue(recorded: Run, rebuilt: Run, comparison: Comparison) -> str | None:
    """How a side that was rebuilt differs from its record."""
    if recorded.results is None or rebuilt.results is None:
        return rebuilt.note
    # A file names no exception, and one from an earlier release holds neither tests nor stderr.
    outputs = {k: o for k, o in rebuilt.results.outputs.items() if k in recorded.results.outputs}
    tests = rebuilt.tests if recorded.tests else {}
    return comparison.difference(
        recorded._replace(exception=""), Run(rebuilt.results._replace(outputs=outputs), tests=tests)
    )


def match(
    recorded: tuple[Run, Run], rebuilt: tuple[Run, Run], comparison: Comparison
) -> tuple[Recorded, str | None]:
    """Also says what the rebuilt drift leaves unexplained."""
    bitwise = comparison._replace(tolerance=Tolerance())
    sides = list(zip("AB", recorded, rebuilt, strict=True))
    residues = {side: text for side, *runs in sides if (text := residue(runs[0], runs[1], bitwise))}
    if not residues:
        return "reproduced", None
    drift = residue(*recorded, comparison)
    unexplained = " ".join(
        [
            f"Between the two recorded runs, {drift}." if drift else "The recorded runs agree.",
            *(
                f"Between {side} as rebuilt and as recorded, {text}."
                for side, text in residues.items()
            ),
        ]
    )
    if not any(residue(record, run, comparison) for _, record, run in sides):
        return "same_size", unexplained
    then, now = _error(*recorded), _error(*rebuilt)
    if comparison.passing_only or not (drift and then and now):
        return "other", unexplained
    left = [_error(record, run) for side, record, run in sides if side in residues]
    is_slight = all(error is not None and error * _FACTOR < then for error in left)
    # Where one side has its recorded bits, the cause is seen not to lead to the other's. Where
    # neither has, this machine is like neither, and the size is all that there is to go by.
    is_alike = len(residues) == 2 and then / _FACTOR < now < then * _FACTOR
    return "same_size" if is_slight or is_alike else "other", unexplained


def _error(first: Run, second: Run) -> float | None:
    if first.results is None or second.results is None:
        return None
    return compare_results(first.results, second.results).max_relative_error
