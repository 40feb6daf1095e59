"""Wrapped and coloured lines, in which no text can steer the terminal."""

from __future__ import annotations

import textwrap
from typing import Any

import click

from envdiff.common.text import visible

STYLES: dict[str, dict[str, Any]] = {
    "high": {"fg": "red", "bold": True},
    "medium": {"fg": "yellow", "bold": True},
    "low": {"fg": "cyan"},
    "none": {"dim": True},
    "strong": {"bold": True},
}


class Page:
    def __init__(self, width: int, color: bool = False) -> None:
        self.width = width
        self.color = color
        self.lines: list[str] = []

    def add(self, text: str, label: str = "", style: str = "none", most: int | None = None) -> None:
        """A paragraph that hangs from its label, cut short after ``most`` lines."""
        room = self.width - len(label)
        shown = visible(text if most is None else text[: 2 * most * room])
        is_short = len(shown) <= room
        wrapped = [shown] if is_short else textwrap.wrap(shown, room, break_on_hyphens=False)
        if most is not None and len(wrapped) > most:
            wrapped[most - 1 :] = [wrapped[most - 1][: room - 3] + "..."]
        painted = click.style(label, **STYLES[style]) if self.color and label.strip() else label
        for number, line in enumerate(wrapped):
            self.lines.append(((" " * len(label) if number else painted) + line).rstrip())

    def add_list(self, phrases: list[str], label: str) -> None:
        """Lines break between phrases, and not inside one."""
        start = len(self.lines)
        # A stand-in for the space that is printable, and that textwrap does not break at.
        self.add(", ".join(phrase.replace(" ", "\u2423") for phrase in phrases), label)
        self.lines[start:] = [line.replace("\u2423", " ") for line in self.lines[start:]]

    def add_whole(self, text: str, label: str = "") -> None:
        """Never wrapped, so that a command or an address can be copied."""
        self.lines.append(label + visible(text))

    def skip(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")

    def text(self) -> str:
        return "\n".join(self.lines).rstrip() + "\n"
