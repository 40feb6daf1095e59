# How to read a trace: what kind of component a module is, and what can reach a point in a job.

# The first rule that fits decides. A rule fits if each of its lists has a pattern that matches:
# `type` the module's class, `path` its whole name, `name` the last part of that and `inside` any
# earlier part. Parts are matched in snake_case, without the numbers that end them.
components:
  - {is: normalisation, type: ["*Norm", "*Norm1d", "*Norm2d", "*Norm3d", "*NormAct*", "*LayerNorm*", "*RMSNorm*"]}
  - {is: dropout, type: ["*Dropout*", "*DropPath", StochasticDepth]}
  - {is: loss, type: ["*Loss", "*Criterion"]}
  - {is: embedding, type: ["*Embedding", "*Embeddings", EmbeddingBag, "*Embed", "*PositionalEncoding"]}
  # The Conv1D of GPT-2, with a capital D, is a linear layer.
  - {is: convolution, type: ["*Conv1d*", "*Conv2d*", "*Conv3d*", "*ConvTranspose*"]}
  - {is: recurrent, type: ["*LSTM*", "*GRU*", RNN, RNNCell]}
  - {is: pooling, type: ["*Pool", "*Pool1d", "*Pool2d", "*Pool3d", "*Pooler", "*Pooling"]}
  - {is: attention, type: ["*Attention", "*Attention2", "*Attention3", "*Attn"]}
  - {is: model, path: [""], type: ["*MLP", "*Mlp"]}
  - {is: feed-forward, type: ["*MLP", "*Mlp", "*FeedForward*", "*FFN", "*Experts", "*MoE*", "*MoeBlock"]}
  - is: QKV projection
    name: [c_attn, q_attn, "*qkv*", query_key_value, in_proj, q, k, v, q_proj, k_proj, v_proj, "q_lin*",
      "k_lin*", "v_lin*", linear_q, linear_k, linear_v, to_q, to_k, to_v, to_kv, "kv_*proj*", q_a_proj,
      q_b_proj, wq, wk, wv, w_q, w_k, w_v, query, key, value, query_proj, key_proj, value_proj]
  - {is: normalisation, name: [ln, "ln_*", "*norm", bn]}
  - {is: embedding, name: [wte, wpe, "*emb", "*embed", "embed_*", "*embedding", "*embeddings"]}
  - is: output head
    name: &heads ["*head", classifier, logits, score, cls, qa_outputs, embed_out, proj_out, vocab_projector,
      output_layer, readout]
  - {is: attention, name: &attention ["*attn", "*attention", att, mha, o_proj, out_proj]}
  - is: feed-forward
    name: &feed-forward [mlp, ff, "*ffn*", "*feed_forward", feedforward, intermediate, dense_relu_dense,
      experts, up_proj, down_proj, gate_proj]
  - {is: attention, inside: *attention}
  - {is: feed-forward, inside: *feed-forward}
  - {is: output head, inside: *heads}
  # As in torch's and BERT's layers, which have no module for the feed-forward part as a whole.
  - {is: feed-forward, name: [linear, fc, dense, output], inside: [layer, layers, block, blocks]}
  - {is: activation, type: ["*LU", "*LU6", "*Activation", "*Sigmoid", "*sigmoid", "*Tanh", "*Softmax",
      "*Softmax2d", Softplus, Mish, "*swish"]}
  - {is: convolution, type: ["*ConvLayer", "*ConvBlock", "*ShortCut"]}
  - {is: output head, type: ["*Linear"], path: [fc, out, output, "*model.fc", module.fc]}
  - {is: linear, type: ["*Linear*", Bilinear, Conv1D]}
  - {is: model, path: [""]}
  - {is: block, type: ["*Block", "*Layer", "*Stage", "*Encoder", "*Decoder", Bottleneck, Sequential]}
  - {is: model, type: ["*Model"]}

# Kinds of cause, which weights.yaml weighs. A difference is of the first kind that has its key, else
# of the first that has the name (`reaches`) or the role of the package that it is or acts on.
causes:
  data: {keys: ["input.*", "file.*"]}
  seeds: {keys: ["seed.*", env.PYTHONHASHSEED]}
  code: {keys: ["git.*", "source.*", "config.*"]}
  framework: {keys: [package.torch, "build.torch.*", runtime.torch.default_dtype]}
  kernels:
    keys: ["runtime.torch.*", runtime.flush_to_zero]
    roles: [kernels, gpu-library, math-library, inference-engine]
    reaches: [torch]
  model-code: {roles: [model-library, training]}
  preprocessing:
    keys: [os.locale, os.timezone, env.TZ, env.LANG, "env.LC_*"]
    roles: [image, audio-video, tokenizer, dataframe, data-io, geo, bio, time-zone]
  arrays:
    keys: ["runtime.blas.*", "runtime.jax.*", "runtime.tensorflow.*"]
    roles: [array-core, framework, accelerator, classical-ml, statistics, solver, simulation]
