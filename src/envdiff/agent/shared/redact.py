"""Keeping secrets and identity out of free text, before it leaves the measured machine."""

from __future__ import annotations

import os
import re

from .host import Host

WITHHELD = "unknown"

_SECRET_WORDS = frozenset(
    """ACCESSKEY APIKEY AUTH AUTHORIZATION BEARER CERT COOKIE CREDENTIAL CREDENTIALS CREDS DSN KEY
    KEYS PASS PASSPHRASE PASSWD PASSWORD PAT PIN PRIVATE PW PWD SECRET SECRETS SIGNATURE
    TOKEN""".split()  # noqa: SIM905
)
_IDENTITY_WORDS = frozenset(
    """ACCOUNT ADDR ADDRESS EMAIL ENDPOINT HOST HOSTNAME HOSTS ID IP JOB NAME PID PORT RANK SERVICE
    SESSION UID URI URL USER USERNAME UUID""".split()  # noqa: SIM905
)
# Names of users and hosts that tell nobody apart, and are also words in settings.
_ANONYMOUS = frozenset(
    {"root", "user", "default", "auto", "cpu", "gpu", "tpu", "cuda", "max", "min", "main", "node"}
)
_SERVER = re.compile(
    r"\b(?:[a-zA-Z][\w-]{0,62}\.){1,9}[a-zA-Z]{2,20}:\d{2,5}\b"
    r"|\b(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+\b(?::\d+)?"
)
_SECRET_ENDING = re.compile(
    r"(?:PASSWORD|PASSWD|SECRET|TOKEN|APIKEY|(?:DB|PG|SQL|SSH|USER|ADMIN|ROOT|KEY)PASS)$"
)
_TOKEN = re.compile(
    r"\b(?:hf_|sk-|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AKIA|ASIA|AIza|eyJ)[\w-]{12,}"
    r"|PRIVATE KEY|\b(?=[A-Za-z]*\d)[A-Za-z0-9]{32,}\b"
)
_ASSIGNED_NAME = re.compile(r"([\w.-]{1,100})[\"']?\s{0,3}[=:]|--([\w-]{1,100})")
_REWRITES = (
    (re.compile(r"\b[a-zA-Z][\w+.-]{0,20}://\S+"), "<url>"),
    (re.compile(r"[^\s=,;@/]{1,200}@(?!(?:euro|latin|cyrillic)$)[a-zA-Z0-9][\w.-]+"), "<address>"),
    (re.compile(r"\b(GPU|MIG)-(?:GPU-)?[0-9a-fA-F][0-9a-fA-F/-]*"), r"<\1>"),
    (re.compile(r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b"), "<uuid>"),
    (re.compile(r"(?:/home|/Users|\b[A-Za-z]:\\Users)[/\\][^/\\\s:;,]+"), "~"),
)
_MARK = re.compile(r"<(?:url|address|uuid|name|withheld|GPU|MIG)>|\.\.\./|(?<![\w.])~(?![\w=])")
_FOLDERS = re.compile(r"(?<![\w.>-])(?:~|[A-Za-z]:)?[/\\](?:[^\s/\\:;,=\"']+[/\\])+")


def is_redacted(value: str) -> bool:
    """Whether a recorded value is not the whole of the real one."""
    return value == WITHHELD or _MARK.search(value) is not None


def _words(name: str) -> set[str]:
    return set(re.split(r"[^A-Z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).upper()))


def is_secret_name(name: str) -> bool:
    """By whole words, so that TOKENIZERS_PARALLELISM is no secret."""
    words = _words(name)
    return bool(words & _SECRET_WORDS) or any(map(_SECRET_ENDING.search, words))


def is_identity_name(name: str) -> bool:
    return bool(_words(name) & _IDENTITY_WORDS)


class Redactor:
    def __init__(self, host: Host) -> None:
        homes = {host.environ.get(name, "") for name in ("HOME", "USERPROFILE")}
        names = {
            host.environ.get(name, "")
            for name in ("USER", "LOGNAME", "USERNAME", "SUDO_USER", "HOSTNAME", "COMPUTERNAME")
        }
        if hasattr(os, "uname"):
            names |= {os.uname().nodename, os.uname().nodename.partition(".")[0], _account(host)}
        names |= {os.path.basename(home) for home in homes}
        self._homes = _any_of(homes, "", r"(?![\w.-])")
        self._names = _any_of(names - _ANONYMOUS, "(?<![A-Za-z0-9])", "(?![A-Za-z0-9])")

    def names(self, text: str) -> str:
        """Without home folders, or the names of this user and host."""
        return self._names.sub("<name>", _REWRITES[-1][0].sub("~", self._homes.sub("~", text)))

    def text(self, text: str) -> str:
        """Without URLs, folders, UUIDs, or the names of this user and host."""
        text = text.encode("utf-8", "backslashreplace").decode()
        text = self._homes.sub("~", text)
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
        text = _TOKEN.sub("<withheld>", _FOLDERS.sub(".../", text))
        return self._names.sub("<name>", text)

    def value(self, text: str) -> str:
        """Like ``text``, but withheld whole if any part of it looks like a credential."""
        names = (first or second for first, second in _ASSIGNED_NAME.findall(text[:2000]))
        if len(text) > 2000 or _TOKEN.search(text) or any(map(is_secret_name, names)):
            return WITHHELD
        return _SERVER.sub("<address>", self.text(text))


def _any_of(words: set[str], before: str, after: str) -> re.Pattern[str]:
    options = sorted((re.escape(word) for word in words if len(word) > 2), key=len, reverse=True)
    return re.compile(f"{before}(?:{'|'.join(options) or '(?!)'}){after}")


def _account(host: Host) -> str:
    """From the file, since a lookup through NSS may go over the network."""
    rows = (line.split(":") for line in (host.read("/etc/passwd") or "").splitlines())
    return next((row[0] for row in rows if row[2:3] == [str(os.getuid())]), "")
