"""Whether released code changes where a rule says that it does.

    python -m benchmarks.rule_sources FOLDER [RULE...]

Downloads two wheels a rule into FOLDER, about 1.5 GB in all, and only reads them. Needs pip.
"""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import yaml

from envdiff.common.patterns import glob

CHECKS = yaml.load(Path(__file__).with_suffix(".yaml").read_text(), yaml.BaseLoader)
LINUX = ["manylinux_2_31_x86_64", "manylinux_2_28_x86_64", "manylinux2014_x86_64"]
# The same Python files as on Linux, in a tenth of the size.
PLATFORMS = {"torch": ["macosx_10_9_x86_64"]}


def wheel(folder, package, python, version):
    folder = Path(folder, f"{package}-{version}")
    if not any(folder.glob("*.whl")):
        command = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder]
        command += ["--only-binary=:all:", f"--python-version={python}", f"{package}=={version}"]
        command += [f"--platform={name}" for name in PLATFORMS.get(package, LINUX)]
        subprocess.run(command, capture_output=True)
    return next(folder.glob("*.whl"), None)


def holds(path, files, pattern):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if glob(files, name)]
        return any(re.search(pattern.encode(), archive.read(name)) for name in names)


def check(folder, package, python, before, at, files, pattern):
    wheels = [wheel(folder, package, python, version) for version in (before, at)]
    if None in wheels:
        return "no wheel to be had"
    first, second = (holds(path, files, pattern) for path in wheels)
    return "confirmed" if first != second else f"found in {'both' if first else 'neither'}"


def main(folder, *rules):
    answers = set()
    for rule in rules or CHECKS:
        answers.add(answer := check(folder, *CHECKS[rule]))
        print(f"{rule:<42}{answer}", flush=True)
    return answers != {"confirmed"}


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
