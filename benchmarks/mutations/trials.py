"""Running pairs of jobs, and holding what envdiff says against where the fault was put."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from envdiff.model.fingerprint import Fingerprint
from envdiff.ranking import rank

ROOT = Path(__file__).parent.parent.parent

_ANY_MODEL = {
    "weight_one_ulp": 10,
    "weight_nudged": 8,
    "weight_nudged_later": 3,
    "layer_in_bfloat16": 8,
    "layer_output_in_float16": 6,
    "epsilon": 8,
    "activation": 4,
    "code_between_modules": 5,
    "preprocessing_in_float16": 4,
    "backward_in_bfloat16": 4,
    "clean": 15,
}
PLANS = {
    "distilgpt2": {**_ANY_MODEL, "attention_kernel": 6, "eager_attention": 2},
    "resnet-50": _ANY_MODEL,
    "small": {**_ANY_MODEL, "attention_kernel": 6},
}
"""How many pairs of each kind."""

SWITCHES = {
    "ATEN_CPU_CAPABILITY": "default",
    "ONEDNN_MAX_CPU_ISA": "SSE41",
    "MKL_CBWR": "COMPATIBLE",
    "OMP_NUM_THREADS": "2",
}


class Trial(NamedTuple):
    subject: str
    fault: str
    expected: dict | None
    """None for a pair that is clean."""
    found: dict | None
    drift: bool | None
    top_finding: str | None = None

    @property
    def located(self):
        return bool(self.found) and all(self.found[k] == v for k, v in self.expected.items())


def _run(command, variables=None):
    environment = {k: v for k, v in os.environ.items() if k not in SWITCHES}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(ROOT / "src")])
    environment |= {"OMP_NUM_THREADS": "1", **(variables or {})}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def _job(python, subject, mode, *cases):
    return [python, "-m", "benchmarks.mutations.job", subject, mode, *cases]


def forked_trials(python, subject, plan, first_seed=0):
    """Many pairs for one load of the model, with the real tracer and the real ranking."""
    pairs = [(fault, first_seed + n) for fault, count in plan.items() for n in range(count)]
    cases = [f"{fault}:{seed}:{side}" for fault, seed in pairs for side in "ab"]
    runs = list(map(json.loads, _run(_job(python, subject, "forked", *cases)).splitlines()))
    for (fault, _), a, b in zip(pairs, runs[::2], runs[1::2], strict=True):
        report = rank(*(Fingerprint(run["facts"], evidence=run["evidence"]) for run in (a, b)))
        yield Trial(subject, fault, b["expected"], report.first_divergence, report.drift)


def command_trials(python, subject, faults, switches, seed=0):
    """Pairs that go through ``envdiff run --trace`` and ``envdiff compare``, as a user's do."""
    envdiff = [sys.executable, "-m", "envdiff"]
    unchanged = f"clean:{seed}:a"
    with tempfile.TemporaryDirectory() as folder:
        a, b = Path(folder, "a.json"), Path(folder, "b.json")

        def record(file, case, variables=None):
            job = _job(python, subject, "plain", case)
            printed = _run([*envdiff, "run", "--trace", "-o", file, "--", *job], variables)
            return json.loads(printed.splitlines()[-1])

        def trial(fault, expected):
            compare = [*envdiff, "compare", a, b, "--format", "json", "--fail-on", "never"]
            report = json.loads(_run(compare))
            traced = any(symptom["key"].startswith("trace.") for symptom in report["symptoms"])
            top = next((finding["key"] for finding in report["findings"]), None)
            return Trial(subject, fault, expected, report["first_divergence"], traced, top)

        def whole(variables=None):
            return json.loads(_run(_job(python, subject, "whole", unchanged), variables))

        record(a, unchanged)
        for fault in faults:
            yield trial(fault, record(b, f"{fault}:{seed}:b"))
        reference = whole() if switches else None
        for name in switches:
            variables = {name: SWITCHES[name]}
            # A switch that changes no bit on this processor makes a clean pair.
            pairs = zip(reference, whole(variables), strict=True)
            first = next((mine[0] for mine, other in pairs if mine != other), None)
            record(b, unchanged, variables)
            yield trial(name, first and {"name": first, "kind": "forward", "step": 0})
