"""The battery, in real interpreters."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import make_environment, snapshot, uv

from envdiff.agent.probes import battery, child
from envdiff.agent.probes.suites import LIBRARIES
from envdiff.agent.shared.host import Host
from envdiff.model.fingerprint import from_document
from envdiff.ranking import rank

on_x86_linux = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="needs x86-64 Linux"
)
CLEAN = dict.fromkeys(["PYTHONHASHSEED", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"]) | {"TZ": "UTC"}


def probed(python=sys.executable, **variables):
    return from_document(snapshot("--probe", "--python", python, env={**CLEAN, **variables}))


def symptoms(report):
    return {symptom.key: symptom.max_relative_error for symptom in report.symptoms}


def probes_of(fingerprint, library):
    return [key for key in fingerprint.facts if key.startswith(f"probe.{library}.")]


@pytest.fixture(scope="module")
def baseline():
    return probed()


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return make_environment(tmp_path_factory.mktemp("bare"))


def test_two_snapshots_of_one_machine_are_one(baseline):
    again = probed()
    assert again.id == baseline.id
    assert rank(baseline, again).drift is False
    assert len(probes_of(baseline, "numpy")) > 60
    assert not baseline.failed
    assert [key for key in baseline.unknown if key.startswith("probe.")] == ["probe.python.hash"]


def test_a_plain_snapshot_agrees_with_a_probed_one(baseline):
    plain = from_document(snapshot("--python", sys.executable, env=CLEAN))
    report = rank(plain, baseline)
    assert (report.findings, report.drift) == ([], None)
    assert baseline.evidence["probes"]["blas_threads"] == plain.facts["blas.threads"]


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="needs two cores")
def test_threads_show_in_matmul_and_outrank_a_variable_that_did_nothing(baseline):
    report = rank(
        baseline, probed(OPENBLAS_NUM_THREADS="1", GLIBC_TUNABLES="glibc.malloc.perturb=0")
    )
    assert 1e-17 < symptoms(report)["probe.numpy.dot.float64"] < 1e-12
    assert "probe.numpy.small_dot.float64" not in symptoms(report)
    cause, bystander = report.findings[:2]
    assert (cause.key, cause.evidence) == ("env.OPENBLAS_NUM_THREADS", "measured")
    assert (bystander.key, bystander.level) in [
        ("env.GLIBC_TUNABLES", x) for x in ("medium", "low")
    ]


@on_x86_linux
def test_the_blas_kernel_is_the_one_that_runs(baseline):
    other = probed(OPENBLAS_CORETYPE="Nehalem")
    assert other.facts["blas.kernel"] == "Nehalem" != baseline.facts["blas.kernel"]
    assert 1e-8 < symptoms(rank(baseline, other))["probe.numpy.matmul.float32"] < 1e-5


def test_hashes_are_compared_only_under_fixed_seeds(bare):
    unset, one, again, two = (probed(bare, PYTHONHASHSEED=seed) for seed in (None, 1, 1, 2))
    assert one.id == again.id
    assert rank(unset, one).drift is False
    assert list(symptoms(rank(one, two))) == ["probe.python.hash"]


@on_x86_linux
def test_local_time_and_libm_variants_show_and_controls_do_not(bare):
    plain = probed(bare)
    assert list(symptoms(rank(plain, probed(bare, TZ="Asia/Tokyo")))) == ["probe.python.local_time"]
    assert rank(plain, probed(bare, TZ="Etc/UTC", LANG="C", LD_PRELOAD="")).drift is False
    found = symptoms(rank(plain, probed(bare, GLIBC_TUNABLES="glibc.cpu.hwcaps=-FMA,-AVX2")))
    assert 1e-18 < found["probe.python.libm.exp"] < 1e-15


@on_x86_linux
@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_a_preload_that_flushes_subnormals_shows(bare, tmp_path):
    Path("flush.c").write_text(
        "#include <xmmintrin.h>\n"
        "__attribute__((constructor)) static void f(void) { _mm_setcsr(_mm_getcsr() | 0x8040); }"
    )
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", "flush.so", "flush.c"], check=True)
    report = rank(probed(bare), probed(bare, LD_PRELOAD=tmp_path / "flush.so"))
    assert "probe.python.subnormals" in symptoms(report)
    assert (report.findings[0].key, report.findings[0].level) == ("env.LD_PRELOAD", "high")


def run_with_pillow(folder, image_module, package="", **request):
    """The battery on a broken Pillow: a real one doesn't crash on demand."""
    (folder / "PIL").mkdir()
    (folder / "PIL" / "__init__.py").write_text(package)
    (folder / "PIL" / "Image.py").write_text(image_module)
    request = {"search_path": [str(folder)], "probe_libraries": ["python", "pillow"], **request}
    return battery.run(Host(request), lambda message: None)


PICTURE = """
import os, signal, time
class Picture:
    def tobytes(self): return b"pixels"
    def convert(self, mode): {}; return self
def frombytes(*arguments): return Picture()
"""


