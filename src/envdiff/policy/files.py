"""Finding and reading a policy: ``envdiff.yaml``, ``[tool.envdiff]`` or a named file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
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
        return "envdiff" in text and "envdiff" in _tools(parse_toml(text))
    except EnvdiffError:
        return bool(_SECTION.search(text))


def _tools(document: dict[str, Any]) -> dict[str, Any]:
    tools = document.get("tool")
    return tools if isinstance(tools, dict) else {}


def _folders_upwards() -> Iterator[str]:
    """Outside a repository, a parent's file may be anyone's, so only this folder counts."""
    try:
        folders = [os.getcwd()]
    except OSError:
        return
    while not os.path.exists(os.path.join(folders[-1], ".git")):
        parent = os.path.dirname(folders[-1])
        if parent == folders[-1]:
            del folders[1:]
            break
        folders.append(parent)
    yield from folders


def is_toml(path: str) -> bool:
    return path.lower().endswith(".toml")


def read_policy(path: str) -> Policy:
    return parse_policy(path, read_text(path))


def parse_policy(path: str, text: str) -> Policy:
    from envdiff.policy.schema import build_policy

    with blaming(path):
        return build_policy(_toml_section(path, text) if is_toml(path) else parse_yaml(text) or {})


def _toml_section(path: str, text: str) -> Any:
    document = parse_toml(text)
    tools = _tools(document)
    if "envdiff" in tools:
        return tools["envdiff"]
    return {} if os.path.basename(path) == "pyproject.toml" else document


def with_tolerance(policy: Policy, rtol: float | str | None, atol: float | str | None) -> Policy:
    """Lays a caller's own tolerance, where given, over the file's."""
    if rtol is None and atol is None:
        return policy
    from envdiff.policy.schema import tolerance_value

    return policy._replace(
        rtol=policy.rtol if rtol is None else tolerance_value(rtol, "rtol"),
        atol=policy.atol if atol is None else tolerance_value(atol, "atol"),
    )
