# Which differences are one change. A key joins the likeliest differing key that it `follows`, in
# the first entry that has one. {name} is the second part of the key, and `step` is the least
# change in the leader that counts. Exact pins in a snapshot's metadata are followed too.

- {keys: ["build.*"], follows: ["package.{name}", "library.{name}"]}
- {keys: ["code.*"], follows: ["package.{name}"]}
- keys: ["code.*"]
  follows: ["build.{name}.variant", "build.{name}.conda", "build.{name}.commit", "build.{name}.digest",
    "build.{name}.wheel"]
- {keys: ["config.*.*"], follows: ["config.{name}"]}

# A platform has its own build of everything.
- keys: ["build.*.wheel", "build.*.digest", "build.*.conda", "build.*.blas"]
  follows: [os.system, cpu.arch, libc.name, python.implementation, python.free_threaded]
- {keys: ["build.*.wheel", "build.*.digest", "build.*.conda", library.python-abi], follows: [python.version], step: minor}
- {keys: [os.release, os.kernel, libc.name, libc.version, os.filesystem], follows: [os.system]}
- {keys: [os.release, libc.version], follows: [libc.name]}
- {keys: [libc.version], follows: [os.release]}

- keys: [blas.version, blas.kernel, "build.numpy.*", "build.scipy.blas", "library.*blas*", "library.*lapack*",
    "library.*blis*", "library.mkl*", package.mkl, package.mkl-service, "build.*blas*.conda",
    "build.*lapack*.conda", "library.*openmp*", "build.*openmp*.conda", package.intel-openmp, library.tbb]
  follows: [blas.vendor]
# conda's builds of BLAS each bring an OpenMP runtime.
- keys: [build.openmp-mutex.conda, library.openmp-mutex]
  follows: [blas.vendor, build.libopenblas.conda]
- keys: [library.libgomp, library.llvm-openmp, library.intel-openmp]
  follows: [build.openmp-mutex.conda]
- {keys: [blas.version, "build.*.blas"], follows: [library.libopenblas, library.mkl, library.blis]}
- {keys: [blas.vendor, blas.version], follows: [package.numpy], step: presence}
- {keys: [blas.version], follows: [package.numpy, build.numpy.conda, build.numpy.blas]}
- {keys: [library.libcblas, "library.liblapack*", "build.libcblas.*", "build.liblapack*"], follows: [library.libblas, build.libblas.conda]}
- keys: [blas.threads]
  follows: [env.OMP_NUM_THREADS, env.OPENBLAS_NUM_THREADS, env.OPENBLAS_DEFAULT_NUM_THREADS,
    env.GOTO_NUM_THREADS, env.MKL_NUM_THREADS, env.MKL_DYNAMIC, env.BLIS_NUM_THREADS,
    env.VECLIB_MAXIMUM_THREADS, cpu.count, cpu.physical_cores]
- {keys: [blas.threads], follows: [blas.vendor]}
- {keys: [blas.kernel], follows: [env.OPENBLAS_CORETYPE, env.MKL_CBWR, env.MKL_ENABLE_INSTRUCTIONS, cpu.model, cpu.simd]}
- {keys: [blas.kernel], follows: [blas.version]}

- {keys: ["build.*.wheel", "build.*.digest", "build.*.blas", "build.*.cuda", "build.*.variant"], follows: ["build.{name}.conda"]}
- {keys: ["build.*.wheel", "build.*.digest", "build.*.blas", "build.*.cuda", "build.*.commit"], follows: ["build.{name}.variant"]}
- {keys: ["build.*.digest", "build.*.blas"], follows: ["build.{name}.commit", "build.{name}.cuda", "build.{name}.wheel"]}

# What a job ended with follows from how it started, unless only the former differs.
- {keys: [runtime.blas.threads], follows: [blas.threads]}
- keys: [runtime.blas.threads, runtime.torch.threads]
  follows: [env.OMP_NUM_THREADS, env.MKL_NUM_THREADS, env.OPENBLAS_NUM_THREADS, cpu.count, blas.vendor]
- {keys: [runtime.blas.kernel], follows: [blas.kernel, env.OPENBLAS_CORETYPE, cpu.model, cpu.simd, blas.vendor, blas.version]}
- {keys: [runtime.torch.cpu_capability], follows: [env.ATEN_CPU_CAPABILITY, cpu.model, cpu.simd]}
- {keys: [runtime.torch.tf32_matmul, "runtime.torch.onednn_*precision"], follows: [runtime.torch.matmul_precision]}
- {keys: [runtime.torch.tf32_matmul, runtime.torch.matmul_precision], follows: [env.TORCH_ALLOW_TF32_CUBLAS_OVERRIDE]}
- {keys: [runtime.jax.x64], follows: [env.JAX_ENABLE_X64]}
- {keys: [runtime.jax.matmul_precision], follows: [env.JAX_DEFAULT_MATMUL_PRECISION]}
- {keys: [runtime.jax.prng], follows: [env.JAX_DEFAULT_PRNG_IMPL]}
- {keys: [runtime.jax.threefry_partitionable], follows: [env.JAX_THREEFRY_PARTITIONABLE, package.jax]}
- {keys: ["runtime.torch.*", "runtime.jax.*", "runtime.tensorflow.*"], follows: ["package.{name}"], step: presence}
- {keys: [runtime.flush_to_zero], follows: [env.LD_PRELOAD]}
- {keys: ["runtime.library.*blas*", runtime.library.blis, "runtime.library.mkl*", "runtime.library.*omp*"], follows: [blas.vendor, package.numpy, package.scipy, build.numpy.conda,
    build.libopenblas.conda]}
