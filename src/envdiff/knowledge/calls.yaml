# How each kind of difference would show in a call. ranking/signals/calls.py reads this.

# The native libraries, as a record of calls names them, that show that a node of graph.yaml was
# entered. `within` names packages that hold a copy of their own, which no record tells apart.
nodes:
  openblas: {libraries: [openblas]}
  mkl: {libraries: [mkl], within: [torch]}
  blis: {libraries: [blis]}
  blas: {libraries: [openblas, mkl, blis, blas, cblas, "lapack*", "flexiblas*"]}
  openmp: {libraries: [gomp, omp, iomp, tbb]}
  libm: {libraries: [libm]}

# Ways in which a difference acts. Any other key is followed through its package or graph.yaml.
#   node      what must have run
#   calls     parts of a callee's name that point at it
#   builtins  the same, for Python's own callees only: its sum, and not numpy's
#   hints     the same, for callees that do more than that
#   replaces  a library that does the work where this does not
#   rounds    `never`, if it never changes only the last bits
#   plain     it is the likelier where no package's compiled code ran
mechanisms:
  time_zone:
    keys: [env.TZ, env.TZDIR, env.PYTHONTZPATH, os.timezone, "*.tzdata", package.pytz]
    calls: ["*timestamp", Timestamp, "*time", "*timezone", "tz*", now, today, ZoneInfo]
    rounds: never
    note: it could act only through local times
  locale:
    keys: [os.locale, env.LANG, "env.LC_*", env.PYTHONUTF8, env.PYTHONIOENCODING]
    calls: [locale, strftime, strptime, read_text]
    rounds: never
    note: it could act only through text
  order:
    keys: [env.PYTHONHASHSEED, os.filesystem]
    builtins: [hash, set, frozenset, listdir, scandir, "*glob", iterdir, walk]
    plain: true
    note: it could act through the order of a set or a folder
  python:
    keys: ["python.*"]
    builtins: [sum, hash, round, statistics, fsum, hypot, dist, sumprod]
    plain: true
    note: it could act through Python's built-ins
  libm:
    keys: [env.GLIBC_TUNABLES, "libc.*", os.release, runtime.library.libm, library.glibc]
    node: libm
    hints: [special, random, rvs]
    calls: [math, cmath, exp, exp2, expm1, log, log2, log10, log1p, pow, power, sin, cos, tan, sinh,
      cosh, tanh, "arcsin*", "arccos*", "arctan*"]
    plain: true
    note: it could act through libm
  simd:
    keys: ["env.NPY_*_CPU_FEATURES"]
    node: package.numpy
    replaces: libm
    calls: &simd [exp, exp2, expm1, log, log2, log10, log1p, power, cbrt, sin, cos, tan, sinh, cosh,
      tanh, "arcsin*", "arccos*", "arctan*", "*sort", sort_values, "*partition",
      "*softmax", logsumexp, geomspace, logspace]
    note: it could act through numpy's SIMD kernels
  processor:
    keys: [cpu.simd, cpu.features, cpu.model, cpu.vendor, cpu.arch]
    calls: *simd
    note: it could act through any compiled code
  blas_version:
    keys: [blas.version, "build.*.blas", "runtime.library.*blas*", "runtime.library.mkl*", runtime.library.blis]
    node: blas
    note: BLAS ran

titles: {openblas: OpenBLAS, mkl: MKL, blis: BLIS}
