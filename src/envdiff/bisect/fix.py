"""The change that makes B behave like A, as commands and as the files of ``--export``."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from envdiff.bisect.result import Change, Fix
from envdiff.common.errors import EnvdiffError
from envdiff.common.files import write_file
from envdiff.jobs.dimensions import conditions_of
from envdiff.jobs.dimensions.plan import Keys, Plan
from envdiff.jobs.environments.builder import CondaBuild, Installation, is_writable
from envdiff.knowledge import fixes

MARK = "# Written by envdiff bisect."
SCRIPT, DATA = "reproduce.py", "reproduce.npz"
_ALWAYS = ("requirements.txt", "env.sh")
_TEXTS = (*_ALWAYS, "uninstall.txt", "conda.txt", "conda-remove.txt", SCRIPT)


def fix_for(plan: Plan, from_a: Keys, cause: Keys, varied: Mapping[str, Change]) -> Fix:
    """All that the conditions of the trial that behaved like A have otherwise than B's."""
    b, tried = (conditions_of(plan.setup(keys)) for keys in (frozenset(), from_a))
    wheels = _changed(b.contents.wheels, tried.contents.wheels)
    # Where a wheel takes the place of conda's build of its version, pip would see nothing to do.
    removed = {n: None for n, pin in wheels.items() if pin is None or f"build.{n}.conda" in from_a}
    pins = {name: pin for name, pin in wheels.items() if pin}
    is_exact = bool(plan.exact & wheels.keys())
    equals = "===" if is_exact else "=="
    builds = {k: v for k in sorted(from_a) if isinstance(v := plan.sides[0][k], CondaBuild)}
    # conda itself drops what the new builds replace.
    conda = [build for key, build in builds.items() if build.version or key in cause]
    specs = {each.name: f"{each.version}={each.build}" if each.version else None for each in conda}

    shell = []
    if tried.contents.python not in (None, b.contents.python):
        version = Installation.of(str(tried.contents.python)).version
        shell.append(fixes.comment(f"rebuild the environment on Python {version}"))
    for key in sorted(from_a & plan.emulated):
        shell.append(fixes.comment(f"use a CPU with {key} {varied[key].a}, or stand in for one:"))
    shell += [
        fixes.export(*variable) for variable in _changed(b.variables, tried.variables).items()
    ]
    cpus = tried.cpus if tried.cpus != b.cpus else None
    fewer = cpus if cpus and cpus < (b.cpus or len(os.sched_getaffinity(0))) else None
    if cpus and not fewer:
        shell.append(fixes.comment(f"give the job {cpus} CPUs"))

    commands = [*fixes.set_packages(specs, "conda"), *fixes.set_packages(removed)]
    commands += fixes.set_packages(pins, exact=is_exact)
    commands += [*shell, fixes.limit_cpus(fewer)] if fewer else shell
    files = {
        "requirements.txt": [name + equals + pin for name, pin in pins.items()],
        "env.sh": [*shell, f"taskset -cp 0-{fewer - 1} $$"] if fewer else shell,
        "uninstall.txt": list(removed),
        "conda.txt": [str(build) for build in conda if build.version],
        "conda-remove.txt": [build.name for build in conda if not build.version],
    }
    return Fix(
        {key: change.a for key, change in varied.items() if key in from_a},
        commands,
        {n: "\n".join([MARK, *lines, ""]) for n, lines in files.items() if lines or n in _ALWAYS},
    )


def _changed(
    before: Mapping[str, str | None], after: Mapping[str, str | None]
) -> dict[str, str | None]:
    names = sorted({*before, *after})
    return {n: after.get(n) for n in names if n not in before or before[n] != after.get(n)}


def check_export(folder: str) -> None:
    """Only an earlier export is ever replaced."""
    for name in (*_TEXTS, DATA):
        path, marked = Path(folder, name), Path(folder, SCRIPT if name == DATA else name)
        if os.path.lexists(path) and not (
            marked.is_file() and marked.read_bytes().startswith(MARK.encode())
        ):
            raise EnvdiffError(f"--export would overwrite {path}; name another folder")
    nearest = next(f for f in (Path(folder), *Path(folder).absolute().parents) if f.exists())
    if not is_writable(nearest):
        raise EnvdiffError(f"cannot write in {nearest}; give --export another folder")


def export(folder: str, files: Mapping[str, str | bytes]) -> list[str]:
    check_export(folder)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in (DATA, *_TEXTS):
        Path(folder, name).unlink(missing_ok=True)
    for name, content in files.items():
        write_file(os.path.join(folder, name), content)
    return [os.path.join(folder, name) for name in files]
