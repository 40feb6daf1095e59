"""How many runs does `envdiff bisect` take, and how often is it right?

python -m benchmarks.bisect_search simulated    the real search, with a function for a job
python -m benchmarks.bisect_search installed    the real command, on wheels built for it
python -m benchmarks.bisect_search coin         real searches on a job that tosses a coin
python -m benchmarks.bisect_search long         the time that a search takes on a long job
"""

from __future__ import annotations

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from envdiff.bisect.experiment import Request, bisect
from envdiff.bisect.judge import FlakyError, Judge
from envdiff.bisect.result import count_runs
from envdiff.bisect.runs import Comparison, Mix, Run
from envdiff.bisect.search import prove
from envdiff.bisect.splits import Ties
from envdiff.bisect.stages import Console
from envdiff.jobs.dimensions.plan import Keys
from envdiff.measure.outputs import Results
from envdiff.measure.outputs.formats.logs import from_text
from envdiff.readers import read_file

_JOB = (sys.executable, "job.py")

Behaviour = Callable[[Keys], object]
"""What a job prints when these changes have B's value. None is a mix that breaks."""


class Answer(NamedTuple):
    outcome: str
    cause: Keys
    trials: int


def simulate(
    behaviour: Behaviour,
    odds: Mapping[str, float],
    needs: Sequence[tuple[str, str]] = (),
    repeat: int = 1,
) -> Answer:
    """In ``needs``, B's value of the first needs B's value of the second."""

    def run(mix: Mix, turn: int) -> Run:
        printed = behaviour(frozenset(odds) - mix.from_a)
        if printed is None:
            return Run(Results(1, {}, {}), "ImportError")
        return Run(Results(0, {"output.stdout": from_text(str(printed))}, {}))

    judge = Judge(run, Comparison(), repeat)
    judge.stand_for_a(Mix(frozenset(odds)))
    try:
        proof = judge.check_ends() and prove(judge, odds, Ties(odds, (n[::-1] for n in needs)))
    except FlakyError:
        return Answer("flaky", frozenset(), count_runs(judge.table))
    if not proof:
        return Answer("not_reproduced", frozenset(), count_runs(judge.table))
    return Answer("ambiguous" if proof.unclear else "found", proof.cause, count_runs(judge.table))


def ranked(count: int) -> dict[str, float]:
    """Odds that fall off with rank, down to the least that the search gives any change."""
    return {f"change{rank:03}": max(2 * 0.7**rank, 0.01) for rank in range(count)}


def _scenarios(rng: random.Random) -> Iterator[tuple[str, Keys, Answer]]:
    odds, many = ranked(17), ranked(100)
    likely = rng.choices(list(odds), list(odds.values()))[0]
    x, y, *innocents = rng.sample(list(odds), 6)
    one, two, none = frozenset([x]), frozenset([x, y]), frozenset[str]()
    last, even = max(many), dict.fromkeys(odds, 1.0)

    def breaking(mix: Keys) -> object:
        pairs = (innocents[:2], innocents[2:])
        return None if any((p in mix) != (q in mix) for p, q in pairs) else x in mix

    def sometimes(mix: Keys) -> object:
        return x in mix and rng.random() < 0.4

    def noisy(mix: Keys) -> object:
        return rng.random() if rng.random() < 0.1 else x in mix

    yield "17, as likely as ranked", frozenset([likely]), simulate(lambda m: likely in m, odds)
    yield "17, no ranking", one, simulate(lambda m: x in m, even)
    yield "17, ranking unrelated", one, simulate(lambda m: x in m, odds)
    yield "100, ranked last", frozenset([last]), simulate(lambda m: last in m, many)
    yield "two that act together", two, simulate(lambda m: two <= m, odds)
    yield "two, either is enough", two, simulate(lambda m: bool(two & m), odds)
    yield "two independent", two, simulate(lambda m: (x in m, y in m), odds)
    yield "two pairs break if split", one, simulate(breaking, odds)
    yield "drift in 40%, --repeat 10", one, simulate(sometimes, odds, repeat=10)
    yield "one cause, noise in 10%", one, simulate(noisy, odds)
    yield "flaky: any number", none, simulate(lambda m: rng.random(), odds)
    yield "flaky: a coin", none, simulate(lambda m: rng.random() < 0.5, odds)
    yield "flaky: a coin, one change", none, simulate(lambda m: rng.random() < 0.5, {x: 1.0})
    yield "flaky: a coin, --repeat 3", none, simulate(lambda m: rng.random() < 0.5, odds, repeat=3)


def _print_table(cases: Sequence[tuple[str, Keys, Answer]]) -> None:
    click.echo(f"{'':28}{'median':>7}{'most':>6}  answers")
    for name in dict.fromkeys(name for name, *_ in cases):
        mine = [(truth, answer) for case, truth, answer in cases if case == name]
        trials = [answer.trials for _, answer in mine]
        verdicts = Counter(
            ("exact" if answer.cause == truth else "WRONG")
            if answer.outcome == "found"
            else answer.outcome
            for truth, answer in mine
        )
        answers = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        click.echo(f"{name:28}{statistics.median(trials):7g}{max(trials):6}  {answers}")


