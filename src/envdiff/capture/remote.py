"""A snapshot of another machine. A transport is only a way to start a Python with a pipe."""

from __future__ import annotations

import contextlib
import os
import re
import shlex
import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from envdiff.agent.launch.process import Answer, Conversation
from envdiff.agent.shared.host import start_environment
from envdiff.agent.shared.record import Record
from envdiff.capture import Options, asking, fingerprint_of
from envdiff.capture.asking import NoAnswerError, Progress
from envdiff.common.errors import EnvdiffError
from envdiff.model.fingerprint import Fingerprint

PLAIN_NAME = re.compile(r"[\w.@:%/+=\[\]-]+")
"""A name that means nothing to a shell, such as the one that runs ssh's ProxyCommand."""

_LEAST_PATIENCE = 5.0
_PROMPT_SECONDS = 60.0
# With no terminal, a pull is silent for as long as its largest layer takes.
_PULL_SECONDS = 1800.0
_PULLS_AN_IMAGE = re.compile(r"\b(?:docker|podman|nerdctl|kubectl)\b.* run\b|docker://")
_SSH_FAILED = 255
_LOCALE = ("LANG", "LC_")
_NO_PYTHON = "no Python was found"
_NOT_RUNNABLE = re.compile(
    r"not found|no such file|not a directory|is a directory|permission denied|not recognized", re.I
)
_WANTS_TERMINAL = re.compile(r"is not a tty|tty-enabled|must have a tty|terminal is required", re.I)


class Route(NamedTuple):
    """How to reach a Python."""

    transport: str
    commands: Sequence[Sequence[str]]
    """Tried in turn, for as long as the Python that each names is not there."""
    python: str | None
    may_prompt: bool = False
    queue_seconds: float = 0.0
    """How long the way there may rightly take, beyond ``--collector-timeout``."""
    environment: Mapping[str, str] | None = None


def snapshot_remote(
    *,
    ssh: str | None,
    via: str | None,
    python: str | None,
    options: Options,
    on_progress: Progress | None = None,
) -> Fingerprint:
    with route_to(ssh, via, python) as route:
        return fetch(route, options, on_progress)


@contextlib.contextmanager
def route_to(ssh: str | None, via: str | None, python: str | None) -> Iterator[Route]:
    """Where no answer comes inside, the error names the machine."""
    if ssh is not None and via is None:
        subject, route = ssh, over_ssh(ssh, python)
    elif via is not None and ssh is None:
        words = split_command(via)
        subject, route = f"--via {words[0]}", through(words, python)
    else:
        raise EnvdiffError("give either --ssh or --via; --via can start with ssh")
    if _has_terminal():
        waiting = route.queue_seconds if ssh is None else _PROMPT_SECONDS
        route = route._replace(may_prompt=True, queue_seconds=waiting)
    try:
        yield route
    except NoAnswerError as error:
        raise EnvdiffError(f"{subject}: {error}") from error


def over_ssh(host: str, python: str | None, ssh_options: Sequence[str] = ()) -> Route:
    if host.startswith("-") or not PLAIN_NAME.fullmatch(host):
        raise EnvdiffError(f"{host!r} is not a host name; put ssh's options in ~/.ssh/config")
    if re.fullmatch(r"[^:]+:\d+", host):
        raise EnvdiffError(f"ssh takes no port after a host name; write ssh://{host}")
    # One connection finds the Python and runs it, so a password is asked for once.
    command = ["ssh", "-T", *ssh_options, "--", host, shlex.join(launcher(python))]
    return Route("ssh", [command], python)


def through(wrapper: Sequence[str], python: str | None) -> Route:
    """Plain words where they will do: an image may have no shell, and a wrapper may rejoin them."""
    needs_shell = python is not None and python.startswith("~")
    endings = [launcher(python)] if needs_shell else [[path] for path in _candidates(python)]
    may_pull = _PULLS_AN_IMAGE.search(" ".join(wrapper)) is not None
    commands = [[*wrapper, *ending] for ending in endings]
    return Route("via", commands, python, queue_seconds=_PULL_SECONDS * may_pull)


def split_command(text: str) -> list[str]:
    try:
        # On Windows, a backslash is part of a path.
        words = shlex.split(
            text.replace("\\", "\\\\") if os.name == "nt" else text.replace("\\\n", "")
        )
    except ValueError as error:
        raise EnvdiffError(f"cannot split --via into words: {str(error).lower()}") from None
    if not words:
        raise EnvdiffError("--via is empty; give a command such as 'docker exec -i NAME'")
    program = os.path.expanduser(words[0])
    return ["env", *words] if re.match(r"\w+=", program) else [program, *words[1:]]


def launcher(python: str | None) -> list[str]:
    """A command that finds the Python where it runs, and becomes it."""
    paths = " ".join(map(_quote_after_tilde, _candidates(python)))
    # One line with no backslash or "!", which csh and fish would read inside quotes too.
    script = (
        f'for name in {paths}; do file=$(command -v "$name") && [ -f "$file" ] && [ -x "$file" ] '
        f'&& exec "$name" "$@"; done; echo {_NO_PYTHON} >&2; exit 127'
    )
    return ["sh", "-c", script, "sh"]


