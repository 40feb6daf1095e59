"""python -m benchmarks.corpus: establish the cases, record them, and score envdiff on them."""

from __future__ import annotations

import shutil
import statistics
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import click

from . import cases, pinning, scoring
from .design import DESIGN, PAIRS, PARTS, digest
from .work import DEFAULT_FOLDER, Work

part_option = click.option("--part", type=click.Choice(PARTS), default="fit", show_default=True)


def print_shares(tally: dict[str, list[bool]]) -> None:
    for label, hits in tally.items():
        click.echo(f"{label}: {sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.0%})")


def recorded(work: Work, part: str) -> list[cases.Case]:
    if found := scoring.recorded(work, cases.load(work, part)):
        return found
    raise click.ClickException(f"no case is recorded; run `record --part {part}`")


@click.group(help=__doc__)
@click.option(
    "--work",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_FOLDER,
    show_default=True,
    help="Where environments and measurements are kept. ENVDIFF_CORPUS sets it too.",
)
@click.pass_context
def main(context: click.Context, folder: Path) -> None:
    context.obj = Work(folder)


@main.command()
@part_option
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Screen so many, by a hash.")
@click.pass_obj
def establish(work: Work, part: str, jobs: int | None) -> None:
    """Find the jobs that drift, their causes and their lines. envdiff has no share in this."""
    for pair in PAIRS.values():
        if pair.part == part:
            names = sorted(cases.admitted(work, part), key=lambda name: digest(pair.name, name))
            measure = partial(cases.establish, work, pair, names[:jobs])
            found = work.remembered(f"cases/{pair.name}", measure)
            click.echo(f"{pair.name}: {len(found)} cases")
    found = cases.load(work, part)
    click.echo(f"{len(found)} cases, of {len({case.job for case in found})} jobs")
    for label, values in {
        "sources": (case.job.partition(".")[0] for case in found),
        "shapes": (case.shape for case in found),
        "causes": (cause for case in found for cause in case.causes),
    }.items():
        click.echo(f"{label}: " + ", ".join(f"{v} {n}" for v, n in Counter(values).most_common()))


@main.command()
@part_option
@click.option("--first", type=click.IntRange(1), metavar="N", help="Record only so many.")
@click.option("--refresh", is_flag=True, help="Record again, after a change to the recorder.")
@click.option("--again/--no-again", default=True, help="Whether to run A a second time.")
@click.pass_obj
def record(work: Work, part: str, first: int | None, refresh: bool, again: bool) -> None:
    """Run each case under plain `envdiff run`: in A, in B, and in A again."""
    for case in cases.load(work, part)[:first]:
        if refresh:
            shutil.rmtree(case.run_file(work, "a").parent, ignore_errors=True)
        holds = scoring.record(work, case)["holds"]
        if again:
            scoring.record_again(work, case)
        click.echo(case.id + ("" if holds else ": left out, as its forks printed otherwise"))


@main.command()
@part_option
@click.pass_obj
def score(work: Work, part: str) -> None:
    """Score the line, and that `run` changes nothing. Misses are shown, unless held out."""
    tally = defaultdict(list)
    for case in recorded(work, part):
        a, b, again = (case.run_file(work, side) for side in ("a", "b", "again"))
        runs = [scoring.record(work, case), scoring.record_again(work, case)]
        report, repeat = scoring.report(a, b), scoring.report(a, again)
        first = report["first_divergence"]
        named = "{file}:{line} {name}".format
        checks = {
            "line agrees with the replay": (
                scoring.agrees(work, case, first),
                f"replay job.py:{case.line}, envdiff {first and named(**first)}",
            ),
            "two runs name no first difference": (
                (own := repeat["first_divergence"]) is None,
                own and named(**own),
            ),
            "output is the bare job's": (all(run["unchanged"] for run in runs), ""),
            "drift is reported": (report["drift"] is True, report["drift"]),
        }
        for label, (hit, detail) in checks.items():
            tally[label].append(hit)
            if not hit and part != "held-out":
                click.echo(f"miss, {label}: {case.id}: {detail}")
    print_shares(tally)


@main.command()
@part_option
@click.pass_obj
def probes(work: Work, part: str) -> None:
    """How many of the differences that alter a job by themselves does `snapshot --probe` notice?"""
    tally = defaultdict(list)
    single = [case for case in cases.load(work, part) if case.shape == "single"]
    for name in sorted({case.pair for case in single}):
        pair = PAIRS[name]
        causes = sorted({case.causes[0] for case in single if case.pair == name})
        trials = [("causes noticed", [cause]) for cause in causes]
        trials += [("false alarms", []), ("false alarms", list(DESIGN["bystanders"]))]
        for label, keys in trials:
            differing = scoring.differing_probes(work, pair.a, pair.a_with(keys))
            tally[label].append(bool(differing))
            click.echo(f"{name}, {' '.join(keys) or 'unchanged'}: {len(differing)} probes differ")
    print_shares(tally)


@main.command()
@click.option("--each", default=7, show_default=True, help="Jobs for each library.")
@click.pass_obj
def pin(work: Work, each: int) -> None:
    """Do the variables and the tolerance of `envdiff pin` hold on CPUs that it didn't try?"""
    answers = {job: pinning.answer(work, job) for job in pinning.sensitive_jobs(work, each)}
    pinned = {job: a["variables"] for job, a in answers.items() if a["outcome"] == "pinned"}
    agree = pinning.agree(work, pinned)
    tolerant = {job: {} for job, answer in answers.items() if answer["tolerance"]}
    here, there = (
        pinning.printed(work, tolerant, c) for c in (None, pinning.PIN["within_tolerance"])
    )
    tally = defaultdict(list)
    for job, answer in answers.items():
        variables = answer["variables"]
        checks = {"same bits on this machine and two others": [agree.get(job, False)]}
        if job in pinned:
            checks["rightly called pinned"] = [agree[job]]
            checks["pinned at the level asked for"] = [answer["to"] == "x86-64-v3"]
            checks["variables needed"] = [
                pinning.is_needed(work, job, variables, n) for n in variables
            ]
        if job in tolerant:
            checks["tolerance holds"] = [
                pinning.within(here[job], there[job], **answer["tolerance"])
            ]
        for label, hits in checks.items():
            tally[label] += hits
        missed = "".join(f"; miss: {label}" for label, hits in checks.items() if not all(hits))
        click.echo(
            f"{job}: {answer['runs']} runs, {answer['slowdown']}x, {list(variables)}{missed}"
        )
    print_shares(tally)
    slowdowns = [answers[job]["slowdown"] for job, variables in pinned.items() if variables]
    click.echo(f"median runs: {statistics.median(a['runs'] for a in answers.values())}")
    click.echo(f"slowdown: median {statistics.median(slowdowns)}, most {max(slowdowns)}")


if __name__ == "__main__":
    main()
