# Where the jobs come from, and the pairs of environments that they run on.

docstrings: [numpy, scipy, sklearn, pandas, statsmodels, skimage, networkx]
galleries:
  sklearn: {sdist: scikit-learn==1.5.2, scripts: "examples/*/plot_*.py"}
  skimage: {sdist: scikit-image==0.24.0, scripts: "doc/examples/*/plot_*.py"}
  statsmodels: {sdist: statsmodels==0.14.5, scripts: "examples/python/*.py"}

# Docstrings are read from this environment, and each side of a pair is an edit of it.
reference:
  python: "3.11"
  cpus: 2
  package.imageio: "2.37.0"
  package.joblib: "1.4.2"
  package.lazy-loader: "0.4"
  package.networkx: "3.4.2"
  package.numpy: "2.2.6"
  package.packaging: "24.2"
  package.pandas: "2.2.3"
  package.patsy: "1.0.1"
  package.pillow: "11.1.0"
  package.python-dateutil: "2.9.0.post0"
  package.pytz: "2024.2"
  package.scikit-image: "0.25.2"
  package.scikit-learn: "1.6.1"
  package.scipy: "1.15.3"
  package.six: "1.17.0"
  package.statsmodels: "0.14.5"
  package.threadpoolctl: "3.5.0"
  package.tifffile: "2025.5.10"
  package.tzdata: "2024.2"
  env.LANG: C.UTF-8
  env.TZ: UTC
  env.PYTHONHASHSEED: "0"
  env.OPENBLAS_CORETYPE: Haswell
  # Idle threads sleep instead of spinning, which on a busy machine takes most of the time.
  env.OMP_WAIT_POLICY: PASSIVE
  env.OPENBLAS_THREAD_TIMEOUT: "4"

# These differ in every pair as well. Each case is checked to owe nothing to them.
bystanders:
  package.certifi: ["2024.8.30", "2025.6.15"]
  package.click: ["8.1.7", "8.2.1"]
  package.idna: ["3.7", "3.10"]
  package.joblib: ["1.4.2", "1.5.1"]
  package.packaging: ["24.2", "25.0"]
  package.pytz: ["2024.2", "2025.2"]
  package.tabulate: [null, "0.9.0"]
  package.threadpoolctl: ["3.5.0", "3.6.0"]
  package.tqdm: ["4.66.5", "4.67.1"]

# The findings that name a difference, where that is not just its own key.
keys:
  python: [python.version]
  cpus: [cpu.count]
  conda.libblas: [blas.vendor, "*.libblas", "*.libblas.*"]
  conda.scipy: [package.scipy, build.scipy.*, conda.scipy, conda.scipy.*]

# No other library here computes with these, so they are tried only on the jobs that name them. If
# that were wrong, the causes would fail their proof.
imported_by_name:
  package.scikit-learn: sklearn
  package.scikit-image: skimage

values:
  - &no-avx512 AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL
  - &no-avx2 AVX2 FMA3 AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL
  - &no-fma glibc.cpu.hwcaps=-AVX2,-FMA

