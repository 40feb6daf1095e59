"""What ``torch.save`` wrote. Its pickle is parsed as data: nothing in it is imported or called."""

from __future__ import annotations

import math
import pickletools
import zipfile
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from envdiff.measure.outputs.formats.arrays import ELEMENTS, array_part, chunks_of, in_row_order
from envdiff.measure.outputs.formats.noise import role_of_field
from envdiff.measure.outputs.formats.transcript import Transcript
from envdiff.measure.outputs.model import Parts, opaque

_MAX_PICKLE_BYTES = 8 << 20
_MAX_VALUES = 2_000_000
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_TUPLE_SIZES = {"EMPTY_TUPLE": 0, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_MARK = object()


class _Call(NamedTuple):
    """An object as the pickle describes it. A plain dict or list has no callee."""

    callee: Any
    arguments: Any
    items: dict[Any, Any]


class _Storage(NamedTuple):
    kind: str
    key: str


def read_torch(file: IO[bytes], room: int | None) -> Parts:
    with zipfile.ZipFile(file) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("/data.pkl"))
        folder = name[: -len("data.pkl")]
        if archive.getinfo(name).file_size > _MAX_PICKLE_BYTES or any(
            each.startswith(folder + "code/") for each in archive.namelist()
        ):
            raise ValueError("more than tensors")
        others = Transcript(room)
        for count, (path, value) in enumerate(_leaves(_parse(archive.read(name)), "")):
            if count > _MAX_VALUES:
                raise ValueError("too many values")
            if isinstance(value, _Storage):  # of a quantised tensor, or one of 8-bit floats
                with archive.open(f"{folder}data/{value.key}") as data:
                    yield path, opaque(chunks_of(data), value.kind)._replace(revised=True)
            elif isinstance(value, _Call):
                storage, offset, shape, strides = value.arguments[:4]
                element = ELEMENTS[storage.kind[len("torch ") : -len("Storage")]]
                if min([offset, *shape, *strides]) < 0 or math.prod(shape) >= 2**40:
                    raise ValueError("not a shape")
                with archive.open(f"{folder}data/{storage.key}") as data:
                    chunks = in_row_order(data, offset * element.size, shape, strides, element.size)
                    yield path, array_part(element, shape, chunks, room)
            elif role_of_field(path) != "noise":
                others.word(f"{path}=")
                if type(value) in (int, float):
                    others.number(repr(value), 0)
                else:
                    others.word(repr(value))
        yield "other values", others.part("fields")


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, _Call):
        if value.callee == "torch._utils _rebuild_tensor_v2":
            yield path, value
        elif value.callee in (
            "torch._utils _rebuild_parameter",
            "torch._utils _rebuild_parameter_with_state",
        ):
            yield from _leaves(value.arguments[0], path)
        else:
            if value.callee not in (None, "collections OrderedDict"):
                yield path, str(value.callee)
            yield from _leaves(value.arguments, path)
            for key in sorted(value.items.keys() - {"_metadata"}, key=str):
                yield from _leaves(value.items[key], f"{path}.{key}" if path else str(key))
    elif type(value) is tuple:
        for index, item in enumerate(value):
            yield from _leaves(item, f"{path}({index})")
    else:
        yield path, value


def _parse(pickle: bytes) -> Any:
    stack: list[Any] = []
    memo: dict[Any, Any] = {}

    def take(count: int | None = None) -> list[Any]:
        """The last so many, or all since the mark."""
        taken: list[Any] = []
        while len(taken) != count and (item := stack.pop()) is not _MARK:
            taken.append(item)
        return taken[::-1]

    for operation, argument, _ in pickletools.genops(pickle):
        name = operation.name
        if name == "MARK":
            stack.append(_MARK)
        elif name in ("BINPUT", "LONG_BINPUT", "MEMOIZE"):
            memo[len(memo) if argument is None else argument] = stack[-1]
        elif name in ("BINGET", "LONG_BINGET"):
            stack.append(memo[argument])
        elif name in ("EMPTY_DICT", "EMPTY_LIST"):
            stack.append(_Call(None, (), {}))
        elif name == "TUPLE" or name in _TUPLE_SIZES:
            stack.append(tuple(take(_TUPLE_SIZES.get(name))))
        elif name in ("SETITEM", "SETITEMS"):
            items = take(2 if name == "SETITEM" else None)
            stack[-1].items.update(zip(items[::2], items[1::2]))
        elif name in ("APPEND", "APPENDS"):
            items = take(1 if name == "APPEND" else None)
            stack[-1].items.update(enumerate(items, len(stack[-1].items)))
        elif name == "STACK_GLOBAL":
            stack.append(" ".join(take(2)))
        elif name in ("REDUCE", "NEWOBJ"):
            callee, arguments = take(2)
            stack.append(_Call(callee, arguments, {}))
        elif name == "BUILD":
            state = stack.pop()
            is_dict = isinstance(state, _Call) and state.callee is None
            stack[-1].items.update(state.items if is_dict else {"state": state})
        elif name in _CONSTANTS:
            stack.append(_CONSTANTS[name])
        elif name == "BINPERSID":
            stack.append(_Storage(*stack.pop()[1:3]))
        elif name == "GLOBAL" or name.startswith(("BIN", "LONG", "SHORT_BIN")):
            stack.append(argument)
        elif name not in ("PROTO", "FRAME", "STOP"):
            raise ValueError(f"cannot follow {name}")
    return stack.pop()
