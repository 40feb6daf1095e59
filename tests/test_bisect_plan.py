"""What is taken from a fingerprint, and from the user's settings, before anything is installed."""

import contextlib
import http.server
import os
import sys
import threading
from pathlib import Path

import pytest
from support import pair

from benchmarks.bisect_search import build_wheel
from envdiff.bisect.fix import fix_for
from envdiff.bisect.suspects import untested, varied
from envdiff.common.errors import EnvdiffError
from envdiff.jobs import dimensions
from envdiff.jobs.dimensions import conda
from envdiff.jobs.dimensions.packages import Packages
from envdiff.jobs.dimensions.plan import Dimension, Plan
from envdiff.jobs.dimensions.variables import Variables
from envdiff.jobs.environments import Environments, indexes
from envdiff.jobs.environments.builder import CondaBuild
from envdiff.jobs.environments.uv import Uv, find_uv
from envdiff.ranking import rank


def plan_of(dimension, facts, **sections):
    sides = pair(facts, **sections)
    plan = Plan(sides, rank(*sides), Environments(Path.cwd(), Path.cwd()))
    dimension.plan(plan)
    return plan


def planned(name, value):
    return plan_of(Variables(), {f"env.{name}": [None, value]})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OMP_NUM_THREADS", "1"),
        ("TZ", "America/Argentina/Salta"),
        ("NPY_DISABLE_CPU_FEATURES", "AVX2 FMA3"),
        ("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2,-FMA"),
        ("CUBLAS_WORKSPACE_CONFIG", ":4096:8"),
        ("XLA_FLAGS", "--xla_cpu_enable_fast_math=true --xla_gpu_autotune_level=0"),
        ("KERAS_BACKEND", "jax"),
        ("TORCH_SOME_SWITCH", "1"),
    ],
)
def test_variables_that_are_applied(name, value):
    assert planned(name, value).sides[1][f"env.{name}"] == value


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LD_PRELOAD", "libother.so"),
        ("PATH", "bin"),
        ("PYTHONPATH", "src"),
        ("PYTHONSTARTUP", "start.py"),
        ("PIP_INDEX_URL", "https://example.invalid"),
        ("UV_FIND_LINKS", "wheels"),
        ("BASH_ENV", "start"),
        ("TZ", ":/some/file"),
        ("TZ", "../file"),
        ("KERAS_BACKEND", "some_module"),
        ("XLA_FLAGS", "--xla_dump_to=1"),
        ("PYTENSOR_FLAGS", "cxx=program"),
        ("GLIBC_TUNABLES", "glibc.malloc.check=1"),
        ("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1"),
        ("VLLM_SOME_BACKEND", "some_module"),
        ("TORCH_A=B", "1"),
        ("OMP_NUM_THREADS", "1\n"),
        ("OMP_NUM_THREADS", "unknown"),
        ("OMP_PLACES", "<name>"),
        ("LC_ALL", "xx_XX.UTF-8"),
    ],
)
def test_variables_that_are_untested_instead(name, value):
    plan = planned(name, value)
    assert plan.sides[1].get(f"env.{name}") is None
    assert list(untested(plan, plan.changes)) == [f"env.{name}"]


def test_only_allow_listed_variables_are_ever_unset(monkeypatch):
    monkeypatch.setenv("OMP_OTHER", "1")
    monkeypatch.setenv("DATA_FOLDER", "data")
    plan = plan_of(Variables(), {}, complete=["env.*"])
    assert plan.sides[0]["env.OMP_OTHER"] is None
    assert "env.DATA_FOLDER" not in plan.sides[0]


@pytest.mark.parametrize(
    "facts",
    [
        {"package.lib": "1.0\n--index-url https://example.invalid"},
        {"package.lib": "1.0\n"},
        {"package.lib": "1.0+local.whl"},
        {"package.lib": "1.0+local.tar.gz"},
        {"package.lib": "${VERSION}"},
        {"package.lib": "unknown"},
        {"package.--find-links=wheels": "1.0"},
        {"package.lib @ https://example.invalid/lib.whl": "1.0"},
        {"package.lib": "1.0", "build.lib.variant": "editable"},
        {"package.lib": "1.0", "build.lib.commit": "abcdef1"},
    ],
)
def test_packages_that_are_never_asked_for(facts):
    plan = plan_of(Packages(), {**facts, "package.good": "2.0+cpu"})
    assert list(plan.to_install.values()) == [["good==2.0+cpu", "(and the dependencies of these)"]]


