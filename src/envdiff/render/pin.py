"""The result of ``pin`` for the terminal."""

from __future__ import annotations

from envdiff.common.text import plural
from envdiff.model.report import Divergence
from envdiff.pin.result import THIS_MACHINE, Result, Sensitive
from envdiff.pin.tolerance import MARGIN
from envdiff.render.terminal import Page

_HEADINGS = {
    "pinned": ("PINNED  ", "strong"),
    "not_pinned": ("NOT PINNED  ", "high"),
    "flaky": ("FLAKY  ", "high"),
}
_OUT_OF_REACH = (
    "No variable makes x86 agree with ARM, one GPU model with another, or other package versions, "
    "nor the approximate instructions that differ between Intel and AMD, which qemu can't show."
)


def render(result: Result, width: int, color: bool) -> str:
    page = Page(width, color)
    page.add(result.summary, *_HEADINGS[result.outcome])
    if result.outcome == "flaky" and result.first_divergence:
        page.add(f"Values first differ{_at(result.first_divergence)}.")
    page.skip()
    for name, value in result.variables.items():
        page.add_whole(f"{name}={value}", "  ")
    page.skip()
    for number, entry in enumerate(result.sensitive):
        page.add(_sensitive(entry), _label("" if number else "sensitive to"))
    for label, text in _facts(result).items():
        page.add(text, _label(label))
    if result.unverified:
        page.skip()
        page.add("The job used a GPU. These are documented to make one repeat itself (unverified):")
        for setting in result.unverified:
            page.add_whole(setting, "  ")
    page.skip()
    for note in [*result.notes, _OUT_OF_REACH] if result.outcome != "flaky" else result.notes:
        page.add(note)
    return page.text()


def _label(text: str) -> str:
    return f"{text:14}"


def _at(first: Divergence | None) -> str:
    return f" at {first.get('file')}:{first.get('line')}, in {first['name']}" if first else ""


def _sensitive(entry: Sensitive) -> str:
    size = f", by {entry.error:.0e}" if entry.error else ""
    below = f" (only below {entry.only_below})" if entry.only_below else ""
    return f"{entry.what}{below}{size}{_at(entry.first_divergence)}"


def _facts(result: Result) -> dict[str, str]:
    facts = {}
    if result.outcome == "pinned" and not result.sensitive:
        facts["sensitive to"] = "nothing that was tried"
    if result.verified:
        names = (n if n == THIS_MACHINE else f"emulated {n}" for n in result.verified)
        facts["verified on"] = ", ".join(names)
    if result.variables:
        facts["cost"] = f"{result.slowdown:.2f} times the time without them"
    if result.tolerance and result.sensitive:
        rtol, atol = result.tolerance
        facts["tolerance"] = (
            f"--rtol {rtol:g} --atol {atol:g} is fair with no variables: "
            f"at least {MARGIN} times the spread that was seen"
        )
    elif result.no_tolerance:
        facts["tolerance"] = f"none is fair, since {result.no_tolerance}"
    return facts | {"took": plural(result.runs, "run")}
