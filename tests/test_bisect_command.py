"""The real command, with real installs of tiny wheels."""

import os
import pty
import signal
import sqlite3
import sys
from pathlib import Path

import pytest
from bisecting import Shelf, found, wait_for
from support import assert_refused

COUNTED = "with open('runs.log', 'a') as log: log.write('.')\n"
slow = pytest.mark.slow


@pytest.fixture
def shelf():
    return Shelf()


def runs():
    return len(Path("runs.log").read_text())


def test_one_package_and_its_fix(shelf):
    facts = shelf.upgrades("one", "two", "three") | {"gpu.driver": ["535.1", "550.2"]}
    shelf.prepare(facts, COUNTED + "import one, two; print(two.V / 3)")
    answer = shelf.bisect()
    assert found(answer) == ["package.two"]
    assert answer["fix"] == {
        "settings": {"package.two": "1.0"},
        "commands": ["pip install two==1.0"],
    }
    assert answer["untested"] == ["gpu.driver"]
    assert answer["trials"] == runs() == len(answer["table"])


@slow
def test_a_variable_and_a_package_together(shelf):
    facts = shelf.upgrades("one") | {"env.OMP_NUM_THREADS": ["1", None], "env.TZ": "UTC"}
    script = "import os, one; print(one.V == 2 and 'OMP_NUM_THREADS' not in os.environ)"
    shelf.prepare(facts, script)
    answer = shelf.bisect(env={"OMP_NUM_THREADS": "4"})
    assert found(answer) == ["env.OMP_NUM_THREADS", "package.one"]
    assert "only together" in answer["summary"]


@slow
def test_packages_that_pin_each_other_move_together(shelf):
    for version in ("1.0", "2.0"):
        shelf.wheel("front", version, f"core=={version}")
    facts = shelf.upgrades("core", "other") | {"package.front": ["1.0", "2.0"]}
    shelf.prepare(facts, "import front, core, other; assert front.V == core.V; print(core.V)")
    answer = shelf.bisect()
    assert found(answer) == ["package.core", "package.front"]
    assert "skipped" not in [trial["result"] for trial in answer["table"]]


def test_sides_that_agree_leave_what_could_not_be_varied(shelf):
    facts = shelf.upgrades("one") | {
        "package.private": ["1.0", "2.0"],
        "package.local": "2.1+cpu",
        "gpu.model": ["V100", "A100"],
        "env.LD_PRELOAD": [None, "libother.so"],
    }
    shelf.prepare(facts, "import os; print(os.environ.get('LD_PRELOAD'), 1.5)")
    answer = shelf.bisect()
    assert (answer["outcome"], answer["cause"], answer["trials"]) == ("not_reproduced", [], 4)
    assert set(answer["untested"]) == {"package.private", "gpu.model", "env.LD_PRELOAD"}
    assert answer["next"].endswith("envdiff bisect a.json b.json -- python job.py")


def test_a_flaky_job_has_no_culprit(shelf):
    shelf.prepare(shelf.upgrades("one"), "import random; print(random.random())")
    answer = shelf.bisect()
    assert (answer["outcome"], answer["cause"], answer["fix"]) == ("flaky", [], None)


@slow
def test_outputs_are_fresh_and_the_users_own_come_back(shelf):
    script = "import one\nif one.V == 1: open('out.csv', 'a').write('x\\n1.5\\n')"
    shelf.prepare(shelf.upgrades("one", "two"), script)
    Path("out.csv").write_text("mine")
    assert found(shelf.bisect("--output", "out.csv")) == ["package.one"]
    assert Path("out.csv").read_text() == "mine"
    assert_refused(shelf.run("--yes", "--output", "."), "--output")
    assert_refused(shelf.run("--yes", "--output", "job.py"), "--output")


def test_nothing_is_installed_without_consent(shelf):
    shelf.prepare(shelf.upgrades("one"), COUNTED)
    done = shelf.run()
    assert_refused(done, "--yes")
    assert "one==1.0 one==2.0" in done.stderr
    assert not Path("runs.log").exists()


def test_another_interpreter_is_refused(shelf):
    shelf.prepare(shelf.upgrades("one"), "print(1)")
    assert_refused(shelf.run("--yes", command=(sys.executable, "job.py")), "trial's Python")


