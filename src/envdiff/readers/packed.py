"""A fingerprint as a few lines of base64, for when its JSON is too long for an issue."""

from __future__ import annotations

import base64
import re
import zlib

from envdiff.common.documents import MAX_BYTES, decode
from envdiff.common.errors import EnvdiffError
from envdiff.common.text import size

OPENING = "-----BEGIN ENVDIFF FINGERPRINT-----"
CLOSING = "-----END ENVDIFF FINGERPRINT-----"
_WIDTH = 120


def pack(text: str) -> str:
    encoded = base64.b64encode(zlib.compress(text.encode(), 9)).decode()
    rows = [encoded[start : start + _WIDTH] for start in range(0, len(encoded), _WIDTH)]
    return "\n".join([OPENING, *rows, CLOSING])


def unpack(rows: list[str]) -> str:
    """Takes the rows between the opening and the closing line."""
    damaged = EnvdiffError(
        "the packed fingerprint is cut off or altered; copy the whole block again"
    )
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.b64decode(re.sub(r"\s", "", "".join(rows))), MAX_BYTES)
    except (ValueError, zlib.error):
        raise damaged from None
    if len(data) == MAX_BYTES:
        raise EnvdiffError(f"too large once unpacked: the limit is {size(MAX_BYTES)}")
    if not inflater.eof:
        raise damaged
    return decode(data)
