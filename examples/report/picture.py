"""Makes docs/report.png: fit.py under two BLAS kernels, as Chromium shows the HTML report.

Run it from an environment that has envdiff and numpy, on x86-64: python examples/report/picture.py
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SIDES = {
    "laptop": {"OPENBLAS_CORETYPE": "Haswell", "TZ": "Europe/Oslo", "PYTHONHASHSEED": "0"},
    "server": {"OPENBLAS_CORETYPE": "Nehalem", "TZ": "UTC", "PYTHONHASHSEED": "1"},
}


def write_report(folder):
    shutil.copy(HERE / "fit.py", folder)
    envdiff = [sys.executable, "-m", "envdiff"]
    for label, variables in SIDES.items():
        run = [*envdiff, "run", "--label", label, "-o", f"{label}.json", "--", sys.executable]
        env = os.environ | variables
        subprocess.run([*run, "fit.py"], cwd=folder, env=env, check=True, capture_output=True)
    compare = ["compare", "laptop.json", "server.json", "--format", "html", "-o", "report.html"]
    subprocess.run([*envdiff, *compare], cwd=folder)
    return Path(folder, "report.html").resolve()


def chromium(page, *options):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command = [
        "chromium",
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-quic",
        *quiet,
    ]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command += [f"--user-data-dir={profile}", *options, page.as_uri()]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        picture = HERE.parent.parent / "docs" / "report.png"
        size = ["--window-size=1130,950", "--hide-scrollbars"]
        chromium(write_report(scratch), *size, f"--screenshot={picture}")
