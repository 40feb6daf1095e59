"""Small models with random weights, and the jobs that use them. This runs where torch is.

Weights and inputs come from integers, so no kernel switch and no release of a library moves them.
"""

import contextlib
import dataclasses
import math
import zlib

import torch
from torch import nn
from torch.nn import functional

WIDTH, HEADS, LAYERS, VOCABULARY, LENGTH = 32, 4, 2, 96, 12


def uniform(name, shape):
    generator = torch.Generator().manual_seed(zlib.crc32(name.encode()))
    return torch.randint(-(2**20), 2**20, shape, generator=generator) / 2**20


def initialise(model, gain=1.0):
    for name, weight in model.named_parameters():
        values = uniform(name, weight.shape)
        if weight.dim() > 1:
            values *= gain * math.sqrt(3 / min(weight[0].numel(), 2 * WIDTH))
        else:
            values = values / 8 + (not name.endswith("bias"))
        weight.data.copy_(values)
    return model


class Mixer(nn.Module):
    """Attention as tutorials write it, under a name that gives nothing away."""

    def __init__(self):
        super().__init__()
        self.inward, self.outward = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, x, memory):
        q, k, v = self.inward(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        start = memory["k"].shape[-2] if memory else 0
        angles = torch.arange(start, start + x.shape[1])[:, None] * 100.0 ** -torch.linspace(
            0, 1, 4
        )
        cos, sin = angles.cos(), angles.sin()
        halves = q.chunk(2, -1), k.chunk(2, -1)
        q, k = (
            torch.cat([a * cos - b * sin, a * sin + b * cos], -1).to(x.dtype) for a, b in halves
        )
        if memory:
            k, v = torch.cat([memory["k"], k], dim=-2), torch.cat([memory["v"], v], dim=-2)
        memory.update(k=k, v=v)
        scores = q @ k.transpose(-1, -2) / math.sqrt(q.shape[-1])
        allowed = torch.ones(scores.shape[-2:], dtype=torch.bool).tril(k.shape[-2] - q.shape[-2])
        weights = scores.masked_fill(~allowed, -math.inf).softmax(-1)
        weights = functional.dropout(weights, 0.1, self.training)
        return self.outward((weights @ v).transpose(1, 2).flatten(2))


class Stage(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.mixer, self.second = nn.LayerNorm(WIDTH), Mixer(), nn.LayerNorm(WIDTH)
        self.up, self.down = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x, memory):
        x = x + self.mixer(self.first(x), memory)
        return x + self.down(functional.gelu(self.up(self.second(x))))


@dataclasses.dataclass
class Output:
    logits: torch.Tensor
    past_key_values: object = None


class PlainDecoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.words, self.places = nn.Embedding(VOCABULARY, WIDTH), nn.Embedding(64, WIDTH)
        self.stages = nn.ModuleList(Stage() for _ in range(LAYERS))
        self.head = nn.Linear(WIDTH, VOCABULARY)

    def forward(self, input_ids, past_key_values=None, use_cache=False):
        memories = past_key_values or [{} for _ in self.stages]
        start = memories[0]["k"].shape[-2] if memories[0] else 0
        x = self.words(input_ids) + self.places(torch.arange(start, start + input_ids.shape[1]))
        for stage, memory in zip(self.stages, memories, strict=True):
            x = stage(x, memory)
        return Output(self.head(x), memories if use_cache else None)


class TorchEncoder(nn.Module):
    """torch's own layers, with positions first."""

    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, WIDTH)
        self.register_buffer("pe", uniform("pe", (64, 1, WIDTH)))
        layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 2 * WIDTH)
        self.encoder = nn.TransformerEncoder(layer, LAYERS, enable_nested_tensor=False)
        self.head = nn.Linear(WIDTH, VOCABULARY)

    def forward(self, input_ids, attention_mask):
        x = self.embedding(input_ids.t()) * math.sqrt(WIDTH) + self.pe[: input_ids.shape[1]]
        return Output(self.head(self.encoder(x, src_key_padding_mask=attention_mask == 0)))


