"""Builds the release atlas, by running the probes on real releases.

    python -m benchmarks.atlas scipy 1.18.1      add a release, or several
    python -m benchmarks.atlas scipy --rebuild   measure all of them again, after a probe changed

A release is measured beside its neighbours in the atlas, with everything else held fixed.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import string
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from uv import find_uv_bin

from envdiff.agent.probes.results import relative_error
from envdiff.capture import Options, snapshot_local
from envdiff.common import versions
from envdiff.common.errors import EnvdiffError
from envdiff.common.files import write_file
from envdiff.knowledge import atlas as stored
from envdiff.model.fingerprint import Fingerprint

# Oldest first. A step is measured on the first of these that takes both of its releases.
BASES = (
    {"python": "3.11", "numpy": "1.26.4", "scipy": "1.11.4"},
    {"python": "3.12", "numpy": "2.2.6", "scipy": "1.15.3"},
    {"python": "3.12", "numpy": "2.4.6", "scipy": "1.17.1"},
)
NEEDS = {
    "numpy": (),
    "scipy": ("numpy",),
    "scikit-learn": ("numpy", "scipy"),
    "pandas": ("numpy",),
    "pillow": (),
    "opencv": ("numpy",),
    "xgboost": ("numpy", "scipy"),
    "lightgbm": ("numpy", "scipy"),
}
_LETTERS = string.ascii_letters + string.digits
_FIRST_CPU_ONLY_XGBOOST = (2, 1, 1)


class Run(NamedTuple):
    """One release's probes: facts and samples by the probe's name."""

    facts: dict[str, str]
    samples: dict[str, str]
    cpu: dict[str, str]


class Bench:
    """Environments in which only one library's release changes."""

    def __init__(self, library: str, folder: Path) -> None:
        self.library = library
        self.folder = folder
        self._runs: dict[tuple[int, str], Run | None] = {}

    def held(self, base: int) -> str:
        return ", ".join(f"{name} {BASES[base][name]}" for name in ("python", *NEEDS[self.library]))

    def measure_together(self, releases: list[str]) -> tuple[int, dict[str, Run]] | None:
        for base in range(len(BASES)):
            runs = {}
            for release in reversed(releases):
                if (base, release) not in self._runs:
                    self._runs[base, release] = self._measure(base, release)
                if (run := self._runs[base, release]) is None:
                    break
                runs[release] = run
            else:
                return base, runs
        return None

    def _measure(self, base: int, release: str) -> Run | None:
        python = self.folder / str(base) / "bin" / "python"
        pins = [f"{name}=={BASES[base][name]}" for name in NEEDS[self.library]]
        install = ("pip", "install", "--python", str(python), "--only-binary", ":all:", *pins)
        if not python.exists():
            if not _uv("venv", "--python", BASES[base]["python"], str(python.parent.parent)):
                sys.exit(f"error: uv finds no Python {BASES[base]['python']}")
            if pins and not _uv(*install, "--compile-bytecode"):
                sys.exit(f"error: cannot install {' '.join(pins)}")
        name, *flags = self._distribution(release)
        if not _uv(*install, "--no-cache", *flags, f"{name}=={release}"):
            return None
        try:
            return self._probe(python, release)
        finally:
            _uv("pip", "uninstall", "--python", str(python), name)

    def _distribution(self, release: str) -> tuple[str, ...]:
        if self.library == "xgboost":
            has_cpu_wheel = _order(release) >= _FIRST_CPU_ONLY_XGBOOST
            return ("xgboost-cpu",) if has_cpu_wheel else ("xgboost", "--no-deps")
        return ({"opencv": "opencv-python-headless"}.get(self.library, self.library),)

    def _probe(self, python: Path, release: str) -> Run | None:
        try:
            snapshot = snapshot_local(
                str(python), Options(probe=True), probe_libraries=[self.library]
            )
        except EnvdiffError as error:
            snapshot = Fingerprint({}, failed={"*": str(error)})
        if trouble := snapshot.failed:
            print(f"{self.library} {release}: {trouble}", file=sys.stderr)
            return None
        prefix = f"probe.{self.library}."
        facts, samples = (
            {key.removeprefix(prefix): v for key, v in table.items() if key.startswith(prefix)}
            for table in (snapshot.facts, snapshot.evidence["probes"]["samples"])
        )
        return Run(facts, samples, _cpu(snapshot))


def _cpu(snapshot: Fingerprint) -> dict[str, str]:
    facts = snapshot.facts
    return {
        "cpu": f"{str(facts['cpu.arch']).replace('_', '-')} {str(facts['cpu.simd']).upper()}",
        "machine": f"{facts['cpu.model']}, {facts['cpu.count']} cores",
    }


def _uv(*arguments: str) -> bool:
    return subprocess.run([find_uv_bin(), *arguments], capture_output=True).returncode == 0


