"""How the jobs print. It lies beside them, and gives one text for one value in every release."""

import datetime
import sys

import numpy

MOST = 4096


def show(*values):
    for value in values:
        print(plain(value))


def plain(value, depth=0):
    """Built-in types, whose ``repr`` keeps every digit. A large array gives an even sample."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, (pandas.DataFrame, pandas.Series, pandas.Index)):
        value = value.to_numpy()
    elif type(value).__module__.startswith("scipy.sparse.") and hasattr(value, "tocoo"):
        value = value.tocoo().data
    elif type(value).__module__.startswith("torch") and hasattr(value, "detach"):
        value = value.detach().numpy()
    if isinstance(value, (numpy.ndarray, numpy.generic)):
        if value.size > MOST:
            value = numpy.asarray(value).ravel()[:: value.size // MOST + 1]
        if value.dtype.kind != "O":
            return value.tolist()
        value = value.tolist()
    if isinstance(value, (bool, int, float, complex, str)):
        return value
    if isinstance(value, datetime.date):
        return value.isoformat()
    if depth < 4 and isinstance(value, (list, tuple)):
        return [plain(item, depth + 1) for item in value[:MOST]]
    if depth < 4 and isinstance(value, dict):
        items = (plain(value[key], depth + 1) for key in sorted(value, key=str))
        return [item for item in items if item is not None and not isinstance(item, str)]
    return None
