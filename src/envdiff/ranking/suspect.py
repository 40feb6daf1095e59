from __future__ import annotations

from dataclasses import dataclass, field

from envdiff.knowledge.rules import Rule
from envdiff.knowledge.subject import Subject
from envdiff.model.report import Step


@dataclass
class Suspect:
    """One difference on its way to a score, with each step of the reasoning kept."""

    key: str
    subject: Subject
    why: str
    steps: list[Step]
    rules: list[Rule] = field(default_factory=list)
    """Strongest first."""
    together_with: set[str] = field(default_factory=set)
    reaches_job: bool = True

    @property
    def score(self) -> float:
        return self.steps[-1].score

    def move(self, step: str, weight: float, note: str) -> None:
        """Go ``weight`` of the way to 1, or to 0 if it is negative."""
        room = 1 - self.score if weight > 0 else self.score
        self.steps.append(Step(step, round(self.score + weight * room, 4), note))
