"""Messages that survive banners, stray prints and truncation on their way through a pipe."""

from __future__ import annotations

import binascii
import json
from typing import Any, Dict

Message = Dict[str, Any]
PULSE_SECONDS = 1.0


def marker(nonce: str) -> bytes:
    # Joined at run time, so that a terminal that echoes the source never shows it whole.
    return f"@envdiff:{nonce} ".encode()


def _seal(payload: bytes) -> bytes:
    return b"%d:%08x" % (len(payload), binascii.crc32(payload))


def encode(nonce: str, message: Message) -> bytes:
    payload = json.dumps(message, separators=(",", ":")).encode()
    return b"\n" + marker(nonce) + _seal(payload) + b" " + payload + b"\n"


def decode(nonce: str, line: bytes) -> Message | None:
    """The message on a line, or None if the line is noise or damaged."""
    seal, _, payload = line.partition(marker(nonce))[2].rstrip(b"\r\n").partition(b" ")
    return dict(json.loads(payload)) if seal == _seal(payload) else None
