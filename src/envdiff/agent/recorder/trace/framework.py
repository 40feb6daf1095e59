"""What every traced framework shares: turning the calls of its modules into steps and events.

A framework subclasses ``Framework``, and wraps its modules' calls::

    with Call(self, module, args, kwargs) as call:
        return call.returns(original(module, *args, **kwargs))
"""

from __future__ import annotations

import threading
from typing import Any, Callable, Iterable, NamedTuple

from .arrays import MAX_ARGUMENTS, leaves, sketch_array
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
    inside = False
    step: Step | None = None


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

    def obstacle(self) -> str | None:
        """What keeps values from being read right now, such as a compiler."""
        raise NotImplementedError

    # The rest has defaults that suit most frameworks.

    def record_into(self, log: Log | None, steps: int) -> None:
        self.log, self.steps = log, steps
        self.models = Models(self)
        self.thread = _Thread()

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

    def sketch(self, array: Any) -> Sketch | None:
        """As that of a numpy array with the same values."""
        return sketch_array(array)

    def sketch_activation(self, step: Step, array: Any) -> Sketching | None:
        return self.sketch(array)

    def sketch_weight(self, step: Step, place: Place, slot: str, weight: Any) -> Sketch | None:
        return self.sketch(weight)

    def digest(self, array: Any) -> str | None:
        sketch = self.sketch(array)
        return sketch.digest if sketch else None

    def grid(self, array: Any) -> str | None:
        return grid_of(array.__array__())

    def slot(self, name: str, array: Any) -> str:
        return name

    def entered(self, call: Call) -> None:
        call.record_weights(is_running=True)

    def recorded(self, call: Call, kind: str, array: Any) -> None:
        """After each input and output."""

    def finish(self) -> None:
        """As the process ends."""


class Call:
    """One call of a module. Nothing that goes wrong here reaches the job."""

    step: Step | None = None
    """None unless the call is recorded."""
    place: Place
    caller: Place | None

    def __init__(self, framework: Framework, module: Any, args: Any, kwargs: Any) -> None:
        self.framework = framework
        self.called = module
        self.cleanups: list[Callable[[], object]] = []
        self.log, self._thread = framework.log, framework.thread
        self.is_outermost = not self._thread.inside
        self._entry: Entry | None = None
        if self.is_outermost or self._thread.step:
            self.attempt(self._enter, args, kwargs)

    def __enter__(self) -> Call:
        self._thread.inside = True
        return self

    def returns(self, output: Any) -> Any:
        if self.step is not None:
            if self.step.unread:
                self.attempt(self.record_weights, True)
            self.attempt(self._record, "forward", output)
        if self._entry is not None:
            self.attempt(self._add_results, self._entry, output)
        return output

    def __exit__(self, *exception: object) -> None:
        for cleanup in self.cleanups:
            self.attempt(cleanup)
        if self.step is not None:
            self.step.calls.pop()
        if self.is_outermost:
            self._thread.inside, self._thread.step = False, None
            if self.log is not None:
                self.attempt(self.log.flush)

    def attempt(self, action: Callable[..., object], *arguments: Any) -> None:
        try:
            if self.log is not None:
                action(*arguments)
        except Exception as error:
            if self.log is not None:
                self.log.failed(error)

    def _enter(self, args: Any, kwargs: Any) -> None:
        framework = self.framework
        self.module = framework.unwrap(self.called)
        obstacle = framework.obstacle()
        if obstacle is not None:
            if self.is_outermost and self.log is not None:
                self.log.skipped(f"calls of a model {obstacle}")
            return
        if self.is_outermost:
            self._thread.step = self._begin()
        step = self._thread.step
        if step is None or step.log.full:
            return
        outer = step.calls[-1] if step.calls else None
        if outer and outer.module is self.module and outer.called is not self.called:
            outer.record_weights(is_running=True)  # its wrapper has been recorded in its place
            return
        self.caller = outer.place if outer else None
        name = step.names.get(id(self.module))
        if name is None:
            name = framework.name_of(self.module, self.caller)
            step.unread[name] = self.module
        self.place = self._place(step, name, self.module)
        self.step = step
        step.calls.append(self)
        step.log.called(self.place.module, {**vars(self.module), **kwargs})
        self.attempt(self._record, "input", {**dict(enumerate(args)), **kwargs})
        framework.entered(self)

    def _begin(self) -> Step | None:
        framework, log = self.framework, self.log
        assert log is not None
        entry = framework.entry(self.module)
        self._entry = entry or Entry(f"{framework.type_of(self.module).__name__}#more", "")
        number = log.next_step(*self._entry, limit=framework.steps if entry else 0)
        if entry is None or number is None:
            return None
        return Step(log, entry, number, framework.models.named_modules(self.module, entry.name))

    def _place(self, step: Step, name: str, module: Any) -> Place:
        kind = self.framework.type_of(module)
        package = kind.__module__.partition(".")[0]
        return Place(
            step.log.module(step.entry.model, name, kind.__name__, package), name, step.number
        )

    def _record(self, kind: str, value: Any) -> None:
        framework, step = self.framework, self.step
        assert step is not None
        maker = self.caller.module if kind == "input" and self.caller else None
        # One array counts as a tuple of one, in which another release may return it.
        for name, array in leaves(value, framework.is_array):
            sketch = framework.sketch_activation(step, array) if framework.is_array(array) else None
            if sketch is not None:
                slot = framework.slot(name or "0", array)
                is_new = step.is_detailed and sketch is not step.latest
                grid, step.latest = framework.grid(array) if is_new else None, sketch
                step.log.record(self.place.module, kind, slot, step.number, sketch, maker, grid)
                framework.recorded(self, kind, array)

    def record_weights(self, is_running: bool) -> None:
        """Those at and under this module that have not been read, and can be by now."""
        framework, step = self.framework, self.step
        assert step is not None
        for name, module in list(step.unread.items()):
            if name.startswith(self.place.name) and not step.log.full:
                weights = framework.weights(module, is_running and module is self.module)
                if weights is not None:
                    del step.unread[name]
                    for slot, weight in weights:
                        self.attempt(self._record_weight, step, name, module, slot, weight)

    def _record_weight(self, step: Step, name: str, module: Any, slot: str, weight: Any) -> None:
        if id(weight) in step.read:  # tied to another
            return
        step.read[id(weight)] = slot, weight
        place, slot = self._place(step, name, module), self.framework.slot(slot, weight)
        sketch = self.framework.sketch_weight(step, place, slot, weight)
        if sketch is not None:
            step.log.record(place.module, "weights", slot, step.number, sketch)

    def _add_results(self, entry: Entry, output: Any) -> None:
        """Other objects are passed over, such as the cache that comes with the logits."""
        framework, log = self.framework, self.log
        assert log is not None
        digests: dict[str, str | None] = {}
        for name, leaf in leaves(output, framework.is_array, is_result=True):
            if framework.is_array(leaf):
                name, digest = framework.slot(name or "0", leaf), framework.digest(leaf)
            elif isinstance(leaf, (int, float, list, tuple)) or hasattr(type(leaf), "__array__"):
                sketch = sketch_array(leaf)
                digest = sketch.digest if sketch else None
            elif leaf is ...:
                name, digest = "...", None
            else:
                continue
            digests[name or "0"] = digest
        known = [(slot, digest) for slot, digest in digests.items() if digest is not None]
        # One by one where they are few, since another release may return one more.
        for slot, digest in known if len(known) <= MAX_ARGUMENTS else [("", digest_of_all(known))]:
            log.add_result(*entry, slot, digest)
        if not known or len(known) < len(digests):
            log.skipped(f"what {entry.model} returned")
