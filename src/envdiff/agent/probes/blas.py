"""Asks the BLAS that numpy has loaded which kernel it picked, and how many threads it runs.

It imports nothing that numpy has not, so it can run inside a job.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EXTENSIONS = ("numpy._core._multiarray_umath", "numpy.core._multiarray_umath")
# Wheels rename OpenBLAS's symbols, so that two copies can share a process.
_OPENBLAS = [f"{start}openblas_{{}}{end}" for start in ("", "scipy_") for end in ("", "64_", "_64")]
_KERNEL = [name.format("get_corename") for name in _OPENBLAS]
_THREADS = [name.format("get_num_threads") for name in _OPENBLAS]
_THREADS += ["MKL_Get_Max_Threads", "bli_thread_get_num_threads"]
_WINDOWS_LIBRARIES = ("libopenblas", "libscipy_openblas", "openblas", "mkl_rt")


def loaded_blas() -> tuple[str | None, int | None]:
    """The kernel and the thread count, each None if it can't be told."""
    files = (getattr(sys.modules.get(name), "__file__", None) or "" for name in _EXTENSIONS)
    extension = next((file for file in files if file.endswith((".so", ".pyd"))), None)
    ctypes = sys.modules.get("ctypes")
    if extension is None or ctypes is None:
        return None, None
    try:
        library = _open(ctypes, extension)
    except OSError:
        return None, None
    kernel, threads = _kernel(ctypes, library), _function(library, _THREADS, ctypes.c_int)
    return kernel.decode("ascii", "replace") if kernel else None, threads and max(threads(), 1)


def _open(ctypes: Any, extension: str) -> Any:
    """A symbol is looked up in an extension's dependencies too, except on Windows."""
    if sys.platform != "win32":
        return ctypes.CDLL(extension)
    numpy = os.path.dirname(os.path.dirname(extension))
    find = ctypes.WinDLL("kernel32").GetModuleHandleW
    find.restype = ctypes.c_void_p
    for folder in (numpy + ".libs", numpy + "/.libs", sys.prefix + "/Library/bin"):
        for name in os.listdir(folder) if os.path.isdir(folder) else ():
            if name.startswith(_WINDOWS_LIBRARIES) and (handle := find(name)):
                return ctypes.CDLL(name, handle=handle)
    raise OSError("numpy has loaded no known BLAS")


def _kernel(ctypes: Any, library: Any) -> Any:
    if openblas := _function(library, _KERNEL, ctypes.c_char_p):
        return openblas()
    if blis := _function(library, ["bli_arch_string"], ctypes.c_char_p):
        return blis(library.bli_arch_query_id())
    if mkl := _function(library, ["MKL_Get_Version"], None):
        # MKLVersion: four ints (in some releases three, padded), status, build, processor, ...
        version = (ctypes.c_char_p * 16)()
        mkl(version)
        return version[4 * ctypes.sizeof(ctypes.c_int) // ctypes.sizeof(ctypes.c_char_p) + 2]
    return None


def _function(library: Any, names: list[str], returns: Any) -> Any:
    for name in names:
        if hasattr(library, name):
            function = getattr(library, name)
            function.restype = returns
            return function
    return None
