"""The agent as a file, for people who won't install anything to report a bug."""

from __future__ import annotations

import os
from pathlib import Path

from envdiff import __version__
from envdiff.agent.launch import bundle
from envdiff.capture import Options

_HEADER = '''\
#!/usr/bin/env python3
"""Records this Python environment's fingerprint. Made by envdiff {version}.

    python this_script.py -o fingerprint.json
    python this_script.py run -o fingerprint.json -- python job.py

Run it with the Python that your job uses, 3.8 or later. It needs nothing installed, uses no
network, and writes only the file that you name. The result names your packages, your hardware and
the variables listed under REQUEST, but no user, host, folder or secret. Read it before sharing it.

`run` also runs your job, and records what it loaded, read and printed. Its last line says what of
yours is in the file. While it runs, it keeps its own code in a temporary folder.

The rest of this file is the request, then each module's source as text, then five lines that run
them. nvml_binding.py is NVIDIA's nvidia-ml-py, under its own licence, used only if there is a GPU.
"""

'''

# What `run` imports. It needs only the standard library of Python 3.8.
_RUN_FILES = (
    "agent/recorder/**/*.py",
    "capture/asking.py",
    "common/errors.py",
    "common/log.py",
    "common/patterns.py",
    "common/text.py",
    "jobs/__init__.py",
    "jobs/run.py",
    *(f"jobs/{room}/*.py" for room in ("facts", "launcher", "process", "remote")),
    "measure/outputs/**/*.py",
    "measure/scale.py",
)
_NOT_NEEDED = ("configs.py", "near_end.py")


def sources_of_run() -> dict[str, str]:
    """By their paths from the agent's folder."""
    package = Path(bundle.own_folder()).parent
    paths = sorted(path for pattern in _RUN_FILES for path in package.glob(pattern))
    sources = {
        Path(os.path.relpath(path, package / "agent")).as_posix(): path.read_text("utf-8")
        for path in paths
        if path.name not in _NOT_NEEDED
    }
    return {**bundle.agent_sources(), **sources, "../__init__.py": ""}


def standalone_script(options: Options) -> str:
    unused = () if options.probe else ("probes/suites/",)
    sources = {name: text for name, text in sources_of_run().items() if not name.startswith(unused)}
    request = {**options.request(), "task": "standalone"}
    return _HEADER.format(version=__version__) + bundle.script(sources, request).decode()
