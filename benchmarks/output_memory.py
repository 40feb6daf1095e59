"""The peak memory and CPU time of ``envdiff run`` on large outputs and logs.

    python -m benchmarks.output_memory [--megabytes N] [KIND]...

Each job writes its output in small pieces, so the peak of all processes is envdiff's. Exits 1 if
one is over the target, or was not recorded.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

TARGET_MEGABYTES = 200
_START = """
import random, struct, sys
size = int(sys.argv[1]) * 10**6
def fill(file, piece):
    for _ in range(-(-size // len(piece))):
        file.write(piece)
def lines(form):
    return "".join(form.format(i, random.random()) for i in range(10_000)).encode()
def npy(is_fortran):
    piece = struct.pack("<100000d", *(random.random() for _ in range(100_000)))
    shape = (-(-size // len(piece)) * 1000, 100)
    header = repr({"descr": "<f8", "fortran_order": is_fortran, "shape": shape}).encode()
    with open("out.npy", "wb") as file:
        file.write(b"\\x93NUMPY\\1\\0" + struct.pack("<H", len(header)) + header)
        fill(file, piece)
LOG = "2026-01-01 09:00:00,123 INFO step {} loss={} took 0.12s\\n"
"""
JOBS = {
    "log": (None, "fill(sys.stdout.buffer, lines(LOG))"),
    "stderr": (None, "fill(sys.stderr.buffer, lines(LOG))"),
    "npy": ("out.npy", "npy(False)"),
    "fortran": ("out.npy", "npy(True)"),
    "csv": ("out.csv", "fill(open('out.csv', 'wb'), lines('{},label,{}\\n'))"),
    "json": (
        "out.json",
        "f = open('out.json', 'wb'); f.write(b'['); fill(f, lines('[{}, {}],')); f.write(b'0]')",
    ),
}


def measure(kind: str, megabytes: int) -> bool:
    output, source = JOBS[kind]
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-o", "run.json", "--no-calls", *(["--output", output] if output else [])]
        job = [sys.executable, "-c", _START + source, str(megabytes)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = [sys.executable, "-m", "envdiff", "run", *flags, "--", *job]
        child = subprocess.Popen(command, cwd=folder, **quiet)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        outputs = json.loads(Path(folder, "run.json").read_text())["evidence"]["outputs"]
    numbers = sum(part["length"] for each in outputs.values() for part in each["parts"])
    peak, seconds = usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime
    print(f"{kind:8} {megabytes} MB: peak {peak:.0f} MB, {seconds:.0f} CPU s, {numbers:,} numbers")
    return numbers > 0 and peak < TARGET_MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("kinds", nargs="*", default=list(JOBS))
    arguments = parser.parse_args()
    results = [measure(kind, arguments.megabytes) for kind in arguments.kinds]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
