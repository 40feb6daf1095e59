"""Writes the journal of one process: how it started, what it imported, how it ended."""

from __future__ import annotations

import atexit
import os
import sys

from . import children, inputs, procfs, switches
from .hooks import ImportWatcher, attempt, intercept, namespace
from .inputs import NUMERIC_MODULES
from .journal import Journal
from .network import Network
from .pytest_outcomes import Outcomes
from .seeds import Seeds
from .sources import is_own_code, is_standard, read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

# The most specific first: a launcher has the scheduler's rank, and its workers their own too.
RANK_VARIABLES = ("LOCAL_RANK", "RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID")
CALLS = "calls"
_EMULATED = b"ENVDIFF_EMULATED"


def start(settings: dict[str, Any]) -> None:
    _change_interpreter(settings)
    recorder = Recorder(settings)
    sys.meta_path.insert(0, recorder.imports)
    sys.meta_path.append(_WatchOnly())  # type: ignore[arg-type]
    # The first to be registered runs last, after the job's own exit handlers.
    atexit.register(attempt, recorder.finish)
    os.register_at_fork(after_in_child=lambda: attempt(recorder.forked))
    # How multiprocessing's children end, with no exit handlers.
    intercept(os, "_exit", prepare=lambda *arguments: recorder.finish())
    if settings["calls"]:
        from .calls import loading

        folder = os.path.join(settings["folder"], CALLS)
        attempt(loading.start, folder, recorder.imports, settings)


def _change_interpreter(settings: dict[str, Any]) -> None:
    """Start again as another Python, or in an emulator, which leaves a guest's children alone."""
    other = settings["instead"].get(os.path.realpath(sys.prefix))
    is_emulated = os.environb.pop(_EMULATED, None) == b"%d" % os.getpid()
    emulator = () if other or is_emulated else settings["emulator"]
    if other or emulator:
        words = getattr(sys, "orig_argv", None) or read("/proc/self/cmdline").split(b"\0")[:-1]
        entries = procfs.start_variables().split(b"\0")
        variables = dict(entry.split(b"=", 1) for entry in entries if b"=" in entry)
        variables.update({_EMULATED: b"%d" % os.getpid()} if emulator else {})
        command = [*emulator, other or sys.executable, *words[1:]]
        os.execve(command[0], command, variables)


class Recorder:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._journal = Journal(settings["journals"])
        self._journal.write(start=_as_started(settings["folder"]), ranks=_ranks())
        self._sought: dict[str, bool] = {}
        self._inherited = {"sitecustomize"}
        self._owns_state = True
        self._tracer: Any = None
        children.hide_and_hand_on(settings["folder"])
        self.imports = ImportWatcher(self._on_import)
        self._files = inputs.watch(self._journal, settings["folder"], self.imports)
        self._seeds = Seeds(self._journal, self.imports)
        self._network = Network(self._journal, self.imports)
        Outcomes(self._journal, self.imports, settings["outer_test"])
        self.imports.after_import("torch.distributed.distributed_c10d", self._watch_group)
        if settings["trace"]:
            self._tracer = __import__(f"{__package__}.trace.tracer", fromlist=["start"])
            self._tracer.start(
                settings["trace_steps"], lambda piece: self._journal.write(trace=[piece])
            )
            self._tracer.follow_imports(self.imports.after_import)

    def _on_import(self, name: str, frame: FrameType | None) -> None:
        """A name that is sought may only be asked after, so it counts once it has arrived."""
        for sought in list(self._sought):
            if sought in sys.modules:
                direct = [sought] if self._sought.pop(sought, False) else []
                sources = _sources({sought: sys.modules[sought]})
                self._journal.write(modules=[sought], direct=direct, sources=sources)
                if sought in NUMERIC_MODULES:
                    self._owns_state = True
                    self._journal.write(numeric=self._journal.now())
        while frame is not None and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        is_direct = frame is not None and is_own_code(frame.f_code.co_filename)
        if "." not in name:
            self._sought[name] = is_direct
        if is_direct and self._owns_state:
            self._seeds.ignore_draws_while_importing(name)

    def _watch_group(self, distributed: Any) -> None:
        """A worker of ``torch.multiprocessing.spawn`` has its rank in no variable."""

        def joined(call: object) -> None:
            self._owns_state = True
            self._journal.write(ranks={"group": distributed.get_rank()})

        intercept(distributed, "init_process_group", joined)

    def forked(self) -> None:
        parent = self._journal.name
        self._journal.begin()
        self._journal.write(parent=parent, worker=True)
        self._seeds.forget_states()
        self._network.seconds = 0.0
        self._inherited = set(sys.modules)
        # A library that the parent loaded may hold locks whose threads did not come along.
        self._owns_state = False

    def finish(self) -> None:
        modules = {k: v for k, v in list(sys.modules.items()) if k not in self._inherited}
        own = attempt(_own_namespaces, modules) or []
        self._journal.write(
            modules=[name for name in modules if "." not in name and modules[name] is not None],
            sources=attempt(_sources, modules) or {},
            versions=attempt(_versions, modules) or {},
            network_seconds=self._network.seconds,
            direct=attempt(_used_directly, own) or [],
            files=attempt(_files, own, modules.get("__main__")) or [],
            ranks=_ranks(),
            exception=attempt(_uncaught),
            worker="__mp_main__" in modules and attempt(_is_worker, modules),
        )
        attempt(self._files.note_stdin)
        if self._tracer is not None:
            attempt(self._tracer.finish)
        if not self._owns_state:
            return
        self._owns_state = False
        if "warnings" in sys.modules:  # reading a deprecated switch must print nothing
            sys.modules["warnings"].simplefilter("ignore")
        self._journal.write(
            facts=switches.read_switches(),
            libraries=attempt(procfs.loaded_libraries),
            unseeded=self._seeds.drawn_without_seed(),
            gpu=switches.uses_gpu(),
        )


