"""From the runs of a job, and the journals of their processes, to one fingerprint."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from envdiff.agent.recorder.seeds import GENERATORS
from envdiff.agent.recorder.trace.gather import add_traces
from envdiff.agent.shared.names import normalize
from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import Redactor
from envdiff.capture.asking import Progress
from envdiff.common.text import shorten
from envdiff.jobs.facts import workers
from envdiff.jobs.facts.inputs import Inputs
from envdiff.jobs.facts.loaded_code import LoadedCode
from envdiff.jobs.facts.results import record_repeats, record_results
from envdiff.jobs.facts.snapshots import Snapshots
from envdiff.jobs.launcher import Run, calls, resources, signals
from envdiff.jobs.launcher.journals import Process, leaders
from envdiff.jobs.process import libraries, variables

_NOTHING_SEEN = (
    "no Python process of the job reported: it must be 3.8 or later, on this machine, and without "
    "-I, -E or -S"
)
_UNREACHED = (
    "something overwrote PYTHONPATH, so a Python of the job was only seen from outside, without "
    "its calls, seeds and inputs; add to the variable instead: PYTHONPATH=src:$PYTHONPATH"
)
_LONGEST_TEST_NAME = 300


def record_of(
    runs: Sequence[Run],
    snapshots: Snapshots,
    given: Record,
    tracked: Sequence[str],
    on_progress: Progress | None,
) -> Record:
    """``given`` was known before the start, and ``tracked`` are paths with facts of their own."""
    first, last, redactor = runs[0], runs[-1], Redactor()
    record = _observe(first, snapshots, tracked, on_progress)
    record.merge(given)
    results = [run.results for run in runs if run is first or not run.is_cut_short]
    record_results(results, record)
    status = record.evidence["exit_status"] = last.results.status
    if status:
        which = f"run {len(runs)} of " if len(runs) > 1 else ""
        record.warn("job-failed", f"{which}the job {signals.describe_status(status)}")
    resources.record_resources(last.used, status, record.facts.get("limits.memory"), record)
    if len(runs) > 1:
        seeds = [_seed_facts(leaders(run.processes)[:1]) for run in runs if run.processes]
        uses_gpu = any(process.gpu for process in first.processes)
        record_repeats(results, seeds, uses_gpu, record)
    owners = record.evidence.pop("modules", {})
    if first.calls is not None:
        record.evidence["calls"] = calls.for_fingerprint(
            first.calls, owners, snapshots.is_excluded, redactor.text
        )
    # A private package may be named by its libraries.
    loaded = record.evidence.pop("loaded", None)
    if loaded is not None and not snapshots.request["exclude"]:
        record.evidence["loaded"] = list(map(redactor.text, loaded))
    record.redact(redactor.text)
    return record


def _observe(
    run: Run,
    snapshots: Snapshots,
    tracked: Sequence[str],
    on_progress: Progress | None,
) -> Record:
    processes = run.processes
    if not processes:
        record = snapshots.of_machine("no Python process of the job reported")
        record.failed["runtime.*"] = _NOTHING_SEEN
        return record
    lead, *other_ranks = leaders(processes)
    processes = [lead, *(process for process in processes if process is not lead)]
    loaded = LoadedCode(lead, processes)
    record = snapshots.of_job(lead, loaded, on_progress)
    if unreached := [process for process in processes if process.unreached]:
        record.warn("unreached", _UNREACHED)
        record.forget(("file.*", "runtime.network.*"), "a Python of the job was seen from outside")
    for name, digest in loaded.digests().items():
        if record.facts.get(f"package.{name}") is not None:
            record.facts[f"code.{name}"] = digest
    # A script may run several programs in turn. Each fills in what the lead can't tell.
    peers = [p for p in processes if p.rank == lead.rank and (p is lead or not p.worker)]
    for process in reversed(peers):
        record.facts.update(process.facts or {})
    if lead.facts is None:
        record.unknown["runtime.*"] = "the job's process had no chance to report"
    if lead.libraries is not None:
        libraries.record_libraries(lead.libraries, record)
    workers.record_workers(lead, processes, snapshots, record)
    workers.check_ranks(lead, other_ranks, record)
    if run.recording.trace:
        add_traces([(process.rank, process.trace) for process in processes], record)
    if not unreached:
        _imports(processes, record)
    if not lead.unreached:
        _seeds(peers, record)
        variables.record_late(lead.set_late, snapshots.request, record)
        inputs = Inputs([p for p in processes if not p.unreached], snapshots.is_excluded, record)
        inputs.add_files(run.started_at, tracked)
        inputs.add_sources(run.started_at, loaded.digested)
        inputs.add_variables()
        inputs.add_connections()
    if any(process.tests for process in processes):
        record.evidence["tests"] = safe_tests(processes)
    return record


def safe_tests(processes: Sequence[Process]) -> dict[str, str]:
    """Each test's outcome. Parameters in its name that can't be kept give way to a number."""
    tests = {name: outcome for process in processes for name, outcome in process.tests.items()}
    redactor = Redactor()
    safe = {}
    counts: Counter[str] = Counter()
    for name in sorted(tests):
        function, bracket, parameters = name.partition("[")
        kept = shorten(redactor.names(function), _LONGEST_TEST_NAME)
        text = parameters[:-1]
        if text and (len(text) > _LONGEST_TEST_NAME or redactor.setting("case", text) != text):
            counts[kept] += 1
            parameters = f"#{counts[kept]}]"
        safe[kept + bracket + parameters] = tests[name]
    return safe


def _seed_facts(processes: Sequence[Process]) -> dict[str, Any]:
    facts: dict[str, Any] = {}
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
    record.facts.update(_seed_facts(processes))
    unseeded = {name for process in processes for name in process.unseeded}
    unseeded |= {name for p in processes for name, seeds in p.seeds.items() if None in seeds}
    record.evidence["unseeded"] = sorted(unseeded)
    if unseeded:
        names = ", ".join(sorted(unseeded))
        record.warn("unseeded", f"the job used random numbers with no seed set, from: {names}")


def _imports(processes: Sequence[Process], record: Record) -> None:
    owners = record.evidence.get("modules", {})

    def distributions(modules: Iterable[str]) -> list[str]:
        # An editable install lists no modules, and is usually named after its own.
        names = {name for module in modules for name in owners.get(module) or [normalize(module)]}
        return sorted(name for name in names if record.facts.get(f"package.{name}") is not None)

    if "modules" in record.evidence:
        modules = {name for process in processes for name in process.modules}
        direct = {name for process in processes for name in process.direct}
        loaded = libraries.owners(path for process in processes for path in process.libraries or ())
        record.evidence["imported"] = distributions(modules | loaded)
        record.evidence["imported_directly"] = distributions(direct & modules)
