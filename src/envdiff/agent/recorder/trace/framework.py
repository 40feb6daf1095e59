"""What every traced framework shares: turning the calls of its modules into steps and events.

A framework subclasses ``Framework``, and wraps its modules' calls::

    with Call(self, module, args, kwargs) as call:
        return call.returns(original(module, *args, **kwargs))
"""

from __future__ import annotations

import sys
import threading
from typing import Any, Callable, Iterable, NamedTuple

from .arrays import MAX_ARGUMENTS, leaves, ragged_lengths, sketch_array
from .log import Log
from .models import Entry, Models, join
from .sketch import Sketch, Sketching, digest_of_all, grid_of

DETAILED_STEPS = 2
"""These get grids and operations too. The second is the first that can use a cache."""


class Place(NamedTuple):
    """A call of a module: ``module`` is its row in the log."""

    module: int
    name: str
    step: int


class Step:
    """One outermost call, in one thread."""

    def __init__(self, log: Log, entry: Entry, number: int, modules: list[tuple[str, Any]]) -> None:
        self.log = log
        self.entry = entry
        self.number = number
        self.modules = modules
        self.names = {id(module): name for name, module in modules}
        self.unread = dict(modules)
        """The modules whose weights are still to be recorded, by name."""
        self.read: dict[int, tuple[str, Any]] = {}
        """The weights that have been recorded, with their names, by id."""
        self.calls: list[Call] = []
        self.latest: Sketching | None = None
        self.sketches: dict[int, Any] = {}
        """For a framework that can tell whether an array is as it last saw it."""

    @property
    def is_detailed(self) -> bool:
        return self.number < DETAILED_STEPS and self.log.has_room_for_details


class _Thread(threading.local):
    step: Step | None = None

    def __init__(self, inside: bool) -> None:
        self.inside = inside


class Framework:
    module_class: type
    is_compiling: Callable[[], bool] = bool
    """Whether a compiler is reading the caller, which must then do nothing at all."""

    def __init__(self, package: Any) -> None:
        """Wraps the calls of the modules of ``package``, which the job has just imported."""
        raise NotImplementedError

    def children(self, module: Any) -> Iterable[tuple[str, Any]]:
        raise NotImplementedError

    def weights(self, module: Any, is_running: bool) -> Iterable[tuple[str, Any]] | None:
        """A module's own. None until they can be read."""
        raise NotImplementedError

    def is_array(self, value: object) -> bool:
        raise NotImplementedError

    # The rest has defaults that suit most frameworks.

    def record_into(self, log: Log, steps: int) -> None:
        self.log, self.steps = log, steps
        self.models = Models(self)
        self.thread = _Thread(inside=False)

    def finish(self) -> None:
        """From here on, every call is as one inside a step that is not traced."""
        self.thread = _Thread(inside=True)

    def obstacle(self) -> str | None:
        """What keeps values from being read right now, such as a compiler."""
        core = sys.modules.get("jax._src.core")
        return "under a JAX transformation" if core and not core.trace_state_clean() else None

    def unwrap(self, module: Any) -> Any:
        """The model itself, if ``module`` only compiles or distributes it."""
        return module

    def type_of(self, module: Any) -> type:
        return type(module)

    def entry(self, module: Any) -> Entry | None:
        return self.models.entry(module)

    def name_of(self, module: Any, caller: Place | None) -> str:
        """For one that is no child of the model: made on the fly, or kept in a plain list."""
        return join(caller.name if caller else "", f"<{self.type_of(module).__name__}>")

    def on_host(self, array: Any) -> Any:
        """As a numpy array."""
        return array.__array__()

    def sketch(self, array: Any) -> Sketch | None:
        """As that of a numpy array with the same values."""
        return sketch_array(self.on_host(array))

    def sketch_activation(self, step: Step, array: Any) -> Sketching | None:
        return self.sketch(array)

    def sketch_weight(self, step: Step, place: Place, slot: str, weight: Any) -> Sketch | None:
        return self.sketch(weight)

    def digest(self, array: Any) -> str | None:
        sketch = self.sketch(array)
        return sketch.digest if sketch else None

    def grid(self, array: Any) -> str | None:
        return grid_of(self.on_host(array))

    def slot(self, name: str, array: Any) -> str:
        return name

    def entered(self, call: Call) -> None:
        call.record_weights(is_running=True)

    def recorded(self, call: Call, kind: str, array: Any) -> None:
        """After each input and output."""