def _as_started(folder: str) -> dict[str, object]:
    return {
        "executable": sys.executable,
        "real_executable": os.path.realpath(sys.executable),
        "flags": ["-s"] if sys.flags.no_user_site else [],
        "search_path": list(sys.path),
        "prefix": sys.prefix,
        "parent_pid": os.getppid(),
        "recorder": folder,
        **procfs.conditions(),
    }


def _ranks() -> dict[str, int]:
    values = {name: os.environ.get(name, "") for name in RANK_VARIABLES}
    return {name: int(value) for name, value in values.items() if value.isdecimal()}


def _uncaught() -> str:
    error = sys.last_value
    missing = error.name if isinstance(error, ImportError) else None
    return type(error).__name__ + (f" {missing!r}" if missing else "")


def _is_worker(modules: dict[str, Any]) -> bool:
    return modules["multiprocessing"].parent_process() is not None


def _sources(modules: dict[str, Any]) -> dict[str, str]:
    files = {name: namespace(module).get("__file__") for name, module in modules.items()}
    return {
        name: file if os.path.isabs(file) else os.path.abspath(file)
        for name, file in files.items()
        if type(name) is type(file) is str and not is_standard(file) and not name.startswith("__")
    }


def _versions(modules: dict[str, Any]) -> dict[str, str]:
    stated = {name: namespace(modules[name]).get("__version__") for name in modules}
    return {name: text for name, text in stated.items() if type(text) is str and "." not in name}


def _own_namespaces(modules: dict[str, Any]) -> list[dict[str, Any]]:
    """The globals of the job's own modules."""
    own = []
    for name, module in modules.items():
        names = namespace(module)
        file = names.get("__file__")
        if is_own_code(file) if isinstance(file, str) else name == "__main__":
            own.append(names)
    return own


def _files(own: list[dict[str, Any]], main: object) -> list[str]:
    # Python takes __file__ from __main__ once the script has ended.
    script = getattr(namespace(main).get("__loader__"), "path", None)
    files = (*(names.get("__file__") for names in own), script)
    return [os.path.abspath(file) for file in files if type(file) is str and is_own_code(file)]


def _used_directly(own: list[dict[str, Any]]) -> list[str]:
    """What the job's own modules hold. A package that another imported first is never sought."""
    names = {attempt(_origin, value) for held in own for value in list(held.values())}
    return sorted({name.partition(".")[0] for name in names if type(name) is str})


def _origin(value: object) -> object:
    if issubclass(type(value), type(sys)):
        return namespace(value).get("__name__")
    is_definition = issubclass(type(value), (type, type(_origin)))
    return str(value.__module__ if is_definition else type(value).__module__)


class _WatchOnly:
    """Last on ``sys.meta_path``: gives ``envdiff.watch`` to a job that has no envdiff."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        if name != "envdiff":
            return None
        return sys.modules["_frozen_importlib"].ModuleSpec(name, self)

    def invalidate_caches(self) -> None:
        pass

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        tracer = sys.modules.get(f"{__package__}.trace.tracer")
        module.watch = tracer.watch if tracer else lambda name, array: None
