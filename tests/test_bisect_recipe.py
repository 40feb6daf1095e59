"""A call that is saved as source gives what it gave, and is cut down as asked."""

import math
import operator
from datetime import datetime, timedelta
from pathlib import Path

import numpy
import pytest

from envdiff.agent.recorder.reproducer import save
from envdiff.bisect.recipe import Recipe, Variant

X = numpy.asfortranarray(1 / numpy.arange(1, 129, dtype="float32").reshape(64, 2))


def replayed(variant=None):
    recipe, names = Recipe(Path()), {}
    exec(recipe.source(variant or recipe.whole), names)
    return names


@pytest.mark.parametrize(
    ("function", "arguments", "keywords"),
    [
        (operator.matmul, (X.T, X), {}),
        (operator.pow, (-1.5, 2), {}),
        (X.sum, (), {"axis": 0, "dtype": numpy.float64}),
        (numpy.linalg.norm, (X, math.inf), {}),
        (numpy.exp, (numpy.float32(0.1),), {}),
        (numpy.ma.mean, (numpy.ma.masked_less(X, 0.1),), {}),
        (numpy.random.default_rng(1).normal, (), {"size": 3}),
        (numpy.random.RandomState(1).rand, (3,), {}),
        (numpy.polynomial.Polynomial([1.0, 0.1]), (X,), {}),
        (sum, ([0.1] * 100,), {}),
        (datetime.fromtimestamp, (1e9,), {}),
        (operator.add, (datetime(2020, 1, 1), timedelta(1)), {}),
    ],
)
def test_the_same_result_without_the_job(function, arguments, keywords):
    save(".", function, arguments, keywords)
    result, expected = replayed()["result"], function(*arguments, **keywords)
    assert type(result) is type(expected)
    assert numpy.array_equal(result, expected)


@pytest.mark.parametrize(
    "argument", [lambda x: x, "postgres://app:secret@db", "/etc/hosts", (x for x in "a")]
)
def test_the_users_code_files_and_servers_are_never_saved(argument):
    with pytest.raises(TypeError):
        save(".", repr, [argument], {})
    assert not list(Path().glob("*.json"))


def test_fewer_rows_and_generated_data_keep_type_and_order():
    save(".", numpy.sum, [X], {})
    rows = Recipe(Path()).fewer_rows(4)
    cut, generated = (replayed(Variant(rows.lengths, kind))["x0"] for kind in (False, True))
    assert numpy.array_equal(cut, X[:4])
    assert (generated.shape, generated.dtype, generated.flags.f_contiguous) == (
        (4, 2),
        X.dtype,
        True,
    )
    assert not numpy.isin(generated, X).any()
