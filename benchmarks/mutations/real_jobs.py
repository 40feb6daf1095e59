"""The jobs of real.py: ``real_jobs VARIANT JOB...`` prints their traces. Needs transformers."""

import json
import sys

import torch
import transformers
from torch import nn

from benchmarks.mutations.architectures import from_transformers, initialise, uniform
from benchmarks.mutations.tracing import traced

TOKENS = (uniform("tokens", (2, 12)).abs() * 90).long() + 1
GEMMA = {"num_key_value_heads": 2, "head_dim": 16, "hidden_size": 64}
GEMMA_2 = {**GEMMA, "attn_logit_softcapping": None, "attn_implementation": "eager"}


def model_of(kind, head="CausalLM", **settings):
    return initialise(from_transformers(kind, head, **settings)).eval()


def rope_theta():
    """Until 4.33, Llama ignored the base that Code Llama's config sets."""
    model_of("llama", rope_theta=1e6)(TOKENS)


def gemma_gelu():
    """4.39 replaced the exact GELU of Gemma's config by the approximation of its training."""
    model_of("gemma", hidden_act="gelu", **GEMMA)(TOKENS)


def gemma_norm():
    """4.39 applies the weight of Gemma's norm in float32."""
    model_of("gemma", **GEMMA).bfloat16()(TOKENS)


def rope_autocast():
    """4.39 keeps autocast from working out the rotary angles in bfloat16."""
    with torch.autocast("cpu", dtype=torch.bfloat16):
        model_of("llama")(TOKENS)


def bert_sdpa():
    """4.41 made torch's fused attention BERT's default."""
    model_of("bert", "MaskedLM")(TOKENS)


def gemma2_windows():
    """A patch of 4.42 moved the sliding window from the odd layers to the even ones."""
    model_of("gemma2", sliding_window=4, **GEMMA_2)(TOKENS, use_cache=False)


def gpt2_unscaled():
    """The fused attention that became GPT-2's default ignores this setting."""
    model_of("gpt2", scale_attn_weights=False)(TOKENS)


def hybrid_cache():
    """huggingface/transformers#37574: the cache was rolled one token before its window was full."""
    model = model_of("gemma2", sliding_window=8, **GEMMA_2)
    model.generate(TOKENS[:1, :6], min_new_tokens=5, max_new_tokens=5, do_sample=False)


def adamw():
    """transformers dropped its own AdamW for torch's, which has other defaults."""
    model = initialise(nn.Sequential(nn.Linear(8, 32), nn.Tanh(), nn.Linear(32, 4)))
    optimiser = getattr(transformers, "AdamW", torch.optim.AdamW)(model.parameters(), lr=1e-3)
    for _ in range(2):
        with torch.enable_grad():
            model(uniform("rows", (4, 8))).square().mean().backward()
        optimiser.step()


class Heads(nn.Module):
    def forward(self, x):
        x = x.unflatten(-1, (4, -1)).transpose(1, 2)
        rate = 0.1 if self.training or sys.argv[1] == "reported" else 0.0
        return nn.functional.scaled_dot_product_attention(x, x, x, dropout_p=rate)


def sdpa_dropout():
    """pytorch/pytorch#124464: fused attention drops values in evaluation too."""
    initialise(nn.Sequential(nn.Embedding(96, 32), Heads())).eval()(TOKENS)


if __name__ == "__main__":
    torch.set_num_threads(1)
    with torch.no_grad():
        json.dump({job: traced(globals()[job])[1] for job in sys.argv[2:]}, sys.stdout)
