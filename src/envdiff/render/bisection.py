"""A bisection for the terminal: the question before it, its progress, and its result."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from envdiff.bisect.plan import VARIABLE
from envdiff.bisect.result import Release, Result, Trial
from envdiff.common.text import describe, plural, shorten, visible

if TYPE_CHECKING:
    from envdiff.bisect.experiment import Experiment

_RESULTS = {"A": "like A", "B": "like B", "other": "like neither"}
_STYLES = {"A": "green", "B": "red", "other": "yellow"}
_NAMED_UP_TO = 3


def consent(experiment: Experiment, releases: bool) -> str:
    """All that the files would put into a trial. Nothing is left out for brevity."""
    wanted = experiment.packages.wanted
    pins = sorted({f"{name}=={v}" for side in wanted for name, v in side.items()})
    variables = sorted(
        f"{key.removeprefix(VARIABLE)}={value!r}"
        for key, value in {item for side in experiment.plan.sides for item in side.items()}
        if key.startswith(VARIABLE) and value is not None
    )
    if pins and experiment.packages.may_need_more:
        pins.append("(and the dependencies of these)")
    if pins and releases:
        pins.append("(and a guilty package's releases in between, with their dependencies)")
    sections = {
        "Python": sorted({python.version for python in experiment.pythons}),
        "Wheels, from your own index": pins,
        "Variables": variables,
    }
    lines = ["The trials run in temporary environments with:"]
    for title, words in sections.items():
        lines += _wrapped(f"{title}: {' '.join(words) or 'none'}", 80, "  ", "    ")
    return "\n".join([*lines, "A package can run any code as you, so read the names."])


def progress_line(trials: Sequence[Trial], changes: int) -> str:
    trial = trials[-1]
    how = "kept from before" if trial.reused else f"{trial.seconds:.1f} s"
    number = sum(earlier.result != "not installed" for earlier in trials)
    start = "no run" if trial.result == "not installed" else f"run {number} ({how})"
    return f"{start}: {_mix(trial, changes)}: {_RESULTS.get(trial.result, trial.result)}"


def render(result: Result, width: int, color: bool) -> str:
    table = [_table(result, width, color), ""] if result.table else []
    return "\n".join([*table, *_conclusion(result, width)]) + "\n"


def _mix(trial: Trial, changes: int, every: Sequence[str] = ()) -> str:
    moved = trial.from_b
    kept = [key for key in every if key not in moved]
    if trial.release:
        return trial.release
    if len(moved) in (0, changes):
        return "B" if moved else "A"
    if kept and len(kept) <= _NAMED_UP_TO and (len(kept) < len(moved) or trial.purpose == "fix"):
        return f"B with A's {', '.join(kept)}"
    named = ", ".join(moved) if len(moved) <= _NAMED_UP_TO else f"{len(moved)} of {changes} changes"
    return f"A with B's {named}"


def _table(result: Result, width: int, color: bool) -> str:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for title in ("Run", "Purpose", "Environment", "Result", "Time"):
        table.add_column(
            title, justify="right" if title in ("Run", "Time") else "left", overflow="fold"
        )
    number = 0
    for trial in result.table:
        ran = trial.result != "not installed"
        number += ran
        verdict = _RESULTS.get(trial.result, trial.result)
        cells = (
            str(number) if ran else "",
            trial.purpose,
            _mix(trial, len(result.varied), list(result.varied)),
            f"{verdict} ({shorten(trial.note, 70)})" if trial.note else verdict,
            "kept" if trial.reused else f"{trial.seconds:.1f} s" if ran else "",
        )
        texts = [Text(visible(cell)) for cell in cells]
        texts[3].stylize(_STYLES.get(trial.result, "dim"), 0, len(verdict))
        table.add_row(*texts)
    page = io.StringIO()
    Console(
        file=page, width=width, force_terminal=color, color_system="standard" if color else None
    ).print(table)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def _conclusion(result: Result, width: int) -> Iterator[str]:
    if result.drift:
        yield from _wrapped(f"Between A and B, {result.drift}.", width)
    heading = result.outcome.replace("_", " ").capitalize()
    yield from _wrapped(f"{heading}, in {plural(result.trials, 'run')}. {result.summary}", width)
    for key in result.cause or result.candidates:
        change = result.varied[key]
        line = f"{key}: {describe(key, change.a)} -> {describe(key, change.b)}"
        yield from _wrapped(f"{line} ({change.note})" if change.note else line, width, "  ", "    ")
    for release in result.releases:
        yield ""
        yield from _wrapped(_release(release), width)
    if result.fix:
        yield ""
        yield "To make B behave like A (checked by a trial):"
        yield from (f"  {visible(command)}" for command in result.fix.commands)
    if result.untested:
        yield ""
        yield "Not tested, likeliest first:"
        for key, reason in result.untested.items():
            yield from _wrapped(f"{shorten(key, 100)}: {reason}", width, "  ", "    ")
    emulated = [key for key, c in result.varied.items() if c.emulated and key not in result.cause]
    notes = [*result.notes, *(f"{key} was {result.varied[key].note}." for key in emulated)]
    yield from [""] * bool(notes or result.next)
    for text in notes:
        yield from _wrapped(text, width)
    if result.next:
        # A command that is wrapped can't be pasted.
        yield visible(result.next)


def _release(release: Release) -> str:
    name = release.key.partition(".")[2]
    if release.skipped:
        text = (
            f"The result changes after {name} {release.last_same}, and by {release.first_changed}. "
            f"These could not be run: {', '.join(release.skipped)}."
        )
    else:
        text = (
            f"{name} {release.first_changed} is the first release that changes the result; "
            f"{release.last_same} is the last that doesn't."
        )
    return text + " A later release changes it again." * release.changes_again


def _wrapped(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    return textwrap.wrap(
        visible(text),
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )
