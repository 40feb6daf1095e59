import json
import subprocess
import sys

import pytest
from support import ROOT, pair

from benchmarks.atlas import NEEDS, Atlas, Run
from envdiff.agent.probes.results import sample, version_of
from envdiff.agent.probes.suites import LIBRARIES
from envdiff.knowledge import atlas
from envdiff.ranking import rank


def finding(name, a, b, **facts):
    return rank(*pair({f"package.{name}": [a, b], **facts})).findings[0]


def moves(finding):
    """Each move by evidence, as the ratio of the scores and its note."""
    steps = zip(finding.steps, finding.steps[1:], strict=False)
    return [(b.score / a.score, b.note) for a, b in steps if b.step == "evidence"]


@pytest.mark.parametrize("library", NEEDS)
def test_the_atlas_is_of_the_probes_as_they_are(library):
    """If this fails, run python -m benchmarks.atlas LIBRARY --rebuild."""
    names = next(entry for entry in LIBRARIES if entry.name == library).probes()
    data = atlas.load(library)
    recorded = {name: probe["version"] for name, probe in data["probes"].items()}
    assert recorded == {name: version_of(f"probe.{library}.{name}") for name in names}
    assert {len(probe["results"]) for probe in data["probes"].values()} == {len(data["releases"])}


@pytest.mark.parametrize("step", [("1.14.1", "1.15.3"), ("1.15.3", "1.14.1")])
def test_a_step_across_a_change_rises_and_names_it(step):
    found = finding("scipy", *step)
    [(ratio, note)] = moves(found)
    assert ratio > 1
    assert "such as L-BFGS-B in 1.15.0" in note
    assert found.evidence == "documented"


def test_an_unchanged_step_sinks_less_where_less_is_known_and_is_never_cleared():
    found = finding("pillow", "10.4.0", "11.0.0")
    [(ratio, note)] = moves(found)
    assert note.endswith("changes between these releases (on x86-64 AVX2)")
    assert found.level != "none"
    [(on_arm, _)] = moves(finding("pillow", "10.4.0", "11.0.0", **{"cpu.simd": "neon"}))
    [(unmeasured, _)] = moves(finding("pillow", "10.4.0", "11.0.99"))
    assert 0.5 < ratio < on_arm == pytest.approx(unmeasured, abs=0.01)
    assert on_arm < 1


def test_a_change_somewhere_between_two_measured_patches_is_pinned_on_no_step_between_them():
    assert atlas.span("xgboost", "2.1.0", "2.1.4").changes
    assert atlas.span("xgboost", "2.1.3", "2.1.4") is None
    across = atlas.span("xgboost", "2.1.3", "3.0.0")
    assert "probe.xgboost.binary" in across.changes
    assert "probe.xgboost.sampling.rows" not in {*across.changes, *across.unchanged}


def test_the_atlas_measures_no_drift():
    assert rank(*pair({"package.numpy": ["1.26.4", "2.0.2"]})).drift is None


@pytest.mark.parametrize("other", ["0.19.1", "99.0", None, "unknown", "nightly", "1.14.99"])
def test_releases_beyond_the_atlas_get_no_clue(other):
    assert atlas.span("scipy", "1.14.1", other) is None


def test_every_opencv_distribution_shares_the_data():
    step = ("4.10.0.84", "5.0.0.93")
    notes = [
        moves(finding(name, *step))[0][1] for name in ("opencv-python", "opencv-python-headless")
    ]
    assert notes[0] == notes[1]


def test_probes_of_the_two_sides_take_precedence():
    found = finding("scipy", "1.14.1", "1.15.3", **{"probe.scipy.minimize.l-bfgs-b": "v1:a"})
    assert [ratio < 1 for ratio, _ in moves(found)] == [True]
    assert moves(finding("scipy", "1.14.1", "1.15.3", **{"probe.numpy.complex": "v1:a"}))[0][0] > 1


def test_letters_follow_a_result_across_dependencies_reverts_and_insertions(tmp_path, monkeypatch):
    def runs(values):
        cpu = {"cpu": "x86-64 AVX2", "machine": "a test"}
        return {r: Run({"p": f"v1:{v}"}, {"p": sample([v])}, cpu) for r, v in values.items()}

    built = Atlas({})
    built.add("1.0", runs({"1.0": 1.0}), "old")
    built.add("2.0", runs({"1.0": 1.0, "2.0": 2.0}), "old")
    built.add("3.0", runs({"2.0": 2.0, "3.0": 1.0}), "old")
    built = Atlas(json.loads(built.text()))
    built.add("4.0", runs({"3.0": 7.0, "4.0": 7.0}), "new")
    built.add("1.5", runs({"1.0": 1.0, "1.5": 2.0, "2.0": 2.0}), "old")
    (tmp_path / "example.json").write_text(built.text())
    monkeypatch.setattr(atlas, "FOLDER", tmp_path)
    assert atlas.load("example")["probes"]["p"]["results"] == "abbaa"
    assert atlas.span("example", "1.0", "2.0").changes == {"probe.example.p": ("1.5", 0.5)}
    assert atlas.span("example", "1.0", "4.0").unchanged == {"probe.example.p"}


@pytest.mark.slow
def test_one_command_adds_real_releases(tmp_path):
    command = [sys.executable, "-m", "benchmarks.atlas", "numpy", "--folder", tmp_path]
    for release in ("1.26.4", "2.0.2"):
        subprocess.run([*command, release], cwd=ROOT, check=True)
    probes = json.loads((tmp_path / "numpy.json").read_text())["probes"]
    assert (probes["promotion"]["results"], probes["random.legacy"]["results"]) == ("ab", "aa")
