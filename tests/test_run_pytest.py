"""A test suite as the job, and a notebook."""

import json
import os
import sys
from pathlib import Path

import pytest
from run_support import fingerprint_of, job
from support import make_environment

import envdiff
from envdiff.jobs.launcher import Job, launch

SUITE = """
    import math, time, pytest

    def test_hour():
        hour = time.localtime(0).tm_hour
        assert math.sqrt(hour) == 0

    @pytest.mark.parametrize("case", [1, "postgres://me:hunter2@db/x"])
    def test_cases(case): pass

    @pytest.mark.skip
    def test_skipped(): pass

    @pytest.mark.xfail
    def test_known(): assert False

    @pytest.fixture
    def broken():
        yield
        raise OSError

    def test_teardown(broken): pass
"""
OUTCOMES = {
    "test_it.py::test_hour": "passed",
    "test_it.py::test_cases[1]": "passed",
    "test_it.py::test_cases[#1]": "passed",
    "test_it.py::test_skipped": "skipped",
    "test_it.py::test_known": "xfailed",
    "test_it.py::test_teardown": "error",
}


def suite(*flags, zone="UTC"):
    job(SUITE, "test_it.py")
    variables = {"TZ": zone, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [os.path.join(os.path.dirname(sys.executable), "pytest"), *flags]
    return fingerprint_of(launch(Job(command, variables, quiet=True)))


def test_a_test_that_fails_on_one_side_is_named_with_its_first_differing_call():
    a, b = suite(), suite(zone="Asia/Tokyo")
    assert a.evidence["tests"] == OUTCOMES and "hunter2" not in a.to_json()
    [test] = envdiff.compare(a, b).tests
    assert test[:3] == ("test_it.py::test_hour", "passed", "failed")
    assert test.first_divergence["file"] == "test_it.py" and test.first_divergence["line"] in (5, 6)


@pytest.mark.slow
def test_order_and_durations_do_not_count_under_xdist():
    a, b = (suite("-p", "xdist.plugin", "-n", "2") for _ in range(2))
    assert a.evidence["tests"] == OUTCOMES
    report = envdiff.compare(a, b)
    assert (report.tests, report.findings, report.symptoms) == ([], [], [])


@pytest.mark.slow
@pytest.mark.parametrize(("cell", "unseeded"), [("1", []), ("random.random()", ["python"])])
def test_what_a_kernel_draws_as_it_starts_is_not_the_notebook_s_doing(jupyter, cell, unseeded):
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [{**code, "source": f"import random; {cell}"}]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    Path("n.ipynb").write_text(json.dumps(notebook))
    command = [str(jupyter), "-m", "nbconvert", "--to", "notebook", "--execute", "n.ipynb"]
    record = fingerprint_of(launch(Job(command, {"HOME": os.getcwd()}, quiet=True)))
    assert record.evidence["exit_status"] == 0
    assert record.evidence["unseeded"] == unseeded


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    return make_environment(tmp_path_factory.mktemp("jupyter"), "nbconvert", "ipykernel")
