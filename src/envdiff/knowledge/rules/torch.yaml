# PyTorch, torchvision and torchaudio.

- id: torch-tf32-matmul-default
  when: {package.torch: ">=1.7,<1.12", gpu.compute_capability: ">=8.0"}
  strength: broad
  effect: precision
  why: torch 1.7 to 1.11 multiply float32 matrices in TF32 on Ampere and later GPUs; other releases and GPUs use full float32.
  next: Set torch.backends.cuda.matmul.allow_tf32 = False on both sides.
  source: https://github.com/pytorch/pytorch/blob/main/docs/source/notes/cuda.md

- id: torch-1-4-align-corners
  when: {package.torch: ">=1.4"}
  calls: [grid_sample, affine_grid]
  strength: narrow
  effect: behaviour
  why: grid_sample and affine_grid default to align_corners=False from torch 1.4, and to True before, though the warning says 1.3.
  next: Pass align_corners explicitly.
  source: https://github.com/pytorch/pytorch/blob/v1.4.0/torch/nn/functional.py

- id: torch-1-6-multinomial
  when: {package.torch: ">=1.6"}
  calls: [multinomial, generate]
  strength: narrow
  effect: behaviour
  why: torch 1.6 changed how multinomial samples without replacement, so one seed gives other samples and generated text.
  next: Compare probabilities or greedy output instead of samples.
  source: https://github.com/huggingface/transformers/issues/6856

- id: torch-1-8-cuda-randperm
  when: {package.torch: "==1.8.*", cuda.runtime: "==11.1.*"}
  fault: true
  calls: [randperm]
  strength: narrow
  effect: behaviour
  why: torch 1.8's CUDA 11.1 build can return values from randperm on the GPU that are no permutation.
  next: Call randperm on the CPU, or move to torch 1.9.
  source: https://github.com/pytorch/pytorch/issues/57017

- id: torch-1-9-worker-numpy-seed
  when: {package.torch: ">=1.9"}
  calls: [DataLoader]
  strength: common
  effect: behaviour
  why: DataLoader seeds NumPy in each worker from torch 1.9; before, workers shared one state and repeated their augmentations.
  next: Seed NumPy yourself in a worker_init_fn.
  source: https://github.com/braindecode/braindecode/pull/317

- id: torch-1-10-shuffle-order
  when: {package.torch: ">=1.10"}
  calls: [DataLoader, RandomSampler]
  strength: common
  effect: behaviour
  why: torch 1.10 changed how RandomSampler keeps its generator, so a seeded DataLoader can shuffle into another order.
  next: Give the DataLoader its own seeded generator.
  source: https://github.com/pytorch/pytorch/pull/63026

- id: torch-2-zero-grad
  when: {package.torch: ">=2.0"}
  calls: [zero_grad]
  strength: narrow
  effect: behaviour
  why: zero_grad sets gradients to None from torch 2.0, so optimisers skip unused parameters that they stepped before.
  next: Pass set_to_none explicitly to zero_grad.
  source: https://github.com/pytorch/pytorch/issues/92656

- id: torch-2-sampled-tokens
  when: {package.torch: ">=2.0"}
  calls: [multinomial, generate]
  strength: common
  effect: behaviour
  why: Seeded sampling gives other tokens in torch 1.13 than in 2.0, so generated text differs with the same model and seed.
  next: Compare logits or greedy output instead of samples.
  source: https://github.com/OpenNMT/OpenNMT-py/pull/2418

- id: torch-2-1-masked-attention
  when: {package.torch: ">=2.1"}
  given: {gpu.count: ">=1"}
  calls: ["*attention*", "*Attention*", "Transformer*", transformers]
  strength: common
  effect: rounding
  why: Attention with a mask runs the memory-efficient GPU kernel from torch 2.1, and plain matmuls before.
  next: Force the math attention backend on both sides and compare again.
  source: https://github.com/pytorch/pytorch/issues/112577

- id: torch-2-1-strided-attention
  when: {package.torch: "==2.1.*"}
  given: {gpu.count: ">=1"}
  fault: true
  calls: ["*attention*", "*Attention*", "Transformer*", transformers]
  strength: narrow
  effect: behaviour
  why: torch 2.1's memory-efficient attention returns wrong values for non-contiguous keys and values with a mask.
  next: Call .contiguous() on query, key and value, or move to torch 2.2.
  source: https://github.com/pytorch/pytorch/issues/112577

- id: torch-2-5-math-attention-float32
  when: {package.torch: ">=2.5"}
  calls: ["*attention*", "*Attention*", "Transformer*", transformers]
  strength: narrow
  effect: precision
  why: The math attention backend computes half-precision inputs in float32 from torch 2.5, and in half precision before.
  next: Call torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True) on the newer side.
  source: https://github.com/pytorch/pytorch/pull/128922

- id: torch-2-5-0-cudnn-attention
  when: {package.torch: "==2.5.0", gpu.compute_capability: ">=9.0"}
  fault: true
  calls: ["*attention*", "*Attention*", "Transformer*", transformers]
  strength: common
  effect: behaviour
  why: torch 2.5.0 prefers cuDNN's attention on Hopper, which had bugs; 2.5.1 makes it opt-in.
  next: Move to torch 2.5.1, or call torch.backends.cuda.enable_cudnn_sdp(False).
  source: https://github.com/pytorch/pytorch/pull/138522

