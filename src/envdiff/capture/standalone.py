"""The agent as a file, for people who won't install anything to report a bug."""

from __future__ import annotations

from envdiff import __version__
from envdiff.agent.launch import bundle
from envdiff.capture import Options, agent_sources

_HEADER = '''\
#!/usr/bin/env python3
"""Records this Python environment's fingerprint. Made by envdiff {version}.

    python this_script.py -o fingerprint.json

Run it with the Python that your job uses, 3.8 or later. It needs nothing installed, uses no
network, and writes only the file that you name. The result names your packages, your hardware and
the variables listed under REQUEST, but no user, host, folder or secret. Read it before sharing it.

The rest of this file is the request, then each module's source as text, then five lines that run
them. nvml_binding.py is NVIDIA's nvidia-ml-py, under its own licence, used only if there is a GPU.
"""

'''


def standalone_script(options: Options) -> str:
    unused = ("collectors/live.py", *(() if options.probe else ("probes/",)))
    sources = {name: text for name, text in agent_sources().items() if not name.startswith(unused)}
    request = {**options.request(), "task": "standalone"}
    return _HEADER.format(version=__version__) + bundle.script(sources, request)
