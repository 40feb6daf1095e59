"""The command line. Each command is a module, imported only when it is used."""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import signal
import sys
from typing import NoReturn

import click

from envdiff import __version__
from envdiff.cli.console import note, show_log
from envdiff.common.errors import EnvdiffError, suggestion

TROUBLE = 2
_RUN_TROUBLE = 125
_COMMANDS = (
    "run",
    "compare",
    "bisect",
    "pin",
    "snapshot",
    "show",
    "explain",
    "accept",
    "fleet",
    "standalone",
    "completion",
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
            return command
        if not ctx.resilient_parsing:
            meant = "compare" if cmd_name == "diff" else cmd_name
            ctx.fail(f"no command {cmd_name!r}{suggestion(meant, _COMMANDS)}")
        return None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="envdiff %(version)s")
@click.option("-v", "--verbose", is_flag=True, help="Say on stderr what is being done.")
def envdiff(verbose: bool) -> None:
    """Find out why the same code and data give other numbers on another machine.

    \b
      envdiff run -o good.json -- python job.py     where it is right
      envdiff run -o bad.json -- python job.py      where it is wrong
      envdiff compare good.json bad.json            the line and likely cause
      envdiff bisect good.json -- python job.py     the proof, and a fix
    """
    if verbose:
        show_log()


def main() -> NoReturn:
    # `run` passes on its command's status, so its own trouble needs a number of its own.
    asked = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    trouble = _RUN_TROUBLE if asked == "run" else TROUBLE
    # Start-up makes many objects and no garbage, so collecting then, or at exit, is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _unwind)
    try:
        sys.exit(envdiff.main(prog_name="envdiff", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "envdiff"
        note(f"error: {' '.join(error.format_message().split())} (see `{command} --help`)")
    except (click.Abort, KeyboardInterrupt):
        sys.exit(128 + signal.SIGINT)
    except EnvdiffError as error:
        note(f"error: {error}")
    except MemoryError:
        note("error: out of memory")
    except Exception as error:
        # Python's own status for a crash is 1, which a gate would read as "differences found".
        if os.environ.get("ENVDIFF_DEBUG"):
            raise
        note(f"internal error: {error!r}; set ENVDIFF_DEBUG=1 for a traceback, and report it")
    sys.exit(trouble)


def _unwind(number: int, frame: object) -> None:
    """Exit through every ``finally``, so that children and scratch files go too."""
    sys.exit(128 + number)
