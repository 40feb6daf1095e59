"""The line where a job's values first differ, by replay, and what counts as agreeing with it."""

from __future__ import annotations

import ast
from typing import Any

Steps = list[Any]


def first_difference(a: Steps, again: Steps, b: Steps) -> int | None:
    """The first statement after which a value is other in B than in both runs of A.

    An attribute that only one side's release has is no difference.
    """
    states: tuple[dict[str, str], ...] = ({}, {}, {})
    for steps in zip(a, again, b, strict=True):
        for state, (_, changed) in zip(states, steps, strict=True):
            state.update(changed)
        of_a, of_again, of_b = states
        if any(
            of_again.get(path) == value != of_b.get(path, value) for path, value in of_a.items()
        ):
            return int(steps[0][0])
    return None


def agreeing_lines(source: str, line: int) -> set[int]:
    """The lines of the statement at ``line``, and of the job's functions that it can call.

    Those are the functions, classes and lambdas that it names, directly or through the variables
    and functions that it names.
    """
    body = [statement for statement in ast.parse(source).body if statement.lineno <= line]
    reached, lines = [body[-1]], _span(body[-1])
    for statement in reached:
        used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        reached += [other for other in body if other not in reached and _defined(other) & used]
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                lines |= _span(node)
    return lines


def _span(node: Any) -> set[int]:
    return set(range(node.lineno, node.end_lineno + 1))


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