def _order(release: str) -> tuple[int, ...]:
    return versions.release(release) or ()


class Atlas:
    """One library's file, with each probe's letters by release while it is being changed."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.cpu: str | None = document.get("cpu")
        self.releases: dict[str, str] = dict(document.get("releases", {}))
        self.probes: dict[str, dict[str, Any]] = {
            name: {
                "errors": {},
                **probe,
                "results": dict(zip(self.releases, probe["results"], strict=True)),
            }
            for name, probe in document.get("probes", {}).items()
        }
        self._letters: dict[tuple[str, str, str], str] = {}

    def neighbourhood(self, release: str) -> list[str]:
        ordered = sorted({*self.releases, release}, key=_order)
        place = ordered.index(release)
        return ordered[max(place - 1, 0) : place + 2]

    def add(self, release: str, runs: dict[str, Run], held: str) -> list[str]:
        """Place a release among the neighbours measured with it. Returns what it changed."""
        run = runs[release]
        if self.cpu not in (None, run.cpu["cpu"]):
            sys.exit(f"error: the atlas is of {self.cpu}, not {run.cpu['cpu']}; use --rebuild")
        self.cpu = run.cpu["cpu"]
        self.releases[release] = f"{held}; {run.cpu['machine']}"
        for name in sorted({name for other in runs.values() for name in other.facts}):
            self._add_result(name, release, runs, held)
        return [name for name, probe in self.probes.items() if release in probe["errors"]]

    def _add_result(self, name: str, release: str, runs: dict[str, Run], held: str) -> None:
        order = sorted((other for other in runs if name in runs[other].facts), key=_order)
        version = int(runs[order[0]].facts[name].partition(":")[0][1:])
        probe = self.probes.setdefault(name, {"version": version, "results": {}, "errors": {}})
        if probe["version"] != version:
            sys.exit(f"error: the probe {name} has a new version; use --rebuild")
        letters = probe["results"]
        # A neighbour's letter ties these digests to those measured with other dependencies.
        for other in order:
            if other != release and letters.get(other, stored.NO_RESULT) != stored.NO_RESULT:
                self._letters[name, held, runs[other].facts[name]] = letters[other]
        if release in order:
            fresh = next(letter for letter in _LETTERS if letter not in letters.values())
            result = (name, held, runs[release].facts[name])
            letters[release] = self._letters.setdefault(result, fresh)
        for before, after in itertools.pairwise(order):
            probe["errors"].pop(after, None)
            if runs[before].facts[name] != runs[after].facts[name]:
                error = relative_error(runs[before].samples[name], runs[after].samples[name])
                probe["errors"][after] = error and float(f"{error:.0e}")

    def text(self) -> str:
        """One release or probe a line, so that adding a release reads well as a diff."""
        order = sorted(self.releases, key=_order)
        probes = {
            name: {
                "version": probe["version"],
                "results": "".join(probe["results"].get(r, stored.NO_RESULT) for r in order),
                "errors": {r: probe["errors"][r] for r in order if r in probe["errors"]},
            }
            for name, probe in sorted(self.probes.items())
        }
        sections = [f'"cpu": {json.dumps(self.cpu)}']
        for title, table in (
            ("releases", {r: self.releases[r] for r in order}),
            ("probes", probes),
        ):
            lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(v)}" for key, v in table.items())
            sections.append(f'"{title}": {{\n{lines}\n}}')
        return "{\n" + ",\n".join(sections) + "\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("library", choices=NEEDS)
    parser.add_argument("releases", nargs="*")
    parser.add_argument("--rebuild", action="store_true")
    parser.add_argument("--folder", type=Path, default=stored.FOLDER)
    arguments = parser.parse_intermixed_args()
    # The caller's thread counts and kernel choices must not end up in the atlas.
    for name in Options().request()["variables"]:
        os.environ.pop(name, None)

    file = arguments.folder / f"{arguments.library}.json"
    document = json.loads(file.read_text()) if file.exists() else {}
    again = list(document.get("releases", ())) if arguments.rebuild else []
    atlas = Atlas({} if arguments.rebuild else document)
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.library, Path(folder))
        for release in (r for r in (*again, *arguments.releases) if r not in atlas.releases):
            measured = bench.measure_together(atlas.neighbourhood(release))
            if measured is None:
                missed.append(release)
                continue
            changed = atlas.add(release, measured[1], bench.held(measured[0]))
            print(f"{arguments.library} {release}: {' '.join(changed) or 'no change'}", flush=True)
    if atlas.releases and not set(missed) & set(again):
        write_file(str(file), atlas.text())
    if missed:
        sys.exit(f"error: no entry of BASES runs {', '.join(missed)} beside its neighbours")


if __name__ == "__main__":
    main()
