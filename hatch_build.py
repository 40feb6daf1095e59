"""Compiles the knowledge base's YAML into the wheel. knowledge/loader.py says how it is found."""

import json
import runpy
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileKnowledge(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        knowledge = Path(self.root, "src", "envdiff", "knowledge")
        loader = runpy.run_path(str(knowledge / "loader.py"))
        for path in knowledge.rglob("*.yaml"):
            source = path.read_bytes()
            name = loader["compiled_name"](path.relative_to(knowledge).as_posix(), source)
            compiled = Path(self.scratch.name, name)
            compiled.parent.mkdir(parents=True, exist_ok=True)
            compiled.write_text(json.dumps(loader["parse"](source), separators=(",", ":")))
            build_data["force_include"][str(compiled)] = f"envdiff/knowledge/{name}"

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()
