# Model definitions, their tokenizers and their preprocessing.

- id: transformers-4-36-fused-attention
  when: {package.transformers: ">=4.36", package.torch: ">=2.1.1"}
  strength: common
  effect: rounding
  why: transformers defaults to torch's fused attention only with 4.36 or later and torch 2.1.1 or later, and to plain matmuls otherwise.
  next: Load the model with attn_implementation="eager" where that is accepted.
  source: https://github.com/huggingface/transformers/pull/39547

- id: transformers-4-38-rotary-precision
  when: {package.transformers: ">=4.38.2"}
  calls: ["Llama*", "Gemma*"]
  strength: common
  effect: precision
  why: transformers 4.38 reworked Llama's and Gemma's rotary embeddings, and from 4.38.2 keeps them in float32 under autocast.
  next: Compare in float32, or stay on one side of transformers 4.38.2.
  source: https://github.com/huggingface/transformers/pull/29285

- id: transformers-4-41-bert-attention
  when: {package.transformers: ">=4.41"}
  calls: ["Bert*"]
  strength: common
  effect: rounding
  why: BERT models default to torch's fused attention from transformers 4.41, and to plain matmuls before.
  next: Load the model with attn_implementation="eager" on both sides.
  source: https://github.com/huggingface/transformers/pull/28802

- id: transformers-4-54-qwen-images
  when: {package.transformers: ">=4.54"}
  calls: ["Qwen2*VL*"]
  strength: narrow
  effect: precision
  why: From transformers 4.54, Qwen2-VL and Qwen2.5-VL resize images with torchvision instead of Pillow, which gives other pixels.
  next: Pass use_fast=False when loading the processor.
  source: https://github.com/huggingface/transformers/pull/39591

- id: transformers-5-checkpoint-dtype
  when: {package.transformers: ">=5.0"}
  strength: broad
  effect: precision
  why: from_pretrained loads a model in the checkpoint's dtype from transformers 5, often bfloat16, and in float32 before.
  next: Pass the dtype explicitly to from_pretrained.
  source: https://github.com/huggingface/transformers/pull/42805

- id: transformers-torchvision-installed
  when: {package.torchvision: present}
  given: {package.transformers: ">=4.54"}
  calls: ["*Processor*"]
  strength: common
  effect: precision
  why: Image processors resize with torchvision when it is installed and fall back to Pillow, and the two give other pixels.
  next: Pass use_fast=False when loading the processor, or install torchvision on both sides.
  source: https://github.com/huggingface/transformers/pull/34836

- id: clip-tokenizer-ftfy
  when: {package.ftfy: present}
  given: {package.transformers: "<5"}
  calls: ["CLIP*", "StableDiffusion*"]
  strength: common
  effect: behaviour
  why: CLIP's tokenizer cleans text with ftfy when it is installed and with a simpler splitter otherwise, so prompts become other tokens.
  next: Install ftfy on both sides or on neither.
  source: https://github.com/huggingface/transformers/blob/02d54151e9ede73b0a0cbdade8e05158fac0961f/src/transformers/models/clip/tokenization_clip.py

- id: tokenizers-0-19-metaspace
  when: {package.tokenizers: ">=0.19"}
  strength: narrow
  effect: behaviour
  why: tokenizers 0.19 changed how Metaspace splits text and adds the leading space, which SentencePiece-style vocabularies rely on.
  next: Compare the token ids of one input on both sides.
  source: https://github.com/huggingface/tokenizers/pull/1476

- id: diffusers-automatic-xformers
  when: {package.diffusers: ">=0.8,<0.10.2", package.xformers: present}
  strength: common
  effect: rounding
  why: diffusers 0.8 to 0.10.1 turn on xFormers' attention whenever it is installed; later releases wait to be asked.
  next: Call disable_xformers_memory_efficient_attention() on both sides.
  source: https://github.com/huggingface/diffusers/blob/v0.10.0/src/diffusers/models/attention.py

- id: diffusers-0-13-fused-attention
  when: {package.diffusers: ">=0.13", package.torch: ">=2.0"}
  strength: common
  effect: rounding
  why: diffusers uses torch's fused attention only with 0.13 or later and torch 2, and plain matmuls otherwise.
  next: Set the same attention processor on both sides with set_attn_processor.
  source: https://github.com/huggingface/diffusers/blob/v0.13.0/src/diffusers/models/cross_attention.py

- id: diffusers-0-26-final-sigma
  when: {package.diffusers: ">=0.26"}
  calls: ["DPMSolver*"]
  strength: common
  effect: behaviour
  why: From diffusers 0.26, DPM-Solver's last step goes to zero noise instead of the smallest sigma, which changes the image.
  next: Pass final_sigmas_type="sigma_min" to the scheduler on the newer side.
  source: https://github.com/huggingface/diffusers/blob/v0.26.0/src/diffusers/schedulers/scheduling_dpmsolver_multistep.py

- id: timm-0-9-default-weights
  when: {package.timm: ">=0.9"}
  strength: common
  effect: behaviour
  why: Some bare model names, such as vit_base_patch16_224, load other pretrained weights in timm 0.9 than in 0.6.
  next: Name the weights with their tag, or load the same checkpoint file on both sides.
  source: https://github.com/huggingface/pytorch-image-models/blob/v0.9.0/timm/models/vision_transformer.py

- id: timm-fused-attention
  when: {package.timm: ">=0.9", package.torch: ">=2.0"}
  strength: common
  effect: rounding
  why: timm's transformers use torch's fused attention only with timm 0.9 or later and torch 2, and plain matmuls otherwise.
  next: Set TIMM_FUSED_ATTN=0 on both sides.
  source: https://github.com/huggingface/pytorch-image-models/blob/v0.9.0/timm/layers/config.py

- id: sentence-transformers-2-3-apple-gpu
  when: {package.sentence-transformers: ">=2.3"}
  given: {os.system: Darwin}
  strength: common
  effect: rounding
  why: On a Mac, sentence-transformers chooses the Apple GPU by default from 2.3, and the CPU before.
  next: Pass device="cpu" on both sides.
  source: https://github.com/UKPLab/sentence-transformers/blob/v2.3.0/sentence_transformers/SentenceTransformer.py

- id: whisper-fused-attention
  when: {package.openai-whisper: ">=20240930"}
  calls: [whisper]
  strength: common
  effect: rounding
  why: Whisper uses torch's fused attention from release 20240930, and plain matmuls before.
  next: Use the same openai-whisper release on both sides.
  source: https://github.com/openai/whisper/blob/main/CHANGELOG.md

- id: datasets-2-11-mp3
  when: {package.datasets: ">=2.11"}
  calls: [Audio]
  strength: narrow
  effect: precision
  why: datasets decodes MP3 with soundfile from 2.11 and with torchaudio before, so one file gives other samples.
  next: Decode the files to WAV once and give both sides those.
  source: https://github.com/huggingface/datasets/blob/2.11.0/src/datasets/features/audio.py

- id: datasets-4-torchcodec
  when: {package.datasets: ">=4.0"}
  calls: [Audio]
  strength: narrow
  effect: precision
  why: datasets decodes and resamples audio with TorchCodec from 4.0, and with soundfile and librosa before.
  next: Cast the column to Audio(decode=False) and decode it yourself.
  source: https://github.com/huggingface/datasets/blob/4.0.0/src/datasets/features/audio.py
