"""What --trace costs on distilgpt2: time as a ratio in one run, and the size of the trace.

    python -m benchmarks.trace_overhead --python ENVIRONMENT_WITH_TORCH_AND_TRANSFORMERS/bin/python

Every traced run starts from nothing, so its time includes digesting the 82 million weights.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

MAX_RATIO = 1.5
MAX_BYTES = 2_000_000
STEPS = 10


def workloads(torch, model):
    def tokens(count, step=0):
        return torch.randint(50_000, (1, count), generator=torch.Generator().manual_seed(step))

    def infer(count, steps=STEPS, mode=torch.no_grad):
        with mode():
            return [model(tokens(count, step)).logits[0, -1].clone() for step in range(steps)]

    def generate():
        lengths = {"min_new_tokens": STEPS, "max_new_tokens": STEPS}
        return [model.generate(tokens(16), do_sample=False, pad_token_id=0, **lengths)]

    def train():
        # A rate of zero does all the work of an update, and leaves the same job for the next round.
        optimiser = torch.optim.SGD(model.parameters(), lr=0.0)
        for step in range(STEPS):
            optimiser.zero_grad()
            model(tokens(64, step), labels=tokens(64, step)).loss.backward()
            optimiser.step()
        return [model.transformer.h[0].ln_1.weight.grad]

    return {
        "10 passes of 16 tokens": lambda: infer(16),
        "10 passes of 16 tokens, inference mode": lambda: infer(16, mode=torch.inference_mode),
        "10 passes of 128 tokens": lambda: infer(128),
        "1 pass of 16 tokens": lambda: infer(16, steps=1),
        "1 pass of 128 tokens": lambda: infer(128, steps=1),
        "generating 10 tokens": generate,
        "10 training steps of 64 tokens": train,
    }


def measure(rounds, threads):
    import torch
    from transformers import AutoModelForCausalLM

    from benchmarks.mutations.tracing import traced

    torch.set_num_threads(threads)
    # With one thread, processor time is the same thing, and other processes don't add to it.
    clock = time.process_time if threads == 1 else time.perf_counter
    model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2").eval()
    untouched = torch.nn.Module.__call__
    traced(bool)
    tracing = torch.nn.Module.__call__

    def timed(work, call):
        torch.nn.Module.__call__ = call
        began = clock()
        results, trace = traced(work)
        return clock() - began, results, trace

    met = True
    for name, work in workloads(torch, model).items():
        timed(work, untouched)
        ratios, same = [], True
        for _ in range(rounds):
            plain, expected, _ = timed(work, untouched)
            slowed, results, trace = timed(work, tracing)
            ratios.append(slowed / plain)
            same &= all(map(torch.equal, expected, results))
        ratio, size = statistics.median(ratios), len(json.dumps(trace))
        ok = ratio <= MAX_RATIO and size < MAX_BYTES and same
        met &= ok
        print(
            f"{name:40} {ratio:.2f}x of {plain:5.2f} s  {size / 1e6:.2f} MB  "
            f"{'same bits' if same else 'OTHER BITS'}{'' if ok else '  MISSED'}",
            flush=True,
        )
    return 0 if met else 1


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--python", help="an interpreter with torch and transformers")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if options.python is None:
        return measure(options.rounds, options.threads)
    root = Path(__file__).parent.parent
    arguments = [f"--rounds={options.rounds}", f"--threads={options.threads}"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(root), str(root / "src")])}
    return subprocess.run(
        [options.python, "-m", __spec__.name, *arguments], env=environment
    ).returncode


if __name__ == "__main__":
    sys.exit(main())
