"""What the ranking makes of two traces."""

import json
from typing import get_args

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import loaded, pair

from envdiff.agent.recorder.trace import tracer
from envdiff.agent.recorder.trace.arrays import sketch_array
from envdiff.agent.recorder.trace.gather import add_traces
from envdiff.agent.recorder.trace.log import Log, Module
from envdiff.agent.shared.record import Record
from envdiff.knowledge.loader import load_yaml
from envdiff.measure.trace.faults import diagnose
from envdiff.measure.trace.names import component_of
from envdiff.model.report import Fault
from envdiff.ranking import rank

VALUES = numpy.random.default_rng(0).normal(size=500).astype("float32")
KINDS = ["input", "weights", "forward", "gradient"]
FACTS = {
    "package.torch": "2.5.1",
    "package.numpy": "2.1.0",
    "package.pillow": ["8.2.0", "9.0.0"],
    "env.ATEN_CPU_CAPABILITY": [None, "default"],
    "env.OPENBLAS_CORETYPE": [None, "Haswell"],
    "seed.torch": [0, 1],
    "package.rich": ["13.0.0", "14.0.0"],
}


def traced(facts, differs_at=None, error=0.0, name="layer"):
    pieces, record = [], Record()
    log = Log(pieces.append)
    for index, kind in enumerate(KINDS):
        changed = differs_at is not None and index >= KINDS.index(differs_at)
        module = log.module("Net", "" if kind == "input" else name, "Linear", "torchvision")
        log.called(module, {"eps": "0.1"})
        log.executed(module, 0, ("mul", (("1", "2"),), "float32"), changed + 0)
        log.record(module, kind, "0", 0, sketch_array(VALUES * (1 + error * changed)))
    log.add_result("Net", "", "0", "ff")
    log.flush(is_last=True)
    add_traces([(None, pieces)], record)
    return loaded({**facts, **record.facts}, evidence=record.evidence)


def report_on(differs_at, error, facts=FACTS):
    a, b = pair(facts)
    return rank(traced(a.facts), traced(b.facts, differs_at, error))


@pytest.mark.parametrize(
    ("differs_at", "error", "cause", "cleared"),
    [
        ("input", 1e-3, "package.pillow", "env.ATEN_CPU_CAPABILITY"),
        ("weights", 1.0, "seed.torch", "package.pillow"),
        ("forward", 2e-7, "env.ATEN_CPU_CAPABILITY", "env.OPENBLAS_CORETYPE"),
        ("gradient", 2e-7, "env.ATEN_CPU_CAPABILITY", "seed.torch"),
    ],
)
def test_the_place_picks_the_cause(differs_at, error, cause, cleared):
    report = report_on(differs_at, error)
    assert report.first_divergence["kind"] == differs_at
    assert report.findings[0].key == cause
    (sentence,) = [text for text in report.measured if "can reach that point" in text]
    assert cause in sentence
    assert cleared not in sentence
    assert "rich" not in sentence


@pytest.mark.parametrize(
    ("error", "fault", "cause"),
    [(2e-7, "kernel", "env.ATEN_CPU_CAPABILITY"), (0.5, "scale", "package.torchvision")],
)
def test_the_kind_of_fault_picks_the_cause(error, fault, cause):
    facts = {**FACTS, "package.torchvision": ["0.19.0", "0.20.0"]}
    report = report_on("forward", error, facts)
    assert (report.first_divergence["fault"], report.findings[0].key) == (fault, cause)
    assert report.first_divergence["fault_evidence"][0] in report.opening[1]


def test_a_sign_that_speaks_for_no_kind_names_no_fault():
    assert diagnose({"size.behaviour": "the error is large"}) is None


def test_dropout_that_is_switched_off_is_no_sign():
    def job(has_dropout):
        pieces, record = [], Record()
        log = Log(pieces.append)
        model, child = log.module("Net", "", "Net"), log.module("Net", "drop", "Dropout")
        if has_dropout:
            log.record(child, "input", "0", 0, sketch_array(VALUES), model)
            log.executed(child, 0, ("dropout", (("p", "0.1"), ("training", "False")), "float32"), 1)
            log.record(child, "forward", "0", 0, sketch_array(VALUES))
        log.record(model, "forward", "0", 0, sketch_array(VALUES + has_dropout))
        log.flush(is_last=True)
        add_traces([(None, pieces)], record)
        return loaded(record.facts, evidence=record.evidence)

    assert rank(job(True), job(False)).first_divergence["fault"] is None


@pytest.mark.parametrize("kept", [slice(0, 2), slice(0, None, 2)])
def test_a_trace_that_broke_off_proves_nothing(kept):
    sides = []
    for chosen in (slice(None), kept):
        pieces, record = [], Record()
        tracer.start(None, pieces.append)
        for name in "xyz":
            tracer.watch(name, 1.0)
        tracer.finish()
        add_traces([(None, pieces[chosen])], record)
        sides.append(loaded(record.facts, evidence=record.evidence))
    report = rank(*sides)
    assert report.drift is None
    assert "broke off" in report.not_compared[0].reason


