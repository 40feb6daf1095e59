"""What following a job's calls costs, in time, memory and bytes.

    python -m benchmarks.calls_overhead PYTHON...

Each interpreter needs numpy, scipy and pandas. Each job is sized to take ten seconds.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import ENVDIFF, judge, once

HEAD = "import math, sys\nsize = int(sys.argv[1])\n"
ARRAYS = """
import numpy as np
from scipy import fft, linalg
generator = np.random.default_rng(0)
a = generator.normal(size=(700, 700))
signal = generator.normal(size=1_000_000)
for step in range(size):
    b = np.tanh(a @ a.T / 700) + np.eye(700)
    x = linalg.solve(b, a[0])
    spectrum = np.abs(fft.rfft(signal * x[0] + 1.0))
    signal = signal - 0.01 * np.sin(signal)
print(x.sum(), spectrum.mean())
"""
LOOPS = """
def term(x):
    return math.sin(x) * 0.5
def main():
    total = 0.0
    for n in range(size * 100_000):
        total += term(n)
    while n:
        total -= n * 0.5
        n -= 1
    for x in map(float, range(size * 100_000)):
        total += x * x
    print(total)
main()
"""
PANDAS = """
import numpy as np, pandas as pd
frame = pd.DataFrame({"key": np.arange(200) % 7, "value": np.linspace(0, 1, 200)})
def summarise(part):
    return part.groupby("key")["value"].mean().round(3).max() + part["value"].std()
total = 0.0
for step in range(size * 20):
    part = frame[frame["key"] != step % 7].assign(double=frame["value"] * 2)
    total += summarise(part.sort_values("value").head(100))
print(total)
"""
JOBS = {"array code": (ARRAYS, 1.15), "tight loops": (LOOPS, 1.3), "pandas calls": (PANDAS, 1.3)}


def measure(python, name, seconds, rounds, folder):
    source, most = JOBS[name]
    job, record = folder / "job.py", folder / "run.json"
    job.write_text(HEAD + source)
    _, few, more = (once([python, job, size]).seconds for size in (1, 1, 41))
    size = round(41 + (1.1 * seconds - more) * 40 / (more - few))
    run = [ENVDIFF, "run", "-o", record, "--", python, job]
    short = once([*run, size // 10])
    short_bytes = record.stat().st_size
    turns = [(once([python, job, size]), once([*run, size])) for _ in range(rounds)]
    # A busy moment only ever adds time.
    bare, followed = map(min, zip(*turns, strict=True))
    print(
        f"{name}: {bare.seconds:.1f} s bare. A tenth of it, and all of it: "
        f"{short_bytes / 1e3:.0f} and {record.stat().st_size / 1e3:.0f} kB, "
        f"{short.megabytes:.0f} and {followed.megabytes:.0f} MB of memory"
    )
    return judge("  time under run, to bare", followed.seconds / bare.seconds, most)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="+")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--job", choices=JOBS, action="append")
    arguments = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as folder:
        for python in arguments.pythons:
            print(python)
            for name in arguments.job or JOBS:
                met.append(measure(python, name, arguments.seconds, arguments.rounds, Path(folder)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
