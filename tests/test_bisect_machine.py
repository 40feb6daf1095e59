"""Real numpy, other interpreters and this machine's own CPU."""

import json
import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest
from bisecting import Shelf, found, tree
from support import make_environment, snapshot

from envdiff.jobs.dimensions.pythons import installed_pythons
from envdiff.jobs.environments.uv import Uv

pytestmark = pytest.mark.slow

MATMUL = """
import hashlib, numpy as np
x = (np.arange(257 * 257).reshape(257, 257) * 2654435761 % 1000003) / 1000003
print(hashlib.sha256((x @ x).tobytes()).hexdigest())
"""
two_cpus = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2,
    reason="needs two CPUs that can be chosen",
)
avx2 = pytest.mark.skipif(
    platform.system() != "Linux" or " avx2 " not in Path("/proc/cpuinfo").read_text(),
    reason="needs a CPU with AVX2",
)


@pytest.fixture
def shelf():
    return Shelf()


@pytest.fixture
def online(shelf):
    """With the user's own index."""
    shelf.env = {"TMPDIR": shelf.scratch}
    return shelf


@two_cpus
def test_threads_between_two_real_snapshots(online):
    for side, six, threads in (("a", "1.16.0", None), ("b", "1.17.0", "1")):
        python = make_environment(side, "numpy==2.2.6", f"six=={six}")
        variables = {"OMP_NUM_THREADS": threads, "OPENBLAS_NUM_THREADS": None, "TZ": side * 3}
        Path(f"{side}.json").write_text(json.dumps(snapshot("--python", python, env=variables)))
    Path("job.py").write_text(MATMUL)
    answer = online.bisect()
    assert found(answer) == ["env.OMP_NUM_THREADS"]
    assert answer["fix"]["commands"] == ["unset OMP_NUM_THREADS"]
    assert answer["untested"] == []


@avx2
@pytest.mark.parametrize(
    ("key", "values"), [("cpu.simd", ["avx2", "avx"]), ("blas.kernel", ["Haswell", "Nehalem"])]
)
def test_a_lesser_cpu_is_emulated(online, key, values):
    online.prepare({"package.numpy": "2.2.6", key: values, "env.TZ": ["UTC", "Asia/Tokyo"]}, MATMUL)
    answer = online.bisect()
    assert found(answer) == answer["emulated"] == [key]


@avx2
def test_a_trained_layer_of_torchs_is_searched_alone_and_exported(shelf, torch_python):
    Path("job.py").write_text(
        "import torch\n"
        "layer = torch.nn.Sequential(torch.nn.LayerNorm(64), torch.nn.Softmax(1)).eval()\n"
        "layer[0].weight.data.fill_(1.5)\n"
        "print(layer(1 / torch.arange(1.0, 6401).reshape(100, 64)).tolist())\n"
    )
    lesser = {"ATEN_CPU_CAPABILITY": "default", "TZ": "JST-9"}
    shelf.record("good.json", torch_python, "job.py", env=lesser)
    answer = shelf.bisect("--export", "fix", files=["good.json"], command=[torch_python, "job.py"])
    assert (found(answer), answer["call"]["line"]) == (["env.ATEN_CPU_CAPABILITY"], 4)
    script = Path("fix/reproduce.py").read_text()
    assert "torch.nn.LayerNorm(64)" in script
    assert len(script.splitlines()) < 30


@two_cpus
def test_the_number_of_cpus(shelf):
    script = "import os; print(len(os.sched_getaffinity(0)))"
    shelf.prepare(shelf.upgrades("one") | {"cpu.count": [1, 4096]}, script)
    answer = shelf.bisect()
    assert found(answer) == ["cpu.count"]
    assert answer["fix"]["commands"] == ["taskset -c 0-0 COMMAND"]
    assert "this machine has only" in answer["varied"]["cpu.count"]["note"]


def test_the_python_version(shelf):
    pythons = [p for p in installed_pythons(Uv(Path(), None)) if p.implementation == "cpython"]
    series = sorted({p.numbers[:2] for p in pythons if not p.free_threaded})
    if len(series) < 2:
        pytest.skip("needs two series of Python")
    old, new = (".".join(map(str, numbers)) for numbers in series[-2:])
    facts = shelf.upgrades("one", "two") | {"python.version": [old, new]}
    shelf.wheel("two", "2.0", headers=[f"Requires-Python: >={new}"])
    shelf.prepare(facts, "import sys, one, two; print(sys.version_info[1])")
    answer = shelf.bisect()
    assert found(answer) == ["python.version"]
    assert answer["fix"]["settings"] == {"python.version": old, "package.two": "1.0"}
    assert "not installed" not in [trial["result"] for trial in answer["table"]]


def test_a_python_that_is_not_here_is_untested(shelf):
    shelf.prepare({"python.version": [platform.python_version(), "3.99.0"]}, "print(1.5)")
    answer = shelf.bisect()
    assert (answer["outcome"], answer["untested"]) == ("not_reproduced", ["python.version"])


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("micromamba"),
    reason="needs micromamba and MKL",
)
def test_mkl_against_openblas_in_the_users_conda_environment(online):
    def micromamba(verb, side, *words):
        command = ["micromamba", verb, "-qy", "-c", "conda-forge", "-p", Path(side).absolute()]
        subprocess.run([*command, *words], check=True)

    for side, blas in (("a", "mkl"), ("b", "openblas")):
        micromamba("create", side, "python=3.11", "numpy", f"libblas=*=*{blas}")
    Path("job.py").write_text(MATMUL)
    online.record("good.json", "a/bin/python", "job.py")
    before = tree("b")
    answer = online.bisect(
        "--export", "fix", files=["good.json"], command=["b/bin/python", "job.py"]
    )
    assert "build.libblas.conda" in found(answer)
    assert answer["fix"]["commands"][0].startswith("conda install ")
    assert tree("b") == before
    assert "envdiff-trials" not in (Path.home() / ".conda/environments.txt").read_text()
    micromamba("install", "b", "--file", "fix/conda.txt")
    assert len({subprocess.check_output([f"{side}/bin/python", "job.py"]) for side in "ab"}) == 1
