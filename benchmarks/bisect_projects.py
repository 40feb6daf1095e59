"""The two commands on three projects that others wrote. Does the export give a copy of B A's bits?

python -m benchmarks.bisect_projects [editable] [conda] [suite]
"""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
from uv import find_uv_bin

from benchmarks.corpus.jobs import sdist
from benchmarks.corpus.scoring import ENVDIFF
from benchmarks.corpus.work import Work, checked, installer_variables
from envdiff.jobs.environments.conda import UNLISTED_PREFIX

_KRIGING = """\
import gstools, numpy
x = numpy.linspace(0, 10, 40)
model = gstools.Stable(dim=1, var=0.5, len_scale=2)
print(model.spectral_density(x).tolist())
print(gstools.krige.Ordinary(model, x[::4], numpy.sin(x[::4]))(x)[0].tolist())
"""
_DECOMPOSITION = """\
import tensorly, tensorly.decomposition, tensorly.random
tensor = tensorly.random.random_tensor((30, 40, 50), random_state=0)
_, factors = tensorly.decomposition.parafac(tensor, rank=3, n_iter_max=10, random_state=0)
print(factors[0].tolist())
"""


def _uv(*arguments: object, **variables: str) -> None:
    checked([find_uv_bin(), *arguments], env=installer_variables() | variables)


def _venv(prefix: Path, *requirements: object) -> None:
    _uv("venv", "--no-project", "--python", "3.11", prefix)
    _uv("pip", "install", "--python", prefix, *requirements)


def _micromamba(verb: str, prefix: Path, *words: object) -> None:
    options = ["--yes", "--no-pyc", "--override-channels", "--channel", "conda-forge"]
    checked(["micromamba", verb, *options, "--prefix", prefix, *words])


def editable(project: Path, prefix: Path, is_a: bool) -> list[str]:
    """GSTools from its src/ folder, with a build of hankel that no index has."""
    wheels = project.with_name("private")
    if not project.exists():
        shutil.copytree(sdist(Work(), "gstools==1.7.0"), project)
        (project / "job.py").write_text(_KRIGING)
        source = shutil.copytree(sdist(Work(), "hankel==1.2.2"), project.with_name("hankel"))
        _uv("build", "--wheel", "-o", wheels, source, SETUPTOOLS_SCM_PRETEND_VERSION="1.2.2+own")
    pins = ["numpy==1.26.4", "scipy==1.13.1"] if is_a else ["numpy==2.2.6", "scipy==1.15.3"]
    _venv(prefix, "--editable", project, *wheels.glob("*.whl"), *pins)
    return ["job.py"]


def conda(project: Path, prefix: Path, is_a: bool) -> list[str]:
    """TensorLy from conda-forge, on MKL and on OpenBLAS."""
    project.mkdir(exist_ok=True)
    (project / "job.py").write_text(_DECOMPOSITION)
    blas = f"libblas=*=*{'mkl' if is_a else 'openblas'}"
    _micromamba("create", prefix, "python=3.11", "numpy=2.2.6", "scipy=1.15.2", "tensorly", blas)
    return ["job.py"]


def suite(project: Path, prefix: Path, is_a: bool) -> list[str]:
    """The tests of numpy-financial. With AVX-512, one fails on the older numpy."""
    if not project.exists():
        shutil.copytree(sdist(Work(), "numpy-financial==1.0.0"), project)
    pins = ["numpy==2.2.6", "pytest==8.3.5"] if is_a else ["numpy==1.26.4", "pytest==7.4.4"]
    _venv(prefix, *pins)
    return ["-m", "pytest", "-q", "-rA", "-p", "no:cacheprovider", "numpy_financial"]


def _results(project: Path, prefix: Path, job: list[str], variables: Path | str) -> object:
    """What the job prints; of a suite, each test's outcome."""
    command = ["sh", "-c", '. "$0" && exec "$@"', variables, prefix / "bin/python", *job]
    printed = checked(command, accept=(0, 1), cwd=project)
    return sorted(re.findall(r"^(?:PASSED|FAILED) \S+", printed, re.MULTILINE)) or printed


def _files(*folders: Path) -> dict[Path, int]:
    return {path: path.lstat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


def attempt(folder: Path, build: Callable[[Path, Path, bool], list[str]]) -> bool:
    project, good, fix = folder / "project", folder / "good.json", folder / "fix"
    a, b, copy = (folder / f"{UNLISTED_PREFIX}-{name}" for name in ("a", "b", "copy"))
    job, *_ = (build(project, prefix, prefix == a) for prefix in (a, b, copy))
    results = partial(_results, project, job=job, variables=os.devnull)
    of_a, of_b = results(a), results(b)

    checked([*ENVDIFF, "run", "-o", good, "--", a / "bin/python", *job], (0, 1), cwd=project)
    registry = Path.home() / ".conda/environments.txt"
    before = _files(b, project)
    options = ["--yes", "--format", "json", "--export", fix, "--", b / "bin/python", *job]
    answer = json.loads(checked([*ENVDIFF, "bisect", good, *options], accept=(0, 1), cwd=project))
    is_listed = registry.exists() and "envdiff-trials" in registry.read_text()
    is_untouched = _files(b, project) == before and not is_listed

    is_mended = False
    if answer["outcome"] == "found":
        if (fix / "conda.txt").exists():
            _micromamba("install", copy, "--file", fix / "conda.txt")
        _uv("pip", "install", "--python", copy, "-r", fix / "requirements.txt")
        is_mended = results(copy, variables=fix / "env.sh") == of_a != of_b
    click.echo(
        f"{build.__name__}: {answer['outcome']} {answer['cause']} in {answer['trials']} runs; "
        f"B untouched: {is_untouched}; the export gives A's results: {is_mended}; "
        f"a reproducer: {(fix / 'reproduce.py').exists()}"
    )
    return is_mended and is_untouched


PROJECTS = {build.__name__: build for build in (editable, conda, suite)}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(PROJECTS)))
def main(names: tuple[str, ...]) -> None:
    failed = []
    for name in names or PROJECTS:
        with tempfile.TemporaryDirectory() as folder:
            failed += [] if attempt(Path(folder), PROJECTS[name]) else [name]
    if failed:
        raise click.ClickException(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
