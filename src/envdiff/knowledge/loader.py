"""Reads the bundled YAML. Every scalar stays text, so that version 1.10 is not the number 1.1.

A wheel also holds each file as JSON, which loads far sooner. Its name holds a checksum of the
YAML, so that a file which was edited is parsed afresh. hatch_build.py runs this module by itself.
"""

from __future__ import annotations

import json
import os
import zlib
from functools import cache
from typing import Any

_ROOT = os.path.dirname(__file__)


@cache
def load_yaml(name: str) -> Any:
    with open(os.path.join(_ROOT, name), "rb") as file:
        source = file.read()
    try:
        with open(os.path.join(_ROOT, compiled_name(name, source)), "rb") as file:
            return json.load(file)
    except FileNotFoundError:
        return parse(source)


def load_folder(name: str) -> list[Any]:
    files = sorted(os.listdir(os.path.join(_ROOT, name)))
    return [load_yaml(f"{name}/{file}") for file in files if file.endswith(".yaml")]


def compiled_name(name: str, source: bytes) -> str:
    return f"compiled/{name}.{zlib.crc32(source):08x}.json"


def parse(source: bytes) -> Any:
    import yaml

    return yaml.load(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
