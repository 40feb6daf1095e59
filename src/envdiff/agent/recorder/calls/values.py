"""Reading a value as named leaves, without running any code of its own.

Text is never digested alone, since the digest of a password can be guessed. A constant of the
job's source, a list of words and a large integer get a digest too short to confirm a guess.
"""

from __future__ import annotations

import sys
from itertools import islice

from . import digests, libraries, noise
from .digests import EXACT, PRIVATE, short_digest
from .log import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable

_MOST_LEAVES = 32
_MOST_SKETCHES = 6
_MOST_VALUES = 400
_MOST_DEPTH = 6
_FEW = 8
_BYTES_PER_ITEM = 512
"""What an item of a list costs to read, as bytes of an array."""
_SLOT_TYPES = (type(type(lambda: 0).__dict__["__globals__"]), type(type.__dict__["__dict__"]))
_INERT = (type(None), type(...), type, type(sys), type(lambda: 0), type(len), type(log.begin))
_INERT_NAMES = {"ufunc", "dtype", "Enum", "lock", "RLock", "Logger", "device", "slice", "range"}
_INERT_NAMES |= {"_ArrayFunctionDispatcher", "cython_function_or_method", "partial"}
_SEQUENCES = {"builtins.list", "builtins.tuple", "builtins.set", "builtins.frozenset"}
_SEQUENCES |= {"collections.deque", "array.array"}


def attributes(value: object) -> dict[str, Any] | None:
    """Its ``__dict__``, unless that is a property."""
    for base in type(value).__mro__:
        if (found := base.__dict__.get("__dict__")) is not None:
            return found.__get__(value) if isinstance(found, _SLOT_TYPES) else None
    return None


def is_plain_object(value: object) -> bool:
    """Whether it is read by its attributes."""
    has_reader = any(kind_name(base) in libraries.READERS for base in type(value).__mro__)
    return not (has_reader or issubclass(type(value), _INERT)) and attributes(value) is not None


def kind_name(kind: type) -> str:
    """Its top-level package and its name, which stay when a library moves a class."""
    return f"{str(kind.__module__).partition('.')[0].lstrip('_')}.{kind.__name__}"


