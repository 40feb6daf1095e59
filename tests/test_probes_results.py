import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from envdiff.agent.probes import inputs, results
from envdiff.agent.probes.results import digest, numbers, relative_error, sample


def estimate(a, b):
    return relative_error(sample(numbers(a)), sample(numbers(b)))


def test_the_inputs_are_splitmix64_with_and_without_numpy():
    assert inputs.fractions(1)[0] == (0xE220A8397B1DCDAF >> 11) / 2**53
    assert inputs.uniform(50, seed=3).tolist() == inputs.fractions(50, 3)


def test_the_inputs_are_those_of_version_1():
    """If this fails, every probe has changed: raise results.VERSIONS and rebuild the atlas."""
    everything = [inputs.table(), inputs.positive_definite(9), inputs.picture(), inputs.JPEG]
    assert (results.VERSIONS["probe."], digest(numbers(everything))) == (1, "6fe720c17cbf")


def test_a_probe_has_the_version_of_its_longest_prefix(monkeypatch):
    monkeypatch.setitem(results.VERSIONS, "probe.numpy.fft.", 2)
    assert results.version_of("probe.numpy.fft.float32") == 2
    assert results.version_of("probe.numpy.sum.float32") == 1


def test_types_shapes_and_the_sign_of_nan_are_not_drift():
    as_arrays = [np.array([[1, 2]], "int32"), np.float32(0.5), np.array([-math.nan])]
    assert digest(numbers(as_arrays)) == digest(numbers([1.0, (2, 0.5), math.nan]))
    assert numbers([np.array([1 + 2j]), "a"]) == [1, 2, 97]


@given(st.integers(0, 9_999))
def test_the_last_bit_of_any_one_element_shows_with_its_size(place):
    a = inputs.uniform(10_000) + 1
    b = a.copy()
    b[place] = np.nextafter(b[place], 9)
    assert digest(numbers(a)) != digest(numbers(b))
    assert estimate(a, b) == pytest.approx(2.0**-53, rel=0.01)


@pytest.mark.parametrize("size", [1e-13, 3e-7, 1e-2])
@pytest.mark.parametrize("share", [0.002, 0.05, 0.5, 1])
@pytest.mark.parametrize("bias", [0, 3])
def test_the_estimate_is_near_the_true_error(size, share, bias):
    a = inputs.noise(5000)
    b = a + size * (inputs.noise(5000, seed=1) + bias) * (inputs.uniform(5000, seed=2) < share)
    assert 0.1 < estimate(a, b) / (abs(a - b).max() / abs(a).max()) < 10


def test_gaps_and_infinities_do_not_hide_the_error():
    assert estimate([math.nan, math.inf, 2.0], [math.nan, math.inf, 2.5]) == pytest.approx(0.2)


@pytest.mark.parametrize(
    "other", [None, 3, [], "", "AAAA", "\N{SNOWMAN}", "/" * 128, sample([1.0])]
)
def test_a_sample_that_cannot_tell_gives_no_error(other):
    assert relative_error(sample([1.0, 2.0]), other) is None
