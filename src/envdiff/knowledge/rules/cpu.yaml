# Instruction sets and architectures.

- id: cpu-simd-kernels
  changed: [cpu.simd]
  given: {package.numpy: present}
  strength: broad
  effect: rounding
  why: NumPy and its BLAS pick kernels for the CPU's instruction set, and wider vectors sum in another order.
  next: Cap both sides at one level with NPY_DISABLE_CPU_FEATURES and OPENBLAS_CORETYPE (or MKL_CBWR).
  source: https://github.com/numpy/numpy/blob/main/doc/source/reference/simd/index.rst

- id: cpu-avx512-svml
  when: {cpu.simd: avx512, package.numpy: ">=1.22"}
  given: {os.system: Linux}
  calls: ["exp*", "log*", power, "*sin*", "*cos*", "*tan*", cbrt]
  strength: common
  effect: rounding
  why: From 1.22, NumPy on Linux takes trigonometric and logarithmic functions from SVML, but only on AVX-512 CPUs.
  next: List the AVX-512 features from numpy.show_runtime() in NPY_DISABLE_CPU_FEATURES.
  source: https://github.com/numpy/numpy/blob/main/doc/source/release/1.22.0-notes.rst

- id: cpu-avx512-argsort
  when: {cpu.simd: avx512, package.numpy: ">=1.25"}
  calls: [argsort, sort_values]
  strength: common
  effect: behaviour
  why: From 1.25, NumPy has an argsort for AVX-512 CPUs that leaves equal values in another order.
  next: Pass kind="stable" to argsort and to pandas' sort_values.
  source: https://github.com/numpy/numpy/issues/24064

- id: cpu-fma-libm
  when: {cpu.simd: [sse2, sse4, avx]}
  given: {libc.name: glibc}
  strength: common
  effect: rounding
  why: glibc has variants of exp, log, pow and sin with fused multiply-add, which x86 CPUs below AVX2 do not run.
  next: Run both sides on CPUs with AVX2; in a virtual machine, pass the host's CPU features through.
  source: https://github.com/bminor/glibc/blob/master/NEWS

- id: cpu-arm-fused-multiply-add
  when: {cpu.arch: [arm64, ppc64le]}
  strength: broad
  effect: rounding
  why: Compilers fuse a*b+c into one rounding on Arm and POWER, which generic x86-64 builds cannot do.
  next: Compare on one architecture, or build with -ffp-contract=off.
  source: https://github.com/llvm/llvm-project/issues/91824

- id: cpu-float-to-integer-casts
  changed: [cpu.arch]
  given: {package.numpy: present}
  calls: [astype]
  strength: narrow
  effect: behaviour
  why: Casting NaN, negative or out-of-range floats to integers is undefined, and architectures give different values.
  next: Clip and replace NaN before astype; np.seterr(invalid="raise") finds such casts.
  source: https://github.com/numpy/numpy/issues/19881

- id: cpu-numba-target
  changed: [cpu.simd]
  given: {package.numba: present}
  strength: common
  effect: rounding
  why: Numba compiles for the CPU it runs on, so UMAP, neighbour graphs and other compiled code round differently.
  next: Set NUMBA_CPU_NAME=generic on both sides.
  source: https://github.com/scverse/scanpy/issues/2014
