"""Whether a path leads from a difference to something that the job uses."""

from __future__ import annotations

from functools import cached_property

from envdiff.knowledge.facts import package_name
from envdiff.model.report import Hazard
from envdiff.ranking.case import Case
from envdiff.ranking.graph import EVERY_JOB, PACKAGE, Graph
from envdiff.ranking.signal import Clue, Measurement


def measure(case: Case) -> Measurement:
    reach, clues = Reach(case), []
    for key in case.differences:
        if (obstacle := reach.obstacle(key)) is not None:
            clues.append(Clue(key, "reach.none", obstacle, clears=True))
            continue
        clues += _along(case.graph, key, reach.path(key))
        if (node := case.subject(key).details.get("likelier_with")) and case.graph.exists(node):
            clues.append(Clue(key, "reach.device", f"there is a {node.upper()} for it to act on"))
    unfound = "the job is said to use {}, which neither side has, so nothing was ruled out"
    warnings = [Hazard("not-installed", "both", unfound.format(n)) for n in case.unfound_uses]
    return Measurement(clues, warnings=warnings)


def _along(graph: Graph, key: str, path: list[str]) -> list[Clue]:
    """One clue for each edge. Those out of one node share a weight, as do all dependencies."""
    names = ("edge.package" if node.startswith(PACKAGE) else f"edge.{node}" for node in path[:-1])
    clues = [Clue(key, name, "") for name in names]
    # Where no package is known to be there, any one would only be a guess.
    named = (n for n in path if graph.exists(n) or not n.startswith(PACKAGE))
    note = "it acts through " + " -> ".join(node.removeprefix(PACKAGE) for node in named)
    return [*clues[:-1], *(last._replace(note=note) for last in clues[-1:])]


class Reach:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.graph = case.graph
        self.imported = case.imported
        self.used = case.used
        # A job that was seen to import nothing uses nothing, which is not the same as unknown.
        self.is_use_known = case.imported is not None or bool(case.used)

    @cached_property
    def live(self) -> dict[str, str | None]:
        """The nodes with a path to what the job uses, or to any package if that is unknown."""
        if self.is_use_known:
            return self.graph.upstream({EVERY_JOB, *(PACKAGE + name for name in self.used)})
        fed = {node for nodes in self.graph.edges.values() for node in nodes}
        packages = (n for n in fed if n.startswith(PACKAGE) and self.graph.exists(n) is not False)
        return self.graph.upstream({EVERY_JOB, *packages})

    @cached_property
    def _towards_the_job(self) -> dict[str, str | None]:
        sides = (self.case.a, self.case.b)
        called = {name for side in sides for name in side.evidence.get("imported_directly", [])}
        if not called:
            return self.live
        return self.graph.upstream({EVERY_JOB, *(PACKAGE + name for name in called)})

    def path(self, key: str) -> list[str]:
        """The shortest from a difference to what the job calls. Empty if none is known."""
        if package_name(key) and not self.is_use_known:
            return []
        paths = []
        for entry in self.case.entry_points(key):
            if entry in self._towards_the_job:
                paths.append(path := [entry])
                while (node := self._towards_the_job[path[-1]]) is not None:
                    path.append(node)
        return min(paths, key=len, default=[])

    @cached_property
    def _knows_what_the_job_needs(self) -> bool:
        """A listing has no dependencies, so there the graph must know each used package."""
        has_metadata = any("dependencies" in s.fingerprint.evidence for s in self.case.sides)
        return has_metadata or self.used <= self.graph.builds_on.keys()

    def obstacle(self, key: str) -> str | None:
        needs, name = self.case.subject(key).needs, package_name(key)
        if needs and self.graph.exists(needs) is False:
            return f"neither side has a {needs.upper()}"
        entries = self.case.entry_points(key)
        if name is None:
            present = [node for node in entries if self.graph.exists(node) is not False]
            if self.used and not self._knows_what_the_job_needs:
                return None if present else "nothing that it affects is installed"
            is_read = any(self._is_live(node) for node in present)
            return None if is_read else "nothing that it affects is installed or used"
        if self.imported is not None and self._is_importable(name, key):
            return None if name in self.imported else "neither run imported it"
        if not (self.is_use_known and self._knows_what_the_job_needs and self._is_mapped(key)):
            return None
        given = (k for rule in self.case.rules.get(key, ()) for k in (*rule.given, *rule.when))
        if self.live.keys().isdisjoint([*entries, *given]):
            return "no path leads from it to what the job uses"
        return None

    def _is_live(self, node: str) -> bool:
        return node in self.live or (not self.is_use_known and node.startswith(PACKAGE))

    def _is_importable(self, name: str, key: str) -> bool:
        """Native libraries and data are loaded without an import of their own."""
        is_library = any(f"library.{name}" in side.facts for side in (self.case.a, self.case.b))
        is_data = self.case.subject(key).details.get("role") == "time-zone"
        return not (is_library or is_data or self.case.subject(key).reaches)

    def _is_mapped(self, key: str) -> bool:
        """Without metadata, nothing tells where an uncatalogued package leads."""
        return "role" in self.case.subject(key).details or bool(self.graph.dependencies)
