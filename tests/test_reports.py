"""Every format: what it shows, and that a stranger's text stays text."""

import json
import re
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support import cli, pair, write_fingerprint

from envdiff import compare
from envdiff.common.errors import EnvdiffError
from envdiff.knowledge.catalogue import catalogued
from envdiff.model.report import ChangedTest, DifferingValue, Report, Symptom
from envdiff.policy import Policy, gate
from envdiff.ranking import rank
from envdiff.render import View, render
from envdiff.render.github import annotate
from envdiff.render.places import source_line
from envdiff.render.text import SCREEN_LINES

HOSTILE = (
    "\x1b[2J\x9b\u202e[/oops] | `x` @octocat <script>alert(1)</script>]]>\n# [a](//b) \0\ud800"
)
FORMATS = ["text", "markdown", "html", "junit", "json"]


@pytest.fixture(scope="module")
def large():
    names = [name for name in catalogued().values if "*" not in name][::5][:700]
    facts = {f"package.{name}": ["1.0.0", "2.1.0"] for name in names}
    warnings = [{"id": "w", "message": f"{n} " + "long " * 90} for n in range(30)]
    return compare(*pair(facts, evidence={"warnings": warnings}, failed={"gpu.*": "hung " * 50}))


@pytest.fixture(scope="module")
def hostile():
    facts = {
        "env.MKL_CBWR": [HOSTILE, "b"],
        f"env.{HOSTILE}": ["a", HOSTILE],
        f"package.{HOSTILE}": ["1", "2"],
    }
    sections = {
        "failed": {HOSTILE: HOSTILE},
        "evidence": {"warnings": [{"id": HOSTILE, "message": HOSTILE}]},
    }
    return compare(*pair(facts, **sections))


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append(tag)
    parser.feed(html)
    return found


def test_700_differences_fit_one_screen(large):
    lines = render("text", large, View()).splitlines()
    assert len(lines) <= SCREEN_LINES
    assert max(map(len, lines)) <= 80
    text = " ".join(" ".join(lines).split())
    assert re.search(r"--all adds \d+ more findings", text)
    assert "both can't tell: gpu.*" in text


@pytest.mark.parametrize("form", FORMATS)
def test_all_shows_every_difference(large, form):
    text = render(form, large, View(everything=True))
    assert [key for key in large.differences if key not in text] == []


def test_markdown_fits_a_comment():
    facts = {f"package.{'long-name-' * 9}{n}": ["1.0", "2.0"] for n in range(900)}
    text = render("markdown", compare(*pair(facts)), View())
    assert len(text) <= 65_536
    assert "more are left out" in text


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("everything", [False, True])
def test_no_control_character_gets_through(hostile, form, everything):
    text = render(form, hostile, View((HOSTILE, HOSTILE), everything=everything))
    assert "[/oops" in text
    assert text.replace("\n", "").isprintable()


def test_markup_stays_text(hostile):
    view = View((HOSTILE, HOSTILE))
    assert tags(render("html", hostile, view)).count("script") == 1
    ElementTree.fromstring(render("junit", hostile, view).encode())
    html = MarkdownIt("commonmark").enable("table").render(render("markdown", hostile, view))
    assert not {"script", "a", "code", "h1"} & set(tags(html))
    assert "@octocat" not in html


@pytest.mark.parametrize(
    ("value", "is_advised"),
    [("$(touch pwned); `touch pwned` 'x\"", False), ("a; touch pwned", True)],
)
def test_a_suggested_command_does_only_what_it_says(value, is_advised, tmp_path):
    facts = {
        "env.MKL_CBWR": [value, None],
        "package.numpy": [f"1.0;{value}", "2.0"],
        f"env.{value}": ["1", None],
    }
    commands = [f.command for f in compare(*pair(facts)).findings if f.command]
    script = "\n".join([*commands, 'printf %s "$MKL_CBWR"'])
    assert subprocess.check_output(["sh", "-c", script], text=True) == value * is_advised
    assert (len(commands), list(tmp_path.iterdir())) == (is_advised, [])


@pytest.mark.parametrize(("threshold", "failures"), [("high", 1), ("any", 2), ("never", 0)])
def test_junit_fails_what_the_gate_fails(threshold, failures):
    report = compare(*pair({"cpu.arch": ["x86_64", "arm64"], "package.flask": ["2.0", "3.0"]}))
    root = ElementTree.fromstring(render("junit", report, View(policy=Policy(threshold))).encode())
    assert int(root.get("failures")) == len(root.findall(".//failure")) == failures


def test_html_is_self_contained_and_draws_paths():
    html = render(
        "html", compare(*pair({"env.OMP_NUM_THREADS": [None, "1"], "package.numpy": "2"})), View()
    )
    assert not {"link", "img", "iframe"} & set(tags(html))
    assert "src=" not in html
    assert ">numpy matmul</text>" in html


