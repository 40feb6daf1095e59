"""Run `envdiff pin` on jobs that depend on the CPU, and check its answers without envdiff."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from . import jobs
from .cases import COMMAND
from .design import DESIGN, Setup, digest
from .scoring import ENVDIFF
from .work import Work

PIN = DESIGN["pin"]
SETUP = DESIGN["reference"] | PIN["setup"]
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")


def sensitive_jobs(work: Work, each: int) -> list[str]:
    """For each library, the first by a hash that repeat themselves and follow the CPU."""

    def more() -> Iterator[tuple[str, str | None]]:
        for pattern in PIN["docstrings"]:
            yield from jobs.docstring_jobs(work, SETUP, pattern)
        yield from jobs.opencv_jobs(work)

    names = jobs.gather(work) + work.remembered(
        "gathered-for-pin", lambda: jobs.write(work, more())
    )
    chosen = []
    for library in PIN["screened"]:
        own = [n for n in sorted(names, key=digest) if n.startswith(f"{library}.")]
        quick = work.forked(SETUP, own[: PIN["screened"][library]], "admission")
        # Images are whole numbers, so OpenCV's jobs need not print a long fraction.
        wanted = (True, False) if library == "cv2" else (True,)
        here = work.forked(SETUP, [name for name in quick if quick[name] in wanted])
        lesser = work.forked(SETUP | PIN["lesser"], here)
        drifting = [n for n in here if lesser[n] not in (None, here[n])]
        again = work.forked(SETUP, drifting, take=1)
        chosen += [n for n in drifting if again[n] == here[n]][:each]
    return chosen


def answer(work: Work, job: str) -> dict[str, Any]:
    command = [*ENVDIFF, "pin", "--format", "json", "--", *COMMAND]
    return work.remembered(
        f"pin/{job}",
        lambda: json.loads(work.run(SETUP, *command, cwd=work.job_folder(job), accept=(0, 1))),
    )


def printed(work: Work, variables: dict[str, dict[str, str]], cpu: str | None) -> dict[str, Any]:
    """What each job prints under its own variables. Those with the same ones share imports."""
    groups = defaultdict(list)
    for job, own in variables.items():
        groups[tuple(own.items())].append(job)
    texts = {}
    for own, names in groups.items():
        setup: Setup = SETUP | {f"env.{name}": value for name, value in own}
        texts |= work.forked(setup | ({"emulated": cpu} if cpu else {}), names, "printed")
    return texts


def agree(work: Work, variables: dict[str, dict[str, str]]) -> dict[str, bool]:
    """Whether this machine and the emulated CPUs print the same."""
    here, *others = (printed(work, variables, cpu) for cpu in (None, *PIN["agreeing"]))
    return {job: bool(text) and all(o[job] == text for o in others) for job, text in here.items()}


def is_needed(work: Work, job: str, variables: dict[str, str], name: str) -> bool:
    """Whether some CPU of the level gives other bits without this one variable."""
    pinned = printed(work, {job: variables}, None)
    rest = {job: {key: value for key, value in variables.items() if key != name}}
    return any(printed(work, rest, cpu) != pinned for cpu in (None, *PIN["agreeing"]))


def within(a: str | None, b: str | None, rtol: float, atol: float) -> bool:
    first, second = (_NUMBER.split(text or "") for text in (a, b))
    numbers = zip(map(float, first[1::2]), map(float, second[1::2]), strict=False)
    is_same_text = [w.rstrip("+") for w in first[::2]] == [w.rstrip("+") for w in second[::2]]
    return bool(a) and is_same_text and all(abs(x - y) <= atol + rtol * abs(y) for x, y in numbers)