def test_ctrl_c_then_resume(shelf):
    pause = "if os.path.exists('pause') and os.path.getsize('runs.log') == 5: time.sleep(600)\n"
    script = f"import os, time, one, two\n{COUNTED}{pause}open('out', 'w').write(str(two.V))"
    shelf.prepare(shelf.upgrades("one", "two"), script)
    Path("pause").touch()
    Path("out").write_text("mine")
    child = shelf.start("--yes", "--output", "out")
    wait_for(lambda: Path("runs.log").exists() and runs() == 5)
    child.send_signal(signal.SIGINT)
    assert "resumes" in child.communicate()[1]
    assert child.returncode == 130
    assert Path("out").read_text() == "mine"
    assert not list(shelf.scratch.glob("envdiff-*"))

    answer = shelf.bisect("--output", "out", env={"SHLVL": "9"})
    assert found(answer) == ["package.two"]
    assert sum(trial["reused"] for trial in answer["table"]) == 4
    assert not list(Path(".cache/bisect").glob("runs-*"))


def interrupted(shelf, script):
    """Leaves the first runs of a search in the cache."""
    pause = "if os.path.exists('pause') and os.path.getsize('runs.log') == 7: time.sleep(600)\n"
    shelf.prepare(shelf.upgrades("one", "two"), f"import os, time\n{COUNTED}{pause}{script}")
    Path("pause").touch()
    child = shelf.start("--yes")
    wait_for(lambda: Path("runs.log").exists() and runs() == 7)
    child.send_signal(signal.SIGINT)
    child.communicate()


@slow
def test_kept_runs_never_decide_once_the_data_has_changed(shelf):
    """The two ends give what they gave, so only the mixes between can tell."""
    with sqlite3.connect("data.db") as data:
        data.execute("create table t as select 'one' as which")
    read = "sqlite3.connect('data.db').execute('select * from t').fetchone()[0]"
    interrupted(shelf, f"import sqlite3, one, two, envdiff; print(globals()[{read}].V)")
    with data:
        data.execute("update t set which = 'two'")
    data.close()
    answer = shelf.bisect()
    assert found(answer) == ["package.two"]
    assert not any(trial["reused"] for trial in answer["table"])


def test_the_text_of_an_exception_is_neither_shown_nor_cached(shelf):
    error = "ConnectionError('postgres://app:' + 'hunter' * 2 + '@db/x')"
    interrupted(shelf, f"import one, two\nif one.V == 2: raise {error}")
    cached = "".join(path.read_text() for path in Path(".cache").glob("**/runs-*/*"))
    assert "ConnectionError" in cached
    done = shelf.run("--yes")
    assert "like B (ConnectionError)" in done.stdout
    assert "hunterhunter" not in cached + done.stdout + done.stderr


@slow
def test_every_trial_gets_stdin(shelf):
    shelf.prepare(shelf.upgrades("one", "two"), "import one; print(float(input()) * one.V)")
    assert found(shelf.bisect(stdin="1.5\n")) == ["package.one"]


@slow
@pytest.mark.parametrize(("reply", "status"), [("y", 0), ("", 2)])
def test_the_question_on_a_terminal(shelf, reply, status):
    shelf.prepare(shelf.upgrades("one"), "import one; print(one.V)")
    keyboard, terminal = pty.openpty()
    child = shelf.start(stdin=terminal)
    os.write(keyboard, f"{reply}\n".encode())
    assert "[y/N]" in child.communicate()[1]
    assert child.returncode == status
    os.close(keyboard)
    os.close(terminal)


@slow
def test_an_exit_code_is_drift_and_a_broken_mix_is_not(shelf):
    facts = shelf.upgrades("aa", "bb", "cc", "dd")
    shelf.wheel("aa", "2.0", code="from cc import NEW as V")
    shelf.wheel("cc", "2.0", code="NEW = 2")
    shelf.prepare(facts, "import aa, bb, cc, dd; assert aa.V == 1")
    answer = shelf.bisect()
    assert found(answer) == ["package.aa"]
    assert "skipped" in [trial["result"] for trial in answer["table"]]


@slow
def test_a_cause_that_cannot_be_told_from_an_innocent(shelf):
    shelf.prepare(
        shelf.upgrades("aa", "bb", "cc"), "import aa, bb; assert aa.V == bb.V; print(aa.V)"
    )
    answer = shelf.bisect()
    assert (answer["outcome"], answer["cause"]) == ("ambiguous", [])
    assert sorted(answer["candidates"]) == ["package.aa", "package.bb"]


