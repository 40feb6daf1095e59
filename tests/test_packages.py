"""Packages as real environments would import them."""

import base64
import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import assert_refused, cli, compare_files, find_python, make_environment, snapshot, uv

from envdiff.agent.collectors import blas
from envdiff.agent.collectors.installed import Installed
from envdiff.agent.shared.host import Host

ASK = """import json, numpy, six, sys, tqdm
print(json.dumps({"package." + m.__name__: m.__version__ for m in (numpy, six, tqdm)}))"""


def site_packages(python):
    return next(python.parent.parent.glob("lib/python*/site-packages"))


def imported_version(python, module, **environ):
    command = [python, "-B", "-c", f"import {module}; print({module}.__version__)"]
    return subprocess.check_output(command, text=True, env={**os.environ, **environ}).strip()


def warnings(document):
    return {warning["id"] for warning in document["evidence"].get("warnings", [])}


@pytest.mark.parametrize("version", ["3.8", "3.9", "3.10", "3.11", "3.12", "3.13"])
def test_versions_are_those_that_are_imported(version):
    python = make_environment("env", "numpy", "six", "tqdm", python=find_python(version))
    before = sorted(Path("env").rglob("*"))
    document = snapshot("--python", "env", env={"PYTHONDONTWRITEBYTECODE": None})
    assert sorted(Path("env").rglob("*")) == before
    imported = json.loads(subprocess.check_output([python, "-B", "-c", ASK]))
    assert {k: v for k, v in document["facts"].items() if k.startswith("package.")} == imported
    assert document["facts"]["python.version"].startswith(version + ".")
    assert document["facts"]["blas.vendor"] == "openblas" or sys.platform == "darwin"
    assert not document["failed"]

    cli("standalone", "-o", "report.py")
    subprocess.run([python, "report.py", "-o", "report.json"], check=True)
    assert json.loads(Path("report.json").read_text())["id"] == document["id"]


@pytest.mark.parametrize("version", ["2.7", "3.7"])
def test_an_older_python_is_named(version):
    assert_refused(cli("snapshot", "--python", find_python(version)), version, "3.8 or later")


def test_the_first_on_the_path_wins():
    python = make_environment("env", "six==1.16.0")
    uv("pip", "install", "--python", python, "--target", "extra", "six==1.15.0")
    document = snapshot("--python", python, env={"PYTHONPATH": "extra"})
    assert document["facts"]["package.six"] == imported_version(python, "six", PYTHONPATH="extra")
    assert warnings(document) == {"shadowed"}


def test_a_bare_module_hides_a_distribution():
    python = make_environment("env", "six==1.16.0")
    Path("six.py").write_text("raise SystemExit('imported')")
    Path("json.py").write_text("raise SystemExit('imported')")
    assert snapshot("--python", python)["facts"]["package.six"] == "unknown"


@pytest.mark.parametrize(("stale", "current"), [("1.15.0", "1.16.0"), ("1.16.0", "1.15.0")])
def test_of_two_records_in_one_folder_the_files_decide(stale, current):
    python = make_environment("env", f"six=={current}")
    uv("pip", "install", "--python", python, "--target", "old", f"six=={stale}")
    shutil.move(f"old/six-{stale}.dist-info", site_packages(python))
    document = snapshot("--python", python)
    assert document["facts"]["package.six"] == imported_version(python, "six") == current
    assert warnings(document) == {"duplicate"}


def test_two_owners_of_one_module_and_then_none():
    python = make_environment("env")
    for name, version in (("PyJWT", "2.8.0"), ("jwt", "1.3.1")):
        uv("pip", "install", "--python", python, "--no-deps", f"{name}=={version}")
    document = snapshot("--python", python)
    assert document["facts"]["package.jwt"] == "1.3.1"
    assert document["facts"]["build.pyjwt.variant"] == "overwritten by jwt"
    assert warnings(document) == {"two-owners"}

    uv("pip", "uninstall", "--python", python, "jwt")
    document = snapshot("--python", python)
    assert "package.pyjwt" not in document["facts"]
    assert warnings(document) == {"missing-files"}


def test_an_editable_is_its_commit_and_runs_no_git():
    Path("my project").mkdir()
    Path("my project/mine.py").touch()
    Path("my project/pyproject.toml").write_text('[project]\nname = "My.Pk"\nversion = "1.0"')
    git = ["git", "-C", "my project", "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-qm", "Start", "--allow-empty"], check=True)
    subprocess.run([*git, "pack-refs", "--all"], check=True)
    python = make_environment("env", "--editable", "./my project")
    facts = snapshot("--python", python)["facts"]
    assert facts["package.my-pk"] == "1.0"
    assert facts["build.my-pk.variant"] == "editable"
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    assert facts["build.my-pk.commit"] == commit


def test_a_damaged_and_noisy_environment_is_still_read():
    python = make_environment("env", "six==1.16.0")
    site = site_packages(python)
    for name in ("latin-1.0", "fifo-2.0", "~orch-2.1"):
        (site / f"{name}.dist-info").mkdir()
    (site / "latin-1.0.dist-info/METADATA").write_bytes(b"Name: latin\nVersion: 1.0\nAuthor: \xe9")
    (site / "~orch-2.1.dist-info/METADATA").write_text("Name: torch\nVersion: 2.1")
    (site / "old-0.3.egg-info").write_text("Name: Old\nVersion: 0.3")
    os.mkfifo(site / "fifo-2.0.dist-info/METADATA")
    (site / "noise.pth").write_text("import sys; sys.stdout.write('{hello'); sys.stdout.flush()")
    document = snapshot("--python", python, env={"PYTHONIOENCODING": "latin-1"})
    packages = {k[8:]: v for k, v in document["facts"].items() if k.startswith("package.")}
    assert packages == {"six": "1.16.0", "latin": "1.0", "fifo": "2.0", "old": "0.3"}
    assert warnings(document) == {"leftover", "broken-metadata"}


