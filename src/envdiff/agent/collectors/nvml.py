"""The NVML task. It runs in a child, since a sick driver can hang or crash its caller."""

from __future__ import annotations

import contextlib
import importlib
from typing import Any, Callable


def main(request: dict[str, Any], emit: Callable[[dict[str, Any]], None]) -> None:
    nvml = importlib.import_module(".nvml_binding", __package__)
    try:
        nvml.nvmlInit()
    except nvml.NVMLError as error:
        emit({"init_error": type(error).__name__.partition("_")[2] or f"code {error.value}"})
        return
    emit(
        {
            "driver": _ask(nvml.nvmlSystemGetDriverVersion),
            "cuda": _ask(nvml.nvmlSystemGetCudaDriverVersion)
            or _ask(nvml.nvmlSystemGetCudaDriverVersion_v2),
        }
    )
    for index in range(nvml.nvmlDeviceGetCount()):
        try:
            handle = nvml.nvmlDeviceGetHandleByIndex(index)
        except nvml.NVMLError as error:
            # The count includes devices that this process may not open; CUDA skips those too.
            if error.value != nvml.NVML_ERROR_NO_PERMISSION:
                emit({"lost": index})
            continue
        instances = [_describe(nvml, instance) for instance in _mig_instances(nvml, handle)]
        emit({"device": {**_describe(nvml, handle), "instances": instances}})


def _ask(function: Callable[..., Any], *arguments: object) -> Any:
    """Any field can fail by itself: unsupported, missing from this driver, or undecodable."""
    with contextlib.suppress(Exception):
        return function(*arguments)
    return None


def _describe(nvml: Any, handle: object) -> dict[str, Any]:
    capability = _ask(nvml.nvmlDeviceGetCudaComputeCapability, handle)
    memory = _ask(nvml.nvmlDeviceGetMemoryInfo, handle)
    return {
        "model": _ask(nvml.nvmlDeviceGetName, handle),
        "uuid": _ask(nvml.nvmlDeviceGetUUID, handle) or "",
        "compute_capability": "{}.{}".format(*capability) if capability else None,
        "memory": (memory.total or None) if memory else None,
    }


def _mig_instances(nvml: Any, handle: object) -> list[object]:
    mode = _ask(nvml.nvmlDeviceGetMigMode, handle)
    if not mode or mode[0] != nvml.NVML_DEVICE_MIG_ENABLE:
        return []
    slots = range(_ask(nvml.nvmlDeviceGetMaxMigDeviceCount, handle) or 0)
    instances = (_ask(nvml.nvmlDeviceGetMigDeviceHandleByIndex, handle, slot) for slot in slots)
    return [instance for instance in instances if instance is not None]
