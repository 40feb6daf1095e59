"""A training job, bare or as deployed: ``deployed.py WRAPPER [VARIANT]``.

The variant is the rank that has a fault, or "exact": whole numbers only, which every machine
computes alike. first-release.json holds what the first release traced of that variant.
"""

import os
import sys

import torch
from torch import distributed, nn


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.linear = nn.LayerNorm(16), nn.Linear(16, 16)

    def forward(self, x):
        return x + self.linear(self.norm(x)).relu()


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.blocks = nn.Embedding(20, 16), nn.Sequential(Block(), Block())
        self.head = nn.Linear(16, 20)

    def forward(self, tokens):
        return self.head(self.blocks(self.embed(tokens)))


def deploy(model, wrapper):
    if wrapper == "fsdp2":
        from torch.distributed.fsdp import fully_shard

        for module in (*model.blocks, model.head, model):
            fully_shard(module)
    elif wrapper == "fsdp1":
        from torch.distributed.fsdp import FullyShardedDataParallel, wrap

        options = {"auto_wrap_policy": wrap.ModuleWrapPolicy([Block]), "use_orig_params": True}
        return FullyShardedDataParallel(model, device_id=torch.device("cpu"), **options)
    if wrapper.endswith("ddp"):
        model = nn.parallel.DistributedDataParallel(model)
    return torch.compile(model, backend="eager") if wrapper.startswith("compiled") else model


def train(rank, wrapper, variant=None):
    torch.manual_seed(0)
    if rank is not None:
        store = distributed.FileStore(f"store-{os.getppid()}", 2)
        distributed.init_process_group("gloo", store=store, rank=rank, world_size=2)
    model = Net()
    if variant == str(rank or 0):
        model.blocks[1].norm.eps = 1e-2
    if variant == "exact":
        for block in model.blocks:
            block.norm = nn.Identity()
        for weight in model.parameters():
            weight.data.copy_(torch.arange(weight.numel()).view_as(weight) % 3 - 1)
    model = deploy(model, wrapper)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1 * (variant != "exact"))
    for step in range(2):
        optimiser.zero_grad()
        model(torch.arange(12).view(2, 6) + step).sum().backward()
        optimiser.step()
    if rank is not None:
        distributed.barrier()


if __name__ == "__main__":
    torch.set_num_threads(1)
    if sys.argv[1] in ("bare", "compiled"):
        train(None, *sys.argv[1:])
    else:
        os.environ["GLOO_SOCKET_IFNAME"] = "lo"
        torch.multiprocessing.start_processes(train, sys.argv[1:], nprocs=2, start_method="fork")
