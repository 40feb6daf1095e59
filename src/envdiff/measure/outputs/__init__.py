"""What a job printed or wrote, in a form that can be compared.

``formats/`` reads a log or a file as an ``Output``, and a run's outputs are its ``Results``.
``compare_results`` is the one comparison that ``compare``, ``bisect`` and ``pin`` share.
"""

from envdiff.measure.outputs.drift import Drift, Tolerance
from envdiff.measure.outputs.matching import compare
from envdiff.measure.outputs.model import STDERR, STDOUT, Output, Results
from envdiff.measure.outputs.results import Verdict, compare_results, paired_numbers
from envdiff.measure.outputs.stored import (
    from_document,
    is_inside,
    results_from_document,
    results_of,
    results_to_document,
    stored_data,
    to_document,
    with_files_at_hand,
)

__all__ = [
    "STDERR",
    "STDOUT",
    "Drift",
    "Output",
    "Results",
    "Tolerance",
    "Verdict",
    "compare",
    "compare_results",
    "from_document",
    "is_inside",
    "paired_numbers",
    "results_from_document",
    "results_of",
    "results_to_document",
    "stored_data",
    "to_document",
    "with_files_at_hand",
]
