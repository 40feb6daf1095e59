"""What an experiment can vary. A new dimension is one file, imported and listed here."""

from __future__ import annotations

from envdiff.jobs.dimensions.conda import CondaPackages
from envdiff.jobs.dimensions.packages import Packages
from envdiff.jobs.dimensions.plan import Conditions, Dimension, Setup
from envdiff.jobs.dimensions.processor import Processor
from envdiff.jobs.dimensions.pythons import Pythons
from envdiff.jobs.dimensions.variables import Variables

# Each sees what those before it have planned.
DIMENSIONS: tuple[Dimension, ...] = (
    Variables(),
    Processor(),
    CondaPackages(),
    Pythons(),
    Packages(),
)


def conditions_of(setup: Setup) -> Conditions:
    conditions = Conditions()
    for dimension in DIMENSIONS:
        dimension.apply(setup, conditions)
    return conditions
