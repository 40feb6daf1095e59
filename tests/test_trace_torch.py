"""The tracer in real torch jobs, with the real ranking."""

import json
import os
import subprocess
from pathlib import Path
from typing import get_args

import pytest
from support import ROOT, cli, compare_files

from benchmarks.mutations.trials import trials
from envdiff.agent.recorder.trace.sketch import Sketch
from envdiff.measure.trace.events import relative_error
from envdiff.measure.trace.faults import diagnose
from envdiff.model.fingerprint import from_document
from envdiff.model.report import Fault
from envdiff.ranking import rank

JOBS = Path(__file__).parent / "trace_jobs"


def run_job(python, script, *arguments, **variables):
    environment = {**os.environ, "PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'src'}", **variables}
    command = [python, JOBS / script, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def stories(torch_python):
    return run_job(torch_python, "stories.py")


def report_on(pair):
    return rank(*map(from_document, pair))


@pytest.mark.slow
@pytest.mark.parametrize("group", ["eager", "compiled"])
def test_tracing_changes_no_result_warning_graph_or_random_stream(torch_python, group):
    plain, traced = (run_job(torch_python, "harmless.py", group, m) for m in ("plain", "traced"))
    traces = {name: job.pop("trace") for name, job in traced.items()}
    assert {job.pop("trace") for job in plain.values()} == {None}
    assert traced == plain
    assert all(trace["events"] for trace in traces.values())
    failed = {name for name, trace in traces.items() if trace["errors"]}
    assert failed <= {"an_unreadable_tensor"}


@pytest.mark.parametrize(
    ("story", "name", "kind", "step", "words"),
    [
        ("learning_rate", "0", "weights", 1, "starts in the update"),
        ("last_update", "0", "weights", 3, "The fault is one of optimiser"),
        ("late_input", "Sequential", "input", 3, "preprocessing"),
        ("unseen_write_to_large_weights", "2", "weights", 1, 'in "weight"'),
        ("nans", "1", "forward", 0, "NaNs first appear in the forward pass of 1 at step 0, in B"),
        ("dead_units", "0", "weights", 0, "appear in the forward pass of 1 (activation)"),
        ("amplified", "Sequential", "input", 0, "grows most in the forward pass of 2 "),
        ("called_through_a_method", "decoder.2", "weights", 0, "at step 9"),
        ("transform_module", "Upsample", "input", 0, "as Upsample prepares it"),
        ("second_model", "1", "forward", 0, "Sequential#2"),
        ("after_the_traced_steps", "loss", "watch", 11, "past its traced steps"),
    ],
)
def test_the_first_divergence(stories, story, name, kind, step, words):
    report = report_on(stories[story])
    first = report.first_divergence
    assert (report.drift, first["name"], first["kind"], first["step"]) == (True, name, kind, step)
    assert words in " ".join([*report.opening, *report.measured])


@pytest.mark.parametrize(
    "story",
    [
        "racing_threads",
        "checkpointed",
        "thread_count_and_layout",
        "numpy_or_torch",
        "long_and_equal",
        "equal_updates_by_other_optimisers",
    ],
)
def test_equal_values_raise_no_alarm(stories, story):
    report = report_on(stories[story])
    assert (report.drift, report.first_divergence) == (False, None)
    assert "structure" not in " ".join(report.measured)


@pytest.mark.parametrize(
    ("story", "words"),
    [
        ("late_drift", "Sequential agree for 24 calls, and differ by call 28"),
        ("ragged_result", "Apply differ by call 1,"),
        ("drift_in_a_full_trace", "Sequential differ by call 1,"),
        ("drift_in_a_module_made_anew", "Tanh#more agree for 10 calls, and differ by call 12"),
    ],
)
def test_drift_after_the_traced_steps_is_drift(stories, story, words):
    report = report_on(stories[story])
    assert report.drift is True
    assert words in report.measured[0]


@pytest.mark.parametrize(
    ("story", "words"),
    [
        ("more_steps", "A called Sequential 20 times, and B 21"),
        ("more_updates", "A called Sequential 2 times, and B 3"),
        ("update_of_fewer_weights", "only one side's last update"),
        ("unreadable_result", "what Apply returned"),
        ("result_under_another_name", "what Apply returned"),
        ("under_a_transform", "torch.func"),
    ],
)
def test_what_the_trace_does_not_cover_is_not_called_the_same(stories, story, words):
    report = report_on(stories[story])
    assert report.drift is None
    assert any(words in gap.reason for gap in report.not_compared)


def test_a_trace_without_the_last_update_still_compares(stories):
    new = stories["last_update"][0]
    trace = {name: rows for name, rows in new["evidence"]["trace"].items() if name != "updates"}
    report = report_on([{**new, "evidence": {"trace": trace}}, new])
    assert report.drift is False
    assert "structure" not in " ".join(report.measured)


def test_only_harmless_settings_are_kept(stories):
    settings = stories["secretive_settings"][0]["evidence"]["trace"]["settings"]
    assert dict(settings[0]) == {"training": "True", "eps": "0.25"}


def test_the_jobs_own_line_is_named(stories):
    first = report_on(stories["second_model"]).first_divergence
    line = (JOBS / "stories.py").read_text().splitlines()[first["line"] - 1]
    assert (Path(first["file"]).name, line.strip()) == ("stories.py", "model(torch.ones(1, 8))")


def test_error_by_depth_is_in_the_order_of_execution(stories):
    depth = report_on(stories["second_model"]).error_by_depth[-5:]
    assert [point["name"] for point in depth] == ["Sequential#2", "0", "1", "2", "Sequential#2"]
    assert [point["error"] > 0 for point in depth] == [False, False, True, True, True]


def test_other_structures_are_stated(stories):
    longer, other = report_on(stories["extra_layer"]), report_on(stories["other_model"])
    assert longer.drift is False
    assert "2 tensors only in B, first in the input of 3" in " ".join(longer.measured)
    assert other.drift is None
    assert "A traced ReLU, and B traced Tanh" in " ".join(other.measured)


def test_an_endless_step_stays_within_the_size(stories):
    trace = stories["endless"][0]
    assert trace["evidence"]["trace"]["full"]
    assert len(from_document(trace).to_json()) < 2_100_000


def test_the_digest_sees_one_last_bit_and_any_reordering(stories):
    for case, digests in stories["digests"].items():
        assert len(set(digests)) == len(digests) == 8, case


def test_the_error_is_estimated_within_a_factor_of_three(stories):
    ratios = [relative_error(Sketch(*a), Sketch(*b)) / true for a, b, true in stories["errors"]]
    assert 1 / 3 < min(ratios) <= max(ratios) < 3


def test_the_whole_sketch_is_the_same_without_simd(torch_python, stories):
    story = "thread_count_and_layout"
    scalar = run_job(torch_python, "stories.py", story, ATEN_CPU_CAPABILITY="default")
    sketches = [side["evidence"]["trace"]["sketches"] for side in (scalar, *stories[story])]
    assert sketches[0] == sketches[1] == sketches[2]


@pytest.mark.slow
def test_seeded_faults_are_located_and_named(torch_python):
    found = list(trials(torch_python, ".", ["plain-decoder"], rounds=1))
    assert all(trial.detected == (trial.kind != "clean") for trial in found)
    assert [trial for trial in found if trial.detected and trial.located is False] == []
    named = [(trial.kind, diagnose(trial.signs)) for trial in found if trial.detected]
    right = [kind for kind, said in named if kind == (said.fault if said else "other")]
    assert set(right) == {*get_args(Fault), "other"}
    assert len(right) > 0.9 * len(named)


SWITCHED = """
import hashlib, torch
weights = torch.arange(64 * 64.0).view(64, 64) % 17 / 7
model = torch.nn.Sequential(torch.nn.ReLU(), torch.nn.LayerNorm(64), torch.nn.Softmax(-1))
model(weights)
for name, module in model.named_children():
    weights = module.forward(weights)
    print(name, hashlib.sha256(weights.detach().numpy()).hexdigest())
"""


@pytest.mark.slow
def test_a_real_kernel_switch_through_the_commands(torch_python):
    Path("job.py").write_text(SWITCHED)
    printed = []
    for file, capability in (("a.json", None), ("b.json", "default")):
        command = "run", "--trace", "-o", file, "--", torch_python, "job.py"
        printed.append(cli(*command, env={"ATEN_CPU_CAPABILITY": capability}).stdout.splitlines())
    differing = [a.split()[0] for a, b in zip(*printed, strict=True) if a != b]
    if not differing:
        pytest.skip("this processor's kernels give the same bits as the scalar ones")
    report = compare_files("a.json", "b.json")
    first = report["first_divergence"]
    assert (first["name"], first["fault"]) == (differing[0], "kernel")
    assert (first["file"], first["line"]) == ("job.py", 5)
    assert report["findings"][0]["key"] == "env.ATEN_CPU_CAPABILITY"


WITH_WORKERS = """
import sys
sys.modules["numpy"] = None
import torch
torch.manual_seed(0)
model = torch.nn.Linear(200, 200)
data = torch.rand(4, 200) + float(sys.argv[1])
for batch in torch.utils.data.DataLoader(data, batch_size=2, num_workers=1):
    model(batch).sum().backward()
"""


@pytest.mark.slow
def test_a_job_with_workers_and_without_numpy(torch_python):
    Path("job.py").write_text(WITH_WORKERS)
    for file, shift in (("a.json", 0), ("b.json", 1e-3)):
        done = cli("run", "--trace", "-o", file, "--", torch_python, "job.py", shift)
        assert done.returncode == 0, done.stderr
    first = compare_files("a.json", "b.json")["first_divergence"]
    assert (first["name"], first["kind"], first["step"]) == ("Linear", "input", 0)
    assert 5e-4 < first["error"] < 5e-3
