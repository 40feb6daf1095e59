# The variables that hold libraries to one code path: `pin` tries them, and `bisect` stands in
# for a lesser CPU with them.

# `simd` is the level's name in cpu.simd. qemu can't emulate AVX-512.
targets:
  x86-64-v2: {simd: sse4, emulated: [Nehalem, Haswell, EPYC]}
  x86-64-v3: {simd: avx2, emulated: [Haswell, EPYC]}
  x86-64-v4: {simd: avx512, emulated: []}

# Likeliest first.
#   key        what a job is said to be sensitive to; env.VARIABLE if left out
#   loaded     words in the name of a module or library that reads the variable; none means any job
#   levels     the value for each SIMD level; a level that is left out needs none
#   pinned     the value for every level
#   sibling    by level, the value that other CPUs of that level would come to
#   tried      other values, for one round of the search each; `own` is the user's.
#              A switch without them follows the CPU.
#   separator  of a variable that also holds other settings, which are kept
#   outranked  variables that win over this one
switches:
  - variable: OPENBLAS_CORETYPE
    key: blas.kernel
    what: OpenBLAS's kernel
    loaded: [openblas]
    levels: {sse4: Nehalem, avx: Sandybridge, avx2: Haswell, avx512: SkylakeX}
    sibling: {sse4: Sandybridge, avx2: Zen}
    source: https://github.com/OpenMathLib/OpenBLAS/blob/develop/docs/runtime_variables.md

  # Every other branch is for Intel's CPUs only, and is ignored in silence on AMD's.
  - variable: MKL_CBWR
    key: blas.kernel
    what: MKL's code branch
    loaded: [mkl, torch]
    pinned: COMPATIBLE
    source: https://software.intel.com/content/www/us/en/develop/documentation/mkl-linux-developer-guide/top/obtaining-numerically-reproducible-results/specifying-code-branches.html

  - variable: ATEN_CPU_CAPABILITY
    key: cpu.simd
    what: torch's SIMD level
    loaded: [torch]
    levels: {sse4: default, avx: default, avx2: avx2}
    source: https://github.com/pytorch/pytorch/blob/main/aten/src/ATen/native/DispatchStub.cpp

  - variable: ONEDNN_MAX_CPU_ISA
    key: cpu.simd
    what: oneDNN's instruction set
    loaded: [torch, tensorflow, jaxlib, dnnl]
    levels: {sse4: SSE41, avx: AVX, avx2: AVX2, avx512: AVX512_CORE}
    source: https://github.com/uxlfoundation/oneDNN/blob/main/doc/performance/dispatcher_control.md

  - variable: TF_ENABLE_ONEDNN_OPTS
    key: cpu.simd
    what: TensorFlow's use of oneDNN
    loaded: [tensorflow]
    pinned: "0"
    sibling: {sse4: "1", avx2: "1", avx512: "1"}
    source: https://github.com/tensorflow/tensorflow/blob/master/tensorflow/core/util/port.cc

  - variable: XLA_FLAGS
    key: cpu.simd
    what: XLA's instruction set
    loaded: [jaxlib, tensorflow]
    separator: " "
    levels:
      sse4: --xla_cpu_max_isa=SSE4_2
      avx: --xla_cpu_max_isa=AVX
      avx2: --xla_cpu_max_isa=AVX2
      avx512: --xla_cpu_max_isa=AVX512
    source: https://github.com/tensorflow/tensorflow/blob/master/third_party/xla/xla/debug_options_flags.cc

  - variable: OPENCV_IPP
    key: cpu.simd
    what: OpenCV's use of Intel IPP
    loaded: [cv2]
    pinned: disabled
    source: https://github.com/opencv/opencv/blob/4.x/modules/core/src/system.cpp

  - variable: OPENCV_CPU_DISABLE
    key: cpu.simd
    what: OpenCV's SIMD level
    loaded: [cv2]
    levels:
      sse4: AVX,FP16,AVX2,FMA3,AVX512F,AVX512-SKX
      avx: AVX2,FMA3,AVX512F,AVX512-SKX
      avx2: AVX512F,AVX512-SKX
    source: https://github.com/opencv/opencv/blob/4.x/modules/core/src/system.cpp

  # Any other name leaves the features to be those of the machine.
  - variable: NUMBA_CPU_NAME
    key: cpu.simd
    what: the CPU that numba compiles for
    loaded: [numba]
    pinned: generic
    outranked: [NUMBA_CPU_FEATURES]
    source: https://github.com/numba/numba/blob/main/docs/source/reference/envvars.rst

  # numpy 2.4 renamed its features to X86_V3 and X86_V4. `pin` keeps those that the job's knows.
  - variable: NPY_DISABLE_CPU_FEATURES
    key: cpu.simd
    what: numpy's SIMD level
    loaded: [numpy]
    levels:
      sse4: AVX,F16C,FMA3,AVX2,X86_V3,AVX512F,AVX512CD,AVX512_KNL,AVX512_KNM,AVX512_SKX,X86_V4,AVX512_CLX,AVX512_CNL,AVX512_ICL,AVX512_SPR
      avx: FMA3,AVX2,X86_V3,AVX512F,AVX512CD,AVX512_KNL,AVX512_KNM,AVX512_SKX,X86_V4,AVX512_CLX,AVX512_CNL,AVX512_ICL,AVX512_SPR
      avx2: AVX512F,AVX512CD,AVX512_KNL,AVX512_KNM,AVX512_SKX,X86_V4,AVX512_CLX,AVX512_CNL,AVX512_ICL,AVX512_SPR
      avx512: AVX512_CLX,AVX512_CNL,AVX512_ICL,AVX512_SPR
    outranked: [NPY_ENABLE_CPU_FEATURES]
    source: https://github.com/numpy/numpy/blob/main/numpy/_core/src/common/npy_cpu_features.c

  # Older releases of glibc know the features as AVX2_Usable and the like, and all skip other names.
  - variable: GLIBC_TUNABLES
    key: runtime.library.libm
    what: libm's use of FMA
    separator: ":"
    levels:
      sse4: glibc.cpu.hwcaps=-AVX,-AVX2,-FMA,-FMA4,-AVX_Usable,-AVX2_Usable,-FMA_Usable,-FMA4_Usable
      avx: glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX2_Usable,-FMA_Usable,-FMA4_Usable
    source: https://github.com/bminor/glibc/blob/master/sysdeps/x86/cpu-tunables.c

  - variable: OMP_NUM_THREADS
    what: the number of BLAS and OpenMP threads
    loaded: [openblas, mkl, blis, gomp, iomp, libomp, numexpr, torch]
    pinned: "1"
    tried: &threads [own, "3"]
    outranked: [OPENBLAS_NUM_THREADS, GOTO_NUM_THREADS, MKL_NUM_THREADS, BLIS_NUM_THREADS, NUMEXPR_NUM_THREADS]

  - variable: TF_NUM_INTRAOP_THREADS
    what: TensorFlow's threads
    loaded: [tensorflow]
    pinned: "1"
    tried: *threads

  - variable: OPENCV_FOR_THREADS_NUM
    what: OpenCV's threads
    loaded: [cv2]
    pinned: "1"
    tried: *threads

  - variable: NUMBA_NUM_THREADS
    what: numba's threads
    loaded: [numba]
    pinned: "1"
    tried: *threads

  - variable: POLARS_MAX_THREADS
    what: polars's threads
    loaded: [polars]
    pinned: "1"
    tried: *threads

  - {variable: PYTHONHASHSEED, what: the order of sets, pinned: "0", tried: ["1", "2", "3", "4", "5"]}
  # The last zone needs no time zone database.
  - {variable: TZ, what: the time zone, pinned: UTC, tried: [own, Asia/Kathmandu, "NST3:30NDT"]}
  # Another language takes the place of C, where one is installed.
  - {variable: LC_ALL, what: the locale, pinned: C.UTF-8, tried: [own, C]}

# What their makers document for making one GPU repeat itself. `pin` names these, and tries none.
gpu:
  - setting: CUBLAS_WORKSPACE_CONFIG=:4096:8
    loaded: [cublas]
    source: https://github.com/pytorch/pytorch/blob/0feb65009431b727bf642ac706c8c93b0aa971cf/docs/source/cuda_environment_variables.rst
  - setting: torch.use_deterministic_algorithms(True); torch.backends.cudnn.benchmark = False
    loaded: [torch]
    source: https://github.com/pytorch/pytorch/blob/main/docs/source/notes/randomness.rst
  - setting: tf.config.experimental.enable_op_determinism()
    loaded: [tensorflow]
    source: https://github.com/NVIDIA/framework-reproducibility/blob/master/doc/d9m/tensorflow.md
  - setting: XLA_FLAGS=--xla_gpu_deterministic_ops=true
    loaded: [jaxlib]
    source: https://github.com/tensorflow/tensorflow/blob/master/third_party/xla/xla/debug_options_flags.cc
