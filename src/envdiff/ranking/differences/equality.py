"""When two spellings are one value. facts.yaml names the comparison for each key."""

from __future__ import annotations

import re
from collections.abc import Callable

from envdiff.agent.shared.names import architecture
from envdiff.common.versions import release, same_public_version, same_version
from envdiff.knowledge.facts import fact
from envdiff.model.fingerprint import Scalar

_MEMORY_TOLERANCE = 0.02
_FILLER = frozenset({"nvidia", "geforce", "tesla", "amd", "intel", "r", "tm", "cpu", "processor"})
# Words that make a card another model, where others only add its form or memory.
_MODEL_SUFFIXES = {"d", "ti", "super", "ada", "xt", "xtx", "laptop", "pro", "max", "ultra"}
_NAMES_ANOTHER_CHIP = re.compile(r"v\d|pro|max|ultra")


def equal(key: str, a: Scalar, b: Scalar) -> bool:
    if a is None or b is None:
        return a is b
    if str(a) == str(b) or (a == b and isinstance(a, bool) == isinstance(b, bool)):
        return True
    comparison = COMPARISONS.get(fact(key).details.get("equality", ""))
    return comparison is not None and comparison(str(a), str(b))


def _version_prefix(a: str, b: str) -> bool:
    """A source that says 3.10 does not contradict one that says 3.10.12."""
    short, long = sorted((a, b), key=lambda text: len(release(text) or ()))
    stated, full = release(short), release(long)
    if stated and full and len(stated) < len(full) and re.fullmatch(r"[\d.]+", short):
        return full[: len(stated)] == stated
    return same_public_version(a, b)


def _memory(a: str, b: str) -> bool:
    try:
        first, second = float(a), float(b)
    except ValueError:
        return False
    return abs(first - second) <= _MEMORY_TOLERANCE * max(first, second)


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _FILLER]


def _starts_alike(a: str, b: str) -> bool:
    """``Ubuntu 22.04`` and ``Ubuntu 22.04.3 LTS``; a CPU with and without its clock rate."""
    short, long = sorted((_words(a), _words(b)), key=len)
    if not short or long[: len(short)] != short:
        return False
    return len(short) == len(long) or not _NAMES_ANOTHER_CHIP.fullmatch(long[len(short)])


def _cpu_model(a: str, b: str) -> bool:
    """A virtual machine's bare "Xeon Processor" is not thereby every Xeon."""
    names_a_model = all(re.search(r"\d", text) for text in (a, b))
    return _starts_alike(a, b) and (names_a_model or _words(a) == _words(b))


def _gpu_model(a: str, b: str) -> bool:
    firsts, seconds = a.split(" + "), b.split(" + ")
    return len(firsts) == len(seconds) and all(map(_same_card, firsts, seconds))


def _same_card(a: str, b: str) -> bool:
    short, long = sorted((set(_words(a)), set(_words(b))), key=len)
    return bool(short) and short <= long and not (long - short) & _MODEL_SUFFIXES


def _locale(text: str) -> str:
    return text.lower().replace("utf-8", "utf8").replace("posix", "c")


COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "architecture": lambda a, b: architecture(a) == architecture(b),
    "cpu-model": _cpu_model,
    "gpu-model": _gpu_model,
    "locale": lambda a, b: _locale(a) == _locale(b),
    "memory": _memory,
    "text": lambda a, b: a.lower() == b.lower(),
    "version": same_version,
    "version-prefix": _version_prefix,
    "words": _starts_alike,
}
