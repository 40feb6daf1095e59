import bz2
import gzip
import json
import os
import struct
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays as numpy_arrays

from envdiff.common.errors import EnvdiffError
from envdiff.measure.outputs import Tolerance, compare, formats, from_document, to_document
from envdiff.measure.outputs.formats import arrays, from_path, tables

VALUES = np.random.default_rng(0).normal(size=(3, 4, 5))


def stored(path, **options):
    """As it comes back from a fingerprint."""
    return from_document(json.loads(json.dumps(to_document(from_path(path, **options)))))


def saved(array):
    np.save("out.npy", array)
    return stored("out.npy")


def written(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return stored(name)


def drift(a, b, **tolerance):
    return next(iter(compare(a, b, Tolerance(**tolerance)).drifts), None)


def answer(a, b, **tolerance):
    found = drift(a, b, **tolerance)
    return found.answer if found else "same"


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", "i8", "f2", "f4", "f8", ">f4", ">i2"])
def test_npy_numbers_are_those_that_numpy_saved(dtype):
    array = np.abs(VALUES * 9).astype(dtype)
    assert list(saved(array).parts[""].numbers) == array.ravel().tolist()


@pytest.mark.parametrize("slab", [64, 1 << 20])
@pytest.mark.parametrize("dtype", ["f4", "c16"])
def test_memory_layout_is_not_drift(dtype, slab, monkeypatch):
    monkeypatch.setattr(arrays, "_SLAB_BYTES", slab)
    array = VALUES.astype(dtype)
    assert drift(saved(array), saved(np.asfortranarray(array))) is None
    assert drift(saved(array), saved(np.asfortranarray(array.astype(">" + dtype)))) is None
    assert "shape" in drift(saved(array), saved(array.reshape(12, 5))).detail


def test_an_element_near_zero_does_not_inflate_the_error():
    assert drift(saved(np.array([1.0, 1e-9])), saved(np.array([1.0, -1e-9]))).size == "rounding"


def test_a_large_output_is_stored_small_and_one_outlier_still_fails():
    array = np.ones(600_000, "f4")
    a = saved(array)
    assert len(json.dumps(to_document(a))) < 100_000
    array[300_001] += 1e-3
    assert drift(a, saved(array)).max_relative_error == pytest.approx(1e-3, rel=0.01)
    assert answer(a, saved(array), rtol=1e-2) == "blind"
    array[300_001] = 9
    assert answer(a, saved(array), rtol=1e-4) == "differs"


@given(st.data(), st.sampled_from(["f4", "f8", "i8", "c16"]), st.sampled_from([8, 1000]))
def test_a_tolerance_never_passes_what_fails_element_by_element(data, dtype, room):
    a = data.draw(numpy_arrays(dtype, st.integers(1, 200)))
    rtol, atol = (data.draw(st.sampled_from([0, 1e-9, 1e-5, 0.5])) for _ in range(2))
    with np.errstate(all="ignore"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(formats, "WHOLE_FILE_NUMBERS", room)
        patch.setattr("envdiff.measure.outputs.model.SAMPLE_NUMBERS", room)
        b = a.copy() if dtype == "i8" else a * data.draw(st.sampled_from([1, 1 + 1e-7]))
        if data.draw(st.booleans()):
            b[data.draw(st.integers(0, len(a) - 1))] += data.draw(st.sampled_from([1, 10**6]))
        found = answer(saved(a), saved(b), rtol=rtol, atol=atol)
        agree = [
            x == y or (x != x and y != y) or np.hypot((x - y).real, (x - y).imag) <= limit < np.inf
            for x, y in zip(a.tolist(), b.tolist(), strict=True)
            for limit in [atol + rtol * float(np.abs([x, y], dtype=None).max())]
        ]
    if found in ("same", "tolerated"):
        assert all(agree)
    elif all(agree) and dtype in ("f4", "f8") and (rtol or atol):
        assert found == "blind" and len(a) > room


@given(st.randoms(use_true_random=True), st.sampled_from(["csv", "csv.gz", "json", "txt", "npy"]))
def test_one_changed_digit_of_a_table_or_array_is_never_sameness(chance, suffix):
    names = ["loss", "time", "duration", "orders_per_second", "rss", "eta", "timestamp", "pid"]
    rows = [[f"{chance.uniform(1, 99):.6f}" for _ in names] for _ in range(5)]

    def output():
        if suffix == "npy":
            return saved(np.array(rows, float))
        if suffix == "json":
            objects = [dict(zip(names, map(float, row), strict=True)) for row in rows]
            return written("a.json", json.dumps(objects))
        text = "\n".join(map(",".join, [names, *rows])).encode()
        return written(f"a.{suffix}", gzip.compress(text) if "gz" in suffix else text)

    before = output()
    row, column, at = chance.choice(rows), chance.randrange(len(names)), chance.randint(-6, -1)
    digits = list(row[column])
    digits[at] = str((int(digits[at]) + chance.randint(1, 9)) % 10)
    row[column] = "".join(digits)
    assert answer(before, output()) in ("differs", "uncertain")


def test_the_worst_values_have_their_places_and_flips_are_counted():
    logits = np.array([[0.1, 0.9], [0.5, 0.4], [0.2, 0.3]])
    found = drift(saved(logits), saved(logits + np.array([[0, 0], [0, 0.2], [0, 0.01]])))
    assert [value.place for value in found.worst] == ["[1, 1]", "[2, 1]"]
    assert "the largest is another in 1 of 3 rows" in found.detail
    labels = np.arange(10) % 2
    assert "1 label flipped" in drift(saved(labels), saved(np.append(labels[:-1], 0))).detail
    assert "2 of 3 ranks" in drift(saved([0.1, 0.2, 0.3]), saved([0.1, 0.4, 0.3])).detail
    table = "pet,score\ncat,0.5\n{},{}\ncat,0.1\n".format
    a = written("a.csv", table("dog", 0.2))
    assert "other labels in 1 of" in drift(a, written("b.csv", table("cat", 0.2))).detail
    assert drift(a, written("b.csv", table("dog", 0.3))).worst[0][:3] == ("score, row 3", 0.2, 0.3)
    assert "cat" not in json.dumps(to_document(a))


def test_npz_names_the_array_that_differs():
    np.savez("a.npz", bias=VALUES, weight=VALUES)
    np.savez_compressed("same.npz", weight=np.asfortranarray(VALUES), bias=VALUES)
    np.savez("b.npz", bias=VALUES, weight=VALUES * (1 + 1e-3))
    assert drift(stored("a.npz"), stored("same.npz")) is None
    found = drift(stored("a.npz"), stored("b.npz"))
    assert (found.size, "(weight)" in found.detail) == ("precision", True)
    assert answer(stored("a.npz"), stored("b.npz"), rtol=2e-3) == "tolerated"


def test_safetensors_with_bfloat16():
    header = json.dumps(
        {
            "__metadata__": {"saved": "today"},
            "w": {"dtype": "BF16", "shape": [2], "data_offsets": [0, 4]},
            "b": {"dtype": "F32", "shape": [], "data_offsets": [4, 8]},
        }
    ).encode()
    data = struct.pack("<HHf", 0x3FC0, 0xC000, 0.25)
    parts = written("m.safetensors", struct.pack("<Q", len(header)) + header + data).parts
    assert {name: list(p.numbers) for name, p in parts.items()} == {"w": [1.5, -2], "b": [0.25]}


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


def test_a_pickle_is_never_loaded():
    import pickle

    assert saved(np.array([MakesFolder()])).parts[""].kind == "bytes"
    with zipfile.ZipFile("m.pt", "w") as archive:
        archive.writestr("m/data.pkl", pickle.dumps({"a": MakesFolder(), "epoch": 3}, 2))
    assert list(stored("m.pt").parts["other values"].numbers) == [3]
    assert not os.path.exists("unpickled")


def test_torch_files_are_read_by_value(torch_python):
    source = """if True:
        import json, torch
        torch.manual_seed(0)
        model = torch.nn.Conv2d(2, 3, 2).to(memory_format=torch.channels_last)
        x = torch.arange(24.0).reshape(2, 3, 4)
        views = {"t": x.permute(2, 0, 1), "cut": x[1:, ::2, 1:], "wide": x[0, 0].expand(2, 4)}
        views.update(half=x.bfloat16(), flag=x > 3, one=x[0, 0, 1], none=x[:0], p=model.bias)
        torch.save({"model": model.state_dict(), "loss": 0.5, **views}, "a.pt")
        plain = {name: view.contiguous().clone() for name, view in views.items()}
        torch.save({**plain, "loss": 0.5, "model": model.state_dict()}, "b.pt", pickle_protocol=4)
        torch.save(model, "whole.pt")
        for step in (0, 1):
            quantised = torch.quantize_per_tensor(x + step, 1.0, 0, torch.qint8)
            torch.save({"w": quantised}, f"quantised{step}.pt")
            torch.save({"w": x, "train_time": step}, f"timed{step}.pt")
        views["model.weight"] = model.weight
        print(json.dumps({name: view.flatten().tolist() for name, view in views.items()}))"""
    expected = json.loads(subprocess.check_output([torch_python, "-c", source]))
    parts = stored("a.pt").parts
    assert {name: list(parts[name].numbers) for name in expected} == expected
    assert drift(stored("a.pt"), stored("b.pt")) is None
    assert answer(stored("quantised0.pt"), stored("quantised1.pt")) == "differs"
    assert drift(stored("timed0.pt"), stored("timed1.pt")) is None
    assert list(stored("whole.pt").parts["_parameters.weight"].numbers) == expected["model.weight"]


def test_parquet_is_read_by_value():
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

    def output(score=0.5, gap=1, pet="cat", **options):
        counts = [None if index == gap else 7 for index in range(3)]
        columns = {"score": [0.1, score, 0.3], "n": counts, "pet": ["a", "b", pet]}
        columns |= {"vector": [[1.0], [2.0, 3.0], []], "fit_time": [time.time()] * 3}
        parquet.write_table(arrow.table(columns), "a.parquet", **options)
        return stored("a.parquet")

    a = output()
    assert drift(a, output(compression="gzip", row_group_size=2)) is None
    assert drift(a, output(score=0.25)).worst[0][:3] == ("score[1]", 0.5, 0.25)
    assert answer(a, output(score=0.5000001), rtol=1e-5) == "tolerated"
    assert answer(a, output(gap=2), rtol=1) == "differs"
    assert "labels in 1 of 3" in drift(a, output(pet="dog")).detail


def test_hdf5_is_read_by_value():
    h5py = pytest.importorskip("h5py")

    def output(values, note="a", **options):
        with h5py.File("a.h5", "w") as file:
            file.create_dataset("layer/w", data=values, **options).attrs["note"] = note
            file["names"], file["one"] = ["a", "b"], 1.5
        return stored("a.h5")

    a = output(VALUES)
    assert drift(a, output(VALUES.astype(">f8"), compression="gzip", track_times=True)) is None
    assert "(layer/w)" in drift(a, output(VALUES * 2)).detail
    assert answer(a, output(VALUES, note="b")) == "differs"
    ragged = [np.array([np.array([x, 1]), np.ones(1)], object) for x in (0.1, 0.1 + 1e-12)]
    assert answer(*(output(rows, dtype=h5py.vlen_dtype(float)) for rows in ragged)) == "differs"


def test_images_are_read_by_value_or_else_by_their_bytes():
    image = pytest.importorskip("PIL.Image")
    pixels = np.arange(60, dtype="u1").reshape(4, 5, 3)
    image.fromarray(pixels).save("a.png")
    image.fromarray(pixels).save("b.png", compress_level=0)
    pixels[2, 3, 1] += 1
    image.fromarray(pixels).save("c.png")
    assert drift(stored("a.png"), stored("b.png")) is None
    assert drift(stored("a.png"), stored("c.png")).worst[0].place == "[2, 3, 1]"
    without_pillow = stored("a.png", python="false")
    assert drift(stored("a.png"), without_pillow) is None
    assert drift(stored("c.png"), without_pillow).detail == "has other bytes"


def test_json_layout_and_timings_are_not_drift():
    a = written("a.json", '{"loss": [0.5, NaN], "name": "x", "train_runtime": 1.5}')
    b = written("b.json", '{"train_runtime": 9,\n "name": "x", "loss": [5e-1, NaN]}')
    assert drift(a, b) is None
    assert "(loss)" in drift(a, written("c.json", '{"loss": [0.7, NaN], "name": "x"}')).detail
    assert answer(a, written("d.json", '{"loss": [0.5, NaN], "name": "y"}')) == "differs"


def test_long_json_is_streamed_to_the_same_digest(monkeypatch):
    rows = [{"é": [index / 7] * (index % 30), "n": {}} for index in range(60)]
    text = json.dumps({"rows": rows, "z": None}, indent=1, ensure_ascii=False)
    whole = written("a.json", text)
    monkeypatch.setattr(tables, "_MAX_LINE", 100)
    monkeypatch.setattr(tables, "_WINDOW", 100)
    assert written("a.json", text).digest == whole.digest
    assert answer(written("a.json", text + "\n[1]"), written("a.json", text + "\n[2]")) == "differs"


def test_csv_as_people_save_it():
    a = written("a.csv", "id,score,fit_time\nx,0.5,1.2\n")
    assert drift(a, written("b.csv", '\ufeffid;score;fit_time\r\n"x";0.50;7\r\n\r\n')) is None
    assert drift(a, written("b.csv", "id;score;fit_time\nx;0,5;7,1\n")) is None
    assert drift(a, written("b.csv", "id;score;fit_time\nx;0,25;7,1\n")).max_relative_error == 0.5
    assert drift(written("a.csv", "0,5;0,25\n"), written("b.csv", "0.5,0.25\n")) is None
    assert answer(written("a.csv", 'n\n"1,000"\n'), written("b.csv", "n\n1\n")) == "differs"


def test_a_column_of_times_is_noise_only_if_they_are_the_clock_s():
    def table(stamp):
        return written("a.csv", f"timestamp,loss\n{stamp},0.5\n")

    assert drift(table(time.time()), table(time.strftime("%Y-%m-%dT%H:%M:%S"))) is None
    assert answer(table("2001-01-01 09:00"), table("2001-01-01 18:00")) == "uncertain"


@pytest.mark.parametrize("suffix", ["gz", "bz2", "zip"])
def test_compressed_tables_are_read_by_value(suffix):
    def output(score, year):
        data, name = f"score\n{score}\n".encode(), f"a.csv.{suffix}"
        if suffix != "zip":
            return written(
                name, gzip.compress(data, mtime=year) if suffix == "gz" else bz2.compress(data)
            )
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr(zipfile.ZipInfo("a.csv", (year, 1, 1, 0, 0, 0)), data)
        return stored(name)

    assert drift(output(0.5, 2000), output(0.5, 2001)) is None
    assert drift(output(0.5, 2000), output(0.25, 2000)).max_relative_error == 0.5


@pytest.mark.parametrize("suffix", ["tar", "tar.gz", "tgz"])
def test_a_tar_file_is_what_it_holds(suffix):
    def output(score, modified):
        Path("a.csv").write_text(f"{score}\n")
        os.utime("a.csv", (modified, modified))
        with tarfile.open(f"a.{suffix}", "w:gz" if "gz" in suffix else "w") as archive:
            archive.add("a.csv")
        return stored(f"a.{suffix}")

    assert drift(output(0.5, 1000), output(0.5, 2000)) is None
    assert drift(output(0.5, 1000), output(0.25, 1000)).max_relative_error == 0.5


@pytest.mark.parametrize("suffix", ["pdf", "svg", "mat"])
def test_the_day_on_which_a_document_was_written_is_not_drift(suffix, monkeypatch):
    def output(value, now):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(now))
        monkeypatch.setattr(time, "asctime", lambda *_: time.ctime(now))
        if suffix == "mat":
            pytest.importorskip("scipy.io").savemat("a.mat", {"x": value})
        else:
            figure = pytest.importorskip("matplotlib.figure").Figure()
            figure.add_axes((0, 0, 1, 1), xticks=[], yticks=[]).plot([0, value, 1], "o")
            figure.savefig(f"a.{suffix}")
        return stored(f"a.{suffix}")

    a, later = output(0.5, 10**9), output(0.5, 2 * 10**9)
    assert a.file_digests != later.file_digests
    assert (answer(a, later), answer(a, output(0.6, 10**9))) == ("same", "differs")


def test_tensorboard_s_events_count_without_their_times():
    def output(now, loss):
        event = b"\t" + struct.pack("<d", now) + b"*\x05\x15" + struct.pack("<f", loss)
        record = struct.pack("<Q", len(event)) + b"crc1" + event + os.urandom(4)
        return written(f"events.out.tfevents.{now}.host", record)

    assert answer(output(1, 0.5), output(2, 0.5)) == "same"
    assert answer(output(1, 0.5), output(2, 0.6)) == "differs"


def test_every_array_that_was_saved_to_one_file_counts():
    def output(last):
        with open("a.npy", "wb") as file:
            np.save(file, np.asfortranarray(VALUES))
            np.save(file, [last])
        return stored("a.npy")

    assert drift(output(0.5), output(0.25)).worst[0][:3] == ("array 2[0]", 0.5, 0.25)


def notebook(data):
    return json.dumps({"cells": [{"cell_type": "code", "outputs": [{"data": data}]}]})


@pytest.mark.parametrize(
    ("name", "a", "b"),
    [
        ("a.jsonl", '{"a": 1}\n{"b": 2}\n{"a": 1, "b": 2}', '{"a": 1}\n{"a": 1, "b": 2}\n{"b": 2}'),
        ("a.csv", "1,2\n1\n1,2\n", "1,2\n1,2\n1\n"),
        ("a.csv", "loss train_time\n0.5 1.2\n", "loss train_time\n0.6 1.2\n"),
        ("a.txt", b"\0 \1", b"\0\t\1"),
        (
            "a.ipynb",
            notebook({"text/plain": "<Markdown object>", "text/markdown": ["loss 0.5"]}),
            notebook({"text/plain": "<Markdown object>", "text/markdown": ["loss 0.6"]}),
        ),
    ],
)
def test_files_that_a_careless_reader_would_take_for_the_same(name, a, b):
    assert answer(written(name, a), written(name, b)) == "differs"


def test_in_a_text_file_every_word_counts():
    a = written("a.txt", "a b 1.0  2.5 s\r\n")
    assert drift(a, written("b.txt", "a b 1.00 2.5 s\n")) is None
    assert answer(a, written("b.txt", "ab 1.0 2.5 s\n")) == "differs"
    assert answer(a, written("b.txt", "a b 1.0 2.6 s\n")) == "differs"


@pytest.mark.parametrize(
    "name", ["x.npy", "x.npz", "x.safetensors", "x.json", "x.pt", "x.gz", "x.ipynb", "x.h5", "x.y"]
)
def test_a_damaged_or_foreign_file_is_compared_by_digest(name):
    assert drift(written(name, "{one"), written(name, "{one")) is None
    assert drift(written(name, "{one"), written(name, "{two"), rtol=1).detail == "has other bytes"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("x.json", "", "empty"),
        ("x.log", "", "empty"),
        ("x.json", "[1", "damaged or of another kind"),
    ],
)
def test_a_file_that_one_side_left_empty_or_damaged_is_called_so(name, text, said):
    whole = written(name, '[1, "took 1.5s"]')
    assert drift(whole, written(name, text)).detail == f"is {said} on B"


