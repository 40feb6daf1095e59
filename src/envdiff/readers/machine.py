"""Other tools' words for a machine, as the facts that a snapshot would record."""

from __future__ import annotations

import re

from envdiff.agent.shared.names import architecture
from envdiff.readers.listing import Listing

_SYSTEMS = {
    **dict.fromkeys(("darwin", "macos", "osx"), "Darwin"),
    **dict.fromkeys(("windows", "win"), "Windows"),
    "linux": "Linux",
}
_MACHINES = r"x86_64|amd64|aarch64|arm64|ppc64le|s390x|armv7l|riscv64|i686"
_PLAIN_TEXT = re.compile(r"\w(?:[\w ().,:+\[\]-]|(?<= )@){0,199}")


def add_text(listing: Listing, key: str, text: object) -> None:
    """Record free text, unless it could be a path, a URL or an address."""
    if isinstance(text, str) and _PLAIN_TEXT.fullmatch(tidy := " ".join(text[:500].split())):
        listing.add(key, tidy)


def add_machine(listing: Listing, system: object = None, machine: object = None) -> None:
    if isinstance(system, str) and system.lower() in _SYSTEMS:
        listing.add("os.system", _SYSTEMS[system.lower()])
    if isinstance(machine, str) and re.fullmatch(_MACHINES, machine.lower()):
        listing.add("cpu.arch", architecture(machine))


def add_python(listing: Listing, text: object) -> None:
    """From ``3.9.16``, ``CPython 3.12.1``, ``3.7.3.final.0`` or all of ``sys.version``."""
    if match := re.match(
        r"(?:([A-Za-z]+) )?(\d+\.\d+(?:\.\d+)?(?:(?:a|b|rc)\d+)?)", str(text)[:99]
    ):
        listing.add("python.version", match[2])
        if match[1] in ("CPython", "PyPy", "GraalVM"):
            listing.add("python.implementation", match[1])


def add_platform(listing: Listing, text: object) -> None:
    """From ``platform.platform()``. Call it once the version of Python is recorded."""
    platform = str(text)[:300]
    match = re.fullmatch(rf"(\w+)-(.+?)(?:-({_MACHINES})(?:-.*)?)?", platform)
    if not match:
        return
    add_machine(listing, match[1], match[3])
    if match[1] == "Linux" and match[3]:
        add_text(listing, "os.kernel", match[2])
    elif match[1] == "macOS" and match[2] != "10.16":
        # Programs built for older systems are told 10.16 by every later one.
        add_os_release(listing, f"macOS {match[2]}")
    # Earlier Pythons report the glibc that they were built against, or a symbol's version.
    is_recent = re.match(r"3\.(9|\d\d)", str(listing.facts.get("python.version")))
    if is_recent and (libc := re.search(r"-with-(glibc\d+\.\d+)$", platform)):
        add_libc(listing, libc[1])


def add_libc(listing: Listing, text: str) -> None:
    if match := re.match(r"(glibc|musl)-?(\d+\.\d+(?:\.\d+)?)", text):
        listing.add("libc.name", match[1])
        listing.add("libc.version", match[2])


def add_os_release(listing: Listing, text: str) -> None:
    """Only where a snapshot's spelling is certain: another would read as a difference."""
    if match := re.match(r"Ubuntu \d+\.\d+|(?:macOS|Mac OSX) \d+(?:\.\d+){1,2}", text):
        listing.add("os.release", match[0].replace("Mac OSX", "macOS"))
    elif match := re.match(r"Debian GNU/Linux (\d+)", text):
        listing.add("os.release", f"Debian {match[1]}")


def add_gpus(listing: Listing, models: list[str], *, counted: bool = True) -> None:
    # A workstation's display adapter computes nothing.
    models = [model for model in models if not model.endswith(" Display")]
    add_text(listing, "gpu.model", " + ".join(sorted(set(models))))
    if models and counted:
        listing.add("gpu.count", len(models))


def add_gpu_memory(listing: Listing, sizes: list[int]) -> None:
    if sizes:
        listing.add("gpu.memory", min(sizes))
