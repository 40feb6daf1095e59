"""The search and the judge, with a function in place of the job."""

import itertools
import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.bisect_search import ranked, simulate
from envdiff.bisect.judge import REPEATS_OF_EACH_RESULT

ODDS = ranked(17)
KEYS = list(ODDS)
X, Y, Z = KEYS[3], KEYS[9], KEYS[14]
SHAPES = {
    "together": lambda cause, mix: cause <= mix,
    "either": lambda cause, mix: bool(cause & mix),
    "independent": lambda cause, mix: [key in mix for key in sorted(cause)],
}


@given(st.frozensets(st.sampled_from(KEYS), min_size=1, max_size=3), st.sampled_from(list(SHAPES)))
def test_finds_exactly_the_cause(cause, shape):
    assert simulate(lambda mix: SHAPES[shape](cause, mix), ODDS)[:2] == ("found", cause)


@given(st.permutations(KEYS))
def test_mixes_that_break_are_never_blamed(keys):
    cause, first, second = keys[:3]
    answer = simulate(lambda m: None if (first in m) != (second in m) else cause in m, ODDS)
    assert answer[:2] == ("found", {cause})


def test_few_runs_besides_the_repeats_even_without_a_ranking():
    even = dict.fromkeys(KEYS, 1.0)
    trials = [simulate(lambda mix, key=key: key in mix, even).trials for key in KEYS]
    assert statistics.median(trials) <= 8 + 2 * REPEATS_OF_EACH_RESULT


@pytest.mark.parametrize(
    ("changes", "heads", "repeat"), [(1, 0.5, 1), (17, 0.5, 1), (3, 0.8, 1), (1, 0.8, 3)]
)
def test_a_tossed_coin_is_never_blamed_on_a_change(changes, heads, repeat):
    rng, odds = random.Random(changes), ranked(changes)
    outcomes = {
        simulate(lambda mix: rng.random() < heads, odds, repeat=repeat).outcome for _ in range(500)
    }
    assert outcomes == {"flaky", "not_reproduced"}


def test_the_last_of_a_hundred():
    odds = ranked(100)
    answer = simulate(lambda mix: max(odds) in mix, odds)
    assert answer.cause == {max(odds)}
    assert answer.trials <= 21 + 2 * REPEATS_OF_EACH_RESULT


def test_a_change_that_matters_only_in_mixes_is_not_a_cause():
    def behaviour(mix):
        return 2 if KEYS[0] in mix and Z not in mix and Y not in mix else X in mix

    assert simulate(behaviour, ODDS)[:2] == ("found", {X})


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize("needs", [(X, Y), (Y, X)])
def test_what_the_cause_only_needs_is_not_a_cause(needs, declared):
    def behaviour(mix):
        broken = needs[0] in mix and needs[1] not in mix
        assert not (broken and declared)
        return None if broken else X in mix

    assert simulate(behaviour, ODDS, [needs] * declared)[:2] == ("found", {X})


def test_changes_that_cannot_be_told_apart():
    def behaviour(mix):
        return None if (X in mix) != (Y in mix) else X in mix

    assert simulate(behaviour, ODDS)[:2] == ("ambiguous", {X, Y})
    assert simulate(behaviour, ODDS, [(X, Y), (Y, X)])[:2] == ("found", {X, Y})


def test_no_mix_runs_at_all():
    answer = simulate(lambda mix: len(mix) if len(mix) in (0, len(KEYS)) else None, ODDS)
    assert answer.outcome == "ambiguous"


@pytest.mark.parametrize("odd_run", range(12))
def test_one_stray_result_never_makes_a_wrong_cause(odd_run):
    for stray in (7, True, False):
        runs = itertools.count()

        def behaviour(mix, runs=runs, stray=stray):
            return stray if next(runs) == odd_run else X in mix

        answer = simulate(behaviour, ODDS)
        assert answer.outcome == "flaky" or answer[:2] == ("found", {X})


@pytest.mark.parametrize("rate", [0.4, 0.9])
@pytest.mark.parametrize("side", [True, False])
def test_drift_that_appears_only_sometimes(side, rate):
    rng = random.Random(1)
    answer = simulate(lambda mix: (X in mix) == side and rng.random() < rate, ODDS, repeat=8)
    assert answer[:2] == ("found", {X})


def test_noise_on_both_sides_is_flaky_whatever_the_repeats():
    for seed in range(10):
        rng = random.Random(seed)
        answer = simulate(lambda mix, rng=rng: rng.random() < 0.3, ODDS, repeat=5)
        assert answer.outcome in ("flaky", "not_reproduced")