class Call:
    """One call of a module. Nothing that goes wrong here reaches the job."""

    is_recorded = False
    """Only then does it have the next three."""
    step: Step
    place: Place
    caller: Place | None
    _entry: Entry | None = None

    def __init__(self, framework: Framework, module: Any, args: Any, kwargs: Any) -> None:
        self.framework, self.log, self._thread = framework, framework.log, framework.thread
        self.called = module
        self.cleanups: list[Callable[[], object]] = []
        self.is_outermost = not self._thread.inside
        if self.is_outermost or self._thread.step:
            self.log.attempt(self._enter, args, kwargs)

    def __enter__(self) -> Call:
        self._thread.inside = True
        return self

    def returns(self, output: Any) -> Any:
        if self.is_recorded:
            self.log.attempt(self.record_weights, True)
            self.log.attempt(self._record, "forward", output)
        if self._entry is not None:
            self.log.attempt(self._add_results, self._entry, output)
        return output

    def __exit__(self, *exception: object) -> None:
        for cleanup in self.cleanups:
            self.log.attempt(cleanup)
        if self.is_recorded:
            self.step.calls.pop()
        if self.is_outermost:
            self._thread.inside, self._thread.step = False, None
            self.log.attempt(self.log.flush)

    def _enter(self, args: Any, kwargs: Any) -> None:
        framework = self.framework
        self.module = framework.unwrap(self.called)
        if obstacle := framework.obstacle():
            if self.is_outermost:
                self.log.skipped(f"calls of a model {obstacle}")
            return
        if self.is_outermost:
            self._thread.step = self._begin()
        step = self._thread.step
        if step is None or self.log.full:
            return
        outer = step.calls[-1] if step.calls else None
        if outer and outer.module is self.module and outer.called is not self.called:
            outer.record_weights(is_running=True)  # its wrapper has been recorded in its place
            return
        self.step, self.caller = step, outer.place if outer else None
        name = step.names.get(id(self.module))
        if name is None:
            name = framework.name_of(self.module, self.caller)
            step.unread[name] = self.module
        self.place, self.is_recorded = self._place(name, self.module), True
        step.calls.append(self)
        self.log.called(self.place.module, {**vars(self.module), **kwargs})
        self.log.attempt(self._record, "input", {**dict(enumerate(args)), **kwargs})
        framework.entered(self)

    def _begin(self) -> Step | None:
        framework = self.framework
        entry = framework.entry(self.module)
        self._entry = entry or Entry(f"{framework.type_of(self.module).__name__}#more", "")
        number = self.log.next_step(*self._entry, limit=framework.steps if entry else 0)
        if entry is None or number is None:
            return None
        return Step(
            self.log, entry, number, framework.models.named_modules(self.module, entry.name)
        )

    def _place(self, name: str, module: Any) -> Place:
        kind = self.framework.type_of(module)
        row = self.step.entry.model, name, kind.__name__, kind.__module__.partition(".")[0]
        return Place(self.log.module(*row), name, self.step.number)

    def _record(self, kind: str, value: Any) -> None:
        framework, step = self.framework, self.step
        maker = self.caller.module if kind == "input" and self.caller else None
        # One array counts as a tuple of one, in which another release may return it.
        for name, array in leaves(value, framework.is_array):
            if framework.is_array(array) and (sketch := framework.sketch_activation(step, array)):
                slot = framework.slot(name or "0", array)
                is_new = step.is_detailed and sketch is not step.latest
                grid, step.latest = framework.grid(array) if is_new else None, sketch
                self.log.record(self.place.module, kind, slot, step.number, sketch, maker, grid)
                framework.recorded(self, kind, array)

    def record_weights(self, is_running: bool) -> None:
        """Those at and under this module that have not been read, and can be by now."""
        for name, module in list(self.step.unread.items()):
            if name.startswith(self.place.name) and not self.log.full:
                weights = self.framework.weights(module, is_running and module is self.module)
                if weights is not None:
                    del self.step.unread[name]
                    for slot, weight in weights:
                        self.log.attempt(self._record_weight, name, module, slot, weight)

    def _record_weight(self, name: str, module: Any, slot: str, weight: Any) -> None:
        if id(weight) not in self.step.read:  # else it is tied to another
            self.step.read[id(weight)] = slot, weight
            place, slot = self._place(name, module), self.framework.slot(slot, weight)
            if sketch := self.framework.sketch_weight(self.step, place, slot, weight):
                self.log.record(place.module, "weights", slot, place.step, sketch)

    def _add_results(self, entry: Entry, output: Any) -> None:
        """Other objects are passed over, such as the cache that comes with the logits."""
        framework = self.framework
        digests: dict[str, str | None] = {}
        found = leaves(output, framework.is_array, is_result=True)
        for name, leaf in found:
            if framework.is_array(leaf):
                digests[framework.slot(name or "0", leaf)] = framework.digest(leaf)
            elif isinstance(leaf, (int, float, list, tuple)) or hasattr(type(leaf), "__array__"):
                digests[name or "0"] = sketch.digest if (sketch := sketch_array(leaf)) else None
            elif leaf is ...:
                digests["..."] = None
        known = [(slot, digest) for slot, digest in digests.items() if digest is not None]
        # One by one where they are few, since another release may return one more.
        for slot, digest in known if len(known) <= MAX_ARGUMENTS else [("", digest_of_all(known))]:
            self.log.add_result(*entry, slot, digest)
        if (lengths := ragged_lengths(found)) and (sketch := sketch_array(lengths)):
            self.log.add_result(*entry, "(row lengths)", sketch.digest)
        if not known or len(known) < len(digests):
            self.log.skipped(f"what {entry.model} returned")
