# Operating systems, C libraries, locales and time zones.

- id: libm-operating-system
  changed: [os.system]
  strength: common
  effect: rounding
  why: Each system has its own libm, and pow, exp and sin differ in the last bit between them.
  next: Run both sides in the same container image, or compare with a tolerance.
  source: https://github.com/numpy/numpy/issues/10010

- id: libm-musl
  when: {libc.name: musl}
  strength: common
  effect: rounding
  why: musl and glibc have separate maths libraries, and glibc does not promise correctly rounded results.
  next: Use a glibc image on both sides instead of Alpine.
  source: https://github.com/bminor/glibc/blob/master/manual/math.texi

- id: glibc-2-27-libm
  when: {libc.version: ">=2.27"}
  given: {libc.name: glibc}
  strength: common
  effect: rounding
  why: float32 exp, log, pow, sin and cos, and the FMA variants of libm, are different code on either side of glibc 2.27.
  next: Run both sides in the same base image.
  source: https://github.com/bminor/glibc/blob/master/NEWS

- id: glibc-2-28-pow
  when: {libc.version: ">=2.28"}
  given: {libc.name: glibc}
  calls: [pow, power]
  strength: narrow
  effect: rounding
  why: pow has a slow path that rounds hard cases exactly before glibc 2.28, and none after.
  next: Run both sides in the same base image.
  source: https://github.com/bminor/glibc/commit/c3d466cba1692708a19c6ff829d0386c83a0c6e5

- id: glibc-2-29-libm
  when: {libc.version: ">=2.29"}
  given: {libc.name: glibc}
  strength: common
  effect: rounding
  why: float64 exp, log and pow are different code on either side of glibc 2.29, and round a few inputs differently.
  next: Run both sides in the same base image.
  source: https://github.com/bminor/glibc/blob/master/NEWS

- id: glibc-2-34-atan2
  when: {libc.version: ">=2.34"}
  given: {libc.name: glibc}
  calls: ["*atan*", "arctan*"]
  strength: narrow
  effect: rounding
  why: atan2 and related functions have slow paths that round hard cases exactly before glibc 2.34, and none after.
  next: Run both sides in the same base image.
  source: https://github.com/bminor/glibc/commit/4e1a870b9a4c664c9bc79afd07276ab660abd73f

- id: glibc-2-41-core-math
  when: {libc.version: ">=2.41"}
  given: {libc.name: glibc}
  strength: narrow
  effect: rounding
  why: float32 tanh, erf, expm1, log1p and the inverse trigonometric functions are correctly rounded only from glibc 2.41.
  next: Run both sides in the same base image.
  source: https://github.com/bminor/glibc/blob/master/NEWS

- id: glibc-2-43-core-math
  when: {libc.version: ">=2.43"}
  given: {libc.name: glibc}
  strength: narrow
  effect: rounding
  why: float64 erf, erfc, lgamma, tgamma and the inverse hyperbolic functions are correctly rounded only from glibc 2.43.
  next: Run both sides in the same base image.
  source: https://github.com/bminor/glibc/blob/master/NEWS

- id: windows-default-integer
  when: {os.system: Windows, package.numpy: "<2.0"}
  strength: common
  effect: behaviour
  why: NumPy 1 on Windows defaults to 32-bit integers, which silently overflow where 64-bit ones do not.
  next: Pass dtype=np.int64 wherever integer arrays are made, or use numpy 2.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/2.0.0-notes.rst

- id: windows-long-double
  when: {os.system: Windows}
  given: {package.numpy: present}
  calls: [longdouble]
  strength: narrow
  effect: precision
  why: numpy.longdouble is plain float64 on Windows, and has 80 bits on other x86 systems.
  next: Compare np.finfo(np.longdouble) on the two sides.
  source: https://github.com/numpy/numpy/blob/main/doc/source/user/basics.types.rst

- id: local-time-zone
  changed: [os.timezone]
  calls: ["*time*", Timestamp, now, today]
  strength: narrow
  effect: behaviour
  why: Naive datetimes convert to and from timestamps in the local zone, which shifts every feature made from them.
  next: Set TZ=UTC on both sides.
  source: https://github.com/tensorflow/docs/pull/1783

- id: locale-text-encoding
  when: {os.locale: ["*.utf-8", "*.utf8"]}
  strength: narrow
  effect: behaviour
  why: The locale sets the default encoding of text, and only one side's is UTF-8.
  next: Set PYTHONUTF8=1 on both sides, or pass encoding to open().
  source: https://github.com/python/cpython/blob/main/Doc/library/locale.rst

