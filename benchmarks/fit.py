"""Fit the ranking's weights, and write them into knowledge/weights.yaml.

    python -m benchmarks.fit [--corpus] [--dry-run] [--signals]

It fits on the public incidents and on the corpus, whose held-out part it never reads.
Without --corpus, the weights that only runs show stay as judged. --signals prints what each
family of clues adds, by cross-validation. docs/ranking.md has the method. Needs SciPy.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import envdiff
from benchmarks import ranking as incidents
from envdiff import knowledge
from envdiff.knowledge.loader import load_yaml
from envdiff.knowledge.weights import log_odds, setting, weights
from envdiff.model.report import LEVEL_FLOORS
from envdiff.policy import Policy
from envdiff.ranking import examine
from envdiff.ranking.scoring import weigh

JUDGED = {name: float(both[0]) for name, both in load_yaml("weights.yaml")["weights"].items()}
NAMES = list(JUDGED)
START = np.array([*JUDGED.values(), 1.0])
SHARPNESS, SHIFT = NAMES.index("drift.sharpness"), NAMES.index("drift.shift")
UNRECORDED = log_odds(setting("unrecorded_prior"))
# An incident's cause has to beat this too, so that the fit sets the levels as well as the order.
MEDIUM = log_odds(LEVEL_FLOORS["medium"])
# Incidents are hidden among changes of our choosing, so they get a sharpness that is not shipped.
INCIDENT_SHARPNESS = len(NAMES)
# The first sets the unit. The second keeps what is cleared below all that is not.
FIXED = ("prior", "calls.unreached")
# The noise holds no GPU, so incidents would only teach that whatever has one is guilty.
NOT_IN_THE_NOISE = ("reach.device",)
# How far from its judged value a weight is expected to lie: one standard deviation.
SPREAD = 0.3
SPREAD_OF_EVIDENCE = 1.0
EVIDENCE = ("calls.", "size.", "outputs.", "drift.")
FOLDS = 4


class Example(NamedTuple):
    """One comparison. A row is one difference: its log-odds are ``fixed + amounts @ weights``."""

    kind: str
    fold: int
    share: float
    amounts: np.ndarray
    fixed: np.ndarray
    starts: np.ndarray
    """Each finding's first row."""
    is_cause: np.ndarray
    """For each finding."""


def row(suspect, held):
    amounts, fixed, odds = np.zeros(len(START)), 0.0, 0.0
    for clue in suspect.clues:
        if clue.name.startswith(held):
            fixed += weights()[clue.name] * clue.amount
        else:
            amounts[NAMES.index(clue.name)] += clue.amount
        odds += weights()[clue.name] * clue.amount
        if clue.floor and odds < log_odds(clue.floor):
            amounts[:], odds = 0, log_odds(clue.floor)
            fixed = odds
    return amounts, fixed


def example(kind, fold, share, a, b, names_cause):
    groups = weigh(examine(a, b, Policy()).case)
    held = NOT_IN_THE_NOISE if kind in ("web", "ml") else ()
    amounts, fixed = zip(*(row(member, held) for group in groups for member in group), strict=True)
    starts = np.cumsum([0, *map(len, groups[:-1])])
    is_cause = np.array([bool(names_cause([member.key for member in group])) for group in groups])
    return Example(kind, fold, share, np.array(amounts), np.array(fixed), starts, is_cause)


def from_incidents():
    """A fold shares neither incidents nor noise with another."""
    noises = json.loads((incidents.DATA / "noise.json").read_text())
    for name in incidents.FLOORS:
        for n, incident in enumerate(json.loads((incidents.DATA / name).read_text())):
            for kind in ("web", "ml"):
                noise = [each for each in noises if each["kind"] == kind][n % FOLDS]
                sides = incidents.hidden(incident, noise)
                yield example(kind, n % FOLDS, 0.5, *sides, set(incident["cause"]).intersection)


def from_corpus():
    """Each case also as `run --no-calls` would give it. A fold is a set of jobs."""
    from benchmarks.corpus import cases, scoring
    from benchmarks.corpus.design import digest
    from benchmarks.corpus.work import Work

    work = Work()
    found = scoring.recorded(work, [case for case in cases.load(work) if case.part != "held-out"])
    for case in found:
        sides = [envdiff.load(case.run_file(work, side)) for side in "ab"]
        fold = int(digest(case.job), 16) % FOLDS

        def names_cause(keys, case=case):
            return case.cause_named_by(keys[0])

        yield example("run", fold, 1, *sides, names_cause)
        for side in sides:
            del side.evidence["calls"]
        # Without calls, the cases of one pair are much alike, and each counts for less.
        yield example("no calls", fold, 0.2, *sides, names_cause)


def findings(example, values):
    """Each finding's log-odds, and the amounts of its likeliest member."""
    odds = example.fixed + example.amounts @ values
    finding = np.searchsorted(example.starts, np.arange(len(odds)), side="right")
    best = np.lexsort((-odds, finding))[example.starts]
    return odds[best], example.amounts[best]


