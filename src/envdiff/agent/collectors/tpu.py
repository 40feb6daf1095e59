"""TPUs, from the PCI bus and variables. The cloud's metadata server is never asked."""

from __future__ import annotations

import re

from ..shared.host import Host
from ..shared.record import Record

_PCI = "/sys/bus/pci/devices"
_GOOGLE = "0x1ae0"
_MODELS = {
    "0x0027": "v3",
    "0x005e": "v4",
    "0x0062": "v5p",
    "0x0063": "v5e",
    "0x006f": "v6e",
    "0x0076": "7x",
}


def collect(host: Host, record: Record) -> None:
    slots = [slot for slot in host.listdir(_PCI) if host.read(f"{_PCI}/{slot}/vendor") == _GOOGLE]
    chips = list(filter(None, (_MODELS.get(host.read(f"{_PCI}/{s}/device") or "") for s in slots)))
    declared = re.match(r"v\d[a-z]*", host.environ.get("TPU_ACCELERATOR_TYPE", ""))
    record.facts["tpu.model"] = " + ".join(sorted(set(chips))) or (declared and declared[0])
    record.facts["tpu.count"] = "unknown" if declared and not chips else len(chips)
