"""A tiny attention model. With --no-mask it loses its causal mask, as a faulty port might."""

import sys

import torch
from torch import nn


class Attention(nn.Module):
    def forward(self, x):
        causal = "--no-mask" not in sys.argv
        return nn.functional.scaled_dot_product_attention(x, x, x, is_causal=causal)


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Linear(16, 16)
        self.attention = Attention()
        self.head = nn.Linear(16, 4)

    def forward(self, x):
        return self.head(self.attention(self.embed(x)))


torch.manual_seed(0)
print(Model()(torch.randn(1, 8, 16)).sum().item())
