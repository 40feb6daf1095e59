from __future__ import annotations

from collections.abc import Iterable


class EnvdiffError(Exception):
    """Trouble that the user can mend. The message is one line: the cause and the way out."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A "did you mean" clause to end a message with, or nothing if no choice is close."""
    import difflib

    close = difflib.get_close_matches(word, list(choices), n=1)
    return f"; did you mean {close[0]}?" if close else ""
