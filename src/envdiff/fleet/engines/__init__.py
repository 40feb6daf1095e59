"""The ways to run the agent on every node. Each uses what the cluster already has."""

from __future__ import annotations

import threading
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Protocol

from envdiff.capture import Options
from envdiff.capture.asking import NoAnswerError
from envdiff.capture.remote import Route, fetch
from envdiff.model.fingerprint import Fingerprint

Outcome = Fingerprint | str
"""A node's fingerprint, or the reason why there is none."""
Arrivals = Generator[tuple[str, Outcome], None, None]
"""Each node and its outcome, as it arrives. Closing it ends whatever is still under way."""


class Engine(Protocol):
    """Making one finds the nodes, and raises EnvdiffError if the cluster can't be asked."""

    transport: str
    nodes: list[str]

    def collect(self, nodes: Sequence[str], options: Options, parallel: int) -> Arrivals: ...


def fetch_each(routes: Mapping[str, Route], options: Options, parallel: int) -> Arrivals:
    stop = threading.Event()

    def visit(route: Route) -> Outcome:
        try:
            return fetch(route, options, stop=stop)
        except NoAnswerError as error:
            return str(error)

    pool = ThreadPoolExecutor(parallel)
    try:
        visits = {pool.submit(visit, route): node for node, route in routes.items()}
        for done in as_completed(visits):
            yield visits.pop(done), done.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
