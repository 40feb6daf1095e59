"""What a report means for the exit status. The gate never fails open."""

from __future__ import annotations

import shlex

from envdiff.common.errors import EnvdiffError
from envdiff.model.report import LEVELS, Finding, NotCompared, Report
from envdiff.policy import Policy


def failing_findings(report: Report, policy: Policy) -> list[Finding]:
    # `high` asks whether drift is likely. Here it was measured, and the policy allows that much.
    if policy.fail_on == "never" or (policy.fail_on == "high" and report.is_tolerated):
        return []
    floor = 0 if policy.fail_on == "any" else LEVELS.index(policy.fail_on)
    return [finding for finding in report.findings if LEVELS.index(finding.level) >= floor]


def blind_spots(report: Report, policy: Policy) -> list[NotCompared]:
    """The failed collectors that the policy does not allow."""
    return [gap for gap in report.failures if not policy.allows_unknown(gap.key)]


def is_excused(report: Report, policy: Policy) -> bool:
    """Whether a side gave nothing at all, as a dead node does, and the policy allows that."""
    return bool(report.failures) and not (report.compared or blind_spots(report, policy))


def check_comparable(report: Report, names: tuple[str, str]) -> None:
    if not report.compared and not report.failures:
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
    if report.has_drifted or failing_findings(report, policy):
        return 1
    if report.inconclusive:
        raise EnvdiffError(f"these runs can't be called the same. {report.inconclusive[0][:400]}")
    return 0
