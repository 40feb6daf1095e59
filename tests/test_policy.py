from pathlib import Path

import pytest
from support import ROOT, assert_refused, cli, compare_files, write_fingerprint

from envdiff.common.errors import EnvdiffError
from envdiff.policy import Acceptance
from envdiff.policy.editing import with_accepted
from envdiff.policy.files import find_policy, parse_policy, read_policy

A = {
    "env.OMP_NUM_THREADS": None,
    "package.our-app": "1.10",
    "os.container": False,
    "probe.x.y": "1",
}
B = {"env.OMP_NUM_THREADS": "1", "package.our-app": "1.11", "os.container": True, "probe.x.y": "2"}


@pytest.fixture(autouse=True)
def sides(scratch_directory):
    write_fingerprint("a.json", A)
    write_fingerprint("b.json", B)


@pytest.mark.parametrize("name", ["envdiff.yaml", "pyproject.toml"])
def test_after_accepting_only_new_differences_fail(name):
    start = (
        "# ours\nfail_on: any\n"
        if name.endswith("yaml")
        else '# ours\n[tool.envdiff]\nfail-on = "any"\n'
    )
    Path(name).write_text(start)
    assert cli("compare", "a.json", "b.json").returncode == 1
    assert cli("accept", "a.json", "b.json", "--reason", 'it\'s "fine": #1').returncode == 0
    assert Path(name).read_text().startswith(start)
    assert cli("compare", "a.json", "b.json").returncode == 0
    report = compare_files("a.json", "b.json")
    assert {(entry["key"], entry["reason"]) for entry in report["accepted"]} == {
        (key, 'it\'s "fine": #1') for key in A
    }

    write_fingerprint("b.json", {**B, "env.OMP_NUM_THREADS": "2"})
    assert list(compare_files("a.json", "b.json")["differences"]) == ["env.OMP_NUM_THREADS"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "accept:\nuses: [x]\n",
        "accept: []  # none yet\nuses: [x]",
        "accept: [{key: k, reason: r}]\n",
        "accept:  # ours\n- key: k\n  reason: r\n# about uses\nuses: [x]\n",
        "accept:\n    # first\n    - {key: k, reason: r}\n",
    ],
)
def test_entries_are_added_to_yaml_however_it_is_laid_out(text):
    entry = Acceptance("env.X\x1b", "r\u2028", None, "1.10")
    edited = with_accepted("envdiff.yaml", text, [entry])
    assert entry in parse_policy("envdiff.yaml", edited).accept
    assert edited.count("#") == text.count("#")


def test_a_layout_that_cannot_be_extended_is_left_alone():
    Path("pyproject.toml").write_text(text := "[tool.envdiff]\naccept = []\n")
    assert_refused(cli("accept", "a.json", "b.json"), "pyproject.toml", "accept")
    assert Path("pyproject.toml").read_text() == text


def test_a_users_own_rules_and_roles():
    Path("envdiff.yaml").write_text(
        "roles: {solver: [Our_App]}\n"
        "accept: [{key: probe.*, reason: known}]\n"
        "rules:\n"
        "  - {id: ours, when: {package.our-app: '>=1.11'}, strength: broad, effect: behaviour,\n"
        "     why: It resamples., next: Pin it.}\n"
        "  - {id: one-thread, changed: env.OMP_NUM_THREADS, strength: harmless,"
        " effect: none, why: Fine.}\n"
    )
    first, *others = compare_files("a.json", "b.json")["findings"]
    assert [first[f] for f in ("key", "level", "why", "next")] == [
        "package.our-app",
        "high",
        "It resamples.",
        "Pin it.",
    ]
    assert first["steps"][0]["note"].startswith("solver")
    assert {finding["level"] for finding in others} == {"none"}
    assert "It resamples." in cli("explain", "our-app").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fail_no: low", "did you mean fail_on?"),
        ("uses:\n\t- torch", "indent with spaces, not tabs"),
        ("fail_on: hihg", "did you mean high?"),
        ("accept: [{key: x, raeson: y}]", "did you mean reason?"),
        ("accept: [{key: x}]", "accept entry 1 needs a `reason`"),
        ("accept: [{key: 'build.*.wheel', reason: y}]", "only at the end"),
        ("accept: {key: x}", "must be a list"),
        ("roles: {slover: [x]}", "did you mean solver?"),
        ("rules: [{id: x, effect: none, why: y}]", "needs `when` or `changed`"),
        ("rules: [{id: x, effect: none, why: y, when: {a: '>=one'}}]", "is no range"),
        ("- a list", "must be a mapping"),
        ("uses: [a\nfail_on: low", "line 2"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(text, message):
    with pytest.raises(EnvdiffError, match=r"^p\.yaml: ") as error:
        parse_policy("p.yaml", text)
    assert message in str(error.value)


def test_a_toml_number_is_not_taken_for_a_version():
    with pytest.raises(EnvdiffError, match="in quotes"):
        parse_policy("p.toml", '[[accept]]\nkey = "k"\nreason = "r"\na = 1.10')


def test_a_policy_is_found_up_to_the_root_of_the_repository(monkeypatch):
    Path("envdiff.yaml").write_text("fail_on: low", encoding="utf-16")
    Path("sub").mkdir()
    monkeypatch.chdir("sub")
    assert find_policy() is None
    Path("../.git").mkdir()
    assert read_policy(find_policy()).fail_on == "low"
    Path("../pyproject.toml").write_text("[tool.envdiff]")
    with pytest.raises(EnvdiffError, match="keep one"):
        find_policy()


def test_the_example_policy_is_valid():
    assert read_policy(str(ROOT / "examples/ci/envdiff.yaml")).rules


def test_a_policy_is_found_however_toml_spells_its_table():
    Path("pyproject.toml").write_text('[tool]\nenvdiff = {fail_on = "any"}\n')
    for name, version in (("a.json", "1.0"), ("b.json", "2.0")):
        write_fingerprint(name, {"package.requests": version})
    assert cli("compare", "a.json", "b.json").returncode == 1