def test_a_crash_loses_one_probe_and_a_missing_function_is_unknown(tmp_path):
    record = run_with_pillow(tmp_path, PICTURE.format("mode == 'L' and os.kill(os.getpid(), 11)"))
    assert record.failed == {"probe.pillow.convert.l": "pillow crashed with SIGSEGV"}
    assert {"probe.pillow.convert.hsv", "probe.python.sum"} <= record.facts.keys()
    assert "AttributeError" in record.unknown["probe.pillow.jpeg.decode"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["Image.py", "PIL", "__init__.py"]


def test_a_hang_keeps_what_came_before(tmp_path, monkeypatch):
    pillow = next(library for library in LIBRARIES if library.name == "pillow")
    monkeypatch.setattr(battery, "LIBRARIES", [pillow._replace(seconds=4)])
    record = run_with_pillow(tmp_path, PICTURE.format("mode == 'HSV' and time.sleep(99)"))
    assert record.failed == {"probe.pillow.*": "pillow did not answer in 4 s"}
    assert list(record.facts) == ["probe.pillow.convert.l"]


def test_a_library_that_cannot_be_imported_has_failed(tmp_path):
    record = run_with_pillow(tmp_path, "", "raise ImportError('/home/ada/lib/libz.so: not found')")
    reason = "pillow could not be loaded: ImportError: libz.so: not found"
    assert record.failed == {"probe.pillow.*": reason}


def test_a_probe_that_does_not_repeat_is_a_warning_and_no_fact(tmp_path):
    record = run_with_pillow(tmp_path, PICTURE.format("self.tobytes = lambda: os.urandom(9)"))
    assert not [key for key in record.facts if key.startswith("probe.pillow")]
    assert "probe.pillow.convert.l" in record.evidence["probes"]["unrepeatable"]
    assert [warning["id"] for warning in record.warnings] == ["nondeterminism"]


def test_a_race_leaves_no_fact_whether_or_not_it_shows():
    assert child._race("key", lambda: 1.0) == {}
    assert child._race("key", lambda: os.urandom(9)) == {"unrepeatable": ["key"]}


@pytest.mark.parametrize(("asked", "seen"), [(False, ["-1"]), (True, ["-1", "0"])])
def test_the_gpu_is_hidden_unless_it_is_asked_for(tmp_path, monkeypatch, asked, seen):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    spy = (
        "import os\nwith open('seen', 'a') as f: print(os.environ['CUDA_VISIBLE_DEVICES'], file=f)"
    )
    (tmp_path / "torch.py").write_text(spy)
    libraries = ["torch", "torch-gpu"]
    request = {"search_path": [str(tmp_path)], "probe_libraries": libraries, "probe_gpu": asked}
    battery.run(Host(request), lambda message: None)
    assert Path("seen").read_text().split() == seen


def test_a_module_in_the_working_directory_does_not_replace_the_standard_one(bare):
    Path("statistics.py").write_text("raise SystemExit('shadowed')")
    assert "probe.python.statistics" in probed(bare).facts


@pytest.mark.slow
def test_every_probe_runs_repeats_and_writes_nothing(tmp_path):
    packages = "scipy pandas pillow opencv-python-headless scikit-learn xgboost-cpu lightgbm"
    python = make_environment(tmp_path / "env", *packages.split(), "onnxruntime")
    before = sorted(tmp_path.rglob("*"))
    settings = {"HOME": tmp_path, "TMPDIR": tmp_path, "OMP_NUM_THREADS": 4, "PYTHONHASHSEED": 0}
    first, second = probed(python, **settings), probed(python, **settings)
    assert sorted(tmp_path.rglob("*")) == before
    assert first.id == second.id
    assert not [key for key in (*first.failed, *first.unknown) if key.startswith("probe.")]
    assert all(probes_of(first, library.name) for library in LIBRARIES[:10])


@pytest.mark.slow
def test_optional_accelerators_show_and_are_blamed(tmp_path):
    python = make_environment(tmp_path / "env", "pandas")
    before = probed(python)
    uv("pip", "install", "--python", python, "bottleneck", "numexpr", "tqdm")
    report = rank(before, probed(python))
    assert {"probe.pandas.variance.float32", "probe.pandas.eval"} <= symptoms(report).keys()
    high = {finding.key for finding in report.findings if finding.level == "high"}
    assert high == {"package.bottleneck", "package.numexpr"}


@pytest.mark.slow
@on_x86_linux
def test_torch_runs_every_probe_and_shows_its_simd_level(torch_python):
    plain = probed(torch_python)
    assert len(probes_of(plain, "torch")) > 40
    assert not [key for key in (*plain.failed, *plain.unknown) if key.startswith("probe.torch")]
    report = rank(plain, probed(torch_python, ATEN_CPU_CAPABILITY="default"))
    assert {key.split(".")[1] for key in symptoms(report)} == {"torch"}
    assert (report.findings[0].key, report.verdict) == ("env.ATEN_CPU_CAPABILITY", "high")
