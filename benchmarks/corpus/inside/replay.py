"""Run a job one top-level statement at a time, and digest every value after each.

This shares nothing with envdiff's recorder: it sees no calls, only variables and printed text.
"""

import ast
import contextlib
import datetime
import hashlib
import io
import numbers
import sys
import types

import numpy

DEPTH = 5
WIDTH = 500
_CODE = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType)


def digest(data):
    return hashlib.sha1(data).hexdigest()[:12]


def array_digest(array):
    """Equal numbers get one digest, whatever their type, and so do all NaNs."""
    if array.dtype.kind in "biu":
        array = array.astype(float)
    elif array.dtype.kind == "c":
        array = numpy.stack([array.real, array.imag])
    if array.dtype.kind != "f":
        return digest(repr(array.tolist()).encode())
    return digest(numpy.where(numpy.isnan(array), numpy.nan, array).astype(float).tobytes())


def leaves(value, path, inside=()):
    """The path and digest of each number, array and date in a value, attributes included."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        value = [value.iloc[:, column] for column in range(value.shape[1])]
    elif pandas and isinstance(value, (pandas.Series, pandas.Index)):
        value = value.to_numpy()
    if isinstance(value, numpy.ndarray) and value.dtype.kind == "O":
        value = value.tolist()
    if isinstance(value, (numpy.ndarray, numpy.generic, numbers.Number)):
        yield path, array_digest(numpy.asarray(value))
    elif isinstance(value, datetime.date):
        yield path, value.isoformat()
    elif len(inside) < DEPTH and id(value) not in inside and not isinstance(value, _CODE):
        if isinstance(value, (list, tuple)):
            children = enumerate(value)
            if not inside:
                yield f"len({path})", str(len(value))
        else:
            children = (
                value if isinstance(value, dict) else getattr(value, "__dict__", {})
            ).items()
        for key, child in list(children)[:WIDTH]:
            yield from leaves(child, f"{path}[{key}]", (*inside, id(value)))


def replay(source):
    """For each statement, its first line and the digests that it changed."""
    variables, before, steps = {"__name__": "__main__"}, {}, []
    for statement in ast.parse(source).body:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(ast.Module([statement], []), "job.py", "exec"), variables)
        now = {"(printed)": digest(printed.getvalue().encode())}
        if isinstance(statement, (ast.Import, ast.ImportFrom)):
            variables.setdefault("__imported__", set()).update(
                alias.asname or alias.name for alias in statement.names
            )
        for name, value in list(variables.items()):
            if not name.startswith("__") and name not in variables.get("__imported__", ()):
                now.update(leaves(value, name))
        steps.append([statement.lineno, {k: v for k, v in now.items() if before.get(k) != v}])
        before = now
    return steps
