"""Run by a trial's Python beside a saved call: which values does each variant of it give?

It is copied out of the package, and so imports nothing of it.
"""

from __future__ import annotations

import contextlib
import hashlib
import io
import json
import signal
import sys
import time
import warnings
from typing import Any, Iterator

_MOST_DEPTH = 4
_MOST_ITEMS = 48
_KEPT_VALUES = 500
_SPARE_SECONDS = 0.5
_PLAIN = (bool, int, float, complex, str, bytes)


def _leaves(path: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each value inside another, with the expression that gives it."""
    library = type(value).__module__.partition(".")[0]
    if hasattr(value, "tocsr"):
        yield f"{path}.tocsr().data", value.tocsr().data
    elif library == "torch" and hasattr(value, "detach"):
        yield f"{path}.detach().cpu().double().numpy()", value.detach().cpu().double().numpy()
    elif "numpy" in sys.modules and (hasattr(value, "__array__") or library == "PIL"):
        array = sys.modules["numpy"].asarray(value)
        path = path if array is value else f"numpy.asarray({path})"
        yield (f"{path}.tolist()", array.tolist()) if array.dtype.hasobject else (path, array)
    elif library == "PIL":
        yield f"hashlib.sha256({path}.tobytes()).hexdigest()", value.tobytes()
    elif isinstance(value, _PLAIN) or library in ("datetime", "decimal", "fractions"):
        yield path, value
    elif isinstance(value, (list, tuple)) and all(type(item) in _PLAIN for item in value):
        yield f"list({path})", list(value)
    elif isinstance(value, dict) and all(isinstance(item, float) for item in value.values()):
        yield f"list(map(float, {path}.values()))", list(map(float, value.values()))
    elif depth < _MOST_DEPTH:
        if isinstance(value, (list, tuple, dict)):
            items = value.items() if isinstance(value, dict) else enumerate(value)
            inner = [(f"[{key!r}]", item) for key, item in items if type(key) in _PLAIN]
        else:
            fields = getattr(value, "__dict__", {})
            inner = [(f".{n}", fields[n]) for n in sorted(fields, key=lambda n: n[0] == "_")]
        for step, item in inner[:_MOST_ITEMS]:
            yield from _leaves(path + step, item, depth + 1)


def _describe(value: Any) -> dict[str, Any]:
    is_array = hasattr(value, "flat")
    content = value.tobytes() if is_array else repr(value).encode()
    first = list(map(repr, value.flat[:_KEPT_VALUES].tolist())) if is_array else None
    return {"digest": hashlib.sha256(content).hexdigest(), "first": first}


def main() -> None:
    warnings.simplefilter("ignore")
    with open("variants.json", encoding="utf-8") as file:
        sources = json.load(file)
    limit, first, deadline = 0, 0.0, 0.0
    with open("answers.jsonl", "w", encoding="utf-8") as answers:
        for source in sources:
            if source != sources[0] and time.process_time() > deadline:
                break
            names: dict[str, Any] = {"__file__": "reproduce.py"}
            started, values, printed = time.monotonic(), {}, io.StringIO()
            # Other data can make a call spin or crash. The answers so far are kept.
            signal.alarm(limit)
            with contextlib.suppress(Exception), contextlib.redirect_stdout(printed):
                exec(source, names)
                roots = ["result"] if names["result"] is not None else ["subject", "x0", "x1"]
                found = (leaf for root in roots for leaf in _leaves(root, names.get(root)))
                values = {path: _describe(value) for path, value in found}
            first = first or time.process_time()
            if source == sources[0]:  # the others together get as long as that took
                deadline = time.process_time() + first + _SPARE_SECONDS
            limit = limit or int(10 * (time.monotonic() - started)) + 30
            print(json.dumps([values, printed.getvalue()]), file=answers, flush=True)


if __name__ == "__main__":
    main()
