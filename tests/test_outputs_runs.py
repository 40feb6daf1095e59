"""Outputs from end to end: real jobs under ``run``, and what ``compare`` then says."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest
from run_support import job, report, run
from support import ENVDIFF, cli

from envdiff.agent.shared.record import Record
from envdiff.jobs.facts.results import record_repeats, record_results
from envdiff.jobs.launcher.outputs import Capture
from envdiff.measure.outputs import with_files_at_hand
from envdiff.model.fingerprint import Fingerprint, from_document
from envdiff.policy import Acceptance, Policy
from envdiff.ranking import rank

HERE = Path(__file__).parent


def recorded(*scripts, outputs=()):
    """The outputs of a shell script for each repeat, without the cost of a snapshot."""
    runs = []
    for script in scripts:
        capture = Capture(outputs, ".", quiet=True)
        streams = {"stdout": capture.stdout, "stderr": capture.stderr}
        child = subprocess.Popen(["sh", "-c", script], **streams)
        capture.start()
        runs.append(capture.finish(child.wait()))
    record = Record()
    record.facts["os.system"], record.evidence["exit_status"] = "Linux", runs[-1].status
    record_results(runs, record)
    if len(runs) > 1:
        record_repeats(runs, [], False, record)
    return from_document(json.loads(json.dumps(record.document())))


def gate(a, b, *flags):
    a.save("a.json")
    b.save("b.json")
    done = cli("compare", "a.json", "b.json", "--format", "json", *flags)
    return done.returncode, json.loads(done.stdout)["drift"]


def test_a_loss_that_is_logged_is_a_result_and_its_words_are_not_kept():
    source = "import logging; logging.basicConfig(); logging.warning('hunter2 loss %s', {})"
    assert "hunter2 loss 0.5" in run(source.format(0.5), to="a.json").stderr
    run(source.format(0.6), to="b.json")
    assert [(s.key, s.worst[0][:3]) for s in report().symptoms] == [
        ("output.stderr", ("line 1", 0.5, 0.6))
    ]
    assert "hunter2" not in Path("a.json").read_text()


def test_what_may_be_noise_is_shown_and_passes_but_is_not_called_the_same():
    a, b = recorded("echo RSS = 12.5"), recorded("echo RSS = 13.5")
    assert gate(a, b) == (0, None)
    assert "12.5 on A and 13.5 on B (line 1)" in cli("compare", "a.json", "b.json").stdout


@pytest.mark.parametrize("script", ["echo done", "echo 0.5; exit 3"])
def test_no_evidence_clears_no_suspect(script):
    a, b = recorded(script), recorded(script)
    a.facts["seed.python"], b.facts["seed.python"] = 1, 2
    assert (rank(a, b).drift, rank(a, b).verdict) == (None, "high")


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.log", "a.bin"])
def test_two_empty_files_are_no_evidence(name):
    assert rank(*(recorded(f": > {name}", outputs=[name]) for _ in range(2))).drift is None


def test_an_accepted_output_is_not_said_to_be_missing():
    policy = Policy(accept=[Acceptance("output.stdout", "known")])
    result = rank(recorded("echo 0.5"), recorded("echo 0.6"), policy)
    assert result.drift is None
    assert result.measured == ["The policy accepts that output.stdout differs."]


def test_an_output_that_an_earlier_run_left_never_passes():
    written = recorded("echo [1] > out.json", outputs=["out.json"])
    assert gate(written, recorded("true", outputs=["out.json"])) == (2, None)
    assert Path("out.json").read_text() == "[1]\n"


def test_files_of_a_folder_that_the_run_did_not_write_are_left_out():
    os.mkdir("out")
    a = recorded("echo [1] > out/new.json", outputs=["out"])
    Path("out/old.json").write_text("[7]")
    assert rank(a, recorded("echo [1] > out/new.json", outputs=["out"])).drift is False


def test_outputs_under_other_names_are_compared_or_else_never_pass():
    def side(name, value):
        return recorded(f"echo [{value}] > {name}", outputs=[name])

    dev = side("dev.json", 1)
    assert rank(dev, side("prod.json", 1)).drift is False
    assert rank(dev, side("prod.json", 2)).drift is True
    assert gate(dev, side("prod.csv", 1)) == (2, None)
    assert rank(dev, recorded("echo [1]")).inconclusive


def test_repeats_compare_a_file_whose_name_is_left_to_chance():
    def side(value, extra=""):
        shutil.rmtree("out", ignore_errors=True)
        os.mkdir("out")
        script = f"echo [{value}] > out/$$.json; {extra}"
        return recorded(script, script, outputs=["out"])

    assert rank(side(1), side(2)).drift is True
    assert rank(side(1), side(1)).drift is None
    chance = "echo $$ > out/id"
    assert rank(side(1, chance), side(2, chance)).drift is True


def test_an_output_that_is_another_in_each_run_never_passes():
    a, b = (recorded(*["echo $$ > out"] * 2, outputs=["out"]) for _ in range(2))
    assert rank(a, b).inconclusive


def test_a_tolerance_passes_small_drift_and_reads_large_files_where_they_are():
    np = pytest.importorskip("numpy")

    def side(folder, values):
        np.save("source.npy", values)
        os.mkdir(folder)
        script = f"cp source.npy {folder}/out.npy"
        return recorded(script, outputs=[f"{folder}/out.npy"])

    values = np.ones(140_000)
    a, b = side("a", values), side("b", values + (np.arange(140_000) % 99 == 0) * 1e-9)
    values[70_001] += 2e-6
    outlier = side("c", values)
    assert gate(a, b, "--rtol", "1e-6") == (0, False)
    assert gate(a, outlier, "--rtol", "1e-6") == (1, True)
    np.save("b/out.npy", np.ones(140_000))
    assert with_files_at_hand(b, ["."]) == b
    assert gate(a, b, "--rtol", "1e-6") == (2, None)


def test_without_its_values_an_equal_digest_proves_nothing():
    def bare(script):
        return Fingerprint(recorded(script).facts)

    a = recorded("echo 0.5 RSS = 1.5")
    assert rank(a, bare("echo 0.5 RSS = 2.5"), Policy()).drift is None
    assert rank(a, bare("echo 0.6 RSS = 1.5"), Policy()).drift is True


EARLIER = [
    pytest.param(case, id=f"{path.stem} {case['script'][:40]}")
    for path in sorted(HERE.glob("output_jobs/version-*.json"))
    for case in json.loads(path.read_text())
]


@pytest.mark.parametrize("case", EARLIER)
def test_a_baseline_of_an_earlier_version_invents_no_drift_and_hides_none(case):
    """Each was recorded by that version, with V=1. Only bytes with a time in them can't tell."""
    baseline = from_document({"format": 1, "facts": case["facts"], "evidence": case["evidence"]})
    scripts = (f"V={v}; {case['script']}" for v in (1, 2))
    same, other = (rank(baseline, recorded(each, outputs=case["outputs"])) for each in scripts)
    assert (same.drift, other.drift) == (case["same"], case["other"])
    assert other.drift or "take that run again" in other.inconclusive[0]
    assert not same.inconclusive or same.drift is other.drift is None


