"""``envdiff pin`` on real jobs, and under the real qemu."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from run_support import job
from support import assert_refused, cli

from envdiff.knowledge.pin import targets
from envdiff.pin.attempt import Request
from envdiff.pin.experiment import pin
from envdiff.pin.rounds import this_machine
from envdiff.render.pin import render

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="pin is tested on Linux")

MACHINE = this_machine()
needs_avx2 = pytest.mark.skipif(len(MACHINE.levels) < 2, reason="this CPU is not x86-64-v3")
needs_qemu = pytest.mark.skipif(not MACHINE.qemu, reason="qemu-x86_64 is not installed")

LIBM = "import math\nvalues = [math.exp(n / 977) for n in range(4000)]\nprint(values)"
PRODUCT = """
import numpy as np
x = np.random.default_rng(0).random((40, 300), dtype=np.float32)
y = x @ x.T.copy()
print(y[:4].tolist())
"""
# It asks the CPU itself, as code that was compiled for several would.
CPUID = """
import ctypes, mmap
page = mmap.mmap(-1, 4096, prot=7)
page.write(bytes.fromhex("53 b801000000 0fa2 5b c3"))
model = ctypes.CFUNCTYPE(ctypes.c_uint)(ctypes.addressof(ctypes.c_char.from_buffer(page)))()
print(model / 7)
"""


def pinned(source, to="x86-64-v3", machine=MACHINE, seconds=0, before=(), **fields):
    request = Request(
        [*before, sys.executable, job(source)], to, emulation_seconds=seconds, **fields
    )
    return pin(request, lambda message: None, machine)


def keys(result):
    return [entry.key for entry in result.sensitive]


def test_a_job_that_is_sensitive_to_nothing_gets_no_variables():
    result = pinned("print(1 / 3)")
    assert (result.outcome, result.sensitive, result.variables) == ("pinned", [], {})
    assert (result.tolerance, result.verified) == ((0, 0), ["this machine"])


def test_the_command_writes_a_file_that_makes_the_job_agree():
    source = "import time\nprint(list(set('abcdefgh')), time.localtime(0).tm_hour / 7)"
    options = ["-o", "repro.env", "--emulation-limit", 0, "--format", "json"]
    done = cli("pin", *options, "--", sys.executable, job(source))
    assert done.returncode == 0, done.stderr
    assert "run 3: " in done.stderr
    answer = json.loads(done.stdout)
    assert {entry["key"] for entry in answer["sensitive"]} == {"env.PYTHONHASHSEED", "env.TZ"}
    assert answer["tolerance"] is None and answer["slowdown"] > 0
    assert Path("repro.env").read_text() == "PYTHONHASHSEED=0\nTZ=UTC\n"


@needs_avx2
def test_libm_needs_a_variable_only_below_the_level_with_fma():
    result = pinned(LIBM)
    [entry] = result.sensitive
    assert (entry.key, entry.only_below, result.variables) == (
        "runtime.library.libm",
        "x86-64-v3",
        {},
    )
    assert entry.first_divergence["line"] == 2 and 0 < entry.error < 1e-15
    assert 0 < result.tolerance.rtol <= 1e-14
    assert "libm's use of FMA (only below x86-64-v3), by" in render(result, 200, False)
    assert list(pinned(LIBM, "x86-64-v2").variables) == ["GLIBC_TUNABLES"]


def test_a_job_that_does_not_repeat_itself_is_told_so_with_the_line():
    result = pinned("import random\nx = 1.5\ny = random.random()\nprint(x * y)")
    assert (result.outcome, result.variables, result.runs) == ("flaky", {}, 3)
    assert "job.py:3" in render(result, 200, False)


def test_a_job_that_flips_now_and_then_is_not_blamed_on_a_switch():
    source = """
        import os
        open('count', 'a').write('x')
        print(0.5, int(os.path.getsize('count') % 3 == 1))
    """
    assert pinned(source).outcome == "flaky"


@pytest.mark.skipif((MACHINE.cpus or 0) < 2, reason="it needs two CPUs")
def test_a_job_that_counts_its_cpus_is_not_called_pinned():
    result = pinned("import os\nprint(1 / len(os.sched_getaffinity(0)))")
    assert (result.outcome, keys(result), result.verified) == ("not_pinned", ["cpu.count"], [])


def test_a_variable_that_breaks_the_job_is_named():
    result = pinned("import os\nassert os.environ['PYTHONHASHSEED'] != '0'\nprint(0.5)")
    assert result.outcome == "not_pinned" and "fails with PYTHONHASHSEED pinned" in result.summary


def test_another_architecture_gets_what_applies_and_is_told_the_rest():
    arm = MACHINE._replace(levels=[], qemu=None)
    result = pinned("print(hash('a') % 1000 / 7)", machine=arm)
    assert (result.variables, result.to) == ({"PYTHONHASHSEED": "0"}, None)
    assert "were not tried" in result.notes[0]


def test_an_output_file_is_compared_and_the_users_copy_is_kept():
    Path("out.txt").write_text("mine")
    result = pinned("open('out.txt', 'w').write(str(hash('a') % 1000 / 7))", outputs=["out.txt"])
    assert (keys(result), Path("out.txt").read_text()) == (["env.PYTHONHASHSEED"], "mine")


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("raise ValueError('hunter2')", [], ["fails", "ValueError"]),
        ("print('done')", [], ["no numbers", "--output"]),
        ("print(0.5)", ["--output", "none.npy"], ["none.npy"]),
        ("print(0.5)", ["-o", "job.py"], ["job.py"]),
    ],
)
def test_what_cannot_be_pinned_is_refused(source, options, words):
    done = cli("pin", "--emulation-limit", 0, *options, "--", sys.executable, job(source))
    assert_refused(done, *words)
    assert "hunter2" not in done.stderr and Path("job.py").read_text() == source


@pytest.mark.slow
@needs_avx2
@needs_qemu
def test_the_variables_make_a_cpu_that_was_not_tried_agree():
    result = pinned(PRODUCT, "x86-64-v2", seconds=600)
    assert result.variables["OPENBLAS_CORETYPE"] == "Nehalem"
    assert result.verified == ["this machine", "Nehalem", "Haswell", "EPYC"]
    assert (keys(result)[0], result.sensitive[0].first_divergence["line"]) == ("blas.kernel", 4)
    bare = {name: value for name, value in os.environ.items() if name != "OPENBLAS_CORETYPE"}

    def printed(variables, *emulator):
        return subprocess.check_output([*emulator, sys.executable, "job.py"], env=bare | variables)

    other = (MACHINE.qemu, "-cpu", "SandyBridge")
    assert printed({}) != printed({}, *other)
    assert printed(result.variables) == printed(result.variables, *other)


@pytest.mark.slow
@needs_qemu
def test_a_job_that_asks_the_cpu_is_not_called_pinned_even_behind_a_shell():
    result = pinned(CPUID, seconds=600, before=["sh", "-c", '"$@"; true', "sh"])
    assert (result.outcome, result.variables, result.verified) == ("not_pinned", {}, [])


@pytest.mark.slow
@needs_avx2
def test_a_lesser_machine_also_pins_what_only_a_better_one_would_change():
    result = pinned(PRODUCT, machine=MACHINE._replace(levels=targets()[:2]))
    assert {"OPENBLAS_CORETYPE", "NPY_DISABLE_CPU_FEATURES"} <= result.variables.keys()
    assert "set untried" in " ".join(result.notes)


@pytest.mark.slow
@needs_avx2
@needs_qemu
def test_a_job_that_is_too_slow_to_emulate_is_checked_on_its_first_calls():
    stall = "\nimport os\nos.system('readlink /proc/$PPID/exe | grep -q qemu && sleep 600; true')"
    result = pinned(LIBM + stall, seconds=20)
    assert "Haswell (first calls only)" in result.verified


@pytest.mark.slow
@needs_avx2
@needs_qemu
def test_where_only_a_lower_level_agrees_that_is_said():
    source = """
        import os
        is_emulated = not os.system('readlink /proc/$PPID/exe | grep -q qemu')
        print(0.5 + (is_emulated and 'GLIBC_TUNABLES' not in os.environ))
    """
    result = pinned(source, seconds=600)
    assert (result.to, list(result.variables)) == ("x86-64-v2", ["GLIBC_TUNABLES"])
    assert "for x86-64-v3, the job gives other bits on an emulated Haswell" in result.notes[0]
