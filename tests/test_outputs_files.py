import json
import os
import struct
from pathlib import Path

import numpy as np
import pytest

from envdiff.common.errors import EnvdiffError
from envdiff.measure.outputs import compare, from_document, from_path, to_document

VALUES = np.random.default_rng(0).normal(size=(3, 4, 5))


def saved(array, compact=False):
    np.save("out.npy", array)
    return from_path("out.npy", compact)


def written(name, text):
    Path(name).write_text(text)
    return from_path(name)


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", "i8", "f2", "f4", "f8", ">f4", ">i2"])
def test_npy_numbers_are_those_that_numpy_saved(dtype):
    array = np.abs(VALUES * 9).astype(dtype)
    assert list(saved(array).parts[""].numbers) == array.ravel().tolist()


@pytest.mark.parametrize("dtype", ["f4", "c16"])
def test_memory_layout_is_not_drift(dtype):
    array = VALUES.astype(dtype)
    assert compare(saved(array), saved(np.asfortranarray(array))) is None
    assert compare(saved(array), saved(array.astype(">" + dtype))) is None
    assert "shape" in compare(saved(array), saved(array.reshape(12, 5))).detail


def test_an_element_near_zero_does_not_inflate_the_error():
    drift = compare(saved(np.array([1.0, 1e-9])), saved(np.array([1.0, -1e-9])))
    assert drift.size == "rounding"


def test_a_compact_output_is_small_and_sizes_one_changed_element():
    array = np.ones(600_000, "f4")
    a = saved(array, compact=True)
    array[300_001] += 1e-3
    document = json.dumps(to_document(saved(array, compact=True)))
    assert len(document) < 100_000
    drift = compare(a, from_document(json.loads(document)))
    assert drift.max_relative_error == pytest.approx(1e-3, rel=0.01)


def test_npz_names_the_array_that_differs():
    np.savez("a.npz", bias=VALUES, weight=VALUES)
    np.savez_compressed("same.npz", weight=VALUES, bias=VALUES)
    np.savez("b.npz", bias=VALUES, weight=VALUES * (1 + 1e-3))
    assert compare(from_path("a.npz"), from_path("same.npz")) is None
    drift = compare(from_path("a.npz"), from_path("b.npz"))
    assert (drift.size, "(weight)" in drift.detail) == ("precision", True)
    assert compare(from_path("a.npz"), from_path("b.npz"), rtol=2e-3) is None


def test_safetensors_with_bfloat16():
    header = json.dumps(
        {
            "__metadata__": {"saved": "today"},
            "w": {"dtype": "BF16", "shape": [2], "data_offsets": [0, 4]},
            "b": {"dtype": "F32", "shape": [], "data_offsets": [4, 8]},
        }
    ).encode()
    data = struct.pack("<HHf", 0x3FC0, 0xC000, 0.25)
    Path("m.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + data)
    parts = from_path("m.safetensors").parts
    assert {name: list(p.numbers) for name, p in parts.items()} == {"w": [1.5, -2], "b": [0.25]}


def test_a_pickle_is_never_loaded():
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, ("unpickled",)

    assert saved(np.array([MakesFolder()])).parts[""].kind == "bytes"
    assert not os.path.exists("unpickled")


def test_json_layout_and_timings_are_not_drift():
    a = written("a.json", '{"loss": [0.5, NaN], "name": "x", "train_runtime": 1.5}')
    b = written("b.json", '{"train_runtime": 9,\n "name": "x", "loss": [5e-1, NaN]}')
    assert compare(a, b) is None
    assert "(loss)" in compare(a, written("c.json", '{"loss": [0.7, NaN], "name": "x"}')).detail
    assert compare(a, written("d.json", '{"loss": [0.5, NaN], "name": "y"}')) is not None


def test_csv_as_people_save_it():
    a = written("a.csv", "id,score,elapsed\nx,0.5,1.2\n")
    assert compare(a, written("b.csv", '\ufeffid;score;elapsed\r\n"x";0.50;7\r\n\r\n')) is None
    drift = compare(a, written("c.csv", "id,score,elapsed\nx,0.25,1.2\n"))
    assert drift.max_relative_error == 0.5


@pytest.mark.parametrize("name", ["x.npy", "x.npz", "x.safetensors", "x.json", "x.pt"])
def test_a_damaged_or_foreign_file_is_compared_by_digest(name):
    assert compare(written(name, "{one"), written(name, "{one")) is None
    assert compare(written(name, "{one"), written(name, "{two"), rtol=1).detail == "has other bytes"


def test_a_folder_notices_a_missing_file_and_survives_a_loop():
    os.mkdir("out")
    os.symlink(".", "out/loop")
    os.mkfifo("out/pipe")
    np.save("out/a.npy", VALUES)
    before = from_path("out")
    Path("out/b.txt").write_text("more")
    assert compare(before, from_path("out")).detail == "has b.txt on one side only"


def test_what_cannot_be_read_is_named():
    os.mkfifo("pipe")
    with pytest.raises(EnvdiffError, match="pipe: it is not a regular file"):
        from_path("pipe")
    with pytest.raises(EnvdiffError, match="gone: no such file"):
        from_path("gone")


@pytest.mark.parametrize(
    "damage", [{"numbers": "!"}, {"length": 7}, {"stride": 0}, {"kind": 3}, {"name": []}]
)
def test_a_malformed_document_is_refused(damage):
    document = to_document(saved(VALUES))
    document["parts"][0].update(damage)
    assert from_document(document) is None