@pytest.mark.parametrize(
    ("variables", "colored"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_color(variables, colored):
    write_fingerprint("a.json", {"cpu.arch": "x86_64"})
    write_fingerprint("b.json", {"cpu.arch": "arm64"})
    done = cli(
        "compare", "a.json", "b.json", env={"FORCE_COLOR": None, "NO_COLOR": None, **variables}
    )
    assert ("\x1b[" in done.stdout) == colored


def test_json_has_the_documented_header():
    report = json.loads(compare(*pair({"cpu.arch": ["x86_64", "arm64"]})).to_json())
    assert [report[name] for name in ("format", "kind", "verdict", "drift")] == [
        1,
        "report",
        "high",
        None,
    ]


@pytest.mark.parametrize(
    ("versions", "command"),
    [
        (["3.0.0", None], "pip uninstall -y xgboost-cpu && pip install xgboost==3.0.0"),
        (
            "3.0.0",
            "pip uninstall -y xgboost-cpu && "
            "pip install --force-reinstall --no-deps xgboost==3.0.0",
        ),
    ],
)
def test_advice_leaves_a_working_package_where_two_own_the_same_files(versions, command):
    facts = {"package.xgboost": versions, "package.xgboost-cpu": [None, "3.0.0"]}
    assert [finding.command for finding in rank(*pair(facts)).findings] == [command]


def at(file="job.py", line=1):
    return {"name": "f", "kind": "call", "step": 0, "error": 0.1, "file": file, "line": line}


def of_a_run(text):
    worst = [DifferingValue(text + "row 7", 0.125, text + "0.25", 0.5)]
    growth = [(1, 0.0), (2, 1e-9), (3, 0.5)]
    return Report(
        [],
        {},
        drift=True,
        opening=[text + "Values first differ here."],
        first_divergence=at(text + "job.py"),
        symptoms=[Symptom("output.x", 0.5, "differs", worst, None, [(-9, 1), (-1, 1)], growth)],
        tests=[ChangedTest(text + "test-sum", "passed", "failed", at())],
        inconclusive=[text + "One output is missing."],
        compared=1,
    )


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_shows_the_place_the_values_and_the_tests(form):
    text = render(form, of_a_run(""), View()).replace("<mark>", "")
    shown = ["Values first differ here.", "row 7", "0.125", "0.25", "test-sum", "output is missing"]
    assert [words for words in shown if words not in text] == []
    assert form != "text" or text.startswith(shown[0])
    hostile = render(form, of_a_run(HOSTILE), View(source=HOSTILE))
    assert hostile.replace("\n", "").isprintable()
    if form == "markdown":
        hostile = MarkdownIt("commonmark").enable("table").render(hostile)
    assert form not in ("markdown", "html") or not {"script", "a"} & set(tags(hostile))


def test_a_strangers_text_adds_no_annotation():
    report = of_a_run(HOSTILE + "\n::stop-commands::x ##[error]")
    lines = "".join(annotate(report, View())).splitlines()
    assert [line.split()[0] for line in lines] == ["::error"] * 3
    assert not any("##[" in line for line in lines)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"symptoms": [Symptom("output.x", 1e-9, "differs", within_tolerance=True)]}, 0),
        ({"symptoms": [Symptom("output.x", 1e-9, "differs")]}, 1),
        ({"tests": [ChangedTest("t", "passed", "failed")]}, 1),
        ({"inconclusive": ["Nothing was seen."]}, 2),
    ],
)
def test_the_gate_and_junit_agree_on_results(fields, status):
    report = Report([], {}, compared=1, **fields)
    try:
        assert gate.exit_status(report, Policy(), ("a", "b")) == status
    except EnvdiffError:
        assert status == 2
    root = ElementTree.fromstring(render("junit", report, View()).encode())
    assert int(root.get("failures")) + 2 * int(root.get("errors")) == status


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("    x = solve(M, y, 'fast')  # for ACME", "x = solve(M, y, 'fast')"),
        ('rows = fetch("postgres://u:hunter2@db")', 'rows = fetch("...")'),
        ("PIN = 4821", None),
        ("words inside a long string", None),
    ],
)
def test_a_quoted_line_holds_code_and_nothing_private(line, quoted):
    Path("job.py").write_text(line)
    assert source_line(at()) == quoted


def test_only_python_files_under_the_working_directory_are_quoted(monkeypatch):
    Path("sub").mkdir()
    for path in ("outside.py", "sub/.env"):
        Path(path).write_text("x = 1")
    monkeypatch.chdir("sub")
    Path("link.py").symlink_to("../outside.py")
    paths = ["../outside.py", "link.py", ".env", "missing.py", "\0.py"]
    assert [source_line(at(path)) for path in paths] == [None] * 5


def test_a_report_that_missed_something_is_not_headed_as_an_all_clear():
    text = render("text", compare(*pair({"cpu.count": 1}, failed={"runtime.*": "unseen"})), View())
    assert text.startswith("UNSURE  No differences in 1 fact, but some could not be collected.")
    assert "runtime.* failed on both: unseen" in text


@pytest.mark.parametrize(("threshold", "status"), [("high", 0), ("any", 1)])
def test_the_cause_of_tolerated_drift_passes_the_default_gate(threshold, status):
    tolerated = [Symptom("output.x", 1e-9, "differs", within_tolerance=True)]
    report = replace(compare(*pair({"cpu.arch": ["x86_64", "arm64"]})), symptoms=tolerated)
    assert report.verdict == "high"
    assert gate.exit_status(report, Policy(threshold), ("a", "b")) == status


def test_a_run_against_a_snapshot_says_that_no_result_was_compared():
    write_fingerprint("a.json", {"cpu.count": 1}, evidence={"exit_status": 0})
    write_fingerprint("b.json", {"cpu.count": 1})
    assert "B is a run and A is not" in cli("compare", "b.json", "a.json").stdout


def test_the_next_command_names_the_file_that_was_compared():
    write_fingerprint("good one.json", {"package.numpy": "1.26.4", "output.stdout": 1.0})
    write_fingerprint("bad.json", {"package.numpy": "2.2.6", "output.stdout": 1.5})
    assert "envdiff bisect 'good one.json' " in cli("compare", "good one.json", "bad.json").stdout


def test_a_digest_is_shown_by_its_start():
    for name in "ab":
        write_fingerprint(f"{name}.json", {"input.data": "sha256:" + name * 64})
    shown = cli("compare", "a.json", "b.json").stdout
    assert f"input.data: sha256:{'a' * 12} -> sha256:{'b' * 12}\n" in shown