def build_wheel(
    folder: Path, name: str, version: str, code: str = "", headers: Sequence[str] = ()
) -> None:
    """A wheel of one package, with more ``headers`` in its metadata."""
    module = name.replace("-", "_")
    info = f"{module}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *headers]
    files = {
        f"{module}/__init__.py": code,
        f"{info}/METADATA": "\n".join(metadata) + "\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{module}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


def _envdiff(folder: Path, *arguments: str) -> dict:
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "UV_"))} | {
        "ENVDIFF_CACHE_DIR": str(folder / "cache"),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_FIND_LINKS": str(folder / "wheels"),
        "PIP_NO_INDEX": "1",
        "UV_CACHE_DIR": str(folder / "uv"),
        "UV_NO_CONFIG": "1",
    }
    command = [sys.executable, "-m", "envdiff", *arguments]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    if done.returncode > 1:
        raise click.ClickException(done.stderr)
    return json.loads(done.stdout)


def _installed_case(count: int, ranks: Sequence[int], combine: str) -> tuple[Keys, Answer]:
    """The job imports every package, so that only the search can tell them apart."""
    with tempfile.TemporaryDirectory() as name:
        folder, names = Path(name), [f"lib{number:03}" for number in range(count)]
        later = {n: ("2.0.0", "1.1.0", "1.0.1")[index % 3] for index, n in enumerate(names)}
        for side, versions in enumerate((dict.fromkeys(names, "1.0.0"), later)):
            for package, version in versions.items():
                build_wheel(folder / "wheels", package, version, f"NEW = {side}")
            (folder / f"{side}.txt").write_text("".join(f"{n}=={v}\n" for n, v in versions.items()))
        findings = _envdiff(folder, "compare", "0.txt", "1.txt", "--format", "json")["findings"]
        truth = [findings[rank]["key"] for rank in ranks]
        values = ", ".join(f"{key.partition('.')[2]}.NEW" for key in truth)
        (folder / "job.py").write_text(f"import {', '.join(names)}\nprint({combine}([{values}]))\n")
        options = ("--yes", "--format", "json", "--", "python", "job.py")
        answer = _envdiff(folder, "bisect", "0.txt", "1.txt", *options)
    return frozenset(truth), Answer(answer["outcome"], frozenset(answer["cause"]), answer["trials"])


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--cases", default=500, show_default=True, help="Of each scenario.")
def simulated(cases: int) -> None:
    _print_table([case for seed in range(cases) for case in _scenarios(random.Random(seed))])


@main.command()
def installed() -> None:
    plans = [("17, the cause at each rank", 17, [rank], "sum") for rank in range(17)]
    plans.append(("100, ranked last", 100, [-1], "sum"))
    for name, combine in (("together", "min"), ("either", "max"), ("independent", "list")):
        plans.append((f"two causes: {name}", 17, [2, 11], combine))
    _print_table([(name, *_installed_case(*plan)) for name, *plan in plans])


def _record(folder: Path, script: str, variables: Mapping[str, str]) -> float:
    """Write a job, and its run under other variables as good.json. Gives the seconds it took."""
    (folder / "job.py").write_text(script)
    command = [sys.executable, "-m", "envdiff", "run", "-o", "good.json", "--", *_JOB]
    started = time.monotonic()
    subprocess.run(
        command, cwd=folder, env={**os.environ, **variables}, check=True, capture_output=True
    )
    return time.monotonic() - started


@main.command()
@click.option("--searches", default=500, show_default=True)
def coin(searches: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        script = "import os; print(1.5 + os.urandom(1)[0] % 2)"
        _record(Path(name), script, {"TZ": "JST-9", "OMP_NUM_THREADS": "3"})
        os.chdir(name)
        good, request = read_file("good.json"), Request(("good.json",), _JOB)
        quiet = Console(*[lambda *arguments: None] * 3)
        outcomes = Counter(bisect(good, None, request, quiet).outcome for _ in range(searches))
    click.echo(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))


@main.command()
@click.option("--seconds", default=300, show_default=True, help="How long the job waits.")
def long(seconds: int) -> None:
    script = (
        "import time, numpy\n"
        "x = numpy.random.default_rng(0).random((300, 300))\n"
        f"time.sleep({seconds})\n"
        "print(numpy.linalg.inv(x)[0].tolist())\n"
    )
    with tempfile.TemporaryDirectory() as name:
        once = _record(Path(name), script, {"OPENBLAS_CORETYPE": "Nehalem", "TZ": "JST-9"})
        started = time.monotonic()
        answer = _envdiff(Path(name), "bisect", "good.json", "--format", "json", "--", *_JOB)
    ratio = (time.monotonic() - started) / once
    click.echo(f"{answer['outcome']} {answer['cause']} in the time of {ratio:.2f} runs")


if __name__ == "__main__":
    main()
