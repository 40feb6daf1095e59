"""Traces an architecture with each fault: ``job FOLDER ROUNDS ARCHITECTURE...``. Needs torch.

FOLDER gets a file of JSON lines for each. A line without a fault is the reference for those after.
"""

import copy
import gzip
import json
import random
import sys
from pathlib import Path

import torch

from benchmarks.mutations.architectures import ARCHITECTURES, Job, initialise
from benchmarks.mutations.editing import Editor
from benchmarks.mutations.faults import FAULTS, NotApplicable, Target
from benchmarks.mutations.tracing import traced

GAINS = (1.0, 0.2)
"""Of the weights, by round. Small ones make most faults faint."""


def runs(architecture, rounds):
    family, build = ARCHITECTURES[architecture]
    uses = ["inference", "bfloat16", "training"] + ["decoding"] * (family == "decoder")
    for number in range(rounds):
        model = initialise(build(), GAINS[number % len(GAINS)])
        for use in uses:
            results, reference = traced(Job(copy.deepcopy(model), family, use).run)
            yield {"trace": reference}
            survey = Job(copy.deepcopy(model), family, use)
            seen = Editor(survey).seen
            survey.run()
            job = None
            for name, (kind, apply) in FAULTS.items():
                job = job or Job(copy.deepcopy(model), family, use)
                draw = random.Random(f"{architecture} {number} {use} {name}")
                try:
                    place = apply(Target(job, list(seen.values()), draw))
                except NotApplicable:
                    continue
                changed, trace = traced(job.run)
                # A fault that changes no result is none.
                if kind == "clean" or not all(map(torch.equal, results, changed)):
                    yield {"fault": name, "kind": kind, "use": use, "place": place, "trace": trace}
                job = None


def main(folder, rounds, *architectures):
    torch.set_num_threads(1)
    for architecture in architectures:
        with gzip.open(Path(folder, f"{architecture}.jsonl.gz"), "wt", compresslevel=1) as file:
            file.writelines(json.dumps(run) + "\n" for run in runs(architecture, int(rounds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
