"""Running jobs under the real ``envdiff run``."""

import json
import sys
from pathlib import Path
from textwrap import dedent

from support import cli

import envdiff
from envdiff.capture import Options
from envdiff.jobs.launcher import Job, launch
from envdiff.jobs.run import document_of
from envdiff.model.fingerprint import from_document


def job(source, name="job.py"):
    Path(name).write_text(dedent(source))
    return name


def run(source, *flags, to="run.json", python=sys.executable, before=(), status=0, **options):
    """The finished process, with its fingerprint's sections as attributes."""
    done = cli("run", "-o", to, *flags, "--", *before, python, job(source), **options)
    assert done.returncode == status, done.stderr
    vars(done).update(json.loads(Path(to).read_text()))
    done.warnings = {w["id"]: w["message"] for w in done.evidence.get("warnings", ())}
    return done


def report(a="a.json", b="b.json"):
    return envdiff.compare(envdiff.load(a), envdiff.load(b))


def recorded(source, python=sys.executable, before=(), **fields):
    """The fingerprint of a quiet launch from this process, which is much quicker than ``run``."""
    done = launch(Job([*before, str(python), job(source)], quiet=True, **fields))
    assert done.status == 0, done.errors
    return fingerprint_of(done)


def fingerprint_of(done):
    return from_document(json.loads(json.dumps(document_of(done, Options().request()))))
