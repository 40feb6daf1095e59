"""wandb-metadata.json. It also holds an e-mail address, a host and paths, which are not read."""

from __future__ import annotations

import re
from typing import Any

from envdiff.readers.listing import Listing, mapping, sequence
from envdiff.readers.machine import (
    Cards,
    add_gpus,
    add_python,
    add_system,
    add_text,
    forget_stale_libc,
)


def read(document: dict[str, Any]) -> Listing:
    listing = Listing("wandb-metadata")
    add_python(listing, document["python"])
    add_system(listing, document["os"])
    forget_stale_libc(listing)
    add_text(listing, "cuda.driver", document.get("cudaVersion"))
    add_text(listing, "cpu.model", mapping(document.get("apple")).get("name"))
    listed = document.get("gpu_nvidia") or document.get("gpu_devices")
    cards = [
        Cards(
            str(device["name"]), 1, _number(device.get("memoryTotal", device.get("memory_total")))
        )
        for device in map(mapping, sequence(listed))
        if "name" in device
    ]
    # Some releases write the model as a list in Go's style: "[Tesla T4, Tesla T4]".
    if not cards and isinstance(models := document.get("gpu"), str):
        cards = [Cards(model) for model in models.strip("[]").split(", ")]
    add_gpus(listing, cards)
    if count := _number(document.get("gpu_count")):
        listing.facts.setdefault("gpu.count", count)
    return listing


def _number(value: object) -> int:
    """Recent releases write large numbers as text."""
    return int(str(value)) if re.fullmatch(r"[0-9]{1,18}", str(value)) else 0
