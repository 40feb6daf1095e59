"""Finding and reading a policy: ``envdiff.yaml``, ``[tool.envdiff]`` or a named file."""

from __future__ import annotations

import os
import re
from typing import Any

from envdiff.common.documents import blaming, parse_toml, parse_yaml, read_text
from envdiff.common.errors import EnvdiffError
from envdiff.common.files import POLICY_NAMES
from envdiff.policy import Policy

DEFAULT_NAME = POLICY_NAMES[0]
_SECTION = re.compile(r"""^[ \t]*\[*[ \t]*tool[ \t]*\.[ \t]*["']?envdiff\b""", re.M)


def find_policy() -> str | None:
    """The nearest, from the working directory up to the root of its repository."""
    for folder in _folders_upwards():
        paths = [os.path.join(folder, n) for n in POLICY_NAMES]
        found = [
            os.path.relpath(path)
            for path in filter(os.path.isfile, paths)
            if not is_toml(path) or _has_section(read_text(path))
        ]
        if len(found) > 1:
            raise EnvdiffError(
                f"{' and '.join(found)} each hold a policy; keep one, or use --policy"
            )
        if found:
            return found[0]
    return None


def _has_section(text: str) -> bool:
    """A broken file counts if it seems to have one, so that the policy is never passed over."""
    try:
        return "envdiff" in text and _section(parse_toml(text)) is not None
    except EnvdiffError:
        return bool(_SECTION.search(text))


def _section(document: dict[str, Any], default: object = None) -> object:
    tools = document.get("tool")
    return tools.get("envdiff", default) if isinstance(tools, dict) else default


def _folders_upwards() -> list[str]:
    """Outside a repository, a parent's file may be anyone's, so only this folder counts."""
    try:
        folders = [os.getcwd()]
    except OSError:
        return []
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        folders.append(os.path.dirname(folders[-1]))
        if folders[-1] == folders[-2]:
            return folders[:1]
    return folders


def is_toml(path: str) -> bool:
    return path.lower().endswith(".toml")


def read_policy(path: str) -> Policy:
    return parse_policy(path, read_text(path))


def parse_policy(path: str, text: str) -> Policy:
    from envdiff.policy.schema import build_policy

    with blaming(path):
        if not is_toml(path):
            return build_policy(parse_yaml(text) or {})
        document = parse_toml(text)
        is_shared = os.path.basename(path) == "pyproject.toml"
        if not is_shared and "tool" in document and _section(document) is None:
            raise EnvdiffError("it has no [tool.envdiff] table")
        return build_policy(_section(document, {} if is_shared else document))
