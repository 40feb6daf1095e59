# Attention, quantisation and other fused kernels, most of which act just by being installed.

- id: flash-attn-installed
  when: {package.flash-attn: present}
  strength: common
  effect: precision
  why: Some models, ModernBERT among them, switch to FlashAttention when it is installed, and it rounds and masks in its own way.
  next: Load the model with attn_implementation="sdpa" on both sides.
  source: https://github.com/huggingface/transformers/issues/39747

- id: flash-attn-needs-ampere
  when: {gpu.compute_capability: ">=8.0"}
  given: {package.flash-attn: ">=2.0"}
  strength: common
  effect: precision
  why: FlashAttention 2 runs only on Ampere and later GPUs, so the older one computes attention with another kernel.
  next: Choose the same attention implementation explicitly on both sides.
  source: https://github.com/Dao-AILab/flash-attention/blob/main/README.md

- id: flash-attn-2-rewrite
  when: {package.flash-attn: ">=2.0"}
  strength: broad
  effect: rounding
  why: FlashAttention 2 is a complete rewrite of the kernels of version 1.
  next: Use the same major version of flash-attn on both sides.
  source: https://github.com/Dao-AILab/flash-attention/blob/main/README.md

- id: flash-attn-2-1-causal-mask
  when: {package.flash-attn: ">=2.1"}
  strength: common
  effect: behaviour
  why: When query and key lengths differ, as in decoding, the causal mask sits bottom right from flash-attn 2.1 and top left before.
  next: Use flash-attn 2.1 or later on both sides.
  source: https://github.com/Dao-AILab/flash-attention/blob/main/README.md

- id: xformers-installed
  when: {package.xformers: present}
  strength: common
  effect: rounding
  why: Models such as DINOv2 use xFormers' fused attention when it can be imported, and plain matmuls otherwise.
  next: Install xformers on both sides or on neither.
  source: https://github.com/facebookresearch/dinov2/blob/main/dinov2/layers/attention.py

- id: xformers-0-0-19-determinism
  when: {package.xformers: "<0.0.19"}
  strength: common
  effect: nondeterminism
  why: Before 0.0.19, xFormers' CUTLASS attention does not repeat exactly, and its backward pass is wrong with dropout.
  next: Use xformers 0.0.19 or later on both sides.
  source: https://github.com/facebookresearch/xformers/blob/main/CHANGELOG.md

- id: xformers-0-0-21-flash-2
  when: {package.xformers: ">=0.0.21"}
  strength: common
  effect: rounding
  why: xFormers' attention prefers FlashAttention 2 from 0.0.21, and ran other kernels before.
  next: Pass the same op to memory_efficient_attention on both sides.
  source: https://github.com/facebookresearch/xformers/blob/main/CHANGELOG.md

- id: xformers-0-0-29-flash-3
  when: {package.xformers: ">=0.0.29", gpu.compute_capability: "==9.0"}
  strength: common
  effect: rounding
  why: On Hopper, xFormers' attention prefers FlashAttention 3 from 0.0.29; other releases and GPUs run version 2.
  next: Pass the same op to memory_efficient_attention on both sides.
  source: https://github.com/facebookresearch/xformers/blob/main/CHANGELOG.md

- id: apex-installed
  when: {package.apex: present}
  calls: ["T5*", "StableDiffusion*"]
  strength: common
  effect: rounding
  why: T5 models, and so many diffusion text encoders, swap their layer norm for Apex's fused one when Apex is installed.
  next: Uninstall apex, or install it on both sides.
  source: https://github.com/huggingface/transformers/pull/14656

- id: mamba-kernels-installed
  when: {package.mamba-ssm: present, package.causal-conv1d: present}
  calls: ["*Mamba*"]
  strength: common
  effect: precision
  why: With both mamba-ssm and causal-conv1d, Mamba layers run fused kernels; the fallback without them loses precision over long inputs.
  next: Install mamba-ssm and causal-conv1d on both sides or on neither.
  source: https://github.com/huggingface/transformers/pull/38249

- id: linear-attention-kernels-installed
  when: {package.flash-linear-attention: present}
  strength: common
  effect: rounding
  why: Gated delta-net models run fused kernels when flash-linear-attention is installed, and a plain torch version otherwise.
  next: Install flash-linear-attention on both sides or on neither.
  source: https://github.com/unslothai/unsloth/pull/6850

- id: triton-volta-half-dot
  when: {package.triton: ">=2.2,<2.4", gpu.compute_capability: "==7.0"}
  fault: true
  strength: common
  effect: behaviour
  why: On Volta, float16 matmul kernels built by Triton 2.2 and 2.3 have returned zeros; 2.1 and newer GPUs are right.
  next: Run the kernel in float32, or try another Triton release.
  source: https://github.com/triton-lang/triton/issues/4037

- id: triton-3-3-old-tensor-cores
  when: {package.triton: ">=3.3"}
  given: {gpu.compute_capability: ">=7.0,<8.0"}
  strength: common
  effect: rounding
  why: From 3.3, Triton multiplies matrices without tensor cores on GPUs before Ampere, which sums them in another way.
  next: Stay on one side of triton 3.3.
  source: https://github.com/triton-lang/triton-windows/issues/28

- id: bitsandbytes-0-40-single-row
  when: {package.bitsandbytes: ">=0.40"}
  strength: common
  effect: rounding
  why: From 0.40, bitsandbytes runs 4-bit layers with a separate kernel when the batch holds one row, as in decoding.
  next: Use the same bitsandbytes release on both sides.
  source: https://github.com/bitsandbytes-foundation/bitsandbytes/blob/main/CHANGELOG.md

- id: bitsandbytes-0-41-compute-dtype
  when: {package.bitsandbytes: ">=0.41"}
  strength: common
  effect: precision
  why: bitsandbytes 0.41 changed the default compute dtype of 4-bit layers to follow a float32 or bfloat16 input.
  next: Set bnb_4bit_compute_dtype explicitly.
  source: https://github.com/bitsandbytes-foundation/bitsandbytes/blob/main/CHANGELOG.md

- id: bitsandbytes-0-44-optimiser-blocks
  when: {package.bitsandbytes: ">=0.44"}
  strength: common
  effect: precision
  why: 8-bit optimisers quantise their state in blocks of 256 from bitsandbytes 0.44, and of 2,048 before.
  next: Compare with a 32-bit optimiser, or stay on one side of 0.44.
  source: https://github.com/bitsandbytes-foundation/bitsandbytes/blob/main/CHANGELOG.md

- id: bitsandbytes-0-45-int8
  when: {package.bitsandbytes: ">=0.45"}
  strength: common
  effect: precision
  why: bitsandbytes 0.45 rebuilt the LLM.int8() kernels, so 8-bit models run other code on each side.
  next: Stay on one side of bitsandbytes 0.45.
  source: https://github.com/bitsandbytes-foundation/bitsandbytes/blob/main/CHANGELOG.md
