"""The first code to run in the measured interpreter. It mounts the rest from memory."""

# Nothing here may import from the search path until it is narrowed, not even __future__:
# a json.py in the working directory would be executed.
import os
import sys

PACKAGE = "_envdiff_agent"


class MemoryImporter:
    def __init__(
        self, sources: "dict[str, str]", folder: str = "", cache_tag: object = None
    ) -> None:
        self.sources = sources
        self.folder = folder
        # Only where envdiff's own Python would write the same bytecode into the same folder.
        self.keeps_bytecode = cache_tag == sys.implementation.cache_tag

    def _file(self, name: str) -> "str | None":
        root, *parts = name.split(".")
        options = ("/".join(parts) + ".py", "/".join([*parts, "__init__.py"]))
        return next((file for file in options if root == PACKAGE and file in self.sources), None)

    def find_spec(self, name: str, path: object = None, target: object = None) -> object:
        file = self._file(name)
        if file is None:
            return None
        make_spec = sys.modules["_frozen_importlib"].ModuleSpec
        return make_spec(name, self, origin=file, is_package=file.endswith("__init__.py"))

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: object) -> None:
        file = vars(module)["__spec__"].origin
        path = os.path.join(self.folder, file)
        if self.folder and os.access(path, os.R_OK):
            # The same text, but Python's own loader spares compiling it if it finds bytecode.
            loader = sys.modules["_frozen_importlib_external"].SourceFileLoader(file, path)
            sys.dont_write_bytecode = not self.keeps_bytecode
            code = loader.get_code(file)
            sys.dont_write_bytecode = True
        else:
            code = compile(self.sources[file], f"<envdiff>/{file}", "exec")
        exec(code, vars(module))


def start(sources: "dict[str, str]", request: str, folder: str, cache_tag: "str | None") -> None:
    # A script has its own folder first, and a pipe has the working directory. Make them agree.
    search_path = list(sys.path)
    if not getattr(sys.flags, "safe_path", sys.flags.isolated):
        search_path[0] = ""
    library = os.path.dirname(os.__file__)
    archive = f"python{sys.version_info[0]}{sys.version_info[1]}"
    sys.path[:] = [
        entry
        for entry in sys.path
        if entry == library or os.path.basename(entry).startswith(("lib-dynload", "DLLs", archive))
    ]
    sys.dont_write_bytecode = True
    # As in the command line, whose start-up is also all imports.
    __import__("gc").set_threshold(100_000)
    sys.meta_path.insert(0, MemoryImporter(sources, folder, cache_tag))  # type: ignore[arg-type]
    __import__(f"{PACKAGE}.launch.serve", fromlist=["serve"]).serve(request, search_path)
