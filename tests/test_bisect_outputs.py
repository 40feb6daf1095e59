"""The user's own files under --output outlast the trials."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from bisecting import Shelf, wait_for

from envdiff.bisect.runs import Comparison, summarize
from envdiff.jobs.dimensions.plan import Conditions
from envdiff.jobs.launcher import Job
from envdiff.jobs.trials import open_trials

APPEND = "open('out/result.txt', 'a').write(' 1.5'); open('out/new.txt', 'w').write('2.5')"
MINE = {"out/notes.txt": "mine", "out/result.txt": "earlier"}


@pytest.fixture(autouse=True)
def users_folder():
    Path("out").mkdir()
    for name, text in MINE.items():
        Path(name).write_text(text)


def contents():
    return {str(path): path.read_text() for path in Path("out").rglob("*") if path.is_file()}


def run_often(script, times=2, between=lambda: None):
    with open_trials(Job([sys.executable, "-c", script], outputs=["out"])) as trials:
        runs = []
        for _ in range(times):
            runs.append(summarize(trials.run(Conditions())))
            between()
    assert runs[0].status == 0
    assert all(Comparison().difference(runs[0], run) is None for run in runs)


@pytest.mark.parametrize(
    "script",
    [
        APPEND,
        "import os; os.system('echo 1 >> out/result.txt; mkdir -p out/a; echo 2 > out/a/b.txt')",
        "import os, shutil; shutil.rmtree('out'); os.mkdir('out'); open('out/x', 'w').write('1')",
    ],
)
def test_each_trial_starts_from_the_users_files_and_leaves_them(script):
    run_often(script)
    assert contents() == MINE
    assert sorted(os.listdir("out")) == ["notes.txt", "result.txt"]


def test_what_is_saved_during_a_trial_or_between_two_stays():
    handshake = (
        "import os, time; open('started', 'w')\nwhile not os.path.exists('go'): time.sleep(.01)"
    )

    def save():
        wait_for(Path("started").exists)
        Path("out/saved.txt").write_text("new")
        Path("out/notes.txt").write_text("edited")
        Path("go").touch()

    with ThreadPoolExecutor() as pool:
        pool.submit(save)
        run_often(f"{handshake}\n{APPEND}", between=lambda: Path("out/late.txt").write_text("too"))
    saved = {"out/saved.txt": "new", "out/notes.txt": "edited", "out/late.txt": "too"}
    assert contents() == MINE | saved


def test_a_file_that_is_only_inferred_to_be_the_jobs_is_never_lost():
    run_often("import os; os.system('echo later >> out/notes.txt')", times=1)
    kept = [path.read_text() for path in Path(".cache").glob("*/envdiff-displaced-*/*-notes.txt")]
    assert "minelater\nlater\n" in kept


def test_folders_that_the_job_made_for_its_output_go_too():
    script = "import os; os.makedirs('new/deep'); open('new/deep/x.txt', 'w').write('1.5')"
    with open_trials(Job([sys.executable, "-c", script], outputs=["new/deep/x.txt"])) as trials:
        assert [trials.run(Conditions()).status for _ in range(2)] == [0, 0]
    assert not Path("new").exists()


def test_two_searches_at_once_take_turns():
    with ThreadPoolExecutor() as pool:
        for search in [pool.submit(run_often, APPEND, 3) for _ in range(2)]:
            search.result()
    assert contents() == MINE


def test_after_kill_9_the_job_is_dead_and_the_files_are_back():
    shelf = Shelf()
    os.mkfifo("alive")
    reader = os.open("alive", os.O_RDONLY | os.O_NONBLOCK)
    script = f"{APPEND}\nimport time; f = open('alive', 'w'); open('up', 'w'); time.sleep(600)"
    shelf.prepare(shelf.upgrades("one"), script)
    child = shelf.start("--yes", "--output", "out")
    wait_for(Path("up").exists)
    child.kill()
    child.communicate()
    wait_for(lambda: not list(Path(".cache").glob("*/envdiff-trials-*")))
    assert contents() == MINE
    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""  # its one writer is gone
    os.close(reader)
