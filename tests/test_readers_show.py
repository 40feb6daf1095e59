"""`envdiff show`, and reading its Markdown back."""

import json
import random
import string
from pathlib import Path

import pytest
from listings import LISTINGS, TORCH
from markdown_it import MarkdownIt
from support import cli, loaded

from envdiff.model.fingerprint import Fingerprint
from envdiff.readers import read
from envdiff.render.listing import ISSUE_LIMIT, as_markdown, as_text
from envdiff.render.markdown import escaped

HOSTILE = (
    "\x1b[2J\u202e a|b `c` ``` <img src=x> @team #12 [d](e) **f** _g_ &amp; http://h.invalid\n# i"
)
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def large(packages):
    """Random names, versions and digests, which compress worse than real ones."""
    chance = random.Random(0)
    names = ["".join(chance.choices(string.ascii_lowercase, k=14)) for _ in range(packages)]
    facts = {f"package.{n}": ".".join(str(chance.randrange(30)) for _ in "abc") for n in names}
    for name in names[::3]:
        facts[f"build.{name}.wheel"] = "cp311-cp311-manylinux_2_17_x86_64 cp311-cp311-manylinux2014"
        facts[f"build.{name}.digest"] = chance.randbytes(32).hex()
    facts |= {f"env.SOME_{name.upper()}": None for name in names[:500]}
    graph = {name: chance.sample(names, 3) for name in names}
    return Fingerprint(facts, complete=["package.*"], evidence={"dependencies": graph})


def test_text_leads_with_what_matters_on_one_screen():
    fingerprint = large(700)
    fingerprint.facts.update({**read(TORCH).facts, "env.OMP_NUM_THREADS": "4"})
    fingerprint.failed["limits.*"] = "no answer in 5 s"
    lines = as_text(fingerprint, 80).splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert any(line.startswith("package  numpy 1.26.4, torch 2.3.1+cu121") for line in lines)
    assert "env      OMP_NUM_THREADS=4" in lines
    assert "failed   limits.*: no answer in 5 s" in lines
    everything = as_text(fingerprint, 80, everything=True)
    assert all(key in everything for key in fingerprint.facts)


@pytest.mark.parametrize("source", LISTINGS)
def test_markdown_reads_back_whole(source):
    fingerprint = read(LISTINGS[source][0])
    assert read(f"It broke.\n\n{as_markdown(fingerprint)}\nThanks") == fingerprint


@pytest.mark.parametrize("packages", [700, 1100])
def test_a_large_environment_fits_an_issue(packages):
    fingerprint = large(packages)
    text = as_markdown(fingerprint)
    assert len(text) <= ISSUE_LIMIT
    assert read(text).id == fingerprint.id
    assert (read(text).evidence == fingerprint.evidence) != ("did not fit" in text)


def test_a_strangers_text_stays_text():
    fingerprint = loaded(
        {"cpu.model": HOSTILE, f"package.{HOSTILE}": HOSTILE},
        failed={HOSTILE: HOSTILE},
        evidence={"warnings": [{"id": "x", "message": HOSTILE}]},
        about={"label": HOSTILE},
    )
    text = as_markdown(fingerprint)
    assert read(text) == fingerprint
    html = RENDERER.render(text)
    for markup in ("<img", "<a ", "<h1", "<em>", "@team", "<code>c"):
        assert markup not in html
    assert html.count("<td>") == 8
    for shown in (text, as_text(fingerprint, 80), as_text(fingerprint, 80, everything=True)):
        assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize("text", [HOSTILE.partition(" ")[2][:-4], "- a", "1. a", "a\\|b ~~c~~ $d$"])
def test_escaped_text_renders_as_typed(text):
    paragraph, inline, _ = RENDERER.parse(escaped(text))
    assert paragraph.type == "paragraph_open"
    assert [child.type for child in inline.children] == ["text"]
    assert inline.children[0].content.replace("\u200b", "") == text


def test_the_command_turns_a_listing_into_a_fingerprint():
    assert cli("show", "-", "--format", "markdown", "-o", "issue.md", input=TORCH).returncode == 0
    assert Path("issue.md").read_text().startswith("**Environment**")
    assert json.loads(cli("show", "issue.md", "--format", "json").stdout)["id"] == read(TORCH).id
    assert "NVIDIA A10G + NVIDIA L4" in cli("show", "issue.md").stdout