class Reading:
    def __init__(self, allowance: int, sketched: bool = False) -> None:
        self.allowance = allowance
        """How many more bytes may be read whole. Of what is larger, a sample is read."""
        self.leaves: dict[str, str] = {}
        self.holders: dict[str, list[object]] = {}
        """The Python objects in each leaf."""
        self.noisy: set[str] = set()
        self.is_partial = False
        self.elements = 0
        self._sketches = _MOST_SKETCHES if sketched else 0
        self._seen: set[int] = set()

    def read(self, values: Iterable[tuple[str, object]]) -> Reading:
        waiting = [(path, value, 0) for path, value in values]
        for path, value, depth in islice(waiting, _MOST_VALUES):
            if len(self.leaves) >= _MOST_LEAVES or depth > _MOST_DEPTH:
                self.is_partial = True
                break
            try:
                children = self._visit(path, value)
                waiting += [(f"{path}{name}", item, depth + 1) for name, item in children or ()]
            except Exception:
                self.is_partial = True
        self.is_partial |= len(waiting) > _MOST_VALUES
        return self

    def _visit(self, path: str, value: Any) -> Iterable[tuple[str, object]] | None:
        """Adds a leaf, or gives the values inside. An attribute's name starts with a dot."""
        kind = type(value)
        if issubclass(kind, (float, int, complex, str, bytes)):
            self._scalar(path, value)
            return None
        if issubclass(kind, _INERT) or id(value) in self._seen:
            return None
        bases: Any = kind.__mro__
        for base in bases:
            name = kind_name(base)
            if name in libraries.READERS:
                libraries.READERS[name](self, path, value)
            if name in libraries.READERS or base.__name__ in _INERT_NAMES:
                return None
            if name in _SEQUENCES:
                step = self._step(base.__len__(value))
                items = list(islice(base.__iter__(value), 0, digests.SAMPLE * step, step))
                return self.items(path, items, step > 1)
            if base is dict:
                return self._mapping(path, value)
        self._seen.add(id(value))
        found = attributes(value) or {}
        self.is_partial |= not found
        return [(f".{name}", found[name]) for name in sorted(found, key=_public_first)]

    def _scalar(self, path: str, value: Any) -> None:
        kind = type(value)
        if issubclass(kind, (float, complex)):
            is_real = issubclass(kind, float)
            numbers = [float.__float__(value)] if is_real else [value.real, value.imag]
            leaf = digests.of_floats(list(map(float, numbers)), "()", self.sketch())
            self.add(path, "p" + leaf[1:] if kind is float else leaf, [value])
        elif "." in path:
            # An object's counts and settings change with its release, whatever it computes.
            return
        elif issubclass(kind, int):
            number = int.__index__(value)
            leaf = digests.of_integers([number if abs(number) < 1000 else number % 251], "()")
            self.add(path, leaf, [value] if abs(number) > 256 else [])
        elif kind is str and value in log.literals:
            self.add(path, EXACT + short_digest(value.encode("utf-8", "replace"), 1))
        else:
            self.is_partial = True

    def _step(self, count: int) -> int:
        fits = count * _BYTES_PER_ITEM <= self.allowance and count <= digests.SAMPLE
        return 1 if fits else max(count // 1024, 1)

    def items(self, path: str, items: list[Any], sampled: bool) -> list[tuple[str, object]] | None:
        kinds, shape = set(map(type, items)), str((len(items),))
        if len(items) <= _FEW and not (path.count("[") and items and kinds == {float}):
            self._layout(path, items)
            return [(f"[{index}]", item) for index, item in enumerate(items)]
        self.elements = max(self.elements, len(items))
        if kinds <= {list, tuple}:
            return self.items(path, [x for row in items[:256] for x in row[:64]], True)
        if all(issubclass(kind, int) for kind in kinds):
            leaf = digests.of_integers(list(map(int.__index__, items)), shape)
        elif all(map(_is_number, kinds)):
            leaf = digests.of_floats(list(map(float, items)), shape, self.sketch())
        elif str in kinds:
            leaf = EXACT + _words(items, 2)
        else:
            self.is_partial = True
            chosen = [*range(_FEW - 1), len(items) - 1]
            return [(f"[{index}]", items[index]) for index in chosen]
        self.add(path, leaf, items[:64], sampled)
        return None

    def _layout(self, path: str, items: list[Any]) -> None:
        """The length and the words of a container. Releases add fields, so this is private."""
        if "." not in path and path.count("[") < 2:
            self.add(
                f"{path}._layout", EXACT + short_digest(f"{len(items)} {_words(items, 1)}".encode())
            )

    def _mapping(self, path: str, value: Any) -> list[tuple[str, object]] | None:
        count = dict.__len__(value)
        if count > _MOST_LEAVES and "." not in path:
            items = list(islice(dict.values(value), digests.SAMPLE))
            return self.items(path, items, len(items) < count)
        self._seen.add(id(value))
        self._layout(path, list(islice(dict.keys(value), _MOST_VALUES)))
        pairs = enumerate(islice(dict.items(value), _MOST_VALUES))
        return [(f"[{key if type(key) in (str, int) else n}]", item) for n, (key, item) in pairs]

    def array(self, path: str, array: Any, sampled: bool = False, letter: str = "") -> None:
        """For a plain numpy array. ``letter`` is its type, if it stands in for another."""
        if array.dtype.names:
            for name in array.dtype.names[:_FEW]:
                self.array(f"{path}[{name}]", array[name], sampled)
            return
        shape, is_numeric = str(array.shape), array.dtype.kind in "biufcmM"
        self.elements = max(self.elements, array.size)
        cost = array.nbytes * (1 if array.flags.c_contiguous else 8)
        if not self.spend(cost if is_numeric else array.size * _BYTES_PER_ITEM, array.size):
            array, sampled = array.flat[:: digests.step_for(array.size)], True
        flat = array.ravel()
        if not is_numeric:
            self.is_partial |= bool(self.items(path, flat.tolist(), sampled))
            return
        if flat.dtype.kind in "mM":
            flat = flat.astype(f"{flat.dtype.kind}8[ns]").view("i8")
        leaf = digests.of_array(flat, shape, self.sketch())
        self.add(path, letter + leaf[1:] if letter else leaf, [], sampled)

    def spend(self, cost: int, count: int) -> bool:
        """Whether so many elements can be read whole."""
        fits = cost <= self.allowance or count <= digests.SAMPLE
        self.allowance -= cost if fits else 0
        return fits

    def sketch(self) -> bool:
        self._sketches -= 1
        return self._sketches >= 0

    def add(self, path: str, leaf: str, holders: Any = (), sampled: bool = False) -> None:
        self.is_partial |= sampled
        self.leaves[path] = leaf[0].upper() + leaf[1:] if sampled else leaf
        self.holders[path] = holders
        if noise.is_marked(self.leaves[path], holders):
            self.noisy.add(path)

    def text(self) -> str:
        """Names may be the job's data, so only a short digest of each is kept."""
        return " ".join(
            f"{PRIVATE * ('._' in path)}{short_digest(path.encode('utf-8', 'replace'), 2)}={leaf}"
            for path, leaf in self.leaves.items()
        )


def _words(items: list[Any], size: int) -> str:
    """Folders differ between machines, and what stands for a missing word between releases."""
    words = (item.rpartition("/")[2] if type(item) is str else "" for item in items)
    return short_digest("\0".join(words).encode("utf-8", "replace"), size)


def _public_first(name: object) -> tuple[bool, str]:
    return str(name).startswith("_"), str(name)


def _is_number(kind: type) -> bool:
    is_numpy = kind.__module__ == "numpy" and kind.__name__.startswith(("float", "int", "uint"))
    return kind in (float, int, bool) or is_numpy
