"""The tests that rules and the graph put to a value. Each answers yes, no, or None for unknown."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Sequence

from envdiff.common.patterns import glob
from envdiff.common.versions import is_range, may_be_one_version, padded, release
from envdiff.model.fingerprint import UNREADABLE, Gap, Value

Test = str | Sequence[str]

_CLAUSE = re.compile(r"\s*(==|!=|<=|>=|<|>)\s*(\d{1,30}(?:\.\d{1,30})*)(\.\*)?\s*")
_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}


def any_of(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return True if True in seen else None if None in seen else False


def is_valid(test: str) -> bool:
    return not is_range(test) or all(map(_CLAUSE.fullmatch, test.split(",")))


def holds(test: Test, value: Value | Gap) -> bool | None:
    if isinstance(value, Gap):
        return None
    if isinstance(value, tuple):
        answers = {holds(test, candidate) for candidate in value}
        return answers.pop() if len(answers) == 1 else None
    if not isinstance(test, str):
        return any_of(holds(option, value) for option in test)
    if test in ("present", "absent"):
        return (value is None) == (test == "absent")
    if value == UNREADABLE:
        return None
    if is_range(test) and is_range(value):
        return None if may_be_one_version(test, str(value)) else False
    if is_range(test):
        numbers = release(value)
        return None if numbers is None else all(_fits(c, numbers) for c in test.split(","))
    return value is not None and glob(test.lower(), str(value).lower())


def _fits(clause: str, numbers: tuple[int, ...]) -> bool:
    match = _CLAUSE.fullmatch(clause)
    assert match is not None, "tests are validated when they are read"
    bound = tuple(map(int, match[2].split(".")))
    length = len(bound) if match[3] else max(len(bound), len(numbers))
    return bool(_OPERATORS[match[1]](padded(numbers, length)[:length], padded(bound, length)))
