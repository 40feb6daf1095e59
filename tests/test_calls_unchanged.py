"""A job whose calls are followed does just what it does without envdiff."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from call_support import write
from support import cli, find_python

LANGUAGE = '''
"""The docstring."""
from __future__ import annotations
import asyncio, collections, inspect, marshal, math, sys, traceback, types, warnings, weakref

print(sorted(globals()), __doc__, __file__, sys.argv, sys.path[0], sys._getframe().f_back)
print(type(__loader__).__name__, __spec__, "runpy" in sys.modules)

def loops(items):
    """Its docstring."""
    seen = []
    for n, item in enumerate(items):
        if n == 70:
            break
        if n % 3:
            continue
        seen.append(math.floor(item))
    else:
        seen.append("else")
    count = 0
    while count < 50:
        count += 1
        for inner in range(count):
            if inner == 20:
                break
        else:
            seen.append(inner)
    return seen, sorted(locals())

for size in (0, 1, 16, 17, 24, 25, 70, 71, 100):
    print(loops(range(size)), loops([0.5] * size) == loops(iter([0.5] * size)))
    print([n for n in range(size)][-1:], sum(1 for _ in range(size)))
    last = None
    for last in range(size):
        abs(last)
    print(last)

count = 0
while count < 150_000:
    count += abs(-1)
for item in iter(range(150_000)):
    count += abs(item)
print(count)

class Counted:
    asked = 0
    def __iter__(self):
        return self
    def __next__(self):
        Counted.asked += 1
        if Counted.asked > 40:
            raise StopIteration
        return sys._getframe().f_back.f_code.co_name
    @property
    def __dict__(self):
        print("a property ran")
    def __getattr__(self, name):
        print("asked for", name)
        raise AttributeError(name)

for caller in Counted():
    callers = max(caller, caller, key=len)
print(callers, Counted.asked, bool(min([Counted()], key=id)))
growing, shared = [1], iter(range(100))
for item in growing:
    if len(growing) < 60:
        growing.append(abs(item))
for item in shared:
    if abs(item) == 30:
        break
print(len(growing), next(shared))

def declares():
    total = 0
    def add(n):
        if n:
            nonlocal total
            global made
            total += abs(n)
            made = total
    for n in range(30):
        add(n)
    return total

def generator():
    try:
        for n in range(40):
            print(abs((yield math.sqrt(n)) or 0), end="")
    finally:
        print("closed")

for item in generator():
    if item > 5:
        break

async def waits():
    return [abs(await asyncio.sleep(0, -1)), *[n async for n in numbers()]]

async def numbers():
    for n in range(20):
        yield abs(n)

class Base:
    __hidden = 2.0
    def method(self, function=None, self_=None):
        return math.sqrt(self.__hidden) ** 2

class Child(Base):
    def method(self):
        return super().method(function=1) + 1

def warns():
    warnings.warn("from the caller", stacklevel=2)

def stops():
    return next(iter(()))

print(declares(), made, asyncio.run(waits()), Child().method(), loops.__doc__)
print(collections.namedtuple("Point", "x").__module__, inspect.getsource(warns))
warns()
copy = types.FunctionType(marshal.loads(marshal.dumps(loops.__code__)), globals())
print(copy(range(5)), loops.__code__.co_firstlineno, hash(loops.__code__) != 0)
held = Base()
gone = weakref.ref(held)
held.method()
del held
print(gone())

for failing in (stops, lambda: loops(5), lambda: loops(["text"]), lambda: Base().method(1, 2, 3)):
    try:
        failing()
    except Exception:
        traceback.print_exc(file=sys.stdout)
print(sorted(globals()))
result = (Base()
    .method()
    .hex(1))
'''

ARRAYS = """
import hashlib, numpy as np
np.seterr(all="raise")
generator = np.random.default_rng(0)
def complex_numbers():
    return generator.normal(size=(300, 300)) + 1j * generator.normal(size=(300, 300))
a, b = complex_numbers(), complex_numbers().T
product = b * (a * a)
print(hashlib.sha256(product.tobytes()).hexdigest(), product.flags.c_contiguous, product.sum())
grown = np.array([1e300, np.inf, np.nan, 1e-310])
grown.resize(10)
print(np.abs(grown), generator.random())
"""


def assert_unchanged(python, *arguments):
    bare = subprocess.run([python, *arguments], capture_output=True, text=True)
    done = cli("run", "-o", "run.json", "--", python, *arguments)
    errors = "".join(s for s in done.stderr.splitlines(True) if not s.startswith("envdiff:"))
    assert (done.returncode, done.stdout, errors) == (bare.returncode, bare.stdout, bare.stderr)
    return json.loads(Path("run.json").read_text())["evidence"]["calls"]


@pytest.mark.parametrize("version", ["3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.15"])
def test_the_language_works_as_it_does_without_it(version):
    calls = assert_unchanged(find_python(version), write(LANGUAGE), "an argument")
    assert calls["gaps"] == []
    assert {"math.floor", "math.sqrt", "**"} <= {place["name"] for place in calls["places"]}


def test_arrays_get_the_same_bits():
    calls = assert_unchanged(sys.executable, write(ARRAYS))
    assert calls["gaps"] == [] and len(calls["calls"]) > 10


@pytest.mark.parametrize(
    "source",
    [
        "import broken",
        "def f(:",
        "import sys\nsys.exit(abs(-3))",
        "print(1 is 1, abs(1))",
        "def f(n):\n    return f(n + 1)\nf(0)",
        "",
    ],
)
def test_a_job_fails_as_it_does_without_it(source):
    write("x = (", "broken.py")
    bare = subprocess.run([sys.executable, write(source)], capture_output=True, text=True)
    done = cli("run", "-o", "run.json", "--", sys.executable, "job.py")
    assert done.returncode == bare.returncode
    # How deep a recursion gets, and in which instruction it ends, is Python's own affair.
    varying = r"(?m)^envdiff:.*\n|repeated \d+| while calling.*"
    assert re.sub(varying, "", done.stderr) == re.sub(varying, "", bare.stderr)


def test_a_debugger_stops_where_it_does_without_it():
    write("import math\ndef f(x):\n    return math.sin(x)", "module.py")
    write("import module\nbreakpoint()\nmodule.f(1)\nprint('end')")
    typed = "step\nstep\nstep\nstep\ncontinue\n"
    bare = subprocess.run([sys.executable, "job.py"], capture_output=True, text=True, input=typed)
    done = cli("run", "-o", "run.json", "--", sys.executable, "job.py", input=typed)
    assert done.stdout == bare.stdout
