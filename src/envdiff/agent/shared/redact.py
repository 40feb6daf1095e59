"""Keeping secrets and identity out of free text, before it leaves the measured machine."""

from __future__ import annotations

import os
import re
from typing import Sequence

from .host import Host

WITHHELD = "unknown"

_SECRET_WORDS = frozenset(
    """ACCESSKEY APIKEY AUTH AUTHORIZATION BEARER CERT COOKIE CREDENTIAL CREDENTIALS CREDS DSN KEY
    KEYS PASS PASSPHRASE PASSWD PASSWORD PAT PIN PRIVATE PW PWD SALT SECRET SECRETS SIGNATURE
    TOKEN TOKENS""".split()  # noqa: SIM905
)
# Patterns stay text until they are used: compiling them all would slow every command.
# Where those words mean a model's setting.
_NOT_SECRET = (
    r"(?i)(?:^|_)(?:(?:pad|eos|bos|unk|sep|cls|mask|start|stop|per)_tokens?|token_ids?|pin_memory"
    r"|(?:max|min|num|n|new|special|added|batched|suppress)_tokens|tokens_per"
    r"|key_value|key_(?:dim|size)|(?:sort|label|text|input|target|metric)_keys?)(?=_|$)"
)
_PASSWORD = (
    r"(?i)pass(?:w|code|phrase)|pwd|secret|credential|(?:^|[_.-])(?:pin|pw|pass|otp|cv[vc])s?$"
    r"|de_passe|kennwort|schluessel|contrase|senha|wachtwoord"
)
_IDENTITY_WORDS = frozenset(
    """ACCOUNT ADDR ADDRESS EMAIL ENDPOINT HOST HOSTNAME HOSTS ID IP JOB NAME PID PORT RANK SERVICE
    SESSION UID URI URL USER USERNAME UUID""".split()  # noqa: SIM905
)
# Names of users and hosts that tell nobody apart, and are also words in settings.
_ANONYMOUS = frozenset(
    {"root", "user", "default", "auto", "cpu", "gpu", "tpu", "cuda", "max", "min", "main", "node"}
)
_SERVER = (
    r"\b(?:[a-zA-Z][\w-]{0,62}\.){1,9}[a-zA-Z]{2,20}:\d{2,5}\b"
    r"|\b(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+\b(?::\d+)?"
)
_INTERNAL_HOST = r"\w\.(?:internal|intranet|local|lan|corp|svc)\b"
_SECRET_ENDING = (
    r"(?:PASSWORD|PASSWD|SECRET|TOKEN|APIKEY|(?:DB|PG|SQL|SSH|USER|ADMIN|ROOT|KEY)PASS)$"
)
_TOKEN = (
    r"\b(?:hf_|sk-|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|AKIA|ASIA|AIza|eyJ)[\w-]{12,}"
    r"|\b(?:nvapi-|xox[a-z]-|[prs]k_(?:live|test)_)\w"
    r"|PRIVATE KEY|\b(?:[Bb]earer|Basic) \S|\b(?=[A-Za-z]*\d)[A-Za-z0-9]{32,}\b"
)
_ASSIGNED_NAME = r"([\w.-]{1,100})[\"']?\s{0,3}[=:]|--([\w-]{1,100})"
_REWRITES = (
    (r"\b[a-zA-Z][\w+.-]{0,20}://\S+", "<url>"),
    (r"[^\s=,;@/]{1,200}@(?!(?:euro|latin|cyrillic)$)[a-zA-Z0-9][\w.-]+", "<address>"),
    (r"\b(GPU|MIG)-(?:GPU-)?[0-9a-fA-F][0-9a-fA-F/-]*", r"<\1>"),
    (r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b", "<uuid>"),
)
_HOME = r"(?:/home|/Users|\b[A-Za-z]:\\Users)[/\\][^/\\\s:;,]+"
_MARK = r"<(?:url|address|uuid|name|withheld|GPU|MIG)>|\.\.\./|(?<![\w.])~(?![\w=])"
_FOLDERS = r"(?<![\w.>-])(?:~|[A-Za-z]:)?[/\\](?:[^\s/\\:;,=\"']+[/\\])+"


def is_redacted(value: str) -> bool:
    """Whether a recorded value is not the whole of the real one."""
    return value == WITHHELD or re.search(_MARK, value) is not None


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).upper())


