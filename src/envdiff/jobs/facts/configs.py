"""A ``--config`` file as a tree of its harmless values."""

from __future__ import annotations

import hashlib
import json
import math
import os
import re
from collections.abc import Callable
from typing import Any

from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import WITHHELD, Redactor, is_redacted, is_secret_name
from envdiff.agent.shared.settings import is_harmless, is_harmless_key
from envdiff.common import documents
from envdiff.common.errors import EnvdiffError

_PARSERS: dict[str, Callable[[str], Any]] = {
    ".json": documents.parse_json,
    ".toml": documents.parse_toml,
    ".yaml": lambda text: documents.parse_yaml(text, typed=True),
    ".yml": lambda text: documents.parse_yaml(text, typed=True),
}
_ROSTERS = ("accounts", "hosts", "servers", "users")
"""Sections whose keys are themselves private."""
_MOST_NAMED = 100
_MAX_DEPTH = 60
_MAX_KEPT_CHARACTERS = 500_000


def record_config(name: str, path: str, record: Record, content: bytes | None = None) -> None:
    """``content`` is that of a file on another machine."""
    parse = _PARSERS.get(os.path.splitext(path)[1].lower())
    if parse is None:
        raise EnvdiffError(
            f"--config {name}: {path} is not .yaml, .json or .toml; track it with --input"
        )
    text = documents.read_text(path) if content is None else ""
    cleaner = _Cleaner()
    with documents.blaming(path):
        tree = cleaner.clean(parse(documents.decode(content) if content else text), (), ())
    for place in cleaner.altered[:_MOST_NAMED]:
        record.unknown[f"config.{name}.{place[:200]}"] = "all or part of its value is withheld"
    # Of the cleaned tree, since a digest of a short secret can be guessed.
    canonical = json.dumps(tree, sort_keys=True)
    record.facts[f"config.{name}"] = f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()[:16]}"
    if len(canonical) <= _MAX_KEPT_CHARACTERS:
        record.evidence.setdefault("configs", {})[name] = tree


class _Cleaner:
    def __init__(self) -> None:
        self._redactor = Redactor()
        self.altered: list[str] = []
        """The paths whose values were withheld or cut."""

    def clean(self, value: Any, path: tuple[str, ...], names: tuple[str, ...]) -> Any:
        """``path`` is where a value stands, and ``names`` what it is called."""
        if len(path) > _MAX_DEPTH:
            raise EnvdiffError(f"nested more than {_MAX_DEPTH} levels deep; track it with --input")
        if not isinstance(value, (dict, list)):
            kept = self._scalar(value, names)
        elif names and (is_secret_name(names[-1]) or names[-1].lower() in _ROSTERS):
            kept = WITHHELD
        elif isinstance(value, dict):
            return self._mapping(value, path, names)
        else:
            # In a command line, a word is named by the flag before it.
            flags = [(*names, str(w)) if _names_next(w) else names for w in (None, *value)]
            return [self.clean(item, (*path, str(n)), flags[n]) for n, item in enumerate(value)]
        if isinstance(kept, str) and is_redacted(kept):
            self.altered.append(".".join(path))
        return kept

    def _mapping(
        self, value: dict[Any, Any], path: tuple[str, ...], names: tuple[str, ...]
    ) -> dict[str, Any]:
        tree: dict[str, Any] = {}
        for key, item in value.items():
            shown = self._redactor.text(str(key)) if is_harmless_key(str(key)) else "<withheld>"
            while shown in tree:
                shown += "'"
            if shown != str(key) or "\ufffd" in shown:
                self.altered.append(".".join((*path, shown)))
            # As in Kubernetes: {name: API_KEY, value: ...}
            label = value.get("name", key) if key == "value" else key
            tree[shown] = self.clean(item, (*path, shown), (*names, str(label)))
        return tree

    def _scalar(self, value: Any, names: tuple[str, ...]) -> Any:
        if value is None or isinstance(value, (int, float)):
            is_too_long = isinstance(value, int) and value.bit_length() > 256
            if is_too_long or not is_harmless(names, value):
                return WITHHELD
            return str(value) if isinstance(value, float) and not math.isfinite(value) else value
        text = str(value)
        if _is_flag(text):
            return self._redactor.value(text)
        # As in `--lr=0.1` and Hydra's `model.depth=12`.
        name, equals, assigned = text.partition("=")
        if equals and assigned.strip("=") and name.strip("+-").replace(".", "_").isidentifier():
            is_whole = self._redactor.setting((*names, name), assigned) == assigned
            return text if is_whole and is_harmless_key(name) else WITHHELD
        return self._redactor.setting(names, text)


def _is_flag(word: object) -> bool:
    return isinstance(word, str) and word.startswith("--") and word.replace("-", "_").isidentifier()


def _names_next(word: object) -> bool:
    return isinstance(word, str) and (
        bool(re.match("--?[A-Za-z][^=]*$", word)) or is_secret_name(word)
    )
