"""The task that imports one library and runs its probes, answering after each."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import sys
import warnings
from typing import Any, Callable, Mapping

from ..shared.frames import Message
from . import results
from .blas import loaded_blas
from .suites import LIBRARIES, Library, Unavailable

_RACE_RUNS = 6
_WRITE_NOTHING = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "CUDA_CACHE_DISABLE": "1",
    "JAX_ENABLE_COMPILATION_CACHE": "false",
    "KERAS_HOME": os.path.join(os.devnull, "envdiff"),
    "MIOPEN_DISABLE_CACHE": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}
# Threads that spin while they wait make a busy machine many times slower, and change no result.
_WAIT_QUIETLY = {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "4"}
_HIDE_THE_GPU = {
    "CUDA_VISIBLE_DEVICES": "-1",
    "HIP_VISIBLE_DEVICES": "-1",
    "JAX_PLATFORMS": "cpu",
    "JAX_PLATFORM_NAME": "cpu",
    "OPENCV_OPENCL_RUNTIME": "disabled",
}
_SHARE_THE_GPU = {"TF_FORCE_GPU_ALLOW_GROWTH": "true", "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}


def main(request: Mapping[str, Any], emit: Callable[[Message], None]) -> None:
    library = next(entry for entry in LIBRARIES if entry.name == request["library"])
    _prepare(library, request["search_path"])
    prefix = f"probe.{library.name}."
    try:
        importlib.import_module(library.module)
        if library.gpu:
            library.suite().use_gpu()
    except Unavailable as reason:
        emit({"unknown": {prefix + "*": str(reason)}})
        return
    except Exception as error:
        emit({"failed": {prefix + "*": f"{library.name} could not be loaded: {_describe(error)}"}})
        return
    warnings.simplefilter("ignore")
    races = getattr(library.suite(), "RACES", {})
    for table, measure in ((library.probes(), _measure), (races, _race)):
        for name, probe in table.items():
            if prefix + name not in request["skip"]:
                emit({"running": prefix + name})
                emit(measure(prefix + name, probe))
    if library.name == "numpy":
        emit(_blas())
    _forget_openmp()


def _blas() -> Message:
    kernel, threads = loaded_blas()
    message: Message = {"blas_threads": threads} if threads else {}
    if kernel is None:
        return {**message, "unknown": {"blas.kernel": "this BLAS does not name its kernel"}}
    return {**message, "facts": {"blas.kernel": kernel}}


def _prepare(library: Library, search_path: list[str]) -> None:
    os.environ.update({**_WRITE_NOTHING, **_WAIT_QUIETLY})
    os.environ.update(_SHARE_THE_GPU if library.gpu else _HIDE_THE_GPU)
    # The standard library stays first, so that a random.py in the working directory is not run.
    sys.path += [entry for entry in search_path if entry not in sys.path]
    for module in library.hidden:
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]
    warnings.simplefilter("ignore")
    with contextlib.suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _measure(key: str, probe: Callable[[], Any]) -> Message:
    try:
        values = results.numbers(probe())
        digest = results.digest(values)
        if results.digest(results.numbers(probe())) != digest:
            return {"unknown": {key: "it does not repeat itself"}, "unrepeatable": [key]}
        fact = f"v{results.version_of(key)}:{digest}"
        return {"facts": {key: fact}, "samples": {key: results.sample(values)}}
    except Unavailable as reason:
        return {"unknown": {key: str(reason)}}
    except MemoryError:
        return {"failed": {key: "it ran out of memory"}}
    except Exception as error:
        # Releases refuse what they lack with every kind of exception. Its text may hold addresses.
        return {"unknown": {key: f"this release can't run it ({type(error).__name__})"}}


def _race(key: str, probe: Callable[[], Any]) -> Message:
    """A race can repeat by luck, so it leaves no fact: the snapshot's id must not rest on luck."""
    with contextlib.suppress(Exception):
        if len({results.digest(results.numbers(probe())) for _ in range(_RACE_RUNS)}) > 1:
            return {"unrepeatable": [key]}
    return {}


def _describe(error: Exception) -> str:
    line = str(error).strip().partition("\n")[0]
    without_folders = re.sub(r"(?:[A-Za-z]:)?[/\\][^:'\"()]*[/\\]", "", line)
    return f"{type(error).__name__}: {without_folders[:200]}"


def _forget_openmp() -> None:
    """LLVM's and Intel's OpenMP remove this file in an exit hook, and the agent runs none."""
    with contextlib.suppress(OSError, AttributeError):
        os.unlink(f"/dev/shm/__KMP_REGISTERED_LIB_{os.getpid()}_{os.getuid()}")
