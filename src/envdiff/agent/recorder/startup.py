"""Copied to a temporary folder as sitecustomize.py, and so run by every Python of the job.

Python 2 must be able to run this too, to hand over to the sitecustomize that it hides.
"""

import os
import sys

PACKAGE = "_envdiff_agent"
FOLDER = os.path.dirname(os.path.abspath(__file__))


def record():  # type: ignore[no-untyped-def]
    import marshal

    with open(os.path.join(FOLDER, "settings"), "rb") as file:
        settings = marshal.load(file)
    locate = sys.modules["_frozen_importlib_external"].spec_from_file_location
    spec = locate(PACKAGE, os.path.join(settings["agent"], "__init__.py"))
    sys.modules[PACKAGE] = sys.modules["_frozen_importlib"].module_from_spec(spec)
    __import__(PACKAGE + ".recorder.recorder", fromlist=["start"]).start(settings)


def leave_path():  # type: ignore[no-untyped-def]
    """A script's ``$PYTHONPATH:src`` would have had an empty entry, the working directory."""
    entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    was_blank = len(entries) > 1 and (FOLDER in entries or FOLDER + "//" in entries)
    if was_blank and os.getcwd() not in sys.path:
        sys.path.insert(sys.path.index(FOLDER), os.getcwd())
    sys.path[:] = [entry for entry in sys.path if entry != FOLDER]


def hand_over():  # type: ignore[no-untyped-def]
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if not str(error).rstrip("'").endswith("named sitecustomize") and (
            getattr(error, "name", None) != "sitecustomize"
        ):
            raise
        sys.modules["sitecustomize"] = this


if __name__ == "sitecustomize":
    leave_path()  # type: ignore[no-untyped-call]
    try:
        if sys.hexversion >= 0x03080000 and PACKAGE not in sys.modules:
            record()  # type: ignore[no-untyped-call]
    except Exception:
        # The job comes first. A process that can't report is missed, and `run` says so.
        pass
    hand_over()  # type: ignore[no-untyped-call]
