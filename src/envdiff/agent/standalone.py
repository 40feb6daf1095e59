"""The task of the standalone script: a snapshot for a person, not for a pipe."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any, Callable

from . import snapshot
from .launch import unpack
from .shared import atomic, canonical


def main(request: dict[str, Any], emit: Callable[[dict[str, Any]], None]) -> None:
    if sys.argv[1:2] == ["run"] and os.name == "posix":
        unpack.main(request, emit)
    parser = argparse.ArgumentParser(
        description="Record this Python environment's fingerprint.",
        epilog="To record a job as it runs: %(prog)s run -o FILE -- COMMAND...",
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="write to FILE, not to stdout")
    parser.add_argument("--label", metavar="TEXT", help="a name for this machine in reports")
    arguments = parser.parse_args()

    document = snapshot.take({**request, "label": arguments.label or request["label"]}, _note)
    for pattern, reason in sorted(document["failed"].items()):
        _note({"progress": f"{pattern} failed: {reason}"})
    text = canonical.dumps(document)
    if arguments.output is None:
        emit({"text": text})
        return
    try:
        atomic.write(arguments.output, text)
    except OSError as error:
        parser.exit(2, f"envdiff: error: cannot write {arguments.output}: {error.strerror}\n")
    _note({"progress": f"wrote {arguments.output}"})


def _note(message: dict[str, Any]) -> None:
    print("envdiff:", message["progress"], file=sys.stderr, flush=True)
