"""What a job printed or wrote, in a form that can be compared.

``formats/`` reads a log or a file as an ``Output`` of named parts (``model``), which ``stored``
puts in a fingerprint. Comparing goes down from two runs (``results``, which ``compare``, ``bisect``
and ``pin`` share) to their files and parts (``matching``), and to the parts' numbers (``drift``).
"""

from envdiff.measure.outputs.drift import Drift, Tolerance
from envdiff.measure.outputs.matching import READ_OTHERWISE, compare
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
    "READ_OTHERWISE",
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
