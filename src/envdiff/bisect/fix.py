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
from envdiff.jobs.environments.builder import Installation, is_writable
from envdiff.knowledge import fixes

MARK = "# Written by envdiff bisect."
SCRIPT, DATA = "reproduce.py", "reproduce.npz"
_TEXTS = ("requirements.txt", "uninstall.txt", "conda.txt", "env.sh", SCRIPT)


def fix_for(plan: Plan, from_a: Keys, varied: Mapping[str, Change]) -> Fix:
    """All that the conditions of the trial that behaved like A have otherwise than B's."""
    b, tried = (conditions_of(plan.setup(keys)) for keys in (frozenset(), from_a))
    wheels = _changed(b.contents.wheels, tried.contents.wheels)
    variables = _changed(b.variables, tried.variables)
    conda = [
        build
        for name, build in sorted(tried.contents.conda.items())
        if b.contents.conda.get(name) != build
    ]
    is_exact = bool(plan.exact & wheels.keys())
    by_hand = [
        fixes.comment(f"use a CPU with {key} {varied[key].a}, or stand in for one as below")
        for key in sorted(from_a & plan.emulated)
    ]
    if tried.contents.python not in (None, b.contents.python):
        version = Installation.of(str(tried.contents.python)).version
        by_hand.insert(0, fixes.comment(f"rebuild the environment on Python {version}"))
    exports = [fixes.export(name, value) for name, value in variables.items()]
    # conda drops by itself what the new builds replace; removing that first would take numpy too.
    specs = {build.name: f"{build.version}={build.build}" for build in conda if build.version}
    installs = [
        *fixes.set_packages(specs or dict.fromkeys(build.name for build in conda), "conda"),
        *fixes.set_packages(wheels, exact=is_exact),
    ]
    confine, in_shell = [], []
    if tried.cpus and tried.cpus != b.cpus:
        if tried.cpus < (b.cpus or len(os.sched_getaffinity(0))):
            confine, in_shell = (
                [fixes.limit_cpus(tried.cpus)],
                [f"taskset -cp 0-{tried.cpus - 1} $$"],
            )
        else:
            by_hand.append(fixes.comment(f"give the job {tried.cpus} CPUs"))
    files = {
        "requirements.txt": [
            f"{n}{'===' if is_exact else '=='}{v}" for n, v in wheels.items() if v
        ],
        "env.sh": [*by_hand, *exports, *in_shell],
        "uninstall.txt": [name for name, version in wheels.items() if version is None],
        "conda.txt": [str(build) for build in conda if build.version],
    }
    is_always_written = ("requirements.txt", "env.sh")
    return Fix(
        {key: change.a for key, change in varied.items() if key in from_a},
        [*installs, *by_hand, *exports, *confine],
        {
            n: "\n".join([MARK, *lines, ""])
            for n, lines in files.items()
            if lines or n in is_always_written
        },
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


def export(folder: str, files: Mapping[str, str], data: bytes | None) -> list[str]:
    check_export(folder)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in (DATA, *_TEXTS):
        Path(folder, name).unlink(missing_ok=True)
    for name, text in files.items():
        write_file(os.path.join(folder, name), text)
    if data is not None:
        Path(folder, DATA).write_bytes(data)
    return [os.path.join(folder, name) for name in (*files, *[DATA] * (data is not None))]
