"""Environment variables from another tool's report, which may hold anything."""

from __future__ import annotations

import re

from envdiff.model.fingerprint import UNREADABLE
from envdiff.readers.listing import Listing

# Importing torch or vLLM sets these, and a fact is the value as the process starts.
_SET_ON_IMPORT = (
    "CUDA_MODULE_LOADING",
    "NCCL_CUMEM_ENABLE",
    "PYTORCH_NVML_BASED_CUDA_CHECK",
    "TORCHINDUCTOR_CACHE_DIR",
    "TORCHINDUCTOR_COMPILE_THREADS",
)
_SETTING = re.compile(r"[\w.,:+=-]{0,100}")
_IDENTIFIER = re.compile(r"[A-Za-z0-9]{20}|(?:GPU|MIG)-|hf_|sk-")


def add_variables(listing: Listing, variables: dict[str, str]) -> None:
    """Keeps the names that a snapshot would, and only values that look like settings."""
    from envdiff.knowledge.variables import allow_list

    shapes = allow_list()
    for name, value in variables.items():
        if name in shapes and name not in _SET_ON_IMPORT:
            is_setting = _SETTING.fullmatch(value) and not _IDENTIFIER.search(value)
            is_shown = is_setting and shapes[name] not in ("withheld", "paths")
            listing.add(f"env.{name}", value if is_shown else UNREADABLE)
