"""From the pieces that each process of a job wrote, to the facts and evidence of its trace."""

from __future__ import annotations

import hashlib
import json
from typing import Any, Iterable, Sequence

from ...shared.record import Record
from .log import TOTAL_MODULUS, is_milestone

VERSION = 1
MAX_BYTES = 8_000_000
"""Of all processes together. Those that come after keep only the totals of their results."""

_TABLES = ("modules", "sites", "sketches", "events", "updates")
_DETAILS = ("files", "settings", "calls", "operations", "executed", "grids")
_SUMMARIES = ("cut", "concurrent", "totals", "errors", "skipped")


def add_traces(processes: Iterable[tuple[int | None, Sequence[str]]], record: Record) -> None:
    """``processes`` has the rank and the pieces of each, the job's main process first."""
    traces, room = [], MAX_BYTES
    for rank, pieces in processes:
        if pieces:
            trace = _joined(rank, pieces)
            room -= len(json.dumps(trace))
            if room < 0:
                trace.update({table: [] for table in (*_TABLES, *_DETAILS)}, full=True)
            traces.append(trace)
    if any(trace["events"] for trace in traces):
        first = next(trace for trace in traces if trace["events"])
        others = [trace for trace in traces if trace is not first]
        record.facts["trace.digest"] = _digest(_values(first))
        record.evidence["trace"] = first
        if others or first["cut"]:
            record.facts["trace.results"] = _digest(_results(traces))
            record.evidence["other_traces"] = others
    elif errors := sorted({error for trace in traces for error in trace["errors"]}):
        record.failed["trace.*"] = f"the tracer could read no value ({', '.join(errors)})"
    else:
        skipped = "; ".join(sorted({what for trace in traces for what in trace["skipped"]}))
        why = f"it can't read {skipped}" if skipped else "the job called no model or envdiff.watch"
        record.unknown["trace.*"] = "nothing was traced"
        record.warn("empty-trace", f"nothing was traced: {why}")


def _joined(rank: int | None, pieces: Sequence[str]) -> dict[str, Any]:
    trace: dict[str, Any] = {table: [] for table in (*_TABLES, *_DETAILS, *_SUMMARIES)}
    trace.update(full=False, ended=False)
    for number, piece in enumerate(map(json.loads, pieces)):
        if piece.pop("piece") != number:  # one was lost, as on a full disk
            trace["ended"] = False
            break
        for name, value in piece.items():
            if isinstance(value, list):
                trace[name] += value
            else:
                trace[name] = value
    if not trace.pop("ended"):
        trace["skipped"].append("the last steps of a process whose trace broke off")
    last = {tuple(row[:3]): row[3] for row in trace["totals"]}
    totals = {
        tuple(row[:4]): row
        for row in trace["totals"]
        if is_milestone(row[3]) or row[3] == last[tuple(row[:3])]
    }
    cut = dict(trace["cut"])
    return {**trace, "version": VERSION, "rank": rank, "cut": cut, "totals": [*totals.values()]}


def _values(trace: dict[str, Any]) -> Iterable[object]:
    """Equal for equal values, in whichever order threads got to them."""
    for site, step, sketch in trace["events"]:
        module, kind, slot, _ = trace["sites"][site]
        model, name = trace["modules"][module][:2]
        when = None if model in trace["concurrent"] else step
        yield model, name, kind, slot, when, trace["sketches"][sketch][0]


def _results(traces: list[dict[str, Any]]) -> Iterable[object]:
    """Equal for equal results, whichever worker computed each."""
    sums: dict[object, int] = {}
    for trace in traces:
        for key, total in {tuple(row[:3]): row[4] for row in trace["totals"]}.items():
            sums[trace["rank"], key] = (sums.get((trace["rank"], key), 0) + total) % TOTAL_MODULUS
    return sums.items()


def _digest(rows: Iterable[object]) -> str:
    return "sha256:" + hashlib.sha256("\n".join(sorted(map(ascii, rows))).encode()).hexdigest()
