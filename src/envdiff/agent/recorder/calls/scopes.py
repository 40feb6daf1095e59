"""Which rounds of a function or a loop are watched. It depends on nothing but their count."""

from __future__ import annotations

import sys
from itertools import chain, count, islice, repeat

from .builtin import partial
from .digests import FIRST_ROUNDS, short_digest
from .inside import stop_tracing
from .log import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable, Iterable, Iterator

_LAST_COUNTED = 100_000
_FULLY_WATCHED_ENTRIES = 2


def _schedule(last: int) -> list[int]:
    """The first rounds, then each half as late again."""
    rounds = list(range(1, FIRST_ROUNDS + 1))
    while rounds[-1] * 3 // 2 <= last:
        rounds.append(rounds[-1] * 3 // 2)
    return rounds


_RANGE_ROUNDS = _schedule(2**40)
_COUNTED_ROUNDS = _schedule(_LAST_COUNTED)
_is_watched_call = frozenset(_COUNTED_ROUNDS).__contains__


class Source:
    """One file of the job's, or one cell of a notebook."""

    def __init__(self, path: str, name: str, plain: CodeType) -> None:
        self.path = path
        self.name = name
        self.observers: list[Observer] = []
        self.imports: dict[str, str] = {}
        self._keys: dict[str, int] = {}
        self._plain: dict[tuple[str, int], CodeType] = {}
        self.add_code(plain)

    def add_code(self, plain: CodeType) -> None:
        waiting = [plain]
        for code in waiting:
            self._plain[code.co_name, code.co_firstlineno] = code
            waiting += [value for value in code.co_consts if type(value) is type(plain)]
            groups = (c if type(c) in (tuple, frozenset) else [c] for c in code.co_consts)
            log.literals.update(text for group in groups for text in group if type(text) is str)

    def key(self, *description: str) -> str:
        """Names a place on both sides, even if lines were added above it."""
        text = " ".join((self.name, *description))
        self._keys[text] = self._keys.get(text, 0) + 1
        return short_digest(f"{text} {self._keys[text]}".encode(), 5)

    def restore(self, function: Any) -> None:
        code = function.__code__
        function.__code__ = self._plain.get((code.co_name, code.co_firstlineno), code)


class _Lookup:
    """Unpickles as the function that finds an observer, or as ``str`` where there is none."""

    def __call__(self) -> None:
        raise NotImplementedError

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (_Sys(), "_envdiff_observer", str)


class _Sys:
    def __reduce__(self) -> tuple[Any, ...]:
        return __import__, ("sys",)


class Observer(bytearray):
    """A constant in the job's code, which must survive wherever that code is sent.

    marshal writes a bytearray as bytes, and pickle writes this one as text unless a recorder is
    there to load it. Both have a ``strip``, which is true, and so the code runs as written.
    """

    __slots__ = ("index", "source", "strip")
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    index: int  # type: ignore[assignment]
    strip: bool  # type: ignore[assignment]

    def __init__(self, source: Source) -> None:
        self.source = source
        self.index = len(source.observers)
        self.strip = False
        source.observers.append(self)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _Lookup(), ((self.source.path, len(self.source.observers), self.index),)


class Scope(Observer):
    """A body that runs in rounds."""

    def __init__(self, source: Source, name: str, parent: Scope | None) -> None:
        super().__init__(source)
        self.name = name
        self.parent = parent
        self.round = 0

    def rounds_so_far(self) -> str:
        """As in ``1.3.24``: the call of the function, then the round of each loop."""
        outer = "" if self.parent is None else f"{self.parent.rounds_so_far()}."
        return f"{outer}{self.round}"

    def defined(self, function: Any) -> Any:
        if log.leaves_functions_alone:
            self.source.restore(function)
        return function


class Body(Scope):
    """Of a function or a module."""

    def __init__(self, source: Source, name: str, parent: None) -> None:
        super().__init__(source, name, parent)
        # With no frame of ours, it is quick, and no RecursionError ends here.
        self.is_due = map(_is_watched_call, count(1)).__next__
        self._rounds = iter(_COUNTED_ROUNDS)

    def begin(self) -> bool:
        self.round = next(self._rounds, 0)
        self.strip = self.round in (0, _COUNTED_ROUNDS[-1]) or not log.is_open
        return not self.strip


class Loop(Scope):
    """Hands out a loop's items in turns: one to watch, then a stretch to leave alone.

    All that it hands out is written in C, so the job's iterator runs right under the job's frame.
    """

    def __init__(self, source: Source, name: str, parent: Scope) -> None:
        super().__init__(source, name, parent)
        self.has_skipped = False
        self._entries = 0
        self._turns: dict[int, Iterator[Iterable[Any]]] = {}

    def rounds(self, *iterable: Any) -> Iterator[tuple[()]]:
        """A ``while`` loop has no iterable."""
        stop_tracing()
        turns: Callable[..., Iterator[tuple[()]]] = partial(self._take_turns, id(sys._getframe(1)))
        if not iterable:
            return turns(_repeated, None)
        if type(iterable[0]) is range:
            return turns(partial(_sliced, iterable[0]), len(iterable[0][: _RANGE_ROUNDS[-1]]))
        return chain.from_iterable(map(partial(_of_iterator, turns), map(iter, iterable)))

    def watched(self) -> Iterable[Any]:
        return next(self._turns[id(sys._getframe(1))])

    unwatched = watched

    def end(self) -> None:
        self.round = 0

    def _take_turns(
        self,
        frame: int,
        take: Callable[[int, int | None], Iterable[Any]],
        length: int | None,
        ended: list[bool] | None = None,
    ) -> Iterator[tuple[()]]:
        self._entries += 1
        self.has_skipped = False
        # Only a range can be cut into stretches at no cost. Any other loop is let go at last.
        rounds = _COUNTED_ROUNDS if length is None else _RANGE_ROUNDS
        watched = rounds if self._entries <= _FULLY_WATCHED_ENTRIES else [1]
        if _FULLY_WATCHED_ENTRIES < self._entries <= FIRST_ROUNDS:
            watched = _RANGE_ROUNDS[:4]
        if length is not None:
            watched = [*(number for number in watched if number < length), length or 1]
        try:
            for number, following in zip(watched, [*watched[1:], None]):
                self.round = number
                stop = following and following - 1
                self._turns[frame] = map(take, (number - 1, number), (number, stop))
                self.has_skipped |= number not in (stop, length)
                yield ()
                if ended:
                    return
        finally:
            self._turns.pop(frame, None)


def _repeated(start: int, stop: int | None) -> Iterable[tuple[()]]:
    """After the last stretch, the ``while`` loop goes on as it was written."""
    return repeat((), 0 if stop is None else stop - start)


def _sliced(numbers: range, start: int, stop: int | None) -> range:
    return numbers[start:stop]


def _of_iterator(turns: Callable[..., Any], iterator: Iterator[Any]) -> Any:
    ended: list[bool] = []
    items = chain(iterator, iter(partial(ended.append, True), None))

    def take(start: int, stop: int | None) -> Iterable[Any]:
        if stop is not None:
            return islice(items, stop - start)
        return () if ended else iterator

    return turns(take, None, ended)
