"""Where wheels come from: uv's own settings, and pip's where uv has none. Never a fingerprint."""

from __future__ import annotations

import configparser
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from packaging.utils import canonicalize_name

from envdiff.common.documents import parse_toml
from envdiff.common.errors import EnvdiffError

_INDEX_SETTINGS = {"index", "default-index", "index-url", "extra-index-url", "no-index"}


class Index(NamedTuple):
    name: str
    url: str
    is_flat: bool


Explicit = tuple[Index, ...]
"""The indexes to which a project ties one package."""


def explicit() -> dict[str, Explicit]:
    """By package, from ``tool.uv.sources``, which ``uv pip install`` would pass over."""
    folder, project = _project()
    declared = {
        entry.get("name"): Index(
            entry.get("name"),
            entry["url"] if "://" in entry["url"] else (folder / entry["url"]).resolve().as_uri(),
            entry.get("format") == "flat",
        )
        for entry in project.get("tool", {}).get("uv", {}).get("index", ())
        if "url" in entry
    }
    return {
        name: tuple(declared[s["index"]] for s in sources if s.get("index") in declared)
        for name, sources in _sources(project).items()
    }


def own_projects() -> set[str]:
    """The project in the working folder, and those that it takes from folders or repositories."""
    project = _project()[1]
    names = {
        n for n, sources in _sources(project).items() if not any("index" in s for s in sources)
    }
    tables = (project.get("project", {}), project.get("tool", {}).get("poetry", {}))
    return names | {canonicalize_name(str(table["name"])) for table in tables if "name" in table}


def also(places: Explicit) -> dict[str, str]:
    """uv's variables that add these to the user's indexes. Credentials go by an index's name."""
    variables = {
        "UV_INDEX": " ".join(f"{index.name}={index.url}" for index in places if not index.is_flat),
        "UV_FIND_LINKS": ",".join(index.url for index in places if index.is_flat),
        "UV_INDEX_STRATEGY": "unsafe-first-match" if places else "",
    }
    return {name: value for name, value in variables.items() if value}


def only(places: Explicit) -> tuple[dict[str, str], list[str]]:
    """Variables and flags for uv, under which the default index can't supply a namesake."""
    variables = also(places)
    if "UV_INDEX" not in variables:
        return variables, ["--no-index"]
    return {**variables, "UV_DEFAULT_INDEX": variables["UV_INDEX"].split()[0]}, []


def _project() -> tuple[Path, dict[str, Any]]:
    here = Path.cwd()
    folder = next((f for f in (here, *here.parents) if (f / "pyproject.toml").is_file()), here)
    return folder, _toml(folder / "pyproject.toml")


def _sources(project: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    sources = project.get("tool", {}).get("uv", {}).get("sources", {})
    return {canonicalize_name(n): s if isinstance(s, list) else [s] for n, s in sources.items()}


def from_pip(prefix: Path | None = None) -> tuple[dict[str, str], list[str]]:
    """Variables and flags for uv. Addresses may hold passwords, so they go in the variables."""
    own, pip = _uv_settings(), _pip_settings(prefix)
    variables, flags = {}, []
    if not own & _INDEX_SETTINGS:
        if pip.get("no-index", "").lower() in ("1", "true", "yes", "on"):
            flags.append("--no-index")
        if index := pip.get("index-url"):
            variables["UV_INDEX_URL"] = index
        if extras := _existing(pip.get("extra-index-url", "")):
            variables["UV_EXTRA_INDEX_URL"] = " ".join(extras)
            if "index-strategy" not in own:
                # pip looks for a fitting wheel in every index; uv stops at the first with the name.
                variables["UV_INDEX_STRATEGY"] = "unsafe-best-match"
    if "find-links" not in own and (links := _existing(pip.get("find-links", ""))):
        variables["UV_FIND_LINKS"] = ",".join(links)
    if "cert" in pip and "SSL_CERT_FILE" not in os.environ:
        variables["SSL_CERT_FILE"] = pip["cert"]
    return variables, flags


def _existing(places: str) -> list[str]:
    """pip passes over a folder that is not there, where uv would stop."""
    return [
        place
        for place in map(os.path.expanduser, places.split())
        if place.startswith(("http://", "https://"))
        or os.path.exists(unquote(urlsplit(place).path) if place.startswith("file:") else place)
    ]


def _folders() -> tuple[list[Path], Path]:
    """The system's folders of settings, and the user's."""
    system = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)
    user = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return [Path(folder) for folder in system], Path(user)


def _from_variables(prefix: str) -> dict[str, str]:
    return {
        name.removeprefix(prefix).lower().replace("_", "-"): value
        for name, value in os.environ.items()
        if name.startswith(prefix) and value
    }


def _uv_settings() -> set[str]:
    names = set(_from_variables("UV_"))
    for table in _uv_tables():
        is_for_all = any(not index.get("explicit") for index in table.get("index", ()))
        names |= {*table, *table.get("pip", ())} - (set() if is_for_all else {"index"})
    return names


def _uv_tables() -> Iterator[dict[str, Any]]:
    if named := os.environ.get("UV_CONFIG_FILE"):
        yield _toml(Path(named))
    elif not os.environ.get("UV_NO_CONFIG"):
        system, user = _folders()
        yield from (_toml(folder / "uv/uv.toml") for folder in (*system, Path("/etc"), user))
        projects = (
            _toml(folder / "uv.toml") or _toml(folder / "pyproject.toml").get("tool", {}).get("uv")
            for folder in (Path.cwd(), *Path.cwd().parents)
        )
        yield next(filter(None, projects), {})


def _toml(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(path.read_text("utf-8-sig"))
    except (OSError, ValueError, EnvdiffError):
        return {}


def _pip_settings(prefix: Path | None) -> dict[str, str]:
    """Later files override earlier ones, and variables override all."""
    system, user = _folders()
    named = os.environ.get("PIP_CONFIG_FILE", "")
    home = Path(os.path.expanduser("~"))
    files = [*(folder / "pip/pip.conf" for folder in system), Path("/etc/pip.conf")]
    if not os.path.exists(named):
        files += [home / ".pip/pip.conf", home / "Library/Application Support/pip/pip.conf"]
        files.append(user / "pip/pip.conf")
    files += [Path(prefix or os.environ.get("VIRTUAL_ENV") or sys.prefix, "pip.conf"), Path(named)]
    parser = configparser.RawConfigParser()
    for file in files if named != os.devnull else ():
        with contextlib.suppress(configparser.Error, ValueError):
            parser.read(file, "utf-8")
    sections = [name for name in ("global", "install") if parser.has_section(name)]
    stated = {k.replace("_", "-"): v for name in sections for k, v in parser.items(name)}
    return stated | _from_variables("PIP_")
