"""Asks the BLAS that numpy has loaded which kernel it picked, and how many threads it runs."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from ..shared.frames import Message

_EXTENSIONS = ("numpy._core._multiarray_umath", "numpy.core._multiarray_umath")
_OPENBLAS = [f"{p}openblas_{{}}{s}" for p in ("", "scipy_") for s in ("", "64_", "_64")]
_THREADS = [name.format("get_num_threads") for name in _OPENBLAS]
_THREADS += ["MKL_Get_Max_Threads", "bli_thread_get_num_threads"]


class _MklVersion(ctypes.Structure):
    # Releases disagree on the fourth number, but padding puts the text in the same place.
    _fields_ = (
        ("numbers", ctypes.c_int * 4),
        ("status_and_build", ctypes.c_char_p * 2),
        ("processor", ctypes.c_char_p),
        ("spare", ctypes.c_char_p * 8),
    )


def describe() -> Message:
    files = [getattr(sys.modules.get(name), "__file__", None) or "" for name in _EXTENSIONS]
    try:
        # A symbol is looked up in an extension's dependencies too, whatever their file names.
        library = ctypes.CDLL(next(file for file in files if file.endswith((".so", ".pyd"))))
    except (OSError, StopIteration):
        return {"unknown": {"blas.kernel": "numpy's extension module could not be opened"}}
    kernel = _kernel(library)
    message: Message = (
        {"facts": {"blas.kernel": kernel.decode("ascii", "replace")}}
        if kernel
        else {"unknown": {"blas.kernel": "this BLAS does not name its kernel"}}
    )
    threads = _function(library, _THREADS, ctypes.c_int)
    if threads is not None:
        message["blas_threads"] = max(threads(), 1)
    return message


def _kernel(library: ctypes.CDLL) -> Any:
    openblas = _function(library, [n.format("get_corename") for n in _OPENBLAS], ctypes.c_char_p)
    if openblas is not None:
        return openblas()
    blis = _function(library, ["bli_arch_string"], ctypes.c_char_p)
    if blis is not None:
        return blis(library.bli_arch_query_id())
    mkl = _function(library, ["MKL_Get_Version"], None)
    if mkl is not None:
        version = _MklVersion()
        mkl(ctypes.byref(version))
        return version.processor
    return None


def _function(library: ctypes.CDLL, names: list[str], returns: Any) -> Any:
    for name in names:
        if hasattr(library, name):
            function = getattr(library, name)
            function.restype = returns
            return function
    return None
