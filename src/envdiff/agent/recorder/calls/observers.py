"""What stands at each place of the job's code, and writes down what went in and came out."""

from __future__ import annotations

import _operator
import os
import sys
from _thread import get_ident
from itertools import starmap
from time import monotonic_ns

from .. import inputs
from ..hooks import attempt
from . import callees, libraries, noise
from .builtin import partial
from .digests import short_digest
from .inside import Inside, place_of, stop_tracing
from .log import log
from .scopes import Loop, Observer, Scope
from .values import Reading, is_plain_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

_FIRST_ALLOWANCE = 64 << 20
"""The bytes that a place may read whole the first time. It gets fewer with each visit."""
_LEAST_ALLOWANCE = 1 << 20
_PLAIN = {int, float, bool, str, bytes, list, tuple, dict, set, complex, type(None)}
_NATIVE_OPERATORS = ("@", "**", "@=", "**=")
_FUNCTIONS = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
}
_SHOWS = "print"


class Visit:
    """One execution of a place."""

    def __init__(self, place: Place, name: str, kind: str) -> None:
        place.visits += 1
        self.place, self.name, self.kind = place, name, kind
        self.began = monotonic_ns()
        self.round = place.scope.rounds_so_far()
        self.allowance = max(_FIRST_ALLOWANCE // place.visits**2, _LEAST_ALLOWANCE)
        self.inputs = Reading(self.allowance)
        self.outputs = Reading(self.allowance, sketched=True)
        self.inside: Inside | None = None
        self.varies = False
        self.package = ""

    def look_inside(self) -> None:
        """Once for each place. Pages that other threads touch would count as this call's."""
        place = self.place
        if log.looks_inside and not place.was_looked_into and get_ident() == log.main_thread:
            place.was_looked_into = True
            self.inside = Inside(self.kind != "comprehension" and not log.leaves_functions_alone)
            self.inside.start()

    def stop_looking(self, result: object) -> None:
        if self.inside is not None:
            self.inside.stop()
            self.native = self.inside.native_files()
            self.inside.note([result])

    def __del__(self) -> None:
        """If the call raises, nothing else stops the look inside it."""
        if self.inside is not None:
            attempt(self.inside.stop)

    def read_changes(self, given: list[tuple[str, object]], counts: Callable[[str], bool]) -> None:
        """What the call made of the values that it was given is among its outputs."""
        now, outputs = Reading(self.allowance, sketched=True).read(given), self.outputs
        for path, leaf in now.leaves.items():
            if leaf.partition(":")[0] != self.inputs.leaves.get(path) and counts(path):
                outputs.leaves[path], outputs.holders[path] = leaf, now.holders[path]
                outputs.noisy |= now.noisy & {path}
        outputs.elements = max(outputs.elements, now.elements)

    def is_wanted(self) -> bool:
        wanted = log.hand_over
        return wanted is not None and wanted["call"] == [self.place.key, self.round]

    def write(self) -> None:
        place = self.place
        self._drop_noise()
        if self.varies and place.visits == 1:
            log.write(varying=self.name)
        may_show = self.name == _SHOWS or self.kind == "own"
        if not (self.outputs.leaves or (self.inputs.leaves and may_show)):
            return
        if place.key not in log.described:
            log.described.add(place.key)
            source = place.source.name, place.line, place.scope.name
            log.write(place=(place.key, *source, self.name, self.kind, self.package))
        if self.inside is not None:
            inside, functions = self.inside, list(map(place_of, self.inside.functions))
            log.write(ran=(place.key, functions, inside.is_cut, self.native, inside.values))
        log.write(
            event=(
                monotonic_ns(),
                self.began,
                place.key,
                _group(),
                self.round,
                get_ident() != log.main_thread,
                self.inputs.is_partial,
                max(self.inputs.elements, self.outputs.elements),
                self.inputs.text(),
                self.outputs.text(),
            )
        )

    def _drop_noise(self) -> None:
        """A leaf that was noise once stays so: later on, the clock may be in an unwatched round."""
        noisy = self.place.noisy
        noisy.update(("in", path) for path in self.inputs.noisy)
        noisy.update(("out", path) for path in self.outputs.noisy)
        # A clock that an object or a dictionary merely holds need not reach the result.
        is_fed = any(side == "in" and path.isalnum() for side, path in noisy)
        is_fed |= any(side == "in" and path.endswith("[0]") for side, path in noisy)
        is_derived = self.varies or (is_fed and self.kind != "own")
        given = {id(value) for held in self.inputs.holders.values() for value in held}
        for side, reading in (("in", self.inputs), ("out", self.outputs)):
            for path in list(reading.leaves):
                is_noise = (side, path) in noisy or (side == "out" and is_derived)
                if is_noise or noise.is_timing(path):
                    leaf = reading.leaves.pop(path)
                    reading.is_partial = True
                    # As in max(elapsed, 0.1), a result may be an argument that is no noise.
                    is_new = not given.issuperset(map(id, reading.holders[path] or [leaf]))
                    if side == "out" and is_new and (path.startswith("r") or not is_derived):
                        noise.mark(leaf, reading.holders[path])


def _group() -> str:
    """Calls are paired within one test, or else within one rank."""
    variables = vars(os.environ)["_data"]
    test = variables.get(b"PYTEST_CURRENT_TEST", b"")
    test = b"" if test == log.outer_test else test.rpartition(b" (")[0]
    rank = variables.get(b"RANK") or variables.get(b"OMPI_COMM_WORLD_RANK", b"")
    return f"test {short_digest(test)}" if test else f"rank {int(rank)}" if rank.isdigit() else ""


class Place(Observer):
    def __init__(self, scope: Scope, line: int, spelled: str) -> None:
        super().__init__(scope.source)
        self.scope, self.line, self.spelled = scope, line, spelled
        self.key = scope.source.key(scope.name, type(self).__name__, spelled)
        self.visits = 0
        self.was_looked_into = self.has_failed = False
        self.noisy: set[tuple[str, str]] = set()

    def safely(self, step: Callable[..., Any], *arguments: object) -> Any:
        if log.has_room(self.visits) and not self.has_failed:
            try:
                return step(*arguments)
            except RecursionError:
                pass
            except Exception as error:
                # Only the type: a message may quote the job's data.
                place = f"{self.source.name}:{self.line}"
                self.has_failed = True
                log.note(f"the record of {place} ends where it met a {type(error).__name__}")
        return None


class Call(Place):
    def call(self, function: Any, /, *arguments: object, **keywords: object) -> Callable[[], Any]:
        """Gives what makes the call. That is all C, so the callee's caller is still the job."""
        target = partial(function, **keywords) if keywords and callable(function) else function
        results = starmap(target, [arguments])
        visit = self.safely(self._before, function, arguments, keywords, sys._getframe(1))
        if visit is None:
            return results.__next__
        return map(partial(self._finish, visit, function, arguments, keywords), results).__next__

    def _before(self, function: Any, arguments: Any, keywords: Any, frame: Any) -> Visit | None:
        name = callees.name_of(function, self.spelled, self.source.imports)
        varies = noise.varies(name, arguments)
        if callees.is_ignored(name) and not varies:
            return None
        visit = Visit(self, name, "own" if callees.is_own(function) else "call")
        visit.varies, visit.package = varies, callees.package_named(name)
        visit.inputs.read(_given(function, arguments, keywords))
        if visit.is_wanted():
            attempt(_hand_over, function, arguments, keywords)
        if visit.kind == "call" and name != _SHOWS and not varies:
            for value in (*arguments, *keywords.values()):
                inputs.note_path(value, frame)
            visit.look_inside()
        return visit

    def _finish(
        self, visit: Visit, function: Any, arguments: Any, keywords: Any, result: Any
    ) -> Any:
        attempt(visit.stop_looking, result)
        self.safely(self._after, visit, function, arguments, keywords, result)
        if log.hand_over and visit.kind == "call":
            taken = monotonic_ns() - visit.began
            attempt(lambda: _reproducer().remember(function, arguments, keywords, result, taken))
        return result

    def _after(
        self, visit: Visit, function: Any, arguments: Any, keywords: Any, result: Any
    ) -> None:
        visit.outputs.read([("r", result)])
        receiver = callees.receiver_of(function)
        if visit.name == "torch.Tensor.backward":
            attempt(libraries.read_gradients, visit.outputs, receiver)
        elif result is None and visit.name != _SHOWS:
            # A call that gives nothing is made for what it changes.
            visit.read_changes(_given(function, arguments, keywords), lambda path: True)
        elif visit.kind == "call" and result is not receiver and is_plain_object(receiver):
            # As ``fit_predict`` does, a method may give one thing and keep another.
            visit.read_changes(_given(function, arguments, keywords), lambda path: "._" not in path)
        visit.write()


def _given(function: Any, arguments: Any, keywords: Any) -> list[tuple[str, object]]:
    numbered = ((str(index), value) for index, value in enumerate(arguments))
    return [*numbered, *keywords.items(), ("self", callees.receiver_of(function))]


def _hand_over(function: Any, arguments: Any, keywords: Any) -> None:
    """For ``bisect``, which then tries this call alone."""
    wanted, log.hand_over = log.hand_over or {}, None
    _reproducer().save(wanted["folder"], function, arguments, keywords)


def _reproducer() -> Any:
    return __import__(f"{__name__.rsplit('.', 2)[0]}.reproducer", fromlist=["save"])


class Result(Place):
    """A value that comes from no call, as a property's does."""

    kind = "result"

    def result(self, value: object) -> object:
        self.safely(self._look, value)
        return value

    def _look(self, value: object) -> None:
        visit = Visit(self, self.spelled, self.kind)
        visit.inputs.is_partial = True
        visit.outputs.read([("r", value)])
        visit.write()


class Variable(Result):
    """What a loop has made of a variable, in its unwatched rounds too."""

    kind = "loop"

    def _look(self, value: object) -> None:
        # The first look finds out whether the variable holds a clock.
        if not self.visits or (isinstance(self.scope, Loop) and self.scope.has_skipped):
            super()._look(value)


class Operator(Place):
    """Operands pass through, and only their digests wait here for the result."""

    def __init__(self, scope: Scope, line: int, spelled: str) -> None:
        super().__init__(scope, line, spelled)
        self._waiting: dict[int, Any] = {}
        self._is_noise = False

    def left(self, value: object) -> object:
        self.safely(self._operand, id(sys._getframe(1)), "0", value)
        return value

    def right(self, value: object) -> object:
        self.safely(self._operand, id(sys._getframe(1)), "1", value)
        return value

    def result(self, value: object) -> object:
        visit = self._waiting.pop(id(sys._getframe(1)), None)
        if isinstance(visit, Visit):
            attempt(visit.stop_looking, value)
            self.safely(self._after, visit, value)
        elif self._is_noise and type(value) in (int, float):
            noise.mark("", [value])
        return value

    def _operand(self, frame: int, path: str, value: object) -> None:
        """Arithmetic on plain numbers is exact on every machine, except for powers."""
        self._is_noise |= noise.is_marked("", [value])
        earlier = self._waiting.pop(frame, None) if path == "1" else None
        if isinstance(earlier, Visit):
            visit, operands = earlier, [(path, value)]
        elif type(value) in _PLAIN and (path == "0" or not self.spelled.startswith("**")):
            self._waiting[frame] = [("0", value)] if type(value) in (int, float, complex) else []
            return
        else:
            visit, operands = (
                Visit(self, self.spelled, "operator"),
                [*(earlier or ()), (path, value)],
            )
        if type(value) not in _PLAIN:
            visit.package = visit.package or callees.package_of(value)
        visit.inputs.read(operands)
        self._waiting[frame] = visit
        if visit.is_wanted():
            self._operands = [*(self._operands if earlier is visit else ()), *operands]
            if path == "1":
                function = getattr(_operator, _FUNCTIONS[self.spelled.rstrip("=")])
                attempt(_hand_over, function, tuple(x for _, x in self._operands), {})
        is_plain_array = visit.package in ("numpy", "torch")
        if path == "1" and (self.spelled in _NATIVE_OPERATORS or not is_plain_array):
            visit.look_inside()

    _operands: list[tuple[str, object]]

    def _after(self, visit: Visit, value: object) -> None:
        visit.outputs.read([("r", value)])
        visit.write()


class Comprehension(Operator):
    """Its one known input is what it goes through."""

    def _operand(self, frame: int, path: str, value: object) -> None:
        stop_tracing()
        name = callees.name_of(None, self.spelled, self.source.imports)
        visit = self._waiting[frame] = Visit(self, name or "[]", "comprehension")
        visit.package, visit.varies = callees.package_named(name), noise.varies(name, ())
        visit.inputs.read([(path, value)]).is_partial = True
        visit.look_inside()
