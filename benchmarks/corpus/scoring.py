"""Put envdiff's command line to the cases."""

from __future__ import annotations

import hashlib
import json
import sys
from pathlib import Path
from typing import Any, Literal

import envdiff

from . import lines
from .cases import COMMAND, Case
from .design import Setup, digest
from .work import Work

ENVDIFF = (sys.executable, "-m", "envdiff")


def record(work: Work, case: Case) -> dict[str, bool]:
    """Write the run files of A and B with plain `envdiff run`.

    ``holds`` is whether the job prints in a process of its own what it printed in the forks that
    established its causes, and ``unchanged`` whether it prints that under `run` too.
    """

    def measure() -> dict[str, bool]:
        a, b = _record(work, case, "a"), _record(work, case, "b")
        return {name: a[name] and b[name] for name in a}

    return work.remembered(f"runs/{case.id}/checks", measure)


def record_again(work: Work, case: Case) -> dict[str, bool]:
    return work.remembered(f"runs/{case.id}/checks-again", lambda: _record(work, case, "again"))


def _record(work: Work, case: Case, side: Literal["a", "b", "again"]) -> dict[str, bool]:
    setup, path = case.setups[side == "b"], case.run_file(work, side)
    path.parent.mkdir(parents=True, exist_ok=True)
    printed = _printed(work, case, setup, *ENVDIFF, "run", "-o", path, "--")
    forked = work.forked(setup, [case.job])[case.job]
    bare = forked if printed == forked else _printed(work, case, setup)
    return {"holds": bare == forked, "unchanged": bare == printed}


def recorded(work: Work, cases: list[Case]) -> list[Case]:
    """Those whose run files are complete, and whose causes hold."""
    done = (case for case in cases if case.run_file(work, "a").with_stem("checks").exists())
    return [case for case in done if record(work, case)["holds"]]


def _printed(work: Work, case: Case, setup: Setup, *wrapper: object) -> str:
    text = work.run(setup, *wrapper, *COMMAND, cwd=case.folder(work), accept=range(-64, 256))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def report(a: Path, b: Path) -> dict[str, Any]:
    """It is never kept, so it always comes from today's `compare`."""
    return json.loads(envdiff.compare(envdiff.load(a), envdiff.load(b)).to_json())


def agrees(work: Work, case: Case, first: dict[str, Any] | None) -> bool:
    """Whether a report's ``first_divergence`` is where the replay found it."""
    if first is None or case.line is None or first.get("file") != "job.py":
        return False
    source = (case.folder(work) / "job.py").read_text()
    return first["line"] in lines.agreeing_lines(source, case.line)


def rank(case: Case, findings: list[dict[str, Any]]) -> int | None:
    """Of the first finding that names a cause. Being ``related`` to one is not enough."""
    return next((n for n, f in enumerate(findings, 1) if case.cause_named_by(f["key"])), None)


def differing_probes(work: Work, a: Setup, b: Setup) -> list[str]:
    def probed(setup: Setup, take: int) -> Path:
        def snapshot(folder: Path) -> None:
            folder.mkdir()
            options = ["--probe", "--python", work.python(setup), "-o", folder / "snapshot.json"]
            work.run(setup, *ENVDIFF, "snapshot", *options)

        return work.built(f"probed/{digest(setup, take)}", snapshot) / "snapshot.json"

    symptoms = report(probed(a, 0), probed(b, int(a == b)))["symptoms"]
    return [symptom["key"] for symptom in symptoms if symptom["key"].startswith("probe.")]
