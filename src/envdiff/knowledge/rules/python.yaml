# The interpreter and its standard library.

- id: python-3-11-string-hash
  when: {python.version: ">=3.11"}
  calls: [hash, set, frozenset]
  strength: narrow
  effect: behaviour
  why: Strings hash differently on either side of Python 3.11, so sets of them iterate in another order despite PYTHONHASHSEED.
  next: Sort sets before iterating, and derive seeds with hashlib instead of hash().
  source: https://github.com/python/cpython/issues/127615

- id: python-3-12-float-sum
  when: {python.version: ">=3.12"}
  calls: [sum]
  strength: common
  effect: rounding
  why: The built-in sum() compensates for float rounding from Python 3.12, and adds left to right before.
  next: Use math.fsum, which gives the same result on both.
  source: https://github.com/python/cpython/issues/100425

- id: python-3-14-start-method
  when: {python.version: ">=3.14"}
  given: {os.system: Linux}
  calls: [multiprocessing, ProcessPoolExecutor, DataLoader]
  strength: narrow
  effect: behaviour
  why: On Linux, multiprocessing workers inherit the parent's seeds and globals by fork before Python 3.14, and not after.
  next: Seed each worker itself, or call multiprocessing.set_start_method.
  source: https://github.com/python/cpython/blob/main/Doc/library/multiprocessing.rst

- id: python-spawned-workers
  when: {os.system: Linux}
  given: {python.version: ">=3.8,<3.14"}
  calls: [multiprocessing, ProcessPoolExecutor, DataLoader]
  strength: narrow
  effect: behaviour
  why: multiprocessing workers inherit the parent's seeds and globals on Linux, and start afresh on macOS and Windows.
  next: Seed each worker itself, or use the spawn start method on both sides.
  source: https://github.com/python/cpython/blob/main/Doc/library/multiprocessing.rst
