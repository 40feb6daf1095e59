"""A private shelf of tiny wheels, and the real command run against it alone."""

import json
import os
import subprocess
import time
from pathlib import Path

from support import ENVDIFF, cli, uv, write_fingerprint

from benchmarks.bisect_search import build_wheel


class Shelf:
    """Lives in the test's working directory."""

    def __init__(self):
        self.wheels = Path("wheels").absolute()
        self.scratch = Path("scratch").absolute()
        self.wheels.mkdir()
        self.scratch.mkdir()
        self.env = {
            **{name: None for name in os.environ if name.startswith(("PIP_", "UV_"))},
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_FIND_LINKS": self.wheels,
            "PIP_NO_INDEX": "1",
            "TMPDIR": self.scratch,
            "UV_CACHE_DIR": Path("uv-cache").absolute(),
            "UV_NO_CONFIG": "1",
        }

    def wheel(self, name, version, *requires, code=None, headers=()):
        code = f"V = {version.split('.')[0]}" if code is None else code
        headers = [*headers, *(f"Requires-Dist: {line}" for line in requires)]
        build_wheel(self.wheels, name, version, code, headers)

    def upgrades(self, *names):
        """Facts for packages that go from 1.0 to 2.0, with their wheels."""
        for name in names:
            self.wheel(name, "1.0")
            self.wheel(name, "2.0")
        return {f"package.{name}": ["1.0", "2.0"] for name in names}

    def prepare(self, facts, script, complete=("package.*",)):
        """Facts are ``[a, b]`` where the sides differ."""
        for side, path in enumerate(("a.json", "b.json")):
            stated = {k: v[side] if isinstance(v, list) else v for k, v in facts.items()}
            write_fingerprint(path, stated, complete=list(complete))
        Path("job.py").write_text(script)

    def run(
        self, *flags, command=("python", "job.py"), env=None, files=("a.json", "b.json"), stdin=""
    ):
        arguments = ("bisect", *files, *flags, "--", *command)
        return cli(*arguments, env={**self.env, **(env or {})}, input=stdin)

    def bisect(self, *flags, **options):
        done = self.run("--yes", "--format", "json", *flags, **options)
        assert done.returncode in (0, 1), done.stderr
        answer = json.loads(done.stdout)
        assert (done.returncode == 0) == (answer["outcome"] == "found")
        assert not list(Path().glob("**/envdiff-trials-*"))
        return answer

    def start(self, *flags, **options):
        merged = {**os.environ, **self.env}
        return subprocess.Popen(
            [*ENVDIFF, "bisect", "a.json", "b.json", *flags, "--", "python", "job.py"],
            env={name: str(value) for name, value in merged.items() if value is not None},
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options},
        )

    def install(self, python, *requirements):
        uv("pip", "install", "-p", python, "--no-index", "-f", self.wheels, *requirements)

    def record(self, path, *command, env=None):
        cli("run", "-o", path, "--", *command, env=env, stdin=subprocess.DEVNULL)
        assert Path(path).exists()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def tree(folder):
    """Every file with its time and size, to show that nothing was written."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path): (path.stat().st_mtime_ns, path.stat().st_size) for path in files}


def found(answer):
    assert answer["outcome"] == "found", answer["summary"]
    return sorted(answer["cause"])
