# The facts that `envdiff run` adds. The fields are those of facts.yaml.

input.*:
  prior: 0.9
  effect: behaviour
  category: inputs
  why: The two jobs were given other bytes under this name.
  next: Copy this input from one side to the other, and run again.
file.*:
  prior: 0.85
  effect: behaviour
  category: inputs
  why: The two jobs read other bytes from this file, or only one of them read it.
  next: Copy this file from one side to the other, and run again.
source.*:
  prior: 0.5
  effect: behaviour
  category: inputs
  why: The two jobs ran other code from this file of their own, comments and blank lines aside.
  next: Compare the two copies with `diff`, and run one of them on both sides.
runtime.network.*:
  prior: 0.85
  effect: behaviour
  category: inputs
  why: A connection from this line failed on one side, so the job may have fallen back on a default.
  next: Check the firewall, proxy and server that this line depends on.
code.*:
  prior: 0.75
  effect: behaviour
  why: The two jobs loaded other code of this package. It was edited, or is editable.
  next: Reinstall it from one wheel on both sides, or compare the two folders with `diff -r`.
worker.*:
  prior: 0.65
  effect: rounding
  why: Another process of the job had this setting or software, and the main process did not.
  next: Start the job's workers with one interpreter and one set of variables on both sides.
runtime.env.*:
  prior: 0.55
  effect: rounding
  why: The job set this variable after a numeric library had loaded. What loaded later follows it.
  next: Set it to one value on both sides, before the job starts.
config.*:
  prior: 0.85
  effect: behaviour
  category: inputs
  why: The two jobs were given other settings.
  next: Run both sides with one config file.
seed.*:
  prior: 0.85
  effect: behaviour
  category: inputs
  why: Another seed, or none, gives another stream of random numbers.
  next: Set one seed on both sides, before the first draw.
git.commit:
  prior: 0.62
  effect: behaviour
  category: inputs
  why: The two jobs ran from other commits, so their code may differ.
  next: Check out one commit on both sides.
git.changes:
  prior: 0.6
  effect: behaviour
  category: inputs
  why: The two checkouts have other uncommitted changes to tracked files.
  next: Compare `git diff HEAD` on the two sides.
git.dirty:
  prior: 0.5
  effect: behaviour
  category: inputs
  why: One checkout has uncommitted changes to tracked files.
  next: Commit or stash them, and run again.

runtime.flush_to_zero:
  prior: 0.7
  effect: rounding
  why: One process rounds subnormal numbers to zero, as a library built with -ffast-math can cause.
  next: Look for torch.set_flush_denormal, or for the import after which 5e-324 * 1 == 0.
runtime.blas.threads:
  prior: 0.6
  effect: rounding
  category: parallelism
  reaches: [blas]
  why: BLAS ended the job with another number of threads, and another split rounds differently.
  next: Set OMP_NUM_THREADS to one value on both sides, and look for threadpoolctl in the code.
runtime.blas.kernel:
  prior: 0.6
  effect: rounding
  category: hardware
  equality: text
  reaches: [blas]
  why: BLAS ran another family of kernels, with another order of sums.
  next: Set OPENBLAS_CORETYPE to a family that both processors support.

runtime.library.*:
  prior: 0.25
  effect: rounding
  why: The two processes loaded other copies of this library, or only one loaded it.
  next: Look for another copy in LD_PRELOAD, LD_LIBRARY_PATH or the environment's lib folder.
runtime.library.libm:
  prior: 0.3
  effect: rounding
  reaches: [libm]
  why: The two processes loaded other maths libraries, whose functions differ in the last bit.
  next: Run both sides on one base image.
runtime.library.jpeg:
  prior: 0.35
  effect: precision
  why: The two processes loaded other JPEG decoders, which may give other pixels.
  next: Install the image library from the same kind of package on both sides.
runtime.library.cu*: &gpu-library
  prior: 0.45
  effect: rounding
  reaches: [cuda]
  why: The two processes loaded other copies of this GPU library, or only one loaded it.
  next: Look for a copy in LD_LIBRARY_PATH that hides the one from the framework's wheels.
runtime.library.nccl: *gpu-library

runtime.torch.matmul_precision:
  prior: 0.8
  effect: precision
  reaches: [package.torch]
  why: Below "highest", torch may multiply float32 matrices in TF32 or bfloat16.
  next: Call torch.set_float32_matmul_precision("highest") on both sides.
runtime.torch.tf32_matmul:
  prior: 0.8
  effect: precision
  reaches: [package.torch]
  why: TF32 keeps 10 bits of each float32 factor in a matrix product, on Ampere and later GPUs.
  next: Set torch.backends.cuda.matmul.allow_tf32 to one value on both sides.
