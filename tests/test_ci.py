"""The action, the pre-commit hook, and what they tell GitHub."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support import ENVDIFF, ROOT, cli, make_environment

LOCK = """version = 1
[[package]]
name = "app"
version = "1"
source = {{ virtual = "." }}
dependencies = [{{ name = "numpy" }}]

[[package]]
name = "numpy"
version = "{}"
source = {{ registry = "https://example.invalid/simple" }}
"""


def action(**inputs):
    """Runs the action's last step as a runner would, with this envdiff as the installed one."""
    described = yaml.safe_load((ROOT / "action.yml").read_text())
    step = described["runs"]["steps"][-1]
    Path("temp/envdiff").mkdir(parents=True)
    Path("temp/envdiff/bin").symlink_to(Path(ENVDIFF[0]).parent)
    values = {f"${{{{ inputs.{name} }}}}": inputs.get(name, "") for name in described["inputs"]}
    env = {name: values[expression] for name, expression in step["env"].items()}
    files = {"RUNNER_TEMP": "temp", "GITHUB_OUTPUT": "outputs", "GITHUB_STEP_SUMMARY": "summary"}
    env |= {name: os.path.abspath(path) for name, path in files.items()}
    env["GITHUB_WORKSPACE"] = os.getcwd()
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "text", "line"), [("uv.lock", LOCK, 10), ("pins.txt", "six==1\nNumPy=={}\n", 2)]
)
def test_the_action_annotates_the_lock_files_line(name, text, line):
    Path("baseline").write_text(text.format("1.26.4"))
    Path(name).write_text(text.format("2.2.6"))
    done = action(baseline="baseline", current=name, options="--fail-on low")
    assert done.returncode == 1, done.stderr
    title = "package.numpy%3A 1.26.4 -> 2.2.6"
    assert f"::error title={title},file={name},line={line}::" in done.stderr
    assert "| package.numpy | 1.26.4 | 2.2.6 |" in Path("summary").read_text()


def test_the_action_annotates_the_line_where_values_first_differ():
    Path("job.py").write_text("import numpy as np\nx = np.loadtxt('x.txt')\nprint(x.sum())\n")
    Path("x.txt").write_text("1.5 2")
    cli("run", "-o", "baseline.json", "--", sys.executable, "job.py")
    Path("x.txt").write_text("1.5 3")
    done = action(baseline="baseline.json", run=f"{sys.executable} job.py")
    assert done.returncode == 1, done.stderr
    assert "::error title=Results differ,file=job.py,line=2::" in done.stderr
    assert "| 3.5 | 4.5 |" in Path("summary").read_text()
    assert Path(Path("outputs").read_text().strip().removeprefix("fingerprint=")).is_file()


@pytest.mark.slow
def test_the_hook_stops_a_risky_upgrade_and_passes_a_harmless_one(tmp_path):
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@b", *arguments], check=True)

    pre_commit = make_environment("tools", "pre-commit").with_name("pre-commit")
    shutil.copytree(ROOT / "src", "hook/src", ignore=shutil.ignore_patterns("__pycache__"))
    for path in filter(Path.is_file, ROOT.iterdir()):
        if path.name != ".git":
            shutil.copy(path, "hook")
    Path("project").mkdir()
    Path("project/requirements.txt").write_text("numpy==1.26.4\nrequests==2.31.0\n")
    for folder in ("hook", "project"):
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
            git("-C", folder, *step)
    hook = {"repo": str(tmp_path / "hook"), "rev": "HEAD", "hooks": [{"id": "envdiff"}]}
    Path("hooks.yaml").write_text(yaml.safe_dump({"repos": [hook]}))

    def staged(text):
        Path("project/requirements.txt").write_text(text)
        git("-C", "project", "add", ".")
        env = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
        command = [pre_commit, "run", "--config", tmp_path / "hooks.yaml"]
        return subprocess.run(command, cwd="project", env=env, capture_output=True, text=True)

    done = staged("numpy==2.2.6\nrequests==2.31.0\n")
    assert (done.returncode, "package.numpy: 1.26.4 -> 2.2.6" in done.stdout) == (1, True), done
    assert staged("numpy==1.26.4\nrequests==2.32.3\n").returncode == 0
