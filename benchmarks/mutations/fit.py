"""Fitting the weights that turn signs into a kind of fault: a multinomial logistic regression.

No weight is negative, so each reads as evidence for its kind. A sign such as ``setting:scale`` also
gets, for the kind that it names, a weight that all signs from its source share. That carries what
was learned about one kind over to pairs of source and kind that no seeded fault shows.
"""

from collections import Counter

import numpy
from scipy import optimize, special

from envdiff.measure.trace.faults import ALWAYS

PENALTY = 0.3
SHARED_PENALTY = 0.1
WITHOUT_OPERATIONS = 0.3
"""How much each case also counts with its operations unknown."""
LEAST_WEIGHT = 0.1


def fit(trials):
    trials = [trial for trial in trials if trial.signs]
    counts = Counter(trial.kind for trial in trials)
    kinds = sorted(counts)
    cases = Counter()
    for trial in trials:
        share = (len(trials) / len(kinds) / counts[trial.kind]) ** 0.5
        cases[frozenset(trial.signs), trial.kind] += share
        cases[frozenset(trial.signs_without_operations), trial.kind] += share * WITHOUT_OPERATIONS
    seen = {sign for signs, _ in cases for sign in signs}
    sources = sorted({sign.partition(":")[0] for sign in seen if ":" in sign})
    signs = [ALWAYS, *sorted(seen | {f"{source}:{kind}" for source in sources for kind in kinds})]
    has = numpy.array([[s == ALWAYS or s in found for s in signs] for found, _ in cases], float)
    truth = numpy.array([[kind == each for each in kinds] for _, kind in cases], float)
    shares = numpy.array(list(cases.values()))[:, None]
    names = numpy.array(
        [[[s == f"{source}:{kind}" for source in sources] for kind in kinds] for s in signs], float
    )

    def unpack(vector):
        own, shared = numpy.split(vector, [len(signs) * len(kinds)])
        return own.reshape(len(signs), len(kinds)), shared

    def loss(vector):
        own, shared = unpack(vector)
        logs = special.log_softmax(has @ (own + names @ shared), axis=1)
        slope = has.T @ (shares * (numpy.exp(logs) - truth))
        penalty = PENALTY * (own**2).sum() + SHARED_PENALTY * (shared**2).sum()
        slopes = slope + PENALTY * own, numpy.tensordot(slope, names, 2) + SHARED_PENALTY * shared
        return penalty / 2 - (shares * truth * logs).sum(), numpy.concatenate(slopes, axis=None)

    start = numpy.zeros(len(signs) * len(kinds) + len(sources))
    bounds = optimize.Bounds(0, numpy.inf)
    own, shared = unpack(optimize.minimize(loss, start, jac=True, bounds=bounds).x)
    return {
        kind: {
            s: round(float(w), 1) for s, w in zip(signs, column, strict=True) if w >= LEAST_WEIGHT
        }
        for kind, column in zip(kinds, (own + names @ shared).T, strict=True)
    }
