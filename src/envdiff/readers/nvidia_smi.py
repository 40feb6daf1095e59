"""The table that ``nvidia-smi`` prints."""

from __future__ import annotations

import itertools
import re

from envdiff.readers import report
from envdiff.readers.listing import Listing, Reading
from envdiff.readers.machine import Cards, add_gpus
from envdiff.readers.pasted import Line
from envdiff.readers.vocabulary import by_pattern

HEADER = r"\| *NVIDIA-SMI "

_DEVICE = re.compile(r"\| ?\d+ ([^|]+?)(?: (?:On|Off|WDDM|TCC|MCDM|N/A))? ?\| ?(?:\w+:\w+:|N/A)")
_MEMORY = re.compile(r"MiB / ?(\d{1,9})MiB")


def read(lines: list[Line]) -> Reading:
    table = list(itertools.takewhile(lambda line: line.text.startswith(("|", "+-")), lines))
    rows = [" ".join(line.text[:300].split()) for line in table if line.text.startswith("|")]
    versions = report.facts_of(by_pattern("lines", lines[0], rows[0]))
    listing = Listing("nvidia-smi", versions.facts)
    models, sizes = [], []
    # MIG devices and processes follow in tables of their own, also led by a GPU's index.
    end = next((i for i, row in enumerate(rows) if re.match(r"\| ?(Processes|MIG dev)", row)), None)
    for row in rows[:end]:
        if device := _DEVICE.match(row):
            models.append(device[1])
        elif memory := _MEMORY.search(row):
            sizes.append(int(memory[1]) * 2**20)
    is_whole = end is not None or table[-1].text.startswith("+-")
    if any(model.endswith("...") for model in models):
        listing.unknown["gpu.model"] = "nvidia-smi cut the name short"
        if is_whole:
            listing.add("gpu.count", len(models))
    else:
        add_gpus(listing, [Cards(model, is_whole) for model in models])
    if sizes:
        listing.add("gpu.memory", min(sizes))
    return [listing], lines[len(table) :]
