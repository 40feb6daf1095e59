"""The knowledge base is consistent. That it is true, only its sources can show."""

import json
import re
import zipfile
from collections import Counter
from typing import get_args

import pytest
from support import ROOT, assert_refused, cli, uv

from envdiff.agent.shared.redact import is_secret_name
from envdiff.knowledge import loader
from envdiff.knowledge.catalogue import catalogued, roles
from envdiff.knowledge.conditions import holds
from envdiff.knowledge.facts import described_facts, fact
from envdiff.knowledge.loader import load_folder, load_yaml
from envdiff.knowledge.rules import bundled_rules
from envdiff.knowledge.subject import EFFECTS
from envdiff.knowledge.variables import allow_list, variable
from envdiff.knowledge.weights import weights
from envdiff.model.report import Category
from envdiff.policy.schema import build_rule
from envdiff.ranking.differences.equality import COMPARISONS

NODES = load_yaml("graph.yaml")["nodes"]
COMMON_FIELDS = {
    "prior",
    "effect",
    "category",
    "why",
    "next",
    "source",
    "reaches",
    "needs",
    "likelier_with",
}


def is_node(name):
    return name in NODES or name.startswith("package.")


def is_key(key):
    """Whether a fingerprint can have it."""
    if key.startswith("env."):
        return variable(key[4:].replace("*", "")) is not None
    if key.endswith(".*") and any(known.startswith(key[:-1]) for known in described_facts().values):
        return True
    return key.startswith("build.") or fact(key.replace("*", "x")) is not fact("")


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


@pytest.mark.parametrize(
    ("subjects", "own_fields"),
    [
        (roles().values(), {"about", "role", "presence", "operation"}),
        (described_facts().values.values(), {"patch", "equality", "settled_by"}),
        (
            [variable(name) for name in allow_list()],
            {"names", "impact", "value", "default", "settled_by"},
        ),
    ],
    ids=["roles", "facts", "variables"],
)
def test_subjects(subjects, own_fields):
    for subject in subjects:
        assert subject.details.keys() <= COMMON_FIELDS | own_fields
        assert 0 < subject.prior < 1
        assert subject.effect in EFFECTS and subject.category in get_args(Category)
        assert subject.why.endswith(".")
        assert all(map(is_node, [*subject.reaches, subject.needs or "gpu"])), subject
        assert all(map(is_key, subject.details.get("settled_by", ())))
        assert subject.details.get("equality", "text") in COMPARISONS


def test_catalogue():
    names = [name for file in load_folder("catalogue") for names in file.values() for name in names]
    assert len(names) > 1000
    assert repeated(names) == []
    assert [name for name in names if not re.fullmatch(r"[a-z0-9*]+(-[a-z0-9*]+)*", name)] == []
    assert set(catalogued().values.values()) == set(roles())


def test_variables():
    assert (
        repeated(
            name for file in load_folder("variables") for entry in file for name in entry["names"]
        )
        == []
    )
    assert set(allow_list().values()) == {"text", "paths", "devices", "withheld"}
    assert list(filter(is_secret_name, allow_list())) == []


def test_rules():
    assert len(bundled_rules()) >= 150
    assert repeated(rule.id for rule in bundled_rules()) == []
    for entry in (entry for file in load_folder("rules") for entry in file):
        rule = build_rule(entry, entry["id"])
        assert rule.source.startswith("https://") and rule.next, rule.id
        assert all(map(is_key, [*rule.when, *rule.changed, *rule.given])), rule.id


def test_graph_and_groups():
    assert {f"edge.{node}" for node, entry in NODES.items() if "feeds" in entry} <= weights().keys()
    for entry in NODES.values():
        assert all(map(is_node, entry.get("feeds", ())))
        assert all(map(is_key, entry.get("exists", ())))
    for entry in load_yaml("groups.yaml"):
        assert entry.keys() <= {"keys", "follows", "step"}
        assert all(map(is_key, entry["keys"] + entry["follows"])), entry
    assert all(
        is_key(entry["key"]) and is_key(entry["from"]) for entry in load_yaml("implied.yaml")
    )


@pytest.mark.parametrize(
    ("test", "value", "answer"),
    [
        (">=1.7,<1.12", "1.11.0+cu113", True),
        (">=1.7,<1.12", "1.12.0", False),
        ("==1.23.*", "1.23", True),
        ("==545.*", "545.29.06", True),
        (">=9", "9e", True),
        (">=2", "<2", False),
        (">=2", "<3", None),
        (">=2", None, None),
        (">=2", "unknown", None),
        (">=2", ("1.0", "3.0"), None),
        ("present", "unknown", True),
        ("*gtx 16*", "NVIDIA GeForce GTX 1660", True),
        (["absent", "0"], None, True),
    ],
)
def test_conditions(test, value, answer):
    assert holds(test, value) is answer


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("package.numpy", ["array-core", "numpy-2-promotion", "https://"]),
        ("Scikit_Learn", ["package.scikit-learn", "classical-ml"]),
        ("OMP_NUM_THREADS", ["env.OMP_NUM_THREADS", "openblas", "https://"]),
        ("gpu.compute_capability", ["TF32"]),
        ("package.our-app", ["not in the catalogue"]),
        ("numpy-2-promotion", ["only one side has package.numpy >=2"]),
    ],
)
def test_explain(key, expected):
    text = " ".join(cli("explain", key).stdout.split())
    assert [words for words in expected if words not in text] == []


def test_explain_suggests_a_key():
    assert_refused(cli("explain", "gpu.modle"), "did you mean gpu.model?")


def test_compiled_knowledge_is_used_only_while_its_source_is_unchanged(tmp_path, monkeypatch):
    monkeypatch.setattr(loader, "_ROOT", tmp_path)
    (tmp_path / "compiled").mkdir()
    (tmp_path / loader.compiled_name("x.yaml", b"a: 1.10")).write_text('"compiled"')
    for source, expected in ((b"a: 1.10", "compiled"), (b"a: 1.20", {"a": "1.20"})):
        (tmp_path / "x.yaml").write_bytes(source)
        assert load_yaml.__wrapped__("x.yaml") == expected


@pytest.mark.slow
def test_a_wheel_holds_every_file_compiled(tmp_path):
    uv("build", "--wheel", "-o", tmp_path, ROOT)
    folder = zipfile.Path(next(tmp_path.glob("*.whl")), "envdiff/knowledge/")
    sources = ROOT / "src/envdiff/knowledge"
    for path in sources.rglob("*.yaml"):
        name = path.relative_to(sources).as_posix()
        compiled = folder / loader.compiled_name(name, path.read_bytes())
        assert json.loads(compiled.read_text()) == load_yaml(name)


def test_every_mechanism_has_a_weight_and_known_keys():
    for name, entry in load_yaml("calls.yaml")["mechanisms"].items():
        assert f"calls.{name}" in weights()
        assert is_node(entry.get("node", "python")) and is_node(entry.get("replaces", "python"))
        assert [key for key in entry["keys"] if "*" not in key and not is_key(key)] == []
