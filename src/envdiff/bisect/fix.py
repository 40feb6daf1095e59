"""The commands that make B behave like A."""

from __future__ import annotations

import shlex

from envdiff.bisect import processor
from envdiff.bisect.plan import PACKAGE, PYTHON, VARIABLE, Plan
from envdiff.bisect.result import Fix
from envdiff.bisect.runs import Keys


def fix_for(plan: Plan, undone: Keys) -> Fix:
    a, b = plan.sides
    settings = {key: change.a for key, change in plan.varied().items() if key in undone}
    packages = {k.removeprefix(PACKAGE): a[k] for k in sorted(undone) if k.startswith(PACKAGE)}
    variables = {k.removeprefix(VARIABLE): a[k] for k in sorted(undone) if k.startswith(VARIABLE)}
    commands = []
    if PYTHON in undone:
        commands.append(f"# rebuild the environment on Python {_word(settings[PYTHON])}")
    if removed := [name for name, version in packages.items() if version is None]:
        commands.append(shlex.join(["pip", "uninstall", "-y", *removed]))
    if pins := [f"{name}=={version}" for name, version in packages.items() if version]:
        commands.append(shlex.join(["pip", "install", *pins]))
    for name, value in variables.items():
        commands.append(f"unset {name}" if value is None else _export(name, value))
    if processor.COUNT in undone:
        count = int(str(a[processor.COUNT]))
        commands.append(
            f"taskset -c 0-{count - 1} COMMAND"
            if count < int(str(b[processor.COUNT]))
            else f"# give the job {_word(settings[processor.COUNT])} CPUs"
        )
    for key in sorted(undone & plan.emulated):
        commands.append(f"# use a CPU with {key} {_word(settings[key])}")
        if held_down := processor.emulation({key: a[key]}):
            commands[-1] += ", or stand in for one:"
            commands += [_export(name, value) for name, value in held_down.items()]
    return Fix(settings, commands)


def _export(name: str, value: str) -> str:
    return f"export {name}={shlex.quote(value)}"


def _word(value: object) -> str:
    """A value that was not validated whole must not end the comment that it stands in."""
    return str(value).split()[0]
