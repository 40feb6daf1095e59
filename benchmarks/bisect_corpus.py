"""`envdiff bisect A --export`, on B's machine, for the cases of the corpus.

python -m benchmarks.bisect_corpus --part held-out --cases 30
"""

from __future__ import annotations

import json
import os
import random
import re
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

import click

from benchmarks.corpus import cases, scoring
from benchmarks.corpus.work import Work

# The corpus gives each job a home of its own, where bisect would find no Python and no cache.
_IN_HOME = {
    "PYENV_ROOT": ".pyenv",
    "UV_CACHE_DIR": ".cache/uv",
    "MAMBA_ROOT_PREFIX": ".local/share/mamba",
}


def search(work: Work, case: cases.Case) -> dict[str, Any]:
    installers = {name: str(Path.home() / place) for name, place in _IN_HOME.items()}
    installers |= {
        k: v for k, v in os.environ.items() if k.startswith(("PIP_", "UV_", "SSL_", "CONDA_SSL"))
    }
    installers["MAMBA_EXE"] = shutil.which("micromamba") or ""
    with tempfile.TemporaryDirectory() as folder:
        b, script = case.setups[1], Path(folder, "fix/reproduce.py")
        options = ["--yes", "--format", "json", "--export", script.parent]
        printed = work.run(
            b,
            *[*scoring.ENVDIFF, "bisect", case.run_file(work, "a"), *options, "--", *cases.COMMAND],
            cwd=case.folder(work),
            env=installers | work.variables(b) | {"ENVDIFF_CACHE_DIR": folder},
            accept=(0, 1, 2),
        )
        answer = json.loads(printed or '{"outcome": "trouble", "cause": [], "trials": 0}')
        # conda's BLAS is one choice, which its three interface packages all follow.
        keys = (re.sub("libcblas|liblapack", "libblas", key) for key in answer["cause"])
        named = set(map(case.cause_named_by, keys))
        lines = script.read_text().splitlines() if script.exists() else []
    # Of two causes that act together, undoing one may be all that it takes.
    verdict = "exact" if named == {*case.causes} else "fewer" if named < {*case.causes} else "WRONG"
    return {
        **answer,
        "verdict": verdict if answer["outcome"] == "found" else answer["outcome"],
        # A line that would not fit on a screen counts as the lines that it would fill.
        "lines": sum(1 + len(line) // 101 for line in lines),
    }


@click.command(help=__doc__)
@click.option("--part", type=click.Choice(["fit", "held-out"]), default="fit", show_default=True)
@click.option("--cases", "count", default=30, show_default=True, help="A seeded sample.")
@click.option("--only", default="", help="Only the cases whose names hold this.")
def main(part: str, count: int, only: str) -> None:
    work, answers = Work(), []
    known = [case for case in scoring.recorded(work, cases.load(work, part)) if only in case.id]
    for case in random.Random(0).sample(known, min(count, len(known))):
        answers.append((case, answer := search(work, case)))
        click.echo(
            f"{case.id} ({', '.join(case.causes)}): {answer['verdict']} {answer['cause']}, "
            f"{answer['trials']} runs, {answer['lines']} lines"
        )
    verdicts = [answer["verdict"] for _, answer in answers]
    single = [answer["lines"] for case, answer in answers if case.shape == "single"]
    click.echo(f"exact cause: {verdicts.count('exact')} of {len(answers)}")
    click.echo(f"only some of the causes: {verdicts.count('fewer')}")
    click.echo(f"wrong found: {verdicts.count('WRONG')}")
    click.echo(f"median runs of the job: {statistics.median(a['trials'] for _, a in answers):g}")
    click.echo(f"reproducer under 30 lines: {sum(0 < n < 30 for n in single)} of {len(single)}")


if __name__ == "__main__":
    main()
