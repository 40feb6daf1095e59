"""A ``--config`` file as a tree of values, without its secrets."""

from __future__ import annotations

import hashlib
import json
import math
import os
import re
from collections.abc import Callable
from typing import Any

from envdiff.agent.shared.record import Record
from envdiff.agent.shared.redact import WITHHELD, Redactor, is_secret_name
from envdiff.common import documents
from envdiff.common.errors import EnvdiffError

_PARSERS: dict[str, Callable[[str], Any]] = {
    ".json": documents.parse_json,
    ".toml": documents.parse_toml,
    ".yaml": lambda text: documents.parse_yaml(text, typed=True),
    ".yml": lambda text: documents.parse_yaml(text, typed=True),
}
# Words that mean a credential in a variable's name, and a setting in a model's configuration.
_NOT_SECRET = re.compile(
    r"(?i)(?:^|_)(?:(?:pad|eos|bos|unk|sep|cls|mask|start|stop|per)_token|token_ids?|pin_memory"
    r"|key_value|key_(?:dim|size)|(?:sort|label|text|input|target|metric)_keys?)(?=_|$)"
)
_IDENTITY = re.compile(r"(?i)(?:.*[_.-])?(?:user(?:_?name)?|login|host(?:_?name)?|server|e?mail)")
_PASSWORD = re.compile(r"(?i)pass(?:w(?:or)?d|code)|secret|(?:^|[_.-])(?:pin|pwd?)$|^pass$")
_REVISION = re.compile(r"(?i)revision|commit|checksum|sha(?:1|256)?$")
_SMALL_COUNT = 1_000_000
_MOST_NAMED = 100
_MAX_DEPTH = 60
_MAX_KEPT_CHARACTERS = 500_000


def record_config(name: str, path: str, record: Record, redactor: Redactor) -> None:
    parse = _PARSERS.get(os.path.splitext(path)[1].lower())
    if parse is None:
        raise EnvdiffError(
            f"--config {name}: {path} is not .yaml, .json or .toml; track it with --input"
        )
    text = documents.read_text(path)
    cleaner = _Cleaner(redactor)
    with documents.blaming(path):
        tree = cleaner.clean(parse(text))
    for place in cleaner.altered[:_MOST_NAMED]:
        record.unknown[f"config.{name}.{place[:200]}"] = "all or part of its value is withheld"
    # Of the cleaned tree, since a digest of a short secret can be guessed.
    canonical = json.dumps(tree, sort_keys=True)
    record.facts[f"config.{name}"] = f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()[:16]}"
    if len(canonical) <= _MAX_KEPT_CHARACTERS:
        record.evidence.setdefault("configs", {})[name] = tree


def _is_secret(name: object) -> bool:
    return isinstance(name, str) and is_secret_name(_NOT_SECRET.sub("_", name))


def _is_private(name: object, value: object) -> bool:
    """A switch never is, and nor is a fraction or a count, unless it is named as a password."""
    if value is None or isinstance(value, bool) or not isinstance(name, str):
        return False
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < _SMALL_COUNT):
        return bool(_PASSWORD.search(_NOT_SECRET.sub("_", name)))
    return _is_secret(name) or (not isinstance(value, dict) and bool(_IDENTITY.fullmatch(name)))


class _Cleaner:
    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self.altered: list[str] = []
        """The paths whose values were withheld or cut."""

    def clean(self, value: Any, path: tuple[str, ...] = (), name: object = None) -> Any:
        if len(path) > _MAX_DEPTH:
            raise EnvdiffError(f"nested more than {_MAX_DEPTH} levels deep; track it with --input")
        if _is_private(name, value):
            self.altered.append(".".join(path))
            return WITHHELD
        if isinstance(value, dict):
            tree: dict[str, Any] = {}
            for key, item in value.items():
                shown = self._redactor.text(str(key))
                while shown in tree:
                    shown += "'"
                # As in Kubernetes: {name: API_KEY, value: ...}
                label = value.get("name") if key == "value" else key
                tree[shown] = self.clean(item, (*path, shown), label)
            return tree
        if isinstance(value, list):
            flags = [word if _is_flag(word) else None for word in (None, *value)]
            return [self.clean(item, (*path, str(n)), flags[n]) for n, item in enumerate(value)]
        if isinstance(value, float):
            return value if math.isfinite(value) else str(value)
        if value is None or (isinstance(value, int) and value.bit_length() <= 256):
            return value
        is_revision = _REVISION.search(str(name)) and re.fullmatch("[0-9a-f]{7,64}", str(value))
        kept = str(value) if is_revision else self._redactor.value(str(value))
        if kept != str(value):
            self.altered.append(".".join(path))
        return kept


def _is_flag(word: object) -> bool:
    return isinstance(word, str) and word.startswith("--") and "=" not in word
