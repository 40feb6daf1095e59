"""Filling a folder with one fingerprint for each node."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from envdiff import __version__
from envdiff.agent.shared.redact import Redactor
from envdiff.capture import Options
from envdiff.common.documents import parse_json, read_text
from envdiff.common.errors import EnvdiffError
from envdiff.common.files import check_writable
from envdiff.fleet.engines import Engine, Outcome
from envdiff.model.fingerprint import Fingerprint, from_document

_LONGEST_STEM = 60


class Tally(NamedTuple):
    """Nodes, by the stems of their files."""

    asked: list[str]
    kept: list[str]
    """Had answered before, so a retry left them alone."""
    failed: list[str]
    strangers: list[str]
    """Have a file in the folder, but are not among the engine's nodes."""


def collect(
    engine: Engine,
    folder: str,
    options: Options,
    *,
    parallel: int,
    retry_failed: bool,
    on_arrival: Callable[[str, Outcome, int, int], None],
) -> Tally:
    """``on_arrival`` hears a node's stem, its outcome, and how many of how many are done."""
    stems = file_stems(engine.nodes)
    paths = {node: os.path.join(folder, f"{stem}.json") for node, stem in stems.items()}
    earlier = {node: _earlier(path) for node, path in paths.items() if os.path.isfile(path)}
    kept = {node for node, failed in earlier.items() if retry_failed and "*" not in failed}
    asked = [node for node in engine.nodes if node not in kept]
    _make_folder(folder)
    for node in asked:
        check_writable(paths[node])
    failed = []

    def save(node: str, outcome: Outcome) -> None:
        if isinstance(outcome, str):
            failed.append(stems[node])
            outcome = _failure(node, outcome, engine.transport, options)
        outcome.save(paths[node])

    try:
        with contextlib.closing(engine.collect(asked, options, parallel)) as arrivals:
            for done, (node, outcome) in enumerate(arrivals if asked else (), 1):
                save(node, outcome)
                on_arrival(stems[node], outcome, done, len(asked))
    finally:
        # Half a fleet must not pass for a whole one.
        with contextlib.suppress(EnvdiffError):
            for node in [node for node in asked if not os.path.exists(paths[node])]:
                save(node, "the collection ended before it answered")
    present = {name.removesuffix(".json") for name in os.listdir(folder) if name.endswith(".json")}
    strangers = sorted(present - set(stems.values()))
    return Tally([stems[n] for n in asked], sorted(stems[n] for n in kept), failed, strangers)


def file_stems(nodes: Sequence[str]) -> dict[str, str]:
    """Distinct even where case is ignored, and the same in whatever order the nodes come."""
    safe = {node: re.sub(r"^[.-]|[^\w.@-]", "_", node)[:_LONGEST_STEM] for node in nodes}
    uses = Counter(stem.casefold() for stem in safe.values())

    def distinct(node: str, stem: str) -> str:
        if uses[stem.casefold()] == 1 or node == stem.casefold():
            return stem
        return f"{stem}-{hashlib.sha256(node.encode()).hexdigest()[:8]}"

    return {node: distinct(node, stem) for node, stem in safe.items()}


def _make_folder(folder: str) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if os.path.isfile(folder) else str(error.strerror).lower()
        raise EnvdiffError(f"cannot make the folder {folder}: {reason}; choose another") from error


def _earlier(path: str) -> Collection[str]:
    """What failed in the fingerprint that is about to be replaced. No other file may be."""
    text = read_text(path)
    try:
        return list(from_document(parse_json(text)).failed)
    except EnvdiffError:
        if text.strip() and not text.startswith('{\n  "about": {'):
            raise EnvdiffError(f"{path} is no fingerprint, and would be lost; move it") from None
    # It is one that was cut short.
    return ["*"]


def _failure(node: str, reason: str, transport: str, options: Options) -> Fingerprint:
    """The reason quotes ssh or srun, and the file must be as safe to publish as any other."""
    host = re.escape(node.rpartition("@")[2])
    reason = Redactor().text(reason)
    reason = re.sub(rf"(?<![\w.-]){host}(?![\w-])|\b\d+(\.\d+){{3}}\b", "<node>", reason)
    about = {
        "envdiff": __version__,
        "taken_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "transport": transport,
        **({"label": options.label} if options.label else {}),
    }
    return Fingerprint({}, failed={"*": reason}, about=about)