def test_one_part_of_a_model_that_one_side_called_more_often_is_not_called_the_same():
    def job(tokens):
        pieces, record = [], Record()
        log = Log(pieces.append)
        log.record(log.module("Net", "head", "Linear"), "forward", "0", 0, sketch_array(VALUES))
        for part in [*["decoder"] * tokens, "head"]:
            log.add_result("Net", part, "0", "ff")
        log.flush(is_last=True)
        add_traces([(None, pieces)], record)
        return loaded(record.facts, evidence=record.evidence)

    assert rank(job(20), job(20)).drift is False
    assert rank(job(20), job(21)).drift is None


def test_a_package_that_defines_the_model_reaches_its_forward_pass():
    steps = {"package.torchvision": ["0.19.0", "0.20.0"], "package.pillow": ["10.4.0", "11.0.0"]}
    report = report_on("forward", 1e-3, steps)
    assert "Differences that can reach that point: package.torchvision." in report.measured


def test_without_a_suspect_it_says_where_to_look():
    report = report_on("weights", 1.0, {"package.torch": "2.5.1"})
    assert report.drift is True
    assert "missing seed" in " ".join(report.measured)


@pytest.mark.parametrize(("other", "drift"), [("sha256:1", False), ("sha256:2", True)])
def test_bare_digests(other, drift):
    report = rank(*pair({"trace.digest": ["sha256:1", other], "cpu.count": 2}))
    assert (report.drift, report.first_divergence, report.findings) == (drift, None, [])


@pytest.mark.parametrize(("results", "drift"), [("1", False), ("2", True), (None, None)])
def test_bare_digests_of_a_job_that_ran_on(results, drift):
    a, b = pair({"trace.digest": "sha256:1", "trace.results": ["1", results]})
    assert rank(a, b).drift is drift


def test_names_cannot_steer_a_terminal():
    a, b = (traced({}, at, 0.1, name="\x1b[2Jlayer") for at in (None, "forward"))
    report = rank(a, b)
    assert report.first_divergence["name"] == "\\x1b[2Jlayer"
    assert "\x1b" not in " ".join([*report.opening, *report.measured])


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@given(st.data())
def test_damaged_evidence_is_never_a_crash(data):
    a, b = traced({}), traced({}, "forward", 0.1)
    holder, key = b.evidence, "trace"
    for _ in range(data.draw(st.sampled_from([0, 1, 2, 3, 3, 3, 3]))):
        inner = holder[key]
        if inner and isinstance(inner, (dict, list)):
            keys = list(inner) if isinstance(inner, dict) else range(len(inner))
            holder, key = inner, data.draw(st.sampled_from(keys))
    holder[key] = data.draw(JUNK)
    b = loaded(b.facts, evidence=b.evidence)
    report = json.loads(rank(a, b).to_json(), parse_constant=pytest.fail)
    assert report["measured"]


@pytest.mark.parametrize(
    ("name", "type_name", "component"),
    [
        ("", "GPT2LMHeadModel", "model"),
        ("transformer.wte", "Embedding", "embedding"),
        ("transformer.h.0", "GPT2Block", "block"),
        ("transformer.h.0.ln_1", "LayerNorm", "normalisation"),
        ("transformer.h.0.attn", "GPT2Attention", "attention"),
        ("transformer.h.0.attn.c_attn", "Conv1D", "QKV projection"),
        ("transformer.h.0.attn.c_proj", "Conv1D", "attention"),
        ("transformer.h.0.mlp.c_proj", "Conv1D", "feed-forward"),
        ("transformer.h.0.mlp.act", "NewGELUActivation", "feed-forward"),
        ("lm_head", "Linear", "output head"),
        ("model.layers.3.self_attn.k_proj", "Linear", "QKV projection"),
        ("model.layers.3.self_attn.q_norm", "Qwen3RMSNorm", "normalisation"),
        ("encoder.layer.1.attention.self.query", "Linear", "QKV projection"),
        ("encoder.layer.1.output.dense", "Linear", "feed-forward"),
        ("encoder.block.0.layer.1.DenseReluDense.wi", "Linear", "feed-forward"),
        ("layers.0.linear1", "Linear", "feed-forward"),
        ("resnet.embedder.embedder.convolution", "Conv2d", "convolution"),
        ("layer1.0.bn2", "BatchNorm2d", "normalisation"),
        ("classifier.1", "Linear", "output head"),
        ("fc", "Linear", "output head"),
        ("fc1", "Linear", "linear"),
        ("odd", "Thing", "module"),
    ],
)
def test_components(name, type_name, component):
    assert component_of(Module("Net", name, type_name)) == component


def test_the_knowledge_is_consistent():
    knowledge, numbers = load_yaml("components.yaml"), load_yaml("weights.yaml")
    for weights in numbers["trace_stages"].values():
        assert weights.keys() == knowledge["causes"].keys()
        assert all(len(row) == 3 and max(map(abs, map(float, row))) < 1 for row in weights.values())
    assert numbers["trace_faults"].keys() == set(get_args(Fault))
    assert load_yaml("fault-weights.yaml").keys() == {*get_args(Fault), "other"}
    assert set().union(*numbers["trace_faults"].values()) <= knowledge["causes"].keys()
    roles = {role for cause in knowledge["causes"].values() for role in cause.get("roles", ())}
    assert roles <= load_yaml("roles.yaml").keys()
    assert set().union(*knowledge["components"]) == {"is", "type", "path", "name", "inside"}
