# What each probe is sensitive to. Probes are named without their "probe.", and `*` is anything.

# The distributions that provide each library. A change to one is a cause for all of its probes.
libraries:
  numpy: [numpy]
  scipy: [scipy]
  scikit-learn: [scikit-learn]
  pandas: [pandas]
  pillow: [pillow, pillow-simd]
  opencv: [opencv-python, opencv-python-headless, opencv-contrib-python, opencv-contrib-python-headless]
  xgboost: [xgboost, xgboost-cpu]
  lightgbm: [lightgbm]
  onnxruntime: [onnxruntime, onnxruntime-gpu]
  torch: [torch]
  jax: [jax, jaxlib]
  tensorflow: [tensorflow, tensorflow-cpu, tensorflow-gpu, tensorflow-macos]

# Whose probes call a library, and so can move with it.
callers:
  numpy: [scipy, scikit-learn, pandas]
  scipy: [scikit-learn]

# Words for the operations that a report mentions first. Others are named after their keys.
landmarks:
  matmul.float32: float32 matmul
  jpeg.decode: JPEG decoding
  minimize.l-bfgs-b: L-BFGS-B
  random.normal: normal sampling
  convolution.float32: float32 convolution
  resize.default: default resizing
  logistic_regression.binary: logistic regression
  kmeans.float64: k-means
  pca.tall: PCA
  sum.float32: float32 summation
  argsort.float64: argsort with ties
  read_csv: CSV parsing
  local_time: local time

