"""B is this machine: one file, real environments, and the export applied to a copy of B."""

import subprocess
from pathlib import Path

import pytest
from bisecting import Shelf, found, tree
from support import assert_refused, make_environment

from envdiff.bisect import calls
from envdiff.bisect.experiment import Request, bisect
from envdiff.bisect.stages import Console
from envdiff.readers import read_file

HERE = {"files": ["good.json"], "command": ["b/bin/python", "job.py"]}
slow = pytest.mark.slow


@pytest.fixture
def shelf():
    return Shelf()


def sides(shelf, of_a, of_b, script, variables=None, command=("job.py",)):
    for side, requirements in (("a", of_a), ("b", of_b)):
        python = make_environment(side)
        if requirements:
            shelf.install(python, *requirements)
    Path("job.py").write_text(script)
    shelf.record("good.json", "a/bin/python", *command, env=variables)


def printed(line):
    return subprocess.run(line, shell=True, capture_output=True, text=True, check=True).stdout


def test_a_variable_needs_no_install_and_no_consent(shelf):
    shelf.upgrades("one")
    script = "import time, one; print(time.localtime(0).tm_hour + 0.5)"
    sides(shelf, ["one==1.0"], ["one==2.0"], script, {"TZ": "JST-9"})
    before = tree("b")
    done = shelf.run("--export", "fix", env={"TZ": "UTC"}, **HERE)
    assert done.returncode == 0, done.stderr
    assert "env.TZ: JST-9 -> UTC" in done.stdout
    assert tree("b") == before
    assert not Path("uv-cache").exists()
    assert printed(". fix/env.sh; b/bin/python job.py") == "9.5\n"


def test_an_editable_package_with_a_private_dependency(shelf):
    shelf.upgrades("lib", "idle")
    shelf.wheel("private", "1.0", code="def scale(x): return x / 3")
    Path("src/app").mkdir(parents=True)
    Path("src/app/__init__.py").write_text("import lib, private\nV = private.scale(lib.V)")
    of_a, of_b = (["private", f"lib=={v}", f"idle=={v}"] for v in ("1.0", "2.0"))
    for side, requirements in (("a", of_a), ("b", of_b)):
        shelf.install(make_environment(side), *requirements)
        (site,) = Path(side).glob("lib/*/site-packages")
        (site / "app.pth").write_text(f"{Path('src').absolute()}\n")
        (info := site / f"app-0.{ord(side)}.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: app\nVersion: 0.{ord(side)}\n")
        (info / "direct_url.json").write_text(
            '{"url": "file:///app", "dir_info": {"editable": true}}'
        )
    next(shelf.wheels.glob("private-*")).unlink()
    shelf.wheel("app", f"0.{ord('a')}", code="raise SystemExit('a namesake')")
    Path("job.py").write_text("import app; print(app.V)")
    shelf.record("good.json", "a/bin/python", "job.py")

    refused = shelf.run(**HERE)
    assert_refused(refused, "--yes")
    assert "Wheels, from your own index: idle==1.0 lib==1.0\n" in refused.stderr

    before = tree("b") | tree("src")
    answer = shelf.bisect("--export", "fix", **HERE)
    assert (found(answer), answer["recorded"]) == (["package.lib"], "reproduced")
    assert tree("b") | tree("src") == before
    shelf.install("b/bin/python", "-r", "fix/requirements.txt")
    assert printed("b/bin/python job.py") == printed("a/bin/python job.py")


@slow
def test_a_package_that_b_must_lose(shelf):
    shelf.wheel("fast", "1.0")
    sides(shelf, [], ["fast"], "try: import fast; print(1.5)\nexcept ImportError: print(2.5)")
    answer = shelf.bisect("--export", "fix", **HERE)
    assert answer["fix"]["commands"] == ["pip uninstall -y fast"]
    assert Path("fix/uninstall.txt").read_text().splitlines()[1:] == ["fast"]


