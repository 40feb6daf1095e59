"""What a report means for the exit status. The gate never fails open."""

from __future__ import annotations

import shlex

from envdiff.common.errors import EnvdiffError
from envdiff.common.patterns import glob
from envdiff.model.report import LEVELS, Finding, NotCompared, Report, Symptom
from envdiff.policy import Policy


def failing_findings(report: Report, policy: Policy) -> list[Finding]:
    # `high` asks whether drift is likely. Here it was measured, and the policy allows that much.
    if policy.fail_on == "never" or (policy.fail_on == "high" and is_tolerated(report)):
        return []
    floor = 0 if policy.fail_on == "any" else LEVELS.index(policy.fail_on)
    return [finding for finding in report.findings if LEVELS.index(finding.level) >= floor]


def is_tolerated(report: Report) -> bool:
    """Whether the job's results differ, and all are known to be within the tolerance."""
    return bool(report.symptoms) and not (
        failing_symptoms(report) or report.tests or report.inconclusive
    )


def failing_symptoms(report: Report) -> list[Symptom]:
    return [symptom for symptom in report.symptoms if not symptom.within_tolerance]


def blind_spots(report: Report, policy: Policy) -> list[NotCompared]:
    """The failed collectors that the policy does not allow."""
    return [
        gap
        for gap in report.not_compared
        if gap.kind == "failed" and not any(glob(p, gap.key) for p in policy.allow_unknown)
    ]


def _has_failures(report: Report) -> bool:
    return any(gap.kind == "failed" for gap in report.not_compared)


def is_excused(report: Report, policy: Policy) -> bool:
    """Whether a side gave nothing at all, as a dead node does, and the policy allows that."""
    return not report.compared and _has_failures(report) and not blind_spots(report, policy)


def check_comparable(report: Report, names: tuple[str, str]) -> None:
    if not report.compared and not _has_failures(report):
        raise EnvdiffError(
            f"{names[0]} and {names[1]} have no fact in common; "
            "compare files of one kind, or use `envdiff snapshot` on both sides"
        )


def exit_status(report: Report, policy: Policy, names: tuple[str, str]) -> int:
    """0 or 1. Raises if the report, though written, can't be trusted to pass."""
    if policy.fail_on == "never":
        return 0
    if gaps := blind_spots(report, policy):
        name = names[gaps[0].side == "b"]
        flags = " ".join(
            dict.fromkeys(f"--allow-unknown {shlex.quote(gap.key)}" for gap in gaps[:4])
        )
        raise EnvdiffError(
            f"{name}: {gaps[0].key} could not be collected ({gaps[0].reason[:400]}); "
            f"take it again, or pass {flags}"
        )
    if not report.compared:
        raise EnvdiffError(f"{names[0]} and {names[1]} have no fact in common; take them again")
    if failing_symptoms(report) or report.tests or failing_findings(report, policy):
        return 1
    if report.inconclusive:
        raise EnvdiffError(f"these runs can't be called the same. {report.inconclusive[0][:400]}")
    return 0
