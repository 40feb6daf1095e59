"""`snapshot` and `compare` against `pip freeze`, as whole processes in one run.

    python -m benchmarks.speed [--rounds N] [--cpu] [--keep FOLDER] [--torch PYTHON] [--peers]

envdiff is installed twice, as a user would: from a wheel, and from the git URL of this checkout's
last commit. --cpu judges by CPU time, for a busy machine. --keep reuses the measured environments.
--torch names an interpreter with torch, to time its collect_env too. --peers installs mlenv-cli and
envfixer in copies of the two environments, times them, and prints what they make of the pair.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from uv import find_uv_bin

from benchmarks.environments import build
from benchmarks.timing import judge, race

ROOT = Path(__file__).parent.parent
MOST = {"snapshot": 0.4, "compare": 0.35}
MOST_MEGABYTES = 80


def installations():
    """The envdiff command of each."""
    uv = [find_uv_bin(), "--quiet"]
    subprocess.run([*uv, "build", "--wheel", "--clear", "-o", "dist", ROOT], check=True)
    sources = {"wheel": next(Path("dist").glob("*.whl")), "git": f"git+{ROOT.as_uri()}"}
    for name, source in sources.items():
        subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, name], check=True)
        subprocess.run([*uv, "pip", "install", "-p", name, source], check=True)
    return {name: Path(name, "bin", "envdiff").absolute() for name in sources}


def peer_commands(one_thread):
    """Each of them measures only the environment that it is installed in."""
    for side, variables in enumerate((os.environ, one_thread)):
        scripts = build(f"peers{side}", side, "mlenv-cli==0.2.0", "envfixer==0.2.0").parent
        takes = {
            "mlenv snapshot": [scripts / "mlenv", "snapshot", "-o", f"mlenv{side}.json"],
            "envfixer capture": [scripts / "envfixer", "capture", "-o", f"envfixer{side}.json"],
        }
        for command in takes.values():
            subprocess.run(command, env=variables, check=True, capture_output=True)
    diffs = {
        f"{name} diff": [scripts / name, "diff", f"{name}0.json", f"{name}1.json"]
        for name in ("mlenv", "envfixer")
    }
    for command in diffs.values():
        subprocess.run(command)
    return takes | diffs


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--cpu", action="store_true")
    parser.add_argument("--keep")
    parser.add_argument("--torch")
    parser.add_argument("--peers", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.makedirs(arguments.keep or scratch, exist_ok=True)
        os.chdir(arguments.keep or scratch)
        dev, prod = build("dev", 0), build("prod", 1)
        installed = installations()
        snapshot = [installed["wheel"], "snapshot", "--python"]
        one_thread = {**os.environ, "OMP_NUM_THREADS": "1"}
        subprocess.run([*snapshot, prod, "-o", "prod.json"], env=one_thread, check=True)
        commands = {"pip freeze": [dev, "-m", "pip", "freeze"]}
        for name, envdiff in installed.items():
            commands[f"snapshot, {name}"] = [envdiff, "snapshot", "--python", dev, "-o", "dev.json"]
            commands[f"compare, {name}"] = [envdiff, "compare", "dev.json", "prod.json"]
        commands |= peer_commands(one_thread) if arguments.peers else {}
        costs = race(commands, arguments.rounds)
        if arguments.torch:
            commands = {
                "collect_env": [arguments.torch, "-m", "torch.utils.collect_env"],
                "snapshot with torch": [*snapshot, arguments.torch],
            }
            costs |= race(commands, 5)
        facts = json.loads(Path("dev.json").read_text())["facts"]
    print(sum(key.startswith("package.") for key in facts), "packages")
    for name, (wall, megabytes, cpu) in costs.items():
        print(f"{name:<22}{wall * 1000:>7.0f} ms{cpu * 1000:>7.0f} ms of CPU{megabytes:>7.0f} MB")
    times = {name: c.cpu_seconds if arguments.cpu else c.seconds for name, c in costs.items()}
    ours = {f"{command}, {name}": most for command, most in MOST.items() for name in installed}
    targets = [(name, "pip freeze", most) for name, most in ours.items()]
    targets += [("snapshot with torch", "collect_env", 0.15)] if arguments.torch else []
    met = [judge(f"{a} / {b}", times[a] / times[b], most) for a, b, most in targets]
    met += [judge(f"{name}, MB", costs[name].megabytes, MOST_MEGABYTES) for name in ours]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
