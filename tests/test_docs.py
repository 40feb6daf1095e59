"""The manual's examples print what they show, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from manual import STORY, TOOLS, blocks, environment, examples, follow, shows
from support import ROOT

import envdiff
from envdiff.cli import envdiff as command_line
from envdiff.policy.files import parse_policy

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/*/README.md")]
TUTORIAL, TRACE = ROOT / "docs/tutorial.md", ROOT / "docs/trace.md"


def pages_with(language, but=()):
    def case(page):
        searches = re.search(r"^\$ envdiff (bisect|pin) ", page.read_text(), re.M)
        marks = [pytest.mark.slow] if searches and language == "console" else []
        return pytest.param(page, id=str(page.relative_to(ROOT)), marks=marks)

    pages = [page for page in PAGES if blocks(page, language) and page not in but]
    return pytest.mark.parametrize("page", [case(page) for page in pages])


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """The tutorial, without its install, as far as the two recorded runs."""
    folder = tmp_path_factory.mktemp("story")
    steps = list(examples(TUTORIAL, setup=True))
    last = next(n for n, (command, _) in enumerate(steps) if "-o prod.json" in command)
    follow(steps[1 : last + 1], environment(TOOLS), folder)
    return folder


@pytest.fixture
def in_the_story(story, tmp_path):
    for path in story.iterdir():
        if path.is_dir():
            (tmp_path / path.name).symlink_to(path)
        else:
            shutil.copy(path, tmp_path)


def test_the_tutorial_writes_the_files_that_the_demo_uses(story):
    for name in ("generate.py", "calibration.csv", "staging.txt", "prod.txt"):
        assert (story / name).read_text() == (STORY / name).read_text()


@pages_with("console", but=(TUTORIAL, TRACE))
def test_console_examples_print_what_they_show(page, in_the_story):
    follow(examples(page), environment(TOOLS))


def test_the_traced_model_prints_what_is_shown(torch_python, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "envdiff").symlink_to(TOOLS / "envdiff")
    follow(examples(TRACE), environment(tmp_path, Path(torch_python).parent))


@pages_with("python")
def test_python_examples_run(page, in_the_story):
    for source in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", source], check=True)


def test_only_what_may_vary_is_forgiven():
    shown = "at job.py:12, by 3e-8.\n...\n1. 98%    package.numpy: 1.26.4 -> 2.0.2\n"
    printed = "at job.py:12, by\n6e-8.\nmore\n1. 71% package.numpy: 1.26.4 -> 2.0.2\n"
    assert shows(shown, printed)
    for right, wrong in [(":12", ":13"), ("1. 71", "2. 71"), ("numpy", "scipy"), ("0.2", "0.3")]:
        assert not shows(shown, printed.replace(right, wrong))
    assert not shows(shown, printed + "a warning\n")


def test_examples_that_need_other_machines_use_real_commands_and_flags():
    text = "".join(block for page in PAGES for block in blocks(page, "sh"))
    lines = re.findall(r"(?:^|\| )envdiff (.*)", text, re.M)
    assert len(lines) > 10
    for line in lines:
        command, words = command_line, shlex.split(line, comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        command.make_parser(click.Context(command)).parse_args(words)


def test_the_sample_files_in_the_manual_are_valid(tmp_path):
    [fingerprint] = blocks(ROOT / "docs/format.md", "json")
    (tmp_path / "sample.json").write_text(fingerprint)
    assert envdiff.load("sample.json").facts["cpu.count"] == 8
    [policy] = blocks(ROOT / "docs/ci.md", "yaml")
    assert len(parse_policy("envdiff.yaml", policy).accept) == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
