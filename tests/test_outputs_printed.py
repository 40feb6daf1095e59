import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from envdiff.measure.outputs import compare, from_text

NOW = int(time.time())
YEAR = time.gmtime().tm_year

NOISE = [
    ("2024-01-02 03:04:05,678 INFO start", "2024-03-04 11:12:13,001 INFO start"),
    (f"now {YEAR}-01-02T03:04:05.1+01:00", f"now {YEAR}-01-03T13:14:15.234Z"),
    (f"Fri Dec 25 11:59:21 {YEAR}", f"Sat Dec  5 01:00:00 UTC {YEAR}"),
    ("[12/25/26 11:59:21] go", "[12/26/26 01:00:02] go"),
    ("[11:59:21] go", "[01:00:02] go"),
    ("I1225 11:59:21.123456  4242 train.py:7] go", "I1226 01:00:02.000001 77 train.py:7] go"),
    ("took 1.23", "took 11.5"),
    ("done in 0.52s", "done in 980 ms"),
    ("done in 1.5 seconds.", "done in 2m3.5s."),
    ("elapsed: 0:00:01.234567", "elapsed: 0:01:11.000001"),
    ("step_time=0.013 n=3", "step_time=1.2e-05 n=3"),
    ("Time (s): 4.1", "Time (s): 14.25"),
    (
        "{'train_runtime': 1.5, 'steps_per_second': 8}",
        "{'train_runtime': 2, 'steps_per_second': 6}",
    ),
    ("1,234.5 samples/s", "998 samples/sec"),
    ("tokens/s: 12.5", "tokens/s: 99"),
    ("12 ms/step", "1.1 s/step"),
    ("peak 512 MiB", "peak 1.2GB"),
    ("pid 123 ready", "pid=45678 ready"),
    ("<Model object at 0x7f3a2c001d90>", "<Model object at 0x10a3c5e50>"),
    ("saved to /tmp/tmpab12/m.pt", "saved to /var/folders/x/m.pt"),
    ("run 123e4567-e89b-12d3-a456-426614174000", "run 00000000-e89b-12d3-a456-42661417aaaa"),
    ("torch 2.1.0+cu121", "torch 2.13.0"),
    (f"{NOW}.25 go", f"{NOW + 9}.5 go"),
    (
        "\r  0%|    | 0/9 [00:00<?, ?it/s]\r100%|████| 9/9 [00:01<00:00,  8.1it/s]",
        "\rtrain:  50%|██  | 4/9 [00:09<00:09,  2.2s/it]",
    ),
    (
        "1/9 [=>........] - ETA: 3s - loss: 0.9\n9/9 [==========] - 1s 2ms/step - loss: 0.5",
        "9/9 [==========] - 12s 1s/step - loss: 0.5",
    ),
    ("\x1b[32mok\x1b[0m\r", "ok"),
    ("[np.float64(0.5), np.True_]", "[0.5, True]"),
    ("[1.   2.25]", "[1.0\n 2.25]"),
]
RESULTS = [
    ("mean 0.5 min 0.1 max 0.9", "mean 0.6 min 0.1 max 0.9"),
    ("x 0.5 s=1", "x 0.6 s=1"),
    ("NDCG@10: 0.41 HR@10: 0.63", "NDCG@10: 0.97 HR@10: 0.63"),
    ("PSNR 31.25 MS-SSIM 0.9", "PSNR 31.26 MS-SSIM 0.9"),
    ("mean 0.5 s.d. 0.2", "mean 0.6 s.d. 0.2"),
    ("mean 0.5 min/max 0.1/0.9", "mean 0.6 min/max 0.1/0.9"),
    ("max 0.9 min nan", "max 0.8 min nan"),
    ("loss=0.5 time=1.2s", "loss=0.6 time=1.2s"),
    ("time 1.2s 0.5", "time 1.2s 0.6"),
    ("items 5", "items 6"),
    ("rms 0.5", "rms 0.6"),
    ("sha 9f86d081884c7d65", "sha 9f86d081884c7d66"),
    ("12e45678", "13e45678"),
    ("12e400", "13e400"),
    ("bits 0x3fb999999999999a", "bits 0x3fb999999999999b"),
    ("hash 9223372036854775807", "hash 9223372036854775806"),
    ("label cat", "label dog"),
    ("0.0", "-0.0"),
    ("(1+2j)", "(1-2j)"),
    ("accuracy 91.5%", "accuracy 91.6%"),
    ("correct 9/10", "correct 8/10"),
    ("day 1970-01-01 00:00:00", "day 1970-01-01 09:00:00"),
    ("9/9 [==========] - 1s - loss: 0.5", "9/9 [==========] - 1s - loss: 0.6"),
    ("\r 50%|██  | 4/9 [00:09<00:09,  2.2s/it]loss 0.5", "loss 0.6"),
    ("[[1, 2], [3]]", "[[1], [2, 3]]"),
    ("1:12.5 2:13.5", "1:12.6 2:13.5"),
]


@pytest.mark.parametrize(("a", "b"), NOISE)
def test_the_noise_of_a_log_is_not_drift(a, b):
    assert compare(from_text(f"{a}\nloss 0.25"), from_text(f"{b}\nloss 0.25")) is None
    assert compare(from_text(f"{a}\nloss 0.25"), from_text(f"{b}\nloss 0.26")) is not None


@pytest.mark.parametrize(("a", "b"), RESULTS)
def test_results_that_look_like_noise_are_drift(a, b):
    assert compare(from_text(a), from_text(b)) is not None


@given(st.lists(st.floats(-1e9, 1e9), min_size=1))
def test_printed_floats_are_read_back_exactly(values):
    for text in (str(values), " ".join(map(float.hex, values))):
        assert list(from_text(text).parts[""].numbers) == values


@pytest.mark.parametrize(
    ("b", "size"),
    [
        ("0.123456791", "rounding"),
        ("0.1236", "precision"),
        ("0.7", "behaviour"),
        ("nan", "behaviour"),
    ],
)
def test_size_of_drift(b, size):
    assert compare(from_text("loss 0.123456789"), from_text(f"loss {b}")).size == size


def test_a_tipped_last_digit_has_no_size():
    drift = compare(from_text("loss 0.123"), from_text("loss 0.124"))
    assert drift.size is None
    assert drift.max_relative_error == pytest.approx(1 / 124)


def test_tolerance_covers_numbers_but_not_words():
    a = from_text("cat 1.0 0.0")
    assert compare(a, from_text("cat 1.0001 0.0"), rtol=1e-3) is None
    assert compare(a, from_text("cat 1.01 0.0"), rtol=1e-3) is not None
    assert compare(a, from_text("cat 1.0 1e-9"), rtol=1e-3) is not None
    assert compare(a, from_text("cat 1.0 1e-9"), atol=1e-8) is None
    assert compare(a, from_text("dog 1.0 0.0"), rtol=1, atol=1) is not None


def test_nothing_but_noise_is_an_empty_output():
    assert from_text(b"\n11:59:21 0.5s\n").parts == {}
    assert "empty on one side" in compare(from_text(""), from_text("1")).detail
