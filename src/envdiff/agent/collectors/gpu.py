"""The GPUs that the job would see."""

from __future__ import annotations

import re
from typing import Any, Dict

from ..shared.host import Host
from ..shared.record import Record
from . import LIBRARY_FOLDERS
from .cuda import packed_version

Device = Dict[str, Any]

_NVML = "libnvidia-ml.so.1"
_KFD_NODES = "/sys/class/kfd/kfd/topology/nodes"
# Each chip's GPU, as CUDA names it.
_TEGRAS = {
    "210": ("NVIDIA Tegra X1", "5.3"),
    "186": ("NVIDIA Tegra X2", "6.2"),
    "194": ("Xavier", "7.2"),
    "234": ("Orin", "8.7"),
    "264": ("NVIDIA Thor", "11.0"),
}
_FIELDS = ("model", "compute_capability", "memory", "mig")
# Before this driver, a CUDA process saw one MIG instance however many there were.
_SEVERAL_MIG_INSTANCES_FROM = 570


def collect(host: Host, record: Record) -> None:
    record.facts.update({"gpu.status": "ok", "gpu.driver": None, "cuda.driver": None})
    for vendor, find in (
        ("nvidia", _nvidia),
        ("nvidia", _jetson),
        ("amd", _amd),
        ("intel", _intel),
        ("apple", _apple),
    ):
        devices = find(host, record)
        if devices is None:
            return
        if devices:
            _summarize(record, vendor, devices)
            return
    record.facts.update(dict.fromkeys(f"gpu.{field}" for field in ("vendor", *_FIELDS)))
    record.facts["gpu.count"] = 0


def _summarize(record: Record, vendor: str, devices: list[Device]) -> None:
    """As a set, since the order of devices can change at a reboot."""
    record.facts.update({"gpu.vendor": vendor, "gpu.count": len(devices)})
    for field in _FIELDS:
        values = {device[field] for device in devices if field in device}
        if None in values:
            record.facts[f"gpu.{field}"] = "unknown"
        elif field == "memory" and values:
            record.facts["gpu.memory"] = min(values)
        else:
            record.facts[f"gpu.{field}"] = " + ".join(sorted(values)) or None


def _select(devices: list[Device], setting: str | None) -> list[Device]:
    """CUDA's rules: unset means all, and the list ends at the first entry that names nothing."""
    if setting is None:
        return devices
    by_uuid = devices + [instance for device in devices for instance in _instances(device)]
    chosen: list[Device] = []
    for entry in (part.strip() for part in setting.split(",")):
        if entry.isdigit():
            named = devices[int(entry) : int(entry) + 1]
        else:
            named = [d for d in by_uuid if len(entry) > 4 and d.get("uuid", "").startswith(entry)]
        if len(named) != 1:
            break
        if any(named[0] is device for device in chosen):
            return []
        chosen += named
    return chosen


def _instances(device: Device) -> list[Device]:
    """A MIG instance is its parent's model, with a profile and memory of its own."""
    return [
        {
            **device,
            "uuid": instance["uuid"],
            "memory": instance["memory"],
            "mig": (instance["model"] or "").partition("MIG ")[2] or None,
            "instances": [],
        }
        for instance in device.get("instances", ())
    ]


def _may_have_nvml(host: Host) -> bool:
    """Spares machines without a driver the cost of a child."""
    if host.platform == "win32":
        return host.exists(host.environ.get("WINDIR", "C:/Windows") + "/System32/nvml.dll")
    folders = [*host.paths_in("LD_LIBRARY_PATH"), *LIBRARY_FOLDERS, "/usr/lib/wsl/lib"]
    return (
        any(host.exists(f"{folder}/{_NVML}") for folder in folders)
        or _NVML.encode() in (host.read_bytes("/etc/ld.so.cache") or b"")
        or host.exists("/dev/nvidiactl")
    )


