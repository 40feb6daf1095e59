"""From the call journals of a job's processes to one record of bounded size."""

from __future__ import annotations

import bisect
import functools
import hashlib
import linecache
import os
import re
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any, Callable, Mapping, Sequence

from envdiff.agent.recorder.journal import read_entries
from envdiff.agent.recorder.sources import installed_place
from envdiff.agent.shared.names import normalize

if TYPE_CHECKING:
    from envdiff.model.evidence.calls import Calls, Place, Ran

_MOST_BYTES = 1_200_000
_BYTES_PER_CALL = 60
_BYTES_PER_PLACE = 400
_PYTHON = "python"
_INSTALLED = re.compile(r".*-packages/(\w+)")
_STANDARD = re.compile(r"<frozen|.*/lib\w*/python3[\d.t]*/")
_LIBRARY = re.compile(r"lib(?:scipy_)?(openblas|mkl|[A-Za-z][A-Za-z_]*)")
# Every Python maps these, and pages that a neighbour touched show as touched here too.
_PLUMBING = frozenset(
    """c python stdc gcc_s pthread dl rt util crypto ssl uuid bz z lzma zstd ffi expat sqlite
    readline tinfo tinfow ncursesw""".split()  # noqa: SIM905
)
_PAGE_KILOBYTES = 4
_NOT_CODE = re.compile(r'""".*?"""|#[^\n]*|\s+', re.DOTALL)
_FUNCTION_END = re.compile(r"[ \t]*(?=[^\s#)\]\"'])")


def read_calls(folder: str) -> Calls | None:
    """None if no process followed its calls. Packages go by their top-level modules."""
    if not os.path.isdir(folder):
        return None
    places: dict[str, tuple[Any, ...]] = {}
    ran: dict[str, list[Any]] = {}
    events, processes = [], defaultdict(set)
    names: dict[str, set[str]] = {"gap": set(), "varying": set()}
    for name in sorted(os.listdir(folder)):
        for kind, entry in read_entries(os.path.join(folder, name)):
            if kind == "place":
                places.setdefault(entry[0], entry)
            elif kind == "ran":
                ran.setdefault(entry[0], entry[1:])
            elif kind in names:
                names[kind].add(entry)
            elif entry[2] in places:
                events.append(entry)
                processes[entry[2:4]].add(name)
    kept = _within_limit(sorted(events))
    if len(kept) < len(events):
        names["gap"].add("the job made many calls, and later rounds were left out")
    indexes = {key: index for index, key in enumerate(dict.fromkeys(event[2] for event in kept))}
    endings = [event[0] for event in kept]
    calls = [
        (
            indexes[key],
            group,
            number,
            bisect.bisect_left(endings, began),
            in_thread or len(processes[key, group]) > 1,
            *values,
        )
        for _, began, key, group, number, in_thread, *values in kept
    ]
    record: Any = {
        "version": 1,
        "places": [_place(*places[key], ran=ran.get(key)) for key in indexes],
        "calls": list(map(list, calls)),
        "gaps": sorted(names["gap"]),
        "varying": sorted(names["varying"]),
    }
    return record  # type: ignore[no-any-return]


def _within_limit(events: list[Any]) -> list[Any]:
    """Every place keeps its first call before any keeps its second."""
    seen: Counter[str] = Counter()
    turns = []
    for position, event in enumerate(events):
        turns.append((seen[event[2]], position))
        seen[event[2]] += 1
    kept, size = [], 0
    for turn, position in sorted(turns):
        size += _BYTES_PER_CALL + sum(map(len, events[position][-2:]))
        size += 0 if turn else _BYTES_PER_PLACE
        if size <= _MOST_BYTES:
            kept.append(position)
    return [events[position] for position in sorted(kept)]


def _place(*fields: Any, ran: Sequence[Any] | None) -> dict[str, Any]:
    names = ("key", "file", "line", "function", "name", "kind", "package")
    return {**dict(zip(names, fields)), "ran": ran and _ran(*ran)}


