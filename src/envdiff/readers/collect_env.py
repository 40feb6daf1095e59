"""PyTorch's ``collect_env`` report, and vLLM's, which extends it."""

from __future__ import annotations

import re
from collections.abc import Callable

from envdiff.agent.shared.names import simd_level
from envdiff.readers import conda
from envdiff.readers.listing import VERSION, Listing
from envdiff.readers.machine import (
    add_gpus,
    add_libc,
    add_machine,
    add_os_release,
    add_platform,
    add_python,
    add_text,
)
from envdiff.readers.pasted import Line
from envdiff.readers.pip import read_bare_rows
from envdiff.readers.requirements import parse_requirement
from envdiff.readers.variables import add_variables

HEADER = r"Collecting environment information|System Info$|PyTorch [Vv]ersion\s*:"

_VERSIONS = {
    "pytorch version": "package.torch",
    "vllm version": "package.vllm",
    "cuda used to build pytorch": "cuda.runtime",
    "nvidia driver version": "gpu.driver",
}
_SIGNATURES = ("is debug build", "is cuda available", "gcc version", "cuda used to build pytorch")
_VENDORS = {"GenuineIntel": "intel", "AuthenticAMD": "amd"}
_TAGGED = re.compile(r"\[(pip3?|uv|conda)\] ?(.*)")
_GPU = re.compile(r"GPU \d+: ([^#]{1,200}?)(?: \(UUID.*)?$")
_TOPOLOGY = re.compile(r"(?:GPU|NIC)[\d\[]|=+|\S+ += |Legend:|NIC Legend:|Could not collect")
_VARIABLE = re.compile(r"([A-Z][A-Z0-9_]{1,99})=(.*)")


def read(lines: list[Line]) -> tuple[Listing | None, list[Line]]:
    fields: dict[str, str] = {}
    tagged: dict[bool, list[str]] = {True: [], False: []}
    variables: dict[str, str] = {}
    gpus = []
    end = 0
    for index, line in enumerate(lines):
        label, colon, value = (part.strip() for part in line.text[:5000].partition(":"))
        label = label.lower()
        if tag := _TAGGED.match(line.text):
            tagged[tag[1] == "conda"].append(tag[2])
        elif gpu := _GPU.match(value if label.startswith("gpu models") else line.text):
            gpus.append(gpu[1].strip())
        elif (variable := _VARIABLE.fullmatch(line.text)) and "vllm version" in fields:
            variables[variable[1]] = variable[2]
        elif "gpu topology" in fields and _TOPOLOGY.match(line.text):
            pass
        elif label == "cpu" and not value and index + 1 < len(lines):
            # macOS gives only the chip's name.
            fields["cpu"] = lines[index + 1].text
        elif re.match("(Name|Manufacturer)=", line.text):
            label, _, value = line.text.partition("=")
            fields.setdefault(label.lower(), value)
        elif colon:
            fields.setdefault(label, value)
            if label not in (*_VERSIONS, *_SIGNATURES, "flags", "python platform", "gpu topology"):
                continue
        else:
            continue
        end = index + 1
    if not any(label in fields for label in _SIGNATURES) and not tagged[False]:
        return None, lines

    listing = Listing("vllm-env" if "vllm version" in fields else "torch-env")
    listing.unknown["package.*"] = "this report lists only the packages that match its keywords"
    for label, key in _VERSIONS.items():
        if version := re.match(VERSION, fields.get(label, "")):
            listing.add(key, version[0])
    _add_packages(listing, tagged[False], tagged[True])
    _add_machine(listing, fields)
    _add_gpus(listing, gpus, fields.get("gpu models and configuration", ""))
    _add_cudnn(listing, lines[:end])
    if toolkit := re.match(r"\d+\.\d+", fields.get("cuda runtime version", "")):
        listing.add("cuda.toolkit", toolkit[0])
    if variables:
        add_variables(listing, variables)
    return listing, lines[end:]


def _add_packages(listing: Listing, pip_lines: list[str], conda_lines: list[str]) -> None:
    """The header is what was imported. ``[pip3]`` comes next; ``[conda]`` may be another's."""
    found = {f"package.{r.name}": r.version for r in map(parse_requirement, pip_lines) if r}
    legacy, _ = read_bare_rows([Line(0, text, 0) for text in pip_lines])
    for key, version in ({**legacy.facts} if legacy else {**found}).items():
        if not _agree(listing.facts.setdefault(key, version), version):
            message = f"{key} is {listing.facts[key]} as imported, but pip lists {version}"
            listing.warnings.append({"id": "listing-conflict", "message": message})
    from_conda = conda.facts_of(filter(None, map(conda.parse_row, conda_lines)))
    shared = [key for key in from_conda if key in listing.facts]
    if "package.torch" in shared and all(_agree(listing.facts[k], from_conda[k]) for k in shared):
        listing.facts = {**from_conda, **listing.facts}
    elif shared:
        message = "the [conda] lines seem to describe another environment, and were left out"
        listing.warnings.append({"id": "listing-conflict", "message": message})


def _agree(one: object, other: object) -> bool:
    return str(one).partition("+")[0] == str(other).partition("+")[0]


def _add_machine(listing: Listing, fields: dict[str, str]) -> None:
    steps: dict[str, Callable[[Listing, str], None]] = {
        "python version": add_python,
        "python platform": lambda into, text: add_platform(into, text.partition("-with-")[0]),
        "libc version": add_libc,
        "os": add_os_release,
    }
    for label, add in steps.items():
        if label in fields:
            add(listing, fields[label])
    # The report asks Python, and an early one gives the glibc that it was built against.
    if not re.match(r"3\.([89]|\d\d)", str(listing.facts.get("python.version"))):
        listing.facts.pop("libc.version", None)
    if "cpu.arch" not in listing.facts:
        add_machine(listing, machine=fields.get("architecture"))
    chip = fields.get("cpu", "")
    model = chip if chip.startswith(("Apple", "Intel")) else None
    add_text(listing, "cpu.model", fields.get("model name") or fields.get("name") or model)
    vendor = fields.get("vendor id") or fields.get("manufacturer", "")
    add_text(listing, "cpu.vendor", _VENDORS.get(vendor))
    if re.fullmatch("[0-9]{1,6}", fields.get("cpu(s)", "")):
        listing.add("cpu.host_count", int(fields["cpu(s)"]))
    # A short list was trimmed by whoever pasted it.
    if len(flags := set(fields.get("flags", "").split())) > 8 and "..." not in fields["flags"]:
        add_text(listing, "cpu.simd", simd_level(flags))


def _add_gpus(listing: Listing, numbered: list[str], inline: str) -> None:
    if numbered:
        add_gpus(listing, numbered)
    elif inline and not inline.startswith(("No CUDA", "Could not", "N/A", "None")):
        # ROCm names one device, however many there are.
        add_gpus(listing, [inline], counted=False)


def _add_cudnn(listing: Listing, lines: list[Line]) -> None:
    """The report's own line is the system's copy, which only a build from source loads."""
    wheels = {v for key, v in listing.facts.items() if key.startswith("package.nvidia-cudnn-cu")}
    texts = [str(version) for version in wheels]
    if not wheels and "a0+" in str(listing.facts.get("package.torch")):
        texts = [line.text.partition("libcudnn.so.")[2] for line in lines]
    versions = {match[0] for text in texts if (match := re.match(r"\d+\.\d+\.\d+", text))}
    if len(versions) == 1 and "cuda.runtime" in listing.facts:
        listing.add("cuda.cudnn", versions.pop())
