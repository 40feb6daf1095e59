"""Real changes of behaviour: whether a trace names the layer and the kind of each.

    python -m benchmarks.mutations.real --python ENVIRONMENT_WITH_TORCH/bin/python

It installs releases of transformers in a folder of its own. The cases and their answers were
written down, from the releases' source and the reports, before any was run. Labels are
model-labelled. No weight is fitted on them, but two rules about signs were
added after gpt2_unscaled got a confident wrong answer, so only the first score was blind.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from uv import find_uv_bin

from benchmarks.mutations.trials import run_module
from envdiff.model.fingerprint import from_document
from envdiff.ranking import rank


class Change(NamedTuple):
    job: str
    before: str
    after: str
    layer: str
    kind: str


CHANGES = (
    Change("rope_theta", "4.32.1", "4.33.3", "model.layers.0.self_attn.rotary_emb", "position"),
    Change("gemma_gelu", "4.38.1", "4.39.3", "model.layers.0.mlp.act_fn", "activation"),
    Change("gemma_norm", "4.38.1", "4.39.3", "model.layers.0.input_layernorm", "precision"),
    Change("rope_autocast", "4.38.1", "4.39.3", "model.layers.0.self_attn.rotary_emb", "precision"),
    Change("bert_sdpa", "4.40.2", "4.41.2", "bert.encoder.layer.0.attention.self", "kernel"),
    Change("gemma2_windows", "4.42.1", "4.42.4", "model.layers.0", "masking"),
    Change("gpt2_unscaled", "4.41.2", "4.45.2", "transformer.h.0.attn", "scale"),
    Change("hybrid_cache", "4.51.3", "4.52.4", "model.layers.0.self_attn", "cache"),
    Change("adamw", "4.40.2", "4.52.4", "0", "optimiser"),
    Change("sdpa_dropout", "4.40.2:reported", "4.40.2", "1", "dropout"),
)


def install(folder, *requirements):
    if not folder.exists():
        command = [find_uv_bin(), "pip", "install", "--quiet", "--target", folder, *requirements]
        subprocess.run(command, check=True)
    return str(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", required=True, help="one with torch, and without transformers")
    parser.add_argument("--releases", help="a folder that keeps the releases for the next run")
    options = parser.parse_args()
    traces = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.releases or scratch)
        for side in sorted({side for change in CHANGES for side in change[1:3]}):
            version, _, variant = side.partition(":")
            release = install(
                folder / version, "--python", options.python, f"transformers=={version}"
            )
            jobs = [change.job for change in CHANGES if side in change[1:3]]
            command = options.python, "benchmarks.mutations.real_jobs", variant, *jobs
            traces[side] = json.loads(run_module(*command, PYTHONPATH=release))
    layers = kinds = 0
    for change in CHANGES:
        report = rank(*(from_document(traces[side][change.job]) for side in change[1:3]))
        first = report.first_divergence or {}
        layers += first.get("name") == change.layer
        kinds += first.get("fault") == change.kind
        print(f"{change.job}: {change.kind} in {change.layer}", *report.opening, sep="\n    ")
    print(f"right layer {layers} of {len(CHANGES)}, right kind {kinds} of {len(CHANGES)}")
    return 0 if layers >= 9 and kinds >= 7 else 1


if __name__ == "__main__":
    sys.exit(main())
