# JAX, XLA and Flax.

- id: jax-tf32
  when: {gpu.compute_capability: ">=8.0"}
  given: {package.jax: present}
  strength: broad
  effect: precision
  why: JAX multiplies float32 matrices in TF32 on Ampere and later GPUs, and in full float32 on older ones.
  next: Set JAX_DEFAULT_MATMUL_PRECISION=highest on both sides.
  source: https://github.com/jax-ml/jax/blob/main/jax/_src/lax/lax.py

- id: jax-any-release
  changed: [package.jax]
  strength: narrow
  effect: rounding
  why: JAX promises neither exact values nor the same random draws between releases, and its patch numbers are full releases too.
  next: Pin jax and jaxlib to the same versions on both sides.
  source: https://github.com/jax-ml/jax/blob/main/docs/api_compatibility.md

- id: jax-0-4-14-gamma
  when: {package.jax: ">=0.4.14"}
  calls: [gamma, beta, dirichlet, chisquare, t]
  strength: narrow
  effect: behaviour
  why: jax 0.4.14 changed the gamma sampler, so gamma, beta, Dirichlet, chi-square and t draws from one key differ.
  next: Stay on one side of jax 0.4.14, or compare distributions instead of draws.
  source: https://github.com/jax-ml/jax/blob/main/CHANGELOG.md

- id: jax-0-5-random-stream
  when: {package.jax: ">=0.5"}
  calls: [random, init]
  strength: broad
  effect: behaviour
  why: jax 0.5 made the partitionable Threefry generator the default, so the same key gives other random values.
  next: Set JAX_THREEFRY_PARTITIONABLE to the same value on both sides.
  source: https://github.com/jax-ml/jax/blob/main/CHANGELOG.md

- id: jaxlib-0-4-32-cpu-backend
  when: {package.jaxlib: ">=0.4.32"}
  strength: common
  effect: rounding
  why: jaxlib 0.4.32 replaced the CPU backend, so the two sides compile and schedule a CPU program differently.
  next: Try XLA_FLAGS=--xla_cpu_use_thunk_runtime=false on the newer side, or match jaxlib.
  source: https://github.com/jax-ml/jax/blob/main/CHANGELOG.md

- id: jaxlib-0-4-32-withdrawn
  when: {package.jaxlib: "==0.4.32"}
  fault: true
  strength: narrow
  effect: behaviour
  why: The withdrawn 0.4.32 release has an inaccurate float64 tanh on the CPU and corrupts data across TPU slices.
  next: Install jax and jaxlib 0.4.33 or later.
  source: https://github.com/jax-ml/jax/blob/main/CHANGELOG.md

# The source gives no versions. 0.4.24 is the first release that has a pass of this name.
- id: xla-fusion-on-capability-7
  when: {gpu.compute_capability: ">=7.0,<8.0"}
  given: {package.jax: ">=0.4.24"}
  strength: narrow
  effect: behaviour
  why: On Volta and Turing, XLA's custom kernel fusion pass is known to wreck the output of at least one large model.
  next: Add --xla_disable_hlo_passes=custom-kernel-fusion-rewriter to XLA_FLAGS.
  source: https://github.com/google-deepmind/alphafold3/blob/main/docs/known_issues.md

- id: xla-ptxas-12-on-hopper
  when: {package.nvidia-cuda-nvcc-cu12: "<12.6.85", gpu.compute_capability: ">=9.0"}
  fault: true
  strength: narrow
  effect: behaviour
  why: On Hopper and later, the ptxas of CUDA 12 before 12.6.3 has a bug that affects the code XLA generates.
  next: Install nvidia-cuda-nvcc-cu12 12.6.85 or later.
  source: https://github.com/openxla/xla/pull/19927

- id: xla-ptxas-before-11-1
  when: {cuda.toolkit: "<11.1"}
  given: {package.jaxlib: present}
  fault: true
  strength: narrow
  effect: behaviour
  why: XLA compiles with the toolkit's ptxas, which before CUDA 11.1 is known to miscompile its code.
  next: Put a ptxas from CUDA 11.1 or later first on PATH.
  source: https://github.com/google/flax/issues/2249

- id: flax-0-5-layer-dtype
  when: {package.flax: ">=0.5"}
  strength: narrow
  effect: precision
  why: From Flax 0.5 a layer takes its dtype from its inputs and parameters; before, it was always float32.
  next: Pass dtype explicitly to each layer.
  source: https://github.com/google/flax/blob/main/CHANGELOG.md
