"""What a fingerprint holds beside its facts: support for them that is not itself compared.

These modules evaluate their annotations, since loading checks a file against them.
"""

from types import UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, is_typeddict

from envdiff.model.evidence.calls import CallEvidence
from envdiff.model.evidence.environment import EnvironmentEvidence
from envdiff.model.evidence.job import JobEvidence
from envdiff.model.evidence.outputs import OutputEvidence
from envdiff.model.evidence.trace import TraceEvidence


class Evidence(EnvironmentEvidence, JobEvidence, OutputEvidence, CallEvidence, TraceEvidence):
    """Every section is optional."""


def checked(sections: dict[str, Any]) -> tuple[Evidence, dict[str, Any]]:
    """The sections that have their declared types, and the rest: damaged, or a later release's."""
    types = Evidence.__annotations__
    sound = {k: v for k, v in sections.items() if k in types and _has_type(v, types[k])}
    return cast(Evidence, sound), {k: v for k, v in sections.items() if k not in sound}


def _has_type(value: object, expected: Any) -> bool:
    """For parsed JSON, in which a tuple is a list of fixed length, and 1.0 may read 1."""
    if type(value) is expected or expected is Any:
        return True
    if is_typeddict(expected):
        fields = expected.__annotations__
        return (
            isinstance(value, dict)
            and expected.__required_keys__ <= value.keys()
            and all(_has_type(item, fields.get(name, Any)) for name, item in value.items())
        )
    origin, arguments = get_origin(expected), get_args(expected)
    if origin in (Union, UnionType):
        return any(_has_type(value, option) for option in arguments)
    if origin is Literal:
        return value in arguments
    if origin is tuple and isinstance(value, list):
        return len(value) == len(arguments) and all(map(_has_type, value, arguments))
    if isinstance(value, (list, dict)) and type(value) is origin:
        items = value.values() if isinstance(value, dict) else value
        return all(_has_type(item, arguments[-1]) for item in items)
    return expected is float and type(value) is int
