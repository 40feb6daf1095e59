"""Outputs as a fingerprint holds them. Numbers are packed, since JSON has no NaN."""

from __future__ import annotations

import base64
import contextlib
import dataclasses
import os
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from envdiff.common.errors import EnvdiffError
from envdiff.common.text import plural
from envdiff.measure.outputs.model import (
    MAX_PARTS,
    SAMPLE_NUMBERS,
    STDERR,
    STDOUT,
    Output,
    Part,
    Results,
    little_endian,
)

if TYPE_CHECKING:
    from envdiff.model.evidence.outputs import StoredOutput, StoredPart
    from envdiff.model.fingerprint import Fingerprint, Scalar

_SHORT_KINDS = ("bool", "int8", "uint8", "int16", "uint16", "float16", "bfloat16", "float32")
_MAX_NUMBERS_AT_HAND = 100_000_000


def to_document(output: Output, redact: Callable[[str], str] = str) -> StoredOutput:
    return {
        "version": output.version,
        "digest": output.digest,
        "parts": [
            _part_to(name, part, output.version, redact) for name, part in output.parts.items()
        ],
        "is_cut": output.is_cut,
        "file_digests": {redact(name): digest for name, digest in output.file_digests.items()},
        "stale": [redact(name) for name in output.stale],
        "path": redact(output.path),
    }


def from_document(document: StoredOutput) -> Output | None:
    """Its types were checked on loading. None if it is inconsistent: it may be a stranger's."""
    fields = _known({"version": 1, **document}, Output._fields)
    try:
        parts = {part["name"]: _part_from(part, fields["version"]) for part in document["parts"]}
    except ValueError:
        return None
    # Names that were redacted alike hide each other.
    is_cut = fields.get("is_cut", len(parts) == MAX_PARTS) or len(parts) < len(document["parts"])
    return Output(**fields)._replace(parts=parts, is_cut=is_cut)


def _codes(kind: str, version: int) -> dict[str, str]:
    """The packed fields of a part, with their types for ``array``."""
    numbers = "f" if version > 1 and kind in _SHORT_KINDS else "d"
    return {"numbers": numbers, "lines": "I", "blocks": "d", "labels": "B"}


def _part_to(name: str, part: Part, version: int, redact: Callable[[str], str]) -> StoredPart:
    is_long = part.stride > 1 or part.length > SAMPLE_NUMBERS
    fields = part._asdict()
    fields.update(name=redact(name), file=redact(part.file), heading=redact(part.heading))
    fields["blocks"] = [total for totals in part.blocks for total in totals] if is_long else []
    for field, code in _codes(part.kind, version).items():
        fields[field] = base64.b64encode(little_endian(array(code, iter(fields[field])))).decode()
    return cast("StoredPart", fields)


def _part_from(stored: StoredPart, version: int) -> Part:
    fields = _known(stored, Part._fields)
    for field, code in _codes(stored["kind"], version).items():
        data = base64.b64decode(fields.get(field, ""), validate=True)
        fields[field] = little_endian(array(code, data))
    part, totals = Part(**fields), fields["blocks"]
    if (
        not (0 <= part.length < 2**62 and 0 < part.stride < 2**62 and 0 < part.block < 2**62)
        or len(part.numbers) != len(range(0, part.length, part.stride))
        or len(part.lines) not in (0, len(part.numbers))
        or len(totals) not in (0, 2 * len(range(0, part.length, part.block)))
    ):
        raise ValueError("the sample does not fit its length")
    return part._replace(blocks=list(zip(totals[::2], totals[1::2])), labels=bytes(part.labels))


def _known(fields: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in fields}


def results_to_document(results: Results) -> dict[str, Any]:
    outputs = {key: to_document(output) for key, output in results.outputs.items()}
    return {"status": results.status, "outputs": outputs, "missing": dict(results.missing)}


def results_from_document(document: Any) -> Results:
    """For what ``results_to_document`` gave."""
    outputs = {key: from_document(each) for key, each in document["outputs"].items()}
    return Results(document["status"], {k: o for k, o in outputs.items() if o}, document["missing"])


def results_of(fingerprint: Fingerprint) -> Results | None:
    """What a run recorded. None for a snapshot."""
    facts = {key: value for key, value in fingerprint.facts.items() if key.startswith("output.")}
    if not facts and "exit_status" not in fingerprint.evidence:
        return None
    missing = {key: why for key, why in fingerprint.failed.items() if key.startswith("output.")}
    missing.update((key, "it is withheld") for key, value in facts.items() if value == "unknown")
    outputs = {key: _output_of(fingerprint, key, facts[key]) for key in facts.keys() - missing}
    status = fingerprint.evidence.get("exit_status") or 0
    return Results(status, dict(sorted(outputs.items())), missing)


def _output_of(fingerprint: Fingerprint, key: str, fact: Scalar) -> Output:
    document = fingerprint.evidence.get("outputs", {}).get(key)
    output = document and from_document(document)
    if output and fact == (None if output.is_empty else output.digest):
        return output
    if fact is None:
        return Output("", {})
    if str(fact).startswith("sha256:"):  # as in the block for an issue, which holds no numbers
        return Output(str(fact), {}, version=0)
    from envdiff.measure.outputs.formats.logs import from_text

    return from_text(str(fact))  # a fingerprint that was written by hand


def with_files_at_hand(fingerprint: Fingerprint, folders: Sequence[str]) -> Fingerprint:
    """With every number of the outputs that were too large to keep, and lie unchanged here."""
    from envdiff.measure.outputs.formats import from_path

    documents = dict(fingerprint.evidence.get("outputs", {}))
    for key, document in documents.items():
        output = from_document(document)
        if not output or key in (STDOUT, STDERR) or _is_whole(output):
            continue
        names = dict.fromkeys((output.path, key.partition(".")[2].partition("#")[0]))
        for path in (os.path.join(f, n) for f in folders for n in names if is_inside(n)):
            with contextlib.suppress(EnvdiffError):
                found = from_path(path, stale=output.stale)
                length = sum(part.length for part in found.parts.values())
                if found.digest == output.digest and length <= _MAX_NUMBERS_AT_HAND:
                    whole = from_path(path, True, output.stale)
                    documents[key] = to_document(whole._replace(digest=output.digest))
                    break
    evidence = fingerprint.evidence.copy()
    evidence["outputs"] = documents
    return dataclasses.replace(fingerprint, evidence=evidence)


def _is_whole(output: Output) -> bool:
    return not output.is_cut and all(part.stride == 1 for part in output.parts.values())


def is_inside(path: str) -> bool:
    """Whether a path leads down from a folder."""
    return bool(path) and not os.path.isabs(path) and not {"..", "."} & set(path.split(os.sep))


def stored_data(documents: Mapping[str, StoredOutput]) -> Iterator[str]:
    """What these hold of the user's own, in phrases for ``run``'s last line."""
    sources = {STDOUT: "what the job printed", STDERR: "its stderr"}
    for key, document in documents.items():
        if parts := document["parts"]:
            count = sum(len(range(0, part["length"], part["stride"])) for part in parts)
            names = key not in sources and any(part["name"] for part in parts)
            what = (plural(count, "number") if count else "a digest") + " and field names" * names
            yield f"{what} from {sources.get(key, key.partition('.')[2])}"
