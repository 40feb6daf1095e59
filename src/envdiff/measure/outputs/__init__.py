"""What a job produced, in a form that can be compared: ``run`` and ``bisect`` share this.

``from_text`` and ``from_path`` give an ``Output``, and ``compare`` gives the ``Drift`` between
two. ``to_document`` and ``from_document`` take one to JSON and back. Pass ``compact=True`` for
one that fits in a fingerprint: it still tells any change, but sizes it from a sample.
"""

from envdiff.measure.outputs.drift import Drift, compare
from envdiff.measure.outputs.model import Output, from_document, to_document
from envdiff.measure.outputs.paths import from_path
from envdiff.measure.outputs.printed import from_lines, from_text
from envdiff.measure.outputs.results import (
    Results,
    Tolerance,
    Verdict,
    compare_results,
    results_from_document,
    results_of,
    results_to_document,
)

__all__ = [
    "Drift",
    "Output",
    "Results",
    "Tolerance",
    "Verdict",
    "compare",
    "compare_results",
    "from_document",
    "from_lines",
    "from_path",
    "from_text",
    "results_from_document",
    "results_of",
    "results_to_document",
    "to_document",
]
