"""What each `--fail-on` costs: incidents that pass the gate, against builds that go red.

    python -m benchmarks.gate REPOSITORY:FILE...

Each argument is a clone of some project and its lock file. The gate is put to that file's last 60
changes, and to its last 24 months, each against the one before. docs/ranking.md names the projects.
"""

import json
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import envdiff
from benchmarks import ranking as incidents

CUTS = {"high": 0.6, "0.5": 0.5, "0.4": 0.4, "medium": 0.3, "low": 0.08}
CHANGES, MONTHS = 60, 24


def top_score(a, b):
    return max((finding.score for finding in envdiff.compare(a, b).findings), default=0)


def show(label, scores, counts):
    cells = (f"{sum(counts(score, cut) for score in scores):>8}" for cut in CUTS.values())
    print(f"{label:<44}{len(scores):>4}{''.join(cells)}", flush=True)


def history(repository, file):
    git = ["git", "-C", repository]
    log = [*git, "log", "--first-parent", "--diff-filter=AM", "--format=%cs %H", "--", file]
    commits = [line.split() for line in subprocess.check_output(log, text=True).splitlines()]
    last_of_month = {date[:7]: commit for date, commit in reversed(commits)}
    series = {
        "changes": [commit for _, commit in commits[: CHANGES + 1]],
        "months": list(last_of_month.values())[-MONTHS - 1 :],
    }
    with tempfile.TemporaryDirectory() as folder:

        def load(commit):
            path = Path(folder, Path(file).name)
            path.write_bytes(subprocess.check_output([*git, "show", f"{commit}:{file}"]))
            return envdiff.load(path)

        return {
            unit: [top_score(a, b) for a, b in pairwise(map(load, chosen))]
            for unit, chosen in series.items()
        }


def main(*histories):
    print(f"{'':<44}{'of':>4}" + "".join(f"{name:>8}" for name in CUTS))
    known = [
        i for name in incidents.FLOORS for i in json.loads((incidents.DATA / name).read_text())
    ]
    scores = [top_score(*incidents.hidden(incident, {"changes": {}})) for incident in known]
    show("incidents that pass", scores, lambda score, cut: score < cut)
    for argument in histories:
        repository, _, file = argument.rpartition(":")
        for unit, scores in history(repository, file).items():
            show(f"red {unit}, {file}", scores, lambda score, cut: score >= cut)


if __name__ == "__main__":
    main(*sys.argv[1:])
