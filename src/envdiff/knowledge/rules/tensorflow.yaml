# TensorFlow and Keras.

- id: tensorflow-tf32
  when: {package.tensorflow: ">=2.4", gpu.compute_capability: ">=8.0"}
  strength: broad
  effect: precision
  why: From 2.4, TensorFlow runs float32 matmuls and convolutions in TF32 on Ampere and later GPUs, and nowhere else.
  next: Call tf.config.experimental.enable_tensor_float_32_execution(False) on both sides.
  source: https://tensorflow.org/versions/r2.13/api_docs/python/tf/config/experimental/enable_tensor_float_32_execution

- id: tensorflow-2-9-onednn
  when: {package.tensorflow: ">=2.9"}
  strength: common
  effect: rounding
  why: From 2.9, TensorFlow on Linux runs oneDNN's kernels by default on Cascade Lake and later CPUs, and they sum in another order.
  next: Set TF_ENABLE_ONEDNN_OPTS=0 on both sides.
  source: https://github.com/tensorflow/tensorflow/pull/56039

- id: tensorflow-onednn-by-cpu
  when: {cpu.simd: ["avx512*", "amx*"]}
  given: {package.tensorflow: ">=2.9"}
  strength: common
  effect: rounding
  why: TensorFlow turns oneDNN's kernels on only for CPUs with VNNI, BF16 or AMX instructions, so the two CPUs may run different code.
  next: Set TF_ENABLE_ONEDNN_OPTS=0 on both sides.
  source: https://github.com/tensorflow/tensorflow/pull/56039

- id: tensorflow-2-16-keras-3
  when: {package.tensorflow: ">=2.16"}
  strength: broad
  effect: behaviour
  why: "tf.keras is Keras 3 from TensorFlow 2.16 and Keras 2 before: separate implementations of every layer and optimiser."
  next: Install tf-keras and set TF_USE_LEGACY_KERAS=1 on the newer side.
  source: https://github.com/tensorflow/tensorflow/releases/tag/v2.16.1

- id: tensorflow-legacy-keras
  when: {package.tf-keras: present, env.TF_USE_LEGACY_KERAS: ["1", "true"]}
  given: {package.tensorflow: ">=2.16"}
  strength: broad
  effect: behaviour
  why: With tf-keras installed and TF_USE_LEGACY_KERAS set, tf.keras is Keras 2 instead of Keras 3.
  next: Give both sides the same tf-keras and TF_USE_LEGACY_KERAS.
  source: https://discuss.ai.google.dev/t/keras-newsletter-december-1-2023/28008

- id: tensorflow-metal-plugin
  when: {package.tensorflow-metal: present}
  strength: broad
  effect: behaviour
  why: Installing tensorflow-metal moves TensorFlow to the Apple GPU, where even small models have given results far from the CPU's.
  next: Call tf.config.set_visible_devices([], "GPU") first, or uninstall tensorflow-metal.
  source: https://github.com/tensorflow/tensorflow/issues/92686

- id: keras-2-10-initialisers
  when: {package.keras: ">=2.10"}
  strength: common
  effect: behaviour
  why: Keras initialisers use stateless random operations from 2.10 and stateful ones before, so a seed gives other weights.
  next: Load the same saved initial weights on both sides.
  source: https://github.com/keras-team/keras/blob/v2.10.0/keras/initializers/initializers_v2.py

- id: keras-2-11-optimisers
  when: {package.keras: ">=2.11"}
  calls: [optimizers, compile]
  strength: common
  effect: behaviour
  why: From Keras 2.11, keras.optimizers.Adam and its relatives are the rewritten optimisers that were experimental before.
  next: Use keras.optimizers.legacy on the newer side and compare again.
  source: https://github.com/keras-team/keras/blob/v2.11.0/keras/optimizers/optimizer_experimental/adam.py

- id: keras-3-compiles-with-xla
  when: {package.keras: ">=3.0"}
  strength: broad
  effect: behaviour
  why: Keras 3 is a rewrite of Keras 2, and by default compiles a model with XLA where it can.
  next: Pass jit_compile=False to compile(), or use tf-keras on the newer side.
  source: https://github.com/keras-team/keras/blob/v3.0.0/keras/trainers/trainer.py
