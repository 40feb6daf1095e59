"""A stranger's text in Markdown, where it must stay text."""

from __future__ import annotations

import re

from envdiff.common.text import visible

_SPECIAL = re.compile(r"[\\`*\[\]|~$!#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)](?= )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# GitHub links mentions, issues, addresses and emoji after it has undone every escape.
_LINKED = re.compile(r"@|#(?=\d)|:(?=//|[a-z_]\w{0,40}:)|\bwww(?=\.)|\bGH-(?=\d)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "&#8203;"


def markdown(text: str) -> str:
    """Text that reads as typed in a paragraph or a table's cell, and links or notifies nothing."""
    escaped = _SPECIAL.sub(r"\\\g<0>", visible(text).translate(_ENTITIES))
    return _LINKED.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", escaped)
