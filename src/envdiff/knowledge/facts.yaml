# What a change in each fact usually does. A key may hold `*`; the longest match wins.
#
#   prior, effect, category, why, next, source, reaches, needs, likelier_with: as for variables and roles
#   patch:       the prior where only the third number of a version differs
#   equality:    how two values are compared (ranking/equality.py); exact if it is left out
#   settled_by:  facts that show what this one led to. If they are all equal, it counts for less

python.version:
  prior: 0.48
  patch: 0.09
  effect: rounding
  equality: version-prefix
  reaches: [python]
  why: Another Python has its own float built-ins and hashes, and its own build of every compiled package.
  next: Run both sides on one Python version.
python.implementation:
  prior: 0.6
  effect: rounding
  equality: text
  reaches: [python]
  why: Another interpreter has its own maths, hashes and builds of compiled packages.
  next: Run both sides on one interpreter.
python.free_threaded:
  prior: 0.3
  effect: nondeterminism
  category: parallelism
  reaches: [python]
  why: Without the GIL, threads interleave in more ways, and packages come from other builds.
  next: Run both sides on one build of Python.

os.system:
  prior: 0.62
  effect: rounding
  equality: text
  reaches: [libm]
  why: Each system has its own maths library, compilers, codecs and C++ random distributions.
  next: Run both sides in one Linux container, or compare within a tolerance.
os.release:
  prior: 0.26
  effect: rounding
  equality: words
  reaches: [libm]
  settled_by: [libc.version]
  why: Another release of the system brings another maths library and other codecs.
  next: Run both sides on one base image.
os.kernel:
  prior: 0.02
  effect: none
  equality: words
  why: The kernel does no arithmetic for the job.
os.locale:
  prior: 0.2
  effect: behaviour
  equality: locale
  reaches: [python]
  why: The locale sets the decimal mark, sort order and default encoding of code that asks for it.
  next: Set LC_ALL=C.UTF-8 on both sides.
os.timezone:
  prior: 0.52
  effect: behaviour
  reaches: [python]
  why: Code that turns timestamps into local dates, or the reverse, shifts by whole hours.
  next: Set TZ=UTC on both sides.
os.container:
  prior: 0.02
  effect: none
  why: A container changes no arithmetic by itself; its limits and libraries are compared apart.
os.filesystem:
  prior: 0.09
  effect: behaviour
  category: inputs
  why: File systems list a folder in different orders, which reorders data that is not sorted.
  next: Sort the result of every os.listdir and glob.
libc.name:
  prior: 0.6
  effect: rounding
  equality: text
  reaches: [libm]
  why: Each C library has its own exp, log, pow and sin, which differ in the last bit.
  next: Run both sides on one base image.
libc.version:
  prior: 0.46
  effect: rounding
  equality: version-prefix
  reaches: [libm]
  why: Releases of the C library replace maths functions, which changes their last bit.
  next: Run both sides on one base image.
compiler.*:
  prior: 0.12
  patch: 0.05
  effect: rounding
  equality: version-prefix
  reaches: [package.torch, package.triton, package.deepspeed, package.pytensor, package.cython]
  why: The system's compiler builds whatever is compiled at run time, as by torch.compile.
  next: If the job compiles code, use one compiler version on both sides.

cpu.arch:
  prior: 0.72
  effect: rounding
  category: hardware
  equality: architecture
  reaches: [cpu]
  why: Another architecture has other vector widths, fused multiply-add and long doubles.
  next: Run both sides on one architecture, or compare within a tolerance.
cpu.model:
  prior: 0.58
  effect: rounding
  category: hardware
  equality: cpu-model
  reaches: [cpu]
  settled_by: [cpu.features, cpu.vendor]
  why: Libraries pick their kernels and block sizes by processor, and those round differently.
  next: Pin OPENBLAS_CORETYPE, MKL_CBWR and ATEN_CPU_CAPABILITY to a level that both have.
cpu.vendor:
  prior: 0.4
  effect: rounding
  category: hardware
  equality: text
  reaches: [cpu]
  why: Libraries pick their kernels by vendor, and approximate instructions differ between vendors.
  next: Run both sides on one kind of processor.
cpu.simd:
  prior: 0.62
  effect: rounding
  category: hardware
  equality: text
  reaches: [cpu]
  why: Wider vectors add in another order, and select other code for exp, log and sorting.
  next: Pin OPENBLAS_CORETYPE, MKL_CBWR and ATEN_CPU_CAPABILITY to a level that both have.
