"""Models under wrappers and on several ranks, and those of other frameworks."""

import json
import os
from pathlib import Path

import pytest
from support import cli, compare_files, loaded, make_environment
from test_trace_torch import JOBS, run_job

from envdiff.model.fingerprint import from_document
from envdiff.ranking import rank


def trace_alone(path):
    document = json.loads(Path(path).read_text())
    facts = {key: value for key, value in document["facts"].items() if key.startswith("trace.")}
    return loaded(facts, evidence={k: v for k, v in document["evidence"].items() if "trace" in k})


@pytest.fixture(scope="module")
def deployed(torch_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployed")

    def run(*arguments):
        file = folder / f"{'-'.join(arguments)}.json"
        if not file.exists():
            job = torch_python, JOBS / "deployed.py", *arguments
            done = cli("run", "--trace", "-o", file, "--", *job, cwd=folder)
            assert done.returncode == 0, done.stderr
        return trace_alone(file)

    return run


@pytest.mark.slow
@pytest.mark.parametrize("wrapper", ["ddp", "fsdp2", "fsdp1", "compiled-ddp"])
def test_a_wrapped_model_aligns_with_the_bare_one(deployed, wrapper):
    bare, wrapped = deployed("bare"), deployed(wrapper)
    assert rank(bare, wrapped).drift is rank(wrapped, bare).drift is False
    for trace in (wrapped.evidence["trace"], *wrapped.evidence["other_traces"]):
        assert weights_in(trace) == weights_in(bare.evidence["trace"])


def weights_in(trace):
    sites = ((trace["sites"][site], step, sketch) for site, step, sketch in trace["events"])
    return {
        (*trace["modules"][module][:3], slot, step, trace["sketches"][sketch][0])
        for (module, kind, slot, _), step, sketch in sites
        if kind == "weights"
    }


@pytest.mark.slow
@pytest.mark.parametrize("wrapper", ["ddp", "fsdp2"])
def test_the_first_rank_that_differs_is_named(deployed, wrapper):
    for reference in (deployed("bare"), deployed(wrapper)):
        first = rank(reference, deployed(wrapper, "1")).first_divergence
        found = [first[field] for field in ("rank", "model", "name", "step", "fault")]
        assert found == [1, "Net", "blocks.1.norm", 0, "normalisation"]


@pytest.mark.slow
@pytest.mark.parametrize("wrapper", ["bare", "ddp", "fsdp2"])
def test_a_trace_of_the_first_release_compares_and_invents_no_drift(deployed, wrapper):
    stored = json.loads((JOBS / "first-release.json").read_text())
    report = rank(from_document(stored[wrapper]), deployed(wrapper, "exact"))
    assert report.drift is (False if wrapper == "bare" else None)  # it holds one rank
    assert "identical" in report.measured[0]


@pytest.fixture(scope="module")
def jax_python(tmp_path_factory):
    python = os.environ.get("ENVDIFF_TEST_JAX_PYTHON")
    return python or make_environment(tmp_path_factory.mktemp("jax"), "jax", "flax", "keras")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("package", "cases"),
    [
        (
            "keras",
            {
                "keras_call:normalisation": ("block.norm", "normalisation"),
                "keras_call:weights": ("block.dense", "weights"),
                "keras_fit:optimiser": ("Sequential", None),
            },
        ),
        (
            "flax",
            {
                "linen:normalisation": ("block.norm", "normalisation"),
                "linen:weights": ("block.dense", "weights"),
                "nnx:normalisation": ("layers.0.norm", "normalisation"),
                "nnx:weights": ("layers.0.dense", "weights"),
            },
        ),
    ],
)
def test_other_frameworks_are_traced_by_layer(jax_python, package, cases):
    references = {case: case.partition(":")[0] + ":" for case in cases}
    arguments = package, *cases, *{*references.values()}
    traces = run_job(jax_python, "layers.py", *arguments, KERAS_BACKEND="jax")
    for case, expected in cases.items():
        sides = traces[references[case]], traces[case]
        first = rank(*map(from_document, sides)).first_divergence
        assert (first["name"], first["fault"]) == expected
        assert not traces[case]["evidence"]["trace"]["errors"]


JAX_JOB = """
import sys, envdiff, jax, jax.numpy as jnp

def loss(x):
    envdiff.watch("inside", x)
    return (x * x).sum()

x = jnp.linspace(1, 2, 500)
envdiff.watch("half", x.astype(jnp.bfloat16))
envdiff.watch("key", jax.random.key(0))
jax.vmap(loss)(x)
envdiff.watch("gradient", {"w": jax.jit(jax.grad(loss))(x * float(sys.argv[1]))})
"""


@pytest.mark.slow
def test_a_jax_job_without_envdiff_installed(jax_python):
    Path("job.py").write_text(JAX_JOB)
    for file, scale in (("a.json", 1), ("b.json", 1.001)):
        assert cli("run", "--trace", "-o", file, "--", jax_python, "job.py", scale).returncode == 0
    first = compare_files("a.json", "b.json")["first_divergence"]
    assert (first["name"], first["tensor"], first["line"]) == ("gradient", "w", 12)
