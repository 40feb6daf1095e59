"""A snapshot is safe to publish."""

import json
import socket
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, make_environment, snapshot

from envdiff.agent.collectors import variables
from envdiff.agent.shared.host import Host
from envdiff.agent.shared.record import Record
from envdiff.knowledge.variables import allow_list

IDENTITY = {"USER": "jmarlowe", "HOME": "/srv/people/jm7", "HOSTNAME": "gpu-rack17"}


def recorded(**environ):
    record = Record()
    variables.collect(Host({"variables": allow_list()}, environ=IDENTITY | environ), record)
    return record


def test_nothing_private_reaches_the_file():
    python = make_environment("env", "six==1.16.0")
    origin = {
        "url": "https://bob:pw1@example.invalid/six?token=tok2",
        "vcs_info": {"commit_id": "a" * 40},
    }
    next(Path("env").rglob("six-*.dist-info")).joinpath("direct_url.json").write_text(
        json.dumps(origin)
    )
    variables = {
        **IDENTITY,
        "HF_TOKEN": "tok3",
        "VLLM_API_KEY": "1234",
        "NCCL_SOCKET_IFNAME": "tok4",
        "LD_LIBRARY_PATH": "/srv/people/jm7:/home/carol:/data/jmarlowe/lib",
        "XLA_FLAGS": "--xla_dump_to=/data/tok5/dump --xla_gpu_autotune_level=0",
        "CUDA_VISIBLE_DEVICES": "GPU-8f6d3c1a-1111-2222-3333-444455556666",
        "MY_PASSWORD": "tok6",
        "MY_INDEX": "https://bob:pw1@example.invalid/simple",
        "MKL_CBWR": "\udcff",
    }
    done = cli(
        "snapshot", "--python", python, "--env", "MY_PASSWORD", "--env", "MY_INDEX", env=variables
    )
    private = ["bob", "pw1", "jm7", "jmarlowe", "carol", "8f6d3c1a", "API_KEY", str(Path.cwd())]
    assert [
        text for text in [*private, *(f"tok{n}" for n in range(7))] if text in done.stdout
    ] == []
    assert f'"{socket.gethostname()}"' not in done.stdout
    facts = json.loads(done.stdout)["facts"]
    assert facts["env.XLA_FLAGS"] == "--xla_dump_to=.../dump --xla_gpu_autotune_level=0"
    assert (facts["env.MY_PASSWORD"], facts["build.six.commit"]) == ("unknown", "a" * 40)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CUBLAS_WORKSPACE_CONFIG", ":4096:8"),
        ("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2_Usable,-FMA_Usable"),
        ("LC_ALL", "de_DE.UTF-8@euro"),
        ("NPY_DISABLE_CPU_FEATURES", "AVX512F AVX512CD"),
        ("PYTORCH_CUDA_ALLOC_CONF", "expandable_segments:True"),
        ("TOKENIZERS_PARALLELISM", "false"),
        ("TZ", "America/Argentina/Buenos_Aires"),
        ("VLLM_SOMETHING_NEW", "1"),
    ],
)
def test_ordinary_values_are_kept(name, value):
    assert recorded(**{name: value}).facts[f"env.{name}"] == value


def test_a_family_is_complete_only_if_every_member_was_recorded():
    assert "env.VLLM_*" in recorded(VLLM_SOMETHING_NEW="text").complete
    assert "env.VLLM_*" not in recorded(VLLM_API_KEY="1").complete


def test_a_strangers_baseline_cannot_read_this_machines_variables():
    facts = {"env.DATABASE": "x", "env.MY_BATCH": "8"}
    Path("theirs.json").write_text(json.dumps({"format": 1, "facts": facts}))
    done = cli("compare", "theirs.json", "--all", env={"DATABASE": "tok7", "MY_BATCH": "16"})
    assert "tok7" not in done.stdout
    assert "env.MY_BATCH: 8 -> 16" in done.stdout


def test_well_over_a_hundred_variables_are_recorded_even_when_unset():
    facts = snapshot(env={"MKL_CBWR": None})["facts"]
    assert sum(key.startswith("env.") for key in facts) > 400
    assert facts["env.MKL_CBWR"] is None


@given(
    name=st.sampled_from([name.replace("*", "EXTRA") for name in allow_list()]),
    secret=st.text("qxzjQXZJ", min_size=14, max_size=30),
    shape=st.sampled_from(
        [
            "https://me:{}@example.invalid/x",
            "s3://bucket/key?sig={}",
            "--api-key={}",
            "--token {}",
            "a=1;password={}",
            "hf_{}",
            "/home/{}/lib",
            "{}@example.invalid",
            "me:{}@example.invalid:5432",
        ]
    ),
)
def test_no_planted_secret_survives(name, secret, shape):
    record = recorded(**{name: shape.format(secret), f"{name}_TOKEN": secret, "OTHER": secret})
    assert secret not in json.dumps(record.document())
