"""Whose doing something is, and which line of the job's own code led to it."""

from __future__ import annotations

from .calls.ownership import display_name, is_users
from .sources import is_installed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Literal

    # The job's own code, a package that it called, or a package that was being imported.
    Actor = Literal["job", "library", "import"]


def origin(frame: FrameType | None) -> tuple[Actor, tuple[str, int] | None]:
    actor: Actor = "job"
    while frame is not None and not _is_own(frame):
        if is_installed(frame.f_code.co_filename) and actor != "import":
            is_main = frame.f_globals.get("__name__") in ("__main__", "__mp_main__")
            actor = "import" if frame.f_code.co_name == "<module>" and not is_main else "library"
        frame = frame.f_back
    if frame is None:
        return "library" if actor == "job" else actor, None
    return actor, (display_name(frame.f_code.co_filename), frame.f_lineno)


def _is_own(frame: FrameType) -> bool:
    """Code with no file is the job's after ``-c``, and not in a package's dataclass."""
    file = frame.f_code.co_filename
    return is_users(file) and (file[:1] != "<" or frame.f_globals.get("__name__") == "__main__")
