import inspect
import sys
from pathlib import Path

import pytest
from support import pair

import envdiff


def test_the_public_names_and_arguments():
    public = {name: getattr(envdiff, name) for name in envdiff.__all__}
    functions = {
        n: list(inspect.signature(f).parameters) for n, f in public.items() if inspect.isfunction(f)
    }
    assert functions == {
        "compare": ["a", "b", "rtol", "atol"],
        "load": ["path"],
        "snapshot": [],
        "watch": ["name", "array"],
    }
    assert public.keys() - functions.keys() == {"EnvdiffError", "Finding", "Fingerprint", "Report"}


def test_a_snapshot_is_of_the_calling_process(monkeypatch):
    before = envdiff.snapshot()
    before.save(Path("before.json"))
    assert envdiff.load(Path("before.json")).id == before.id

    Path("plugins/plugin-1.0.dist-info").mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [*sys.path, "plugins"])
    monkeypatch.setenv("OPENBLAS_CORETYPE", "Nehalem")
    report = envdiff.compare(before, envdiff.snapshot())
    assert [finding.key for finding in report.findings] == [
        "env.OPENBLAS_CORETYPE",
        "package.plugin",
    ]
    assert (report.verdict, report.drift) == ("high", None)


def test_trouble_is_one_exception():
    with pytest.raises(envdiff.EnvdiffError, match="no such file"):
        envdiff.load("missing.json")


def test_watch_does_nothing_outside_a_trace():
    assert envdiff.watch("x", object()) is None


def test_a_notebook_shows_a_summary_and_a_strangers_text_as_text():
    a, b = pair({"package.numpy": ["1.26.4", "2<script>"]}, about={"label": "<b>dev"})
    report = envdiff.compare(a, b)
    assert repr(a) == "<Fingerprint '<b>dev': 1 fact>"
    assert repr(report).endswith("drift=None, 1 finding, first package.numpy>")
    assert "<td>numpy 1.26.4</td>" in a._repr_html_()
    assert "<td>2&lt;script&gt;</td>" in report._repr_html_()
    assert "<b>dev" not in a._repr_html_()
