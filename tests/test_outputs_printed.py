import random
import re
import time
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from envdiff.measure.outputs import Results, Tolerance, compare_results
from envdiff.measure.outputs.formats import logs, transcript
from envdiff.measure.outputs.formats.logs import from_text

# Cases with these need ids of their own, or two workers would collect different tests.
NOW = int(time.time())
TODAY = time.strftime("%Y-%m-%d")

NOISE = [
    ("2024-01-02 03:04:05,678 INFO start", "2024-03-04 11:12:13,001 INFO start"),
    pytest.param(f"{TODAY} 03:04:05 go", f"{TODAY} 13:14:15 go", id="today"),
    ("[12/25/26 11:59:21] go", "[12/26/26 01:00:02] go"),
    ("done in 1.5 seconds.", "done in 2m3.5s."),
    ("took 1,23 s", "took 11,5 s"),
    ("Training time: 0,52", "Training time: 0,7"),
    ("==== 3 passed in 9.12s ====", "=== 3 passed in 61.02s (0:01:01) ==="),
    ("..F.s      [ 40%]\n[gw0] [ 50%] PASSED t", "F...s  [100%]\n[gw1] [  7%] PASSED t"),
    ("[11:59:21] go", "[01:00:02] go"),
    ("I1225 11:59:21.123456  4242 train.py:7] go", "I1226 01:00:02.000001 77 train.py:7] go"),
    ("E0000 00:00:1767175200.12  4242 go", "E0000 00:00:1767175999.5 77 go"),
    ("took 1.23", "took 11.5"),
    ("done in 0.52s", "done in 980 ms"),
    ("elapsed: 0:00:01.234567", "elapsed: 0:01:11.000001"),
    ("step_time=0.013 n=3", "step_time=1.2e-05 n=3"),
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
    pytest.param(f"{NOW}.25 go", f"{NOW + 9}.5 go", id="now"),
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
    ("[1.   2.25]", "[1.0 2.25]"),
    ("INFO:matplotlib.font_manager:generated new fontManager", ""),
    ("t.py::a PASSED [ 50%]", "t.py::a PASSED [100%]"),
    ("1.20user 0.10system 0:01.31elapsed 99%CPU", "2.00user 0.30system 0:02.40elapsed 97%CPU"),
    (
        "1.2 ms ± 10 µs per loop (mean ± std. dev. of 7 runs, 100 loops each)",
        "980 µs ± 4 µs per loop (mean ± std. dev. of 7 runs, 1,000 loops each)",
    ),
    (
        "[LightGBM] [Info] Auto-choosing row-wise multi-threading, the overhead was 0.01 seconds.",
        "[LightGBM] [Info] Auto-choosing col-wise multi-threading, the overhead was 0.02 seconds.",
    ),
]
MAY_BE_NOISE = [
    "RSS = {}2.5",
    "eta = 0.{}",
    "eta={}e-05",
    "{}.25 m/s",
    "delay {}2.5 minutes",
    "the trip took {}.5 hours",
    "took {}2 iterations",
    "orders_per_second: {}.5",
    "PID: 0.{}",
    "memory 0.{}",
    "survival time: {}.5",
    "Time (s): {}.1",
    "period {}.25 s",
    "size {} MB",
    "4{}42 - INFO - go",
    "best lap 0{}:30",
    "due 2031-01-0{}",
    "total {}.234.567",
    "at 180000000{}",
    "accuracy ████████ 9{}%",
    "loss 0.{}\rloss 0.9",
    "accuracy [ 9{}%]",
    "predicted step_time=0.{}",
    "mean /0.{}/0.3",
    "Time 0.{}12 (0.150)\tData 0.001 (0.002)",
    "run_id: 4{}",
    "logs/version_{}",
    "mfu 3{}.5%",
    "top user: u{}",
    "process {}00 items",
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
    (
        "\r100%|████| 9/9 [00:01<00:00,  8.1it/s, loss=0.5]",
        "\r100%|████| 9/9 [00:01<00:00,  8.1it/s, loss=0.6]",
    ),
    ("[[1, 2], [3]]", "[[1], [2, 3]]"),
    ("1:12.5 2:13.5", "1:12.6 2:13.5"),
    ("2024-01-02 09:00:00,103.5,2", "2024-01-02 09:00:00,104.5,2"),
    ("2024-01-02 09:00:00,103", "2024-01-02 09:00:00,104"),
    ("<pad>:12 0.5", "<pad>:13 0.5"),
]


