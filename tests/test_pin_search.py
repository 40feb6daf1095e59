"""The search and the tolerance, with a function for a job."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from envdiff.knowledge.pin import held_to, switches, targets
from envdiff.pin import rounds
from envdiff.pin.attempt import variables_for
from envdiff.pin.rounds import Machine
from envdiff.pin.search import Search, UnpinnedError
from envdiff.pin.tolerance import NoToleranceError, fair_tolerance

V2, V3, V4 = targets()
MACHINE = Machine(targets(), cpus=2, qemu=None, other_locale=None)
KERNEL, SIMD, LIBM = "OPENBLAS_CORETYPE", "NPY_DISABLE_CPU_FEATURES", "GLIBC_TUNABLES"
SWITCHES = {switch.variable: switch for switch in switches()}


def search_for(depends, target=V3):
    """``depends`` gets the variables that are not as pinned, and the emulated CPU."""
    chosen = rounds.reached(MACHINE, ["numpy", "libscipy_openblas64_.so"], ())

    def differs(round_):
        moved = {s.variable: v for s, v, _ in round_.changes if v != s.value_at(target.simd)}
        return bool(depends(moved, round_.cpu))

    search = Search(differs)
    search.settle(rounds.rounds(chosen, target, MACHINE, target.emulated))
    return search


def needed(search):
    return sorted(switch.variable for switch in search.needed)


@given(st.sets(st.sampled_from([KERNEL, SIMD, "OMP_NUM_THREADS", "TZ", "PYTHONHASHSEED"])))
def test_exactly_the_switches_that_matter_are_pinned(causes):
    assert needed(search_for(lambda moved, cpu: causes & moved.keys())) == sorted(causes)


def test_of_two_that_act_only_together_one_is_enough():
    search = search_for(lambda moved, cpu: {KERNEL, "OMP_NUM_THREADS"} <= moved.keys())
    assert needed(search) == [KERNEL]


def test_what_matters_only_below_the_level_is_found_and_not_pinned():
    search = search_for(lambda moved, cpu: LIBM in moved)
    assert ([found.change.switch.variable for found in search.found], needed(search)) == (
        [LIBM],
        [],
    )
    assert needed(search_for(lambda moved, cpu: LIBM in moved, V2)) == [LIBM]


def test_a_switch_that_matters_only_on_an_emulated_cpu_is_pinned():
    assert needed(search_for(lambda moved, cpu: cpu == "EPYC" and KERNEL in moved)) == [KERNEL]


def test_a_cpu_that_differs_whatever_is_pinned_is_named():
    with pytest.raises(UnpinnedError) as raised:
        search_for(lambda moved, cpu: cpu == "EPYC")
    assert raised.value.cpu == "EPYC"


def test_only_the_libraries_that_were_loaded_are_varied():
    def names(*arguments):
        return {switch.variable for switch in rounds.reached(*arguments)}

    everywhere = {"PYTHONHASHSEED", "TZ", "LC_ALL", "cpu.count"}
    assert names(MACHINE, ["math"], ()) == everywhere | {LIBM}
    assert names(MACHINE, None, ()) == everywhere | SWITCHES.keys()
    arm = MACHINE._replace(levels=[])
    assert names(arm, ["numpy", "libopenblas.so"], ()) == everywhere | {"OMP_NUM_THREADS"}


def test_numpy_is_given_only_the_feature_names_of_its_release():
    found = rounds.reached(MACHINE, ["numpy"], ["X86_V3", "X86_V4", "AVX512_ICL"])
    assert found[0].value_at("avx2") == "X86_V4,AVX512_ICL"


def test_the_users_other_settings_are_kept_or_overruled():
    own = {LIBM: "glibc.malloc.check=3:glibc.cpu.hwcaps=-FMA", "MKL_NUM_THREADS": "8"}
    assert variables_for(SWITCHES[LIBM], None, own) == {LIBM: "glibc.malloc.check=3"}
    pinned = variables_for(SWITCHES[LIBM], held_to("sse4")[LIBM], own)
    assert pinned == {LIBM: f"glibc.malloc.check=3:{held_to('sse4')[LIBM]}"}
    threads = variables_for(SWITCHES["OMP_NUM_THREADS"], "1", own)
    assert threads == {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def test_each_switch_of_a_cpu_has_a_source():
    assert all(s.source.startswith("https://") for s in switches() if s.follows_cpu)


@given(st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(-1e-7, 1e-7)), min_size=1))
def test_a_tolerance_covers_five_times_the_spread(numbers):
    a, b = [x for x, _ in numbers], [x * (1 + error) for x, error in numbers]
    rtol, atol = fair_tolerance([(a, b)])
    assert rtol <= 1e-5
    assert all(5 * abs(x - y) <= atol + rtol * abs(y) for x, y in zip(a, b, strict=True))


@pytest.mark.parametrize(
    ("a", "b", "tolerance"),
    [
        ([1.5, math.nan], [1.5, math.nan], (0, 0)),
        ([2.5, 3.5, 1e-17], [2.5, 3.5, -2e-16], (1e-15, 1e-14)),
        ([1e-16], [3e-16], (0, 1e-14)),
        ([2.0**24], [2.0**24 + 2], (1e-6, 10)),
    ],
)
def test_zeros_residuals_and_large_floats_get_a_tolerance(a, b, tolerance):
    assert fair_tolerance([(a, b)]) == tolerance


@pytest.mark.parametrize(
    ("b", "reason"),
    [([1001.0, 0.5], "label"), ([1000.0, math.nan], "NaN"), ([1000.0, 7.5], "more than rounding")],
)
def test_no_tolerance_covers_more_than_rounding(b, reason):
    with pytest.raises(NoToleranceError, match=reason):
        fair_tolerance([([1000.0, 0.5], b)])
