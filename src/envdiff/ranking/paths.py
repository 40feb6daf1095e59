"""The explanation: "OMP_NUM_THREADS -> OpenBLAS threads 8 to 1 -> numpy matmul"."""

from __future__ import annotations

from collections.abc import Collection

from envdiff.common.text import describe
from envdiff.knowledge.facts import package_name
from envdiff.ranking.case import Case
from envdiff.ranking.graph import EVERY_JOB, PACKAGE

_MOST_PATHS = 4
_ENDS_CONSIDERED = 12


def paths_from(
    case: Case, key: str, related: Collection[str], used: Collection[str]
) -> list[list[str]]:
    """To the nearest operations, and to those that the job is known to use before others."""
    graph = case.graph
    before = graph.walk(case.entry_points(key))
    own_node = f"{PACKAGE}{package_name(key)}"

    def route(node: str | None) -> list[str]:
        nodes = []
        while node is not None:
            nodes.append(node)
            node = before[node]
        return nodes[::-1]

    def operation(nodes: list[str]) -> str:
        role = case.catalogue.role(nodes[-1].removeprefix(PACKAGE))
        through = graph.edges[nodes[-2]][nodes[-1]] if len(nodes) > 1 else ""
        return through or (role.details.get("operation", "") if role else "")

    def shows_nothing(nodes: list[str]) -> bool:
        return not any(graph.nodes.get(node, {}).get("shows") in related for node in nodes)

    ends = [node for node in before if node.startswith(PACKAGE)]
    ends = [node for node in ends if graph.exists(node)] or ends[:1]
    ends = [node for node in ends if node.removeprefix(PACKAGE) in used] or ends
    start = package_name(key) or key.removeprefix("env.")
    paths: list[list[str]] = []
    for nodes in sorted(map(route, ends[:_ENDS_CONSIDERED]), key=shows_nothing):
        if len(paths) < _MOST_PATHS and (does := operation(nodes)):
            middle = [node for node in nodes[:-1] if node != own_node]
            end = does if nodes[-1] == own_node else f"{nodes[-1].removeprefix(PACKAGE)} {does}"
            paths.append([start, *_labels(case, middle, related), end])
    if not paths and before.get(EVERY_JOB):
        paths.append([start, *_labels(case, route(EVERY_JOB), related)])
    return paths


def _labels(case: Case, nodes: list[str], related: Collection[str]) -> list[str]:
    labels: list[str] = []
    for node in nodes:
        entry = case.graph.nodes.get(node, {"label": node.removeprefix(PACKAGE)})
        shown = entry.get("shows", "")
        # "OpenBLAS -> BLAS" would say one thing twice.
        if "label" in entry and not (shown and labels):
            labels.append(entry["label"])
        if shown in related:
            a, b = (describe(shown, value) for value in case.differences[shown])
            labels[-1] += f" {shown.partition('.')[2]} {a} to {b}"
    return labels
