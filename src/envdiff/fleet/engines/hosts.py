"""The hosts in a file, over ssh or through a command template."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from envdiff.capture import Options, remote
from envdiff.common.documents import blaming, parse_yaml, read_text
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten
from envdiff.fleet.engines import Arrivals, fetch_each

_PLACEHOLDER = re.compile(r"\{(?:host)?\}")
# MPI's `slots=4` and Ansible's variables follow a name.
_VARIABLES = re.compile(r"\s[\w-]+\s*=.*")
_GROUP = re.compile(r"\[[\w.-]+(:vars|:children)?\]")
_RANGE = re.compile(r"\[(\d{1,6}):(\d{1,6})(?::([1-9]\d?))?\]|\[([a-z]):([a-z])\]")
_MOST_HOSTS = 100_000


class Hosts:
    def __init__(self, path: str, template: str | None, python: str | None) -> None:
        self.transport = "ssh" if template is None else "via"
        words = None if template is None else remote.split_command(template)
        if words is not None and not any(map(_PLACEHOLDER.search, words)):
            raise EnvdiffError("--via needs {host} where a name goes: 'kubectl exec -i {host} --'")
        text = read_text(path)
        with blaming(path):
            self.nodes = parse_hosts(text)
        self._routes = {host: _route(host, words, python) for host in self.nodes}

    def collect(self, nodes: Sequence[str], options: Options, parallel: int) -> Arrivals:
        return fetch_each({node: self._routes[node] for node in nodes}, options, parallel)


def parse_hosts(text: str) -> list[str]:
    """A plain list, MPI's host file, or Ansible's inventory as INI or YAML."""
    # Files that were joined with cat have a byte order mark in the middle.
    text = text.replace("\ufeff", "")
    is_yaml = re.search(r"^ +hosts: *$", text, re.M)
    listed = _in_groups(parse_yaml(text)) if is_yaml else _in_lines(text)
    hosts = list(islice((host for name in listed for host in _expanded(name)), _MOST_HOSTS + 1))
    if not 0 < len(hosts) <= _MOST_HOSTS:
        many = f"names over {_MOST_HOSTS:,} hosts"
        raise EnvdiffError(many if hosts else "names no hosts; write one a line")
    return list(dict.fromkeys(hosts))


def _in_lines(text: str) -> Iterator[str]:
    lists_hosts = True
    for number, line in enumerate(text.split("\n"), 1):
        content = re.sub(r"#.*|^\s*;.*", "", line).strip()
        if group := _GROUP.fullmatch(content):
            lists_hosts = not group[1]
        elif content and lists_hosts:
            yield _checked(_VARIABLES.sub("", content).strip(), f"line {number}: ")


def _in_groups(groups: object) -> Iterator[str]:
    for group in groups.values() if isinstance(groups, dict) else ():
        if isinstance(group, dict):
            if isinstance(hosts := group.get("hosts"), dict):
                yield from (_checked(name, "") for name in hosts)
            yield from _in_groups(group.get("children"))


def _checked(name: str, place: str) -> str:
    if re.search(r"^-|[\s=]|[^:]:$", name):
        raise EnvdiffError(f"{place}{shorten(name, 60)!r} is not a host name; write one a line")
    return name


def _expanded(name: str) -> Iterator[str]:
    """Ansible's ``gpu[01:04]`` and ``rack-[a:c]``."""
    found = _RANGE.search(name)
    if found is None:
        yield name
        return
    first, last, stride, first_letter, last_letter = found.groups()
    if first_letter:
        members = list(map(chr, range(ord(first_letter), ord(last_letter) + 1)))
    else:
        numbers = range(int(first), int(last) + 1, int(stride or 1))
        members = [str(number).zfill(len(first)) for number in numbers]
    for member in members:
        yield from _expanded(name[: found.start()] + member + name[found.end() :])


def _route(host: str, template: list[str] | None, python: str | None) -> remote.Route:
    if template is None:
        # Dozens of hosts can't share one terminal for their prompts.
        return remote.over_ssh(host, python, ["-oBatchMode=yes"])
    in_a_script = any(_PLACEHOLDER.search(word) and " " in word for word in template)
    if in_a_script and not remote.PLAIN_NAME.fullmatch(host):
        raise EnvdiffError(f"a shell would misread {host!r}; make {{host}} a word of its own")
    return remote.through([_PLACEHOLDER.sub(lambda _: host, word) for word in template], python)
