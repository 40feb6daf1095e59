"""Whether a difference's usual effect fits the size of the drift that was measured."""

from __future__ import annotations

from envdiff.knowledge.weights import setting, weights
from envdiff.ranking.case import Case
from envdiff.ranking.signal import Clue, Measurement


def measure(case: Case) -> Measurement:
    # Judged where the drift starts, if that is known: later on, rounding can grow into anything.
    found = sorted(case.measurements.values(), key=lambda m: m.first_divergence is None)
    size = next((m.drift_size for m in found if m.drift_size), None)
    clues = []
    for key in case.differences if size else ():
        subject, rules = case.subject(key), case.rules.get(key, [])
        # A rule names one thing that changed; the package's usual effect still holds beside it.
        effects = (subject.effect, *(rule.effect for rule in rules[:1]))
        names = [f"size.{size}.{effect}" for effect in effects]
        name = max(names, key=lambda name: weights().get(name, 0))
        if name in weights() and (rules or subject.prior >= setting("numeric_prior")):
            verb = "fits" if weights()[name] > 0 else "does not fit"
            clues.append(Clue(key, name, f"its usual effect {verb} the size of the drift"))
    return Measurement(clues)
