"""Find the jobs that drift on each pair, and establish why by experiment."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

import click

from . import jobs, lines
from .design import DESIGN, PAIRS, Pair, Setup, digest, keys_of
from .work import Work

# A job with no long fraction in its output is still tried if it may depend on order or on a clock.
_MAY_DRIFT = re.compile(r"sort|partition|timestamp|timezone|gallery")
COMMAND = ("python", "job.py")
TRIED_PER_CAUSE = 16
CASES_PER_CAUSE = 8
CASES_WITH_TWO_CAUSES = 8


@dataclass(frozen=True)
class Case:
    job: str
    pair: str
    part: str
    causes: list[str]
    """The differences that, made in A, give B's bits, and undone in B, give A's."""
    shape: Literal["single", "independent", "together"]
    """``together``: one of the two causes does nothing in A, or in B, without the other."""
    line: int | None
    """Where the replay first finds other values."""

    @property
    def id(self) -> str:
        return f"{self.pair}/{self.job}"

    @property
    def setups(self) -> tuple[Setup, Setup]:
        return PAIRS[self.pair].a, PAIRS[self.pair].b

    def folder(self, work: Work) -> Path:
        """A working folder of its own, in which ``COMMAND`` runs the job."""
        return work.job_folder(self.job)

    def run_file(self, work: Work, side: Literal["a", "b", "again"]) -> Path:
        return work.folder / "runs" / self.id / f"{side}.json"

    def cause_named_by(self, key: str) -> str | None:
        """The cause that a finding with this key names, if any."""
        return next((c for c in self.causes if any(fnmatchcase(key, k) for k in keys_of(c))), None)


def load(work: Work, part: str | None = None) -> list[Case]:
    """The cases that have been established so far, in an order that mixes pairs and causes."""
    paths = (work.folder / "cases").glob("*.json")
    cases = [Case(**entry) for path in paths for entry in json.loads(path.read_text())]
    return sorted((c for c in cases if part in (None, c.part)), key=lambda case: digest(case.id))


def _jobs_of(work: Work, part: str) -> list[str]:
    """A hash halves the jobs. The held-out part gets those that validation's half left unused."""
    half = [name for name in jobs.gather(work) if int(digest(name), 16) % 2 == (part != "fit")]
    if part != "held-out":
        return half
    used = load(work, "validation")
    if {c.pair for c in used} != {p.name for p in PAIRS.values() if p.part == "validation"}:
        raise click.ClickException("establish the validation part first")
    return sorted({*half} - {case.job for case in used})


def admitted(work: Work, part: str) -> list[str]:
    """The jobs of a part that run quickly in the reference environment, and could drift."""
    names = _jobs_of(work, part)
    return [
        name
        for name, long_fractions in work.forked(DESIGN["reference"], names, "admission").items()
        if long_fractions is not None
        and (long_fractions or _MAY_DRIFT.search(name + (work.jobs / f"{name}.py").read_text()))
    ]


def _varied(names: Iterable[str], group: Callable[[str], Hashable], most: int) -> list[str]:
    """At most so many jobs of each group, taken by a hash from each source in turn."""
    taken: Counter[Hashable] = Counter()
    turn = {}
    for name in sorted(names, key=digest):
        source = (group(name), *name.split(".")[:2])
        turn[name] = taken[source]
        taken[source] += 1
    groups = defaultdict(list)
    for name in sorted(turn, key=turn.__getitem__):
        groups[group(name)].append(name)
    return [name for members in groups.values() for name in members[:most]]


def _acting(
    work: Work, before: dict[str, Any], pair: Pair, edited: Callable[[list[str]], Setup]
) -> dict[str, set[str]]:
    """For each job, the differences that alter its output, each by itself."""
    acting: dict[str, set[str]] = {job: set() for job in before}
    for key in pair.differences:
        module = DESIGN["imported_by_name"].get(key, "")
        users = [job for job in before if module in (work.jobs / f"{job}.py").read_text()]
        for job, after in work.forked(edited([key]), users).items():
            if after != before[job]:
                acting[job].add(key)
    return acting


def _proved(work: Work, pair: Pair, causes: dict[str, tuple[str, ...]]) -> list[str]:
    """The jobs whose causes turn A's output into B's, and B's into A's."""
    proved = []
    for keys in dict.fromkeys(causes.values()):
        names = [job for job in causes if causes[job] == keys]
        setups = (pair.a, pair.b, pair.b_without(keys), pair.a_with(keys))
        outputs = [work.forked(setup, names) for setup in setups]
        proved += [
            job for job in names if all(outputs[i][job] == outputs[i + 2][job] for i in (0, 1))
        ]
    return proved


def establish(work: Work, pair: Pair, names: list[str]) -> list[dict[str, Any]]:
    """The cases of a pair. Common causes are thinned out, so that none makes up most of them."""
    a = {job: out for job, out in work.forked(pair.a, names).items() if out}
    b = work.forked(pair.b, a)
    drifting = [job for job in a if b[job] not in (None, a[job])]
    steady = {
        job: out for job, out in work.forked(pair.a, drifting, take=1).items() if out == a[job]
    }

    in_a = _acting(work, steady, pair, pair.a_with)
    few = [job for job in steady if len(in_a[job]) <= 2]
    tried = _varied(few, lambda job: frozenset(in_a[job]), TRIED_PER_CAUSE)
    in_b = _acting(work, {job: b[job] for job in tried}, pair, pair.b_without)
    causes = {job: tuple(sorted(in_a[job] | in_b[job])) for job in tried}

    single = _varied((j for j in tried if len(causes[j]) == 1), causes.get, CASES_PER_CAUSE)
    double = _varied((j for j in tried if len(causes[j]) == 2), causes.get, 2)
    chosen = _proved(work, pair, {j: causes[j] for j in single + double[:CASES_WITH_TWO_CAUSES]})

    replays = [
        work.forked(s, chosen, "replay", t) for s, t in ((pair.a, 0), (pair.a, 1), (pair.b, 0))
    ]
    cases = []
    for job in chosen:
        shape = (
            "single" if job in single else "independent" if in_a[job] == in_b[job] else "together"
        )
        steps = [replay[job] for replay in replays]
        line = lines.first_difference(*steps) if all(steps) else None
        cases.append(asdict(Case(job, pair.name, pair.part, list(causes[job]), shape, line)))
    return cases