def test_the_dependency_graph_and_exclusion():
    python = make_environment("env", "python-dateutil==2.9.0")
    assert snapshot("--python", python)["evidence"]["dependencies"] == {"python-dateutil": ["six"]}
    document = snapshot("--python", python, "--exclude", "python_date*")
    assert "dateutil" not in json.dumps(document)
    assert "package.*" not in document["complete"]


def test_pip_and_uv_install_the_same_thing():
    wheels = ["numpy==2.2.6", "tqdm==4.66.5", "markupsafe==3.0.2"]
    cli("snapshot", "--python", make_environment("by-uv", *wheels), "-o", "uv.json")
    pip = [sys.executable, "-m", "pip", "--python", make_environment("by-pip")]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", *wheels], check=True)
    cli("snapshot", "--python", "by-pip", "-o", "pip.json")
    assert "build.numpy.digest" in Path("pip.json").read_text()
    assert cli("compare", "uv.json", "pip.json", "--fail-on", "any").returncode == 0


def test_a_pure_python_wheel_rebuilt_under_one_version_differs():
    for number in (1, 2):
        rows = {
            "mine.py": f"SCALE = {number}",
            "mine-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any",
        }
        rows["mine-1.0.dist-info/METADATA"] = "Metadata-Version: 2.1\nName: mine\nVersion: 1.0"
        digest = base64.urlsafe_b64encode(hashlib.sha256(rows["mine.py"].encode()).digest())
        rows["mine-1.0.dist-info/RECORD"] = f"mine.py,sha256={digest.decode().rstrip('=')},9\n"
        Path(f"{number}").mkdir()
        with zipfile.ZipFile(wheel := f"{number}/mine-1.0-py3-none-any.whl", "w") as archive:
            for name, text in rows.items():
                archive.writestr(name, text)
        cli("snapshot", "--python", make_environment(f"env{number}", wheel), "-o", f"{number}.json")
    assert compare_files("1.json", "2.json")["differences"].keys() == {"build.mine.digest"}


@pytest.mark.slow
def test_numpy_1_26_runs_as_many_threads_as_its_library_allows():
    python = make_environment("env", "numpy==1.26.4", python=find_python("3.11"))
    ask = """import ctypes, numpy
config = ctypes.CDLL(numpy.core._multiarray_umath.__file__).openblas_get_config64_
config.restype = ctypes.c_char_p
print(config().decode().rpartition("MAX_THREADS=")[2])"""
    found = Installed(Host({"search_path": [str(site_packages(python))]}))
    limit = blas._blas_of(found, found.distributions["numpy"]).max_threads
    assert limit == int(subprocess.check_output([python, "-c", ask])) > 2


@pytest.mark.slow
def test_of_two_nccl_wheels_the_file_on_disk_decides():
    python = make_environment("env")
    for wheel in ("nvidia-nccl-cu13==2.27.7", "nvidia-nccl-cu12==2.21.5"):
        uv("pip", "install", "--python", python, "--no-deps", wheel)
    assert snapshot("--python", python)["facts"]["cuda.nccl"] == "2.21.5"


def beside_a_rival_cudnn(python):
    """Both copies of cuDNN are stand-ins, since its wheel is too large to fetch."""
    record = site_packages(python) / "nvidia_cudnn_cu12-9.1.0.70.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: nvidia-cudnn-cu12\nVersion: 9.1.0.70\n")
    Path("rival").mkdir()
    Path("rival/libcudnn.so.9.8.0").touch()
    return snapshot("--python", python, env={"LD_LIBRARY_PATH": os.path.abspath("rival")})["facts"]


@pytest.mark.slow
def test_onnx_runtimes_wheel_names_its_cuda():
    python = make_environment(
        "env", "--no-deps", "onnxruntime-gpu==1.22.0", python=find_python("3.11")
    )
    facts = beside_a_rival_cudnn(python)
    assert facts["cuda.runtime"].startswith("12.")
    # This release has preload_dlls, so only the job knows which copy loads.
    assert facts["cuda.cudnn"] == "unknown"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("readelf"), reason="readelf is not installed")
def test_jaxs_plugin_looks_in_the_wheels_first():
    wheels = ("jax-cuda12-plugin==0.4.35", "nvidia-cuda-runtime-cu12==12.4.127")
    python = make_environment("env", "--no-deps", *wheels, python=find_python("3.11"))
    plugin = site_packages(python) / "jax_cuda12_plugin" / "_versions.so"
    links = subprocess.check_output(["readelf", "-d", plugin], text=True)
    assert "(RPATH)" in links and "$ORIGIN/../nvidia/cudnn/lib" in links
    facts = beside_a_rival_cudnn(python)
    assert (facts["cuda.runtime"], facts["cuda.cudnn"]) == ("12.4", "9.1.0")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba is not installed")
def test_condas_cuda_toolkit_and_channels():
    create = ["micromamba", "create", "-qy", "-p", Path("env").absolute(), "-c", "conda-forge"]
    subprocess.run([*create, "python=3.11", "cuda-cudart-dev_linux-64=12.4"], check=True)
    document = snapshot("--python", "env", env={"CUDA_HOME": None, "CUDA_PATH": None})
    assert document["facts"]["cuda.toolkit"] == "12.4"
    python = document["evidence"]["conda"]["python"]
    assert (python["channel"], python["key"]) == ("conda-forge", "python.version")