def test_a_gap_in_a_column_is_named_and_puts_no_rows_out_of_step():
    a, b = (written("a.csv", f"n,x\n1,0.5\n2,{x}\n3,0.7\n") for x in (0.6, ""))
    assert drift(a, b).detail == "has 3 numbers against 2: B lacks one in row 3 (x)"
    assert not drift(b, a).worst


def test_a_folder_notices_a_missing_file_and_survives_a_loop():
    os.mkdir("out")
    os.symlink(".", "out/loop")
    os.mkfifo("out/pipe")
    np.save("out/a.npy", VALUES)
    before = stored("out")
    Path("out/b.txt").write_text("more")
    assert drift(before, stored("out")).detail == "has b.txt on one side only"
    assert answer(stored("out", stale={"b.txt"}), stored("out")) == "blind"


def test_files_with_names_of_chance_are_compared_all_the_same():
    for name, value in (("a/x1.json", 1), ("b/y7.json", 1), ("c/z3.json", 2)):
        written(name, f"[{value}]")
    assert answer(stored("a"), stored("b")) == "uncertain"
    assert answer(stored("a"), stored("c")) == "differs"


def test_a_change_beyond_the_parts_that_are_kept_is_seen(monkeypatch):
    monkeypatch.setattr("envdiff.measure.outputs.model.MAX_PARTS", 2)
    a, b = (written("a.json", f'{{"a": 1, "b": 2, "c": {last}}}') for last in (3, 4))
    assert (answer(a, a), answer(a, b), answer(a, b, rtol=1)) == ("same", "differs", "blind")


def test_what_cannot_be_read_is_named():
    os.mkfifo("pipe")
    with pytest.raises(EnvdiffError, match="pipe: it is not a regular file"):
        from_path("pipe")
    with pytest.raises(EnvdiffError, match="gone: no such file"):
        from_path("gone")


@pytest.mark.parametrize(
    "damage",
    [{"numbers": "!"}, {"length": 7}, {"stride": 0}, {"block": 0}, {"lines": "AAAAAA=="}],
)
def test_a_malformed_document_is_refused(damage):
    document = to_document(saved(VALUES))
    document["parts"][0].update(damage)
    assert from_document(document) is None
