"""Any file that describes an environment, as a fingerprint."""

from __future__ import annotations

from envdiff.common import log
from envdiff.common.documents import MalformedError, blaming, parse_json, read_text
from envdiff.model.fingerprint import Fingerprint, from_document


def read_file(path: str) -> Fingerprint:
    """``-`` is stdin."""
    text = read_text(path)
    with blaming(path):
        return read(text)


def read_environments(path: str) -> list[Fingerprint]:
    """One environment, or the two that an issue sets side by side."""
    text = read_text(path)
    with blaming(path):
        return _read(text, may_be_two=True)


def read(text: str) -> Fingerprint:
    return _read(text, may_be_two=False)[0]


def _read(text: str, *, may_be_two: bool) -> list[Fingerprint]:
    # A fleet has thousands of plain fingerprints, and they need none of the other readers.
    if text.startswith("{"):
        try:
            document = parse_json(text)
        except MalformedError:
            document = {}
        if "facts" in document:
            log.debug("read a fingerprint, by its field 'facts'")
            return [from_document(document)]
        del document

    from envdiff.readers.detect import read_anything

    return read_anything(text, may_be_two=may_be_two)
