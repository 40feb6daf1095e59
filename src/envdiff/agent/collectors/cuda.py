"""The framework's CUDA build and the libraries that it would load, found without importing it."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ..shared.host import Host
from ..shared.record import Record
from . import LIBRARY_FOLDERS
from .installed import Installed, installed

_SYSTEM_FOLDERS = ("/usr/local/cuda/lib64", *LIBRARY_FOLDERS)
# Each library's name in conda, and how many parts its version has.
_LIBRARIES = {"cudnn": ("cudnn", 3), "cublas": ("libcublas", 4), "nccl": ("nccl", 3)}


class Build(NamedTuple):
    package: str
    cuda: str


class Copy(NamedTuple):
    version: str
    folder: str


def collect(host: Host, record: Record) -> None:
    found = installed(host)
    builds = [b for find in (_torch, _jax, _tensorflow, _onnxruntime) if (b := find(found))]
    for build in builds:
        record.facts[f"build.{build.package}.cuda"] = build.cuda
    framework = builds[0] if builds else None
    record.facts["cuda.runtime"] = framework.cuda if framework else None
    record.facts["rocm.runtime"] = _torch_setting(found, "hip")
    record.facts["cuda.toolkit"] = _toolkit(found)
    # PyPI allows no local version, so a wheel from there names its variant only inside.
    variant = (_torch_setting(found, "__version__") or "").partition("+")[2]
    if variant:
        record.facts["build.torch.variant"] = variant
    for library in _LIBRARIES:
        record.facts[f"cuda.{library}"] = _loaded_version(found, framework, library, record)


def _torch_setting(found: Installed, name: str) -> str | None:
    source = found.read("torch", "torch/version.py")
    match = re.search(rf"^{name}\b[^=\n]*= *['\"]([\w.+-]+)['\"]", source, re.M)
    return match[1] if match else None


def _torch(found: Installed) -> Build | None:
    cuda = _torch_setting(found, "cuda")
    return Build("torch", cuda) if cuda else None


def _jax(found: Installed) -> Build | None:
    names = " ".join([*found.distributions, found.version("jaxlib") or ""])
    match = re.search(r"(?:jax-|\+)cuda(\d+)", names)
    if match is None:
        return None
    runtime = _wheel(found, "cuda-runtime", match[1])
    return Build("jaxlib", _first_parts(runtime.version, 2) if runtime else match[1])


def _tensorflow(found: Installed) -> Build | None:
    for name in ("tensorflow", "tensorflow-gpu", "tf-nightly"):
        source = found.read(name, "tensorflow/python/platform/build_info.py")
        match = re.search(r"['\"]cuda_version['\"][,:] *['\"]([\d._]+)", source)
        if match:
            # On Windows it is the end of a DLL's name: 64_112 is 11.2.
            return Build(name, re.sub(r"^64_(\d+)(\d)$", r"\1.\2", match[1]))
    return None


def _onnxruntime(found: Installed) -> Build | None:
    if "onnxruntime-gpu" not in found.distributions:
        return None
    source = found.read("onnxruntime-gpu", "onnxruntime/capi/build_and_package_info.py")
    match = re.search(r"^cuda_version *= *['\"]([\d.]+)", source, re.M)
    return Build("onnxruntime-gpu", match[1] if match else "unknown")


def _first_parts(version: str, count: int) -> str:
    return ".".join(version.split(".")[:count])


def _toolkit(found: Installed) -> str | None:
    host = found.host
    compilers = (os.path.join(folder, "nvcc") for folder in host.paths_in("PATH"))
    homes = [
        *(host.environ.get(name) for name in ("CUDA_HOME", "CUDA_PATH")),
        # Once a conda environment is activated, its own compiler is the first on the path.
        host.prefix if found.conda else None,
        *(os.path.dirname(os.path.dirname(host.resolve(c))) for c in compilers if host.exists(c)),
        "/usr/local/cuda",
    ]
    for home in filter(None, homes):
        stated = host.read(f"{home}/version.json") or host.read(f"{home}/version.txt") or ""
        match = re.search(r'(?:"cuda"\s*:[^}]*?"version"\s*:\s*"|CUDA Version )(\d+\.\d+)', stated)
        if match:
            return match[1]
        for folder in (home, *(f"{home}/targets/{t}" for t in host.listdir(f"{home}/targets"))):
            header = host.read(f"{folder}/include/cuda.h", 65536) or ""
            if match := re.search(r"#define CUDA_VERSION (\d+)", header):
                return packed_version(int(match[1]))
    return None


def packed_version(number: int) -> str:
    """CUDA writes 12.2 as 12020."""
    return f"{number // 1000}.{number % 1000 // 10}"


def _wheel(found: Installed, library: str, major: str) -> Copy | None:
    """From CUDA 13, most wheels have no suffix."""
    suffixes = dict.fromkeys((f"-cu{major}", "", "-cu13", "-cu12", "-cu11"))
    names = (f"nvidia-{library}{suffix}" for suffix in suffixes)
    wheels = [found.distributions[name] for name in names if name in found.distributions]
    if not wheels:
        return None
    # Wheels for two CUDA versions may install one file, which is then the last one's.
    shared = [path for path in wheels[0].files if f"/lib{library}.so" in path] if wheels[1:] else []
    owners = (w for w in wheels if all(p in w.files and w.is_on_disk(p) for p in shared[:1]))
    wheel = next(owners, wheels[0])
    return Copy(wheel.version, wheel.folder)


def _copy_in(host: Host, folder: str, library: str) -> Copy | None:
    stem = f"lib{library}.so"
    names = [name for name in host.listdir(folder) if name.startswith(stem)]
    files = [os.path.basename(host.resolve(os.path.join(folder, name))) for name in names]
    if not files:
        return None
    return Copy(max(files, key=len).partition(".so.")[2] or "unknown", host.resolve(folder))


def _own_copy(found: Installed, framework: Build | None, library: str) -> Copy | None:
    torch = found.distributions.get("torch") if framework else None
    bundled = torch and _copy_in(found.host, os.path.join(torch.folder, "torch", "lib"), library)
    conda = found.conda.get(_LIBRARIES[library][0])
    return (
        bundled
        or _wheel(found, library, framework.cuda.partition(".")[0] if framework else "")
        or (Copy(conda.version, found.host.resolve(found.host.prefix)) if conda else None)
    )


def _loaded_version(
    found: Installed, framework: Build | None, library: str, record: Record
) -> str | None:
    host = found.host

    def first_copy(folders: list[str] | tuple[str, ...]) -> Copy | None:
        return next(filter(None, (_copy_in(host, folder, library) for folder in folders)), None)

    own = _own_copy(found, framework, library)
    if own is None and framework is None:
        return None
    preloads = re.split(r"[:\s]", host.environ.get("LD_PRELOAD", ""))
    preloaded = first_copy([os.path.dirname(p) for p in preloads if f"/lib{library}.so" in p])
    rival = first_copy(host.paths_in("LD_LIBRARY_PATH"))
    if own and rival and not rival.folder.startswith(own.folder):
        record.warn(
            "rival-library",
            f"LD_LIBRARY_PATH holds lib{library} {rival.version}, which may load in place of "
            f"the environment's {own.version}; remove that folder from it",
        )
        same_major = _first_parts(rival.version, 1) == _first_parts(own.version, 1)
        # torch and JAX have an RPATH, which comes before LD_LIBRARY_PATH. A RUNPATH comes after.
        if same_major and framework and framework.package.startswith(("tensorflow", "tf-")):
            own = rival
    copy = preloaded or own or rival or first_copy(_SYSTEM_FOLDERS)
    if framework and framework.package == "onnxruntime-gpu" and own and not preloaded:
        # It has no path to the wheels: they load only if the job calls preload_dlls().
        default = rival or first_copy(_SYSTEM_FOLDERS) or own
        if not f"{own.version}.".startswith(f"{default.version}."):
            can_preload = "def preload_dlls" in found.read(
                framework.package, "onnxruntime/__init__.py"
            )
            copy = None if can_preload else default
    return _first_parts(copy.version, _LIBRARIES[library][1]) if copy else "unknown"
