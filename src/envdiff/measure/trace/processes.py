"""Which processes of two jobs to compare. Ranks pair up, and a rank's processes count as one."""

from __future__ import annotations

from collections import Counter, defaultdict

from envdiff.agent.recorder.trace.log import TOTAL_MODULUS, WATCH, Module
from envdiff.measure.trace.events import Event, Result, Trace


def pair_ranks(
    a: list[Trace], b: list[Trace]
) -> tuple[list[tuple[Trace, Trace]], list[int | None]]:
    """The pairs, and the ranks that have no counterpart."""
    ranks_a, ranks_b = _by_rank(a), _by_rank(b)
    keys = [(rank, rank) for rank in ranks_a if rank in ranks_b]
    if len(ranks_a) == 1 or len(ranks_b) == 1:
        # One process stands against the first of many, and against any that is given the same.
        first = a[0].rank, b[0].rank
        keys = [
            (x, y)
            for x in ranks_a
            for y in ranks_b
            if (x, y) == first or _start_alike(ranks_a[x][0], ranks_b[y][0])
        ]
    pairs = []
    for x, y in keys:
        shared = _shared_models(ranks_a[x]) | _shared_models(ranks_b[y])
        pairs.append((_merged(ranks_a[x], shared), _merged(ranks_b[y], shared)))
    alone = [x for x in ranks_a if x not in dict(keys)]
    return pairs, alone + [y for y in ranks_b if all(y != key[1] for key in keys)]


def _by_rank(traces: list[Trace]) -> dict[int | None, list[Trace]]:
    ranks = defaultdict(list)
    for trace in traces:
        ranks[trace.rank].append(trace)
    return ranks


def _start_alike(a: Trace, b: Trace) -> bool:
    # A trace of the first release holds one rank, whatever the job had.
    has_all_ranks = a.totals is not None and b.totals is not None
    starts = [[event.sketch.digest for event in trace.events[:1]] for trace in (a, b)]
    return has_all_ranks and starts[0] == starts[1]


def _class_of(model: str) -> str:
    return model if model.startswith(WATCH) else model.partition("#")[0]


def _shared_models(traces: list[Trace]) -> set[str]:
    """The classes of model that several processes ran, such as the workers of a pool."""
    ran = ({_class_of(model) for model, _, _ in trace.totals or ()} for trace in traces)
    return {model for model, count in Counter(m for each in ran for m in each).items() if count > 1}


def _merged(traces: list[Trace], shared: set[str]) -> Trace:
    """Which worker gets a task is chance, so the steps of a shared model make one sequence."""
    if len(traces) == 1 and not shared:
        return traces[0]

    def label(model: str) -> str:
        return _class_of(model) if _class_of(model) in shared else model

    def renamed(module: Module) -> Module:
        return module._replace(model=label(module.model))

    events: list[Event] = []
    steps: dict[str, dict[tuple[int, str, int], int]] = defaultdict(dict)
    cut: dict[str, int] = {}
    totals: dict[Result, dict[int, int]] = {}
    for process, trace in enumerate(traces):
        start = events[-1].position + 1 if events else 0
        for event in trace.events:
            module, step = renamed(event.module), event.step
            if module.model in shared:
                numbers = steps[module.model]
                step = numbers.setdefault((process, event.model, step), len(numbers))
            at, caller = start + event.position, event.caller and renamed(event.caller)
            events.append(event._replace(position=at, step=step, module=module, caller=caller))
        cut = {**{label(model): start + at for model, at in trace.cut.items()}, **cut}
        for (model, name, slot), sums in (trace.totals or {}).items():
            key = label(model), name, slot
            if key in totals:
                (calls, total), (more, added) = max(totals[key].items()), max(sums.items())
                sums = {calls + more: (total + added) % TOTAL_MODULUS}
            totals[key] = sums
    return Trace(
        rank=traces[0].rank,
        events=events,
        updates=[e for trace in traces for e in trace.updates if label(e.model) not in shared],
        cut=cut,
        concurrent=frozenset({label(m) for trace in traces for m in trace.concurrent} | shared),
        full=any(trace.full for trace in traces),
        errors=sorted({error for trace in traces for error in trace.errors}),
        skipped=sorted({what for trace in traces for what in trace.skipped}),
        totals=None if traces[0].totals is None else totals,
    )