def is_password_name(name: str) -> bool:
    """Under such a name, even a small number is a secret."""
    return re.search(_PASSWORD, re.sub(_NOT_SECRET, "_", name)) is not None


def is_secret_name(name: str) -> bool:
    """By whole words, so that TOKENIZERS_PARALLELISM is no secret."""
    words = words_of(re.sub(_NOT_SECRET, "_", name))
    is_secret = not _SECRET_WORDS.isdisjoint(words) or any(
        re.search(_SECRET_ENDING, w) for w in words
    )
    return is_secret or is_password_name(name)


def looks_random(text: str) -> bool:
    """Whether it holds a long word whose letters, capitals and digits alternate, as a key's do."""
    for word in re.findall(r"[A-Za-z0-9]{9,}", text):
        pieces = len(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", word))
        if pieces > 4 and len(word) / pieces < 3:
            return True
    return False


class Redactor:
    def __init__(self, host: Host | None = None) -> None:
        host = host or Host({})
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
        return self._names.sub("<name>", re.sub(_HOME, "~", self._homes.sub("~", text)))

    def text(self, text: str) -> str:
        """Without URLs, folders, UUIDs, or the names of this user and host."""
        text = text.encode("utf-8", "backslashreplace").decode()
        text = self._homes.sub("~", text)
        for pattern, replacement in _REWRITES:
            text = re.sub(pattern, replacement, text)
        text = re.sub(_TOKEN, "<withheld>", re.sub(_FOLDERS, ".../", re.sub(_HOME, "~", text)))
        return self._names.sub("<name>", text)

    def value(self, text: str) -> str:
        """Like ``text``, but withheld whole if any part of it looks like a credential."""
        names = (first or second for first, second in re.findall(_ASSIGNED_NAME, text[:2000]))
        if len(text) > 2000 or re.search(_TOKEN, text) or any(map(is_secret_name, names)):
            return WITHHELD
        kept = re.sub(_SERVER, "<address>", self.text(text))
        return WITHHELD if looks_random(kept) or re.search(_INTERNAL_HOST, kept) else kept

    def setting(self, name: str | Sequence[str], value: str) -> str:
        """An application's own setting, if it is known to be harmless. Folders are cut from it."""
        from .settings import is_harmless

        names = [name] if isinstance(name, str) else name
        # A revision looks like a key, and only its name tells them apart.
        kept = value if re.fullmatch("[0-9a-f]{7,64}", value) else self.value(value)
        is_whole_or_path = kept == value or "<" not in kept
        return kept if is_whole_or_path and is_harmless(names, kept) else WITHHELD

    def may_name(self, name: str) -> bool:
        """Whether a variable that no list names may be mentioned at all."""
        is_private = is_secret_name(name) or not _IDENTITY_WORDS.isdisjoint(words_of(name))
        return name.isascii() and len(name) < 200 and not is_private and self.text(name) == name


def _any_of(words: set[str], before: str, after: str) -> re.Pattern[str]:
    options = sorted((re.escape(word) for word in words if len(word) > 2), key=len, reverse=True)
    return re.compile(f"{before}(?:{'|'.join(options) or '(?!)'}){after}")


def _account(host: Host) -> str:
    """From the file, since a lookup through NSS may go over the network."""
    rows = (line.split(":") for line in (host.read("/etc/passwd") or "").splitlines())
    return next((row[0] for row in rows if row[2:3] == [str(os.getuid())]), "")
