# How to tell the kind of a fault from a trace. The fitted part is in fault-weights.yaml.

# What the name of a module, class, argument, setting or operation is about. A name is written in
# snake_case with `_` at both ends, and has each topic of which it contains a pattern. An operation's
# name ends in what it takes: `tensors` of one shape, a `table` (a weight, or what is broadcast), or `numbers`.
topics:
  masking: [mask, causal, _tril_, _triu_, _window_, _where_, _ones_, _full_, _bool_, _logical_, _invert_,
    _le_, _lt_, _ge_, _gt_]
  position: [_pos_, position, _pe_, _wpe_, rope, rotary, _freq, _theta_, _cos_, _sin_, _arange_, _cumsum_,
    _offset_, alibi, _polar_, _outer_, _neg_, sinusoid]
  scale: [_scale_, _scaling_, temperature, multiplier, _mul_numbers_, _div_numbers_, _truediv_numbers_]
  normalisation: [norm, _ln_, _bn_, _eps, _rsqrt_, _var_, _std_, _mean_, _momentum_]
  activation: [elu_, _re_lu_, _si_lu_, silu, swish, _mish_, _tanh_, sigmoid, softplus, activation, _act_,
    _approximate_, _erf_, _slope_]
  dropout: [drop, _p_, _rate_, bernoulli, _rand_, stochastic, _deterministic_]
  residual: [residual, shortcut, _skip_, _add_tensors_, _sub_tensors_]
  cache: [cache, _past_, _kv_, _cat_, _concat, _index_copy_, _setitem_]
  precision: [_half_, _float_, _bfloat_, _double_, _to_, _type_as_, _dtype_]
  # These are no kind of fault, but make some likelier.
  attention: [attention, _attn_, softmax]
  block: [_block_, _layer_, _bottle_neck_, _bottleneck_, _output_]
  product: [linear, matmul, _bmm_, _addmm_, _einsum_, _conv, _dense_]
  embedding: [_embed, _emb_]
  lookup: [_getitem_, _narrow_, _gather_, _index_select_]
  mode: [_training_]
  added_table: [_add_table_]
  frequencies: [_freq, _cos_, _sin_, _pe_]

# Arguments and stored tensors on these topics are not the job's data or weights as such.
# The first topic that fits gives the kind of fault.
special:
  input: {masking: masking, position: position, cache: cache}
  weights: {masking: masking, frequencies: position, cache: cache}

# Signs that tip the balance, but are no ground to name a fault on their own.
vague: [size.behaviour, norm, stream, same_operations, coarse, "module:attention", "module:block",
  "subtle_module:attention", "subtle_module:block", "subtle_module:product"]

thresholds:
  confident: 0.5  # the least chance at which a fault is named
  agrees: 0.01  # a part agrees if its error is under this share of the worst part's
  zeros: 0.03  # a notable change in the share of zeros
  norm: 0.1  # and in the norm
  mask: 1e30  # the norm from which values stand for minus infinity