cpu.features:
  prior: 0.4
  effect: rounding
  category: hardware
  reaches: [cpu]
  why: Libraries use extra instructions where they find them, some of them in lower precision.
  next: Cap the instruction set on the newer side, as with ONEDNN_MAX_CPU_ISA.
cpu.count:
  prior: 0.55
  effect: rounding
  category: parallelism
  reaches: [blas, openmp]
  settled_by: [blas.threads]
  why: Libraries start a thread for each usable core, and another split of a sum rounds differently.
  next: Set OMP_NUM_THREADS to one value on both sides.
cpu.physical_cores:
  prior: 0.3
  effect: rounding
  category: parallelism
  reaches: [mkl, package.torch, package.lightgbm, package.scikit-learn]
  why: MKL, torch and LightGBM start a thread for each physical core.
  next: Set OMP_NUM_THREADS to one value on both sides.
cpu.host_count:
  prior: 0.14
  effect: rounding
  category: parallelism
  why: os.cpu_count() reports the whole host, and some code sizes its pools or chunks by it.
  next: Give every pool an explicit size.

gpu.model:
  prior: 0.62
  effect: rounding
  category: hardware
  equality: gpu-model
  reaches: [gpu]
  why: Kernels and seeded random values depend on the card and its number of multiprocessors.
  next: Run both sides on one GPU model, or compare within a tolerance.
gpu.vendor:
  prior: 0.7
  effect: precision
  category: hardware
  equality: text
  reaches: [gpu]
  why: Each vendor has its own kernels and its own low-precision arithmetic.
  next: Compare within a tolerance; no setting gives the same bits.
gpu.compute_capability:
  prior: 0.62
  effect: precision
  category: hardware
  equality: version
  reaches: [gpu]
  why: Each GPU generation gets other kernels, and offers other low-precision formats.
  next: Run both sides on one GPU generation, or compare within a tolerance.
gpu.count:
  prior: 0.54
  effect: rounding
  category: parallelism
  reaches: [gpu]
  why: A job that uses every GPU splits its batches and sums its gradients differently.
  next: Show both sides as many GPUs, with CUDA_VISIBLE_DEVICES.
gpu.memory:
  prior: 0.2
  effect: resources
  category: hardware
  equality: memory
  reaches: [gpu]
  why: Memory sets automatic batch sizes, and which convolution algorithms have room to run.
  next: Fix the batch size and the workspace limits.
gpu.mig:
  prior: 0.55
  effect: rounding
  category: hardware
  reaches: [gpu]
  why: A MIG slice has fewer multiprocessors, on which kernels and seeded random values depend.
  next: Run both sides on one MIG profile.
gpu.driver:
  prior: 0.46
  patch: 0.36
  effect: rounding
  equality: version-prefix
  reaches: [gpu]
  likelier_with: gpu
  why: The driver compiles any kernel that ships without machine code for this card.
  next: Try one driver on both sides, once the libraries above it match.
gpu.status:
  prior: 0.7
  effect: precision
  category: hardware
  reaches: [gpu]
  why: The GPU driver does not start on one side, where a job may fall back to the CPU unnoticed.
  next: Run nvidia-smi there, and reload the driver or reboot.
tpu.*:
  prior: 0.62
  effect: precision
  category: hardware
  reaches: [tpu]
  why: TPUs multiply in bfloat16 by default, and each generation and count splits the work its own way.
  next: Set JAX_DEFAULT_MATMUL_PRECISION=highest on both sides.

cuda.runtime:
  prior: 0.58
  patch: 0.5
  effect: rounding
  equality: version-prefix
  reaches: [cuda]
  likelier_with: gpu
  why: Another CUDA build brings another compiler and other cuBLAS kernels.
  next: Install the framework's build for one CUDA version on both sides.
cuda.toolkit:
  prior: 0.5
  effect: rounding
  equality: version-prefix
  reaches: [cuda]
  settled_by: [cuda.runtime]
  why: The system's toolkit compiles extensions and JIT kernels; wheels bring their own libraries.
  next: If the job builds CUDA code, point CUDA_HOME at one version on both sides.
cuda.driver:
  prior: 0.15
  effect: rounding
  equality: version-prefix
  reaches: [cuda]
  why: This is the newest CUDA that the driver supports, not the one that the job runs.
  next: Compare gpu.driver and cuda.runtime.
