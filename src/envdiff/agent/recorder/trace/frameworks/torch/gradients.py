"""Recording gradients, with hooks that only look and add no node to the graph."""

from __future__ import annotations

from typing import Any, Callable

from ...framework import Place
from ...sketch import Sketch

Recorder = Callable[[Place, str, Any], None]


class _Gradient:
    """The gradient of one activation, filed under the module whose backward pass computes it.

    That is the module which takes the activation in. If several do, or none, it is the one that
    holds it between calls.
    """

    def __init__(self, record: Recorder, index: int, place: Place) -> None:
        self.record = record
        self.index = index
        self.place = place
        self.taken_by: Place | None = None

    def __call__(self, gradients: tuple[Any, ...]) -> None:
        if self.taken_by is None:
            self.record(self.place, "activation", gradients[self.index])
        else:
            self.record(self.taken_by, "input", gradients[self.index])


def follow_input(record: Recorder, tensor: Any, place: Place, caller: Place | None) -> None:
    gradient = _gradient(record, tensor, caller or place)
    if gradient is None:
        return
    if gradient.taken_by is None or gradient.taken_by == caller or caller is None:
        gradient.taken_by = place
    else:
        gradient.taken_by = caller


def follow_output(record: Recorder, tensor: Any, place: Place, caller: Place | None) -> None:
    gradient = _gradient(record, tensor, place)
    if gradient is not None:
        gradient.place = caller or place
        if gradient.taken_by == place:  # handed straight back, as by dropout in evaluation
            gradient.taken_by = None


def _gradient(record: Recorder, tensor: Any, place: Place) -> _Gradient | None:
    node = tensor.grad_fn
    if node is None or not hasattr(node, "register_prehook"):
        return None
    # Kept on the node, so that it lives just as long as the graph.
    key = f"envdiff.{tensor.output_nr}"
    gradient: _Gradient | None = node.metadata.get(key)
    if gradient is None:
        gradient = node.metadata[key] = _Gradient(record, tensor.output_nr, place)
        node.register_prehook(gradient)
    return gradient


class WeightHook:
    """On a weight from a traced step until its model's next call. It holds no reference to it."""

    __torch_unserializable__ = True  # or torch would warn that it can't save the hook
    update: Sketch | None = None
    """The weight after an optimiser's first step since."""

    def __init__(self, record: Recorder, weight: Any, place: Place, slot: str) -> None:
        self.record, self.place, self.slot = record, place, slot
        self.has_fired = False
        self.remove = weight.register_hook(self).remove

    def __call__(self, gradient: Any) -> None:
        if not self.has_fired:  # later gradients may be of untraced steps
            self.has_fired = True
            self.record(self.place, self.slot, gradient)
