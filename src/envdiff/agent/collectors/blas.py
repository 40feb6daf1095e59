"""Each package's BLAS, and how many threads numpy's would run."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ..shared.host import Host
from ..shared.names import blas_vendor, conda_blas_vendor
from ..shared.record import Record
from . import LIBRARY_FOLDERS
from .cpu import physical_cores, usable_cpus
from .distribution import Distribution
from .installed import Installed, installed

_CONFIGURED = re.compile(r'"blas": \{[^}]*?"name": "([^"]*)"[^}]*?"version": "([^"]*)"')
_BUNDLED = re.compile(r"/lib(?:scipy_)?openblas[^/,]*\.(?:so|dylib|dll)[^/,]*(?=,)")
_VERSION = re.compile(r"\d+\.\d+(?:\.\d+)?")
_CONDA_PACKAGES = {"openblas": "libopenblas", "mkl": "mkl", "blis": "blis"}
_THREAD_VARIABLES = {
    "openblas": (
        "OPENBLAS_NUM_THREADS",
        "OPENBLAS_DEFAULT_NUM_THREADS",
        "GOTO_NUM_THREADS",
        "OMP_NUM_THREADS",
    ),
    "mkl": ("MKL_NUM_THREADS", "OMP_NUM_THREADS"),
    "blis": ("BLIS_NUM_THREADS", "OMP_NUM_THREADS"),
    "accelerate": ("VECLIB_MAXIMUM_THREADS",),
}


class Blas(NamedTuple):
    vendor: str
    version: str | None = None
    max_threads: int | None = None
    openmp: bool = False


def collect(host: Host, record: Record) -> None:
    found = installed(host)
    builds = {name: _blas_of(found, d) for name, d in found.distributions.items()}
    for name, build in builds.items():
        if build is not None:
            record.facts[f"build.{name}.blas"] = f"{build.vendor} {build.version or ''}".strip()
    blas = builds.get("numpy") or (None if "numpy" in builds else _conda_blas(found))
    if blas is not None:
        record.facts["blas.vendor"] = blas.vendor
        record.put("blas.version", blas.version, "the library does not state it")
        record.put("blas.threads", _threads(host, blas), "the CPU count is unknown")
    elif "numpy" in builds:
        record.unknown["blas.*"] = "numpy's build does not name its BLAS; try --probe"
    else:
        record.facts.update(dict.fromkeys(("blas.vendor", "blas.version", "blas.threads")))


def _blas_of(found: Installed, distribution: Distribution) -> Blas | None:
    name = distribution.name
    if name == "torch" and "AT_MKL_ENABLED() 1" in found.read(name, "torch/include/ATen/Config.h"):
        return Blas("mkl")
    config = found.read(name, f"{name}/__config__.py") if name in ("numpy", "scipy") else ""
    bundled = _BUNDLED.search(distribution.record) if distribution.is_compiled else None
    configured = _CONFIGURED.search(config)
    # Only as OpenBLAS says it. numpy 1.26 quotes a pkg-config file that is not its library's.
    limit = re.search(r'"OpenBLAS [^"]*MAX_THREADS=(\d+)', config)
    version = _version(configured[2]) if configured else None
    if bundled:
        # Wheels are built for 64 threads; the older ones don't say so.
        return Blas("openblas", version or _version(bundled[0]), int(limit[1]) if limit else 64)
    if not config:
        return None
    if any(package.installed(distribution, found.host) for package in found.conda.values()):
        return _conda_blas(found)
    linked = configured[1] if configured else " ".join(re.findall(r"'libraries': \[.*?\]", config))
    vendor = blas_vendor(linked) or ("accelerate" if "-Wl,Accelerate" in config else None)
    return Blas(vendor, version) if vendor else _system_blas(found.host) if linked else None


def _version(text: str) -> str | None:
    """The last in a file name, since the first may be a hash followed by ``.so``."""
    match = re.search(r"0\.3\.\d+", text) or _VERSION.match(text)
    return match[0] if match else None


def _conda_blas(found: Installed) -> Blas | None:
    """conda's numpy is built against a generic BLAS, and the environment supplies the real one."""
    vendors = (conda_blas_vendor(p.name, p.build) for p in reversed(found.conda.values()))
    linked = found.host.resolve(os.path.join(found.host.prefix, "lib", "libblas.so.3"))
    vendor = blas_vendor(os.path.basename(linked)) or next(filter(None, vendors), None)
    if vendor is None:
        return None
    package = found.conda.get(_CONDA_PACKAGES.get(vendor, "libblas"))
    if package is None:
        return Blas(vendor)
    return Blas(vendor, package.version, openmp=package.build.startswith("openmp"))


def _system_blas(host: Host) -> Blas | None:
    for folder in LIBRARY_FOLDERS:
        if host.exists(f"{folder}/libblas.so.3"):
            path = host.resolve(f"{folder}/libblas.so.3")
            return Blas(blas_vendor(path) or "netlib", openmp="openmp" in path)
    return None


def _threads(host: Host, blas: Blas) -> int | None:
    cpus = usable_cpus(host)
    if cpus is None:
        return None
    names = ("OMP_NUM_THREADS",) if blas.openmp else _THREAD_VARIABLES.get(blas.vendor, ())
    numbers = (re.match(r"\s*\+?0*([1-9]\d{0,8})", host.environ.get(name, "")) for name in names)
    asked = next((int(number[1]) for number in numbers if number), None)
    if blas.vendor in ("blis", "netlib"):
        return asked or 1
    if blas.vendor == "mkl":
        if asked and host.environ.get("MKL_DYNAMIC", "").upper() == "FALSE":
            return asked
        cpus = physical_cores(host) or cpus
    return min(asked or cpus, cpus, blas.max_threads or cpus)