# Other causes. A difference that no cause names can still explain a probe through graph.yaml.
#   keys:   the differences that can set it off
#   tells:  the probes that show it. If they are all equal, those keys count for less
#   moves:  the probes that can follow
#   shown_by: a fact that differs if it is at work
causes:
  - keys: [blas.threads, cpu.count, env.OMP_NUM_THREADS, "env.OPENBLAS_*NUM_THREADS",
      env.GOTO_NUM_THREADS, env.BLIS_NUM_THREADS, env.VECLIB_MAXIMUM_THREADS]
    shown_by: blas.threads
    tells: ["numpy.matmul.*", numpy.dot.float64, numpy.linalg.large, scipy.matmul]
    moves: &linear-algebra ["numpy.*matmul*", "numpy.*dot.*", "numpy.linalg.*", numpy.convolve,
      numpy.covariance, numpy.polyfit, numpy.random.multivariate, "scipy.*", "scikit-learn.*",
      pandas.corr]
  - keys: [cpu.count, cpu.physical_cores, env.OMP_NUM_THREADS, env.OMP_THREAD_LIMIT, env.MKL_NUM_THREADS]
    tells: [torch.sum.large]
    moves: ["torch.*"]
  - keys: [cpu.count, cpu.physical_cores, limits.cpu_quota, env.OMP_NUM_THREADS, env.OMP_THREAD_LIMIT,
      env.LOKY_MAX_CPU_COUNT]
    tells: ["scikit-learn.kmeans.*"]
    moves: [scikit-learn.gaussian_mixture, "scikit-learn.hist_boosting.*", "xgboost.*", "lightgbm.*"]
  - keys: [cpu.count, cpu.physical_cores]
    moves: ["onnxruntime.*", "jax.*", "tensorflow.*"]

  - keys: [blas.kernel, blas.vendor, env.OPENBLAS_CORETYPE, env.BLIS_ARCH_TYPE, env.FLEXIBLAS]
    tells: ["numpy.small_*", "numpy.matmul.*", scipy.small_matmul]
    moves: *linear-algebra
  - keys: [blas.version, "library.*blas*", "library.*lapack*", build.numpy.blas,
      "build.*blas*.conda", "build.*lapack*"]
    tells: ["numpy.small_*", scipy.small_matmul]
    moves: *linear-algebra
  # The copy that another wheel bundles is that wheel's alone.
  - keys: [build.scipy.blas]
    tells: [scipy.small_matmul]
    moves: ["scipy.*", "scikit-learn.*"]
  - keys: [env.MKL_CBWR, env.MKL_ENABLE_INSTRUCTIONS, env.MKL_DEBUG_CPU_TYPE]
    tells: [torch.matmul.float32, torch.matmul.float64, "torch.linalg.*"]
    moves: ["torch.*"]

  - keys: [cpu.arch, cpu.model, cpu.vendor, cpu.simd, cpu.features, os.system]
    tells: ["numpy.small_*", "numpy.exp.*", "numpy.log.*", "numpy.argsort.*", "python.libm.*",
      "torch.matmul.*", "torch.convolution.*", torch.sum.small, "onnxruntime.matmul.*"]
    moves: ["python.libm.*", "numpy.*", "scipy.*", "scikit-learn.*", "pandas.*", "pillow.*", "opencv.*",
      "xgboost.*", "lightgbm.*", "onnxruntime.*", "torch.*", "jax.*", "tensorflow.*"]
  - keys: ["env.NPY_*_CPU_FEATURES"]
    tells: ["numpy.exp.*", "numpy.log.*", "numpy.trigonometry.*", "numpy.tanh.*", "numpy.power.*",
      numpy.complex, "numpy.argsort.*", numpy.argpartition]
    moves: ["numpy.*", "scipy.*", "scikit-learn.*", "pandas.*"]
  - keys: [env.ATEN_CPU_CAPABILITY]
    tells: [torch.sum.small, "torch.*softmax", "torch.layer_norm.*", "torch.activation.*", torch.random.normal]
    moves: ["torch.*"]
  - keys: ["env.*_MAX_CPU_ISA", "env.*_DEFAULT_FPMATH_MODE"]
    tells: ["torch.convolution.*", torch.recurrent, "tensorflow.convolution.*", "tensorflow.matmul.*"]
    moves: ["torch.*", "tensorflow.*", "jax.*"]
  - keys: [env.TF_ENABLE_ONEDNN_OPTS, env.TF_DISABLE_MKL]
    tells: ["tensorflow.*"]
  - keys: [env.OPENCV_CPU_DISABLE, env.OPENCV_IPP]
    tells: ["opencv.*"]

  - keys: [env.GLIBC_TUNABLES, libc.name, libc.version, os.release, library.glibc]
    tells: ["python.libm.*"]
    moves: &libm-users [python.random, "numpy.*", "scipy.*", "scikit-learn.*", pandas.eval, "pandas.ewm.*",
      pandas.large_arithmetic, "xgboost.*", "lightgbm.*", "torch.*"]
  - keys: [env.LD_PRELOAD, env.DYLD_INSERT_LIBRARIES]
    tells: ["*.subnormals"]
    moves: ["python.libm.*", "numpy.*", "scipy.*", "scikit-learn.*", "pandas.*", "opencv.*", "torch.*"]
  - keys: [env.LD_LIBRARY_PATH, env.DYLD_LIBRARY_PATH]
    moves: *libm-users

  - keys: [python.version, python.implementation]
    tells: [python.sum, python.hypot, python.statistics, python.rounding, python.random]
    moves: [python.hash, "python.libm.*", python.time_zones, "scipy.*", "scikit-learn.*"]
  - keys: [python.version, python.implementation]
    tells: [python.hash]
  - keys: [env.PYTHONHASHSEED]
    tells: [python.hash]
  - keys: [env.TZ, os.timezone, env.TZDIR]
    tells: [python.local_time]
  - keys: [package.tzdata, package.pytz, library.tzdata, env.PYTHONTZPATH]
    tells: ["*.time_zones"]
  - keys: [os.release, os.system]
    moves: ["*.time_zones", python.local_time]

  - keys: [package.bottleneck]
    tells: ["pandas.variance.*", "pandas.sum.*"]
    moves: [pandas.quantile, pandas.skew]
  - keys: [package.numexpr]
    tells: [pandas.eval, pandas.large_arithmetic]
  - keys: ["library.*jpeg*", "env.JSIMD_*"]
    tells: ["*.jpeg.*"]

  - keys: [env.NVIDIA_TF32_OVERRIDE, env.TORCH_ALLOW_TF32_CUBLAS_OVERRIDE]
    tells: ["*-gpu.matmul.float32", "*-gpu.matmul.t*32", "*-gpu.convolution.float32"]
    moves: ["*-gpu.*"]
  - keys: [gpu.model, gpu.vendor, gpu.compute_capability, gpu.mig, cuda.runtime, rocm.runtime]
    tells: ["*-gpu.*"]
  - keys: [cuda.cublas]
    tells: ["*-gpu.matmul.*"]
    moves: ["*-gpu.*"]
  - keys: [cuda.cudnn]
    tells: ["*-gpu.convolution.*", "*-gpu.recurrent", "*-gpu.batch_norm"]
    moves: ["*-gpu.attention*"]
