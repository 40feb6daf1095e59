"""A call that is saved as source gives what it gave, and is cut down as asked."""

import math
import operator
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

import numpy
import pytest
from support import make_environment

import envdiff
from envdiff.agent.recorder.reproducer import remember, save
from envdiff.bisect.recipe import Variant, saved_recipes

X = numpy.asfortranarray(1 / numpy.arange(1, 129, dtype="float32").reshape(64, 2))


def replayed(variant=None):
    recipe, names = saved_recipes(Path())[0], {}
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


@pytest.mark.parametrize("keywords", [{"api_key": "abc"}, {"options": {"password": "abc"}}])
def test_a_secret_is_never_saved(keywords):
    with pytest.raises(TypeError):
        save(".", dict, [], keywords)


def test_a_matrix_and_its_transpose_stay_one():
    save(".", operator.matmul, (X.T, X), {})
    names = replayed()
    assert numpy.shares_memory(names["x0"], names["x1"])


def made(function, *arguments, nanoseconds=0):
    remember(function, arguments, {}, result := function(*arguments), nanoseconds)
    return result


def test_an_object_is_made_as_the_job_made_it_and_failing_that_by_its_state():
    line = made(numpy.poly1d, [1.0, 0.1])
    made(line.__setitem__, 0, 0.3)
    made(line.__getitem__, 0)
    save(".", line, [2.0], {})
    first, second = (recipe.source(recipe.whole) for recipe in saved_recipes(Path()))
    assert first.splitlines()[2:] == [
        "subject = numpy.poly1d([1.0, 0.1])",
        "subject.__setitem__(0, 0.3)",
        "result = subject(2.0)",
    ]
    assert "restore(" in second


def test_a_slow_step_is_never_made_again():
    save(".", made(numpy.poly1d, [1.0, 0.1], nanoseconds=10**11), [2.0], {})
    (recipe,) = saved_recipes(Path())
    assert "restore(" in recipe.source(recipe.whole)


# Each line is a callee and its arguments. Layouts and labels must come back, as well as the bits.
ROUND_TRIP = """
import pathlib, sys, numpy
sys.path.append(sys.argv[1])
from envdiff.agent.recorder import reproducer, variants
from envdiff.bisect.recipe import saved_recipes
def made(function, *arguments):
    reproducer.remember(function, arguments, {}, result := function(*arguments), 0)
    return result
def shown(value):
    leaves = [variants._describe(leaf) for _, leaf in variants._leaves("result", value)]
    return type(value), repr(value).partition(" at 0x")[0], leaves
x = 1 / numpy.arange(1.0, 25).reshape(6, 4)
exec(sys.argv[2])
for line in sys.argv[3].strip().splitlines():
    function, *arguments = eval(line + ",")
    reproducer.save(".", function, arguments, {})
    for recipe in saved_recipes(pathlib.Path()):
        exec(source := recipe.source(recipe.whole), names := {})
        assert shown(names["result"]) == shown(function(*arguments)), source
        assert "._C" not in source, source
"""


def round_trip(python, setup, calls):
    command = [python, "-B", "-c", ROUND_TRIP, Path(envdiff.__path__[0]).parent, setup, calls]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_sparse_matrices_and_images():
    setup = "from scipy import sparse; from PIL import Image; i = Image.fromarray(x.astype('f'))"
    calls = """
        sparse.csr_matrix(x).dot, x.T
        sparse.csc_array(x).sum, 0
        sparse.coo_array(([0.1, 0.2, 0.3], ([1, 0, 1], [0, 0, 0]))).copy
        sparse.lil_matrix(x).mean
        i.resize, (3, 3), Image.Resampling.LANCZOS
        i.convert("RGB").rotate, 10
        i.convert("L").convert("CMYK").resize, (2, 2)
    """
    round_trip(sys.executable, setup, calls)


@pytest.mark.slow
@pytest.mark.parametrize("pandas", ["pandas==2.2.3", "pandas>=3"])
def test_tables_and_estimators(pandas):
    setup = (
        "import pandas as p; from sklearn import linear_model, pipeline, preprocessing\n"
        "days = p.date_range('2020-03-01', periods=6, tz='Europe/Paris', name='day')\n"
        "kinds = p.Categorical([*'abbaba'], [*'bac'], True)\n"
        "t = p.DataFrame({'x': x[:, 0], 'k': kinds, 'n': p.array([1, None] * 3), 'd': days})\n"
        "steps = made(preprocessing.StandardScaler), made(linear_model.Ridge, 0.5)"
    )
    calls = """
        p.DataFrame(x, days, [*'abcd']).cumsum
        p.Series(x[:, 0], days.tz_localize(None).to_period('D'), name='s').std
        t.sort_values, 'k'
        t.set_index(['k', 'd']).cumsum
        t.assign(w=[*'uvwxyz']).copy
        p.Series(x[:, 0], days).shift, 1, p.Timedelta('1h')
        days[0].__add__, p.Timedelta('60D')
        made(t.x.rolling, 2).std
        linear_model.Ridge(0.5).fit(x, x[:, 0]).predict, x
        made(made(pipeline.make_pipeline, *steps).fit, x, x[:, 0]).predict, x
    """
    round_trip(make_environment("env", pandas, "scikit-learn"), setup, calls)


def test_tensors_and_layers(torch_python):
    setup = "import torch; from torch import nn; t = torch.tensor(x).float()"
    calls = """
        torch.matmul, t.T, t
        t.bfloat16().sum, 0
        t.reshape(2, 3, 4).permute(2, 0, 1).stride
        t.to, torch.float16
        torch.tensor(0.5).exp
        nn.functional.linear, t, nn.Parameter(t)
        nn.functional.softmax, t.clone().requires_grad_(), 1
        nn.Linear(4, 2), t
        made(nn.Sequential, made(nn.Linear, 4, 2), made(nn.Dropout)).eval(), t
    """
    round_trip(torch_python, setup, calls)


def test_fewer_rows_and_generated_data_keep_type_and_order():
    save(".", numpy.sum, [X], {})
    rows = saved_recipes(Path())[0].fewer_rows(4)
    cut, generated = (replayed(Variant(rows.lengths, kind))["x0"] for kind in (False, True))
    assert numpy.array_equal(cut, X[:4])
    assert (generated.shape, generated.dtype, generated.flags.f_contiguous) == (
        (4, 2),
        X.dtype,
        True,
    )
    assert not numpy.isin(generated, X).any()
