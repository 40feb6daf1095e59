"""Tracing a function in this process, as ``envdiff run --trace`` traces a job."""

import sys

from envdiff.agent.recorder.trace import tracer
from envdiff.agent.recorder.trace.gather import add_traces
from envdiff.agent.shared.record import Record


def traced(function, *arguments, steps=None):
    """Its result, and a fingerprint's document that holds the trace alone."""
    pieces, record = [], Record()
    tracer.start(steps, pieces.append)
    tracer.follow_imports(lambda name, attach: name in sys.modules and attach(sys.modules[name]))
    try:
        result = function(*arguments)
    finally:
        tracer.finish()
    add_traces([(None, pieces)], record)
    return result, record.document()
