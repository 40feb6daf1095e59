"""The work folder: builds real environments, runs commands in them, and keeps the results."""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click
from uv import find_uv_bin

from .design import HERE, Setup, digest, section

DEFAULT_FOLDER = Path(os.environ.get("ENVDIFF_CORPUS", Path(tempfile.gettempdir()) / "corpus"))


def checked(command: Sequence[object], accept: Sequence[int] = (0,), **options: Any) -> str:
    words = [str(word) for word in command]
    options.setdefault("input", "")
    done = subprocess.run(words, capture_output=True, text=True, **options)
    if done.returncode not in accept:
        raise click.ClickException(
            f"{' '.join(words[:8])} exited {done.returncode}: {done.stderr[-2000:]}"
        )
    return done.stdout


def installer_variables() -> dict[str, str]:
    """The user's variables, so that uv also sees pyenv's Pythons and pip's local wheels."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    folders = [*map(str, sorted(pyenv.glob("versions/3*/bin"))), os.environ["PATH"]]
    links = ",".join(os.environ.get("PIP_FIND_LINKS", "").split())
    return {
        **({"UV_FIND_LINKS": links} if links else {}),
        **os.environ,
        "PATH": os.pathsep.join(folders),
    }


def _uv(*arguments: object) -> str:
    return checked([find_uv_bin(), *arguments], env=installer_variables())


def _link_tree(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    checked(["cp", "--archive", "--link", "--force", f"{source}/.", target])


class Work:
    def __init__(self, folder: Path = DEFAULT_FOLDER) -> None:
        self.folder = folder.absolute()
        self.jobs = self.folder / "jobs"
        self.jobs.mkdir(parents=True, exist_ok=True)

    def built(self, name: str, build: Callable[[Path], object]) -> Path:
        """A folder, which ``build`` makes unless an earlier command finished doing so."""
        folder, ready = self.folder / name, self.folder / f"{name}.ready"
        folder.parent.mkdir(parents=True, exist_ok=True)
        with ready.open("a") as marker:
            fcntl.flock(marker, fcntl.LOCK_EX)
            if not ready.read_text():
                shutil.rmtree(folder, ignore_errors=True)
                build(folder)
                marker.write("ready")
        return folder

    def remembered(self, name: str, measure: Callable[[], Any]) -> Any:
        path = self.folder / f"{name}.json"
        if not path.exists():
            _save(path, measure())
        return json.loads(path.read_text())

    def python(self, setup: Setup) -> Path:
        """The interpreter of a setup's environment, which is built on first use.

        Each release is installed and compiled once, and hard-linked into the environments.
        """
        version, conda = setup["python"], section(setup, "conda")
        wheels = sorted(f"{n}=={v}" for n, v in section(setup, "package").items() if n not in conda)

        def build(prefix: Path) -> None:
            if conda:
                _link_tree(self._conda_prefix({"python": version, **conda}), prefix)
            else:
                _uv("venv", "--no-project", "--python", version, prefix)
            for pin in wheels:
                _link_tree(self._wheel(version, pin), prefix / f"lib/python{version}/site-packages")

        return self.built(f"environments/{digest(version, conda, wheels)}", build) / "bin/python"

    def _wheel(self, version: str, pin: str) -> Path:
        def build(folder: Path) -> None:
            python = _uv("python", "find", "--system", "--no-project", version).strip()
            options = ["--no-deps", "--only-binary", ":all:", "--target", folder]
            _uv("pip", "install", "--python", python, *options, pin)
            _compile(python, folder)

        return self.built(f"wheels/{version}-{pin}", build)

    def _conda_prefix(self, packages: dict[str, str]) -> Path:
        def build(prefix: Path) -> None:
            options = ["--yes", "--no-pyc", "--override-channels", "--channel", "conda-forge"]
            specs = [f"{name}={version}" for name, version in packages.items()]
            checked(["micromamba", "create", *options, "--prefix", prefix, *specs])
            _compile(prefix / "bin/python", prefix / f"lib/python{packages['python']}")

        return self.built(f"conda/{digest(packages)}", build)

    def job_folder(self, job: str) -> Path:
        """A working folder for one job, in which it is ``job.py``."""

        def copy(folder: Path) -> None:
            folder.mkdir()
            shutil.copy(self.jobs / f"{job}.py", folder / "job.py")
            shutil.copy(self.jobs / "results.py", folder)

        return self.built(f"folders/{job}", copy)

    def variables(self, setup: Setup) -> dict[str, str]:
        """All the variables of a setup. None comes from the caller."""
        path = f"{self.python(setup).parent}{os.pathsep}{os.defpath}"
        return {"HOME": str(self.folder), "PATH": path, **section(setup, "env")}

    def run(self, setup: Setup, *command: object, **options: Any) -> str:
        """Run a command as a user of the setup would, and return what it printed."""
        cpus = sorted(os.sched_getaffinity(0))[: setup["cpus"]]
        if len(cpus) < setup["cpus"]:
            raise click.ClickException(f"the corpus needs {setup['cpus']} CPUs")
        return checked(
            command,
            preexec_fn=lambda: os.sched_setaffinity(0, cpus),
            **{"env": self.variables(setup), "cwd": self.jobs, **options},
        )

    def forked(
        self, setup: Setup, jobs: Iterable[str], task: str = "output", take: int = 0
    ) -> dict[str, Any]:
        """Each job's answer to a task of inside/server.py. Another ``take`` runs them again."""
        path = self.folder / task / f"{digest(setup, take)}.json"
        known = json.loads(path.read_text()) if path.exists() else {}
        jobs = list(jobs)
        if missing := [job for job in jobs if job not in known]:
            server = HERE / "inside/server.py"
            emulator = ["qemu-x86_64", "-cpu", setup["emulated"]] if "emulated" in setup else []
            command = [*emulator, self.python(setup), "-B", server, task]
            answers = self.run(setup, *command, input=json.dumps(missing))
            known |= json.loads(answers)
            _save(path, known)
        return {job: known[job] for job in jobs}


def _compile(python: object, folder: Path) -> None:
    # Some packages ship files that are no valid Python, for which compileall exits 1.
    checked([python, "-m", "compileall", "-qq", "-x", "/tests?/", folder], accept=(0, 1))


def _save(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}.partial")
    partial.write_text(json.dumps(value))
    partial.replace(path)
