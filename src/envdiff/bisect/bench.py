"""One run of one mix: recalled from the journal, or built, run and kept."""

from __future__ import annotations

import os

from envdiff.bisect.installer import InstallError
from envdiff.bisect.job import Job, NotRunError, run_job
from envdiff.bisect.journal import Journal, digest
from envdiff.bisect.plan import PYTHON, Plan, pins_of
from envdiff.bisect.products import Products
from envdiff.bisect.runs import Mix, Run
from envdiff.bisect.workshop import Distribution, Workshop


class Bench:
    def __init__(
        self,
        plan: Plan,
        job: Job,
        shop: Workshop,
        products: Products,
        journal: Journal,
    ) -> None:
        self._plan = plan
        self._job = job
        self._shop = shop
        self._products = products
        self._journal = journal

    def build(self, mix: Mix) -> dict[str, Distribution]:
        """Raises InstallError."""
        setup = self._plan.setup(mix)
        self._shop.build(str(setup[PYTHON]), pins_of(setup))
        return self._shop.distributions

    def run(self, mix: Mix, turn: int) -> Run:
        setup = self._plan.setup(mix)
        key = digest(setup, turn)
        if kept := self._journal.recall(key):
            return kept
        try:
            self.build(mix)
        except InstallError as error:
            return Run(None, {}, said=str(error), installed=False)
        # By the file system's clock, which is coarser than the process's.
        self._shop.folder.touch()
        started = os.stat(self._shop.folder).st_mtime
        try:
            run, opened = run_job(self._job, setup, self._shop, self._products)
        except NotRunError as error:
            if not mix.pins and mix.moved in (frozenset(), self._plan.changes):
                raise
            return Run(None, {}, said=str(error).partition(";")[0])
        if run.status is not None:
            self._journal.keep(key, run, opened, started)
        return run
