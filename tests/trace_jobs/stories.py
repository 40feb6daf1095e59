"""Pairs of jobs with one known difference. Run by an interpreter with torch; prints both traces."""

import copy
import json
import sys
import threading

import numpy
import torch
from harmless import Apply, mlp
from torch import nn

from benchmarks.mutations.tracing import traced
from envdiff.agent.recorder.trace import tracer
from envdiff.agent.recorder.trace.frameworks.torch.tensors import sketch

STORIES = {}


def story(function):
    STORIES[function.__name__] = function
    return function


def train(model, steps, rate=0.1):
    for _ in range(steps):
        model.zero_grad()
        model(torch.randn(4, model[0].in_features)).square().mean().backward()
        for weight in model.parameters():
            weight.data -= rate * weight.grad


@story
def learning_rate(changed):
    train(mlp(300), 3, 0.2 if changed else 0.1)


def optimise(rates, optimisers=1):
    model = mlp(300)
    weights = list(model.parameters())
    for rate in rates:
        model(torch.randn(4, 300)).square().mean().backward()
        for index in range(optimisers):
            torch.optim.SGD(weights[index::optimisers], lr=rate).step()


@story
def last_update(changed):
    optimise([0.1, 0.1, 0.2 if changed else 0.1])


@story
def equal_updates_by_other_optimisers(changed):
    optimise([0.1], optimisers=1 + changed)


@story
def more_updates(changed):
    optimise([0.1] * (2 + changed))


@story
def update_of_fewer_weights(changed):
    model = mlp()
    model(torch.randn(4, 8)).sum().backward()
    torch.optim.SGD((model[2] if changed else model).parameters(), lr=0.1).step()


@story
def late_input(changed):
    model = mlp()
    for step in range(5):
        model(torch.ones(2, 8) + (1e-3 if changed and step == 3 else 0))


@story
def unseen_write_to_large_weights(changed):
    model = mlp(300)
    for _ in range(2):
        model(torch.ones(1, 300))
        model[2].weight.data *= 1.01 if changed else 1


@story
def nans(changed):
    log = Apply(lambda self, x: (x if changed else x.abs()).log())
    nn.Sequential(nn.Linear(8, 300), log, nn.Linear(300, 2))(torch.randn(100, 8))


@story
def dead_units(changed):
    model = mlp(64)
    model[0].bias.data -= 100 * changed
    model(torch.randn(4, 64))


@story
def amplified(changed):
    cancel = Apply(lambda self, x: x - x.detach().round())
    model = nn.Sequential(nn.Identity(), nn.ReLU(), cancel, nn.Linear(64, 8))
    model(torch.rand(16, 64) / 4 + 100 + 0.001 * changed)


@story
def called_through_a_method(changed):
    class Translator(nn.Module):
        def __init__(self):
            super().__init__()
            self.encoder, self.decoder = mlp(), mlp()

        def generate(self, x):
            x = self.encoder(x)
            for _ in range(30):
                x = self.decoder(x)

    model = Translator()
    model.decoder[2].bias.data[0] += changed
    model.generate(torch.ones(1, 8))


@story
def second_model(changed):
    teacher = mlp()
    student = copy.deepcopy(teacher)
    student[1] = nn.LeakyReLU() if changed else student[1]
    for model in (teacher, student):
        model(torch.ones(1, 8))


@story
def after_the_traced_steps(changed):
    model = mlp()
    for step in range(12):
        tracer.watch("loss", model(torch.ones(1, 8) + (changed and step == 11)).sum())


@story
def late_drift(changed):
    model = mlp()
    for step in range(40):
        model(torch.ones(1, 8) + (changed and step == 25))


@story
def drift_in_a_full_trace(changed):
    endless(changed)
    mlp()(torch.ones(1, 8) + changed)


@story
def drift_in_a_module_made_anew(changed):
    for step in range(120):
        nn.Tanh()(torch.ones(1) + (changed and step == 110))


@story
def ragged_result(changed):
    Apply(lambda self, x: [[1], [2], [3, 4]] if changed else [[1], [2, 3], [4]])(torch.ones(1))