def from_transformers(kind, head, **settings):
    import transformers

    sizes = {"hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": HEADS}
    sizes |= {"intermediate_size": 2 * WIDTH, "vocab_size": VOCABULARY}
    sizes |= dict.fromkeys(("bos_token_id", "eos_token_id", "pad_token_id"), 0)
    sizes |= {"max_position_embeddings": 64}
    config = transformers.AutoConfig.for_model(kind, **{**sizes, **settings})
    return getattr(transformers, f"AutoModelFor{head}").from_config(config)


_IMAGES = {"hidden_sizes": [16, 32], "depths": [1, 2], "num_labels": 16}
ARCHITECTURES = {
    "plain-decoder": ("decoder", PlainDecoder),
    "torch-encoder": ("encoder", TorchEncoder),
    "gpt2": ("decoder", lambda: from_transformers("gpt2", "CausalLM", attn_implementation="eager")),
    "llama": ("decoder", lambda: from_transformers("llama", "CausalLM", num_key_value_heads=2)),
    "bert": ("encoder", lambda: from_transformers("bert", "MaskedLM")),
    "vit": (
        "vision",
        lambda: from_transformers("vit", "ImageClassification", image_size=32, patch_size=8),
    ),
    "resnet": (
        "vision",
        lambda: from_transformers("resnet", "ImageClassification", embedding_size=16, **_IMAGES),
    ),
    "gpt-neox": ("decoder", lambda: from_transformers("gpt_neox", "CausalLM", rotary_pct=0.5)),
    "distilbert": ("encoder", lambda: from_transformers("distilbert", "MaskedLM", hidden_dim=64)),
    "convnext": (
        "vision",
        lambda: from_transformers("convnext", "ImageClassification", num_stages=2, **_IMAGES),
    ),
}


@dataclasses.dataclass
class Job:
    """``use`` is inference, bfloat16 (inference in that type), decoding or training."""

    model: nn.Module
    family: str
    use: str
    seed: int = 0
    optimiser: object = lambda weights: torch.optim.AdamW(weights, lr=1e-3)
    loss: object = lambda logits: logits.square().mean()
    before_update: object = lambda model: None
    between_steps: object = lambda cache: None
    around: object = contextlib.nullcontext

    def __post_init__(self):
        self.model.train(self.use == "training")
        self.model.to(torch.bfloat16 if self.use == "bfloat16" else torch.float32)
        if self.family == "vision":
            self.inputs = {"pixel_values": uniform("pixels", (2, 3, 32, 32))}
            return
        tokens = (uniform("tokens", (2, LENGTH)).abs() * (VOCABULARY - 2)).long() + 1
        self.inputs = {"input_ids": tokens}
        if self.family == "encoder":
            lengths = torch.tensor([[LENGTH], [LENGTH - 3]])
            self.inputs["attention_mask"] = (torch.arange(LENGTH) < lengths).long()

    def run(self):
        """Gives all that the model returned."""
        torch.manual_seed(self.seed)
        dtype = next(self.model.parameters()).dtype
        inputs = {k: x.to(dtype) if x.is_floating_point() else x for k, x in self.inputs.items()}
        with self.around(), torch.set_grad_enabled(self.use == "training"):
            steps = {"training": self._train, "decoding": self._decode}.get(self.use, self._infer)
            return [logits.detach().double() for logits in steps(inputs)]

    def _infer(self, inputs):
        yield self.model(**inputs).logits

    def _decode(self, inputs):
        for token in (5, 9, None):
            output = self.model(**inputs, use_cache=True)
            yield output.logits
            if token:
                self.between_steps(cache := output.past_key_values)
                inputs = {"input_ids": torch.full((2, 1), token), "past_key_values": cache}

    def _train(self, inputs):
        optimiser = self.optimiser(self.model.parameters())
        logits = self.model(**inputs).logits
        self.loss(logits).backward()
        self.before_update(self.model)
        optimiser.step()
        yield from (logits, self.model(**inputs).logits)