def _ran(functions: list[tuple[str, int]], is_cut: bool, native: Mapping[str, int] | None) -> Ran:
    digests = defaultdict(set)
    for path, line in functions:
        if package := _package_of(path):
            digests[package].add("" if is_cut else _function_digest(path, line))
    compiled, libraries = set(), {}
    # On one page, OpenBLAS's idle threads spin, and numpy reads libm's error flags.
    has_numpy = any(_package_of(path) == "numpy" for path in native or ())
    idle = {"openblas": _PAGE_KILOBYTES, "m": _PAGE_KILOBYTES * has_numpy}
    for path, kilobytes in (native or {}).items():
        file, package = os.path.basename(path), _package_of(path)
        library = None if ".cpython-" in file or ".abi3" in file else _LIBRARY.match(file)
        if library is None and not file.startswith("mmap."):  # the recorder's own
            compiled.add(package)
        elif library and library[1] not in _PLUMBING and kilobytes > idle.get(library[1], 0):
            name = "libm" if library[1] == "m" else library[1].lower().rstrip("_")
            libraries[name] = "" if package == _PYTHON else package
    return {
        "code": {name: None if is_cut else _digest(sorted(d)) for name, d in digests.items()},
        "compiled": sorted(compiled - {""}),
        "libraries": None if native is None else libraries,
    }


def _package_of(path: str) -> str:
    """Empty for the job's own code, and for the recorder's."""
    installed = _INSTALLED.match(path)
    if installed:
        return "" if installed[1] == "envdiff" else installed[1]
    if _STANDARD.match(path):
        return _PYTHON
    folder, rest = installed_place(path, anywhere=True)
    return re.split("[./]", rest)[0] if folder else ""


@functools.lru_cache(maxsize=None)
def _function_digest(path: str, first: int) -> str:
    """Of its text, since bytecode differs between Pythons, without docstrings and comments."""
    lines = linecache.getlines(path)[max(first, 1) - 1 :]
    depth, body = None, []
    for line in lines:
        indent = _FUNCTION_END.match(line)
        if indent and depth is not None and len(indent[0]) <= depth:
            break
        if indent and depth is None and not line.lstrip().startswith("@"):
            depth = len(indent[0]) if line.lstrip().startswith(("def ", "async ")) else None
        body.append(line)
        if depth is None and len(body) == 1 and not line.lstrip().startswith("@"):
            break
    return _digest([_NOT_CODE.sub("", "".join(body))])


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode("utf-8", "replace")).hexdigest()[:8]


def for_fingerprint(
    calls: Calls,
    owners: Mapping[str, Sequence[str]],
    is_private: Callable[[str], bool],
    redact: Callable[[str], str],
) -> Calls:
    """With distributions in place of modules, and no name that ``--exclude`` or redaction hides."""

    def package(module: str) -> str:
        return "" if is_private(normalize(module)) else next(iter(owners.get(module, ())), module)

    def renamed(place: Place) -> Place:
        ran, module = place["ran"], place["package"]
        is_hidden = is_private(normalize(module))
        file = place["file"]
        return {
            **place,
            "file": "<excluded>" if is_private(normalize(file.split("/")[0])) else redact(file),
            "name": "<excluded>" if is_hidden else place["name"],
            "package": package(module),
            "ran": ran
            and {
                "code": {package(name): d for name, d in ran["code"].items() if package(name)},
                "compiled": sorted(set(map(package, ran["compiled"])) - {""}),
                "libraries": ran["libraries"]
                and {
                    name: package(owner)
                    for name, owner in ran["libraries"].items()
                    if not is_private(normalize(owner))
                },
            },
        }

    gaps = list(map(redact, calls["gaps"]))
    varying = [name for name in calls["varying"] if not is_private(name.partition(".")[0])]
    places = list(map(renamed, calls["places"]))
    return {**calls, "places": places, "gaps": gaps, "varying": varying}
