"""What a run records, and what a comparison of two makes of it."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from run_support import job, report, run
from support import make_environment

SEEDED = """
    import datetime, os, random, time
    import numpy as np
    random.seed(1)
    rng = np.random.default_rng(int(os.environ.get("MY_SEED", 2)))
    print(datetime.datetime.now(), "pid", os.getpid(), object(), f"took {time.process_time()}s")
    print(rng.normal(size=(9, 9)).sum(), random.random())
"""


def test_two_runs_of_one_job_agree_and_another_seed_is_found():
    done = run(SEEDED, to="a.json")
    assert run(SEEDED, to="b.json").id == done.id
    assert (report().findings, report().drift, report().warnings) == ([], False, [])
    assert (done.facts["seed.python"], done.facts["seed.numpy"]) == (1, None)
    assert done.facts["runtime.library.openblas"] == "bundled with numpy"
    assert done.evidence["imported_directly"] == ["numpy"]
    assert "pytest" not in done.evidence["imported"]
    assert "2 numbers from what the job printed" in done.stderr

    run(SEEDED, to="b.json", env={"MY_SEED": 3})
    assert report().drift
    assert {f.key: (f.a, f.b) for f in report().findings} == {
        "seed.numpy.default_rng": (2, 3),
        "env.MY_SEED": (None, "3"),
    }


def test_a_run_agrees_with_a_snapshot_taken_the_same_way():
    cpu = min(os.sched_getaffinity(0))
    launcher = job(f'ulimit -n 99; OMP_NUM_THREADS=3 exec taskset -c {cpu} "$@"', "launch.sh")
    done = run("import os, numpy; os.environ['MKL_NUM_THREADS'] = '5'", before=["sh", launcher])
    assert (done.facts["cpu.count"], done.facts["limits.open_files"]) == (1, 99)
    assert (done.facts["env.OMP_NUM_THREADS"], done.facts["runtime.blas.threads"]) == ("3", 1)
    command = ["sh", launcher, sys.executable, "-m", "envdiff", "snapshot", "-o", "a.json"]
    subprocess.run(command, check=True, capture_output=True)
    assert report("a.json", "run.json").differences == {}


@pytest.mark.slow
def test_the_interpreter_is_the_one_that_did_the_numbers_and_needs_no_envdiff():
    bare = make_environment("bare")
    source = f"""
        import subprocess, envdiff
        envdiff.watch("x", [1.0])
        subprocess.run([{sys.executable!r}, "-c", "import numpy; numpy.random.rand()"], check=True)
    """
    done = run(source, python=bare)
    assert done.facts["package.numpy"]
    assert done.evidence["unseeded"] == ["numpy"]
    traced = run("import envdiff; envdiff.watch('x', 1.5)", "--trace", python=bare)
    assert traced.facts["trace.digest"] and "package.numpy" not in traced.facts


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.slow
def test_workers_add_their_imports_but_not_their_seeds(method):
    source = f"""
        import importlib.util, multiprocessing, random
        def work():
            import click
            random.seed(99)
        if __name__ == "__main__":
            importlib.util.find_spec("yaml")
            context = multiprocessing.get_context({method!r})
            for target in work, random.seed:
                worker = context.Process(target=target)
                worker.start()
                worker.join()
                assert worker.exitcode == 0
    """
    done = run(source)
    assert "click" in done.evidence["imported"] and "pyyaml" not in done.evidence["imported"]
    assert done.facts["seed.python"] is None


@pytest.mark.parametrize(("then", "unseeded"), [("", []), ("random.random()", ["python"])])
@pytest.mark.slow
def test_what_a_package_draws_as_it_loads_is_not_the_job_s_doing(then, unseeded):
    os.mkdir("site-packages")
    job("import random; random.seed(1); random.random()", "site-packages/drawing.py")
    done = run(f"import drawing, random\n{then}\nimport csv", env={"PYTHONPATH": "site-packages"})
    assert (done.evidence["unseeded"], done.facts["seed.python"]) == (unseeded, None)


def test_inputs_and_configs_are_tracked_without_secrets():
    os.mkdir("data")
    Path("data/x").write_text("rows")
    config = "lr: {}\nlayers: {}\neos_token_id: 2\nhub: {{api_key: {}}}\ncache: {}/models\n"
    flags = ["--input", "data=data", "--input", "x=data/x", "--config", "train=c.yaml"]
    Path("c.yaml").write_text(config.format("1.0e-5", [1, 2], "hunter2", Path.home()))
    done = run("pass", *flags, to="a.json")
    assert done.facts["input.x"] == "sha256:" + hashlib.sha256(b"rows").hexdigest()
    assert done.evidence["configs"]["train"]["eos_token_id"] == 2
    text = Path("a.json").read_text()
    assert not any(private in text for private in ("hunter2", f"{Path.home()}/", os.getcwd()))

    Path("data/y").touch()
    Path("c.yaml").write_text(config.format("1e-5", [2, 1], "other", Path.home()))
    run("pass", *flags, to="b.json")
    assert {finding.key: finding.related for finding in report().findings} == {
        "input.data": [],
        "config.train": ["config.train.layers.0", "config.train.layers.1", "config.train.lr"],
    }
    assert report().drift is None


def test_a_setting_is_kept_and_a_withheld_value_is_named_as_not_compared():
    kept = {"token_dropout": 0.1, "max_token": 512, "user": {"dim": 64}, "revision": "ab1" * 13}
    withheld = {"dbpass": "hunter3", "pw": "hunter4", "pin": 1234, "server": "db.example.com"}
    Path("c.json").write_text(json.dumps({**kept, **withheld, "args": ["--token", "hunter5"]}))
    done = run("pass", "--config", "c=c.json", to="a.json")
    assert done.evidence["configs"]["c"] == {
        **kept,
        **dict.fromkeys(withheld, "unknown"),
        "args": ["unknown", "unknown"],
    }
    run("pass", "--config", "c=c.json", to="b.json")
    assert {"config.c.pw", "config.c.args.1"} <= {gap.key for gap in report().not_compared}


def test_a_job_that_fails_on_one_side_only_has_drifted():
    run("print(1.5)", to="a.json")
    run("print(1.5); raise SystemExit(3)", to="b.json", status=3)
    assert [symptom.key for symptom in report().symptoms] == ["output.exit_status"]


@pytest.mark.slow
def test_git_state_is_read_without_running_the_repository_s_programs():
    def git(*arguments):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
        return subprocess.check_output(["git", *identity, *arguments], text=True).strip()

    git("init", "-q")
    Path("model.txt").write_text("one")
    Path(".gitattributes").write_text("*.txt filter=mark\n")
    git("add", ".")
    git("commit", "-qm", "Start")
    git("config", "core.fsmonitor", "touch ran; false")
    git("config", "filter.mark.clean", "touch ran; cat")
    clean = run("pass").facts
    Path("model.txt").write_text("two")
    dirty = run("pass").facts
    assert (clean["git.commit"], clean["git.dirty"]) == (git("rev-parse", "HEAD"), False)
    assert dirty["git.dirty"] and dirty["git.changes"]
    assert not os.path.exists("ran")
    git("status")
    assert os.path.exists("ran")


def test_output_files_give_the_size_of_the_drift():
    source = "import numpy as np; np.save('out.npy', np.arange(9.0) * {})"
    run(source.format(1), "--output", "out.npy", to="a.json")
    run(source.format(1 + 1e-9), "--output", "out.npy", to="b.json")
    (symptom,) = report().symptoms
    assert symptom.key == "output.out.npy"
    assert symptom.max_relative_error == pytest.approx(1e-9, rel=0.01)
    crashed = run("raise SystemExit(1)", "--output", "out.npy", "--output", "never", status=1)
    assert crashed.failed.keys() == {"output.out.npy", "output.never"}


def test_repeat_finds_one_odd_run_and_does_not_blame_the_machine():
    source = """
        import os, random, sys
        with open("count", "a") as file:
            file.write(".")
        print(sys.stdin.read(), random.random() if os.path.getsize("count") % 4 == {} else 0.5)
    """
    done = run(source.format(1), "--repeat", "4", to="a.json", input="fed")
    assert done.stdout.count("fed") == 4
    assert "1 of 4 runs" in done.warnings["nondeterministic"]
    assert "no seed for python" in done.warnings["nondeterministic"]
    run(source.format(1), to="b.json", input="fed")
    assert report().drift is None
    assert "not-repeatable" in [warning.id for warning in report().warnings]


@pytest.mark.slow
def test_repeat_suspects_hash_order():
    source = "print(set('abcdefghijklmnop'))"
    done = run(source, "--repeat", "2", env={"PYTHONHASHSEED": None})
    assert "Likely source: hash order" in done.warnings["nondeterministic"]
    assert "same output in all 2" in run(source, "--repeat", "2", env={"PYTHONHASHSEED": 0}).stderr


@pytest.mark.slow
@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_torch_switches_seeds_and_loader_workers(torch_python, context):
    source = f"""
        import torch
        if __name__ == "__main__":
            torch.manual_seed(7)
            torch.set_float32_matmul_precision("high")
            torch.set_flush_denormal(True)
            loader = torch.utils.data.DataLoader(
                torch.randn(8, 4), 2, shuffle=True, num_workers=1,
                multiprocessing_context={context!r}, worker_init_fn=torch.manual_seed,
            )
            model = torch.nn.Linear(4, 1)
            print([model(batch).sum().item() for batch in loader])
    """
    done = run(source, python=torch_python)
    assert done.stdout == subprocess.check_output([torch_python, "job.py"], text=True)
    assert (done.facts["seed.torch"], done.facts["seed.python"]) == (7, None)
    assert done.facts["runtime.torch.matmul_precision"] == "high"
    assert done.facts["runtime.torch.tf32_matmul"] and done.facts["runtime.flush_to_zero"]
    assert done.warnings == {}


@pytest.mark.slow
def test_torchrun_reports_rank_zero_and_ranks_that_disagree(torch_python):
    source = """
        import os, torch
        rank = int(os.environ["RANK"])
        torch.manual_seed(10 + rank)
        torch.backends.cudnn.benchmark = rank == 1
    """
    launcher = [torch_python, "-m", "torch.distributed.run", "--master-addr=127.0.0.1"]
    done = run(source, before=launcher, python="--nproc-per-node=2", env={"OMP_NUM_THREADS": None})
    assert (done.facts["seed.torch"], done.facts["env.OMP_NUM_THREADS"]) == (10, "1")
    assert "runtime.torch.cudnn_benchmark" in done.warnings["ranks-disagree"]
