"""Whether libraries' own test suites end alike with and without `run`.

    python -m benchmarks.calls_suites FOLDER

Each runs from its source release, so the library itself counts as the job's own code.
"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path
from xml.etree import ElementTree

from uv import find_uv_bin

from benchmarks.timing import ENVDIFF

SUITES = {
    "toolz==1.0.0": ["toolz"],
    "joblib==1.4.2": [f"joblib/test/test_{n}.py" for n in ("hashing", "memory", "numpy_pickle")],
    "networkx==3.4.2": ["networkx/linalg", "networkx/algorithms/centrality"],
}


def outcomes(command, folder):
    report = folder / "outcomes.xml"
    report.unlink(missing_ok=True)
    subprocess.run([*command, f"--junitxml={report}"], cwd=folder, capture_output=True)
    return {
        (case.get("classname"), case.get("name")): sorted(child.tag for child in case)
        for case in ElementTree.parse(report).iter("testcase")
    }


def main(folder):
    folder = Path(folder).absolute()
    python, uv = folder / "env/bin/python", [find_uv_bin(), "--quiet"]
    subprocess.run([*uv, "venv", "--allow-existing", "-p", sys.executable, python.parents[1]])
    needs = ["pip", "setuptools", "pytest<9", "numpy<2.3", "scipy"]
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", "-p", python, *needs], check=True)
    differing = []
    for release, tests in SUITES.items():
        source = folder / release.replace("==", "-")
        if not source.exists():
            options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-binary=:all:"]
            subprocess.run([python, "-m", "pip", "download", *options, "-d", folder, release])
            with tarfile.open(f"{source}.tar.gz") as archive:
                archive.extractall(folder, filter="data")
        command = [python, "-m", "pytest", *tests]
        bare = outcomes(command, source)
        followed = outcomes([ENVDIFF, "run", "-o", folder / "run.json", "--", *command], source)
        calls = json.loads((folder / "run.json").read_text())["evidence"]["calls"]
        changed = [test for test in {*bare, *followed} if bare.get(test) != followed.get(test)]
        print(f"{release}: {len(changed)} of {len(bare)} outcomes differ", *changed)
        print(f"  {len(calls['calls'])} calls at {len(calls['places'])} places", *calls["gaps"])
        differing += changed
    sys.exit(bool(differing))


if __name__ == "__main__":
    main(*sys.argv[1:])
