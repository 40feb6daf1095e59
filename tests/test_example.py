"""The demo and the tutorial, as a newcomer meets them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from manual import STORY, TOOLS, environment, examples, follow
from support import ROOT

pytestmark = pytest.mark.slow


def test_the_demo_finds_proves_and_fixes_a_real_drift():
    script = STORY / "walkthrough.sh"
    done = subprocess.run(["sh", script], env=environment(TOOLS), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    staging, prod, fixed = (line for line in done.stdout.splitlines() if line.startswith("melody:"))
    assert staging == fixed != prod
    _, found, proved, _ = done.stdout.split("\n== ")[1:]
    assert "Values first differ at generate.py:12" in found
    assert "pip install numpy==1.26.4" in proved


def wheel(folder):
    subprocess.run([TOOLS / "uv", "build", "--quiet", "--wheel", "-o", folder, ROOT], check=True)
    return str(*folder.glob("*.whl"))


def git_url(_):
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_tutorial_works_as_written_in_an_empty_environment(source, tmp_path):
    env = environment(Path(sys.base_prefix, "bin"), ENVDIFF=source(tmp_path / "dist"))
    env["PATH"] = os.pathsep.join(p for p in env["PATH"].split(os.pathsep) if Path(p) != TOOLS)
    follow(examples(ROOT / "docs/tutorial.md", setup=True), env)
