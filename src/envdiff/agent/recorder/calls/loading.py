"""Getting the observed form of the job's code to run: in scripts, modules, tests and cells."""

from __future__ import annotations

import os
import sys

from ..hooks import ImportWatcher, attempt
from .builtin import defaultdict, partial
from .log import log
from .ownership import CELLS, display_name, is_users
from .rewrite import compile_observed
from .scopes import Observer, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable

_MOST_SOURCE_BYTES = 800_000
"""Of imported modules, and again of scripts and tests. It takes over a second to compile."""
_ONLY_AST = 0x400
_DEBUGGING = (b"breakpoint(", b"set_trace(")
_FileLoader = sys.modules["_frozen_importlib_external"].SourceFileLoader
_sources: dict[str, Source] = {}
_bytes_followed = {"modules": 0, "scripts": 0}
_replaced_hooks: list[object] = []


def start(folder: str, imports: ImportWatcher, settings: dict[str, Any]) -> None:
    """Each process writes a journal of its own into ``folder``."""
    log.hand_over = settings["hand_over"]
    log.outer_test = os.fsencode(settings["outer_test"] or "")
    log.begin(folder)
    os.register_at_fork(after_in_child=lambda: attempt(log.begin, folder))
    _FileLoader.get_code = _GetCode(_FileLoader.get_code)
    vars(sys)["_envdiff_observer"] = _find_observer
    if not sys.flags.inspect and sys.argv[0] not in ("", "-", "-c", "-m"):
        sys.path_hooks.insert(0, _claim_script)
    imports.after_import("multiprocessing.spawn", _in_spawn)
    imports.after_import("bdb", _in_debugger)
    imports.after_import("_pytest.assertion.rewrite", _in_pytest)
    imports.after_import("IPython.core.compilerop", _in_ipython)
    imports.after_import("numba.core.bytecode", _in_numba)
    imports.after_import("torch._dynamo.eval_frame", _in_dynamo)


def _is_being_traced() -> bool:
    """A debugger and coverage must see the code as it was written."""
    monitoring = getattr(sys, "monitoring", None)
    tools = monitoring and (monitoring.get_tool(0) or monitoring.get_tool(1))
    tracer = sys.gettrace()
    return bool(tools) or (tracer is not None and getattr(tracer, "__module__", "") != _INSIDE)


_INSIDE = f"{__package__}.inside"


def _observed(source: Source, tree: Any, *options: Any) -> CodeType | None:
    if _is_being_traced():
        log.note("code that was loaded under a debugger or coverage was not followed")
        return None
    filters = getattr(sys.modules.get("warnings") or sys.modules["_warnings"], "filters", [])
    # The job has already been given its syntax warnings.
    filters.insert(0, ignore := ("ignore", None, Warning, None, 0))
    try:
        return compile_observed(tree(), source, *options)
    except Exception as error:
        log.note(f"{source.name} was not followed ({type(error).__name__})")
        return None
    finally:
        filters.remove(ignore)


def _observed_file(
    path: str, plain: CodeType | None = None, change: Callable[[Any, bytes], None] | None = None
) -> CodeType | None:
    if not log.is_open or not is_users(path):
        return None
    with open(path, "rb") as file:
        text = file.read(_MOST_SOURCE_BYTES)
    if any(word in text for word in _DEBUGGING) or not text.strip():
        return None
    kind = "scripts" if plain is None else "modules"
    if _bytes_followed[kind] + len(text) >= _MOST_SOURCE_BYTES:
        log.note("the job has much code of its own, and only the first files were followed")
        return None
    _bytes_followed[kind] += len(text)
    tree = compile(text, path, "exec", _ONLY_AST, dont_inherit=True) if plain is None else None
    if change is not None:
        change(tree, text)
    plain = plain or compile(tree, path, "exec", dont_inherit=True)  # type: ignore[arg-type]
    source = _sources[path] = Source(path, display_name(path), plain)
    parse = partial(compile, text, path, "exec", _ONLY_AST, dont_inherit=True)
    # Once compiled here, it is used in any case: compiling it again would repeat its warnings.
    return _observed(source, parse if tree is None else lambda: tree) or plain


class _GetCode:
    """A loader's ``get_code``. The work is done in the lookup, so no traceback shows it."""

    def __init__(self, original: Any) -> None:
        self._original = original

    def __get__(self, loader: Any, owner: type) -> Any:
        original = self._original.__get__(loader, owner)
        if type(loader) is not _FileLoader or not attempt(is_users, loader.path):
            return original
        plain = attempt(original, loader.name)
        code = plain and (attempt(_observed_file, loader.path, plain) or plain)
        return (lambda name: code) if code else original


def _claim_script(path: str) -> Any:
    """Python compiles a script itself, unless an importer claims its path. Then it asks runpy."""
    if os.path.abspath(path) != os.path.abspath(sys.argv[0]):
        raise ImportError
    # Python is going through the list, which must neither change nor be freed.
    _replaced_hooks.append(sys.path_hooks)
    sys.path_hooks = [hook for hook in sys.path_hooks if hook is not _claim_script]
    code = attempt(_observed_file, path) if os.path.isfile(path) else None
    if code is None:
        raise ImportError
    sys.modules["runpy"] = _ScriptRunner(path, code)  # type: ignore[assignment]
    return object()


