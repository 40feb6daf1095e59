"""The agent as one script, which any Python 3.8+ runs from a pipe or a file."""

from __future__ import annotations

import json
import marshal
import os
import sys
from typing import Any, Mapping

# Python 2 must be able to parse this, to say that it is too old.
_LAUNCH = """
import sys

if sys.version_info < (3, 8):
    sys.exit("it is Python %d.%d, and envdiff measures 3.8 or later" % sys.version_info[:2])
exec(compile(SOURCES["launch/bootstrap.py"], "<envdiff>/bootstrap.py", "exec"))
start(SOURCES, REQUEST, *globals().get("HOME", ("", None)))
"""
UNPACK = (
    "import marshal, sys; pipe = getattr(sys.stdin, 'buffer', sys.stdin); "
    "globals().update(marshal.loads(pipe.read())); exec(LAUNCH)"
)
_PORTABLE_MARSHAL_VERSION = 2
_QUOTES = "'" * 3


def own_folder() -> str:
    """Where the agent's files lie on this machine, or nothing if it came from elsewhere."""
    mounted: str | None = getattr(globals()["__loader__"], "folder", None)
    return os.path.dirname(os.path.dirname(__file__)) if mounted is None else mounted


def agent_sources(with_probes: bool = True) -> dict[str, str]:
    """The agent's modules by file name, less what only ``envdiff run`` loads into a job."""
    mounted = getattr(globals()["__loader__"], "sources", None)
    if mounted is not None:
        return dict(mounted)
    root, paths = own_folder(), {}
    unused = {"recorder", "__pycache__", *([] if with_probes else ["suites"])}
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(set(subfolders) - unused)
        for path in sorted(os.path.join(folder, name) for name in files if name.endswith(".py")):
            paths[os.path.relpath(path, root).replace(os.sep, "/")] = path
    # NVML's binding, which the agent compiles only if there is a driver. Not what an import would
    # give: pynvml 11 installs a package that hides the module.
    for path in filter(os.path.isfile, (os.path.join(entry, "pynvml.py") for entry in sys.path)):
        paths.setdefault("collectors/nvml_binding.py", path)
    return {name: _read(path) for name, path in paths.items()}


def _read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def parcel(sources: Mapping[str, str], request: Mapping[str, Any]) -> bytes:
    """What ``python -c UNPACK`` reads on this machine: the same as a script, but quicker.

    Nothing is parsed, bytecode in the agent's folder is used if it fits, and PYTHONUNBUFFERED
    doesn't make Python read it a byte at a time. A transport gets the script and ``python -``,
    which no shell on the way can mangle.
    """
    home = own_folder(), None if sys.dont_write_bytecode else sys.implementation.cache_tag
    names = {"SOURCES": dict(sources), "REQUEST": json.dumps(request), "HOME": home}
    return marshal.dumps({**names, "LAUNCH": _LAUNCH}, _PORTABLE_MARSHAL_VERSION)


def script(sources: Mapping[str, str], request: Mapping[str, Any]) -> bytes:
    parts = [f"REQUEST = {_literal(json.dumps(request, indent=1))}\n\nSOURCES = {{}}\n"]
    parts += [f'SOURCES["{name}"] = {_literal(source)}\n' for name, source in sources.items()]
    return "\n".join([*parts, _LAUNCH]).encode()


def line(sources: Mapping[str, str], request: Mapping[str, Any]) -> bytes:
    """The script, to be typed at Python's prompt."""
    return b"exec(%a)\nraise SystemExit(1)\n" % script(sources, request)


def _literal(text: str) -> str:
    """An ASCII string literal that keeps the text's lines, so that a person can read it."""
    if text.isascii() and _QUOTES not in text:
        return f"r{_QUOTES}{text}{_QUOTES}"
    escaped = text.replace("\\", "\\\\").replace(_QUOTES, "\\'" * 3)
    return _QUOTES + escaped.encode("ascii", "backslashreplace").decode() + _QUOTES
