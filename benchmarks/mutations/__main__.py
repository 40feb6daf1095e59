"""Put seeded faults in small models, and score what the traces say of them.

    python -m benchmarks.mutations --python ENVIRONMENT_WITH_TORCH_AND_TRANSFORMERS/bin/python

Each architecture's kinds are scored with weights that were fitted on the others. Needs scipy.
"""

import argparse
import statistics
import sys
import tempfile
from collections import Counter
from typing import get_args

import yaml

from benchmarks.mutations.fit import fit
from benchmarks.mutations.trials import ROOT, trials
from envdiff.measure.trace.faults import diagnose
from envdiff.model.report import Fault

KINDS = get_args(Fault)
DEVELOPED_ON = ["plain-decoder", "torch-encoder", "gpt2", "llama", "bert", "vit", "resnet"]
HELD_OUT = ["gpt-neox", "distilbert", "convnext"]
"""No sign was written or changed after a look at their wrong answers."""
MIN_F1 = 0.9
WEIGHTS = ROOT / "src/envdiff/knowledge/fault-weights.yaml"
HEADER = "# How much each sign speaks for each kind of fault, in log-odds. Written by\n"
HEADER += "# `python -m benchmarks.mutations --write`. measure/trace/faults.py has the signs.\n"


def named(signs, weights):
    diagnosis = diagnose(signs, weights)
    return diagnosis.fault if diagnosis else "null"


def macro_f1(pairs):
    """Of (true, named). Naming nothing is a miss, and naming a kind for `other` a false claim."""
    counts = Counter(pairs)
    shares = {kind: sum(n * pair.count(kind) for pair, n in counts.items()) for kind in KINDS}
    present = {true for true, _ in counts}
    return statistics.mean(2 * counts[k, k] / shares[k] for k in KINDS if k in present)


def print_confusion(pairs):
    counts, columns = Counter(pairs), (*KINDS, "null")
    print("| | " + " | ".join(kind[:4] for kind in columns) + " |\n|" + "---|" * (len(columns) + 1))
    for true in (*KINDS, "other"):
        print(f"| {true} | " + " | ".join(str(counts[true, k] or "") for k in columns) + " |")


def score(found, verbose):
    clean = [trial for trial in found if trial.kind == "clean"]
    faults = [trial for trial in found if trial.kind != "clean"]
    placed = [trial for trial in faults if trial.located is not None]
    pairs, blurred = {}, []
    for architecture in dict.fromkeys(trial.architecture for trial in faults):
        weights = fit([trial for trial in faults if trial.architecture != architecture])
        own = [trial for trial in faults if trial.architecture == architecture]
        pairs[architecture] = [(trial.kind, named(trial.signs, weights)) for trial in own]
        blurred += [(trial.kind, named(trial.signs_without_operations, weights)) for trial in own]
        print(f"{architecture:15}{len(own):5} faults, macro F1 {macro_f1(pairs[architecture]):.3f}")
        for trial, (true, said) in zip(own, pairs[architecture], strict=True):
            if verbose and (said != {"other": "null"}.get(true, true) or trial.located is False):
                print(f"  {trial.fault} {trial.use} {said} located={trial.located}", *trial.signs)
    every = [pair for each in pairs.values() for pair in each]
    print_confusion(every)
    alarms = sum(trial.detected for trial in clean)
    print(f"detected {sum(trial.detected for trial in faults)} of {len(faults)}")
    print(f"right module and stage {sum(trial.located for trial in placed)} of {len(placed)}")
    print(f"false alarms {alarms} of {len(clean)}")
    print(f"macro F1 {macro_f1(every):.3f}; without operations {macro_f1(blurred):.3f}")
    if blind := [pair for name in HELD_OUT for pair in pairs.get(name, ())]:
        print(f"macro F1 on the held-out architectures {macro_f1(blind):.3f}")
    return macro_f1(every) >= MIN_F1 and not alarms


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", required=True, help="one with torch and transformers")
    parser.add_argument("--architectures", nargs="+", default=DEVELOPED_ON + HELD_OUT)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--traces", help="a folder that keeps the traces for the next run")
    parser.add_argument("--verbose", action="store_true", help="list the wrong answers")
    parser.add_argument(
        "--write", action="store_true", help=f"fit on all, and write {WEIGHTS.name}"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.traces or scratch
        found = list(trials(options.python, folder, options.architectures, options.rounds))
    if options.write:
        text = yaml.dump(fit(found), default_flow_style=None, width=100)
        WEIGHTS.write_text(HEADER + text)
    return 0 if score(found, options.verbose) else 1


if __name__ == "__main__":
    sys.exit(main())