def _nvidia(host: Host, record: Record) -> list[Device] | None:
    """None if there may be GPUs that could not be read."""
    if not _may_have_nvml(host):
        return []
    from ..launch import process

    # A little less than the collector has, so that what NVML did say is kept.
    answer = process.ask_child({"task": "collectors.nvml"}, host.request["timeout"] * 0.8)
    said = {key: value for message in answer.messages for key, value in message.items()}
    error, trouble = said.get("init_error"), answer.trouble()
    if (error == "LibraryNotFound" and not host.exists("/dev/nvidiactl")) or (
        error and _tegra(host)
    ):
        return []
    module = re.search(r" (\d+\.\d[\d.]*) ", host.read("/proc/driver/nvidia/version") or "")
    record.facts["gpu.driver"] = said.get("driver") or (module[1] if module else "unknown")
    record.facts["cuda.driver"] = packed_version(said["cuda"]) if said.get("cuda") else "unknown"
    if "lost" in said:
        trouble = trouble or f"cannot reach GPU {said['lost']}"
    if error or trouble:
        record.facts = {k: v for k, v in record.facts.items() if v not in ("unknown", "ok")}
        reason = f"NVML could not start: {error}" if error else f"NVML {trouble}"
        # CUDA images carry the library onto machines that never had a GPU: no collector broke.
        gaps = record.unknown if error == "DriverNotLoaded" else record.failed
        gaps["gpu.*"] = reason
        if error:
            record.facts["gpu.status"] = error
        return None

    devices = [message["device"] for message in answer.messages if "device" in message]
    setting = host.environ.get("CUDA_VISIBLE_DEVICES")
    visible = _select(devices, setting)
    mixed = len({device["model"] for device in devices}) > 1
    by_index = re.match(r"\d", setting or "") and 0 < len(visible) < len(devices)
    if mixed and by_index and host.environ.get("CUDA_DEVICE_ORDER") != "PCI_BUS_ID":
        record.warn(
            "gpu-order",
            "CUDA numbers mixed GPUs fastest first, so CUDA_VISIBLE_DEVICES may select other "
            "models than those recorded; set CUDA_DEVICE_ORDER=PCI_BUS_ID",
        )
    slices = [part for d in visible for part in ([d] if "mig" in d else _instances(d))]
    major = str(said["driver"]).partition(".")[0]
    one_only = major.isdigit() and int(major) < _SEVERAL_MIG_INSTANCES_FROM
    return (slices[:1] if one_only else slices) or visible


def _tegra(host: Host) -> str | None:
    """The chip's number. A container hides the device tree, but is given the release file."""
    chip = re.search(r"nvidia,tegra(\d+)", host.read("/proc/device-tree/compatible") or "")
    return chip[1] if chip else "unknown" if host.exists("/etc/nv_tegra_release") else None


def _jetson(host: Host, record: Record) -> list[Device]:
    """Before JetPack 6 it has no NVML. Its driver is part of the system's release."""
    if not (chip := _tegra(host)):
        return []
    release = re.search(r"R(\d+) .*REVISION: ([\d.]+)", host.read("/etc/nv_tegra_release") or "")
    if record.facts["gpu.driver"] is None:
        record.facts["gpu.driver"] = f"{release[1]}.{release[2]}" if release else "unknown"
        record.facts["cuda.driver"] = "unknown"
    model, capability = _TEGRAS.get(chip, (None, None))
    device = {"model": model, "compute_capability": capability, "memory": None}
    return _select([device], host.environ.get("CUDA_VISIBLE_DEVICES"))


def _amd(host: Host, record: Record) -> list[Device]:
    devices = []
    for node in sorted(filter(str.isdigit, host.listdir(_KFD_NODES)), key=int):
        fields = host.fields(f"{_KFD_NODES}/{node}/properties", None)
        render = f"renderD{fields.get('drm_render_minor')}"
        # A CPU is a node too, and a container sees nodes whose devices it was not given.
        if fields.get("simd_count", "0") == "0" or not host.exists(f"/dev/dri/{render}"):
            continue
        target = int(fields.get("gfx_target_version", "0"))
        isa = f"gfx{target // 10000}{target // 100 % 100:x}{target % 100:x}" if target else None
        size = host.fields(f"{_KFD_NODES}/{node}/mem_banks/0/properties", None).get("size_in_bytes")
        devices.append(
            {
                "model": host.read(f"/sys/class/drm/{render}/device/product_name") or isa,
                "compute_capability": isa,
                "memory": int(size) if size else None,
                "uuid": f"GPU-{int(fields.get('unique_id', '0')):016x}",
            }
        )
    if devices:
        record.facts["gpu.driver"] = host.read("/sys/module/amdgpu/version") or "unknown"
    variable = host.environ.get
    devices = _select(devices, variable("ROCR_VISIBLE_DEVICES"))
    return _select(devices, variable("HIP_VISIBLE_DEVICES", variable("CUDA_VISIBLE_DEVICES")))


def _intel(host: Host, record: Record) -> list[Device]:
    """Cards only: most laptops have a GPU in the processor, and few jobs compute on it."""
    devices = []
    for node in host.listdir("/dev/dri"):
        fields = host.fields(f"/sys/class/drm/{node}/device/uevent", "=")
        is_card = fields.get("DRIVER") in ("i915", "xe") and node.startswith("renderD")
        if is_card and not fields.get("PCI_SLOT_NAME", "").startswith("0000:00:02."):
            # The kernel gives no name, so the chip's PCI id tells cards apart.
            chip = fields.get("PCI_ID")
            devices.append({"model": None, "compute_capability": chip, "memory": None})
            record.facts["gpu.driver"] = fields["DRIVER"]
    return devices


def _apple(host: Host, record: Record) -> list[Device]:
    if host.platform != "darwin":
        return []
    chip = host.command(["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"]) or ""
    return [{"model": chip, "memory": None}] if chip.startswith("Apple") else []
