from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from envdiff import __version__
from envdiff.fleet.census import Census
from envdiff.fleet.grouping import Group, group_nodes
from envdiff.fleet.suspects import Suspect, find_suspects
from envdiff.model.fingerprint import Fingerprint
from envdiff.model.report import LEVELS, Level, report_document
from envdiff.policy import Policy


class FleetReport(NamedTuple):
    groups: list[Group]
    suspects: list[Suspect] | None
    bad: list[str]

    @property
    def verdict(self) -> Level:
        return max((group.report.verdict for group in self.groups), key=LEVELS.index)

    def to_json(self) -> str:
        header = ("format", "kind", "envdiff")
        groups = [
            {"nodes": group.nodes, "reference": group.is_reference, "varying": group.varying}
            | {k: v for k, v in report_document(group.report).items() if k not in header}
            for group in self.groups
        ]
        document = {"format": 1, "kind": "fleet", "envdiff": __version__, "verdict": self.verdict}
        suspects = {} if self.suspects is None else {"suspects": list(map(_plain, self.suspects))}
        return json.dumps({**document, **suspects, "groups": groups}, indent=2) + "\n"


def _plain(suspect: Suspect) -> dict[str, object]:
    keys, values, bad, good, score, why = suspect
    return {"keys": keys, "values": values, "bad": bad, "good": good, "score": score, "why": why}


def compare_fleet(
    folder: str, baseline: Fingerprint | None, bad: Sequence[str], policy: Policy, exact: bool
) -> FleetReport:
    census = Census(folder)
    suspects = find_suspects(census, bad, policy) if bad else None
    return FleetReport(group_nodes(census, baseline, policy, exact), suspects, sorted(set(bad)))
