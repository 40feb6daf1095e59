"""The framework's CUDA build and the libraries that it would load, found without importing it."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ..shared.host import Host
from ..shared.record import Record
from .installed import Installed, installed

_SYSTEM_FOLDERS = (
    "/usr/local/cuda/lib64",
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib/aarch64-linux-gnu",
    "/usr/lib64",
)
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
    builds = [build for build in (_torch(found), _jax(found), _tensorflow(found)) if build]
    for build in builds:
        record.facts[f"build.{build.package}.cuda"] = build.cuda
    framework = builds[0] if builds else None
    record.facts["cuda.runtime"] = framework.cuda if framework else None
    record.facts["rocm.runtime"] = _torch_setting(found, "hip")
    record.facts["cuda.toolkit"] = _toolkit(host)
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
        match = re.search(r"['\"]cuda_version['\"][,:] *['\"]([\d.]+)", source)
        if match:
            return Build(name, match[1])
    return None


def _first_parts(version: str, count: int) -> str:
    return ".".join(version.split(".")[:count])


def _toolkit(host: Host) -> str | None:
    compilers = (os.path.join(folder, "nvcc") for folder in host.paths_in("PATH"))
    homes = [
        *(host.environ.get(name) for name in ("CUDA_HOME", "CUDA_PATH")),
        *(os.path.dirname(os.path.dirname(host.resolve(c))) for c in compilers if host.exists(c)),
        "/usr/local/cuda",
    ]
    for home in filter(None, homes):
        stated = host.read(f"{home}/version.json") or host.read(f"{home}/version.txt") or ""
        match = re.search(r'(?:"cuda"\s*:[^}]*?"version"\s*:\s*"|CUDA Version )(\d+\.\d+)', stated)
        if match:
            return match[1]
        header = host.read(f"{home}/include/cuda.h", 65536) or ""
        if match := re.search(r"#define CUDA_VERSION (\d+)", header):
            return packed_version(int(match[1]))
    return None


def packed_version(number: int) -> str:
    """CUDA writes 12.2 as 12020."""
    return f"{number // 1000}.{number % 1000 // 10}"


def _wheel(found: Installed, library: str, major: str) -> Copy | None:
    """From CUDA 13, most wheels have no suffix."""
    names = (
        f"nvidia-{library}{suffix}" for suffix in (f"-cu{major}", "", "-cu13", "-cu12", "-cu11")
    )
    for name in names:
        if name in found.distributions:
            wheel = found.distributions[name]
            return Copy(wheel.version, wheel.folder)
    return None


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
        # torch's RPATH comes before LD_LIBRARY_PATH; the RUNPATH of the others comes after.
        same_major = _first_parts(rival.version, 1) == _first_parts(own.version, 1)
        if same_major and framework and framework.package != "torch":
            own = rival
    copy = preloaded or own or rival or first_copy(_SYSTEM_FOLDERS)
    return _first_parts(copy.version, _LIBRARIES[library][1]) if copy else "unknown"
