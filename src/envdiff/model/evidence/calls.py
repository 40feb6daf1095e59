"""The evidence of the calls that a job's own code made."""

from typing import Literal, TypedDict

CallKind = Literal["call", "own", "operator", "comprehension", "result", "loop"]
"""A library's function, the job's own, an operator, a comprehension, an attribute or an index,
and a variable that a loop changes."""


Step = tuple[str, str, str, list[str], str]
"""A library's function, its package, a digest of its code, the kinds of operation that it had come
to, and the marks of the values that it had made by then."""


class Ran(TypedDict):
    """What ran inside the first call at a place."""

    code: dict[str, str | None]
    """For each package, a digest of its Python functions that ran. None if not all were seen."""
    compiled: list[str]
    """The packages whose extension modules ran."""
    libraries: dict[str, str] | None
    """The native libraries that ran, each with the package that bundles it. None if unknown."""
    libm_pages: int
    """How much of libm ran."""
    steps: list[Step]


class Place(TypedDict):
    key: str
    file: str
    line: int
    function: str
    name: str
    kind: CallKind
    package: str
    ran: Ran | None


StoredCall = tuple[int, str, str, int, bool, bool, int, str, str]
"""The fields of ``measure.calls.alignment.Call``, with an index for its place."""


class Calls(TypedDict):
    version: Literal[1]
    places: list[Place]
    calls: list[StoredCall]
    """In the order in which they ended, over all processes."""
    gaps: list[str]
    """What the record leaves out."""
    varying: list[str]
    """The callees that give another answer in every run, such as ``os.urandom``."""


class CallEvidence(TypedDict, total=False):
    calls: Calls
