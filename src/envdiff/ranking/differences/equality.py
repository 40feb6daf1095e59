"""When two spellings are one value. facts.yaml names the comparison for each key."""

from __future__ import annotations

import re
from collections.abc import Callable

from envdiff.agent.shared.names import architecture
from envdiff.common.versions import release, same_public_version, same_version
from envdiff.knowledge.facts import fact
from envdiff.model.fingerprint import Scalar

_MEMORY_TOLERANCE = 0.02
_MAKERS = re.compile(r"\b(?:nvidia|amd|intel)\b")
_FILLER = frozenset({"nvidia", "geforce", "tesla", "amd", "intel", "r", "tm", "cpu", "processor"})
# Words that make a card another model, where others only add its form or memory.
_MODEL_SUFFIXES = {"d", "ti", "super", "ada", "xt", "xtx", "gre", "laptop", "pro", "max", "ultra"}
# For these the bare name is itself a card, the SXM one, with other clocks or multiprocessors.
_WHOLE_NAMES = {"h20", "h200", "h800"}
_FORMS = {"nvl", "pcie", "3e"}
_NAMES_ANOTHER_CHIP = re.compile(r"v\d|pro|max|ultra|rosetta")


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


def _each(same: Callable[[str, str], bool]) -> Callable[[str, str], bool]:
    """For a machine that may hold several kinds of core or card. One side may omit the maker."""

    def compare(a: str, b: str) -> bool:
        firsts, seconds = a.split(" + "), b.split(" + ")
        makers = [set(_MAKERS.findall(text.lower())) for text in (a, b)]
        if all(makers) and makers[0].isdisjoint(makers[1]):
            return False
        return len(firsts) == len(seconds) and all(map(same, firsts, seconds))

    return compare


def _same_processor(a: str, b: str) -> bool:
    """People leave out what precedes the model's number. A bare "Xeon" is not every Xeon."""
    short, long = sorted((_words(a), _words(b)), key=len)
    if not any(word[-1].isdigit() or len(word) > 3 for word in short if re.search(r"\d", word)):
        return short == long
    start = long.index(short[0]) if short[0] in long else 0
    return _starts_alike(" ".join(short), " ".join(long[start:]))


def _same_card(a: str, b: str) -> bool:
    spaced = (re.sub(r"(?i)(?<=[rg]tx)(?=\d)|(?<=\d)(?=ti\b)", " ", text) for text in (a, b))
    cards = [set(_words(text)) for text in spaced]
    sizes = [{word for word in card if re.fullmatch(r"\d+gb?", word)} for card in cards]
    if all(sizes) and len({size.rstrip("gb") for size in sizes[0] | sizes[1]}) > 1:
        return False
    short, long = sorted((cards[0] - sizes[0], cards[1] - sizes[1]), key=len)
    telling = _MODEL_SUFFIXES | (_FORMS if short & _WHOLE_NAMES else set())
    return bool(short) and short <= long and not (long - short) & telling


def _locale(text: str) -> str:
    return text.lower().replace("utf-8", "utf8").replace("posix", "c")


COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "architecture": lambda a, b: architecture(a) == architecture(b),
    "commit": lambda a, b: a.startswith(b) or b.startswith(a),
    "cpu-model": _each(_same_processor),
    "gpu-model": _each(_same_card),
    "locale": lambda a, b: _locale(a) == _locale(b),
    "memory": _memory,
    "text": lambda a, b: a.lower() == b.lower(),
    "version": same_version,
    "version-prefix": _version_prefix,
    "words": _starts_alike,
}
