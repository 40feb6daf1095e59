import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import assert_refused, cli, write_fingerprint

from benchmarks.fleet import write_fleet

USUAL = {"gpu.driver": "550.54", "gpu.count": 8, "gpu.memory": 80_000, "package.torch": "2.4.0"}


@pytest.fixture
def nodes():
    Path("nodes").mkdir()

    def add(name, changes=None, **sections):
        write_fingerprint(f"nodes/{name}.json", USUAL | (changes or {}), **sections)

    for number in range(6):
        add(f"n{number}", {"os.kernel": f"5.{number}", "gpu.memory": 80_000 + number})
    add("a-old", {"gpu.driver": "535.104", "os.kernel": "5.0"})
    return add


def fleet(*arguments, status=None):
    done = cli("fleet", "compare", "nodes", "--format", "json", *arguments)
    report = json.loads(done.stdout)
    assert done.returncode == (status or report["verdict"] == "high"), done.stderr
    return report


def summary(report):
    return [
        (g["nodes"][0], len(g["nodes"]), [f["key"] for f in g["findings"]])
        for g in report["groups"]
    ]


def test_the_majority_comes_first_and_then_the_riskiest(nodes):
    nodes("z-tf32", {"env.NVIDIA_TF32_OVERRIDE": "0", "package.torch": "2.5.0"})
    assert summary(fleet(status=1)) == [
        ("n0", 6, []),
        ("z-tf32", 1, ["package.torch"]),
        ("a-old", 1, ["gpu.driver"]),
    ]


def test_the_headline(nodes):
    text = " ".join(cli("fleet", "compare", "nodes").stdout.split())
    assert "6 nodes agree; 1 has gpu.driver 535.104 instead of 550.54." in text


def test_fail_on_any_splits_on_harmless_differences_too(nodes):
    assert len(fleet("--fail-on", "any", status=1)["groups"]) == 7


def test_a_baseline_overrules_the_majority(nodes):
    assert summary(fleet("--baseline", "nodes/a-old.json")) == [
        ("a-old", 1, []),
        ("n0", 6, ["gpu.driver"]),
    ]


def test_what_the_policy_accepts_splits_no_group(nodes):
    Path("envdiff.yaml").write_text("accept: [{key: gpu.driver, reason: rolling out}]")
    assert summary(fleet()) == [("a-old", 7, [])]


def test_a_dead_node_and_an_unreadable_file_are_trouble_and_not_lost(nodes):
    write_fingerprint("nodes/0-dead.json", {}, failed={"*": "no answer"})
    Path("nodes/cut.json").write_text('{"format": 1, "fa')
    assert_refused(cli("fleet", "compare", "nodes"), "0-dead", "no answer")
    assert fleet("--allow-unknown", "*")["groups"][-1]["nodes"] == ["0-dead", "cut"]


def test_a_folder_of_bug_reports_may_hold_listings(nodes):
    Path("nodes/issue-7.txt").write_text("numpy==2.0.0\ntorch==2.4.1\n")
    assert ("issue-7", 1, ["package.torch"]) in summary(fleet())


def test_nodes_that_differ_only_in_what_is_known_of_them_are_one_group(nodes):
    for number in range(3):
        nodes(f"n{number}", {"probe.python.sum": "v1:a"}, unknown={"limits.swap": "not readable"})
        nodes(f"old{number}", {"gpu.driver": "535.104"})
    assert summary(fleet()) == [("n0", 6, []), ("a-old", 4, ["gpu.driver"])]


def test_a_majority_that_cannot_tell_hides_no_disagreement():
    Path("nodes").mkdir()
    for name in "abc":
        Path(f"nodes/{name}.txt").write_text("numpy==2.2.6\n")
    for name, threads in (("x", None), ("y", "1")):
        facts = {"package.numpy": "2.2.6", "env.OMP_NUM_THREADS": threads}
        write_fingerprint(f"nodes/{name}.json", facts)
    assert summary(fleet(status=1)) == [
        ("x", 1, []),
        ("y", 1, ["env.OMP_NUM_THREADS"]),
        ("a", 3, []),
    ]


def test_a_cause_beats_a_coincidence(nodes):
    for name in ("b1", "b2"):
        nodes(name, {"gpu.driver": "535.104", "os.kernel": "6.8"})
    first, second = fleet("--bad", "b1", "b2")["suspects"][:2]
    assert (first["keys"], first["bad"], first["good"]) == (["gpu.driver"], 2, 1)
    assert second["keys"] == ["os.kernel"]


@pytest.mark.parametrize("noticed", [None, 3])
def test_a_planted_pair_is_found_even_if_few_of_its_nodes_are_named(noticed):
    bad = write_fleet(Path("nodes"), 400, packages=5)
    report = fleet("--bad", *bad[:noticed], status=1)
    assert sorted(report["suspects"][0]["keys"]) == ["gpu.model", "package.torch"]
    assert len(report["groups"]) == 20


@pytest.mark.parametrize("form", ["text", "markdown", "html", "junit"])
def test_every_format_keeps_a_strangers_text_as_text(nodes, form):
    nodes("x\x1b<b>|", {"gpu.driver": "<script>\x1b[2J"})
    done = cli("fleet", "compare", "--bad", "a-old", "nodes", "--format", form)
    assert done.returncode < 2 and "535.104" in done.stdout, done.stderr
    assert "\x1b" not in done.stdout
    assert form == "text" or "<script>" not in done.stdout
    assert form != "junit" or len(ElementTree.fromstring(done.stdout.encode())) == 3


def test_bad_input(nodes):
    assert_refused(cli("fleet", "compare", "missing"), "missing", "no such file")
    assert_refused(cli("fleet", "compare", "nodes", "--bad", "a-odl"), "did you mean a-old?")
    Path("empty").mkdir()
    assert_refused(cli("fleet", "compare", "empty"), "holds no files")


def test_a_node_with_other_results_is_told_by_what_differs(nodes):
    for name in ("n0", "n1", "n2", "n3", "n4", "n5", "a-old"):
        nodes(name, {"probe.python.sum": "v1:a", "output.stdout": "2.5" if name == "n5" else "1.5"})
    done = cli("fleet", "compare", "nodes")
    assert done.returncode == 1 and done.stdout.startswith("DRIFT  6 nodes agree")
    assert "output.stdout differs" in done.stdout