def printed(stdout="", stderr="", status=0):
    streams = {"output.stdout": from_text(stdout), "output.stderr": from_text(stderr, True)}
    return Results(status, streams, {})


def same(a, b, **tolerance):
    a, b = (printed(side) if isinstance(side, str) else side for side in (a, b))
    return compare_results(a, b, Tolerance(**tolerance)).same


def drift(a, b):
    return compare_results(printed(a), printed(b)).outputs["output.stdout"].drifts[0]


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.parametrize(("a", "b"), NOISE)
def test_the_noise_of_a_log_is_not_drift(a, b, stream):
    first, second, other = (
        printed(**{stream: text})
        for text in (f"{a}\nloss 0.25", f"{b}\nloss 0.25", f"{b}\nloss 0.26")
    )
    assert (same(first, second), same(first, other)) == (True, False)


@pytest.mark.parametrize(("a", "b"), RESULTS)
def test_results_that_look_like_noise_are_drift(a, b):
    assert same(a, b) is False
    assert same(printed("0.5", a), printed("0.5", b)) is not True


@pytest.mark.parametrize("line", MAY_BE_NOISE)
def test_what_merely_may_be_noise_is_shown_and_left_open(line):
    a, b = (f"loss 0.25\n{line.format(digit)}" for digit in (1, 2))
    assert (same(a, a), same(a, b)) == (True, None)
    (value,) = drift(a, b).worst
    assert value.place.startswith("line 2") and value.a < value.b


@pytest.mark.parametrize(
    ("a", "b"),
    [("new york 0.5", "newyork 0.5"), ("/data/cat.jpg 0.5", "/data/dog.jpg 0.5")],
)
def test_other_word_breaks_or_file_names_are_not_sameness(a, b):
    assert (same(a, a), same(a, b)) == (True, None)


def test_a_checksum_is_no_time_although_it_could_be_one():
    assert same("crc 2300000001", "crc 2300000002") is False


def test_where_an_array_wraps_is_not_drift():
    assert same("[1.   2.25]", "[1.0\n 2.25]")


def test_no_digest_depends_on_the_day(monkeypatch):
    log = "due 2026-03-01\n2026-03-01 09:00:00 go\nid 1772355600\nborn 1999-01-01"
    digests = set()
    for now in (1_772_355_600, 1_773_355_600, 2_000_000_000):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        monkeypatch.setattr(time, "gmtime", lambda at=now, real=time.gmtime: real(at))
        digests.add(from_text(log).digest)
    assert len(digests) == 1


WARNINGS = [
    "/env/lib/python3.11/sk/_l.py:469: ConvergenceWarning: no luck after 100 rounds:\n"
    "STOP: LIMIT.\n\nSee 1.2:\n    https://example.invalid\n  n = _check(\n",
    "job.py:3: RuntimeWarning: overflow in exp\n  y = 2 / x\n",
    "`foo` is deprecated and will go in 2.5\n",
    "2026-01-01 10:00:00.1: I tensorflow/core/util/port.cc:113] 2 custom operations are on\n",
]


@pytest.mark.parametrize("warning", WARNINGS)
def test_a_warning_on_one_side_neither_is_drift_nor_hides_it(warning):
    quiet = printed(stderr="loss 0.5\n")
    assert same(quiet, printed(stderr=f"{warning}loss 0.5\n")) is True
    assert same(quiet, printed(stderr=f"{warning}loss 0.6\n")) is False


