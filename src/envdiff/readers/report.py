"""Any list of labels and values that describes an environment, in the words of reports.yaml.

A line gives a fact only if its label is known, or if it stands in a list of packages. Prose,
settings and metrics have labels and numbers too, and must give none.
"""

from __future__ import annotations

import contextlib
import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from envdiff.readers import machine
from envdiff.readers.collect_env import add_tagged
from envdiff.readers.entries import entries
from envdiff.readers.listing import AmbiguousError, Listing, Reading
from envdiff.readers.mentions import remarks
from envdiff.readers.packages import add_packages, is_vague, version_in
from envdiff.readers.pasted import Line
from envdiff.readers.variables import add_variables, mark_complete
from envdiff.readers.vocabulary import VARIABLE, Entry, pattern, vocabulary

_MAX_REPORTS = 100
_LONG_LIST = 10
_NEVER_PACKAGES = ("python", "cuda", "cudnn")
_UNSET = ("None", "<not set>", "Not Set")


def read(lines: list[Line], *, tools_only: bool = False) -> Reading:
    parts = (part for side in _columns(entries(lines)) for part in _reports(side))
    found = [_Report(part) for part, _ in zip(parts, range(_MAX_REPORTS), strict=False)]
    found = [each for each in found if each.listing.facts and (each.tool or not tools_only)]
    understood = {number for each in found for number in each.understood}
    return [each.listing for each in found], [li for li in lines if li.number not in understood]


def facts_of(found: list[Entry]) -> Listing:
    return _Report(found).listing


def _columns(found: list[Entry]) -> Iterator[list[Entry]]:
    """A table may have a column of versions for each environment."""
    yield found
    rows = [entry for entry in found if entry.columns and entry.is_known and version_in(entry)]
    twice = [row for row in rows if version_in(dataclasses.replace(row, value=row.columns[0]))]
    heads = " ".join(cell for entry in found[:50] for cell in entry.columns).lower()
    if twice and 2 * len(twice) >= len(rows) and not re.search("latest|requir|minim|want", heads):
        for column in range(min(2, *(len(row.columns) for row in twice))):
            others = (entry for entry in found if entry.columns[column:])
            yield [dataclasses.replace(entry, value=entry.columns[column]) for entry in others]


def _reports(found: list[Entry]) -> Iterator[list[Entry]]:
    """Cuts where the labels begin again, if the first is repeated or a value has changed."""
    start = paragraph = 0
    seen: dict[str, int] = {}
    repeats_from: int | None = None
    for index, entry in enumerate(found):
        is_title = not entry.answer or (entry.shape == "text" and entry.value.endswith(":"))
        if is_title or entry.line.number > found[index - 1].line.number + 1:
            paragraph = index
        if entry.devices or not entry.answer or not entry.is_known or _is_closed(entry):
            continue
        first = seen.setdefault(entry.written.lower(), index)
        if first == index:
            repeats_from = None
            continue
        repeats_from = repeats_from or index
        is_apart = first < paragraph
        is_restart = first == next(iter(seen.values())) and len(seen) > 4
        if _has_changed(found[first], entry, is_apart) or (
            is_restart and found[first].answer == entry.answer
        ):
            # The second report may open with labels that the first one lacks.
            cut = min(repeats_from, paragraph) if is_apart and not is_restart else repeats_from
            yield found[start:cut]
            again = (i for i in range(cut, index + 1) if found[i].is_known)
            start, repeats_from = cut, None
            seen = {found[i].written.lower(): i for i in again}
    yield found[start:]


def _has_changed(first: Entry, second: Entry, is_apart: bool) -> bool:
    if "." in (version := version_in(second)):
        return version != version_in(first)
    # Within one list, a machine may have two kinds of processor or card.
    if not is_apart or first.answer == second.answer:
        return False
    one, other = (facts_of([entry]).facts for entry in (first, second))
    return any(one[key] != other[key] for key in one.keys() & other.keys())


def _is_closed(entry: Entry) -> bool:
    is_listed = entry.heading.endswith((*vocabulary()["closed headings"],))
    return entry.is_nested and (is_listed or bool(pattern("build heading").search(entry.heading)))


def _agreeing(found: list[Entry]) -> list[Entry]:
    values = defaultdict(set)
    for entry in found:
        values[entry.label].add(entry.value)
    return [entry for entry in found if len(values[entry.label]) == 1 or entry.label == "platform"]


def _tool(found: list[Entry]) -> dict[str, Any]:
    """The entry of ``reports`` that fits, or an empty one."""
    values = {entry.label: entry.value for entry in reversed(found) if entry.shape != "pin"}
    for tool in vocabulary()["reports"]:
        barred = (
            re.search(p, values.get(label, "")) for label, p in tool.get("unless", {}).items()
        )
        if all(values.keys() & sign.split("|") for sign in tool["signs"]) and not any(barred):
            return dict(tool)
    return {}