@story
def long_and_equal(changed):
    model = mlp()
    for _ in range(45):
        model(torch.randn(1, 8))


@story
def more_steps(changed):
    model = mlp()
    for _ in range(20 + changed):
        model(torch.randn(1, 8))


@story
def unreadable_result(changed):
    Apply(lambda self, x: torch.distributions.Normal(x + changed, 1))(torch.ones(3))


@story
def result_under_another_name(changed):
    def forward(self, x):
        return {"logits": self.inner(x) * 2} if changed else self.inner(x)

    Apply(forward, inner=mlp())(torch.ones(1, 8))


@story
def under_a_transform(changed):
    model = mlp()
    model(torch.ones(8))
    torch.func.vmap(model)(torch.ones(2, 8) + changed)


@story
def secretive_settings(changed):
    model = mlp()
    vars(model).update(api_key="hunter_two", pin=4321, mode="https://db.internal/x", eps=0.25)
    model(torch.ones(8))


@story
def transform_module(changed):
    resize = nn.Upsample(size=8, mode="linear" if changed else "nearest")
    mlp()(resize(torch.randn(1, 1, 5)))


@story
def extra_layer(changed):
    nn.Sequential(*mlp(), *[nn.Identity()] * changed)(torch.ones(1, 8))


@story
def other_model(changed):
    (nn.Tanh() if changed else nn.ReLU())(torch.ones(3))


@story
def racing_threads(changed):
    model, inputs = mlp(), torch.randn(14, 2, 8)
    for x in inputs.flip(0) if changed else inputs:
        worker = threading.Thread(target=model, args=[x])
        worker.start()
        worker.join()


@story
def checkpointed(changed):
    from torch.utils.checkpoint import checkpoint

    def forward(self, x):
        return checkpoint(self.inner, x, use_reentrant=False) if changed else self.inner(x)

    Apply(forward, inner=mlp())(torch.ones(2, 8)).sum().backward()


@story
def thread_count_and_layout(changed):
    x = torch.arange(1_200_000.0).div(7).view(1000, 1200)
    torch.set_num_threads(3 if changed else 1)
    nn.Identity()(x.t().contiguous().t() if changed else x)
    torch.set_num_threads(1)


@story
def numpy_or_torch(changed):
    values = numpy.linspace(0, 1, 50_000, dtype="float32")
    tracer.watch("features", torch.from_numpy(values) if changed else values)


@story
def endless(changed):
    cell = nn.Linear(4, 4)
    with torch.no_grad():
        Apply(lambda self, xs: [self.cell(x) for x in xs], cell=cell)(torch.randn(8000, 4))


def digests_after_small_changes():
    """For each type and size: the digest, then those after a last-bit change, a swap and so on."""
    found = {}
    for dtype, integers in (("float32", "int32"), ("float64", "int64"), ("bfloat16", "int16")):
        for size in (100, 16_385, 65_536, 1_100_003):
            x = torch.randn(size).to(getattr(torch, dtype))
            variants = [x, -x, x * 2, x.flip(0), x.roll(1)]
            for index in (0, size // 2, size - 1):
                variants.append(x.clone())
                variants[-1].view(getattr(torch, integers))[index] += 1
            found[f"{dtype} {size}"] = [sketch(variant, {}).digest for variant in variants]
    return found


def errors_with_truth():
    found = []
    for size in (1000, 100_000, 2_000_000):
        x = torch.randn(size) + 1
        for y in (x.half().float(), x * 1.001, x + 1e-5, x.index_fill(0, torch.tensor(7), 50)):
            true = float((x.double() - y).norm() / y.double().norm())
            found.append([sketch(x, {}), sketch(y, {}), true])
    return found


def trace(function, changed):
    torch.manual_seed(0)
    return traced(function, changed)[1]


if __name__ == "__main__":
    torch.set_num_threads(1)
    if sys.argv[1:]:
        json.dump(trace(STORIES[sys.argv[1]], True), sys.stdout)
    else:
        pairs = {name: [trace(f, False), trace(f, True)] for name, f in STORIES.items()}
        extras = {"digests": digests_after_small_changes(), "errors": errors_with_truth()}
        json.dump({**pairs, **extras}, sys.stdout)
