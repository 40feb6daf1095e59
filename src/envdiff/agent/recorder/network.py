"""Connections that failed, by the job's line, and the time spent waiting for the network.

Addresses are never written down. What native code connects to by itself is not seen.
"""

from __future__ import annotations

from .hooks import Call, ImportWatcher, intercept
from .journal import Journal
from .origins import origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # The job's file and line, and the port.
    Attempt = tuple[tuple[str, int] | None, object]

_MOST_ATTEMPTS = 200
_TIMED_OUT = "TimeoutError"
_READING = "reading"


class Network:
    def __init__(self, journal: Journal, imports: ImportWatcher) -> None:
        self._journal = journal
        self._errors: dict[Attempt, str | None] = {}
        self._pending: dict[int, Attempt] = {}
        self.seconds = 0.0
        imports.after_import("socket", self._watch)
        imports.after_import(
            "gevent._socketcommon",
            lambda sockets: intercept(sockets, "SocketMixin.connect", self._connected),
        )

    def _watch(self, socket: Any) -> None:
        self._socket = socket
        intercept(socket, "getaddrinfo", self._resolved)
        intercept(socket, "socket.getsockopt", self._checked)
        for name in ("connect", "connect_ex"):
            intercept(socket, f"socket.{name}", self._connected)
        for path in ("socket.recv", "SocketIO.readinto"):
            intercept(socket, path, self._received)

    def _note(self, attempt: Attempt, error: str | None) -> None:
        """The last word counts: a second address or a retry may get through."""
        has_room = attempt in self._errors or len(self._errors) < _MOST_ATTEMPTS
        if has_room and self._errors.get(attempt) != error:
            self._errors[attempt] = error
            self._journal.write(connections={attempt: error})

    def _name(self, outcome: object) -> str | None:
        error = OSError(outcome, "") if outcome and type(outcome) is int else outcome
        if isinstance(error, self._socket.timeout):  # a class of its own before Python 3.10
            return _TIMED_OUT
        return type(error).__name__ if isinstance(error, OSError) else None

    def _resolved(self, call: Call) -> None:
        self.seconds += call.seconds
        flags = [*call.arguments[5:], call.keywords.get("flags", 0)][0]
        # With this flag, the caller only asks whether a name is an address already.
        if not flags & self._socket.AI_NUMERICHOST and (call.has_raised or self._errors):
            self._note((origin(call.caller)[1], "resolving"), self._name(call.outcome))

    def _connected(self, call: Call) -> None:
        connection, address = call.arguments
        if type(address) is not tuple or connection.type != self._socket.SOCK_STREAM:
            return
        self.seconds += call.seconds
        attempt, error = (origin(call.caller)[1], address[1]), self._name(call.outcome)
        if error == "BlockingIOError":
            # An event loop asks for SO_ERROR once the attempt has ended, unless it gives up first.
            self._pending[connection.fileno()], error = attempt, _TIMED_OUT
        self._note(attempt, error)

    def _checked(self, call: Call) -> None:
        connection, *option = call.arguments
        if option == [self._socket.SOL_SOCKET, self._socket.SO_ERROR]:
            self._note(self._pending.pop(connection.fileno()), self._name(call.outcome))

    def _received(self, call: Call) -> None:
        connection = getattr(call.arguments[0], "_sock", call.arguments[0])
        if call.seconds < 1e-4 and not self._errors:
            return
        if connection.family in (self._socket.AF_INET, self._socket.AF_INET6):
            self.seconds += call.seconds
            error = self._name(call.outcome)
            if error == _TIMED_OUT or (error is None and self._errors):
                self._note((origin(call.caller)[1], _READING), error)