class _Report:
    def __init__(self, found: list[Entry]) -> None:
        self.entries = found
        self.tool = _tool(found)
        self.labels = {**vocabulary()["labels"], **self.tool.get("labels", {})}
        self.listing = Listing(self.tool.get("name", "report"), is_typed=not self.tool)
        self.listing.unknown["package.*"] = "this report lists only some packages"
        self.understood: set[int] = set()
        self.libc: dict[str, Any] = {}
        """From a line of its own, which outranks the end of a platform's name."""
        self.cards: dict[str, list[machine.Cards]] = defaultdict(list)
        """By the label that names them, since a report may name the same cards twice."""
        # To a person "1.2.0+" is a bound, and to a tool a version whose commit it could not find.
        for entry in found if self.tool else ():
            entry.value = re.sub(r"^(\d+\.\d[\w.]*)\+(?= |$)", r"\1", entry.value)
        self._read_libraries()
        for others, is_vouched in [self._read_fields(run) for run in list(self._runs())]:
            self._read_packages(others, is_vouched)
        if "packages" not in self.tool:
            asides = [each for e in found if not _is_closed(e) for each in remarks(e)]
            asides = [each for each in asides if each.label != "gpu" or not self.cards]
            self._read_packages(*self._read_fields(_agreeing(asides)))
        if self.cards:
            machine.add_gpus(self.listing, self.cards.get("") or next(iter(self.cards.values())))
        add_tagged(self.listing, found)
        if self.listing.facts:
            self._read_variables()
            self._settle()

    def _note(self, entry: Entry) -> None:
        answers = entry.items[:1] if not entry.value else []
        self.understood.update(each.line.number for each in (entry, *answers))

    def _runs(self) -> Iterator[list[Entry]]:
        """The lists, which prose and headings keep apart. A tool's report is one list."""
        run: list[Entry] = []
        for entry in self.entries:
            is_prose = entry.shape == "text" and re.search(r"\w", entry.value)
            is_break = is_prose or (entry.shape == "labelled" and not entry.answer)
            if run and not self.tool and (is_break or entry.line.number > run[-1].line.number + 3):
                yield run
                run = []
            # A container's CUBLAS_VERSION tells what its image had, and not what is installed.
            is_read = entry.line.number in self.understood or VARIABLE.fullmatch(entry.written)
            if entry.shape != "text" and not is_read:
                run.append(entry)
        yield run

    def _read_fields(self, run: list[Entry]) -> tuple[list[Entry], bool]:
        """Gives the other entries, and whether the run shows itself to be about a machine."""
        known = len(self.understood)
        # In a list of packages, cmake and ffmpeg are the PyPI packages of those names.
        rows = [e for e in run if e.shape != "labelled" or e.heading == "packages"]
        listed = {
            e.line.number for e in rows if re.fullmatch(r"[a-z]+", e.written) and version_in(e)
        }
        listed = listed if len(listed) > _LONG_LIST else set()
        others = [
            entry
            for entry in run
            if (
                entry.label not in _NEVER_PACKAGES
                and not _is_closed(entry)
                and (entry.shape == "pin" or entry.line.number in listed)
            )
            or not self._read_field(entry)
        ]
        # With nothing around them, rows of a name and a version are what grep left of `pip list`.
        is_alone = len(run) == len(self.entries) and all(e.shape != "labelled" for e in run)
        return others, is_alone or len(self.understood) > known

    def _read_packages(self, run: list[Entry], is_vouched: bool) -> None:
        if self.tool.get("packages") == "known":
            run = [entry for entry in run if entry.is_known]
        if self.tool.get("packages") == "at the margin":
            margin = self.entries[0].line.indent
            run = [entry for entry in run if entry.is_known and entry.line.indent <= margin]
        if self.tool.get("packages") != "no":
            for entry in add_packages(self.listing, run, is_vouched=is_vouched):
                self._note(entry)

    def _read_field(self, entry: Entry) -> bool:
        """Whether the label is one of the vocabulary's, whatever its value."""
        label = f"{entry.heading} {entry.label}".strip()
        is_closed = _is_closed(entry)
        if label not in self.labels and not is_closed:
            label = entry.label
        if is_closed and entry.shape == "pin":
            self._note(entry)
        for name in self.labels.get(label, ()):
            if name == "gpu":
                self._read_cards(entry)
                continue
            told, system = _facts(name, entry), self.listing.facts.get("os.system")
            if system and told.get("os.system", system) != system:
                told.pop("os.release", None)
            if name == "libc":
                self.libc = self.libc or told
            for key, fact in told.items():
                self._note(entry)
                # Of two labels for one fact, the first is the more telling.
                with contextlib.suppress(AmbiguousError):
                    self.listing.add(key, fact)
        return is_closed or label in self.labels

    def _read_cards(self, entry: Entry) -> None:
        fits = re.compile(vocabulary()["fields"]["gpu"]["fits"]).search
        # Only a tool names one model again for each card.
        is_printed = bool(self.tool) or (
            not entry.value and len(entry.items) > 1 == len({e.line.text for e in entry.items})
        )
        items = entry.items if is_printed else entry.items[: not entry.value]
        for each, text in ((entry, entry.value), *((item, item.whole) for item in items)):
            is_listed = each is not entry and each.line.text.startswith(("- ", "* "))
            # A tool may name each card in one list.
            parts = text[:1000].split(", ")
            is_list = self.tool and len(parts) > 1 and all(map(fits, parts))
            number = entry.devices or bool(is_list or (is_listed and is_printed))
            for part in parts if is_list else [text[:300]]:
                if (cards := machine.parse_cards(part, number, not self.tool)) and fits(
                    cards.model
                ):
                    is_numbered = entry.devices or text.startswith("GPU ")
                    self.cards["" if is_numbered else entry.written].append(cards)
                    self.understood |= {entry.line.number, each.line.number}

    def _read_libraries(self) -> None:
        """threadpoolctl's list, as scikit-learn and numpy print it."""
        if not any(entry.label == "user api" for entry in self.entries):
            return
        pools: list[dict[str, str]] = [{}]
        for entry in self.entries:
            if entry.label in machine.POOL_LABELS and entry.shape == "labelled":
                if entry.label in pools[-1] or entry.line.text.startswith(("{", "[")):
                    pools.append({})
                pools[-1][entry.label] = entry.value
                self._note(entry)
        machine.add_blas(self.listing, pools)

    def _read_variables(self) -> None:
        named = [entry for entry in self.entries if VARIABLE.fullmatch(entry.written)]
        assigned = {e.written for e in named if e.line.text.startswith(f"{e.written}=")}
        found = [entry for entry in named if self._is_stated(entry, entry.written in assigned)]
        values = {entry.written: None if entry.value in _UNSET else entry.value for entry in found}
        add_variables(self.listing, values)
        recorded = (entry for entry in found if f"env.{entry.written}" in self.listing.facts)
        self.understood |= {entry.line.number for entry in recorded}
        if "variables" in self.tool and assigned & values.keys():
            mark_complete(self.listing, [*assigned], self.tool["variables"], self.tool["hides"])

    def _is_stated(self, variable: Entry, is_assigned: bool) -> bool:
        if is_assigned:
            # Outside a tool's report, and before a command, NAME=value is an instruction.
            return bool(self.tool) and not re.search(r" [A-Za-z./]", variable.value)
        # Under a variable's name, tools also print what they have worked out for themselves.
        is_derived = variable.written.endswith(("_HOME", "_DIR", "_VERSION"))
        return not is_derived and variable.value not in ("True", "False")

    def _settle(self) -> None:
        listing, facts = self.listing, self.listing.facts
        facts.update(self.libc)
        machine.forget_stale_libc(listing, is_stated=bool(self.libc))
        machine.forget_foreign_kernel(listing)
        build = re.search(r"\+cu(\d+)(\d)$", str(facts.get("package.torch")))
        if not self.tool and build and facts.get("cuda.toolkit") == f"{build[1]}.{build[2]}":
            facts.setdefault("cuda.runtime", facts["cuda.toolkit"])
            if not any(re.search("toolkit|nvcc", entry.label) for entry in self.entries):
                del facts["cuda.toolkit"]
        used = [entry for entry in self.entries if entry.line.number in self.understood]
        listing.line = (used or self.entries)[0].line.number
        are_rows = all(e.shape != "labelled" and e.line.text[0].isalnum() for e in used)
        if self.tool:
            self.understood.update(e.line.number for e in self.entries if self._is_no_loss(e))
        elif are_rows and all(key.startswith("package.") for key in facts):
            listing.source, listing.providers = "pip-list", {}

    def _is_no_loss(self, entry: Entry) -> bool:
        """A tool prints much that is no fact. Only what might have been one counts as skipped."""
        if entry.shape == "text":
            return len(re.findall("[a-z]+ ", entry.value)) < 5
        is_known = entry.label in ("", *self.labels) or VARIABLE.fullmatch(entry.written)
        is_version = "." in version_in(entry) and not is_known
        return entry.shape != "pin" and not is_version


def _facts(name: str, entry: Entry) -> dict[str, Any]:
    """What one field of the vocabulary makes of an entry."""
    field, told = vocabulary()["fields"][name], Listing("")
    is_wrapped = name in ("flags", "numpy features")
    value = " ".join(e.whole for e in (entry, *entry.items)) if is_wrapped else entry.answer
    match = re.search(field.get("value") or field.get("fits", ""), value)
    if not match or is_vague(entry):
        return {}
    if "value" not in field:
        machine.FIELDS[name](told, value)
        return told.facts
    fact = ".".join(part for part in match.groups() if part)
    return {field.get("fact", name): int(fact) if name.endswith("count") else fact}