class _ScriptRunner:
    """Stands in for runpy for one lookup, and leaves all as Python would for a script."""

    __spec__ = None

    def __init__(self, path: str, code: CodeType) -> None:
        self._path, self._code, self._runpy = path, code, sys.modules.get("runpy")

    @property
    def _run_module_as_main(self) -> Callable[..., object]:
        del sys.modules["runpy"], sys.path_importer_cache[self._path], sys.path[0]
        if self._runpy is not None:
            sys.modules["runpy"] = self._runpy
        if not getattr(sys.flags, "safe_path", False):
            sys.path.insert(0, os.path.dirname(os.path.realpath(self._path)))
        names = vars(sys.modules["__main__"])
        names.update(__file__=self._path, __loader__=_FileLoader("__main__", self._path))
        if sys.version_info < (3, 15):
            names["__cached__"] = None
        # Runs the script with no frame below it, whatever arguments Python passes.
        return partial("{0[0]}".format, defaultdict(partial(exec, self._code, names)))


def _in_spawn(spawn: Any) -> None:
    """A spawned worker loads the main script through runpy."""
    runpy = spawn.runpy
    read = runpy._get_code_from_file

    def _get_code_from_file(*arguments: Any) -> Any:
        found = read(*arguments)
        plain, *rest = found if isinstance(found, tuple) else [found]
        code = attempt(_observed_file, plain.co_filename, plain) or plain
        return (code, *rest) if rest else code

    runpy._get_code_from_file = _get_code_from_file


def _in_pytest(rewrite: Any) -> None:
    """As if it came from pytest's cache, so that it is never written there."""
    read = rewrite._read_pyc

    def _read_pyc(source: Any, *others: Any) -> Any:
        def with_asserts(tree: Any, text: bytes) -> None:
            rewrite.rewrite_asserts(tree, text, str(source), config)

        config = getattr(sys._getframe(1).f_locals.get("self"), "config", None)
        return attempt(_observed_file, str(source), None, with_asserts) or read(source, *others)

    rewrite._read_pyc = _read_pyc


def _in_ipython(compilerop: Any) -> None:
    compile_plain = compilerop.CachingCompiler.__call__
    cells: dict[str, Source] = {}
    imports: dict[str, str] = {}

    def observe(compiler: Any, tree: Any, path: str, mode: str, plain: CodeType) -> Any:
        if path not in cells:
            CELLS[path] = f"cell {len(cells) + 1}"
            cells[path] = Source(path, CELLS[path], plain)
            cells[path].imports = imports
        cells[path].add_code(plain)
        return _observed(cells[path], lambda: tree, mode, compiler.flags)

    def __call__(self: Any, source: Any, filename: str, symbol: str, **options: Any) -> Any:
        plain = compile_plain(self, source, filename, symbol, **options)
        is_statement = isinstance(getattr(source, "body", None), list) and source.body
        return (is_statement and attempt(observe, self, source, filename, symbol, plain)) or plain

    compilerop.CachingCompiler.__call__ = __call__


def _find_observer(address: tuple[str, int, int]) -> object:
    """For a function that came by value, as joblib's workers get theirs."""
    path, count, index = address
    if path not in _sources:
        attempt(_observed_file, path)
    observers = _sources[path].observers if path in _sources else []
    return observers[index] if len(observers) == count else ""


def _restore(function: object) -> None:
    if type(function) is type(_restore):
        for value in function.__code__.co_consts:
            if isinstance(value, Observer):
                value.source.restore(function)
                return


def _restore_all(reason: str) -> None:
    if not log.leaves_functions_alone:
        log.leaves_functions_alone = True
        log.note(f"the job's functions were not followed once it used {reason}")
        for value in __import__("gc").get_objects():
            attempt(_restore, value)


def _in_debugger(bdb: Any) -> None:
    """It steps through functions as they were written, and never into the recorder."""
    reset = bdb.Bdb.reset

    def restoring_reset(debugger: Any) -> None:
        # doctest resets one for each docstring, in case an example calls for it.
        if sys._getframe(1).f_globals.get("__name__") != "doctest":
            _restore_all("a debugger")
            debugger.skip = {*(debugger.skip or ()), f"{__name__.partition('.')[0]}.*"}
        reset(debugger)

    bdb.Bdb.reset = restoring_reset


def _in_numba(bytecode: Any) -> None:
    """numba compiles a function's bytecode, so it gets that of the function as written."""
    read = bytecode.get_code_object

    def get_code_object(function: object) -> object:
        attempt(_restore, function)
        return read(function)

    bytecode.get_code_object = get_code_object


def _in_dynamo(eval_frame: Any) -> None:
    """``torch.compile`` reads the bytecode of whatever the model calls, so all is restored."""
    begin = eval_frame.OptimizeContext.__init__

    def __init__(*arguments: Any, **keywords: Any) -> None:
        _restore_all("torch.compile")
        begin(*arguments, **keywords)

    eval_frame.OptimizeContext.__init__ = __init__
