"""Environment variables from another tool's report, which may hold anything."""

from __future__ import annotations

import re
from collections.abc import Sequence

from envdiff.agent.shared.redact import is_secret_name
from envdiff.knowledge.variables import allow_list
from envdiff.model.fingerprint import UNREADABLE
from envdiff.readers.listing import Listing

# Importing torch or vLLM sets these, and a fact is the value as the process starts.
_SET_ON_IMPORT = (
    "CUDA_MODULE_LOADING",
    "NCCL_CUMEM_ENABLE",
    "PYTORCH_NVML_BASED_CUDA_CHECK",
    "TORCHINDUCTOR_CACHE_DIR",
    "TORCHINDUCTOR_COMPILE_THREADS",
    "VLLM_WORKER_MULTIPROC_METHOD",
)
_SETTING = re.compile(r"(?:[\w.,:+=-]| (?=--)){0,200}")
_SWITCH = re.compile(r"|-?\d{1,4}(\.\d{1,4})?|true|false|yes|no|on|off", re.I)
_IDENTIFIER = re.compile(r"[A-Za-z0-9]{20}|(?:GPU|MIG)-|hf_|sk-|\d+\.\d+\.\d+\.\d+")


def add_variables(listing: Listing, variables: dict[str, str | None]) -> None:
    """Keeps the names that a snapshot would, and only values that look like settings."""
    shapes = allow_list()
    families = tuple(name[:-1] for name in shapes if name.endswith("*"))
    for name, value in variables.items():
        if name in _SET_ON_IMPORT:
            continue
        if name in shapes:
            is_setting = _SETTING.fullmatch(value or "") and not _IDENTIFIER.search(value or "")
            is_shown = is_setting and shapes[name] not in ("withheld", "paths")
        elif name.startswith(families) and not _is_private(name):
            is_shown = bool(_SWITCH.fullmatch(value or ""))
        else:
            continue
        listing.facts[f"env.{name}"] = value if is_shown or value is None else UNREADABLE


def _is_private(name: str) -> bool:
    return is_secret_name(name) or bool(
        re.search("_(?:HOST|ADDR|SERVICE|PORT|USER|UR[IL]|ID$)", name)
    )


def mark_complete(
    listing: Listing, listed: Sequence[str], families: Sequence[str], hidden: Sequence[str]
) -> None:
    """For a report that lists every variable of some families, but those with ``hidden`` words."""
    listing.complete |= {f"env.{family}*" for family in families}
    unlisted = [name for name in allow_list() if any(word in name for word in hidden)]
    for name in (*unlisted, *_SET_ON_IMPORT, *(n for n in listed if not _is_private(n))):
        if name.startswith(tuple(families)) and f"env.{name}" not in listing.facts:
            listing.unknown[f"env.{name}"] = "this report does not tell how the process started"
