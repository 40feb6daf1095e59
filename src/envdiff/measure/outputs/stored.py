"""An output as a fingerprint holds it. Numbers are packed, since JSON has no NaN."""

from __future__ import annotations

import base64
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from envdiff.common.text import plural
from envdiff.measure.outputs.model import MAX_PARTS, SAMPLE_NUMBERS, Output, Part

if TYPE_CHECKING:
    from envdiff.model.evidence.outputs import StoredOutput, StoredPart

_SHORT_KINDS = ("bool", "int8", "uint8", "int16", "uint16", "float16", "bfloat16", "float32")


def to_document(output: Output, redact: Callable[[str], str] = str) -> StoredOutput:
    return {
        "version": output.version,
        "digest": output.digest,
        "parts": [_part_to(name, part, redact) for name, part in output.parts.items()],
        "is_cut": output.is_cut,
        "file_digests": {redact(name): digest for name, digest in output.file_digests.items()},
        "stale": [redact(name) for name in output.stale],
        "path": redact(output.path),
    }


def _part_to(name: str, part: Part, redact: Callable[[str], str]) -> StoredPart:
    is_long = part.stride > 1 or part.length > SAMPLE_NUMBERS
    blocks = [total for totals in part.blocks for total in totals] if is_long else []
    return {
        "name": redact(name),
        "kind": part.kind,
        "form": part.form,
        "digest": part.digest,
        "length": part.length,
        "stride": part.stride,
        "numbers": _pack(part.numbers, "f" if part.kind in _SHORT_KINDS else "d"),
        "lines": _pack(part.lines, "I"),
        "block": part.block,
        "blocks": _pack(blocks, "d"),
        "role": part.role,
        "file": redact(part.file),
        "heading": redact(part.heading),
        "labels": _pack(part.labels, "B"),
        "revised": part.revised,
    }


def from_document(document: StoredOutput) -> Output | None:
    """Its types were checked on loading. None if it is inconsistent: it may be a stranger's."""
    version = document.get("version", 1)
    try:
        parts = {part["name"]: _part_from(part, version) for part in document["parts"]}
    except ValueError:
        return None
    return Output(
        document["digest"],
        parts,
        # Names that were redacted alike hide each other.
        document.get("is_cut", len(parts) == MAX_PARTS) or len(parts) < len(document["parts"]),
        document.get("file_digests", {}),
        document.get("stale", ()),
        document.get("path", ""),
        version,
    )


def _part_from(fields: StoredPart, version: int) -> Part:
    kind, length, stride = fields["kind"], fields["length"], fields["stride"]
    numbers = _unpack(fields["numbers"], "f" if version > 1 and kind in _SHORT_KINDS else "d")
    lines, block = _unpack(fields.get("lines", ""), "I"), fields.get("block", 1)
    totals = _unpack(fields.get("blocks", ""), "d")
    if (
        not (0 <= length < 2**62 and 0 < stride < 2**62 and 0 < block < 2**62)
        or len(numbers) != len(range(0, length, stride))
        or len(lines) not in (0, len(numbers))
        or len(totals) not in (0, 2 * len(range(0, length, block)))
    ):
        raise ValueError("the sample does not fit its length")
    return Part(
        kind,
        fields["form"],
        fields["digest"],
        length,
        numbers,
        stride,
        lines,
        block,
        list(zip(totals[::2], totals[1::2])),
        fields.get("role", "result"),
        fields.get("file", ""),
        fields.get("heading", ""),
        bytes(_unpack(fields.get("labels", ""), "B")),
        fields.get("revised", False),
    )


def _pack(numbers: Iterable[float], code: str) -> str:
    return base64.b64encode(_little_endian(array(code, iter(numbers)))).decode()


def _unpack(text: str, code: str) -> array[Any]:
    return _little_endian(array(code, base64.b64decode(text, validate=True)))


def _little_endian(numbers: array[Any]) -> array[Any]:
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def stored_data(documents: Mapping[str, StoredOutput]) -> Iterator[str]:
    """What these hold of the user's own, in phrases for ``run``'s last line."""
    sources = {"output.stdout": "what the job printed", "output.stderr": "its stderr"}
    for key, document in documents.items():
        if parts := document["parts"]:
            count = sum(len(range(0, part["length"], part["stride"])) for part in parts)
            names = key not in sources and any(part["name"] for part in parts)
            what = (plural(count, "number") if count else "a digest") + " and field names" * names
            yield f"{what} from {sources.get(key, key.partition('.')[2])}"
