"""The faults. Each changes a job at a random place and strength, and says where to find it.

One that has nothing to change in a model raises ``NotApplicable``.
"""

import math
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from benchmarks.mutations.editing import Editor

FAULTS = {}
PRODUCTS = ("linear", "addmm", "conv2d", "matmul")
ACTIVATIONS = ("gelu", "relu", "silu")
ATTENTION = "scaled_dot_product_attention"
ADDS = ("add", "iadd")


class NotApplicable(Exception):
    pass


class Target(NamedTuple):
    job: object
    seen: list
    """The operations of the job without a fault."""
    draw: object

    def pick(self, *options):
        if not options:
            raise NotApplicable
        return self.draw.choice(options)

    def needs(self, *uses):
        if self.job.use not in uses:
            raise NotApplicable

    def module(self, test):
        return self.pick(*(item for item in self.job.model.named_modules() if test(item[1])))

    def edit(self, functions, change, where=lambda seen: True, hidden=False):
        site = self.pick(*(s.site for s in self.seen if s.site.function in functions and where(s)))
        Editor(self.job, site, change, hidden)
        return site.module, "forward"

    def edit_result(self, functions, change, **options):
        return self.edit(functions, lambda f, *a, **k: change(f(*a, **k)), **options)


def fault(kind, draws=1):
    """One that few jobs can have is drawn more often."""

    def register(function):
        FAULTS.update({f"{function.__name__} {n}": (kind, function) for n in range(draws)})

    return register


def _is_float(value):
    return isinstance(value, torch.Tensor) and value.is_floating_point()


def _converted(convert):
    """Runs an operation on converted operands, and gives its result the type that it had."""

    def change(function, *args, **kwargs):
        dtype = next(value.dtype for value in args if _is_float(value))
        kwargs = {key: convert(x) if _is_float(x) else x for key, x in kwargs.items()}
        return function(*(convert(x) if _is_float(x) else x for x in args), **kwargs).to(dtype)

    return change


def _is_a(*words):
    return lambda module: any(word in type(module).__name__ for word in words)


def _in(*words):
    return lambda seen: _is_a(*words)(seen.owner)


def _replace(job, name, module):
    job.model.set_submodule(name, module.train(job.model.training))
    return name, "forward"


def _attention_by_hand(_, q, k, v, attn_mask=None, dropout_p=0, is_causal=False, scale=None, **__):
    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))
    scores = q @ k.transpose(-1, -2) * (scale or q.shape[-1] ** -0.5)
    allowed = _allowed(q, k, attn_mask, is_causal)
    return scores.masked_fill(~allowed, -math.inf).softmax(-1) @ v


def _allowed(q, k, attn_mask, is_causal):
    if attn_mask is not None:
        return attn_mask if attn_mask.dtype == torch.bool else attn_mask == 0
    everything = torch.ones(q.shape[-2], k.shape[-2], dtype=torch.bool)
    return everything.tril() if is_causal else everything


@fault("kernel")
def attention_backend(t):
    def unfused(function, *args, **kwargs):
        with sdpa_kernel(SDPBackend.MATH):
            return function(*args, **kwargs)

    return t.edit([ATTENTION, "multi_head_attention_forward"], unfused)


@fault("kernel")
def attention_by_hand(t):
    return t.edit([ATTENTION], _attention_by_hand, lambda seen: not seen.kwargs.get("dropout_p"))


@fault("kernel")
def other_attention_implementation(t):
    t.needs("inference", "decoding", "bfloat16")
    name = t.pick(*[s.site.module for s in t.seen if s.site.function in (ATTENTION, "softmax")][:1])
    config = t.pick(*filter(None, [getattr(t.job.model, "config", None)]))
    t.job.model.set_attn_implementation({"sdpa": "eager"}.get(config._attn_implementation, "sdpa"))
    return name, "forward"


@fault("kernel")
def other_rounding_in_the_library(t):
    functions = t.pick(PRODUCTS, ("layer_norm", "batch_norm", "rsqrt"), ("gelu", "silu", "softmax"))
    return t.edit(functions, _converted(torch.Tensor.double), hidden=True)


@fault("kernel")
def product_in_two_parts(t):
    def split(_, x, weight, bias=None):
        half = x.shape[-1] // 2
        first = functional.linear(x[..., :half], weight[:, :half], bias)
        return first + functional.linear(x[..., half:], weight[:, half:])

    return t.edit(["linear"], split, hidden=t.pick(True, False))


@fault("kernel")
def convolution_in_another_layout(t):
    def change(function, x, *args):
        return function(x.contiguous(memory_format=torch.channels_last), *args).contiguous()

    return t.edit(["conv2d"], change)


