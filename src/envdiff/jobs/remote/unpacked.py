"""``run`` on a machine with no envdiff: in the standalone script, or at the far end of a pipe."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import sys
import tempfile
from typing import Any, NoReturn

from envdiff.agent.launch.unpack import REQUEST_FILE
from envdiff.agent.shared import atomic, canonical
from envdiff.capture.asking import Progress
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import visible
from envdiff.jobs.launcher import NotStartedError, signals
from envdiff.jobs.remote import far_end
from envdiff.jobs.run import Plan, conclude, record_run

_TROUBLE = 125


def main() -> NoReturn:
    folder = sys.argv[0]
    with open(os.path.join(folder, REQUEST_FILE), encoding="utf-8") as file:
        request = json.load(file)
    tempfile.tempdir = folder
    try:
        if "plan" not in request:
            _run_by_hand(request, folder)
        if sys.argv[1:] != [far_end.RECORD]:
            far_end.serve(request, folder)
        record = record_run(Plan(*request["plan"]), _progress)
        atomic.write(os.path.join(folder, far_end.RESULT), json.dumps(record.document()))
        sys.exit(0)
    except EnvdiffError as error:
        _note(f"error: {error}")
        sys.exit(error.status if isinstance(error, NotStartedError) else _TROUBLE)


def _run_by_hand(request: dict[str, Any], folder: str) -> NoReturn:
    with signals.Guard(folder):
        plan = _parse(request)
        try:
            atomic.check_writable(plan.destination)
            record = record_run(plan, _progress)
            atomic.write(plan.destination, canonical.dumps(record.document()))
        except OSError as error:
            raise EnvdiffError(f"cannot write {plan.destination}: {error.strerror}") from error
    conclude(record, plan.destination, _note)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise EnvdiffError(message)


def _parse(request: dict[str, Any]) -> Plan:
    parser = _Parser("SCRIPT run", description="Run a job, and fingerprint it.", allow_abbrev=False)
    add = parser.add_argument
    add("-o", dest="destination", required=True, metavar="FILE", help="write the fingerprint here")
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--input", dest="inputs", metavar="NAME=PATH", help="digest a file or folder", **many)
    add("--output", dest="outputs", metavar="PATH", help="compare what it writes here", **many)
    add("--repeat", type=int, default=1, metavar="N", help="see whether the job repeats itself")
    add("--no-calls", action="store_true", help="don't record the calls that the job's code makes")
    add("--trace", action="store_true", help="sketch the values in a model's layers")
    add("--trace-steps", type=int, metavar="N", help="trace the first N steps")
    add("--label", metavar="TEXT", help="a name for this machine in reports")
    add("job", nargs=argparse.REMAINDER, metavar="-- COMMAND")
    given = vars(parser.parse_args(sys.argv[2:]))
    job, label = given.pop("job"), given.pop("label") or request["label"]
    command = job[job[:1] == ["--"] :]
    if not command or given["repeat"] < 1:
        raise EnvdiffError("--repeat takes 1 or more" if command else "give the job after --")
    return Plan.of(
        request={**request, "task": "snapshot", "label": label}, command=command, **given
    )


def _progress() -> contextlib.AbstractContextManager[Progress]:
    return contextlib.nullcontext(_note)


def _note(message: str) -> None:
    with contextlib.suppress(OSError):
        print(f"envdiff: {visible(message)}", file=sys.stderr, flush=True)
