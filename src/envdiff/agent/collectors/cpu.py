"""The processor, and how much of it this process may use."""

from __future__ import annotations

import os
import sys

from ..shared.host import Host
from ..shared.names import architecture, simd_level
from ..shared.record import Record
from . import NOT_READABLE

# Only the flags that select other arithmetic; the rest change with every microcode update.
_ARITHMETIC_FLAGS = frozenset(
    """amx_bf16 amx_fp16 amx_int8 asimddp asimdhp avx avx2 avx512_bf16 avx512_fp16 avx512_vnni
    avx512bw avx512dq avx512f avx512vl avx_vnni bf16 f16c fma fma4 i8mm sme sve
    sve2""".split()  # noqa: SIM905
)
_VENDORS = {
    "GenuineIntel": "intel",
    "AuthenticAMD": "amd",
    "0x41": "arm",
    "0x43": "cavium",
    "0x46": "fujitsu",
    "0x48": "hisilicon",
    "0x4e": "nvidia",
    "0x51": "qualcomm",
    "0x61": "apple",
    "0x6d": "microsoft",
    "0xc0": "ampere",
}
# Each implementer's parts, as lscpu names them.
_ARM_PARTS = {
    "0x41": """d03:Cortex-A53 d04:Cortex-A35 d05:Cortex-A55 d07:Cortex-A57 d08:Cortex-A72
        d09:Cortex-A73 d0a:Cortex-A75 d0b:Cortex-A76 d0c:Neoverse-N1 d0d:Cortex-A77 d40:Neoverse-V1
        d41:Cortex-A78 d42:Cortex-A78AE d44:Cortex-X1 d46:Cortex-A510 d47:Cortex-A710 d48:Cortex-X2
        d49:Neoverse-N2 d4b:Cortex-A78C d4d:Cortex-A715 d4e:Cortex-X3 d4f:Neoverse-V2
        d80:Cortex-A520 d81:Cortex-A720 d82:Cortex-X4 d83:Neoverse-V3AE d84:Neoverse-V3
        d85:Cortex-X925 d87:Cortex-A725 d8e:Neoverse-N3""",
    "0x43": "0af:ThunderX2-99xx",
    "0x46": "001:A64FX",
    "0x48": "d01:Kunpeng-920",
    "0x4e": "004:Carmel",
    "0x61": "022:Icestorm-M1 023:Firestorm-M1",
    "0x6d": "d49:Azure-Cobalt-100",
    "0xc0": "ac3:Ampere-1 ac4:Ampere-1a",
}


def collect(host: Host, record: Record) -> None:
    describe = {"darwin": _describe_mac, "win32": _describe_windows}.get(host.platform, _describe)
    model, vendor, flags = describe(host)
    machine = os.uname().machine if hasattr(os, "uname") else None
    arch = architecture(machine or host.environ.get("PROCESSOR_ARCHITECTURE", ""))
    features = " ".join(sorted(flags & _ARITHMETIC_FLAGS)) if flags else None
    record.put("cpu.arch", arch or None, NOT_READABLE)
    record.put("cpu.model", " ".join(model.split()) or None, NOT_READABLE)
    record.put("cpu.vendor", _VENDORS.get(vendor, vendor.lower()) or None, NOT_READABLE)
    record.put("cpu.simd", simd_level(flags), NOT_READABLE)
    record.put("cpu.features", features, NOT_READABLE)
    record.put("cpu.count", usable_cpus(host), NOT_READABLE)
    record.put("cpu.physical_cores", physical_cores(host), NOT_READABLE)
    record.put("cpu.host_count", len(online_cpus(host)) or os.cpu_count(), NOT_READABLE)


def parse_cpu_list(text: str) -> set[int]:
    spans = [part.split("-") for part in text.split(",") if part]
    return {cpu for span in spans for cpu in range(int(span[0]), int(span[-1]) + 1)}


def online_cpus(host: Host) -> set[int]:
    return parse_cpu_list(host.read("/sys/devices/system/cpu/online") or "")


def _affinity(host: Host) -> set[int]:
    allowed = parse_cpu_list(
        host.fields(f"{host.process}/status", ":").get("Cpus_allowed_list", "")
    )
    # The mask may name processors that are offline, or could only be plugged in later.
    return allowed & online_cpus(host) or allowed


def usable_cpus(host: Host) -> int | None:
    return len(_affinity(host)) or os.cpu_count()


def physical_cores(host: Host) -> int | None:
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    cores = {host.read(siblings.format(cpu)) for cpu in _affinity(host)}
    return None if None in cores else len(cores) or None


def _describe(host: Host) -> tuple[str, str, set[str]]:
    """Across all cores, which may be of several kinds."""
    seen: dict[str, set[str]] = {}
    for line in set((host.read("/proc/cpuinfo") or "").splitlines()):
        name, _, value = line.partition(":")
        seen.setdefault(name.strip(), set()).add(value.strip())
    vendor = min(seen.get("vendor_id") or seen.get("CPU implementer") or {""})
    names = dict(f"0x{pair}".split(":") for pair in _ARM_PARTS.get(vendor, "").split())
    models = {names.get(part, f"ARM {vendor}/{part}") for part in seen.get("CPU part", ())}
    flags = [set(line.split()) for line in seen.get("flags") or seen.get("Features") or {""}]
    model = " + ".join(sorted(models or seen.get("model name") or seen.get("cpu") or ()))
    return model, vendor, set.intersection(*flags)


def _describe_mac(host: Host) -> tuple[str, str, set[str]]:
    def sysctl(name: str) -> str:
        return host.command(["/usr/sbin/sysctl", "-n", name]) or ""

    model = sysctl("machdep.cpu.brand_string")
    if sysctl("sysctl.proc_translated") == "1":
        return f"{model} (Rosetta)", "apple", set()
    if model.startswith("Apple"):
        return model, "apple", {"neon"}
    flags = f"{sysctl('machdep.cpu.features')} {sysctl('machdep.cpu.leaf7_features')}"
    flags = flags.lower().replace("avx1.0", "avx").replace(".", "_")
    return model, sysctl("machdep.cpu.vendor"), set(flags.split())


def _describe_windows(host: Host) -> tuple[str, str, set[str]]:
    if sys.platform != "win32":
        return "", "", set()
    import winreg

    path = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"
    with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key:
        model = winreg.QueryValueEx(key, "ProcessorNameString")[0]
        return model, winreg.QueryValueEx(key, "VendorIdentifier")[0], set()