- id: torch-cudnn-attention-default
  when: {package.torch: ">=2.10", cuda.cudnn: ">=9.15.1", gpu.compute_capability: ">=9.0,<11.0"}
  calls: ["*attention*", "*Attention*", "Transformer*", transformers]
  strength: common
  effect: rounding
  why: Recent torch prefers cuDNN's attention to flash attention on Hopper and Blackwell, but only with cuDNN 9.15.1 or later.
  next: Call torch.backends.cuda.enable_cudnn_sdp(False) on both sides.
  source: https://github.com/huggingface/transformers/pull/48163

- id: torch-2-7-exponential-stream
  when: {package.torch: ">=2.7"}
  calls: [exponential_, multinomial, generate, Categorical]
  strength: common
  effect: behaviour
  why: torch 2.7 replaced the generator behind exponential_ and multinomial on the CPU, so one seed gives other samples.
  next: Compare probabilities instead of samples, or stay on one side of torch 2.7.
  source: https://github.com/pytorch/pytorch/issues/154031

- id: torch-multinomial-architecture
  changed: [cpu.arch]
  given: {package.torch: "<2.7"}
  calls: [multinomial, generate, Categorical]
  strength: narrow
  effect: behaviour
  why: Before 2.7, torch's CPU multinomial draws other samples from one seed on Arm than on x86.
  next: Sample with NumPy's Generator, or run both sides on one architecture.
  source: https://github.com/pytorch/pytorch/issues/148247

- id: torch-2-8-mps-linear
  when: {package.torch: "==2.8.0", gpu.vendor: apple}
  fault: true
  strength: narrow
  effect: behaviour
  why: On the MPS device, torch 2.8.0's linear returns wrong values when the weight is not contiguous.
  next: Call .contiguous() on the weight, or move to torch 2.9.
  source: https://github.com/pytorch/pytorch/pull/162779

- id: torch-2-12-arm-attention
  when: {package.torch: ">=2.12"}
  given: {cpu.arch: arm64}
  calls: ["*attention*", "*Attention*", "Transformer*", transformers]
  strength: narrow
  effect: rounding
  why: bfloat16 attention on Arm CPUs rounds differently in torch 2.11 and 2.12.
  next: Compare in float32, or stay on one side of torch 2.12.
  source: https://github.com/pytorch/pytorch/issues/183809

- id: torch-opt-einsum
  when: {package.opt-einsum: present}
  given: {package.torch: ">=1.13"}
  calls: [einsum]
  strength: narrow
  effect: rounding
  why: torch.einsum reorders a contraction of three or more tensors when opt_einsum is installed, and goes left to right otherwise.
  next: Set torch.backends.opt_einsum.enabled = False on both sides.
  source: https://github.com/pytorch/pytorch/blob/main/torch/backends/opt_einsum/__init__.py

- id: torchvision-0-7-random-transforms
  changed: [package.torchvision]
  step: minor
  given: {package.torchvision: "<0.8"}
  calls: ["Random*"]
  strength: common
  effect: behaviour
  why: torchvision 0.7 and 0.8 moved the random transforms from Python's generator to torch's, so a seed gives other augmentations.
  next: Seed both random and torch, and use one torchvision release on both sides.
  source: https://github.com/pytorch/vision/issues/2520

- id: torchvision-0-17-antialias
  when: {package.torchvision: ">=0.17"}
  calls: ["*Resize*", "resize*"]
  strength: common
  effect: precision
  why: Resizing a tensor antialiases by default from torchvision 0.17 and not before, so downscaled images differ visibly.
  next: Pass antialias explicitly to Resize and its relatives.
  source: https://github.com/pytorch/vision/pull/7949

- id: torchaudio-0-12-mp3
  when: {package.torchaudio: ">=0.12"}
  calls: [load]
  strength: common
  effect: precision
  why: torchaudio decodes MP3 with FFmpeg from 0.12 and with libmad before, which gives other samples and a longer signal.
  next: Decode the files to WAV once and give both sides those.
  source: https://github.com/pytorch/audio/issues/2652

- id: torchaudio-2-9-torchcodec
  when: {package.torchaudio: ">=2.9"}
  calls: [load]
  strength: common
  effect: precision
  why: From 2.9, torchaudio.load decodes with TorchCodec and ignores its normalize and backend arguments.
  next: Load audio with soundfile on both sides and compare again.
  source: https://docs.pytorch.org/audio/stable/generated/torchaudio.load.html

- id: torch-any-release
  changed: [package.torch]
  step: minor
  strength: narrow
  effect: rounding
  why: PyTorch promises no identical bits from one release to the next, on the CPU or the GPU.
  next: Pin one torch version, and one build of it, on both sides.
  source: https://github.com/pytorch/pytorch/blob/03b271e02d2820384239034580d7075c6c973434/docs/source/notes/numerical_accuracy.rst
