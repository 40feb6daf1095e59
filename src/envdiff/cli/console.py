"""Results go to stdout or a file; notes and progress go to stderr."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from envdiff.common.errors import EnvdiffError
from envdiff.common.text import inert_in_logs, visible

if TYPE_CHECKING:
    from rich.status import Status


def note(message: str) -> None:
    to_stderr(inert_in_logs(f"envdiff: {visible(message)}\n"))


def to_stderr(text: str) -> None:
    with contextlib.suppress(OSError):
        print(text, end="", file=sys.stderr, flush=True)


def require_posix(command: str) -> None:
    if os.name != "posix":
        raise EnvdiffError(f"{command} needs Linux or macOS; on Windows, use WSL")


def show_log() -> None:
    """Send envdiff's own log to stderr. Other libraries' logs may hold secrets, and stay off."""
    import logging

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(f"[{record.relativeCreated / 1000:.3f}] {record.getMessage()}")

    logger = logging.getLogger("envdiff")
    logger.addHandler(Notes())
    logger.setLevel(logging.DEBUG)


def deliver(text: str, output: str | None) -> None:
    """Write a result to ``output`` atomically, or to stdout."""
    text = inert_in_logs(text)
    if output not in (None, "-"):
        from envdiff.common.files import write_file

        write_file(str(output), text)
        return
    if sys.stdout is None:
        raise EnvdiffError("cannot write to stdout: it is closed; use -o FILE")
    try:
        sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "backslashreplace"))
        sys.stdout.flush()
    except OSError as error:
        # Python flushes again at exit, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader that has seen enough (`| head`) must not change the exit status.
        if not isinstance(error, BrokenPipeError):
            raise EnvdiffError(f"cannot write to stdout: {error.strerror}") from error


def check_output(output: str | None, *inputs: str | None) -> None:
    """Refuse, before the work is done, an output that can't be written or would replace an input.

    ``inputs`` may hold any words, such as a job's command line. A policy is never replaced.
    """
    if output is None or output == "-":
        return
    from envdiff.common.files import POLICY_NAMES, check_writable, is_same_file

    check_writable(output)
    if not os.path.isfile(output):
        return
    if any(is_same_file(output, path) for path in inputs if path):
        raise EnvdiffError(f"-o would overwrite {output}, which this command reads; choose another")
    if os.path.basename(os.path.realpath(output)) in POLICY_NAMES:
        raise EnvdiffError(f"-o would overwrite {output}, which holds settings; choose another")


def wants_color(output: str | None = None) -> bool:
    if os.environ.get("NO_COLOR") or output not in (None, "-"):
        return False
    on_terminal = sys.stdout is not None and sys.stdout.isatty()
    return bool(os.environ.get("FORCE_COLOR")) or (on_terminal and os.getenv("TERM") != "dumb")


def terminal_width(output: str | None = None) -> int:
    """80 in a pipe or a file, and never so wide that prose is hard to read."""
    if output in (None, "-") and sys.stdout is not None and sys.stdout.isatty():
        return max(40, min(os.get_terminal_size().columns or 80, 110))
    return 80


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yields a function that shows what is going on: a spinner on a terminal, else lines."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield note
        return
    with contextlib.ExitStack() as stack:
        spinners: list[Status] = []

        def show(message: str) -> None:
            from rich.console import Console
            from rich.text import Text

            if not spinners:
                spinners.append(stack.enter_context(Console(stderr=True).status("")))
            spinners[0].update(Text(visible(message)))

        yield show