cuda.cudnn:
  prior: 0.58
  patch: 0.48
  effect: rounding
  equality: version-prefix
  reaches: [cuda]
  likelier_with: gpu
  why: cuDNN picks the algorithms for convolution and attention, and each release picks anew.
  next: Install one cuDNN version on both sides.
cuda.cublas:
  prior: 0.58
  patch: 0.48
  effect: rounding
  equality: version-prefix
  reaches: [cuda]
  likelier_with: gpu
  why: cuBLAS picks the kernels for matrix products, and promises the same bits only within a release.
  next: Install one cuBLAS version on both sides.
cuda.nccl:
  prior: 0.48
  patch: 0.38
  effect: rounding
  category: parallelism
  equality: version-prefix
  reaches: [cuda]
  likelier_with: gpu
  why: NCCL sets the order in which values from several GPUs are summed.
  next: Install one NCCL version on both sides, and pin NCCL_ALGO.
rocm.runtime:
  prior: 0.58
  patch: 0.45
  effect: rounding
  equality: version-prefix
  reaches: [rocm]
  likelier_with: gpu
  why: Another ROCm build brings another compiler and other BLAS kernels.
  next: Install the framework's build for one ROCm version on both sides.

blas.vendor:
  prior: 0.72
  effect: rounding
  equality: text
  reaches: [blas]
  why: Each BLAS blocks and orders a matrix product in its own way.
  next: Install one BLAS on both sides; in conda, pin the build of libblas.
blas.version:
  prior: 0.57
  effect: rounding
  equality: version-prefix
  reaches: [blas]
  why: BLAS releases retune their kernels, which changes the order of sums.
  next: Install one BLAS version on both sides; a numpy wheel brings its own.
blas.threads:
  prior: 0.62
  effect: rounding
  category: parallelism
  reaches: [blas]
  why: BLAS splits a product among its threads, and another split rounds differently.
  next: Set OMP_NUM_THREADS to one value on both sides.
blas.kernel:
  prior: 0.72
  effect: rounding
  category: hardware
  equality: text
  reaches: [blas]
  why: BLAS runs another family of kernels, with another order of sums.
  next: Set OPENBLAS_CORETYPE to a family that both processors support.

limits.memory:
  prior: 0.06
  effect: resources
  category: hardware
  equality: memory
  why: Memory decides whether a job fits, and matters to results only if chunk sizes follow it.
limits.swap:
  prior: 0.02
  effect: resources
  category: hardware
  equality: memory
  why: Swap changes speed under memory pressure, not results.
limits.shm:
  prior: 0.05
  effect: resources
  category: hardware
  equality: memory
  why: Too little shared memory crashes data loaders; it does not change their numbers.
limits.cpu_quota:
  prior: 0.3
  effect: rounding
  category: parallelism
  reaches: [package.joblib, package.scikit-learn, package.xgboost, package.polars, package.dask]
  why: joblib, XGBoost and polars size their thread pools by the CPU quota.
  next: Set the thread count explicitly on both sides.
limits.cpuset:
  prior: 0.05
  effect: resources
  category: parallelism
  why: The cpuset matters through cpu.count, which is compared apart.
# These two are derived from the size of memory, and drift with it.
limits.processes*: &memory-sized
  prior: 0.02
  effect: resources
  category: hardware
  equality: memory
  why: This limit can stop a job, but does not change its numbers.
limits.locked_memory*: *memory-sized
limits.*:
  prior: 0.02
  effect: resources
  category: hardware
  why: This limit can slow or stop a job, but does not change its numbers.

# For what the catalogue and the lists of variables don't know.
package.*:
  prior: 0.13
  effect: behaviour
  equality: version
  why: "{name} is not in the catalogue, so it may compute something."
build.*.commit:
  prior: 0.2
  effect: behaviour
  equality: commit
  why: Another commit is other code.
library.*:
  prior: 0.13
  effect: behaviour
  equality: version-prefix
  why: "{name} is not in the catalogue, so it may compute something."
resolved.*:
  prior: 0.3
  effect: rounding
  why: The variable gives other libraries.
env.*:
  prior: 0.52
  effect: behaviour
  why: envdiff does not know this variable, but someone thought it worth recording.
"*":
  prior: 0.2
  effect: behaviour
  why: envdiff knows nothing of this fact.
  next: Make it the same on both sides, and run again.
