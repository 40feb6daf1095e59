"""The one writer of the shell commands that make B like A.

Names and values may be a stranger's, and people paste what they are advised. So a function here
gives no command rather than one that could run code, or leave the environment broken.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from typing import Literal

from envdiff.agent.shared.redact import is_redacted
from envdiff.common.text import visible
from envdiff.knowledge.variables import variable

Installer = Literal["pip", "conda"]

_PACKAGE = re.compile(r"[A-Za-z0-9_][A-Za-z0-9._-]*")
_VERSION = re.compile(r"[0-9][A-Za-z0-9._+!]*")
_VERSION_AND_BUILD = re.compile(_VERSION.pattern + r"(=\w[\w.+]*)?", re.ASCII)
_VARIABLE = re.compile(r"[A-Za-z_]\w{0,199}", re.ASCII)

# What a value must match: by the variable's name, or else by its shape. None admits a path.
_SHAPES = {
    "text": r"(?!.*\.\.)[\w ,;:=+.^-]{0,300}",
    "devices": r"|-1|\d{1,3}(,\d{1,3})*",
    "family": r"(?i)|-?\d{1,4}(\.\d{1,4})?|true|false|yes|no|on|off",
}
_VALUES = {
    "TZ": r"|[A-Za-z][\w+,:.-]{0,40}(/[\w+-]{1,30}){0,2}",
    "GLIBC_TUNABLES": r"(glibc\.cpu\.\w{1,40}=[\w,-]{1,200}(:|$))*",
    "VLLM_ATTENTION_BACKEND": r"[A-Z0-9_]{0,40}",
    # Each of these names a module to import.
    **dict.fromkeys(
        ("KERAS_BACKEND", "DGLBACKEND", "DDE_BACKEND", "TENSORLY_BACKEND", "GEOMSTATS_BACKEND"),
        "|jax|numpy|openvino|tensorflow|torch|pytorch|mxnet|paddle|cupy|autograd",
    ),
    # Other flags of these name files, folders and compilers.
    **dict.fromkeys(
        ("XLA_FLAGS", "TF_XLA_FLAGS"),
        r"( *--(?!\w*(dump|dir|path|file|load|_to\b))\w{1,80}(=(true|false|-?\d{1,9}))?(?= |$))* *",
    ),
    **dict.fromkeys(
        ("PYTENSOR_FLAGS", "THEANO_FLAGS", "AESARA_FLAGS"),
        r"((floatX|mode|optimizer|cast_policy|openmp)=\w{1,30}(,|$))*",
    ),
}
# These change where code is found, and so may a member of a family with one of these words.
_NEVER = ("PYTHONNOUSERSITE", "PYTHONSAFEPATH")
_NEVER_WORDS = frozenset(
    """BIN CACHE CMD COMMAND CONFIG DIR DUMP EXE FILE FOLDER HOME INSECURE LIB LIBRARIES LIBRARY
    LOAD MODULE PATH PLUGIN PLUGINS PRELOAD REMOTE ROOT TRUST UNSAFE""".split()  # noqa: SIM905
)


def is_inert(name: str, value: str | None) -> bool:
    """Whether setting a variable so, or unsetting it, can't name a file or code to run."""
    known = variable(name) if _VARIABLE.fullmatch(name) and name not in _NEVER else None
    if known is None:
        return False
    if name in known.details["names"]:
        pattern = _VALUES.get(name) or _SHAPES.get(known.details.get("value", "text"))
    else:
        pattern = None if _NEVER_WORDS & set(name.upper().split("_")) else _SHAPES["family"]
    if pattern is None or value is None:
        return pattern is not None
    return not is_redacted(value) and re.fullmatch(pattern, value, re.ASCII) is not None


def set_variable(name: str, value: str | None) -> str | None:
    """``export`` or ``unset`` for a setting from a fingerprint, if it is known to be inert."""
    return export(name, value) if is_inert(name, value) else None


def export(name: str, value: str | None) -> str:
    """For a setting that envdiff chose itself, or that the user agreed to try."""
    name = shlex.quote(name)
    return f"unset {name}" if value is None else f"export {name}={shlex.quote(value)}"


def set_packages(
    versions: Mapping[str, str | None],
    installer: Installer = "pip",
    exact: bool = False,
    restored: Mapping[str, str] = {},
) -> list[str]:
    """Commands, in the order to run them, that install these versions; ``None`` removes.

    Removals come first, since two packages may own the same files, as xgboost and xgboost-cpu do.
    ``restored`` are pip's packages that stay, and are installed anew for that reason.
    ``exact`` keeps pip from taking 2.6.0+cpu for 2.6.0. A version for conda may end in ``=BUILD``.
    There is no command at all if one name or version is malformed.
    """
    valid = _VERSION_AND_BUILD if installer == "conda" else _VERSION
    for name, version in {**versions, **restored}.items():
        if not _PACKAGE.fullmatch(name) or not (version is None or valid.fullmatch(version)):
            return []
    equals = "=" if installer == "conda" else "===" if exact else "=="
    removed = [name for name, version in versions.items() if version is None]
    pins = [f"{name}{equals}{version}" for name, version in versions.items() if version]
    remove = ["conda", "remove"] if installer == "conda" else ["pip", "uninstall", "-y"]
    anew = [f"{name}{equals}{version}" for name, version in restored.items()]
    reinstall = ["pip", "install", "--force-reinstall", "--no-deps"]
    steps = ((remove, removed), ([installer, "install"], pins), (reinstall, anew))
    return [shlex.join([*program, *names]) for program, names in steps if names]


def limit_cpus(count: int) -> str:
    return f"taskset -c 0-{count - 1} COMMAND"


def comment(text: str) -> str:
    """A step that no command can take, on one line whatever the text holds."""
    return f"# {visible(text)}"
