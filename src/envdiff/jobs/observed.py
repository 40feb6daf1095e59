"""From the journals of a job's processes to facts."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from envdiff.agent.recorder.seeds import GENERATORS
from envdiff.agent.recorder.trace.log import WATCH
from envdiff.agent.shared.names import normalize
from envdiff.agent.shared.record import Record
from envdiff.common.text import shorten
from envdiff.jobs import libraries
from envdiff.jobs.journals import Process, leaders
from envdiff.model.fingerprint import Fingerprint, Scalar

SILENT = (
    "no Python process reported: it must be 3.8 or later, on this machine, without -I, -E or -S, "
    "and keep what is in PYTHONPATH"
)


def observe(processes: Sequence[Process], base: Fingerprint) -> Record:
    record = Record()
    if not processes:
        record.unknown.update(dict.fromkeys(("runtime.*", "seed.*"), "no Python process reported"))
        record.warn("no-report", SILENT)
        return record
    lead, *other_ranks = leaders(list(processes))
    # A script may run several programs in turn. Each fills in what the lead can't tell.
    peers = [p for p in processes if p.rank == lead.rank and not p.worker and p is not lead]
    _seeds([lead, *peers], record)
    for process in reversed([lead, *peers]):
        record.facts.update(process.facts or {})
    if lead.facts is None:
        record.unknown["runtime.*"] = "the job's process ended without a chance to report"
    if lead.libraries is not None:
        record.facts.update(libraries.library_facts(lead.libraries))
        record.evidence["loaded"] = libraries.file_names(lead.libraries)
    _imports(processes, base, record)
    _disagreements(lead, other_ranks, record)
    _trace([lead, *processes], record)
    return record


def seed_facts(processes: Sequence[Process]) -> dict[str, Scalar]:
    facts: dict[str, Scalar] = {}
    for generator in GENERATORS:
        lists = (process.seeds.get(generator, ()) for process in processes)
        seeds = next(([_seed(s) for s in seeds if s is not None] for seeds in lists if seeds), [])
        facts[f"seed.{generator}"] = (
            ", ".join(map(str, seeds)) if len(seeds) > 1 else next(iter(seeds), None)
        )
    return facts


def _seed(seed: int | str) -> int | str:
    """Text may be anything of the user's, so only its digest is kept."""
    if isinstance(seed, int) and abs(seed) < 2**64:
        return seed
    if isinstance(seed, str) and re.fullmatch(r"[\d\[\](), .-]{1,60}", seed):
        return seed
    text = hex(seed) if isinstance(seed, int) else seed
    return "sha256:" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def _seeds(processes: Sequence[Process], record: Record) -> None:
    record.facts.update(seed_facts(processes))
    unseeded = {name for process in processes for name in process.unseeded}
    unseeded |= {name for p in processes for name, seeds in p.seeds.items() if None in seeds}
    record.evidence["unseeded"] = sorted(unseeded)
    if unseeded:
        names = ", ".join(sorted(unseeded))
        record.warn("unseeded", f"the job used random numbers with no seed set, from: {names}")


def _imports(processes: Sequence[Process], base: Fingerprint, record: Record) -> None:
    owners = base.evidence.get("modules", {})

    def distributions(modules: Iterable[str]) -> list[str]:
        # An editable install lists no modules, and is usually named after its own.
        names = {name for module in modules for name in owners.get(module) or [normalize(module)]}
        return sorted(name for name in names if base.facts.get(f"package.{name}") is not None)

    if "modules" in base.evidence:
        modules = {name for process in processes for name in process.modules}
        direct = {name for process in processes for name in process.direct}
        loaded = libraries.owners(path for process in processes for path in process.libraries or ())
        record.evidence["imported"] = distributions(modules | loaded)
        record.evidence["imported_directly"] = distributions(direct & modules)


def _disagreements(lead: Process, others: Sequence[Process], record: Record) -> None:
    """Seeds are left out, since each rank usually has its own."""

    def state(process: Process) -> dict[str, Any]:
        return {**(process.facts or {}), "the interpreter": process.start["executable"]}

    expected = state(lead)
    differing = {
        other.rank: sorted(
            k for k, value in state(other).items() if expected.get(k, value) != value
        )
        for other in others
    }
    if ranks := [str(rank) for rank, keys in differing.items() if keys]:
        keys = sorted({key for keys in differing.values() for key in keys})
        record.warn(
            "ranks-disagree",
            f"rank {', '.join(ranks[:8])} and rank {lead.rank} disagree on {', '.join(keys)}",
        )


def _trace(processes: Sequence[Process], record: Record) -> None:
    texts = dict.fromkeys(process.trace for process in processes if process.trace)
    traces = (json.loads(text, parse_constant=lambda name: None) for text in texts)
    trace = next(traces, None)
    if trace is None:
        return
    elsewhere = {name for other in traces for name in _checkpoints(other)}
    if dropped := elsewhere - _checkpoints(trace):
        names = shorten(", ".join(sorted(dropped)), 200)
        record.warn("trace-incomplete", f"checkpoints of other processes are left out: {names}")
    record.facts.update(trace.get("facts", {}))
    record.failed.update(trace.get("failed", {}))
    evidence = trace.get("evidence", {})
    record.warnings += evidence.pop("warnings", [])
    record.evidence.update(evidence)


def _checkpoints(trace: dict[str, Any]) -> set[str]:
    models = (module[0] for module in trace.get("evidence", {}).get("trace", {}).get("modules", ()))
    return {model.removeprefix(WATCH) for model in models if model.startswith(WATCH)}