runtime.torch.tf32_cudnn:
  prior: 0.75
  effect: precision
  reaches: [package.torch]
  why: TF32 keeps 10 bits of each float32 factor in a convolution, on Ampere and later GPUs.
  next: Set torch.backends.cudnn.allow_tf32 to one value on both sides.
runtime.torch.*_reduction:
  prior: 0.62
  effect: precision
  needs: gpu
  reaches: [package.torch]
  why: One side lets 16-bit matrix products keep their partial sums in 16 bits.
  next: Set the allow_*_reduction switches of torch.backends.cuda alike on both sides.
runtime.torch.fp16_accumulation:
  prior: 0.62
  effect: precision
  needs: gpu
  reaches: [package.torch]
  why: One side lets float16 matrix products add up in float16 throughout.
  next: Set torch.backends.cuda.matmul.allow_fp16_accumulation alike on both sides.
runtime.torch.cudnn_rnn_precision:
  prior: 0.7
  effect: precision
  needs: gpu
  reaches: [package.torch]
  why: TF32 keeps 10 bits of each float32 factor in a recurrent layer, on Ampere and later GPUs.
  next: Set torch.backends.cudnn.rnn.fp32_precision to one value on both sides.
runtime.torch.deterministic:
  prior: 0.62
  effect: nondeterminism
  reaches: [package.torch]
  why: One side restricts torch to deterministic kernels, which are other kernels.
  next: Call torch.use_deterministic_algorithms(True) on both sides.
runtime.torch.cudnn_*:
  prior: 0.65
  effect: nondeterminism
  reaches: [package.torch]
  why: This switch decides which convolution algorithms cuDNN may pick, and whether by timing them.
  next: Set torch.backends.cudnn.benchmark = False and .deterministic = True on both sides.
runtime.torch.onednn_enabled:
  prior: 0.65
  effect: rounding
  reaches: [package.torch]
  why: With oneDNN off, torch runs other kernels for convolutions on the CPU.
  next: Set torch.backends.mkldnn.enabled to one value on both sides.
runtime.torch.onednn_*precision:
  prior: 0.7
  effect: precision
  reaches: [package.torch]
  why: oneDNN may multiply float32 matrices in lower precision, on a processor that has it.
  next: Call torch.set_float32_matmul_precision("highest") on both sides.
runtime.torch.*_attention:
  prior: 0.65
  effect: rounding
  reaches: [package.torch]
  why: The two sides allow other attention kernels, which add up in other orders.
  next: Choose one with torch.nn.attention.sdpa_kernel on both sides.
runtime.torch.threads:
  prior: 0.6
  effect: rounding
  category: parallelism
  reaches: [package.torch]
  why: torch splits reductions among its threads, and another split rounds differently.
  next: Call torch.set_num_threads with one value on both sides.
runtime.torch.cpu_capability:
  prior: 0.6
  effect: rounding
  category: hardware
  equality: text
  reaches: [package.torch]
  why: torch ran CPU kernels of another vector width, which add in another order.
  next: Set ATEN_CPU_CAPABILITY to a level that both processors have.
runtime.*.default_dtype:
  prior: 0.85
  effect: precision
  why: New tensors and weights get another floating-point type.
  next: Set one default type on both sides, before the model is built.

runtime.tensorflow.tf32:
  prior: 0.75
  effect: precision
  reaches: ["package.tensorflow*"]
  why: TF32 keeps 10 bits of each float32 factor, on Ampere and later GPUs.
  next: Call tf.config.experimental.enable_tensor_float_32_execution(False) on both sides.
runtime.tensorflow.deterministic:
  prior: 0.62
  effect: nondeterminism
  reaches: ["package.tensorflow*"]
  why: One side restricts TensorFlow to deterministic kernels, which are other kernels.
  next: Call tf.config.experimental.enable_op_determinism() on both sides.
runtime.tensorflow.threads:
  prior: 0.6
  effect: rounding
  category: parallelism
  reaches: ["package.tensorflow*"]
  why: TensorFlow splits an operation among its threads, and another split rounds differently.
  next: Call tf.config.threading.set_intra_op_parallelism_threads with one value on both sides.

runtime.jax.x64:
  prior: 0.85
  effect: precision
  reaches: [package.jax]
  why: Without x64, JAX computes in 32 bits even when it is given float64.
  next: Set JAX_ENABLE_X64 to one value on both sides.
runtime.jax.matmul_precision:
  prior: 0.75
  effect: precision
  reaches: [package.jax]
  why: It decides whether JAX may multiply float32 matrices in TF32 or bfloat16.
  next: Set JAX_DEFAULT_MATMUL_PRECISION=highest on both sides.
runtime.jax.prng: &jax-stream
  prior: 0.8
  effect: behaviour
  reaches: [package.jax]
  why: With another generator, JAX draws other numbers from the same key.
  next: Set jax_default_prng_impl and jax_threefry_partitionable alike on both sides.
runtime.jax.threefry_partitionable: *jax-stream
