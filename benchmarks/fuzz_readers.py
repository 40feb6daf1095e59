"""Fuzz every reader: the only outcomes allowed are a fingerprint or a refusal.

    pip install atheris
    python -m benchmarks.fuzz_readers CORPUS_FOLDER -max_total_time=300

The folder is seeded with a listing of each format; add real files to it for more variety. Other
arguments go to libFuzzer.
"""

from __future__ import annotations

import json
import random
import sys
from pathlib import Path
from typing import Any

import atheris

from tests.listings import LISTINGS

with atheris.instrument_imports(include=["envdiff"]):
    from envdiff.common.documents import decode
    from envdiff.common.errors import EnvdiffError
    from envdiff.model.fingerprint import Fingerprint
    from envdiff.ranking.differences.markers import resolve
    from envdiff.readers import read
    from envdiff.render.listing import as_markdown, as_text

LINUX = Fingerprint({"os.system": "Linux", "cpu.arch": "x86_64", "python.version": "3.11"})
ODD_VALUES = ("null", "[]", "{}", '""', "7", "true", "[[]]", "[{}]", '{"name": []}', '"\\ud800"')


def check(data: bytes) -> None:
    try:
        fingerprint = read(decode(data))
    except EnvdiffError:
        return
    resolve(fingerprint, LINUX)
    resolve(fingerprint, fingerprint)
    # Drawing takes several times as long as reading, so only some inputs pay for it.
    if len(data) % 8 == 0:
        as_text(fingerprint, 80).encode()
        assert read(as_markdown(fingerprint)).id == fingerprint.id


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Random bytes rarely leave a document valid, so half the time swap one value's type."""
    chance = random.Random(seed)
    lines = data.split(b"\n")
    if chance.random() < 0.5 or not data:
        return bytes(atheris.Mutate(data, max_size))
    odd = chance.choice(ODD_VALUES)
    try:
        return json.dumps(replaced(json.loads(data), json.loads(odd), chance)).encode()[:max_size]
    except (ValueError, RecursionError):
        index = chance.randrange(len(lines))
        for separator in (b" = ", b": ", b"- "):
            if separator in lines[index]:
                lines[index] = lines[index].partition(separator)[0] + separator + odd.encode()
                break
        else:
            lines[index] = chance.choice(lines)
        return b"\n".join(lines)[:max_size]


def replaced(document: Any, value: Any, chance: random.Random) -> Any:
    if not isinstance(document, (dict, list)) or not document or chance.random() < 0.15:
        return value
    key = chance.choice(list(document) if isinstance(document, dict) else range(len(document)))
    document[key] = replaced(document[key], value, chance)
    return document


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for source, (text, _) in LISTINGS.items():
        (corpus / source).write_text(text, "utf-8")
        (corpus / f"{source}.json").write_text(read(text).to_json())
    atheris.Setup([*sys.argv, "-max_len=4096", "-timeout=10"], check, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