@pytest.mark.parametrize(
    ("b", "expected"),
    [
        ("train.py:99: loss 0.5\ntrain.py:99: loss 0.4\n", True),
        ("using 8 threads\ntrain.py:7: loss 0.5\ntrain.py:7: loss 0.4\n", None),
        ("using 8 threads\ntrain.py:7: loss 0.5\ntrain.py:7: loss 0.3\n", False),
        ("train.py:7: loss 0.4\ntrain.py:7: loss 0.5\n", None),
        ("run x loss 0.5\nrun x loss 0.4\n", None),
        ("run x loss 0.5\nrun x loss 0.3\n", False),
        ("train.py:7: loss 0.5\n", None),
        ("train.py:7: loss 0.7\n", False),
    ],
)
def test_stderr_is_compared_wording_by_wording(b, expected):
    a = printed(stderr="train.py:7: loss 0.5\ntrain.py:7: loss 0.4\n")
    assert same(a, printed(stderr=b)) is expected


def bar(states, end):
    draw = "\r{0}%|██  | {0}/100 [00:01<00:09,  2.2it/s, loss={1}]".format
    return printed("0.5", "".join(draw(*state) for state in states) + end)


def test_a_bar_that_is_erased_counts_only_where_both_sides_drew_alike():
    erased = "\r      \r"
    eager = bar([(0, 0.9), (0, 0.8), (0, 0.7)], erased)
    assert same(eager, bar([(0, 0.9), (40, 0.9), (40, 0.8), (40, 0.7)], erased)) is True
    assert same(eager, bar([(0, 0.9), (40, 0.9), (40, 0.8), (40, 0.6)], erased)) is False
    assert same(bar([(31, 0.9), (62, 0.8)], erased), bar([(33, 0.7), (65, 0.6)], erased)) is None


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (printed("done"), "no numbers"),
        (printed("done", "using 8 threads"), "no numbers"),
        (printed("\n[11:59:21] done in 0.5s\n"), "no numbers"),
        (printed("loaded 0.5", status=1), "failed on both"),
    ],
)
def test_no_evidence_is_not_sameness(run, reason):
    verdict = compare_results(run, run)
    assert (verdict.same, verdict.has_evidence, reason in verdict.detail) == (None, False, True)


def test_the_middle_of_a_long_log_counts():
    lines = ["loss 0.5"] * 250_000
    a = "\n".join(lines)
    lines[130_001] = "loss 0.6"
    found = drift(a, "\n".join(lines))
    line = int(re.search(r"after line (\d+)", found.detail)[1])
    assert (found.answer, 129_000 < line <= 130_002) == ("differs", True)


def test_text_past_the_limit_on_numbers_still_counts(monkeypatch):
    monkeypatch.setattr(transcript, "MAX_TEXT_NUMBERS", 3)
    for last in "345":
        a, b = "1.5 2.5\n3.5 4.5\n5.5", "1.5 2.5\n3.5 4.5\n5.5".replace(f"{last}.5", "0.5")
        assert same(a, b) is False
        assert same(printed(stderr=a), printed(stderr=b)) is not True


@pytest.mark.parametrize("piece", [b"no number here\n", b"\rno number", b"no-space"])
def test_a_log_takes_bounded_memory(piece, monkeypatch):
    monkeypatch.setattr(logs, "_SORTABLE_BYTES", 0)
    monkeypatch.setattr(logs, "_WINDOW_BYTES", 1000)
    tracemalloc.start()
    log = logs.Log()
    for _ in range(300):
        log.add(piece * 100)
    assert log.output().parts
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150_000


@pytest.mark.parametrize("sortable", [0, 10_000])
def test_ranks_may_print_in_any_order(sortable, monkeypatch):
    monkeypatch.setattr(logs, "_SORTABLE_BYTES", sortable)
    monkeypatch.setattr(logs, "_WINDOW_BYTES", 20)

    def digest(*values):
        log = logs.Log()
        log.add("".join(f"rank loss {value}\n" for value in values).encode())
        return log.output(several_ranks=True).digest

    assert digest(0.1, 0.2, 0.3) == digest(0.3, 0.1, 0.2) != digest(0.3, 0.1, 0.4)


