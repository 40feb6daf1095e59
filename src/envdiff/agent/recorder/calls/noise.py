"""Values that differ in every run, such as clocks and ids, and all that is computed from them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterable

_VARYING = tuple(
    """timeit. uuid. tempfile. resource. psutil. tracemalloc. gc. secrets. socket. shutil.
    threading. os.get os.times os.urandom os.stat os.lstat os.fork os.wait os.open os.pipe
    os.path.get sys.get torch.cuda.mem torch.cuda.max_mem torch.cuda.Event
    time.time time.perf_counter time.monotonic time.process_time
    time.thread_time time.clock_ asyncio.BaseEventLoop.time""".split()  # noqa: SIM905
)
_VARYING_METHODS = {"id", "now", "utcnow", "today", "stat", "getpid", "default_timer"}
_NOW_WITHOUT_ARGUMENTS = {"time.localtime", "time.gmtime"}
_ACTIVITIES = "fit score wall cpu solve setup execution run start end total train".split()  # noqa: SIM905
_TIMINGS = ("elapsed", "timestamp", "runtime", *(f"{word}_time" for word in _ACTIVITIES))
_MOST_MARKED = 20_000

_objects: dict[int, object] = {}
_leaves: set[str] = set()


def varies(name: str, arguments: tuple[object, ...]) -> bool:
    """Whether a call gives another answer each time, whatever the machine."""
    if name in _NOW_WITHOUT_ARGUMENTS:
        return not arguments
    is_listed = name.startswith(_VARYING) and name != "os.getenv"
    asks_the_time = any(type(x) is str and x in ("now", "today") for x in arguments[:1])
    return is_listed or asks_the_time or name.rpartition(".")[2] in _VARYING_METHODS


def is_timing(path: str) -> bool:
    """Whether a field is one in which a library says how long it took."""
    return any(word in path for word in _TIMINGS)


def mark(leaf: str, holders: Iterable[object]) -> None:
    """Numbers are marked as objects: an equal one that was computed otherwise is no noise."""
    if len(_objects) + len(_leaves) < _MOST_MARKED:
        _objects.update((id(x), x) for x in holders if not _is_shared(x))
        # Only floats other than zero have a sketch. Any other array may recur by chance.
        if ":" in leaf and not holders:
            _leaves.add(leaf.partition(":")[0])


def _is_shared(value: object) -> bool:
    """Python keeps one object for each small integer, and a round float may be a constant."""
    if type(value) is float:
        return abs(value) < 1e6 and value * 8 % 1 == 0
    return type(value) is bool or (type(value) is int and -6 < value < 257)


def is_marked(leaf: str, holders: Iterable[object]) -> bool:
    return leaf.partition(":")[0] in _leaves or any(id(x) in _objects for x in holders)
