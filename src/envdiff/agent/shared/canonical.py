"""The canonical text and the id of a fingerprint, shared with the standalone script."""

from __future__ import annotations

import json
from typing import Any, Mapping

FORMAT = 1
SECTIONS = ("facts", "complete", "unknown", "failed", "candidates", "evidence", "about")
_encode = json.JSONEncoder(sort_keys=True).encode


def digest(document: Mapping[str, Any]) -> str:
    """Covers the facts and which keys are covered, but not the wording of any reason."""
    import hashlib

    content = {
        "facts": document["facts"],
        "candidates": {
            key: sorted(options, key=json.dumps)
            for key, options in document.get("candidates", {}).items()
        },
        **{name: sorted(set(document.get(name, ()))) for name in ("complete", "unknown", "failed")},
    }
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def dumps(document: Mapping[str, Any]) -> str:
    whole = {**document, "format": FORMAT, "id": digest(document)}
    whole["complete"] = sorted(set(document.get("complete", ())))
    return _layout(whole, "") + "\n"


def _layout(value: Any, indent: str) -> str:
    """One entry a line down to the third level, so that facts diff well and samples stay short."""
    inner = indent + "  "
    if isinstance(value, dict) and value and len(indent) < 6:
        lines = [f"{inner}{_encode(k)}: {_layout(value[k], inner)}" for k in sorted(value)]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    return _encode(value)