def test_pips_settings_fill_in_where_uv_has_none(no_settings, monkeypatch, tmp_path):
    Path("pip.conf").write_text(
        f"[global]\nindex_url = https://example.invalid/simple\nfind-links = {tmp_path}\n  gone\n"
    )
    Path("uv.toml").write_text("")
    monkeypatch.setenv("PIP_CONFIG_FILE", "pip.conf")
    monkeypatch.setenv("UV_CONFIG_FILE", "uv.toml")
    variables, _ = indexes.from_pip()
    assert variables["UV_INDEX_URL"] == "https://example.invalid/simple"
    assert variables["UV_FIND_LINKS"] == str(tmp_path)

    Path("uv.toml").write_text('[[index]]\nurl = "https://example.invalid/own"\n')
    variables, _ = indexes.from_pip()
    assert "UV_INDEX_URL" not in variables
    assert variables["UV_FIND_LINKS"] == str(tmp_path)


def test_as_for_pip_an_index_with_no_fitting_wheel_hides_no_other(
    no_settings, monkeypatch, tmp_path
):
    for index, tag in (("extra", "cp27-cp27m-win32"), ("main", "py3-none-any")):
        folder = tmp_path / index / "tiny"
        folder.mkdir(parents=True)
        build_wheel(folder, "tiny", "1.0", "", [])
        wheel = next(folder.iterdir()).rename(folder / f"tiny-1.0-{tag}.whl")
        (folder / "index.html").write_text(f'<a href="{wheel.name}">{wheel.name}</a>')
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "main").as_uri())
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", (tmp_path / "extra").as_uri())
    assert Uv(tmp_path, None).available(sys.executable, {"tiny": "1.0"}) == {"tiny": "1.0"}


def test_without_uv(monkeypatch):
    monkeypatch.setitem(sys.modules, "uv", None)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(EnvdiffError, match="pip install uv"):
        find_uv()


@pytest.fixture
def no_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)


def index_with(folder, name, version):
    build_wheel(project := Path(folder, name), name, version)
    (wheel,) = project.iterdir()
    (project / "index.html").write_text(f'<a href="{wheel.name}">{wheel.name}</a>')


def test_an_explicit_index_serves_its_own_packages_and_no_others(no_settings, monkeypatch):
    for folder, version in (("main", "1.0"), ("special", "2.0")):
        Path(folder).mkdir()
        index_with(folder, "tied", version)
        index_with(folder, "free", version)
    monkeypatch.setenv("PIP_INDEX_URL", Path("main").absolute().as_uri())
    Path("pyproject.toml").write_text(
        '[tool.uv.sources]\ntied = { index = "special" }\n'
        '[[tool.uv.index]]\nname = "special"\nurl = "./special"\nexplicit = true\n'
    )
    uv = Uv(Path.cwd(), None)
    assert uv.available(sys.executable, {"tied": "1.0", "free": "1.0"}) == {"free": "1.0"}
    assert uv.available(sys.executable, {"tied": "2.0", "free": "2.0"}) == {"tied": "2.0"}


@pytest.mark.parametrize("status", [401, 403, 404])
def test_an_index_that_refuses_is_no_missing_wheel(no_settings, monkeypatch, status):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("UV_NO_CONFIG", "1")
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/simple")
        refusal = pytest.raises(EnvdiffError, match=f"{status}.*credentials")
        with contextlib.nullcontext() if status == 404 else refusal:
            assert Uv(Path.cwd(), None).available(sys.executable, {"tiny": "1.0"}) == {}
        server.shutdown()


def test_a_wheel_in_place_of_condas_build_of_the_same_version_is_really_installed():
    plan = plan_of(Variables(), {"build.lib.conda": [None, "h1_0"]})
    plan.put("build.lib.conda", "1.0", None)
    fix = fix_for(plan, plan.changes, plan.changes, varied(plan, plan.changes))
    assert fix.commands == ["pip uninstall -y lib", "pip install lib==1.0"]


def test_a_new_dimension_is_one_class(monkeypatch):
    """As docs/architecture.md has it."""

    class Precision(Dimension):
        def plan(self, plan):
            plan.put("runtime.precision", *plan.stated("runtime.precision"))

        def apply(self, setup, conditions):
            if "runtime.precision" in setup:
                conditions.variables["PRECISION"] = setup["runtime.precision"]

    monkeypatch.setattr(dimensions, "DIMENSIONS", (*dimensions.DIMENSIONS, Precision()))
    plan = plan_of(Precision(), {"runtime.precision": ["high", "low"]})
    fix = fix_for(plan, plan.changes, plan.changes, varied(plan, plan.changes))
    assert fix.commands == ["export PRECISION=high"]


@pytest.mark.parametrize(
    ("version", "build", "limits", "meets"),
    [
        ("3.11.0", "x", [">=3.9.0,<4.0a0"], True),
        ("4.0", "x", [">=3.9.0,<4.0a0"], False),
        ("3.11", "9_cp311", ["3.11.*", "*_cp311"], True),
        ("3.110", "9_cp311", ["3.11.*"], False),
        ("3.11.0", "11_h5_mkl", ["3.11.0", "11*_openblas"], False),
        ("2.0", "x", ["1.0|2.0.0"], True),
    ],
)
def test_condas_dependencies(version, build, limits, meets):
    assert conda._meets(CondaBuild("lib", "conda-forge", version, build), *limits) == meets
