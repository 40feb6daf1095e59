"""Lines that were drawn over and over. When a bar is redrawn differs from run to run."""

from __future__ import annotations

import re

from envdiff.measure.outputs.model import Role

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_CURSOR_UP = "\x1b[A"
_REWIND = re.compile(r"[\r\x08]+")
_TQDM = re.compile(
    r"(?:(?P<title>^[^|:]{0,80}): )?"
    r"(?: {0,3}\d{1,3}%\|[^|]*\| (?P<count>\S+)| ?(?<!\S)(?P<done>[\d.]+)[a-zA-Z]+)"
    r" \[[\d:]+(?:<[^,\]]*,?|,)[^,\]]*(?P<postfix>[^\]]*)\]"
)
_BAR = re.compile(r"[━╸╺█-▏░▒▓]{4,}|[\[|](?=[ .-]{0,200}[=#>])[=#>. -]{8,200}[\]|]")
_PROGRESS = re.compile(r"(?<![\d.])(?:(\d+) ?/ ?(\d+)|(\d+)(?:\.\d+)? ?%)")
_PACE = re.compile(r"ETA|s/step|it/s|s/it")
_CONTROL = re.compile(r"[\r\x08\x1b]| \[[\d:]+[<,]")
_NUMERALS = re.compile(r"[-+\d. ]+(?:e[-+]?\d+)?")


def is_drawn(line: str) -> bool:
    return bool(_CONTROL.search(line) or _BAR.search(line))


class Bars:
    def __init__(self) -> None:
        self.revised = False
        """Whether an earlier version kept some of a bar's title."""
        self._shown: dict[str, str] = {}
        self._done = 0

    def read(self, line: str, is_whole: bool) -> tuple[str, list[tuple[Role, str]]]:
        """The text that stays on the screen, bars aside, and what else the line showed."""
        shown: list[tuple[Role, str]] = []
        texts = []
        states = _REWIND.split(_ESCAPE.sub("", line.rstrip("\r")))
        for index, state in enumerate(states, 1):
            if bar := " [" in state and ":" in state and _TQDM.search(state):
                title, state = state[: bar.start()], state[bar.end() :]
                self.revised |= bool(title.strip())
                values = f"{title}{bar['title'] or ''}{bar['postfix']}"
                done, _, total = (bar["count"] or bar["done"]).partition("/")
                shown += self._news(values, done)
                is_last = is_whole and index == len(states) and _CURSOR_UP not in line
                if is_last and done == total and not state.strip():
                    shown.append(("message", values))
            if state.strip():
                texts.append(state)
        last = texts.pop() if texts and is_whole else ""
        if _BAR.search(last) and (progress := _PROGRESS.search(last)):
            done, total, percent = progress.groups()
            if done == total and percent in (None, "100"):
                last = _BAR.sub("", last)
            elif len(states) > 1:  # it was left like this, as a count from 0 is at 9/10
                last, shown = "", [*shown, ("uncertain", last)]
            else:
                last, texts = "", [*texts, last]
        return last, shown + [("uncertain", text) for text in texts if not _PACE.search(text)]

    def _news(self, values: str, done: str) -> list[tuple[Role, str]]:
        """New values are drawn at once, or else when the time has come. Then the count has jumped,
        and they can be compared only with those that were drawn at the same count."""
        count = int(done) if done.isdecimal() and len(done) < 20 else None
        has_jumped = count is None or count > self._done + 1
        self._done = count or 0
        wording = _NUMERALS.sub("", values)
        if self._shown.get(wording) == values:
            return []
        if len(self._shown) > 100:
            self._shown.clear()
        self._shown[wording] = values
        return [("fleeting", f"{values} at{done.replace('.', '') if has_jumped else 0}")]
