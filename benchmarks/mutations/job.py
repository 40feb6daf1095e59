"""The job that gets traced: ``job SUBJECT MODE CASE...``, where a case is ``FAULT:SEED:SIDE``.

Side a runs without the fault. The modes:

- ``plain`` runs one case, for ``envdiff run --trace`` to wrap. It prints the fault's place last.
- ``forked`` loads the model once, and traces each case in a process of its own.
- ``whole`` uses no tracer. It digests each whole tensor from ordinary hooks, to find out
  independently where a kernel switch first shows.
"""

import copy
import hashlib
import json
import os
import random
import sys
import traceback

import torch

from benchmarks.mutations.faults import FAULTS, Job
from benchmarks.mutations.subjects import SUBJECTS


def run(subject, case):
    fault, seed, side = case.split(":")
    job = Job(subject)
    where = random.Random(f"{fault}:{seed}:b")
    expected = FAULTS[fault](job, where) if side == "b" else None
    draw = random.Random(seed)
    with torch.set_grad_enabled(fault == "backward_in_bfloat16"):
        output = subject.run(draw, job.preprocessing)
        if output.requires_grad:
            output.square().mean().backward()
        if fault == "weight_nudged_later":
            if job.after_first_step:
                job.after_first_step()
            subject.run(draw, job.preprocessing)
    return expected, output


def forked(subject, cases):
    from envdiff.agent.recorder.trace import tracer

    torch.set_num_threads(1)  # an OpenMP pool does not survive a fork
    for case in cases:
        child = os.fork()
        if child == 0:
            try:
                tracer.start(None)
                tracer.attach_torch(torch)
                expected, _ = run(subject, case)
                print(json.dumps({"expected": expected, **tracer.finish()}), flush=True)
                os._exit(0)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
        if os.waitpid(child, 0)[1]:
            sys.exit(f"{case} failed")


def whole(subject, case):
    names = {
        module: name or type(module).__name__ for name, module in subject.model.named_modules()
    }
    stack, seen = [], []

    def note(value):
        value = value[0] if isinstance(value, tuple) and value else value
        if stack and isinstance(value, torch.Tensor):
            seen.append([stack[-1], hashlib.sha256(value.numpy().tobytes()).hexdigest()])

    for module in names:
        module.register_forward_pre_hook(lambda m, args: note(args) or stack.append(names[m]))
        module.register_forward_hook(lambda m, _, out: note(out) or stack.__delitem__(-1))
    run(subject, case)
    print(json.dumps(seen))


def main(name, mode, *cases):
    subject = SUBJECTS[name]()
    # Weights that are mapped from a file lie at odd addresses, where MKL may round otherwise than
    # for a copy. A clean pair, which copies them, would then really drift.
    subject.model = copy.deepcopy(subject.model)
    if mode == "forked":
        forked(subject, cases)
    elif mode == "whole":
        whole(subject, *cases)
    else:
        expected, output = run(subject, *cases)
        print(*output.flatten()[-10:].tolist())
        print(json.dumps(expected))


if __name__ == "__main__":
    main(*sys.argv[1:])