@pytest.mark.parametrize(
    ("hidden", "outcome", "recorded"),
    [(0.5, "partial", "other"), pytest.param(1e-12, "found", "same_size", marks=slow)],
)
def test_the_rebuilt_drift_is_set_beside_the_recorded_one(shelf, hidden, outcome, recorded):
    shelf.upgrades("one")
    Path("shift.txt").write_text(str(hidden))
    script = "import one; print(1 + one.V * 1e-9 + float(open('shift.txt').read()))"
    sides(shelf, ["one==1.0"], ["one==2.0"], script)
    Path("shift.txt").write_text("0")
    answer = shelf.bisect("--export", "fix", **HERE)
    assert (answer["outcome"], answer["recorded"]) == (outcome, recorded)
    assert answer["cause"] == ["package.one"]
    assert "A as rebuilt and as recorded" in answer["unexplained"]
    assert "file.shift.txt" in answer["untested"]
    assert Path("fix").exists() == (outcome == "found")


def test_a_machine_that_agrees_with_a(shelf):
    sides(shelf, [], [], "print(1.5)", {"TZ": "JST-9"})
    answer = shelf.bisect(**HERE)
    assert (answer["outcome"], answer["trials"]) == ("not_reproduced", 1)


def test_an_export_overwrites_nothing_of_the_users(shelf):
    shelf.prepare(shelf.upgrades("one"), "")
    Path("requirements.txt").write_text("mine")
    assert_refused(shelf.run("--yes", "--export", "."), "requirements.txt")


@slow
def test_a_suite_is_judged_by_its_tests_and_not_by_their_wording(shelf):
    shelf.upgrades("one")
    for side, version in (("a", "1.0"), ("b", "2.0")):
        shelf.install(make_environment(side, "pytest"), f"one=={version}")
    Path("test_job.py").write_text(
        "import time, warnings, one\n"
        "def test_hour():\n"
        "    warnings.warn(f'since {one.V}')\n"
        "    assert time.localtime(0).tm_hour == 0, one.V\n"
    )
    shelf.record("good.json", "a/bin/pytest", "-q", env={"TZ": "UTC"})
    shelf.record("bad.json", "b/bin/pytest", "-q", env={"TZ": "JST-9"})
    answer = shelf.bisect(files=["good.json"], command=["b/bin/pytest", "-q"], env={"TZ": "JST-9"})
    assert (found(answer), answer["recorded"]) == (["env.TZ"], "reproduced")
    assert "test_job.py::test_hour" in answer["drift"]


@slow
def test_the_build_matters(shelf):
    shelf.wheel("lib", "2.6.0", code="V = 1.5")
    shelf.wheel("lib", "2.6.0+cpu", code="V = 2.5")
    sides(shelf, ["lib===2.6.0"], ["lib===2.6.0+cpu"], "import lib; print(lib.V)")
    answer = shelf.bisect("--export", "fix", **HERE)
    assert answer["fix"]["commands"] == ["pip install lib===2.6.0"]
    shelf.install("b/bin/python", "-r", "fix/requirements.txt")
    assert printed("b/bin/python job.py") == "1.5\n"


@slow
def test_the_search_runs_on_one_call_and_exports_it(shelf):
    for version, total in (("1.0", "sum(x)"), ("2.0", "sum(x[::-1])")):
        shelf.wheel("lib", version, code=f"def total(x): return float({total})")
    shelf.upgrades("other")
    for side, version in (("a", "1.0"), ("b", "2.0")):
        shelf.install(make_environment(side, "numpy"), f"lib=={version}", f"other=={version}")
    Path("job.py").write_text(
        "import numpy, lib, other\n"
        "open('runs.log', 'a').write('.')\n"
        "print(lib.total(1 / numpy.arange(1, 1000)))\n"
    )
    shelf.record("good.json", "a/bin/python", "job.py", env={"TZ": "JST-9"})
    Path("runs.log").unlink()
    answer = shelf.bisect("--export", "fix", **HERE)
    assert (found(answer), answer["recorded"]) == (["package.lib"], "reproduced")
    assert answer["trials"] == len(Path("runs.log").read_text()) == 4
    assert (answer["call"]["name"], answer["call"]["line"]) == ("lib.total", 3)

    script = Path("fix/reproduce.py").read_text()
    assert len(script.splitlines()) < 30
    assert "made up" in script
    assert "999" not in script
    for side in "ab":
        assert f"it prints {printed(f'{side}/bin/python -I fix/reproduce.py')}" in script


