"""Which probes resemble the job's own code. Nothing else of that code is kept."""

from __future__ import annotations

import ast
import contextlib
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from envdiff.agent.shared.host import Host
from envdiff.knowledge.calls import called_probes, spelled
from envdiff.knowledge.probes import PREFIX

_MOST_FILES = 200
_MOST_BYTES = 500_000
_LONGEST_OPTION = 20
_SYNTAX: dict[type, str] = {
    ast.MatMult: "matmul",
    ast.Pow: "pow",
    ast.Set: "set",
    ast.SetComp: "set",
}


def probes_like(
    files: Iterable[str], command: Sequence[str], keys: Iterable[str]
) -> list[str] | None:
    """None if none of its code could be read."""
    host = Host({})
    sources = [host.read(file, _MOST_BYTES) or "" for file in sorted(files)[:_MOST_FILES]]
    sources += [code for flag, code in pairwise(command) if flag == "-c"]
    names = {spelled(name) for source in sources for name in _names(source)}
    return called_probes([key for key in keys if key.startswith(PREFIX)], names) if names else None


def _names(source: str) -> Iterator[str]:
    # The job's Python may be newer than ours.
    unreadable = contextlib.suppress(SyntaxError, ValueError, RecursionError)
    with unreadable, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for node in ast.walk(ast.parse(source)):
            if type(node) in _SYNTAX:
                yield _SYNTAX[type(node)]
            for field in ("id", "attr", "name", "module"):
                yield from filter(None, (getattr(node, field, None) or "").split("."))
            # As in method="L-BFGS-B", or "cat.jpg".
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value.rpartition(".")[2][:_LONGEST_OPTION]
