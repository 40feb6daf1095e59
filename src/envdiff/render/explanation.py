"""What the knowledge base holds on one key, for ``envdiff explain``."""

from __future__ import annotations

from collections.abc import Mapping

from envdiff.agent.shared.names import normal_key, normalize
from envdiff.common.errors import EnvdiffError, suggestion
from envdiff.common.patterns import glob
from envdiff.knowledge.catalogue import Catalogue, catalogued
from envdiff.knowledge.conditions import Test
from envdiff.knowledge.facts import described_facts, fact, package_name, subject_of
from envdiff.knowledge.rules import Rule, bundled_rules
from envdiff.knowledge.subject import EFFECTS
from envdiff.knowledge.variables import allow_list, variable
from envdiff.model.report import level_of
from envdiff.policy import Policy
from envdiff.render.terminal import Page


def explain(word: str, policy: Policy, width: int) -> str:
    page = Page(width)
    rules = [*policy.rules, *bundled_rules()]
    about = [rule for rule in rules if rule.id == word][:1]
    if not about:
        catalogue = Catalogue(policy.roles)
        key = _as_key(word, catalogue)
        _add_subject(page, key, catalogue)
        about = [rule for rule in rules if any(glob(p, key) for p in (*rule.when, *rule.changed))]
    for rule in about:
        page.skip()
        _add_rule(page, rule)
    return page.text()


def _as_key(word: str, catalogue: Catalogue) -> str:
    section, _, name = word.partition(".")
    if section in ("package", "library") and name:
        return normal_key(word)
    if (section == "build" and name) or fact(word) is not fact(""):
        return word
    if name := next(filter(variable, (word, word.upper())), ""):
        return f"env.{name}"
    if section in ("output", "probe", "trace"):
        raise EnvdiffError(
            f"{word!r} is a result and no cause; `compare --all` says how it differs"
        )
    if catalogue.role(normalize(word)):
        return f"package.{normalize(word)}"
    known = [*described_facts().values, *allow_list(), *catalogued().values]
    hint = suggestion(word, known) or "; try a key from a report, such as package.numpy"
    raise EnvdiffError(f"nothing is known about {word!r}{hint}")


def _add_subject(page: Page, key: str, catalogue: Catalogue) -> None:
    subject = subject_of(key, catalogue)
    page.add(key)
    page.add(subject.why.replace("{name}", package_name(key) or key), "  ")
    role = subject.details.get("role")
    reaches = ", ".join(node.removeprefix("package.") for node in subject.reaches)
    rows = {
        "role": role and f"{role}: {subject.details['about']}",
        "usually": f"{level_of(subject.prior)} ({subject.prior:.2f}), before rules and reach",
        "expect": f"{EFFECTS[subject.effect]} ({subject.effect})",
        "reaches": reaches + (f"; only with a {subject.needs.upper()}" if subject.needs else ""),
        "next": subject.next,
    }
    _add_rows(page, rows, subject.source)


def _add_rule(page: Page, rule: Rule) -> None:
    page.add(f"{rule.id} ({rule.strength}{', a known fault' * (rule.fault == 'true')})")
    page.add(rule.why, "  ")
    step = f", by a {rule.step} step or more" if rule.step else ""
    rows = {
        "when": rule.when and f"only one side has {_tests(rule.when)}",
        "changed": " and ".join(rule.changed) + step,
        "calls": ", ".join(rule.calls),
        "given": _tests(rule.given),
        "expect": f"{EFFECTS[rule.effect]} ({rule.effect})",
        "next": rule.next,
    }
    _add_rows(page, rows, rule.source)


def _add_rows(page: Page, rows: Mapping[str, object], source: str) -> None:
    for label, text in rows.items():
        if text:
            page.add(str(text).lstrip("; "), f"  {label:<8}")
    if source:
        page.add_whole(source, "  source  ")


def _tests(tests: Mapping[str, Test]) -> str:
    return " and ".join(
        f"{key} {test if isinstance(test, str) else ' or '.join(test)}"
        for key, test in tests.items()
    )
