"""A bisection for the terminal: the question before it, its progress, and its result."""

from __future__ import annotations

import io
import itertools
import textwrap
from collections.abc import Iterator, Sequence

from envdiff.bisect.result import Release, Result, Trial, count_runs
from envdiff.common.text import describe, plural, shorten, visible
from envdiff.jobs.dimensions.plan import Plan
from envdiff.jobs.dimensions.variables import VARIABLE

_RESULTS = {"A": "like A", "B": "like B", "other": "like neither"}
_PURPOSES = {"end": "baseline", "save": "save the call"}
_GIVES = {"A": "gives A's result", "B": "gives B's result", "other": "gives a third result"}
_STYLES = {"A": "green", "B": "red", "other": "yellow"}
_RECORDED = {
    "reproduced": "These are the results that the two sides recorded.",
    "same_size": "That is the size of the recorded drift, though not its very bits.",
}
_NAMED_UP_TO = 3


def consent(plan: Plan, releases: bool) -> str:
    """All that the files would put into a trial. Nothing is left out for brevity."""
    setups = (plan.setup(plan.changes), plan.setup(frozenset()))
    variables = sorted(
        f"{key.removeprefix(VARIABLE)}={value!r}"
        for key, value in {item for setup in setups for item in setup.items()}
        if key.startswith(VARIABLE) and value is not None
    )
    sections = {**plan.to_install, "Variables": variables}
    if releases:
        sections["Later"] = [
            "the releases in between of a package at fault, with their dependencies"
        ]
    lines = ["The trials run in temporary environments with:"]
    for title, words in sections.items():
        lines += _wrapped(f"{title}: {' '.join(words) or 'none'}", 80, "  ", "    ")
    return "\n".join([*lines, "A package can run any code as you, so read the names."])


def progress_line(trials: list[Trial], is_call: bool) -> str:
    trial = trials[-1]
    how = "kept from before" if trial.reused else f"{trial.seconds:.1f} s"
    start = f"{'the call alone, ' * is_call}run {count_runs(trials)} ({how})"
    # A baseline has no verdict: it is what the others are compared with.
    is_baseline = trial.purpose == "end" and trial.result == ("other" if trial.from_a else "B")
    verdict = "a baseline" if is_baseline else _GIVES.get(trial.result, trial.result)
    return f"{'no run' if trial.result == 'not installed' else start}: {_mix(trial)}: {verdict}"


def render(result: Result, names: Sequence[str], width: int, color: bool) -> str:
    table = [_table(result, width, color), ""] if result.table else []
    sides = _wrapped(f"A is {names[0]}, and B is {names[1]}.", width)
    return "\n".join([*sides, "", *table, *_conclusion(result, width)]) + "\n"


def _mix(trial: Trial, every: Sequence[str] = ()) -> str:
    from_a = trial.from_a
    if trial.release or not from_a:
        return trial.release or "B"
    if set(every) == set(from_a) and trial.purpose == "end":
        return "A"
    if len(from_a) <= _NAMED_UP_TO:
        return f"B with A's {', '.join(from_a)}"
    return f"B with {len(from_a)} of A's values"


def _table(result: Result, width: int, color: bool) -> str:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for title in ("Run", "Purpose", "Environment", "Result", "Time"):
        table.add_column(
            title, justify="right" if title in ("Run", "Time") else "left", overflow="fold"
        )
    last = 0
    for _, group in itertools.groupby(result.table, key=lambda t: t._replace(seconds=0)):
        trials = list(group)
        trial, first, last = trials[0], last + 1, last + count_runs(trials)
        verdict = _RESULTS.get(trial.result, trial.result)
        seconds = sum(each.seconds for each in trials)
        cells = (
            "" if last < first else str(last) if last == first else f"{first}-{last}",
            _PURPOSES.get(trial.purpose, trial.purpose),
            _mix(trial, list(result.varied)),
            f"{verdict} ({shorten(trial.note, 70)})" if trial.note else verdict,
            "kept" if trial.reused else "" if last < first else f"{seconds:.1f} s",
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
        recorded = _RECORDED.get(str(result.recorded), "")
        yield from _wrapped(f"Between A and B, {result.drift}. {recorded}", width)
    if call := result.call:
        runs = plural(count_runs(call.table), "time")
        name = call.name if call.name[:1].isalnum() else f"the operator {call.name}"
        where = f"{'first ' * call.is_first}differ at {call.file}:{call.line}, in {name}"
        yield from _wrapped(f"Values {where}. The search ran just that call, {runs}.", width)
    heading = result.outcome.replace("_", " ").capitalize() + ","
    heading = "Found the cause" if result.outcome == "found" else heading
    yield from _wrapped(f"{heading} in {plural(result.trials, 'run')}. {result.summary}", width)
    for key in result.cause or result.candidates:
        change = result.varied[key]
        line = f"{key}: {describe(key, change.a)} -> {describe(key, change.b)}"
        yield from _wrapped(f"{line} ({change.note})" if change.note else line, width, "  ", "    ")
    if result.unexplained:
        yield ""
        yield from _wrapped(f"Left unexplained, between {result.unexplained}", width)
    for release in result.releases:
        yield ""
        yield from _wrapped(_release(release), width)
    if result.fix:
        yield ""
        yield "To make B behave like A (checked by a trial):"
        yield from (f"  {visible(command)}" for command in result.fix.commands)
    if result.exported:
        yield from _wrapped(f"Wrote {', '.join(result.exported)}.", width)
    if result.untested and result.recorded != "reproduced":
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