# Each {} is a result.
LOG_LINES = [
    "2026-03-01 09:00:00,123 INFO epoch 3 loss={} lr={} took 1.2s",
    "I0301 09:00:00.123456  4242 train.py:7] step 10: accuracy {}%",
    "\r 50%|██  | 4/8 [00:09<00:09,  2.2s/it]\r100%|████| 8/8 [00:18<00:00,  2.2s/it, f1={}]",
    "8/8 ━━━━━━━━━━━━━━━━━━━━ 1s 2ms/step - accuracy: {} - loss: {}",
    "[12]\ttrain-rmse:{}\teval-rmse:{}",
    "[CV 1/5] END ....C=1;, score={} total time=   0.1s",
    "RSS = {}, eta = {}, v = {} m/s, delay {} minutes, mean {} min {} max {}",
    "time {} s, duration: {}, latency {} ms, memory {}, {} fps, {} GB",
    "{{'eval_loss': {}, 'eval_runtime': 0.5, 'orders_per_second': {}}}",
    "tensor([{}, {}], grad_fn=<AddBackward0>) saved to /tmp/a/b.pt",
    "| resnet | {} | {} |",
    "fit.py:3: ConvergenceWarning: the gap is {}\n  model.fit(x)",
]


@given(st.randoms(use_true_random=True), st.sampled_from(["stdout", "stderr"]))
def test_one_changed_digit_of_a_result_is_never_sameness(chance: random.Random, stream):
    template = "\n".join(chance.choices(LOG_LINES, k=6))
    styles = ["{:.4f}", "{!r}", "{:.3e}", "{:.0f}", "{:.20f}"]
    values = [
        chance.choice(styles).format(chance.uniform(1, 10) * 10 ** chance.randint(-3, 3))
        for _ in range(template.count("{}"))
    ]
    before = printed(**{stream: template.format(*values)})
    which = chance.randrange(len(values))
    at = chance.choice([match.start() for match in re.finditer(r"\d", values[which])])
    digit = chance.choice(sorted(set("0123456789") - {values[which][at]}))
    values[which] = values[which][:at] + digit + values[which][at + 1 :]
    assert same(before, printed(**{stream: template.format(*values)})) is not True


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
    assert drift("loss 0.123456789", f"loss {b}").size == size


def test_a_tipped_last_digit_has_no_size():
    found = drift("loss 0.123", "loss 0.124")
    assert found.size is None
    assert found.max_relative_error == pytest.approx(1 / 124)


def test_a_residual_does_not_set_the_size_but_a_wholly_other_result_unsettles_it():
    a, b = "0.100000001 0.200000001 {}".format, "0.100000002 0.200000002 {}".format
    assert drift(a(1.25e-15), b(4.75e-15)).size == "rounding"
    assert drift(a(0.61), b(0.93)).size is None


def test_the_worst_values_come_with_their_lines_and_the_error_with_its_growth():
    found = drift("go\n1.0\n1.0\n\n1.0", "go\n1.0\n1.001\n\n2.0")
    assert [value[:3] for value in found.worst] == [("line 5", 1, 2), ("line 3", 1, 1.001)]
    assert drift("1 2 3", "1 5 3").worst[0].place == "line 1, number 2"
    assert found.error_counts == [(-4, 1), (-1, 1)]
    assert found.error_by_step == [(2, 0), (3, pytest.approx(0.001 / 1.001)), (5, 0.5)]


def test_a_longer_log_fails_on_a_number_beyond_the_tolerance_after_one_within_it():
    a, b = "loss 0.5\nloss 0.4", "loss 0.5000001\nloss 0.1\nloss 0.1"
    assert same(printed(stderr=a), printed(stderr=b), rtol=1e-3) is False


def test_tolerance_covers_numbers_but_not_words():
    a = "cat 1.0 0.0"
    assert same(a, "cat 1.0001 0.0", rtol=1e-3)
    assert same(a, "cat 1.01 0.0", rtol=1e-3) is False
    assert same(a, "cat 1.0 1e-9", rtol=1e-3) is False
    assert same(a, "cat 1.0 1e-9", atol=1e-8)
    assert same(a, "dog 1.0 0.0", rtol=1, atol=1) is False