def loss(example, values):
    """The negative log-likelihood, and its gradient."""
    odds, amounts = findings(example, values)
    if example.kind in ("web", "ml"):
        # A thread may name several faces of one cause, of which any will do.
        odds, is_cause = np.append(odds, MEDIUM), np.append(example.is_cause, False)
        logits = values[INCIDENT_SHARPNESS] * odds
        total, right = map(np.logaddexp.reduce, (logits, logits[is_cause]))
        slopes = np.exp(logits - total) - np.exp(np.minimum(logits - right, 0)) * is_cause
        gradient = values[INCIDENT_SHARPNESS] * slopes[:-1] @ amounts
        gradient[INCIDENT_SHARPNESS] = slopes @ odds
        return total - right, gradient
    # Independent causes, given that there is at least one: ranking/scoring.py's given_drift.
    odds, is_cause = np.append(odds, UNRECORDED), np.append(example.is_cause, False)
    logits = values[SHARPNESS] * odds + values[SHIFT]
    total = np.logaddexp(0, logits).sum()
    something = -np.expm1(-total)
    slopes = expit(logits) / something - is_cause
    gradient = values[SHARPNESS] * slopes[:-1] @ amounts
    gradient[SHARPNESS], gradient[SHIFT] = slopes @ odds, slopes.sum()
    return total + np.log(something) - logits @ is_cause, gradient


def fit(examples, without=()):
    """The likeliest weights, given the examples and the judged values. ``without`` are set to 0."""
    start = np.where([name in without for name in (*NAMES, "")], 0, START)
    spread = np.array([SPREAD_OF_EVIDENCE if n.startswith(EVIDENCE) else SPREAD for n in NAMES])
    spread = np.append(spread, SPREAD_OF_EVIDENCE)
    is_free = np.array([name not in (*FIXED, *without) for name in (*NAMES, "")])

    def objective(values):
        losses = [(e.share, *loss(e, values)) for e in examples if e.is_cause.any()]
        distance = (values - start) / spread
        total = sum(share * value for share, value, _ in losses) + distance @ distance / 2
        gradient = sum(share * slopes for share, _, slopes in losses) + distance / spread
        return total, gradient * is_free

    # A clue's note says which way it points, so its weight keeps the judged sign.
    bounds = [(0 if value > 0 else None, 0 if value < 0 else None) for value in start]
    return minimize(objective, start, jac=True, bounds=bounds, options={"ftol": 1e-5}).x


def place(example, values):
    """Of the first cause. A tie counts against it."""
    odds, _ = findings(example, values)
    best = odds[example.is_cause].max(initial=-np.inf)
    return 1 + int((odds[~example.is_cause] >= best).sum())


def cross_validated(examples, without=()):
    """For each kind: top-1, top-3 and the mean loss, each from weights that never saw its fold."""
    scored = {}
    for fold in range(FOLDS):
        values = fit([e for e in examples if e.fold != fold], without)
        for e in (e for e in examples if e.fold == fold):
            found = place(e, values)
            cost = loss(e, values)[0] if e.is_cause.any() else np.nan
            scored.setdefault(e.kind, []).append((found == 1, found <= 3, cost))
    return {kind: np.nanmean(rows, axis=0) for kind, rows in scored.items()}


def show(label, figures):
    cells = (f"{kind} {a:.2f} {b:.2f} {c:.2f}" for kind, (a, b, c) in sorted(figures.items()))
    print(f"{label:<36}" + "    ".join(cells), flush=True)


def write(values, seen):
    path = Path(knowledge.__file__).with_name("weights.yaml")

    def line(match):
        name = match[2]
        is_fitted = name not in FIXED and seen[name]
        fitted = f", {values[NAMES.index(name)]:.2f}" if is_fitted else ""
        return f"{match[1]}{fitted}]"

    path.write_text(re.sub(r"(?m)^(  ([\w.-]+): \[[^],]+).*?\]", line, path.read_text()))


def family_of(name):
    """The clues of calls are tried by what they look at, and others by their signal."""
    signal, *rest = name.split(".")
    if signal != "calls":
        return signal
    return "calls: " + (
        "names"
        if rest[-1] in ("named", "hinted")
        else "what ran"
        if len(rest) == 1 or rest[0] == "mechanism"
        else "signs of the drift"
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--corpus", action="store_true")
    parser.add_argument("--dry-run", action="store_true")
    parser.add_argument("--signals", action="store_true")
    arguments = parser.parse_args()
    # Grouping depends on the weights, and a fit must not depend on the one before it.
    weights().update(JUDGED)
    examples = [*from_incidents(), *(from_corpus() if arguments.corpus else ())]
    seen = Counter(NAMES[n] for e in examples for n in np.flatnonzero(e.amounts.any(axis=0)))
    seen.update(["drift.sharpness", "drift.shift"] if arguments.corpus else [])
    print(dict(Counter(e.kind for e in examples)), "\ncross-validated: top-1, top-3, log loss")
    show("all signals", cross_validated(examples))
    for family in (
        sorted({family_of(name) for name in seen} - {"drift"}) if arguments.signals else ()
    ):
        names = [name for name in NAMES if family_of(name) == family]
        show(f"without {family}", cross_validated(examples, names))
    if not arguments.dry_run:
        write(fit(examples), seen)


if __name__ == "__main__":
    main()
