import subprocess
from pathlib import Path

import pytest
from support import ENVDIFF, ROOT, assert_refused, cli, compare_files, pair, write_fingerprint

from envdiff.common.errors import EnvdiffError
from envdiff.policy import Acceptance
from envdiff.policy.editing import edited
from envdiff.policy.files import find_policy, parse_policy, read_policy
from envdiff.ranking import rank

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
    entry = Acceptance("env.X\x1b", "r\u2028", None, "1.10", {"x": ("1", None), "y": ("", "2")})
    changed = edited("envdiff.yaml", text, [entry])
    assert entry in parse_policy("envdiff.yaml", changed).accept
    assert changed.count("#") == text.count("#")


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
        ("accept: [{key: x, reason: y, covers: {z: 1}}]", "its values on A and B"),
        ("rtol: -1", "rtol must be a number from 0 up"),
        ("outputs: {a.npy: {atol: nan}}", "a.npy: atol must be a number"),
        ("outputs: {a.npy: {rtoll: 1}}", "did you mean rtol?"),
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


THREADS = {"env.OMP_NUM_THREADS": [None, "1"], "blas.threads": [4, 1], "package.six": ["1", "2"]}


def left_by(accept, facts=THREADS):
    return set(rank(*pair(facts), parse_policy("p.yaml", f"accept: {accept}")).differences)


@pytest.mark.parametrize("key", ["package.Ruamel.YAML", "package.ruamel_yaml", "package.RUAMEL*"])
def test_a_package_may_be_spelled_as_pip_takes_it(key):
    assert not left_by(f"[{{key: {key}, reason: r}}]", {"package.ruamel-yaml": ["1", "2"]})


@pytest.mark.parametrize(
    ("more", "is_covered"),
    [
        ("", True),
        (", covers: {blas.threads: [4, 1]}", True),
        (", covers: {blas.threads: [8, 1]}", False),
        (", covers: {}", False),
        ("}, {key: blas.threads, a: 8, reason: r", False),
    ],
)
def test_an_entry_covers_its_consequences_unless_they_were_written_down_otherwise(more, is_covered):
    left = left_by(f"[{{key: env.OMP_NUM_THREADS, reason: r{more}}}]")
    assert left == ({"package.six"} if is_covered else {"package.six", "blas.threads"})


@pytest.mark.parametrize("name", ["envdiff.yaml", "pyproject.toml"])
def test_accept_writes_one_entry_for_a_failing_finding_and_prunes_it_later(name):
    for path, side in zip(("a.json", "b.json"), pair(THREADS), strict=True):
        side.save(path)
    kept = {"key": "gpu.driver", "reason": "not compared here"}
    start = {
        "envdiff.yaml": "accept:\n  - {key: %(key)s, reason: %(reason)s}\n# end\n",
        "pyproject.toml": '[[tool.envdiff.accept]]\nkey = "%(key)s"\nreason = "%(reason)s"\n',
    }[name] % kept
    Path(name).write_text(start)
    write_fingerprint("a.json", pair(THREADS)[0].facts | {"gpu.driver": "550"})
    cli("accept", "a.json", "b.json")
    [entry] = [entry for entry in read_policy(name).accept if entry.key != "gpu.driver"]
    assert (entry.key, entry.covers) == ("env.OMP_NUM_THREADS", {"blas.threads": ("4", "1")})
    assert cli("compare", "a.json", "b.json").returncode == 0

    write_fingerprint("b.json", pair(THREADS)[0].facts)
    assert "env.OMP_NUM_THREADS; --prune drops" in cli("accept", "a.json", "b.json").stderr
    cli("accept", "a.json", "b.json", "--prune")
    assert Path(name).read_text() == start


def test_parallel_accepts_lose_no_entry():
    for number in range(6):
        for side in "ab":
            write_fingerprint(f"{side}{number}.json", {f"package.p{number}": f"1.{ord(side)}"})
    command = [*ENVDIFF, "accept", "--fail-on", "any"]
    running = [subprocess.Popen([*command, f"a{n}.json", f"b{n}.json"]) for n in range(6)]
    assert [process.wait() for process in running] == [0] * 6
    assert len(read_policy("envdiff.yaml").accept) == 6


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_accept_keeps_line_ends_and_encoding(encoding):
    start = "# f\u00fcr uns\r\n# mixed\nfail_on: any\r\n".encode(encoding)
    Path("envdiff.yaml").write_bytes(start)
    assert cli("accept", "a.json", "b.json").returncode == 0
    written = Path("envdiff.yaml").read_bytes()
    assert written.startswith(start)
    assert written.decode(encoding).count("\n") == written.decode(encoding).count("\r\n") + 1 > 5


@pytest.mark.parametrize(
    "arguments",
    [
        "show a.json -o a.json",
        "show a.json -o link.json",
        "show - -o a.json",
        "compare a.json b.json -o ./b.json",
        "compare a.json b.json -o envdiff.yaml",
        "compare a.json b.json --policy own.yaml -o own.yaml",
        "fleet compare . -o b.json",
    ],
)
def test_no_output_replaces_an_input(arguments):
    for name in ("envdiff.yaml", "own.yaml"):
        Path(name).write_text("fail_on: low")
    Path("link.json").symlink_to("a.json")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    with open("a.json") as stdin:
        assert_refused(cli(*arguments.split(), stdin=stdin), "would overwrite")
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_an_outputs_own_tolerance_goes_before_the_general_one():
    policy = parse_policy(
        "p.yaml", "rtol: 1e-6\noutputs: {'*.npy': {atol: 0.5}, stdout: {rtol: 0}}"
    )
    assert policy.tolerance_for("output.a.npy") == (1e-6, 0.5)
    assert policy.tolerance_for("output.b.csv") == (1e-6, 0)
    assert policy.tolerance_for("output.stdout") == (0, 0)


@pytest.mark.parametrize("path", ["output.npy", "results/a.npy", "runs/first/"])
def test_an_output_may_be_named_as_it_was_given_to_run(path):
    policy = parse_policy("p.yaml", f"rtol: 0.5\noutputs: {{{path}: {{rtol: 0}}}}")
    assert policy.tolerance_for(f"output.{Path(path).name}") == (0, 0)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("p.yaml", "outputs: {stdout: 1e-3}", "fields such as rtol and atol"),
        ("p.yaml", "accept: [package.numpy]", "fields such as key and reason"),
        ("p.toml", "[tool.envdif]", r"no \[tool.envdiff\] table"),
    ],
)
def test_a_policy_of_the_wrong_shape_is_told_the_right_one(name, text, said):
    with pytest.raises(EnvdiffError, match=said):
        parse_policy(name, text)


def test_packages_may_be_listed_as_on_the_command_line():
    assert parse_policy("p.yaml", "uses: torch, Pillow").uses == ["torch", "pillow"]
