"""What many tests share: running the real command, and building real environments."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from envdiff.model.fingerprint import from_document

ROOT = Path(__file__).parent.parent
ENVDIFF = [str(Path(sys.executable).with_name("envdiff"))]
_MEASURED = ENVDIFF
if "COVERAGE_FILE" in os.environ:
    _MEASURED = [sys.executable, ROOT / "tests/measured_envdiff.py", os.environ["COVERAGE_FILE"]]


def cli(*arguments, env=None, **options):
    """Run envdiff. ``env`` adds variables, and a None in it removes one."""
    merged = {**os.environ, "ENVDIFF_DEBUG": "1", **(env or {})}
    return subprocess.run(
        [*(ENVDIFF if "preexec_fn" in options else _MEASURED), *map(str, arguments)],
        env={name: str(value) for name, value in merged.items() if value is not None},
        **{"capture_output": True, "text": True, "timeout": 300, **options},
    )


def snapshot(*arguments, **options):
    done = cli("snapshot", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def compare_files(a, b, *arguments, **options):
    done = cli("compare", a, b, "--format", "json", *arguments, **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def write_fingerprint(path, facts, **sections):
    Path(path).write_text(json.dumps({"format": 1, "facts": facts, **sections}))
    return path


def loaded(facts, **sections):
    """A fingerprint, checked as one from a file is."""
    return from_document({"format": 1, "facts": facts, **sections})


def pair(facts, **sections):
    """Two fingerprints, from facts that are ``[a, b]`` where the sides differ."""
    return tuple(
        loaded({k: v[side] if isinstance(v, list) else v for k, v in facts.items()}, **sections)
        for side in (0, 1)
    )


def assert_refused(done, *words, status=2):
    """The last line is the one error, and names the cause."""
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    assert done.stderr.count("error:") == 1, done.stderr
    for word in words:
        assert word in done.stderr.splitlines()[-1]


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *map(str, arguments)], check=True)


def make_environment(folder, *requirements, python=sys.executable):
    """A real virtual environment without pip. Returns its interpreter."""
    uv("venv", "--python", python, folder)
    interpreter = Path(folder).absolute() / "bin" / "python"
    if requirements:
        uv("pip", "install", "--python", interpreter, *requirements)
    return interpreter


def find_python(version):
    """An interpreter of one minor version, from pyenv or PATH. Skips the test if there is none."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for path in (*pyenv.glob(f"versions/{version}.*/bin/python"), shutil.which(f"python{version}")):
        if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0:
            return str(path)
    pytest.skip(f"Python {version} is not installed")
