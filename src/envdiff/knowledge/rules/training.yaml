# Training loops, metrics and reinforcement-learning environments.

- id: transformers-4-46-accumulated-loss
  when: {package.transformers: ">=4.46"}
  calls: ["*Trainer"]
  strength: common
  effect: behaviour
  why: From transformers 4.46, Trainer averages the loss over all tokens of the accumulated batches instead of batch by batch.
  next: Compare with gradient_accumulation_steps=1.
  source: https://github.com/huggingface/transformers/issues/34263

- id: accelerate-0-24-sampler
  when: {package.accelerate: ">=0.24,<0.26"}
  strength: common
  effect: behaviour
  why: accelerate 0.24 and 0.25 replace a DataLoader's random sampler with their own, so one seed gives another data order.
  next: Use accelerate 0.26 or later on both sides, with the same use_seedable_sampler.
  source: https://github.com/huggingface/accelerate/blob/v0.24.0/src/accelerate/data_loader.py

- id: peft-0-12-adapter-dtype
  when: {package.peft: ">=0.12"}
  strength: common
  effect: precision
  why: From 0.12, PEFT keeps half-precision adapter weights in float32 by default.
  next: Pass autocast_adapter_dtype=False on the newer side.
  source: https://github.com/huggingface/peft/blob/v0.12.0/src/peft/peft_model.py

- id: trl-0-19-kl-penalty
  when: {package.trl: ">=0.19"}
  calls: ["GRPO*"]
  strength: common
  effect: behaviour
  why: GRPO's KL penalty defaults to 0 from TRL 0.19, and to 0.04 before.
  next: Set beta explicitly in GRPOConfig.
  source: https://github.com/huggingface/trl/blob/v0.19.0/trl/trainer/grpo_config.py

- id: deepspeed-0-9-reduction-dtype
  when: {package.deepspeed: ">=0.9"}
  strength: common
  effect: precision
  why: Before 0.9, DeepSpeed's ZeRO reduces gradients in float16 whatever the training precision; later releases do not.
  next: Set communication_data_type in the DeepSpeed config.
  source: https://github.com/deepspeedai/DeepSpeed/blob/v0.8.0/deepspeed/runtime/engine.py

- id: lightning-1-6-cudnn-benchmark
  when: {package.pytorch-lightning: ">=1.6,<1.6.4"}
  strength: common
  effect: nondeterminism
  why: Lightning 1.6.0 to 1.6.3 turn on cuDNN benchmarking by default, so convolution algorithms can change between runs.
  next: Pass benchmark=False to the Trainer.
  source: https://github.com/Lightning-AI/pytorch-lightning/blob/master/src/lightning/pytorch/CHANGELOG.md

- id: lightning-2-4-worker-seeds
  when: {package.pytorch-lightning: ">=2.4"}
  calls: [seed_everything]
  strength: common
  effect: behaviour
  why: Lightning 2.4 changed the seeds that seed_everything(workers=True) gives to data loader workers.
  next: Seed the workers in your own worker_init_fn.
  source: https://github.com/Lightning-AI/pytorch-lightning/blob/master/src/lightning/pytorch/CHANGELOG.md

- id: torchmetrics-1-map-and-fid
  when: {package.torchmetrics: ">=1.0"}
  calls: [MeanAveragePrecision, FrechetInceptionDistance]
  strength: common
  effect: behaviour
  why: torchmetrics 1.0 moved mean average precision to pycocotools, and FID's matrix square root from SciPy to torch.
  next: Score the same saved predictions with one torchmetrics release.
  source: https://github.com/Lightning-AI/torchmetrics/blob/master/CHANGELOG.md

- id: torchmetrics-1-4-2-ssim
  when: {package.torchmetrics: ">=1.4.2"}
  calls: ["*StructuralSimilarity*", "*structural_similarity*"]
  strength: narrow
  effect: behaviour
  why: torchmetrics 1.4.2 corrected how SSIM pads an image, which moves its value.
  next: Score the same saved images with one torchmetrics release.
  source: https://github.com/Lightning-AI/torchmetrics/blob/master/CHANGELOG.md

- id: gym-0-22-generator
  when: {package.gym: ">=0.22"}
  strength: broad
  effect: behaviour
  why: Gym environments draw from PCG64 from 0.22 and from RandomState before, so one seed gives other episodes.
  next: Stay on one side of gym 0.22, or compare returns over many seeds.
  source: https://github.com/openai/gym/blob/0.22.0/gym/utils/seeding.py

- id: mujoco-any-release
  changed: [package.mujoco]
  strength: narrow
  effect: rounding
  why: MuJoCo repeats a trajectory only within one version and architecture, and small differences between releases are common.
  next: Pin the same mujoco version on both sides.
  source: https://github.com/google-deepmind/mujoco/blob/main/doc/computation/index.rst

- id: mujoco-3-3-collisions
  when: {package.mujoco: ">=3.3"}
  strength: common
  effect: behaviour
  why: MuJoCo 3.3 made its own convex collision detection the default, which finds other contacts.
  next: Set the nativeccd flag to "disable" on the newer side.
  source: https://github.com/google-deepmind/mujoco/blob/main/doc/changelog.rst

- id: stable-baselines3-2-3-defaults
  when: {package.stable-baselines3: ">=2.3"}
  calls: [TD3, DDPG, DQN]
  strength: common
  effect: behaviour
  why: Stable-Baselines3 2.3 changed the default hyperparameters of TD3, DDPG and DQN.
  next: Pass train_freq, gradient_steps, batch_size and learning_starts explicitly.
  source: https://github.com/DLR-RM/stable-baselines3/blob/master/docs/misc/changelog.md
