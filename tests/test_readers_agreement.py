"""What the real tools print for an environment agrees with its snapshot."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import cli, compare_files, make_environment
from uv import find_uv_bin

from envdiff.readers import read_file

pytestmark = pytest.mark.slow

TOOLS = ("pip", "scikit-learn", "pandas", "polars", "xarray", "jax", "watermark", "session-info")


def take_snapshot(python, folder):
    done = cli("snapshot", "--python", python, "-o", folder / "snapshot.json")
    assert done.returncode == 0, done.stderr
    return folder / "snapshot.json"


def assert_agrees(snapshot, command, package):
    with open("listing", "wb") as listing:
        subprocess.run(command, stdout=listing, stderr=subprocess.STDOUT, check=True)
    listing = read_file("listing")
    assert {**listing.facts, **listing.candidates}[f"package.{package}"] != "unknown"
    findings = compare_files("listing", snapshot)["findings"]
    assert [f for f in findings if f["level"] in ("medium", "high")] == []
    # Noise at lower levels would still fail `--fail-on any`.
    assert [f for f in findings if f["key"] != "package.torch"] == []


@pytest.fixture(scope="module")
def scientific(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scientific")
    python = make_environment(folder / "venv", *TOOLS)
    return python, take_snapshot(python, folder)


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "pip", "freeze"],
        ["-m", "pip", "list", "--disable-pip-version-check"],
        ["-m", "pip", "list", "--disable-pip-version-check", "--verbose"],
        ["-m", "pip", "list", "--disable-pip-version-check", "--format", "json"],
        ["-m", "pip", "inspect"],
        ["-c", "import sklearn; sklearn.show_versions()"],
        ["-c", "import pandas; pandas.show_versions()"],
        ["-c", "import pandas; pandas.show_versions(as_json=True)"],
        ["-c", "import numpy; numpy.show_runtime()"],
        ["-c", "import polars; polars.show_versions()"],
        ["-c", "import xarray; xarray.show_versions()"],
        ["-c", "import jax; jax.print_environment_info()"],
        ["-c", "from watermark import watermark as w; print(w(python=True, packages='numpy'))"],
        ["-c", "import numpy, sklearn, session_info; session_info.show(html=False)"],
    ],
    ids=" ".join,
)
def test_pip_and_libraries_own_reports(scientific, arguments):
    python, snapshot = scientific
    assert_agrees(snapshot, [python, *arguments], "numpy")


@pytest.mark.parametrize("arguments", ["freeze", "list", "list --format json"])
def test_uv(scientific, arguments):
    python, snapshot = scientific
    assert_agrees(snapshot, [find_uv_bin(), "pip", *arguments.split(), "-p", python], "numpy")


def test_uv_lock_and_its_exports():
    Path("pyproject.toml").write_text(
        '[project]\nname = "job"\nversion = "1"\nrequires-python = ">=3.9"\n'
        'dependencies = ["numpy", "tqdm"]\n'
    )
    python = make_environment(".venv")
    subprocess.run([find_uv_bin(), "sync", "--quiet", "--python", python], check=True)
    snapshot = take_snapshot(python, Path.cwd())
    assert len(read_file("uv.lock").candidates["package.numpy"]) > 1
    assert_agrees(snapshot, ["cat", "uv.lock"], "tqdm")
    for form in ("requirements.txt", "pylock.toml"):
        assert_agrees(snapshot, [find_uv_bin(), "export", "--format", form], "tqdm")


@pytest.fixture(scope="module")
def conda(tmp_path_factory):
    if not shutil.which("micromamba"):
        pytest.skip("micromamba is not installed")
    folder = tmp_path_factory.mktemp("conda")
    packages = ["python=3.11", "numpy", "pillow", "pyyaml"]
    create = ["micromamba", "create", "-qy", "-p", folder / "env", "-c", "conda-forge"]
    subprocess.run([*create, *packages], check=True)
    return folder / "env", take_snapshot(folder / "env", folder)


@pytest.mark.parametrize(
    "arguments",
    [
        *("list", "list --json", "list --export", "list --explicit"),
        *("env export", "env export --no-builds", "env export --explicit"),
    ],
)
def test_micromamba(conda, arguments):
    prefix, snapshot = conda
    assert_agrees(snapshot, ["micromamba", *arguments.split(), "-p", prefix], "numpy")


def test_collect_env(torch_python, tmp_path):
    snapshot = take_snapshot(torch_python, tmp_path)
    assert_agrees(snapshot, [torch_python, "-m", "torch.utils.collect_env"], "torch")
    assert {"cpu.model", "libc.version", "os.kernel"} <= set(read_file("listing").facts)


def test_transformers_env(torch_python, tmp_path):
    if not (command := shutil.which("transformers", path=os.path.dirname(torch_python))):
        pytest.skip("transformers is not installed beside torch")
    assert_agrees(take_snapshot(torch_python, tmp_path), [command, "env"], "transformers")
