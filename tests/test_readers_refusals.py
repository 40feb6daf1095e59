"""Bad input gets one line that names the file and the cause."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from listings import LISTINGS, UV_LOCK
from support import assert_refused, cli, write_fingerprint

from envdiff.common import documents
from envdiff.common.errors import EnvdiffError
from envdiff.readers import packed, read, read_file

GOOD = '{"format": 1, "facts": {"a": 1}}'
BOMB = "dependencies:\n- &a0 [x]\n" + "".join(
    f"- &a{level + 1} [{', '.join([f'*a{level}'] * 9)}]\n" for level in range(12)
)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("[]", "empty"),
        (GOOD[:-6], "cut off"),
        (f"```\n{GOOD[:-6]}\n```\nnumpy==1.26.4\n", "cut off"),
        ('{"format": 1,\n"facts": {"a": 1,,}}', "line 2"),
        ('{"format": 1, "facts": {"a": 1, "a": 2}}', "duplicate key 'a'"),
        ('{"format": 1, "facts": {"a": NaN}}', "NaN"),
        ('{"format": 1, "facts": {"a": 1e999}}', "finite"),
        ('{"format": 1, "facts": {"a": ' + "9" * 9999 + "}}", '"facts"|digits'),
        ('{"format": 2, "items": []}', "upgrade envdiff"),
        ('{"format": 1, "kind": "report", "findings": []}', "is a report"),
        ('{"name": "site", "dependencies": {"react": "18"}}', "is JSON, but not"),
        ('[[package]]\nname = "serde"\nversion = "1.0"\nsource = "registry"', "is TOML, but not"),
        (GOOD + "\n" + GOOD.replace('"a"', '"b"'), "several fingerprints"),
        (UV_LOCK[:-20], "not valid TOML"),
        ("dependencies:\n  - numpy=1.26\n  - [x\n", "not valid YAML at line"),
        ("dependencies:\n- !!python/object/apply:os.getcwd []\n", "tag"),
        ("dependencies:\n- &a [*a]\n", "alias"),
        ("dependencies:\n- " + "[" * 200 + "]" * 200, "nest"),
        ('{"facts": ' + "[" * 200 + "]" * 200 + "}", "nested"),
        ("[" * 100_000, "nested"),
        ("[[package]]\n" + "a." * 5000 + "a = 1", "nested"),
        ("Dear maintainers,\nit broke.\n", "not a fingerprint or a listing"),
        ("name,score\nada,1\n", "not a fingerprint or a listing"),
        ("numpy\nscipy\n", "without versions"),
        ("Package Version\n------- -------\n", "lists nothing"),
        (packed.pack(GOOD)[:60], "cut off"),
        (b"\x1f\x8b\x08\x00\x00\xff", "binary"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_the_message_names_the_file_and_the_cause(content, cause):
    Path("input").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(EnvdiffError, match=f"^input: .*({cause})") as caught:
        read_file("input")
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(("path", "cause"), [("missing", "no such file"), (".", "folder")])
def test_a_path_that_is_no_file(path, cause):
    assert_refused(cli("show", path), path, cause)


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (512 * 2**20, 512 * 2**20))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: BOMB, "aliases"),
        (lambda: '{"facts": [' + "[]," * 10_000_000 + "[]]}", "too many"),
        (lambda: "a\n" * 10_000_000, "too many lines"),
        (lambda: "@EXPLICIT\n" * 50_000, "too many headers"),
        (lambda: packed.pack(" " * (documents.MAX_BYTES + 1)), "too large"),
        (None, "too large"),
    ],
)
def test_a_huge_input_is_refused_within_a_memory_cap(make, cause):
    if make:
        Path("huge").write_text(make())
    with open("huge" if make else "/dev/zero") as stdin:
        assert_refused(cli("show", "-", stdin=stdin, preexec_fn=cap_memory), "stdin", cause)


def test_a_plain_fingerprint_imports_no_other_reader():
    write_fingerprint("plain.json", {"a": 1})
    code = "import envdiff, sys; envdiff.load('plain.json'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"yaml", "packaging", "envdiff.readers.detect"} & set(modules)


def test_yaml_is_text_unless_typed():
    text = "a: &a {version: 1.10, on: true, none: ~}\nb: {<<: *a, version: 2}\n"
    assert documents.parse_yaml(text)["b"] == {"version": "2", "on": "true", "none": "~"}
    assert documents.parse_yaml("[1.10, '1.10', true, ~]", typed=True) == [1.1, "1.10", True, None]
    with pytest.raises(EnvdiffError, match="line 2: duplicate key 'a'"):
        documents.parse_yaml("a: 1\na: 2\n")


@given(st.data())
def test_a_damaged_listing_is_read_or_refused(data):
    text = data.draw(st.sampled_from([text for text, _ in LISTINGS.values()]))
    start, end = (data.draw(st.integers(0, len(text))) for _ in range(2))
    try:
        fingerprint = read(text[:start] + data.draw(st.text(max_size=3)) + text[end:])
    except EnvdiffError as error:
        assert str(error)
    else:
        assert json.loads(fingerprint.to_json())["id"] == read(fingerprint.to_json()).id
