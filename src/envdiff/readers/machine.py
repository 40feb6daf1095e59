"""Other tools' words for a machine, as the facts that a snapshot would record."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from envdiff.agent.shared.names import architecture, blas_vendor, simd_level
from envdiff.readers.listing import Listing
from envdiff.readers.vocabulary import BRACKETS, pattern, vocabulary, without_doubts

_MACHINES = r"x_?86[_/-]64|amd64|x64|aarch64|arm64|ppc64le|s390x|armv7l|riscv64|i686"
_PYTHON = re.compile(
    r"(?i:(?!ipy|jup)([a-z]+(?:3 )?)[ -]?)?"
    r"v?((?:2\.[67]|3\.\d\d?)(?:\.\d+)?(?:(?:a|b|rc)\d+)?)(?!\d)"
)
_KERNEL = re.compile(
    rf"(?:^| )Linux-(\d\S+)-(?:{_MACHINES})(?:-with|$)|'Linux'.*release='([^']+)"
    r"|(?:^Linux +(?:\S+ )?|GNU/Linux |\b[Kk]ernel:? )([3-9]\.\d+\.\d+[-+][\w.+-]*)"
    r"|^Linux ([3-6]\.\d+\.\d+)(?: |$)"
    r"|\bDarwin(?:-| +(?:Kernel Version |\S+ )?)([12]\d\.\d\.\d)\b"
)
_VENDORS = {"GenuineIntel": "intel", "AuthenticAMD": "amd", "ARM": "arm"}
_NUMPY_FEATURES = {"x86_v4": "avx512f", "x86_v3": "avx2", "sse42": "sse4_2", "asimdhp": "asimd"}
_PLAIN_TEXT = re.compile(r"\w(?:[\w ().,:+\[\]-]|(?<= )@|(?<= w)/){0,199}")
_TIMES = r"[x*\u00d7]"


def add_text(listing: Listing, key: str, text: object) -> None:
    """Record free text, unless it could be a path, a URL or an address."""
    if isinstance(text, str) and _PLAIN_TEXT.fullmatch(tidy := " ".join(text[:500].split())):
        listing.add(key, tidy)


def add_python(listing: Listing, text: object) -> None:
    """From ``3.9.16``, ``CPython 3.12.1``, ``3.7.3.final.0`` or all of ``sys.version``."""
    if match := _PYTHON.match(str(text)[:99]):
        listing.add("python.version", match[2])
        if match[1] in ("CPython", "PyPy", "GraalVM"):
            listing.add("python.implementation", match[1])
        if windows := re.search(r"\[MSC +v\.\d+ \d+ bit \((\w+)\)", str(text)[:300]):
            add_system(listing, f"Windows {windows[1]}")


def add_system(listing: Listing, text: object) -> None:
    """From ``platform.platform()``, ``uname``, conda's subdir, or a person's words."""
    words = re.sub(r"(?:node|version)='[^']*'", "", str(text)[:400])
    words = re.sub(r"\b(linux|osx|win)-64\b", r"\1 x86_64", words)
    systems = [s for s in vocabulary()["systems"] if re.search(s["words"], words, re.I)]
    if len(systems) > 1 and not re.match("(?i)(?!.* (?:and|or) ).*wsl", words):
        # In "Linux (in Docker on a Mac)", the remark is about the host.
        if (bare := BRACKETS.sub("", words)) != words:
            add_system(listing, bare)
        return
    machines = re.findall(rf"(?<![a-z])(?:{_MACHINES})\b", words.lower())
    if len(found := {architecture(re.sub(r".*86.", "x86_", name)) for name in machines}) == 1:
        listing.add("cpu.arch", found.pop())
    if not systems:
        return
    listing.add("os.system", systems[0]["name"])
    # uname names the system that built the kernel, and old Pythons take Ubuntu for Debian.
    stated = re.split(r"#|-with-debian-[a-z]", words)[0]
    if release := _release(stated, systems[0]["releases"]):
        listing.add("os.release", release)
    kernel = _KERNEL.search(words)
    if kernel:
        add_text(listing, "os.kernel", kernel[kernel.lastindex or 0])
    if libc := re.search(r"-with-(glibc\d+\.\d+)(?: |$)", words):
        _add_libc(listing, libc[1])


def _release(words: str, spellings: dict[str, str]) -> str | None:
    if pattern("two releases").search(words):
        return None
    # In "Mint 19 (Ubuntu 18.04)", the remark is about what it derives from.
    for text in (words, BRACKETS.sub("", words) if words.endswith(")") else ""):
        found = {
            match.expand(name)
            for spelling, name in spellings.items()
            for match in re.finditer(spelling, text, re.I)
        }
        if found and all(max(found).startswith(release) for release in found):
            return max(found)
    return None


def forget_stale_libc(listing: Listing, *, is_stated: bool = False) -> None:
    """An old Python may report the glibc that it was built against, or a symbol's version.

    ``libc_ver()``, which a line of its own states, is right from 3.8, and ``platform()`` from 3.9.
    """
    stale = r"2\.|3\.[0-7]\b" if is_stated else r"2\.|3\.[0-8]\b"
    if re.match(stale, str(listing.facts.get("python.version"))):
        listing.facts.pop("libc.version", None)


def forget_foreign_kernel(listing: Listing) -> None:
    """A "release" is the kernel's only if it has the numbers of that system's kernels."""
    owner = "Darwin" if re.match(r"\d\d\.", str(listing.facts.get("os.kernel"))) else "Linux"
    if listing.facts.get("os.system", "Linux") != owner:
        listing.facts.pop("os.kernel", None)


def _add_libc(listing: Listing, text: str) -> None:
    if match := re.match(r"(glibc|musl)?[- ]?([12]\.\d+(?:\.\d+)?)", text):
        listing.add("libc.name", match[1] or "glibc")
        listing.add("libc.version", match[2])


def _add_architecture(listing: Listing, text: str) -> None:
    # Windows describes a processor as "Intel64 Family 6 ...".
    first = text.lower().partition(" ")[0].strip(":,").replace("intel64", "amd64")
    if re.fullmatch(_MACHINES, first):
        add_system(listing, first)


def _add_processor(listing: Listing, text: str) -> None:
    remark = rf"^\d+ ?{_TIMES} ?|,.*| \((?!R\)|TM\)).*| {_TIMES} ?\d+$| \d+ ?GB.*"
    add_text(listing, "cpu.model", re.sub(remark, "", text))


def _add_typed_processor(listing: Listing, text: str) -> None:
    named = pattern("cpu").match(text)
    _add_processor(listing, named[0] if named and re.search(" [a-z]{3}", text) else text)


def _add_flags(listing: Listing, text: str) -> None:
    # A short list was trimmed by whoever pasted it.
    if len(flags := set(text.split())) > 8 and "..." not in text:
        # LLVM's sse4.2 is the kernel's sse4_2.
        add_text(listing, "cpu.simd", simd_level({flag.replace(".", "_") for flag in flags}))


def _add_numpy_features(listing: Listing, text: str) -> None:
    names = re.findall(r"\w+", text.lower())
    add_text(listing, "cpu.simd", simd_level({_NUMPY_FEATURES.get(name, name) for name in names}))


FIELDS: dict[str, Callable[[Listing, str], None]] = {
    "python": add_python,
    "system": add_system,
    "architecture": _add_architecture,
    "windows architecture": lambda into, code: add_system(
        into, {"9": "x64", "12": "arm64"}.get(code)
    ),
    "libc": _add_libc,
    "brand": _add_processor,
    "processor": _add_typed_processor,
    "vendor": lambda into, text: add_text(into, "cpu.vendor", _VENDORS.get(text.split(" ")[-1])),
    "flags": _add_flags,
    "numpy features": _add_numpy_features,
    "blas": lambda into, text: add_text(into, "blas.vendor", blas_vendor(text)),
}
"""The fields of reports.yaml that take more than a pattern."""


class Cards(NamedTuple):
    """Some GPUs of one model."""

    model: str
    number: int = 0
    """Or 0, where one card is named however many there are."""
    memory: int = 0


def parse_cards(text: str, number: int, is_typed: bool) -> Cards | None:
    if numbered := re.match(r"GPU \d+: ", text):
        text, number = text[numbered.end() :], 1
    counts = (
        rf"-\d+, (\d+) local devices.*|^(\d{{1,3}}) ?{_TIMES} ?|(?: x ?| ?[*\u00d7] ?)(\d{{1,3}})$"
    )
    if counted := re.search(counts, text):
        text, number = text.replace(counted[0], ""), int(counted[1] or counted[2] or counted[3])
    # nvidia-smi's own spelling, in which there is a line for each card. Without the space the
    # figure is torch's, which leaves out what the driver reserves and so is not a snapshot's.
    listed = re.search(r", (\d{1,9}) MiB", text)
    remark = (
        r" \((?!gfx|nvgpu).*|(?:,| -| with) \d+ ?[GM].*| \d+ [GM]i?B.*| V?RAM$|(?<!Laptop) GPUs?$"
    )
    model = re.sub(remark, "", text).strip()
    is_name = len(model.split()) < 10 and not pattern("no card").search(model)
    if is_typed or not is_name:
        # People say more than the name, so it is looked for among their words.
        text = without_doubts(re.sub(r"(?i)\((laptop)\)", r"\1", text))
        bare = BRACKETS.sub("", text)
        named = [*pattern("gpu").finditer(f"GPU {bare}")] or [*pattern("gpu").finditer(text)]
        if len({card["model"].lower() for card in named}) > 1 or pattern("doubt").search(bare):
            return None
        is_name = is_name and bool(re.search(r"\d", model))
        if named:
            model, is_name = named[0]["model"], True
            number = number or int(named[0]["before"] or named[0]["after"] or 0)
            number = number or _count_in(text)
    memory = int(listed[1]) * 2**20 if listed else 0
    return Cards(model, number or bool(listed), memory) if is_name else None


def _count_in(text: str) -> int:
    match = pattern("card count").search(text)
    word = match[match.lastindex or 0].lower() if match else "0"
    return int(vocabulary()["numbers"].get(word, word))


def add_gpus(listing: Listing, cards: list[Cards]) -> None:
    # A workstation's display adapter computes nothing.
    cards = [each for each in cards if not each.model.endswith(" Display")]
    add_text(listing, "gpu.model", " + ".join(sorted({each.model for each in cards})))
    if cards and all(each.number for each in cards):
        listing.facts.setdefault("gpu.count", sum(each.number for each in cards))
    if cards and all(each.memory for each in cards):
        listing.add("gpu.memory", min(each.memory for each in cards))


POOL_LABELS = (
    *("user api", "internal api", "num threads", "prefix"),
    *("filepath", "", "threading layer", "architecture"),
)
"""Of threadpoolctl's description of a library. The empty one is its version."""


def add_blas(listing: Listing, pools: list[dict[str, str]]) -> None:
    """SciPy's wheel loads a BLAS of its own, and the facts are about numpy's."""
    pools = [pool for pool in pools if pool.get("user api") == "blas"]
    numpys = [pool for pool in pools if re.search(r"[/\\]numpy[./\\]", pool.get("filepath", ""))]
    others = [p for p in pools if not re.search(r"[/\\]scipy[./\\]", p.get("filepath", ""))]
    if len(found := numpys or others) == 1:
        add_text(listing, "blas.vendor", found[0].get("internal api"))
        # MKL gives its version in another scheme than its package does.
        if version := re.match(r"0\.\d+\.\d+", found[0].get("", "")):
            listing.add("blas.version", version[0])
        if found[0].get("architecture") != "None":
            add_text(listing, "blas.kernel", found[0].get("architecture"))
        if re.fullmatch(r"[0-9]{1,6}", found[0].get("num threads", "")):
            listing.add("blas.threads", int(found[0]["num threads"]))