@slow
def test_a_call_that_drifts_otherwise_alone_is_still_exported(shelf):
    for version in ("1.0", "2.0"):
        shelf.wheel("lib", version, code=f"SCALE = 1\ndef f(x): return x * SCALE * {version}")
    sides(shelf, ["lib==1.0"], ["lib==2.0"], "import lib; lib.SCALE = 3; print(lib.f(1.5))")
    answer = shelf.bisect("--export", "fix", **HERE)
    assert (found(answer), answer["call"]) == (["package.lib"], None)
    assert [printed(f"{side}/bin/python fix/reproduce.py") for side in "ab"] == ["1.5\n", "3.0\n"]
    assert list(Path(".cache/bisect").glob("bytecode-*/__init__.*.pyc"))


@slow
def test_a_call_that_takes_the_users_function_gives_way_to_the_next(shelf):
    for version in ("1.0", "2.0"):
        shelf.wheel("lib", version, code=f"def f(x, g=abs): return g(x) * {version}")
    script = "import lib\nprint(lib.f(1.5, lambda x: x))\nprint(lib.f(2.5))"
    sides(shelf, ["lib==1.0"], ["lib==2.0"], script)
    answer = shelf.bisect(**HERE)
    assert (found(answer), answer["call"]["line"], answer["trials"]) == (["package.lib"], 3, 4)


@slow
def test_a_call_that_drifts_does_not_vouch_for_a_job_that_tosses_a_coin(shelf):
    for version in ("1.0", "2.0"):
        shelf.wheel("lib", version, code=f"def f(x): return x * {version}")
    # It lands as a coin would have to, to pass for a job with a cause in its first three runs.
    script = (
        "import os, lib; lib.f(1.5); os.urandom(1); open('runs.log', 'a').write('.')\n"
        "print(0.5 + (os.path.getsize('runs.log') in (2, 3)))"
    )
    sides(shelf, ["lib==1.0"], ["lib==2.0"], script)
    assert shelf.bisect(**HERE)["outcome"] == "flaky"


@slow
def test_a_slow_call_is_searched_on_fewer_rows_between_two_run_files(shelf, monkeypatch):
    is_slow = "'alone' in sys.argv[0] and len(x) > 99"
    waits = f"import sys, time\ndef f(x):\n    time.sleep(600 * ({is_slow}))\n"
    for version in ("1.0", "2.0"):
        shelf.wheel("lib", version, code=f"{waits}    return float(x.sum()) * {version}")
    Path("job.py").write_text("import numpy, lib; print(lib.f(1 / numpy.arange(1, 1000)))")
    for side, version in (("a", "1.0"), ("b", "2.0")):
        shelf.install(make_environment(side, "numpy"), f"lib=={version}")
        shelf.record(
            f"{side}.json", f"{side}/bin/python", "job.py", env={"TZ": f"JST-{version[0]}"}
        )
    monkeypatch.setenv("PIP_FIND_LINKS", str(shelf.wheels))
    monkeypatch.setattr(calls, "SLOW_SECONDS", 0)
    request, quiet = Request(("a.json", "b.json"), ("python", "job.py")), lambda *arguments: None
    result = bisect(*map(read_file, request.files), request, Console(quiet, quiet, quiet))
    assert (result.cause, result.recorded, result.trials) == (["package.lib"], "reproduced", 3)


@slow
def test_a_change_that_lets_the_calls_drift_through_is_a_cause_too(shelf):
    shelf.upgrades("gate")
    for version in ("1.0", "2.0"):
        shelf.wheel("lib", version, code=f"def f(x): return x * {version}")
    script = "import lib, gate; x = lib.f(1.5); print(x if gate.V == 2 else 1.5)"
    sides(shelf, ["lib==1.0", "gate==1.0"], ["lib==2.0", "gate==2.0"], script)
    answer = shelf.bisect(**HERE)
    assert (found(answer), answer["interaction"]) == (["package.gate", "package.lib"], "together")
