"""envdiff beside other tools, on the same jobs in one run.

    python -m benchmarks.peers ranking PART
    python -m benchmarks.peers cost [--torch PYTHON] [--pytracer PYTHON]

`ranking` installs mlenv-cli and envfixer, and scores them on the corpus's recorded cases. `cost`
gives the CPU time of recording a job. --pytracer names an interpreter with scipy, pandas and
PyTracer 2, which is at github.com/yohanchatelain/pytracer; PyPI's `pytracer` is another project.
"""

import argparse
import functools
import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from uv import find_uv_bin

from benchmarks import calls_overhead
from benchmarks.corpus import cases, scoring
from benchmarks.corpus.design import PAIRS, PARTS
from benchmarks.corpus.work import Work, checked
from benchmarks.timing import ENVDIFF

TRAINING = """
import contextlib, sys, torch
torch.manual_seed(0)
layer = torch.nn.TransformerEncoderLayer(128, 4, 512, dropout=0, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 4)
optimiser = torch.optim.AdamW(model.parameters())
with contextlib.ExitStack() as stack:
    if sys.argv[1:]:
        from torch.utils._debug_mode import DebugMode
        stack.enter_context(DebugMode(record_nn_module=True))
        stack.enter_context(DebugMode.log_tensor_hashes(hash_fn="hash_tensor"))
    for step in range(30):
        loss = model(torch.randn(8, 32, 128)).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        print(loss.item())
"""
SIZES = {"array code": 30, "pandas calls": 50}


def mlenv_keys(diff):
    prefixes = {"packages": "package", "env": "env", "python": "python"}
    return [f"{prefixes.get(row['section'], 'other')}.{row['key']}" for row in diff]


def envfixer_keys(diff):
    def key(row):
        if row["key"] == "python":
            return "python.version"
        return ("env." if row["category"].startswith("env") else "package.") + row["key"]

    return [key(row) for row in diff["causes"]]


# The command that records an environment, the options that give a JSON ranking, and its keys.
RANKERS = {
    "mlenv": ("snapshot", ["--json"], mlenv_keys),
    "envfixer": ("capture", ["--format", "json", "--fail-on", "none"], envfixer_keys),
}


def ranking(part, folder):
    work = Work()
    files = [folder / "a.json", folder / "b.json"]

    def envdiff_keys(a, b):
        return [finding["key"] for finding in scoring.report(a, b)["findings"]]

    @functools.cache
    def peers_for(python):
        """Beside an environment, which they must not alter."""
        target = tempfile.mkdtemp(dir=folder)
        install = [find_uv_bin(), "pip", "install", "--python", python, "--target", target]
        checked([*install, "mlenv-cli==0.2.0", "envfixer==0.2.0"])
        return {"PYTHONPATH": target}

    @functools.cache
    def from_snapshots(tool, pair):
        """These don't see the job, so each gives one order for all cases of a pair."""
        for setup, file in zip((PAIRS[pair].a, PAIRS[pair].b), files, strict=True):
            python = work.python(setup)
            if tool == "envdiff snapshot":
                work.run(setup, ENVDIFF, "snapshot", "--python", python, "-o", file)
            else:
                env = work.variables(setup) | peers_for(python)
                work.run(setup, python, "-m", tool, RANKERS[tool][0], "-o", file, env=env)
        if tool == "envdiff snapshot":
            return envdiff_keys(*files)
        _, options, keys = RANKERS[tool]
        diff = [sys.executable, "-m", tool, "diff", *files, *options]
        return keys(json.loads(checked(diff, env=os.environ | peers_for(sys.executable))))

    def place(tool, case):
        if tool == "envdiff run":
            keys = envdiff_keys(*(case.run_file(work, side) for side in "ab"))
        else:
            keys = from_snapshots(tool, case.pair)
        return scoring.rank(case, [{"key": key} for key in keys])

    recorded = scoring.recorded(work, cases.load(work, part))
    print(f"{len(recorded)} cases, of {', '.join(sorted({case.pair for case in recorded}))}")
    print(f"{'The cause is':<20}{'first':>8}{'in top 3':>10}{'listed':>8}")
    for tool in ("envdiff run", "envdiff snapshot", *RANKERS):
        places = list(filter(None, (place(tool, case) for case in recorded)))
        print(f"{tool:<20}{places.count(1):>8}{sum(n <= 3 for n in places):>10}{len(places):>8}")


def cpu_seconds(command):
    before = os.times()
    checked(command)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def cost(title, source, command, others, rounds):
    Path("job.py").write_text(source)
    commands = {"bare": command, "envdiff run": [ENVDIFF, "run", "-o", "run.json", "--", *command]}
    commands |= others
    turns = [{name: cpu_seconds(words) for name, words in commands.items()} for _ in range(rounds)]
    print(title)
    for name in commands:
        seconds = median(turn[name] for turn in turns)
        ratio = median(turn[name] / turn["bare"] for turn in turns)
        print(f"  {name:<24}{seconds:>6.1f} s of CPU{ratio:>7.2f} times", flush=True)


def costs(torch, pytracer, rounds):
    # Idle threads spin, which would count as work.
    os.environ["OMP_NUM_THREADS"] = "1"
    if torch:
        job = [torch, "job.py"]
        traced = [ENVDIFF, "run", "--trace", "-o", "run.json", "--", *job]
        others = {"envdiff run --trace": traced, "DebugMode, with hashes": [*job, "debug"]}
        cost("training a transformer", TRAINING, job, others, rounds)
    for name, size in SIZES.items() if pytracer else ():
        source = f"import math\nsize = {size}\n{calls_overhead.JOBS[name][0]}"
        run = [Path(pytracer).with_name("pytracer"), "run", "job.py", "--no-report"]
        others = {"PyTracer": [*run, "--plugins", "numpy", "scipy"]}
        cost(name, source, [pytracer, "job.py"], others, rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("ranking").add_argument("part", choices=PARTS)
    timed = commands.add_parser("cost")
    timed.add_argument("--torch", type=os.path.abspath)
    timed.add_argument("--pytracer", type=os.path.abspath)
    timed.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.command == "ranking":
            ranking(arguments.part, Path(folder))
        else:
            os.chdir(folder)
            costs(arguments.torch, arguments.pytracer, arguments.rounds)


if __name__ == "__main__":
    main()
