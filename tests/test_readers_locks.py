"""Candidates, and how the other side narrows them."""

import itertools

import pytest
from listings import PIXI, UV_LOCK
from packaging.markers import Marker
from support import compare_files, loaded, write_fingerprint

from envdiff.model.fingerprint import Fingerprint, lookup
from envdiff.ranking.differences.markers import resolve
from envdiff.readers import read

LINUX = {"os.system": "Linux", "cpu.arch": "x86_64", "python.version": "3.11.9"}
MAC = {"os.system": "Darwin", "cpu.arch": "arm64", "python.version": "3.9"}


def resolved(text, facts, name):
    return lookup(resolve(read(text), Fingerprint(facts)), f"package.{name}")


@pytest.mark.parametrize(
    ("text", "facts", "name", "expected"),
    [
        (UV_LOCK, LINUX, "numpy", "2.2.6"),
        (UV_LOCK, MAC, "numpy", "2.0.2"),
        (UV_LOCK, {}, "numpy", ("2.0.2", "2.2.6", None)),
        (UV_LOCK, LINUX, "nvidia-cublas-cu12", "12.1.3.1"),
        (UV_LOCK, MAC, "nvidia-cublas-cu12", None),
        (UV_LOCK, {}, "nvidia-cublas-cu12", ("12.1.3.1", None)),
        (PIXI, LINUX, "numpy", "2.0.2"),
        (PIXI, MAC, "triton", None),
        (PIXI, {"os.system": "Windows"}, "numpy", ("1.26.4", "2.0.2")),
        ("dependencies:\n- numpy=1.26", {"package.numpy": "1.26.4"}, "numpy", "1.26.4"),
        ("dependencies:\n- numpy=1.2", {"package.numpy": "1.26.4"}, "numpy", "1.2"),
        ("a==1 ; python_full_version >= '3.9.2'", MAC, "a", ("1", None)),
        ("a==1 ; os_name == 'nt' and extra == 'gpu'", LINUX, "a", None),
        ("a==1 ; os_name == 'posix' or extra == 'gpu'", LINUX, "a", "1"),
        ("a==1 ; os_name == 'posix' and extra == 'gpu'", LINUX, "a", ("1", None)),
        ("a==1 ; os_name == 'posix' and (", LINUX, "a", ("1", None)),
    ],
)
def test_the_other_side_decides(text, facts, name, expected):
    assert resolved(text, facts, name) == expected


def test_markers_agree_with_packaging_where_all_is_known():
    environment = {
        "sys_platform": "linux",
        "platform_machine": "aarch64",
        "python_version": "3.10",
        "python_full_version": "3.10.4",
    }
    facts = {"os.system": "Linux", "cpu.arch": "arm64", "python.version": "3.10.4"}
    atoms = [
        "python_version < '3.9'",
        "'3.9' < python_version",
        "python_full_version == '3.10.*'",
        "python_version not in '3.0, 3.10'",
        "'linux' in sys_platform",
        'platform_machine != "aarch64"',
    ]
    for a, b, c in itertools.product(atoms, repeat=3):
        for marker in (f"{a} or {b} and {c}", f"({a} or {b}) and {c}"):
            expected = "1" if Marker(marker).evaluate(environment) else None
            assert resolved(f"a==1 ; {marker}", facts, "a") == expected, marker


def test_a_projects_range_of_pythons_leaves_facts():
    supported = 'python_version >= "3.9" and python_version < "3.12"'
    fingerprint = read(
        "".join(f"{name}==1 ; {supported}\n" for name in "abc")
        + f'd==1 ; {supported} and sys_platform == "win32"\n'
    )
    assert set(fingerprint.facts) == {"package.a", "package.b", "package.c"}
    assert fingerprint.candidates == {"package.d": ["1", None]}


def test_two_locks_differ_in_a_package_that_both_might_leave_out():
    a, b = (read(f"torch=={v} ; sys_platform == 'linux'") for v in ("2.3.1", "2.6.0"))
    assert resolve(a, b).facts == {"package.torch": "2.3.1"}


@pytest.mark.parametrize("entries", [7, [7], [{"when": "x"}], [{"value": [], "when": ""}], []])
def test_malformed_conditions_are_ignored(entries):
    fingerprint = loaded({"package.a": "1"}, evidence={"conditions": {"package.a": entries}})
    assert resolve(fingerprint, Fingerprint(LINUX)) == fingerprint


def test_compare_resolves_a_lock_against_a_snapshot(tmp_path):
    (tmp_path / "lock").write_text(UV_LOCK)
    packages = {"package.numpy": "2.2.6", "package.torch": "2.3.1", "package.pip": "24.0"}
    write_fingerprint("mac.json", {**MAC, **packages}, complete=["package.*"])
    assert compare_files("lock", "mac.json")["differences"] == {
        "package.numpy": {"a": "2.0.2", "b": "2.2.6"}
    }


def test_an_extra_that_a_dependency_asks_for_is_installed():
    lock = UV_LOCK.replace('{ name = "torch" }', '{ name = "torch", extra = ["wanted"] }')
    lock += '[package.optional-dependencies]\nwanted = [{ name = "a" }]\nother = [{ name = "b" }]\n'
    for name in "ab":
        lock += f'[[package]]\nname = "{name}"\nversion = "1"\nsource = {{ registry = "x" }}\n'
    assert [resolved(lock, LINUX, name) for name in "ab"] == ["1", ("1", None)]
