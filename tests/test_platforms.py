"""envdiff itself, on ARM Linux under qemu and on Windows' Python under wine."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT, uv

pytestmark = pytest.mark.slow

# numpy 2 calls C functions that wine 8 lacks.
DEPENDENCIES = ("click", "jinja2", "nvidia-ml-py", "packaging", "pyyaml", "rich", "numpy==1.26.4")
DEBIAN_LIBRARIES = (
    *("libc6", "libgcc-s1", "libstdc++6", "zlib1g", "libexpat1", "libssl3", "libffi8"),
    *("libbz2-1.0", "liblzma5"),
)
DEBIAN_PYTHON = ("python3.11-minimal", "libpython3.11-minimal", "libpython3.11-stdlib")


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{missing[0]} is not installed")


def install(folder, platform):
    target = ["--target", folder, "--python-platform", platform, "--python-version", "3.11"]
    uv("pip", "install", *target, *DEPENDENCIES)
    shutil.copytree(ROOT / "src/envdiff", folder / "envdiff")


def runner(wrapper, python, **environment):
    def run(command, *arguments, status=0, **more):
        kept = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        chosen = ["--python", python] if command == "snapshot" else []
        done = subprocess.run(
            [*wrapper, python, "-m", "envdiff", command, *chosen, *arguments],
            env={**kept, **environment, **more},
            input="",
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert done.returncode == status, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    """Debian's arm64 Python, unpacked in a folder with package lists of its own."""
    need("qemu-aarch64", "apt-get", "dpkg")
    root = tmp_path_factory.mktemp("arm")
    (root / "apt/lists/partial").mkdir(parents=True)
    settings = (
        "APT::Architecture=arm64",
        "APT::Architectures=arm64",
        "Dir::State::status=/dev/null",
    )
    settings += (f"Dir::State={root}/apt", f"Dir::Cache={root}/apt", "APT::Sandbox::User=root")
    apt = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
    subprocess.run([*apt, "update"], check=True)
    if subprocess.run([*apt, "download", *DEBIAN_LIBRARIES, *DEBIAN_PYTHON], cwd=root).returncode:
        pytest.skip("this system's archive has no Python 3.11 for arm64")
    for package in root.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, root], check=True)
    install(root / "site", "aarch64-manylinux_2_28")
    python = root / "usr/bin/python"
    python.write_text(f'#!/bin/sh\nexec qemu-aarch64 -L {root} -0 "$0" "$0"3.11 "$@"\n')
    python.chmod(0o755)
    return runner([], python, PYTHONPATH=str(root / "site"), QEMU_CPU="neoverse-n1")


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    need("wine", "wineserver", "micromamba")
    root = tmp_path_factory.mktemp("windows")
    create = ["micromamba", "create", "-qy", "-p", root / "env", "--platform", "win-64"]
    subprocess.run([*create, "-c", "conda-forge", "python=3.11"], check=True)
    install(root / "env/Lib/site-packages", "windows")
    (root / "project/.git").mkdir(parents=True)
    (root / "project/.git/HEAD").write_text("ab" * 20)
    record = root / "env/Lib/site-packages/mine-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: mine\nVersion: 1.0")
    origin = {"url": f"file:///Z:{root}/project", "dir_info": {"editable": True}}
    (record / "direct_url.json").write_text(json.dumps(origin))
    wine = {"WINEPREFIX": str(root / "wine"), "WINEDEBUG": "-all"}
    wine["WINEDLLOVERRIDES"] = "mscoree,mshtml="
    # Started apart, since wine's services would hold on to the pipes of the first program.
    (root / "wine").mkdir()
    for command in (["wineserver", "-p600"], ["wine", "wineboot", "-i"]):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env={**os.environ, **wine}, check=True, **quiet)
    yield runner(["wine"], f"Z:{root}/env/python.exe", **wine)
    subprocess.run(["wineserver", "-k"], env={**os.environ, **wine})


def snapshot_and_compare(envdiff):
    envdiff("snapshot", "-o", "a.json")
    envdiff("snapshot", "-o", "b.json", OMP_NUM_THREADS="1")
    report = json.loads(
        envdiff("compare", "a.json", "b.json", "--format", "json", "--fail-on", "any", status=1)
    )
    assert report["findings"][0]["key"] == "env.OMP_NUM_THREADS"
    assert report["differences"].keys() <= {"env.OMP_NUM_THREADS", "blas.threads"}
    document = json.loads(Path("a.json").read_text())
    assert not document["failed"]
    assert document["facts"]["package.numpy"] == "1.26.4"
    assert document["facts"]["blas.vendor"] == "openblas"
    return document["facts"]


def test_arm_linux(arm):
    facts = snapshot_and_compare(arm)
    assert (facts["cpu.arch"], facts["os.system"]) == ("arm64", "Linux")
    assert "aarch64" in facts["build.numpy.wheel"]


def test_windows(windows):
    facts = snapshot_and_compare(windows)
    assert (facts["cpu.arch"], facts["os.system"]) == ("x86_64", "Windows")
    assert (facts["build.mine.commit"], facts["python.free_threaded"]) == ("ab" * 20, False)
    assert json.loads(windows("snapshot", "--probe"))["facts"]["blas.kernel"].isalnum()
