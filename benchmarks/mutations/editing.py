"""Changing one operation of a model that others wrote, as an edit of its source would."""

import contextlib
from collections import Counter
from typing import NamedTuple

import torch


class Site(NamedTuple):
    """The ``number``-th call of a torch function, in each call of one module."""

    module: str
    function: str
    number: int


class Seen(NamedTuple):
    site: Site
    owner: torch.nn.Module
    args: tuple
    kwargs: dict


class Editor(torch.overrides.TorchFunctionMode):
    """``change(function, *args, **kwargs)`` takes the place of the call at ``site``.

    A tracer sees the calls that it makes, unless it is ``hidden``, as a change in a library is.
    """

    def __init__(self, job, site=None, change=None, hidden=False):
        self.site, self.change, self.stack, self.seen = site, change, [], {}
        for name, module in job.model.named_modules():
            module.forward = self._following(name, module, enters=not (name or hidden))
        if hidden:
            job.around = lambda: self

    def _following(self, name, module, enters):
        forward = module.forward

        def followed(*args, **kwargs):
            self.stack.append((name, module, Counter()))
            with self if enters else contextlib.nullcontext():
                output = forward(*args, **kwargs)
            self.stack.pop()
            return output

        return followed

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, function.__name__.strip("_")
        if self.stack:
            module, owner, counts = self.stack[-1]
            site = Site(module, name, counts[name])
            counts[name] += 1
            if site == self.site:
                return self.change(function, *args, **kwargs)
            if self.site is None:
                self.seen[site] = Seen(site, owner, args, kwargs)
        return function(*args, **kwargs)
