"""Any file that describes an environment, as a fingerprint."""

from __future__ import annotations

from envdiff.common.documents import MalformedError, blaming, parse_json, read_text
from envdiff.model.fingerprint import Fingerprint, from_document


def read_file(path: str) -> Fingerprint:
    """``-`` is stdin."""
    text = read_text(path)
    with blaming(path):
        return read(text)


def read_environments(path: str) -> list[Fingerprint]:
    """One environment, or the two that an issue sets side by side."""
    return [read_file(path)]


def read(text: str) -> Fingerprint:
    # A fleet has thousands of plain fingerprints, and they need none of the other readers.
    if text.startswith("{"):
        try:
            document = parse_json(text)
        except MalformedError:
            document = {}
        if "facts" in document:
            return from_document(document)
        del document

    from envdiff.readers.detect import read_anything

    return read_anything(text)