def started(source, **streams):
    command = [*ENVDIFF, "run", "-o", "run.json", "--", sys.executable, job(source)]
    return subprocess.Popen(command, env={**os.environ, "TERM": "xterm"}, **streams)


def test_a_file_stays_a_file_and_a_process_left_behind_prints_on():
    source = """
        import os, subprocess
        print(0.5, flush=True); os.fsync(1); os.fsync(2)
        subprocess.Popen(["sh", "-c", "until [ -e go ]; do sleep 0.05; done; echo late"])"""
    with open("log", "w") as log:
        assert started(source, stdout=log, stderr=log).wait() == 0
    assert Path("log").read_text().startswith("0.5\n")
    assert json.loads(Path("run.json").read_text())["facts"]["output.stdout"]
    Path("go").touch()
    deadline = time.monotonic() + 60
    while not Path("log").read_text().endswith("late\n"):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_curses_gets_each_key_at_once_and_the_terminal_is_restored():
    source = """
        import curses
        def main(screen):
            screen.addstr("ready")
            return screen.getkey()
        print("got", curses.wrapper(main))"""
    ours, theirs = pty.openpty()
    modes = termios.tcgetattr(theirs)
    process = started(source, stdin=theirs, stdout=theirs, stderr=theirs)

    def expect(text, seen=b""):
        while text not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)

    expect(b"ready")
    os.write(ours, b"q")
    expect(b"got q\r\n")
    assert (process.wait(), termios.tcgetattr(theirs)) == (0, modes)


@pytest.fixture(scope="module")
def jobs_python(tmp_path_factory, torch_python):
    """The libraries whose logs are read, over the interpreter that has torch."""
    if python := os.environ.get("ENVDIFF_TEST_LOGS_PYTHON"):
        return python
    folder = tmp_path_factory.mktemp("logs")
    subprocess.run([torch_python, "-m", "venv", "--without-pip", folder], check=True)
    site = "import site; print(site.getsitepackages()[0])"
    packages = subprocess.check_output([torch_python, "-c", site], text=True)
    (next(folder.glob("lib/*/site-packages")) / "torch.pth").write_text(packages)
    install = [sys.executable, "-m", "uv", "pip", "install", "-q", "-p", folder / "bin/python"]
    names = "keras xgboost-cpu scikit-learn pytest tqdm nbconvert ipykernel lightning-utilities"
    subprocess.run([*install, *names.split(), "pyyaml", "aiohttp"], check=True)
    subprocess.run([*install, "--no-deps", "pytorch-lightning", "torchmetrics"], check=True)
    return folder / "bin/python"


def statuses(start):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        done = cli("run", "--no-calls", "-o", f"{name}.json", *start(seed))
        assert done.returncode == 0, done.stderr
    pairs = (("a.json", other) for other in ("b.json", "c.json"))
    return [(cli("compare", *pair).returncode, bool(report(*pair).drift)) for pair in pairs]


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(HERE.glob("output_jobs/*.py")), ids=lambda path: path.stem)
def test_real_logs_pass_on_one_machine_and_fail_with_another_seed(path, jobs_python):
    shutil.copy(path, ".")
    assert statuses(lambda seed: ["--", jobs_python, path.name, str(seed)]) == [
        (0, False),
        (1, True),
    ]


@pytest.mark.slow
def test_an_executed_notebook_is_compared_by_what_its_cells_gave(jobs_python):
    def start(seed):
        sources = [f"import random; random.seed({seed})", "%%time\nprint(0.5)", "random.random()"]
        empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        cells = [{**empty, "id": os.urandom(4).hex(), "source": source} for source in sources]
        notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells}
        Path("in.ipynb").write_text(json.dumps(notebook))
        convert = [
            "-m",
            "nbconvert",
            "--to",
            "notebook",
            "--execute",
            "--output",
            "out",
            "in.ipynb",
        ]
        return ["--output", "out.ipynb", "--", jobs_python, *convert]

    assert statuses(start) == [(0, False), (1, True)]
    assert report("a.json", "b.json").drift is False
    assert report("a.json", "c.json").symptoms[0].worst[0].place == "cell 3 value, line 1"
