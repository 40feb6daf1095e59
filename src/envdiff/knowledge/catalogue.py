from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from envdiff.common.patterns import GlobMap
from envdiff.knowledge.loader import load_folder, load_yaml
from envdiff.knowledge.subject import Subject, subject


@cache
def roles() -> dict[str, Subject]:
    return {
        name: subject({**entry, "role": name}) for name, entry in load_yaml("roles.yaml").items()
    }


@cache
def catalogued() -> GlobMap[str]:
    files = load_folder("catalogue")
    return GlobMap({name: role for f in files for role, names in f.items() for name in names})


class Catalogue:
    """Packages by role. A user's own entries come first."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self._own = GlobMap(own)
        self._seen: dict[str, str | None] = {}

    def role(self, name: str) -> Subject | None:
        if name not in self._seen:
            self._seen[name] = self._own.get(name) or catalogued().get(name)
        role = self._seen[name]
        return roles()[role] if role else None
