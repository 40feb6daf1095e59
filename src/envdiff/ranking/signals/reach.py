"""Step 3: whether a path leads from a difference to something that the job uses."""

from __future__ import annotations

from functools import cached_property

from envdiff.knowledge.facts import package_name
from envdiff.ranking.case import Case
from envdiff.ranking.graph import EVERY_JOB, PACKAGE
from envdiff.ranking.suspect import Suspect

# The graph is not complete, so what has no path sinks without vanishing.
_SINK = -0.85
_CONFIRMED = 0.15


class Reach:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.graph = case.graph
        imports = [side.fingerprint.evidence.get("imported", []) for side in case.sides]
        were_run = all("imported" in side.fingerprint.evidence for side in case.sides)
        self.imported = {*imports[0], *imports[1]} if were_run else None
        # A mistyped name must not sink all that the right one would have reached.
        self.used = (set() if case.unfound_uses else {*case.uses}) or {*imports[0], *imports[1]}
        # A job that was seen to import nothing uses nothing, which is not the same as unknown.
        self.is_use_known = were_run or bool(self.used)

    def apply(self, suspect: Suspect) -> None:
        if (obstacle := self._obstacle(suspect)) is not None:
            suspect.reaches_job = False
            suspect.move("reach", _SINK, obstacle)
        elif (node := suspect.subject.details.get("likelier_with")) and self.graph.exists(node):
            suspect.move("reach", _CONFIRMED, f"there is a {node.upper()} for it to act on")

    @cached_property
    def live(self) -> set[str]:
        """The nodes with a path to what the job uses, or to any package if that is unknown."""
        if self.is_use_known:
            return self.graph.upstream({EVERY_JOB, *(PACKAGE + name for name in self.used)})
        consumers = {node for nodes in self.graph.edges.values() for node in nodes}
        packages = {
            node
            for node in consumers
            if node.startswith(PACKAGE) and self.graph.exists(node) is not False
        }
        return self.graph.upstream({EVERY_JOB, *packages})

    @cached_property
    def _knows_what_the_job_needs(self) -> bool:
        """A listing has no dependencies, so there the graph must know each used package."""
        has_metadata = any("dependencies" in s.fingerprint.evidence for s in self.case.sides)
        return has_metadata or self.used <= self.graph.builds_on.keys()

    def _obstacle(self, suspect: Suspect) -> str | None:
        needs, name = suspect.subject.needs, package_name(suspect.key)
        if needs and self.graph.exists(needs) is False:
            return f"neither side has a {needs.upper()}"
        entries = self.case.entry_points(suspect.key)
        if name is None:
            present = [node for node in entries if self.graph.exists(node) is not False]
            if self.used and not self._knows_what_the_job_needs:
                return None if present else "nothing that it affects is installed"
            is_read = any(self._is_live(node) for node in present)
            return None if is_read else "nothing that it affects is installed or used"
        if self.imported is not None and self._is_importable(name, suspect):
            return None if name in self.imported else "neither run imported it"
        if not (self.is_use_known and self._knows_what_the_job_needs and self._is_mapped(suspect)):
            return None
        given = (key for rule in suspect.rules for key in (*rule.given, *rule.when))
        if self.live.isdisjoint([*entries, *given]):
            return "no path leads from it to what the job uses"
        return None

    def _is_live(self, node: str) -> bool:
        return node in self.live or (not self.is_use_known and node.startswith(PACKAGE))

    def _is_importable(self, name: str, suspect: Suspect) -> bool:
        """Native libraries and data are loaded without an import of their own."""
        is_library = any(f"library.{name}" in side.facts for side in (self.case.a, self.case.b))
        is_data = suspect.subject.details.get("role") == "time-zone"
        return not (is_library or is_data or suspect.subject.reaches)

    def _is_mapped(self, suspect: Suspect) -> bool:
        """Without metadata, nothing tells where an uncatalogued package leads."""
        return "role" in suspect.subject.details or bool(self.graph.dependencies)