@slow
def test_the_fix_takes_along_what_it_needs(shelf):
    facts = shelf.upgrades("base", "top")
    shelf.wheel("top", "2.0", "base>=2")
    shelf.prepare(facts, "import base, top; print(base.V)")
    answer = shelf.bisect()
    assert found(answer) == ["package.base"]
    assert answer["fix"]["commands"] == ["pip install base==1.0 top==1.0"]


@slow
def test_the_presence_of_a_package(shelf):
    shelf.wheel("fast", "1.0")
    script = "import importlib.util as u; print(bool(u.find_spec('fast')))"
    shelf.prepare(shelf.upgrades("one") | {"package.fast": [None, "1.0"]}, script)
    assert shelf.bisect()["fix"]["commands"] == ["pip uninstall -y fast"]


@slow
@pytest.mark.parametrize("private", ["1.0", [None, "1.0"]])
def test_a_job_that_needs_what_cannot_be_installed(shelf, private):
    script = "import one\nif one.V == 2: import private\nprint(1)"
    shelf.prepare(shelf.upgrades("one") | {"package.private": private}, script)
    assert shelf.bisect()["outcome"] == "unbuildable"


@slow
def test_listings_get_their_dependencies(shelf):
    shelf.upgrades("core", "other", "shared")
    for version in ("1.0", "2.0"):
        shelf.wheel("front", version, f"core=={version}", "shared")
        Path(f"{version}.txt").write_text(f"front=={version}\nother=={version}\nunpinned>=1\n")
    Path("job.py").write_text("import core, shared; print(core.V, shared.V)")
    assert found(shelf.bisect(files=("1.0.txt", "2.0.txt"))) == ["package.front"]


@slow
def test_tolerance(shelf):
    shelf.prepare(
        shelf.upgrades("big", "small"), "import big, small; print(big.V + small.V * 1e-9)"
    )
    both = shelf.bisect()
    assert (found(both), both["interaction"]) == (["package.big", "package.small"], "independent")
    assert "together" not in both["summary"]
    assert found(shelf.bisect("--rtol", "1e-6")) == ["package.big"]
    assert shelf.bisect("--atol", "2")["outcome"] == "not_reproduced"


@slow
def test_drift_in_every_third_run(shelf):
    script = f"import os, two\n{COUNTED}print(two.V == 2 and os.path.getsize('runs.log') % 3 == 0)"
    shelf.prepare(shelf.upgrades("one", "two"), script)
    assert found(shelf.bisect("--repeat", "4")) == ["package.two"]


@slow
@pytest.mark.parametrize("versions", [["1.0", "1.8"], ["1.8", "1.0"]])
def test_releases(shelf, versions):
    for minor in range(10):
        code = "raise ImportError" if minor == 4 else f"V = {minor >= 6}"
        shelf.wheel("lib", f"1.{minor}", code=code)
    shelf.prepare(shelf.upgrades("one") | {"package.lib": versions}, "import lib; print(lib.V)")
    (release,) = shelf.bisect("--releases")["releases"]
    assert (release["last_same"], release["first_changed"], release["skipped"]) == (
        "1.5",
        "1.6",
        [],
    )


@slow
def test_a_time_limit_ends_all_that_the_job_started(shelf):
    fifo = Path("alive")
    os.mkfifo(fifo)
    reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    shelf.prepare(shelf.upgrades("one"), "")
    command = ("sh", "-c", "(echo up; sleep 600) > alive & sleep 600")
    answer = shelf.bisect("--timeout", "2", command=command)
    assert answer["outcome"] == "unbuildable"
    assert "--timeout" in answer["summary"]
    assert os.read(reader, 10) == b"up\n"
    assert os.read(reader, 10) == b""  # no writer is left, or this would raise
    os.close(reader)


@slow
def test_a_home_that_cannot_be_written(shelf):
    shelf.prepare(shelf.upgrades("one"), "import one; print(one.V)")
    unset = dict.fromkeys(["ENVDIFF_CACHE_DIR", "UV_CACHE_DIR", "XDG_CACHE_HOME"])
    assert found(shelf.bisect(env={**unset, "HOME": Path("job.py").absolute()})) == ["package.one"]


@slow
def test_a_strangers_text_stays_text(shelf):
    facts = shelf.upgrades("one") | {"package.[/x]\x1b[2J": ["1", "2"]}
    shelf.prepare(facts, "import one; print(one.V)")
    done = shelf.run("--yes")
    assert done.returncode == 0, done.stderr
    assert "[/x]" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
