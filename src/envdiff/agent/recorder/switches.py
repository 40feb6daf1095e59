"""The switches that change arithmetic, as the job left them. Reading one starts no GPU."""

from __future__ import annotations

import sys

from ..probes.blas import loaded_blas
from .hooks import attempt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# For each module, a fact's name and the attribute that holds it, or the function that gives it.
SWITCHES = {
    "torch": {
        "matmul_precision": "get_float32_matmul_precision",
        "tf32_matmul": "backends.cuda.matmul.allow_tf32",
        "tf32_cudnn": "backends.cudnn.allow_tf32",
        "fp16_reduction": "backends.cuda.matmul.allow_fp16_reduced_precision_reduction",
        "bf16_reduction": "backends.cuda.matmul.allow_bf16_reduced_precision_reduction",
        "deterministic": "are_deterministic_algorithms_enabled",
        "cudnn_enabled": "backends.cudnn.enabled",
        "cudnn_benchmark": "backends.cudnn.benchmark",
        "cudnn_deterministic": "backends.cudnn.deterministic",
        "onednn_enabled": "backends.mkldnn.enabled",
        "onednn_precision": "backends.mkldnn.matmul.fp32_precision",
        "onednn_conv_precision": "backends.mkldnn.conv.fp32_precision",
        "onednn_rnn_precision": "backends.mkldnn.rnn.fp32_precision",
        "cudnn_rnn_precision": "backends.cudnn.rnn.fp32_precision",
        "fp16_accumulation": "backends.cuda.matmul.allow_fp16_accumulation",
        "cudnn_attention": "backends.cuda.cudnn_sdp_enabled",
        "math_attention": "backends.cuda.math_sdp_enabled",
        "attention_reduction": "backends.cuda.fp16_bf16_reduction_math_sdp_allowed",
        "flash_attention": "backends.cuda.flash_sdp_enabled",
        "efficient_attention": "backends.cuda.mem_efficient_sdp_enabled",
        "default_dtype": "get_default_dtype",
        "threads": "get_num_threads",
        "cpu_capability": "backends.cpu.get_cpu_capability",
    },
    "tensorflow": {
        "tf32": "config.experimental.tensor_float_32_execution_enabled",
        "threads": "config.threading.get_intra_op_parallelism_threads",
    },
    "tensorflow.python.framework.config": {"deterministic": "is_op_determinism_enabled"},
    "keras": {"default_dtype": "backend.floatx"},
    "jax": {
        "x64": "config.jax_enable_x64",
        "matmul_precision": "config.jax_default_matmul_precision",
        "prng": "config.jax_default_prng_impl",
        "threefry_partitionable": "config.jax_threefry_partitionable",
    },
}
# torch refuses to answer through its old switches once a job has used those of 2.9.
_FALLBACKS: dict[str, Callable[[Any], object]] = {
    "torch.tf32_matmul": lambda torch: torch.backends.cuda.matmul.fp32_precision == "tf32",
    "torch.tf32_cudnn": lambda torch: torch.backends.cudnn.conv.fp32_precision == "tf32",
}


def read_switches() -> dict[str, object]:
    half_of_smallest = sys.float_info.min / 2
    facts: dict[str, object] = {"runtime.flush_to_zero": half_of_smallest == 0}
    for name, answer in zip(("kernel", "threads"), attempt(loaded_blas) or ()):
        if answer:
            facts[f"runtime.blas.{name}"] = answer
    for module, switches in SWITCHES.items():
        for switch, path in switches.items() if module in sys.modules else ():
            name = f"{module.partition('.')[0]}.{switch}"
            value = attempt(_read, sys.modules[module], path)
            if value is None and name in _FALLBACKS:
                value = attempt(_FALLBACKS[name], sys.modules[module])
            if value is not None:
                facts[f"runtime.{name}"] = value
    return facts


def _read(value: Any, path: str) -> object:
    for name in path.split("."):
        value = getattr(value, name)
    value = value() if callable(value) else value
    if type(value) in (bool, int):
        return value
    return "default" if value is None else str(value).replace("torch.", "")


def uses_gpu() -> bool:
    return bool(attempt(lambda: sys.modules["torch"].cuda.is_initialized()))
