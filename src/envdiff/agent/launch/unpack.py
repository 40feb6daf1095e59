"""The task that brings ``run`` to a machine with no envdiff.

The job's Pythons import the recorder from files, so the sources go into a temporary folder. This
process then becomes the program in that folder, which removes it.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
from typing import Any

from ..shared.host import start_environment
from . import bundle

REQUEST_FILE = "request.json"
_MAIN = "from envdiff.jobs.remote.unpacked import main\n\nmain()\n"


def main(request: dict[str, Any], emit: object) -> None:
    files = {f"envdiff/agent/{name}": text for name, text in bundle.agent_sources().items()}
    del request["search_path"]
    files.update({"__main__.py": _MAIN, REQUEST_FILE: json.dumps(request)})
    try:
        folder = os.path.abspath(tempfile.mkdtemp(prefix="envdiff-"))
        for name, text in files.items():
            path = os.path.normpath(os.path.join(folder, name))
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "w", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        print(f"envdiff: error: run needs a temporary folder: {error.strerror}", file=sys.stderr)
        os._exit(125)
    os.dup2(request["stdout"], 1)
    os.execve(sys.executable, [sys.executable, "-I", folder, *sys.argv[1:]], start_environment())
