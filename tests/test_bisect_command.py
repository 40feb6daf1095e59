"""The real command, with real installs of tiny wheels."""

import os
import pty
import signal
import sys
import time
from pathlib import Path

import pytest
from bisecting import Shop, found
from support import assert_refused

COUNTED = "with open('runs.log', 'a') as log: log.write('.')\n"
slow = pytest.mark.slow


@pytest.fixture
def shop():
    return Shop()


def runs():
    return len(Path("runs.log").read_text())


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_one_package_and_its_fix(shop):
    facts = shop.upgrades("one", "two", "three") | {"gpu.driver": ["535.1", "550.2"]}
    shop.prepare(facts, COUNTED + "import one, two; print(two.V / 3)")
    answer = shop.bisect()
    assert found(answer) == ["package.two"]
    assert answer["fix"] == {
        "settings": {"package.two": "1.0"},
        "commands": ["pip install two==1.0"],
    }
    assert answer["untested"] == ["gpu.driver"]
    assert answer["trials"] == runs() == len(answer["table"])


def test_a_variable_and_a_package_together(shop):
    facts = shop.upgrades("one") | {"env.OMP_NUM_THREADS": ["1", None], "env.TZ": "UTC"}
    script = "import os, one; print(one.V == 2 and 'OMP_NUM_THREADS' not in os.environ)"
    shop.prepare(facts, script)
    answer = shop.bisect(env={"OMP_NUM_THREADS": "4"})
    assert found(answer) == ["env.OMP_NUM_THREADS", "package.one"]


def test_packages_that_pin_each_other_are_never_parted(shop):
    for version in ("1.0", "2.0"):
        shop.wheel("front", version, f"core=={version}")
    facts = shop.upgrades("core", "other") | {"package.front": ["1.0", "2.0"]}
    shop.prepare(facts, "import front, core, other; assert front.V == core.V; print(core.V)")
    answer = shop.bisect()
    assert found(answer) == ["package.core", "package.front"]
    assert "skipped" not in [trial["result"] for trial in answer["table"]]


def test_sides_that_agree_leave_what_could_not_be_varied(shop):
    facts = shop.upgrades("one") | {
        "package.private": ["1.0", "2.0"],
        "package.local": "2.1+cpu",
        "gpu.model": ["V100", "A100"],
        "env.LD_PRELOAD": [None, "libother.so"],
    }
    shop.prepare(facts, "import os; print(os.environ.get('LD_PRELOAD'), 1.5)")
    answer = shop.bisect()
    assert (answer["outcome"], answer["cause"], answer["trials"]) == ("not_reproduced", [], 4)
    assert set(answer["untested"]) == {"package.private", "gpu.model", "env.LD_PRELOAD"}
    assert answer["next"].endswith("envdiff bisect a.json b.json -- python job.py")


def test_a_flaky_job_has_no_culprit(shop):
    shop.prepare(shop.upgrades("one"), "import random; print(random.random())")
    answer = shop.bisect()
    assert (answer["outcome"], answer["cause"], answer["fix"]) == ("flaky", [], None)


def test_outputs_are_fresh_and_the_users_own_come_back(shop):
    script = "import one\nif one.V == 1: open('out.csv', 'a').write('x\\n1.5\\n')"
    shop.prepare(shop.upgrades("one", "two"), script)
    Path("out.csv").write_text("mine")
    assert found(shop.bisect("--output", "out.csv")) == ["package.one"]
    assert Path("out.csv").read_text() == "mine"
    assert_refused(shop.run("--yes", "--output", "."), "--output")
    assert_refused(shop.run("--yes", "--output", "job.py"), "--output")


def test_nothing_is_installed_without_consent(shop):
    shop.prepare(shop.upgrades("one"), COUNTED)
    done = shop.run()
    assert_refused(done, "--yes")
    assert "one==1.0 one==2.0" in done.stderr
    assert not Path("runs.log").exists()


def test_another_interpreter_is_refused(shop):
    shop.prepare(shop.upgrades("one"), "print(1)")
    assert_refused(shop.run("--yes", command=(sys.executable, "job.py")), "trial's Python")


