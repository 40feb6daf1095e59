"""NVIDIA's real binding, against a stand-in library, since the tests can't count on a GPU."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from run_support import recorded
from support import ROOT, assert_refused, cli, snapshot, uv

from envdiff.agent.collectors import gpu
from envdiff.agent.launch import process
from envdiff.agent.probes import battery
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record

GIB = 2**30
A100, T4 = "NVIDIA A100-SXM4-80GB", "Tesla T4"


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("cc"):
        pytest.skip("the stand-in for NVML needs Linux and a C compiler")
    folder = tmp_path_factory.mktemp("nvml")
    source = ROOT / "tests/stand_ins/nvml.c"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-o", folder / "libnvidia-ml.so.1", source], check=True
    )
    return lambda gpus, fault=None, visible=None: {
        "LD_LIBRARY_PATH": folder,
        "STAND_IN_GPUS": gpus,
        "STAND_IN_FAULT": fault,
        "CUDA_VISIBLE_DEVICES": visible,
    }


@pytest.mark.parametrize(
    ("gpus", "visible", "expected"),
    [
        (
            "AAAA",
            None,
            {"count": 4, "model": A100, "compute_capability": "8.0", "memory": 80 * GIB},
        ),
        ("TAT", None, {"count": 3, "model": f"{A100} + {T4}", "compute_capability": "7.5 + 8.0"}),
        ("AAAA", "1,3", {"count": 2, "driver": "535.104.05", "mig": None}),
        ("AAAA", "", {"count": 0, "model": None}),
        ("AAAA", "0,9,1", {"count": 1}),
        ("AT", "GPU-beef0002", {"count": 1, "model": T4}),
        ("A-A", None, {"count": 2}),
        ("U", None, {"model": "NVIDIA GB10", "memory": "unknown"}),
        ("M", None, {"count": 1, "mig": "1g.5gb", "memory": 5 * GIB}),
        ("AM", "MIG-beef0202-1111-2222-3333-444455556666", {"count": 1, "mig": "1g.5gb"}),
    ],
)
def test_gpus_as_the_job_sees_them(machine, gpus, visible, expected):
    document = snapshot(env=machine(gpus, visible=visible))
    assert {name: document["facts"][f"gpu.{name}"] for name in expected} == expected
    assert document["facts"]["cuda.driver"] == "12.2"
    assert not document["failed"]
    assert "beef" not in json.dumps(document["evidence"]) + str(document["facts"].values())


def test_an_index_among_mixed_cards_is_flagged(machine):
    warnings = snapshot(env=machine("AT", visible="0"))["evidence"]["warnings"]
    assert "gpu-order" in [warning["id"] for warning in warnings]


@pytest.mark.parametrize(
    ("gpus", "fault", "reason"),
    [
        ("A", "mismatch", "LibRmVersionMismatch"),
        ("A", "crash", "SIGSEGV"),
        ("A", "hang", "did not answer"),
        ("A!", None, "cannot reach GPU 1"),
    ],
)
def test_a_sick_driver_fails_only_its_own_facts(machine, gpus, fault, reason):
    patience = "5" if fault == "hang" else "60"
    done = cli(
        "snapshot", "-o", "sick.json", "--collector-timeout", patience, env=machine(gpus, fault)
    )
    document = json.loads(Path("sick.json").read_text())
    assert done.returncode == 0
    assert reason in document["failed"]["gpu.*"]
    assert reason in done.stderr
    assert "gpu.count" not in document["facts"]
    assert document["facts"]["package.numpy"]

    assert_refused(cli("compare", "sick.json", "sick.json"), "--allow-unknown 'gpu.*'")
    assert cli("compare", "sick.json", "sick.json", "--allow-unknown", "gpu.*").returncode == 0


def test_a_driver_that_is_not_loaded_is_a_finding_and_not_zero_gpus(machine):
    cli("snapshot", "-o", "well.json", env=machine("A"))
    cli("snapshot", "-o", "unloaded.json", env=machine("A", "unloaded"))
    done = cli("compare", "well.json", "unloaded.json", "--format", "json")
    assert json.loads(done.stdout)["differences"] == {
        "gpu.status": {"a": "ok", "b": "DriverNotLoaded"}
    }


def test_the_standalone_script_carries_the_binding(machine, monkeypatch):
    for name, value in machine("AA").items():
        monkeypatch.setenv(name, str(value)) if value else monkeypatch.delenv(name, raising=False)
    cli("standalone", "-o", "report.py")
    done = subprocess.run([sys.executable, "-S", "report.py"], capture_output=True, check=True)
    assert json.loads(done.stdout)["facts"]["gpu.count"] == 2


def test_nvml_has_as_long_as_the_collector(monkeypatch):
    waits = []
    monkeypatch.setattr(
        process, "ask_child", lambda _, wait: waits.append(wait) or process.Answer(0)
    )
    monkeypatch.setattr(gpu, "_may_have_nvml", lambda host: True)
    gpu.collect(Host({"timeout": 100}), Record())
    assert waits == [80]


@pytest.mark.slow
def test_an_installed_pynvml_does_not_replace_the_binding(machine):
    uv("pip", "install", "--python", sys.executable, "--target", "old", "pynvml==11.5.3")
    facts = snapshot(env={**machine("AA"), "PYTHONPATH": "old"})["facts"]
    assert (facts["gpu.count"], facts["gpu.model"]) == (2, A100)


def test_a_gpu_probe_that_varies_between_processes_is_no_fact(monkeypatch):
    """Stands in for autotuning, which needs a GPU: the third process picks another kernel."""
    kernels = iter("aab")

    def child(request, seconds):
        facts = {"probe.torch-gpu.sum": "v1:a", "probe.torch-gpu.matmul": f"v1:{next(kernels)}"}
        answer = process.Answer(seconds)
        answer.messages, answer.ended = [{"facts": facts, "samples": facts}], True
        return answer

    monkeypatch.setattr(process, "ask_child", child)
    monkeypatch.setattr(battery, "_is_installed", lambda *_: True)
    record = battery.run(Host({"probe_gpu": True, "probe_libraries": ["torch-gpu"]}), [].append)
    assert record.facts == {"probe.torch-gpu.sum": "v1:a"}
    assert record.evidence["probes"]["unrepeatable"] == ["probe.torch-gpu.matmul"]


def test_torchs_attention_accumulation_and_onednn_switches(torch_python):
    source = """
        import torch
        torch.backends.cuda.enable_cudnn_sdp(False)
        torch.backends.cuda.enable_math_sdp(False)
        torch.backends.cuda.matmul.allow_fp16_accumulation = True
        torch.backends.mkldnn.conv.fp32_precision = "tf32"
        torch.backends.mkldnn.rnn.fp32_precision = "bf16"
    """
    expected = {
        "cudnn_attention": False,
        "math_attention": False,
        "fp16_accumulation": True,
        "onednn_conv_precision": "tf32",
        "onednn_rnn_precision": "bf16",
    }
    facts = recorded(source, torch_python).facts
    assert {name: facts[f"runtime.torch.{name}"] for name in expected} == expected
