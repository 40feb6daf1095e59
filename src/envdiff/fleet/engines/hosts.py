"""The hosts in a file, over ssh or through a command template."""

from __future__ import annotations

import re
from collections.abc import Sequence

from envdiff.capture import Options, remote
from envdiff.common.documents import blaming, read_text
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import shorten
from envdiff.fleet.engines import Deliver, fetch_each

_PLACEHOLDER = re.compile(r"\{(?:host)?\}")
# MPI's `slots=4` and Ansible's variables follow a name; Ansible's `[group]` stands alone.
_NOT_A_NAME = re.compile(r"\s[\w-]+\s*=.*|^\s*\[[\w-]+\]\s*$")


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

    def collect(
        self, nodes: Sequence[str], options: Options, parallel: int, deliver: Deliver
    ) -> None:
        fetch_each({node: self._routes[node] for node in nodes}, options, parallel, deliver)


def parse_hosts(text: str) -> list[str]:
    hosts = []
    for number, line in enumerate(text.split("\n"), 1):
        # Files that were joined with cat have a byte order mark in the middle.
        words = _NOT_A_NAME.sub("", line.partition("#")[0].replace("\ufeff", "")).split()
        if len(words) > 1 or any(word.startswith("-") for word in words):
            shown = shorten(line.strip(), 60)
            raise EnvdiffError(f"line {number}: {shown!r} is not a host name; write one a line")
        hosts += words
    if not hosts:
        raise EnvdiffError("names no hosts; write one a line")
    return list(dict.fromkeys(hosts))


def _route(host: str, template: list[str] | None, python: str | None) -> remote.Route:
    if template is None:
        # Dozens of hosts can't share one terminal for their prompts.
        return remote.over_ssh(host, python, ["-oBatchMode=yes"])
    in_a_script = any(_PLACEHOLDER.search(word) and " " in word for word in template)
    if in_a_script and not remote.PLAIN_NAME.fullmatch(host):
        raise EnvdiffError(f"a shell would misread {host!r}; make {{host}} a word of its own")
    return remote.through([_PLACEHOLDER.sub(lambda _: host, word) for word in template], python)