@fault("kernel")
def activation_by_hand(t):
    by_hand = {
        "gelu": lambda x: 0.5 * x * (1 + torch.erf(x / math.sqrt(2))),
        "silu": lambda x: x * torch.sigmoid(x),
    }
    return t.edit(by_hand, lambda function, x, **_: by_hand[function.__name__](x))


@fault("kernel")
def layer_norm_by_hand(t):
    return t.edit(["layer_norm"], _layer_norm())


def _layer_norm(centre=True, unbiased=False, offset=0):
    def change(_, x, shape, weight, bias, eps):
        centred = x - x.mean(-1, keepdim=True) if centre else x
        variance = x.var(-1, keepdim=True) if unbiased else centred.pow(2).mean(-1, keepdim=True)
        return (
            centred * torch.rsqrt(variance + eps) * (weight + offset if offset else weight) + bias
        )

    return change


def _backward(t, change):
    class Changed(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            return x.clone()

        @staticmethod
        def backward(context, gradient):
            return change(gradient)

    t.needs("training")
    name, _ = t.edit_result(PRODUCTS[:3], Changed.apply, hidden=True)
    return name, "gradient"


@fault("kernel")
def other_rounding_backwards(t):
    return _backward(t, lambda gradient: gradient * 3 / 3)


@fault("precision")
def backward_in_bfloat16(t):
    return _backward(t, lambda gradient: gradient.bfloat16().float())


@fault("precision")
def operation_in_16_bits(t):
    dtype = t.pick(torch.bfloat16, torch.float16)
    functions = t.pick(PRODUCTS, ("layer_norm", "softmax", "gelu", "silu", "cos", ATTENTION))
    return t.edit(functions, _converted(lambda x: x.to(dtype)))


@fault("precision")
def tensor_float_32(t):
    def shortened(x):
        return (
            x + ((x.detach().float().view(torch.int32) & -(2**13)).view(torch.float32) - x).detach()
        )

    t.needs("inference", "decoding", "training")
    return t.edit(PRODUCTS, _converted(shortened), hidden=True)


@fault("precision")
def result_stored_in_16_bits(t):
    t.needs("inference", "decoding", "training")
    dtype = t.pick(torch.bfloat16, torch.float16)
    functions = (*PRODUCTS, "embedding", "layer_norm", "batch_norm")
    return t.edit_result(functions, lambda x: x.to(dtype).float())


@fault("precision")
def upcast_added_or_lost(t):
    t.needs("bfloat16")
    if any(_in("RMSNorm")(seen) for seen in t.seen):
        return t.edit(
            ["to"], lambda _, x, *args: x, lambda s: _in("RMSNorm")(s) and not s.site.number
        )
    return t.edit(["layer_norm"], _converted_by_hand)


def _converted_by_hand(function, x, shape, weight, bias, eps):
    return function(x.float(), shape, eps=eps).to(x.dtype) * weight + bias


@fault("precision")
def autocast(t):
    t.needs("inference", "decoding")
    t.job.around = lambda: torch.autocast("cpu", dtype=torch.bfloat16)


@fault("precision")
def model_in_another_type(t):
    t.job.model.to(
        t.pick(torch.float64, torch.float32 if t.job.use == "bfloat16" else torch.bfloat16)
    )


def _weight(t, change):
    name, weight = t.pick(*t.job.model.named_parameters())
    weight.data.copy_(change(weight.data))
    return name.rpartition(".")[0], "weights"


@fault("weights")
def weights_with_noise(t):
    return _weight(t, lambda w: w + t.pick(1e-7, 1e-4, 0.1) * torch.randn_like(w))


@fault("weights")
def weights_not_loaded(t):
    return _weight(t, t.pick(torch.zeros_like, torch.rand_like, lambda w: w.flip(0)))


@fault("weights")
def weights_quantised(t):
    levels = t.pick(7, 127, 2**15)
    return _weight(t, lambda w: (w * levels).round() / levels)


def _input(t, name, change):
    inputs = t.job.inputs
    inputs[name] = change(t.pick(*(x for key, x in inputs.items() if key == name)))
    return "", "input"


@fault("input")
def other_tokens(t):
    changes = lambda x: x.index_fill(1, torch.tensor(4), 2), lambda x: x.flip(0), lambda x: x // 2
    return _input(t, "input_ids", t.pick(*changes))


@fault("input")
def other_pixels(t):
    changes = lambda x: x.half().float(), lambda x: x.flip(1), lambda x: x / 2 + 0.5
    return _input(t, "pixel_values", t.pick(*changes))


@fault("input")
def last_row_replaced(t):
    return _input(t, next(iter(t.job.inputs)), lambda x: x[[0, 0]])


@fault("masking")
def padding_mask_from_the_job(t):
    return _input(t, "attention_mask", t.pick(torch.ones_like, lambda mask: mask.flip(0)))


def _other_mask(t):
    return t.pick(
        torch.ones_like,
        lambda allowed: allowed | allowed.roll(1, -1),
        lambda allowed: allowed.triu(-3),
        lambda allowed: allowed.tril(allowed.shape[-1] // 2),
    )


@fault("masking")
def attention_mask_changed(t):
    other = _other_mask(t)

    def change(function, q, k, v, attn_mask=None, is_causal=False, **kwargs):
        return function(q, k, v, attn_mask=other(_allowed(q, k, attn_mask, is_causal)), **kwargs)

    return t.edit([ATTENTION], change)


@fault("masking")
def causal_flag_flipped(t):
    def change(function, q, k, v, attn_mask=None, is_causal=False, **kwargs):
        return function(q, k, v, is_causal=not is_causal, **kwargs)

    return t.edit([ATTENTION], change)


def _adds_a_mask(seen):
    return _is_float(seen.args[1]) and bool((seen.args[1] < -1e4).any())


@fault("masking")
def mask_not_applied(t):
    def change(function, *args, **kwargs):
        if "key_padding_mask" in kwargs:
            return function(*args, **{**kwargs, "key_padding_mask": None})
        return args[0]

    def applies(seen):
        return seen.site.function not in ADDS or _adds_a_mask(seen)

    return t.edit(["masked_fill", "multi_head_attention_forward", *ADDS], change, applies)


@fault("masking")
def mask_built_otherwise(t):
    def is_mask(seen):
        return any(isinstance(x, torch.Tensor) and x.dim() > 1 for x in seen.args)

    return t.edit_result(["tril", "le", "eq"], _other_mask(t), where=is_mask)


@fault("masking")
def mask_too_weak(t):
    value = t.pick(0.0, -1.0, -5.0)
    return t.edit(["masked_fill"], lambda function, x, mask, _: function(x, mask, value))


def _numbers_positions(seen):
    return seen.site.number == 0 and _in("GPT", "Llama", "PlainDecoder")(seen)


@fault("position")
def positions_numbered_otherwise(t):
    other = t.pick(lambda p: p + 1, lambda p: p * 2, lambda p: p.clamp(max=5), lambda p: p % 12 + 2)
    return t.edit_result(["arange"], other, where=_numbers_positions)


@fault("position", draws=2)
def angles_inside_attention(t):
    function, change = t.pick(
        ("rpow", lambda function, exponents, base: function(exponents, base * 10)),
        ("arange", lambda function, start, end: function(end - start)),
        ("arange", lambda function, start, end: function(start, end) / 2),
    )
    return t.edit([function], change, _in("Mixer"))


@fault("position")
def positions_from_the_job(t):
    t.needs("inference", "bfloat16", "training")
    t.pick(*(s for s in t.seen if s.site.function == "arange" and _in("GPT", "Llama")(s)))
    t.job.inputs["position_ids"] = torch.arange(12)[None] * t.pick(2, 3)


@fault("position")
def table_sliced_otherwise(t):
    def is_table(seen):
        names = ("pe", "position_ids", "position_embeddings")
        return any(seen.args[0] is getattr(seen.owner, name, None) for name in names)

    shift = t.pick(1, 2, 7)

    def change(function, table, index):
        axis = 0 if isinstance(index, slice) else 1
        return function(table.roll(shift, axis), index)

    return t.edit(["getitem"], change, is_table)


@fault("position")
def position_embedding_left_out(t):
    def adds_positions(seen):
        outside = _in("Embeddings", "Model", "PlainDecoder", "TorchEncoder")(seen)
        return outside and _is_float(seen.args[1]) and seen.args[1].shape != seen.args[0].shape

    other = t.pick(lambda x, p: x, lambda x, p: x + p.roll(1, int(p.dim() == 3 and len(p) == 1)))
    return t.edit(ADDS, lambda _, x, positions: other(x, positions), adds_positions)


@fault("position")
def other_frequencies(t):
    name, module = t.module(lambda module: hasattr(module, "inv_freq"))
    module.inv_freq = module.inv_freq ** t.pick(1.01, 1.5, 0.5)
    return name, "weights"


@fault("position")
def rotation_changed(t):
    factor = t.pick(0.99, 0.5, -1)
    if t.pick(True, False):
        return t.edit(["neg"], lambda _, x: x)
    return t.edit(["sin"], lambda function, x: function(x * factor))


@fault("scale")
def attention_scale(t):
    factor = t.pick(1.02, 0.5, math.sqrt(8))

    def change(function, q, *args, scale=None, **kwargs):
        return function(q, *args, scale=(scale or q.shape[-1] ** -0.5) * factor, **kwargs)

    return t.edit([ATTENTION], change)


@fault("scale")
def scale_setting(t):
    name, module = t.module(lambda module: isinstance(getattr(module, "scaling", None), float))
    module.scaling *= t.pick(1.02, 0.5, math.sqrt(8))
    return name, "forward"


@fault("scale")
def factor_changed_or_lost(t):
    factor = t.pick(1.02, 0.5, None)

    def change(function, x, number):
        return function(x, number * factor) if factor else x

    def scales(seen):
        return isinstance(seen.args[1], float) and not _in("GELU", "Rotary")(seen)

    return t.edit(["mul", "div", "truediv"], change, scales)


@fault("scale")
def factor_added(t):
    factor = t.pick(1.02, 0.5, math.sqrt(32))
    functions = t.pick(["embedding"], PRODUCTS)
    return t.edit_result(functions, lambda x: x * factor, hidden=t.pick(True, False))


@fault("scale")
def loss_scaled(t):
    t.needs("training")
    loss, factor = t.job.loss, t.pick(1.1, 0.3, 24)
    t.job.loss = lambda logits: loss(logits) * factor
    return "", "gradient"


@fault("normalisation")
def epsilon(t):
    name, norm = t.module(lambda m: hasattr(m, "eps") or hasattr(m, "variance_epsilon"))
    setattr(norm, "eps" if hasattr(norm, "eps") else "variance_epsilon", t.pick(1e-2, 1e-3, 3e-6))
    return name, "forward"


@fault("normalisation")
def other_statistics(t):
    if any(_in("RMSNorm")(seen) for seen in t.seen):
        return t.edit(["mean"], lambda _, x, *args, **kwargs: x.sum(*args, **kwargs))
    return t.edit(
        ["layer_norm"], _layer_norm(**t.pick({"centre": 0}, {"unbiased": 1}, {"offset": 1}))
    )


@fault("normalisation")
def normalisation_left_out(t):
    if t.pick(True, False):
        return t.edit(["layer_norm", "batch_norm"], lambda _, x, *args, **kwargs: x)
    return _replace(t.job, t.module(_is_a("Norm"))[0], nn.Identity())


@fault("normalisation")
def normalisation_not_called(t):
    name, _ = t.module(_is_a("Norm"))
    parent, _, child = name.rpartition(".")
    vars(t.job.model.get_submodule(parent))[child] = lambda x: x
    return parent, "forward"


@fault("normalisation", draws=2)
def normalisation_moved(t):
    name, layer = t.module(lambda module: hasattr(module, "norm_first"))
    layer.norm_first = not layer.norm_first
    return name, "forward"


@fault("normalisation")
def batch_norm_in_the_other_mode(t):
    name, norm = t.module(_is_a("BatchNorm"))
    norm.train(not norm.training)
    return name, "forward"


@fault("activation")
def other_function(t):
    others = functional.relu, functional.gelu, functional.silu, functional.leaky_relu, torch.tanh
    other = t.pick(*others)
    return t.edit(ACTIVATIONS, lambda _, x, **kwargs: other(x))


@fault("activation")
def approximate_gelu(t):
    other = t.pick(
        lambda x: functional.gelu(x, approximate="tanh"), lambda x: x * torch.sigmoid(1.702 * x)
    )
    return t.edit(["gelu"], lambda _, x, **kwargs: other(x))


@fault("activation")
def other_module(t):
    other = t.pick(nn.GELU(), nn.GELU("tanh"), nn.ReLU(), nn.Mish(), nn.Identity())
    return _replace(t.job, t.module(_is_a("ReLU", "GELU", "SiLU"))[0], other)


@fault("activation")
def activation_left_out(t):
    return t.edit(ACTIVATIONS, lambda _, x, **kwargs: x)


@fault("dropout")
def dropout_in_the_other_mode(t):
    name, dropout = t.module(lambda module: isinstance(module, nn.Dropout))
    dropout.train(not dropout.training)
    return name, "forward"


@fault("dropout")
def other_rate(t):
    rate = t.pick(0.02, 0.2, 0.5)
    return t.edit(["dropout"], lambda function, x, **kwargs: function(x, p=rate, training=True))


@fault("dropout")
def attention_dropout_always_on(t):
    rate = t.pick(0.02, 0.2, 0.5)
    return t.edit([ATTENTION], lambda f, *args, **kwargs: f(*args, **{**kwargs, "dropout_p": rate}))


@fault("dropout")
def other_seed(t):
    t.needs("training")
    t.job.seed += 1


def _is_residual(seen):
    is_block = _in("Block", "Layer", "Stage", "Output")(seen) and not _in("Norm")(seen)
    return is_block and _is_float(seen.args[1]) and seen.args[0].shape == seen.args[1].shape


@fault("residual")
def residual_left_out(t):
    kept = t.pick(0, 1)
    return t.edit(ADDS, lambda _, *terms: terms[kept].clone(), _is_residual)


@fault("residual")
def residual_joined_otherwise(t):
    change = t.pick(lambda x, y: x + y + x, lambda x, y: x - y, lambda x, y: x + y.roll(1, -1))
    return t.edit(ADDS, lambda _, x, y: change(x, y), _is_residual)


@fault("residual")
def residual_weighted(t):
    weight = t.pick(0.98, 0.5, 2.0)
    return t.edit(ADDS, lambda _, x, y: x + weight * y, _is_residual)


def _extends_the_cache(seen):
    parts = seen.args[0]
    return _in("Attention", "Mixer")(seen) and parts[0].dim() == 4 and parts[0].shape[-2] > 1


@fault("cache", draws=4)
def cache_extended_wrongly(t):
    t.needs("decoding")
    other = t.pick(
        lambda past, new: (new, past),
        lambda past, new: (past, past[..., -1:, :]),
        lambda past, new: (past.flip(0), new),
        lambda past, new: (past * 0, new),
    )

    def change(function, parts, **kwargs):
        return function(other(*parts) if parts[0].numel() else parts, **kwargs)

    return t.edit(["cat"], change, _extends_the_cache)


@fault("cache", draws=4)
def cache_damaged_between_steps(t):
    t.needs("decoding")
    layer, late = t.pick(0, 1), [False] * t.pick(0, 1)
    damage = t.pick(lambda x: x[:, :, 0].zero_(), lambda x: x[0].copy_(x[1]), lambda x: x.mul_(0.9))

    def between_steps(cache):
        if not late or late.pop():
            damage(cache[layer]["v"] if isinstance(cache, list) else cache.layers[layer].values)

    t.job.between_steps = between_steps


def _optimiser(t, kind, **settings):
    t.needs("training")
    t.job.optimiser = lambda weights: kind(weights, **{"lr": 1e-3, **settings})


@fault("optimiser")
def learning_rate(t):
    _optimiser(t, torch.optim.AdamW, lr=t.pick(1.01e-3, 1e-4, 1e-2))


@fault("optimiser")
def other_settings(t):
    _optimiser(
        t, torch.optim.AdamW, **t.pick({"eps": 1e-6}, {"weight_decay": 0}, {"maximize": True})
    )


@fault("optimiser")
def other_algorithm(t):
    _optimiser(t, t.pick(torch.optim.SGD, torch.optim.Adam, torch.optim.RMSprop))


@fault("optimiser")
def gradients_clipped(t):
    t.needs("training")
    limit = t.pick(1e-4, 1e-2)
    t.job.before_update = lambda model: nn.utils.clip_grad_norm_(model.parameters(), limit)


# Faults of no kind that envdiff knows, of which it should say nothing.


@fault("other")
def bias_left_out(t):
    return t.edit(["linear", "conv2d"], lambda f, x, weight, bias=None, *a: f(x, weight, None, *a))


@fault("other")
def values_permuted(t):
    change = t.pick(lambda x: x.flip(-1), lambda x: x.roll(1, -1), lambda x: x.flip(0))
    return t.edit_result(PRODUCTS, change, hidden=t.pick(True, False))


@fault("other")
def values_offset_or_clipped(t):
    return t.edit_result(
        PRODUCTS, t.pick(lambda x: x + 0.1, lambda x: x.clamp(-0.2, 0.2), torch.abs)
    )


@fault("other")
def other_pooling(t):
    def change(_, x, size, stride, padding, **kwargs):
        return functional.avg_pool2d(x, size, stride, padding)

    return t.edit(["max_pool2d"], change)


@fault("other")
def gradient_wrong(t):
    return _backward(t, t.pick(torch.abs, lambda gradient: gradient.flip(0)))


@fault("clean")
def moved_in_memory(t):
    t.job.ballast = [torch.empty(t.draw.randrange(1, 100_000)) for _ in range(20)]


@fault("clean")
def same_values_by_other_operations(t):
    t.edit_result(PRODUCTS, t.pick(lambda x: x * 1, lambda x: x.clone(), lambda x: -(-x)))  # noqa: B002
