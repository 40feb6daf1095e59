"""What the ranking tells a search: the odds of each change, and what is left untested."""

from __future__ import annotations

from collections.abc import Collection

from envdiff.bisect.result import Change
from envdiff.jobs.dimensions.packages import PACKAGE
from envdiff.jobs.dimensions.plan import Keys, Plan, Setting
from envdiff.jobs.dimensions.variables import NO_BYTECODE, VARIABLE
from envdiff.model.report import Difference
from envdiff.policy import Policy
from envdiff.ranking import rank

_LEAST_ODDS = 0.01
_MOST_SCORE = 0.95
_FOLLOWER_SHARE = 0.3
# A package can act without being imported, through its data or its native libraries.
_IDLE_SHARE = 0.05


def odds(
    plan: Plan, keys: Keys, used: Collection[str] = (), idle: Collection[str] = ()
) -> dict[str, float]:
    """Of being the cause, likeliest first: by the ranking, and what the job imports."""
    report = rank(*plan.fingerprints, Policy(uses=tuple(sorted(used)))) if used else plan.report
    found: dict[str, float] = {}
    for finding in report.findings:
        score = min(finding.score, _MOST_SCORE)
        found[finding.key] = score / (1 - score)
        share = _FOLLOWER_SHARE if finding.key in keys else 1
        found.update(dict.fromkeys(finding.related, found[finding.key] * share))
    shares = {PACKAGE + name: _IDLE_SHARE for name in idle}
    weights = {key: max(found.get(key, 0), _LEAST_ODDS) * shares.get(key, 1) for key in keys}
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0])))


def varied(plan: Plan, keys: Keys) -> dict[str, Change]:
    a, b = plan.sides
    return {
        key: Change(
            *plan.report.differences.get(key, Difference(_shown(a[key]), _shown(b[key]))),
            emulated=key in plan.emulated,
            note=plan.stand_ins.get(key, ""),
        )
        for key in odds(plan, keys)
    }


def untested(plan: Plan, tested: Keys, unneeded: str = "") -> dict[str, str]:
    """Likeliest first. What merely follows from a change that is varied is varied with it."""
    reasons = {}
    for finding in plan.report.findings:
        for key in (finding.key, *finding.related):
            follows = finding.key in tested and not key.endswith(".conda")
            is_ours = key == VARIABLE + NO_BYTECODE
            if key not in tested and not is_ours and (key in plan.obstacles or not follows):
                reasons[key] = unneeded or plan.obstacles.get(
                    key, "it can't be varied on this machine"
                )
    return reasons


def _shown(setting: Setting) -> str | None:
    if setting is None or isinstance(setting, str):
        return setting
    return f"{setting.version} {setting.build}" if setting.version else None
