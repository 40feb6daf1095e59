"""What a job executed and read decides the ranking. Every run here is real."""

import platform
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support import cli

from envdiff import compare, load

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="varies x86's kernels"
)
A = {"OPENBLAS_CORETYPE": "Haswell", "OMP_NUM_THREADS": "2", "TZ": "UTC"}
B = {"OPENBLAS_CORETYPE": "Nehalem", "OMP_NUM_THREADS": "1", "TZ": "Asia/Tokyo"}
START = "import os, time, numpy as np\nx = np.random.default_rng(0).random((6, 6))\n"
PRODUCT = "print((x @ x @ x).tolist())\n"
# As if these had been installed and imported too.
BYSTANDERS = {"scikit-learn": ("1.2.2", "1.4.2"), "transformers": ("4.53.0", "4.54.0")}


def run(name, variables, *flags):
    done = cli("run", *flags, "-o", name, "--", sys.executable, "job.py", env=variables)
    assert done.returncode == 0, done.stderr
    return load(name)


def with_bystanders(fingerprint, side):
    facts = {f"package.{name}": versions[side] for name, versions in BYSTANDERS.items()}
    evidence = {
        **fingerprint.evidence,
        "imported": [*fingerprint.evidence["imported"], *BYSTANDERS],
    }
    return replace(fingerprint, facts=fingerprint.facts | facts, evidence=evidence)


def report(code, a=A, b=B, between=lambda: None, flags=()):
    Path("job.py").write_text(START + code)
    first = run("a.json", a, *flags)
    between()
    return compare(with_bystanders(first, 0), with_bystanders(run("b.json", b, *flags), 1))


def test_the_kernel_that_ran_is_first_and_all_else_is_cleared_with_its_reason():
    found = report(PRODUCT)
    first, *others = found.findings
    assert (first.key, first.evidence, found.tied) == ("env.OPENBLAS_CORETYPE", "measured", [])
    assert first.score > 0.8 and found.scores_are_chances
    assert found.opening[-1] == "It ran in OpenBLAS, whose kernel is Haswell on A and Nehalem on B."
    assert found.next.startswith("envdiff pin --to x86-64-v2")
    reasons = {finding.key: finding.cleared for finding in others}
    assert "too little work" in reasons["env.OMP_NUM_THREADS"]
    assert "last bits" in reasons["env.TZ"]
    assert reasons["package.scikit-learn"] == "none of its code ran at job.py:3"
    assert "KMeans" not in found.to_json() and "Qwen" not in found.to_json()


def test_the_same_two_machines_get_another_cause_for_another_job():
    found = report("print(time.mktime((2020, 1, 1, 0, 0, 0, 0, 1, 0)) / 7e9)\n")
    assert found.findings[0].key == "env.TZ"
    assert next(f for f in found.findings if f.key == "env.OPENBLAS_CORETYPE").cleared


def test_a_call_that_differs_blames_nothing_where_the_results_agree():
    found = report("print(round(float((x @ x @ x).sum()), 3))\n")
    assert (found.drift, found.opening, found.scores_are_chances) == (False, [], False)
    assert found.verdict != "high"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print(np.loadtxt('data.csv').sum())\n", "file.data.csv"),
        ("print(x.sum() * float(os.environ['SCALE']))\n", "env.SCALE"),
    ],
)
def test_what_the_job_read_is_first_even_after_a_product_that_rounds_otherwise(code, cause):
    Path("data.csv").write_text("1.5\n2.5\n")
    found = report(
        PRODUCT + code,
        A | {"SCALE": "2"},
        B | {"SCALE": "3"},
        lambda: Path("data.csv").write_text("1.5\n3.5\n"),
    )
    assert found.findings[0].key == cause


def test_a_variable_that_fed_nothing_does_not_hide_the_kernel():
    found = report("os.environ['VERBOSE']\n" + PRODUCT, A | {"VERBOSE": "0"}, B | {"VERBOSE": "1"})
    assert [finding.key for finding in found.findings[:1]] == ["env.OPENBLAS_CORETYPE"]
    assert "env.VERBOSE" in found.differences


CHAOS = """
rate = 3.9 if os.environ["MODE"] == "fast" else RATE
y = x @ x @ x / 20
for step in range(400):
    y = rate * y * (1 - y)
print(y.tolist())
"""


@pytest.mark.parametrize(("rate", "cause"), [("3.9", "env.OPENBLAS_CORETYPE"), ("3.8", "env.MODE")])
def test_a_variable_is_blamed_for_a_jump_and_not_for_rounding_that_grows(rate, cause):
    found = report(CHAOS.replace("RATE", rate), A | {"MODE": "fast"}, B | {"MODE": "slow"})
    assert max(symptom.max_relative_error for symptom in found.symptoms) > 0.01
    assert found.findings[0].key == cause


def test_without_calls_nothing_is_measured_and_no_advice_names_a_function():
    found = report(PRODUCT, flags=["--no-calls"])
    assert not any(f.evidence == "measured" or "KMeans" in f.why + f.next for f in found.findings)