def _candidates(python: str | None) -> list[str]:
    """We can't see whether ``python`` is a folder there, so the likelier reading comes first."""
    if python is None:
        return ["python3", "python"]
    if not python or python.startswith("-"):
        raise EnvdiffError(f"{python!r} is not a path; give --python an interpreter or a folder")
    inside = [f"{python.rstrip('/')}/bin/{name}" for name in ("python", "python3")]
    if re.match(r"[A-Za-z]:[/\\]", python) and not python.endswith(".exe"):
        return [f"{python}\\Scripts\\python.exe", f"{python}\\python.exe", python]
    is_named_like_one = python.endswith(".exe") or os.path.basename(python).startswith(
        ("python", "pypy")
    )
    return [python, *inside] if is_named_like_one else [*inside, python]


def _quote_after_tilde(path: str) -> str:
    home = re.match(r"(~[\w.-]*(/|\Z))?", path)
    assert home is not None
    return home[0] + (shlex.quote(path[home.end() :]) if path != home[0] else "")


def _has_terminal() -> bool:
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return False
    return True


def patience(timeout: float) -> float:
    """The silence that is a hang. A live agent sends a pulse each second, even while probing."""
    return max(timeout, _LEAST_PATIENCE)


@contextlib.contextmanager
def connect(
    route: Route,
    request: Mapping[str, Any],
    seconds: float,
    stop: threading.Event | None = None,
    **options: Any,
) -> Iterator[Conversation]:
    """With a task that has started there, and has ``seconds`` to end."""
    silence, waiting = patience(request["timeout"]), route.queue_seconds
    options.update(
        env=route.environment or start_environment(), start_new_session=not route.may_prompt
    )
    for command in route.commands:
        talk = Conversation(silence + waiting + seconds, silence, waiting, stop)
        with asking.opened(talk, command, request, **options):
            if talk.has_started():
                yield talk
                return
        if not _lacks_python(talk.answer, command[-1]):
            raise NoAnswerError(_diagnosis(talk.answer, route))
    raise NoAnswerError(_no_python(route.python))


def fetch(
    route: Route,
    options: Options,
    on_progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> Fingerprint:
    with connect(route, options.request(), options.deadline(), stop) as talk:
        return read_answer(asking.snapshot_in(talk, on_progress), talk.answer, route)


def read_answer(record: Record | None, answer: Answer, route: Route) -> Fingerprint:
    if record is None:
        raise NoAnswerError(_diagnosis(answer, route))
    record.about["transport"] = route.transport
    # Most ssh clients send their locale along, which would hide the other side's own.
    if any(command[0] == "ssh" for command in route.commands):
        ours = {f"env.{k}": v for k, v in start_environment().items() if k.startswith(_LOCALE)}
        if doubtful := [key for key, value in ours.items() if record.facts.get(key) == value]:
            record.forget((*doubtful, "os.locale"), "ssh may have passed on this machine's locale")
    return fingerprint_of(record)


def _lacks_python(answer: Answer, path: str) -> bool:
    """Wrappers agree on neither a status nor a wording, but they all name the program."""
    if answer.started or answer.status is None:
        return False
    lines = answer.noise()
    named = re.compile(rf"(?<![\w./-]){re.escape(path)}(?![\w./-])")
    is_silent = answer.status == 127 and not lines
    return is_silent or any(named.search(line) and _NOT_RUNNABLE.search(line) for line in lines)


def _no_python(python: str | None) -> str:
    if python is None:
        return "no Python there: neither python3 nor python is on PATH; name one with --python"
    return f"no Python there at {python}; give --python an interpreter or an environment's folder"


def _diagnosis(answer: Answer, route: Route) -> str:
    said, ssh_failed = "\n".join(answer.noise()), answer.status == _SSH_FAILED
    if answer.timed_out:
        what = "stopped answering for" if answer.started else "did not answer in"
        return f"{what} {answer.timeout:g} s; if it is only slow, raise --collector-timeout"
    if answer.started or answer.damaged or "@envdiff:" in said:
        if answer.status and not answer.ended and not (answer.damaged or ssh_failed):
            return f"the answer was cut off: the command {answer.trouble()}"
        return "the answer was cut off or damaged on its way; try again"
    if answer.on_terminal or _WANTS_TERMINAL.search(said):
        return "the command uses a terminal (tty), and envdiff needs a pipe; leave out -t"
    if old := re.search(r"it is (Python [\d.]+), and envdiff measures (.*)", said):
        return f"{old[1]} is too old: envdiff measures {old[2]}; name another with --python"
    if _NO_PYTHON in said:
        return _no_python(route.python)
    if "SyntaxError" in said and "<stdin>" in said:
        return "the script was cut off or damaged on its way there; does something else read stdin?"
    if answer.status == 0:
        if route.transport == "via":
            return "no answer: stdin did not reach Python; docker and kubectl need -i"
        return "no answer: stdin did not reach Python; does a login script or StdinNull take it?"
    if route.transport == "ssh" and ssh_failed:
        return f"ssh failed ({answer.last_words()}); check that plain ssh logs in"
    return f"the command {answer.trouble()}"