- {keys: ["runtime.library.cu*", runtime.library.nccl], follows: [cuda.runtime, package.torch, env.LD_LIBRARY_PATH]}
- {keys: [runtime.library.libm], follows: [libc.name, libc.version]}
- {keys: [runtime.library.jpeg], follows: [package.pillow, library.libjpeg-turbo, library.jpeg]}
- {keys: ["seed.*"], follows: [env.RANDOM_SEED, env.GLOBAL_SEED, env.PL_GLOBAL_SEED]}
- {keys: [git.changes], follows: [git.dirty]}

- {keys: [cpu.model, cpu.vendor, cpu.simd, cpu.features], follows: [cpu.arch]}
- {keys: [cpu.vendor, cpu.simd, cpu.features], follows: [cpu.model]}
- {keys: [cpu.features], follows: [cpu.simd]}
- {keys: [cpu.physical_cores, cpu.host_count, limits.cpuset], follows: [cpu.count]}
- {keys: [os.timezone], follows: [env.TZ]}
- {keys: [os.locale], follows: [env.LC_ALL, env.LC_NUMERIC, env.LANG]}
- {keys: [limits.open_files_hard], follows: [limits.open_files]}

- {keys: [gpu.count], follows: [env.CUDA_VISIBLE_DEVICES, env.HIP_VISIBLE_DEVICES, env.ROCR_VISIBLE_DEVICES]}
- {keys: [gpu.count, gpu.driver], follows: [gpu.model], step: presence}
- {keys: [gpu.vendor, gpu.compute_capability, gpu.memory], follows: [gpu.model]}
- {keys: [gpu.memory], follows: [gpu.mig]}
- {keys: [gpu.driver], follows: [gpu.vendor]}
- {keys: [cuda.driver], follows: [gpu.driver]}
- {keys: [tpu.count], follows: [tpu.model], step: presence}

# Packages that are released and installed together.
- keys: ["package.nvidia-cu*", "package.nvidia-nccl*", "package.nvidia-nvjitlink*", "package.nvidia-nvtx*",
    "package.nvidia-nvshmem*", package.cuda-toolkit, package.cuda-bindings, package.triton,
    "package.pytorch-triton*", package.torchvision, package.torchaudio, package.torchtext,
    library.libtorch, library.pytorch-cuda, library.pytorch-mutex, cuda.runtime, rocm.runtime]
  follows: [package.torch, build.torch.cuda, build.torch.variant]
- {keys: [package.jaxlib, "package.jax-cuda*", "package.jax-rocm*"], follows: [package.jax]}
- keys: [package.tensorflow-estimator, package.tensorboard, package.tf-keras, package.tensorflow-text,
    package.tensorflow-intel, package.tensorflow-macos, package.tensorflow-base]
  follows: [package.tensorflow]
- {keys: [package.llvmlite], follows: [package.numba]}
- {keys: [package.distributed, package.dask-expr], follows: [package.dask]}
- {keys: ["package.polars-runtime*"], follows: [package.polars]}
- {keys: [package.vllm-flash-attn], follows: [package.vllm]}
- {keys: [package.pytorch-lightning], follows: [package.lightning]}
- {keys: [package.mkl-service, package.intel-openmp], follows: [package.mkl]}
- {keys: [package.opencv-contrib-python, package.opencv-python-headless], follows: [package.opencv-python]}
- {keys: [package.pillow], follows: [package.pillow-simd], step: presence}
- {keys: [package.onnxruntime], follows: [package.onnxruntime-gpu], step: presence}
- {keys: [package.tensorflow-cpu, package.tensorflow-gpu], follows: [package.tensorflow], step: presence}

# A CUDA library is one thing, whatever its wheel is called this year.
- {keys: ["package.nvidia-cudnn*", library.cudnn], follows: [cuda.cudnn]}
- {keys: ["package.nvidia-cublas*", library.libcublas], follows: [cuda.cublas]}
- {keys: ["package.nvidia-nccl*", library.nccl], follows: [cuda.nccl]}
- {keys: [cuda.cudnn, cuda.cublas, cuda.nccl], follows: [cuda.runtime]}
- {keys: [cuda.cudnn, cuda.cublas, cuda.nccl], follows: [package.torch]}
- {keys: ["package.nvidia-cu*", "package.nvidia-nv*", library.cudatoolkit, "library.cuda-*", "library.libcu*"], follows: [cuda.runtime]}
- {keys: [cuda.runtime], follows: [package.tensorflow, package.jax]}