def test_ctrl_c_then_resume(shop):
    pause = "if os.path.exists('pause') and os.path.getsize('runs.log') == 5: time.sleep(600)\n"
    script = f"import os, time, one, two\n{COUNTED}{pause}open('out', 'w').write(str(two.V))"
    shop.prepare(shop.upgrades("one", "two"), script)
    Path("pause").touch()
    Path("out").write_text("mine")
    child = shop.start("--yes", "--output", "out")
    wait_for(lambda: Path("runs.log").exists() and runs() == 5)
    child.send_signal(signal.SIGINT)
    assert "resumes" in child.communicate()[1]
    assert child.returncode == 130
    assert Path("out").read_text() == "mine"
    assert not list(shop.scratch.glob("envdiff-*"))

    answer = shop.bisect("--output", "out", env={"SHLVL": "9"})
    assert found(answer) == ["package.two"]
    assert sum(trial["reused"] for trial in answer["table"]) == 4


@slow
def test_a_changed_module_or_variable_starts_afresh(shop):
    script = "import os, helper; print(__import__(os.environ.get('WHICH', helper.WHICH)).V)"
    shop.prepare(shop.upgrades("one", "two"), script)
    Path("helper.py").write_text("WHICH = 'one'")
    assert found(shop.bisect()) == ["package.one"]
    Path("helper.py").write_text("WHICH = 'two'")
    assert found(shop.bisect()) == ["package.two"]
    assert found(shop.bisect(env={"WHICH": "one"})) == ["package.one"]


@slow
@pytest.mark.parametrize("find", ["glob.glob('which/*')", "list(filter(opens, ['which/two']))"])
def test_a_file_that_the_job_looked_for_in_vain_starts_afresh_once_it_is_there(shop, find):
    script = f"""
import glob, envdiff
envdiff.watch("works", [1.0])
def opens(path):
    try:
        return open(path)
    except OSError:
        return None
print(__import__("two" if {find} else "one").V)
"""
    shop.prepare(shop.upgrades("one", "two"), script)
    Path("which").mkdir()
    assert found(shop.bisect()) == ["package.one"]
    Path("unrelated.log").touch()
    assert all(trial["reused"] for trial in shop.bisect()["table"])
    Path("which/two").touch()
    assert found(shop.bisect()) == ["package.two"]


@slow
@pytest.mark.parametrize(("reply", "status"), [("y", 0), ("", 2)])
def test_the_question_on_a_terminal(shop, reply, status):
    shop.prepare(shop.upgrades("one"), "import one; print(one.V)")
    keyboard, terminal = pty.openpty()
    child = shop.start(stdin=terminal)
    os.write(keyboard, f"{reply}\n".encode())
    assert "[y/N]" in child.communicate()[1]
    assert child.returncode == status
    os.close(keyboard)
    os.close(terminal)


@slow
def test_an_exit_code_is_drift_and_a_broken_mix_is_not(shop):
    facts = shop.upgrades("aa", "bb", "cc", "dd")
    shop.wheel("aa", "2.0", code="from cc import NEW as V")
    shop.wheel("cc", "2.0", code="NEW = 2")
    shop.prepare(facts, "import aa, bb, cc, dd; assert aa.V == 1")
    answer = shop.bisect()
    assert found(answer) == ["package.aa"]
    assert "skipped" in [trial["result"] for trial in answer["table"]]


@slow
def test_a_cause_that_cannot_be_parted_from_an_innocent(shop):
    shop.prepare(shop.upgrades("aa", "bb", "cc"), "import aa, bb; assert aa.V == bb.V; print(aa.V)")
    answer = shop.bisect()
    assert (answer["outcome"], answer["cause"]) == ("ambiguous", [])
    assert sorted(answer["candidates"]) == ["package.aa", "package.bb"]


@slow
def test_the_fix_takes_along_what_it_needs(shop):
    facts = shop.upgrades("base", "top")
    shop.wheel("top", "2.0", "base>=2")
    shop.prepare(facts, "import base, top; print(base.V)")
    answer = shop.bisect()
    assert found(answer) == ["package.base"]
    assert answer["fix"]["commands"] == ["pip install base==1.0 top==1.0"]


