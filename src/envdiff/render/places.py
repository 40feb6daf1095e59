"""Finding what a report speaks of in the files at hand."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from envdiff.agent.shared.redact import is_secret_name
from envdiff.agent.shared.settings import is_harmless
from envdiff.common.documents import read_text
from envdiff.common.errors import EnvdiffError
from envdiff.model.report import Divergence, Finding

_TEXT_OR_COMMENT = re.compile(r"""(["'])((?:\\.|(?!\1).)*)(\1|$)|\s*#.*""")


def of(first: Divergence | None) -> tuple[str | None, int | None]:
    return (first.get("file"), first.get("line")) if first else (None, None)


def _lines(path: str) -> list[str]:
    """Of a file under the working directory: the path may be a stranger's."""
    with suppress(EnvdiffError, OSError, ValueError):
        real = os.path.realpath(path)
        if real.startswith(os.path.join(os.path.realpath("."), "")) and os.path.isfile(real):
            return read_text(real).split("\n")
    return []


def source_line(first: Divergence | None) -> str | None:
    """The job's line, less comments and strings that may be private, as reports are passed on."""
    path, number = of(first)
    lines = (
        _lines(path) if path and os.path.realpath(path.replace("\0", "")).endswith(".py") else []
    )
    if not number or not 0 < number <= len(lines):
        return None

    def masked(found: re.Match[str]) -> str:
        if not found[1]:
            return ""
        return found[0] if is_harmless((), found[2]) else f"{found[1]}...{found[1]}"

    code = _TEXT_OR_COMMENT.sub(masked, lines[number - 1][:500]).strip()
    is_code = "=" in code or "(" in code or "@" in code
    names = re.findall(r"(\w+)\W{0,3}=\s*\d{3}", code)
    return code if is_code and not any(map(is_secret_name, names)) else None


def pin_lines(path: str, findings: list[Finding]) -> dict[str, int]:
    """For each package, the line of a lock file or a listing that gives its version."""
    lines, found = _lines(path), {}
    for finding in findings:
        section, _, name = finding.key.partition(".")
        if section not in ("package", "library") or not isinstance(finding.b, str):
            continue
        spelled = "[-_.]+".join(map(re.escape, name.split("-")))
        named = re.compile(rf"(?:^|[\s\"'/]|package\.){spelled}(?:-\d|(?![\w.-]))", re.I)
        # A lock file also names a package among others' dependencies, but without its version.
        for number, line in enumerate(lines):
            if named.search(line) and any(finding.b in near for near in lines[number : number + 2]):
                found[finding.key] = number + (1 if finding.b in line else 2)
                break
    return found
