"""The native libraries that are loaded, and what the BLAS among them says of itself."""

from __future__ import annotations

import os
import sys

from .hooks import attempt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Wheels rename OpenBLAS's symbols, so that two copies can share a process.
_OPENBLAS = [f"{start}openblas_{{}}{end}" for start in ("", "scipy_") for end in ("", "64_", "_64")]
_THREAD_SYMBOLS = (
    *(name.format("get_num_threads") for name in _OPENBLAS),
    "MKL_Get_Max_Threads",
    "bli_thread_get_num_threads",
)
_KERNEL_SYMBOLS = tuple(name.format("get_corename") for name in _OPENBLAS)


def mapped_libraries(maps: str) -> list[str]:
    """Paths in the text of /proc/PID/maps. They may hold spaces, and end in " (deleted)"."""
    rows = (line.split(None, 5) for line in maps.split("\n") if ".so" in line)
    return sorted({row[5] for row in rows if len(row) == 6 and ".so" in os.path.basename(row[5])})


def loaded_libraries() -> list[str]:
    with open("/proc/self/maps", "rb") as file:
        return mapped_libraries(os.fsdecode(file.read()))


def read_blas(libraries: list[str]) -> dict[str, object]:
    """Of numpy's BLAS, if there are several."""
    names = ("libopenblas", "libscipy_openblas", "libmkl_rt", "libblis")
    paths = [path for path in libraries if os.path.basename(path).startswith(names)]
    # numpy imports ctypes. Without it there is no numpy, and so no BLAS of numpy's.
    ctypes = sys.modules.get("ctypes")
    if not paths or ctypes is None:
        return {}
    path = min(paths, key=lambda path: "/numpy" not in path)
    library = ctypes.CDLL(path, mode=os.RTLD_NOLOAD)
    kernel = attempt(_call, library, _KERNEL_SYMBOLS, ctypes.c_char_p)
    threads = attempt(_call, library, _THREAD_SYMBOLS, ctypes.c_int)
    facts = {
        "runtime.blas.threads": threads and max(1, threads),
        "runtime.blas.kernel": kernel and kernel.decode(),
    }
    return {key: value for key, value in facts.items() if value}


def _call(library: Any, symbols: tuple[str, ...], result_type: Any) -> Any:
    function = next(getattr(library, name) for name in symbols if hasattr(library, name))
    function.restype = result_type
    return function()