@slow
def test_the_presence_of_a_package(shop):
    shop.wheel("fast", "1.0")
    script = "import importlib.util as u; print(bool(u.find_spec('fast')))"
    shop.prepare(shop.upgrades("one") | {"package.fast": [None, "1.0"]}, script)
    assert shop.bisect()["fix"]["commands"] == ["pip uninstall -y fast"]


@slow
@pytest.mark.parametrize("private", ["1.0", [None, "1.0"]])
def test_a_job_that_needs_what_cannot_be_installed(shop, private):
    script = "import one\nif one.V == 2: import private\nprint(1)"
    shop.prepare(shop.upgrades("one") | {"package.private": private}, script)
    assert shop.bisect()["outcome"] == "unbuildable"


@slow
def test_listings_get_their_dependencies(shop):
    shop.upgrades("core", "other", "shared")
    for version in ("1.0", "2.0"):
        shop.wheel("front", version, f"core=={version}", "shared")
        Path(f"{version}.txt").write_text(f"front=={version}\nother=={version}\nunpinned>=1\n")
    Path("job.py").write_text("import core, shared; print(core.V, shared.V)")
    assert found(shop.bisect(files=("1.0.txt", "2.0.txt"))) == ["package.front"]


@slow
def test_tolerance(shop):
    shop.prepare(shop.upgrades("big", "small"), "import big, small; print(big.V + small.V * 1e-9)")
    assert found(shop.bisect()) == ["package.big", "package.small"]
    assert found(shop.bisect("--rtol", "1e-6")) == ["package.big"]
    assert shop.bisect("--atol", "2")["outcome"] == "not_reproduced"


@slow
def test_drift_in_every_third_run(shop):
    script = f"import os, two\n{COUNTED}print(two.V == 2 and os.path.getsize('runs.log') % 3 == 0)"
    shop.prepare(shop.upgrades("one", "two"), script)
    assert found(shop.bisect("--repeat", "4")) == ["package.two"]


@slow
@pytest.mark.parametrize("versions", [["1.0", "1.8"], ["1.8", "1.0"]])
def test_releases(shop, versions):
    for minor in range(10):
        code = "raise ImportError" if minor == 4 else f"V = {minor >= 6}"
        shop.wheel("lib", f"1.{minor}", code=code)
    shop.prepare(shop.upgrades("one") | {"package.lib": versions}, "import lib; print(lib.V)")
    (release,) = shop.bisect("--releases")["releases"]
    assert (release["last_same"], release["first_changed"], release["skipped"]) == (
        "1.5",
        "1.6",
        [],
    )


@slow
def test_a_time_limit_ends_all_that_the_job_started(shop):
    fifo = Path("alive")
    os.mkfifo(fifo)
    reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    shop.prepare(shop.upgrades("one"), "")
    command = ("sh", "-c", "(echo up; sleep 600) > alive & sleep 600")
    answer = shop.bisect("--timeout", "2", command=command)
    assert answer["outcome"] == "unbuildable"
    assert "--timeout" in answer["summary"]
    assert os.read(reader, 10) == b"up\n"
    assert os.read(reader, 10) == b""  # no writer is left, or this would raise
    os.close(reader)


@slow
def test_a_home_that_cannot_be_written(shop):
    shop.prepare(shop.upgrades("one"), "import one; print(one.V)")
    unset = dict.fromkeys(["ENVDIFF_CACHE_DIR", "UV_CACHE_DIR", "XDG_CACHE_HOME"])
    assert found(shop.bisect(env={**unset, "HOME": Path("job.py").absolute()})) == ["package.one"]


@slow
def test_a_strangers_text_stays_text(shop):
    facts = shop.upgrades("one") | {"package.[/x]\x1b[2J": ["1", "2"]}
    shop.prepare(facts, "import one, sys\nif one.V == 2: sys.exit('[/bold]\\x1b[2J')")
    done = shop.run("--yes")
    assert done.returncode == 0, done.stderr
    assert "[/bold]" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
