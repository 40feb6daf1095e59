"""`envdiff run` on A, then `envdiff bisect --export` on B, for the cases of the corpus.

python -m benchmarks.bisect_corpus --part held-out
"""

from __future__ import annotations

import json
import os
import re
import resource
import shutil
import statistics
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import click

from benchmarks.corpus import cases, scoring
from benchmarks.corpus.design import PARTS
from benchmarks.corpus.work import Work

# The corpus gives each job a home of its own, where bisect would find no Python and no cache.
_IN_HOME = {
    "PYENV_ROOT": ".pyenv",
    "UV_CACHE_DIR": ".cache/uv",
    "MAMBA_ROOT_PREFIX": ".local/share/mamba",
}


def search(work: Work, case: cases.Case) -> dict[str, Any]:
    """bisect's answer, its CPU time, and the length of a reproducer that tells A from B."""
    installers = {name: str(Path.home() / place) for name, place in _IN_HOME.items()}
    installers |= {
        k: v for k, v in os.environ.items() if k.startswith(("PIP_", "UV_", "SSL_", "CONDA_SSL"))
    }
    installers["MAMBA_EXE"] = shutil.which("micromamba") or ""
    installers["ENVDIFF_CACHE_DIR"] = str(work.folder / "bisect-cache")
    (a, b), job = case.setups, ("--", *cases.COMMAND)
    with tempfile.TemporaryDirectory() as folder:
        good, script = Path(folder, "good.json"), Path(folder, "fix/reproduce.py")
        work.run(a, *scoring.ENVDIFF, "run", "-o", good, *job, cwd=case.folder(work))
        options = ["--yes", "--format", "json", "--export", script.parent]
        started = _cpu_seconds()
        printed = work.run(
            b,
            *[*scoring.ENVDIFF, "bisect", good, *options, *job],
            cwd=case.folder(work),
            env=installers | work.variables(b),
            accept=(0, 1, 2),
        )
        seconds, lines = _cpu_seconds() - started, []
        if script.exists():
            shown = {work.run(side, "python", script, cwd=folder, accept=(0, 1)) for side in (a, b)}
            lines = script.read_text().splitlines() if len(shown - {""}) == 2 else []
    return {
        **json.loads(printed or '{"outcome": "trouble", "cause": [], "trials": 0}'),
        "cpu_seconds": seconds,
        "script": lines,
        # A line that would not fit on a screen counts as the lines that it would fill.
        "lines": sum(1 + len(line) // 101 for line in lines),
    }


def verdict(case: cases.Case, answer: dict[str, Any]) -> str:
    if answer["outcome"] != "found":
        return str(answer["outcome"])
    # conda's BLAS is one choice, which its three interface packages all follow.
    keys = (re.sub("libcblas|liblapack", "libblas", key) for key in answer["cause"])
    named = set(map(case.cause_named_by, keys))
    # Of two causes that act together, undoing one may be all that it takes.
    return "exact" if named == {*case.causes} else "fewer" if named < {*case.causes} else "WRONG"


def _cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


@click.command(help=__doc__)
@click.option("--part", type=click.Choice(PARTS), default="fit", show_default=True)
@click.option("--cases", "count", type=int, help="Only the first so many, in the order of a hash.")
@click.option("--only", default="", help="A pattern for the name, shape or causes of a case.")
@click.option("--answers", default="bisect", help="Where the work folder keeps them, to resume.")
@click.option("--so-far", is_flag=True, help="Run nothing, and score the answers that are kept.")
def main(part: str, count: int | None, only: str, answers: str, so_far: bool) -> None:
    work, scored = Work(), []
    known = cases.load(work, part)
    chosen = [c for c in known if re.search(only, " ".join([c.id, c.shape, *c.causes]))]
    for case in chosen[:count]:
        is_recorded = case.run_file(work, "a").with_stem("checks").exists()
        if is_recorded and not scoring.recorded(work, [case]):
            continue  # `corpus record` found that its causes don't hold
        if so_far and not (work.folder / answers / f"{case.id}.json").exists():
            continue
        answer = work.remembered(f"{answers}/{case.id}", partial(search, work, case))
        scored.append(answer | {"verdict": verdict(case, answer), "shape": case.shape})
        click.echo(
            f"{case.id} ({', '.join(case.causes)}; {case.shape}): {scored[-1]['verdict']} "
            f"{answer['cause']}, {answer['trials']} runs, {answer['lines']} lines, "
            f"{answer['cpu_seconds']:.0f} CPU-seconds"
        )
    verdicts = [answer["verdict"] for answer in scored]
    single = [answer["lines"] for answer in scored if answer["shape"] == "single"]
    click.echo(f"exact cause: {verdicts.count('exact')} of {len(scored)}")
    click.echo(f"only some of the causes: {verdicts.count('fewer')}")
    click.echo(f"wrong found: {verdicts.count('WRONG')}")
    click.echo(f"median runs of the job: {statistics.median(a['trials'] for a in scored):g}")
    click.echo(f"median CPU-seconds: {statistics.median(a['cpu_seconds'] for a in scored):.0f}")
    click.echo(f"reproducer under 30 lines: {sum(0 < n < 30 for n in single)} of {len(single)}")


if __name__ == "__main__":
    main()
