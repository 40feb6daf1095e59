"""Which copy of each numeric native library a process really loaded."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from envdiff.agent.shared.record import Record

_FAMILIES = {
    "openblas": r"(?:scipy_)?openblas\w*",
    "mkl": r"mkl_(?:rt|core)",
    "blis": r"blis(?:-mt)?",
    "gomp": "gomp",
    "iomp": "iomp5",
    "omp": "omp",
    "libm": "m",
    "jpeg": "(?:turbo)?jpeg",
    "cudart": "cudart",
    "cublas": "cublas",
    "cudnn": "cudnn",
    "cufft": "cufft",
    "cusolver": "cusolver",
    "nccl": "nccl",
    "rocblas": "rocblas",
    "miopen": "MIOpen",
}
_FILE = re.compile(
    "lib(?:{})(?:-[^/]*|[.\\d]*)\\.so".format(
        "|".join(f"(?P<{family}>{pattern})" for family, pattern in _FAMILIES.items())
    )
)
_BUNDLED = re.compile(r"/(?:site|dist)-packages/(\w+)[^/]*/")
_SYSTEM = ("/lib", "/usr/lib", "/usr/local/lib", "/usr/local/cuda", "/opt/rocm")
DELETED = " (deleted)"
# Wheels that put a library beside the interpreter, and have no module to import.
_DISTRIBUTIONS = {"mkl": "mkl", "iomp": "intel-openmp"}


def record_libraries(paths: Sequence[str], record: Record) -> None:
    record.facts.update(library_facts(paths))
    names = {os.path.basename(undeleted(path)) for path in paths}
    # Python's extension modules are left out.
    record.evidence["loaded"] = sorted(n for n in names if n[:3] == "lib" and ".cpython-" not in n)


def library_facts(paths: Iterable[str]) -> dict[str, str | None]:
    """A wheel's own copy goes by the wheel's name alone: its version is the package's fact."""
    copies: dict[str, set[str]] = {family: set() for family in _FAMILIES}
    for path in paths:
        if (family := _family(path)) is not None:
            copies[family].add(_copy(undeleted(path)))
    return {f"runtime.library.{name}": " + ".join(sorted(c)) or None for name, c in copies.items()}


def _family(path: str) -> str | None:
    match = _FILE.match(os.path.basename(path))
    return match.lastgroup if match else None


def _copy(path: str) -> str:
    if owners := _BUNDLED.findall(path):
        return f"bundled with {owners[-1]}"
    return ("system " if path.startswith(_SYSTEM) else "") + os.path.basename(path)


def owners(paths: Iterable[str]) -> set[str]:
    """The modules or distributions whose libraries these are, imported or not."""
    return {
        name
        for path in paths
        for name in (*_BUNDLED.findall(path), _DISTRIBUTIONS.get(_family(path) or ""))
        if name
    }


def undeleted(path: str) -> str:
    return path[: -len(DELETED)] if path.endswith(DELETED) else path


def replaced(paths: Iterable[str]) -> list[str]:
    """Files that were deleted or replaced after they were loaded."""
    return [os.path.basename(undeleted(p)) for p in paths if p.endswith(DELETED)]