# A list holds the values of A and B. A conda package takes the place of the wheel of its name.
# Each part has an upgrade, another machine, and another BLAS from conda.
pairs:
  fit:
    upgrade:
      python: ["3.11", "3.12"]
      package.numpy: ["1.26.4", "2.2.6"]
      package.scipy: ["1.13.1", "1.15.3"]
      package.scikit-learn: ["1.4.2", "1.6.1"]
      package.scikit-image: ["0.24.0", "0.25.2"]
      env.OPENBLAS_CORETYPE: [Haswell, Sandybridge]
      env.OMP_NUM_THREADS: [null, "1"]
      env.GLIBC_TUNABLES: [null, *no-fma]
    older-server:
      package.scipy: ["1.15.3", "1.14.1"]
      package.pandas: ["2.3.3", "2.2.3"]
      package.bottleneck: [null, "1.5.0"]
      env.OPENBLAS_CORETYPE: [Haswell, Nehalem]
      env.NPY_DISABLE_CPU_FEATURES: [*no-avx512, *no-avx2]
      env.GLIBC_TUNABLES: [null, *no-fma]
      env.OPENBLAS_NUM_THREADS: [null, "1"]
      env.TZ: [UTC, Asia/Tokyo]
    conda-blis:
      conda.numpy: "2.2.6"
      package.scipy: "1.15.2"
      conda.scipy: [null, "1.15.2"]
      conda.libblas: ["*=*openblas", "*=*blis"]
      package.scikit-learn: ["1.7.2", "1.6.1"]
      package.pandas: ["2.2.3", "2.3.3"]
      env.NPY_DISABLE_CPU_FEATURES: [*no-avx512, null]
      env.OMP_NUM_THREADS: ["2", "1"]
      env.TZ: [UTC, Australia/Sydney]
    new-image:
      python: ["3.11", "3.12"]
      package.numpy: ["2.0.2", "2.3.5"]
      package.scipy: ["1.14.1", "1.16.3"]
      package.scikit-learn: ["1.5.2", "1.6.1"]
      package.scikit-image: ["0.24.0", "0.25.2"]
      env.OPENBLAS_CORETYPE: [Sandybridge, Haswell]
      env.GLIBC_TUNABLES: [*no-fma, null]
      env.OMP_NUM_THREADS: ["1", null]
      env.TZ: [UTC, Europe/London]
    small-machine:
      package.scipy: ["1.15.3", "1.13.1"]
      package.pandas: ["2.2.3", "2.3.3"]
      package.bottleneck: ["1.5.0", null]
      env.OPENBLAS_CORETYPE: [SkylakeX, Nehalem]
      env.NPY_DISABLE_CPU_FEATURES: [null, *no-avx2]
      env.GLIBC_TUNABLES: [null, *no-fma]
      cpus: [2, 1]
      env.TZ: [America/New_York, UTC]
    conda-switch:
      conda.numpy: "2.2.6"
      conda.scipy: "1.15.2"
      conda.libblas: ["*=*blis", "*=*mkl"]
      package.scikit-learn: ["1.4.2", "1.7.2"]
      package.bottleneck: [null, "1.5.0"]
      env.NPY_DISABLE_CPU_FEATURES: [*no-avx512, null]
      env.GLIBC_TUNABLES: [*no-fma, null]
      env.OMP_NUM_THREADS: ["1", "2"]
  validation:
    downgrade:
      python: ["3.12", "3.11"]
      package.numpy: ["2.3.5", "2.0.2"]
      package.scipy: ["1.16.3", "1.15.3"]
      package.scikit-learn: ["1.7.2", "1.5.2"]
      package.networkx: ["3.4.2", "3.2.1"]
      env.OPENBLAS_CORETYPE: [SkylakeX, Haswell]
      env.NPY_DISABLE_CPU_FEATURES: [null, *no-avx512]
      env.TZ: [America/Chicago, UTC]
    newer-server:
      package.numpy: ["2.1.3", "2.2.6"]
      package.scikit-learn: ["1.5.2", "1.7.2"]
      package.bottleneck: ["1.5.0", null]
      env.OPENBLAS_CORETYPE: [Sandybridge, SkylakeX]
      env.NPY_DISABLE_CPU_FEATURES: [*no-avx2, null]
      env.GLIBC_TUNABLES: [*no-fma, null]
      cpus: [1, 2]
      env.TZ: [Europe/Berlin, UTC]
    conda-mkl:
      conda.numpy: "2.2.6"
      conda.scipy: "1.15.2"
      conda.libblas: ["*=*openblas", "*=*mkl"]
      package.scikit-learn: ["1.6.1", "1.4.2"]
      package.bottleneck: [null, "1.5.0"]
      env.NPY_DISABLE_CPU_FEATURES: [null, *no-avx512]
      env.GLIBC_TUNABLES: [null, *no-fma]
      env.OMP_NUM_THREADS: ["1", "2"]
  held-out:
    rollback:
      python: ["3.12", "3.11"]
      package.numpy: ["2.2.6", "1.26.4"]
      package.scipy: ["1.16.3", "1.14.1"]
      package.scikit-learn: ["1.6.1", "1.5.2"]
      package.scikit-image: ["0.25.2", "0.24.0"]
      env.OPENBLAS_CORETYPE: [Haswell, SkylakeX]
      env.GLIBC_TUNABLES: [null, *no-fma]
      env.OMP_NUM_THREADS: ["2", "1"]
      env.TZ: [Asia/Kolkata, UTC]
    laptop:
      package.scipy: ["1.16.3", "1.15.3"]
      package.pandas: ["2.3.3", "2.2.3"]
      package.bottleneck: [null, "1.5.0"]
      env.OPENBLAS_CORETYPE: [Nehalem, Haswell]
      env.NPY_DISABLE_CPU_FEATURES: [*no-avx2, *no-avx512]
      env.GLIBC_TUNABLES: [*no-fma, null]
      cpus: [1, 2]
      env.TZ: [UTC, America/Denver]
    conda-return:
      conda.numpy: "2.2.6"
      conda.scipy: "1.15.2"
      conda.libblas: ["*=*mkl", "*=*blis"]
      package.scikit-learn: ["1.6.1", "1.5.2"]
      package.pandas: ["2.2.3", "2.3.3"]
      env.NPY_DISABLE_CPU_FEATURES: [null, *no-avx512]
      env.GLIBC_TUNABLES: [null, *no-fma]
      env.OMP_NUM_THREADS: ["2", "1"]

# The jobs for `pin` come from these too. Its checks use CPUs that `pin` itself does not emulate.
pin:
  docstrings: ["torch/nn/modules/*.py", "torch/_torch_docs.py", "torch/linalg/*.py"]
  opencv: opencv-python-headless==4.11.0.86
  agreeing: [Skylake-Client, EPYC-Rome]
  within_tolerance: SandyBridge
  setup:
    env.OPENBLAS_CORETYPE: null
    package.filelock: "3.18.0"
    package.fsspec: "2025.5.1"
    package.jinja2: "3.1.6"
    package.markupsafe: "3.0.2"
    package.mpmath: "1.3.0"
    package.opencv-python-headless: "4.11.0.86"
    package.sympy: "1.14.0"
    package.torch: "2.13.0"
    package.typing-extensions: "4.14.0"
  # How many of each library's jobs are tried.
  screened: {numpy: 750, scipy: 80, sklearn: 60, torch: 400, cv2: 200}
  # A job is CPU-sensitive if it prints otherwise under these. OpenCV has little code for AVX-512.
  lesser:
    env.OPENBLAS_CORETYPE: Haswell
    env.NPY_DISABLE_CPU_FEATURES: *no-avx512
    env.ATEN_CPU_CAPABILITY: avx2
    env.ONEDNN_MAX_CPU_ISA: AVX2
    env.MKL_CBWR: COMPATIBLE
    env.OPENCV_CPU_DISABLE: AVX,FP16,AVX2,FMA3,AVX512F,AVX512-SKX
    env.OPENCV_IPP: sse42
