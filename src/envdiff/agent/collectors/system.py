"""The interpreter, the operating system and the C library."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import time

from ..shared.host import Host
from ..shared.record import Record
from ..shared.redact import Redactor
from . import NOT_READABLE
from .limits import is_within, mounts

_SYSTEMS = {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}
_IMPLEMENTATIONS = {"cpython": "CPython", "pypy": "PyPy"}
_CONTAINER_FILES = ("/.dockerenv", "/run/.containerenv", "/.singularity.d")
_CONTAINER_VARIABLES = ("container", "KUBERNETES_SERVICE_HOST", "APPTAINER_CONTAINER")
_UTC_NAMES = ("Etc/UTC", "Etc/UCT", "UCT", "UTC0", "Universal", "Zulu", "")


def collect(host: Host, record: Record) -> None:
    redactor = Redactor(host)
    name = sys.implementation.name
    record.facts["python.version"] = sys.version.split()[0]
    record.facts["python.implementation"] = _IMPLEMENTATIONS.get(name, name)
    # Windows has no sys.abiflags.
    record.facts["python.free_threaded"] = "free-threading" in sys.version
    record.facts["os.system"] = _SYSTEMS.get(host.platform, host.platform)
    record.put("os.release", _release(host), NOT_READABLE)
    record.put("os.kernel", os.uname().release if hasattr(os, "uname") else None, NOT_READABLE)
    record.facts["os.timezone"] = redactor.value(_timezone(host))
    record.put("os.locale", _locale(host, redactor), NOT_READABLE)
    record.put("os.filesystem", _filesystem(host), NOT_READABLE)
    if host.platform == "linux":
        record.facts["os.container"] = _in_container(host)
    libc, version = _libc(host)
    record.put("libc.name", libc, NOT_READABLE)
    record.put("libc.version", version, NOT_READABLE)


def collect_compilers(host: Host, record: Record) -> None:
    # On macOS these are stubs, which may open a window that offers to install them.
    if host.platform != "linux":
        record.unknown["compiler.*"] = NOT_READABLE
        return
    folders = [folder for folder in host.paths_in("PATH") if os.path.isabs(folder)]
    for name, option in (("gcc", "-dumpfullversion"), ("clang", "-dumpversion")):
        path = next((f"{f}/{name}" for f in folders if host.exists(f"{f}/{name}")), None)
        # Before version 7, gcc knows only the second option.
        said = path and host.command([host.root + path, option, "-dumpversion"])
        is_version = re.fullmatch(r"\d+(\.\d+){0,2}", said or "")
        record.facts[f"compiler.{name}"] = path and (said if is_version else "unknown")


def _release(host: Host) -> str | None:
    if sys.platform == "win32":
        return "Windows 11" if sys.getwindowsversion().build >= 22000 else "Windows 10"
    if host.platform == "darwin":
        # A program built for an older system that opens the second is given 10.16 or 16.0.
        for name in (".SystemVersionPlatform.plist", "SystemVersion.plist"):
            text = host.read(f"/System/Library/CoreServices/{name}") or ""
            version = re.search(r"<key>ProductVersion</key>\s*<string>([\d.]+)", text)
            if version and version[1] not in ("10.16", "16.0"):
                return f"macOS {version[1]}"
        return None
    fields = host.fields("/etc/os-release", "=") or host.fields("/usr/lib/os-release", "=")
    words = (fields.get(key, "").strip("\"'") for key in ("NAME", "VERSION_ID"))
    return " ".join(words).replace(" GNU/Linux", "").strip() or None


def _timezone(host: Host) -> str:
    zone = host.environ.get("TZ", "/etc/localtime").lstrip(":")
    if zone.startswith("/"):
        linked = host.resolve(zone).partition("zoneinfo/")[2]
        zone = linked or host.read("/etc/timezone") or time.tzname[0]
    return "UTC" if zone in _UTC_NAMES else zone


def _locale(host: Host, redactor: Redactor) -> str | None:
    """The one that decides how numbers are written."""
    if host.platform == "win32":
        return None
    chosen = (host.environ.get(name) for name in ("LC_ALL", "LC_NUMERIC", "LANG"))
    return redactor.value(next(filter(None, chosen), "C"))


def _filesystem(host: Host) -> str | None:
    cwd = host.cwd()
    # Of two mounts on one point, the later one is on top.
    above = [mount for mount in reversed(mounts(host)) if cwd and is_within(cwd, mount.point)]
    return max(above, key=lambda mount: len(mount.point)).kind if above else None


def _in_container(host: Host) -> bool:
    groups = host.read("/proc/1/cgroup") or ""
    return (
        any(map(host.exists, _CONTAINER_FILES))
        or any(name in host.environ for name in _CONTAINER_VARIABLES)
        or bool(re.search("docker|kubepods|containerd|libpod|lxc", groups))
    )


def _libc(host: Host) -> tuple[str | None, str | None]:
    if "ld-musl" in (host.read(f"{host.process}/maps") or ""):
        packages = host.read("/lib/apk/db/installed") or ""
        version = re.search(r"^P:musl\nV:([\d.]+)", packages, re.M)
        return "musl", version[1] if version else None
    if host.platform == "linux":
        with contextlib.suppress(ValueError, OSError):
            name, _, number = (os.confstr("CS_GNU_LIBC_VERSION") or "").partition(" ")
            return name or None, number or None
    return None, None
