# NumPy's own releases. Its bundled BLAS is in blas.yaml, and its CPU dispatch in cpu.yaml.

- id: numpy-1-17-pocketfft
  when: {package.numpy: ">=1.17"}
  calls: [fft]
  strength: common
  effect: rounding
  why: numpy.fft runs on pocketfft from NumPy 1.17 and on FFTPACK before, and the two round differently.
  next: Run both sides on one side of numpy 1.17.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/1.17.0-notes.rst

- id: numpy-1-17-float32-exp-log
  when: {package.numpy: ">=1.17"}
  given: {cpu.simd: [avx2, avx512]}
  calls: [exp, log]
  strength: common
  effect: rounding
  why: From NumPy 1.17, float32 exp and log have AVX2 and AVX-512 kernels that may be up to 4 ULP off.
  next: Compute exp and log in float64, or run both sides on one side of numpy 1.17.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/1.17.0-notes.rst

- id: numpy-1-19-seed-spawning
  when: {package.numpy: ">=1.19"}
  calls: [spawn, jumped, dirichlet]
  strength: narrow
  effect: behaviour
  why: Spawned SeedSequences, jumped MT19937 and small-alpha dirichlet give other streams on either side of NumPy 1.19.
  next: Print the first draws of each spawned generator on both sides.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/1.19.0-notes.rst

- id: numpy-1-21-generator-streams
  when: {package.numpy: ">=1.21"}
  calls: [rayleigh, geometric]
  strength: narrow
  effect: behaviour
  why: Generator.rayleigh and Generator.geometric draw other values from one seed on either side of NumPy 1.21.
  next: Draw these from RandomState, whose streams are frozen.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/1.21.0-notes.rst

- id: numpy-1-22-float32-draws
  when: {package.numpy: ">=1.22"}
  calls: [Generator]
  strength: narrow
  effect: behaviour
  why: Generator's float32 uniform, normal, exponential and gamma draws differ on either side of NumPy 1.22.
  next: Draw in float64 and cast to float32 afterwards.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/1.22.0-notes.rst

- id: numpy-1-23-svml-exp-log
  when: {package.numpy: ">=1.23"}
  given: {cpu.simd: avx512, os.system: Linux}
  calls: [exp, log]
  strength: common
  effect: rounding
  why: On AVX-512 Linux, float64 exp and log come from SVML from NumPy 1.23, and from other kernels before.
  next: Run both sides on one side of numpy 1.23.
  source: https://github.com/numpy/numpy/blob/main/doc/changelog/1.23.0-changelog.rst

- id: numpy-1-24-svml-power
  when: {package.numpy: ">=1.24"}
  given: {cpu.simd: avx512, os.system: Linux}
  calls: [power, arctan2]
  strength: common
  effect: rounding
  why: On AVX-512 Linux, power and arctan2 come from SVML from NumPy 1.24, and from libm before.
  next: Run both sides on one side of numpy 1.24.
  source: https://github.com/numpy/numpy/blob/main/doc/changelog/1.24.0-changelog.rst

- id: numpy-1-25-svml-sin-cos
  when: {package.numpy: ">=1.22,<1.25"}
  given: {cpu.simd: avx512, os.system: Linux}
  calls: [sin, cos]
  strength: common
  effect: rounding
  why: On AVX-512 Linux, only NumPy 1.22 to 1.24 take float64 sin and cos from SVML, which is up to 4 ULP off.
  next: Run both sides on numpy 1.25 or later.
  source: https://github.com/numba/numba/pull/10572

- id: numpy-2-promotion
  when: {package.numpy: ">=2.0"}
  strength: common
  effect: precision
  why: NumPy 1 and 2 promote scalars by different rules, so mixed arithmetic runs in another precision or overflows.
  next: Run both sides on one side of numpy 2.0, or cast scalars explicitly.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/2.0.0-notes.rst

- id: numpy-2-fft-precision
  when: {package.numpy: ">=2.0"}
  calls: [fft]
  strength: narrow
  effect: precision
  why: numpy.fft transforms float32 input in single precision in NumPy 2, and in double precision in NumPy 1.
  next: Cast the input to float64 before the transform.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/2.0.0-notes.rst

- id: numpy-2-sort-ties
  when: {package.numpy: ">=2.0"}
  calls: [argsort, argpartition, sort_values]
  strength: common
  effect: behaviour
  why: argsort and argpartition use other algorithms in NumPy 1 and 2, so equal values come out in another order.
  next: Pass kind="stable" to argsort and to pandas' sort_values.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/2.0.0-notes.rst

- id: numpy-2-lstsq-rcond
  when: {package.numpy: ">=2.0"}
  calls: [lstsq]
  strength: narrow
  effect: behaviour
  why: lstsq cuts off small singular values at another default threshold in NumPy 1 and 2.
  next: Pass rcond to numpy.linalg.lstsq.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/2.0.0-notes.rst

- id: numpy-2-svml-accuracy
  when: {package.numpy: ">=2.0"}
  given: {cpu.simd: avx512, os.system: Linux}
  calls: ["exp*", "log*", power, "*sin*", "*cos*", "*tan*", cbrt]
  strength: common
  effect: rounding
  why: On AVX-512 Linux, NumPy 2 uses SVML's high-accuracy float64 functions, and NumPy 1 does not.
  next: Run both sides on one side of numpy 2.0.
  source: https://github.com/numpy/numpy/blob/main/doc/changelog/2.0.0-changelog.rst

- id: numpy-2-3-buffered-sums
  when: {package.numpy: ">=2.3"}
  calls: ["*sum", "*mean", "*std", "*var", average]
  strength: common
  effect: rounding
  why: Buffered reductions such as sum are cut into other chunks on either side of NumPy 2.3, which moves their last bits.
  next: Run both sides on one side of numpy 2.3.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/2.3.0-notes.rst

- id: numpy-2-3-0-matmul-out
  when: {package.numpy: "==2.3.0"}
  fault: true
  calls: [matmul]
  strength: narrow
  effect: behaviour
  why: NumPy 2.3.0 returns garbage from matmul when the output is Fortran-ordered or not contiguous.
  next: Use numpy 2.3.1 or later.
  source: https://github.com/numpy/numpy/issues/29164

- id: numpy-2-5-binomial
  when: {package.numpy: ">=2.5"}
  calls: [binomial, multinomial]
  strength: narrow
  effect: behaviour
  why: Generator.binomial and Generator.multinomial may draw other values from one seed on either side of NumPy 2.5.
  next: Draw these from RandomState, whose streams are frozen.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/2.5.0-notes.rst

- id: numpy-elision-python-3-14
  when: {package.numpy: "<2.3", python.version: ">=3.14"}
  fault: true
  strength: broad
  effect: behaviour
  why: On Python 3.14, NumPy before 2.3 takes large named arrays for temporaries and silently overwrites them.
  next: Use numpy 2.3 or later on Python 3.14.
  source: https://github.com/numpy/numpy/issues/30435

- id: numpy-mkl-fft
  when: {package.mkl-fft: present}
  given: {package.numpy: present}
  calls: [fft]
  strength: common
  effect: precision
  why: Anaconda's NumPy hands numpy.fft to mkl_fft, which has its own kernels and keeps float32 input in single precision.
  next: Install mkl_fft on both sides or on neither.
  source: https://github.com/numpy/numpy/issues/11241
