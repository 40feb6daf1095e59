"""What ran inside a call: from the files that were noted to packages, libraries and digests."""

from __future__ import annotations

import functools
import hashlib
import itertools
import linecache
import os
import re
from collections import defaultdict
from typing import TYPE_CHECKING, Mapping

from envdiff.agent.recorder.sources import installed_place
from envdiff.agent.shared.operations import operations_in

if TYPE_CHECKING:
    from envdiff.model.evidence.calls import Ran, Step

_PYTHON = "python"
_STANDARD = re.compile(r"<frozen|.*/lib\w*/python3[\d.t]*/")
_LIBRARY = re.compile(r"lib(?:scipy_)?(openblas|mkl|[A-Za-z][A-Za-z_]*)")
_PLUMBING = frozenset(
    """stdc gcc_s pthread dl rt util crypto ssl uuid bz z lzma zstd expat sqlite readline tinfo
    tinfow ncursesw""".split()  # noqa: SIM905
)
_RECORDERS_OWN = ("_struct.", "_blake2.")
_IDLE_PLACES = {"openblas": 1}
"""Its threads spin in one place while they wait for work."""
_REMARKS = re.compile(r'""".*?"""|#[^\n]*', re.DOTALL)
_FUNCTION_END = re.compile(r"[ \t]*(?=[^\s#)\]\"'])")


def what_ran(
    functions: list[tuple[str, int]],
    is_cut: bool,
    native: Mapping[str, int] | None,
    values: Mapping[str, tuple[str, int, int, str] | None],
) -> Ran:
    digests = defaultdict(set)
    for path, line in functions:
        if package := _package_of(path):
            digests[package].add("" if is_cut else _function_digest(path, line))
    compiled, libraries, libm_pages = set(), {}, 0
    for path, places in (native or {}).items():
        file, package = os.path.basename(path), _package_of(path)
        library = None if ".cpython-" in file or ".abi3" in file else _LIBRARY.match(file)
        if library is None and not file.startswith(_RECORDERS_OWN):
            compiled.add(package)
        elif library and library[1] == "m":
            libraries["libm"], libm_pages = "", places
        elif library and library[1] not in _PLUMBING and places > _IDLE_PLACES.get(library[1], 0):
            libraries[library[1].lower().rstrip("_")] = "" if package == _PYTHON else package
    return {
        "code": {name: None if is_cut else _digest(*sorted(d)) for name, d in digests.items()},
        "compiled": sorted(compiled - {""}),
        "libraries": None if native is None else libraries,
        "libm_pages": libm_pages,
        "steps": [
            _step(at, " ".join(marks)) for at, marks in itertools.groupby(values, values.get)
        ],
    }


def _step(at: tuple[str, int, int, str] | None, marks: str) -> Step:
    if at is None:
        return "", "", "", [], marks
    path, first, reached, name = at
    # The line after may hold the rest of the statement.
    so_far = _REMARKS.sub("", "".join(_function(path, first)[: reached - first + 2]))
    operations = operations_in(so_far.partition("):")[2] or so_far)
    return name, _package_of(path), _function_digest(path, first), operations, marks


@functools.lru_cache(maxsize=None)
def _package_of(path: str) -> str:
    """Empty for the job's own code, and for the recorder's."""
    folder, rest = installed_place(path, anywhere=True)
    if not folder:
        return _PYTHON if _STANDARD.match(path) else ""
    package = re.split(r"\W", rest)[0]
    return "" if package == "envdiff" else package


def _function(path: str, first: int) -> list[str]:
    """Its lines, decorators included."""
    depth, lines = None, []
    for line in itertools.islice(linecache.getlines(path), max(first, 1) - 1, None):
        indent, is_decorator = _FUNCTION_END.match(line), line.lstrip().startswith("@")
        if indent and depth is not None and len(indent[0]) <= depth:
            break
        if indent and depth is None and line.lstrip().startswith(("def ", "async ")):
            depth = len(indent[0])
        lines.append(line)
        if depth is None and len(lines) == 1 and not is_decorator:
            break
    return lines


@functools.lru_cache(maxsize=None)
def _function_digest(path: str, first: int) -> str:
    """Of its text, since bytecode differs between Pythons, without docstrings and comments."""
    return _digest("".join(_REMARKS.sub("", "".join(_function(path, first))).split()))


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode("utf-8", "replace")).hexdigest()[:8]
