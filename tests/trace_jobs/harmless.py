"""Jobs that a tracer could disturb. Run by an interpreter with torch: GROUP, plain or traced.

Prints, for each job, a digest of its results and warnings, and what was traced.
"""

import copy
import dataclasses
import hashlib
import io
import json
import pickle
import random
import sys
import threading
import warnings

import numpy
import torch
from torch import nn

from benchmarks.mutations.tracing import traced
from envdiff.agent.recorder.trace import tracer

GROUPS = {"eager": {}, "compiled": {}}


def job(function, group="eager"):
    GROUPS[group][function.__name__] = function
    return function


def compiled_job(function):
    return job(function, "compiled")


def mlp(width=8):
    return nn.Sequential(nn.Linear(width, width), nn.ReLU(inplace=True), nn.Linear(width, width))


def gradients(model):
    return [weight.grad for weight in model.parameters()]


class Apply(nn.Module):
    def __init__(self, function, **children):
        super().__init__()
        self.function = function
        for name, child in children.items():
            self.add_module(name, child)

    def forward(self, *args, **kwargs):
        return self.function(self, *args, **kwargs)


@job
def training_with_dropout():
    model = nn.Sequential(mlp(300), nn.BatchNorm1d(300), nn.Dropout())
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    for _ in range(12):
        optimiser.zero_grad()
        nn.MSELoss()(model(torch.randn(64, 300)), torch.ones(64, 300)).backward()
        optimiser.step()
    return list(model.state_dict().values())


@job
def fused_encoder_path():
    layer = nn.TransformerEncoderLayer(16, 2, 32, batch_first=True)
    model = nn.TransformerEncoder(layer, 2).eval()
    fused, calls = torch._transformer_encoder_layer_fwd, []
    torch._transformer_encoder_layer_fwd = lambda *args: calls.append(1) or fused(*args)
    padding = torch.arange(5) > torch.tensor([[4], [2]])
    with torch.no_grad():
        output = model(torch.randn(2, 5, 16), src_key_padding_mask=padding)
    assert len(calls) == 2
    return output


@job
def fused_path_called_by_its_method():
    attention = nn.MultiheadAttention(16, 2, batch_first=True)
    model = Apply(lambda self, x: self.attention.forward(x, x, x)[0], attention=attention).eval()
    fused, calls = torch._native_multi_head_attention, []
    torch._native_multi_head_attention = lambda *args: calls.append(1) or fused(*args)
    with torch.no_grad():
        output = model(torch.randn(2, 5, 16))
    return output, calls, torch.overrides.has_torch_function.__module__


@job
def modes_of_the_job_and_reflected_operators():
    class Two:
        def __radd__(self, other):
            return other + 2

    def forward(self, x):
        with torch.device("meta"):
            device = torch.ones(1).device.type
        x[0, 0] = 1
        return x + Two(), device

    model = Apply(forward)
    return model(torch.randn(2, 8)), torch._C._len_torch_function_stack()


@job
def in_place_on_views():
    split = Apply(lambda self, x: self.inner(x).view(2, 2, 4).transpose(0, 1), inner=mlp())
    model = Apply(lambda self, x: self.split(x).relu_().clone().mul_(2), split=split)
    output = model(torch.randn(2, 8))
    output += 1
    output.sum().backward()
    return output, gradients(model), type(output.grad_fn).__name__


@job
def storage_stays_resizable():
    x = torch.randn(2, 8)
    output = nn.Identity()(x)
    return output.resize_(400, 8)[:2]


@job
def autocast_and_inference_mode():
    model = mlp(200)
    with torch.autocast("cpu", dtype=torch.bfloat16):
        model(torch.randn(100, 200)).sum().backward()
    with torch.inference_mode():
        return model(torch.randn(100, 200)), mlp(300)(torch.randn(1, 300)), gradients(model)


@job
def checkpointing():
    from torch.utils.checkpoint import checkpoint

    def forward(self, x):
        x = checkpoint(self.a, x, use_reentrant=False)
        return checkpoint(self.b, x, use_reentrant=True)

    model = Apply(forward, a=nn.Sequential(mlp(), nn.Dropout()), b=mlp())
    model(torch.randn(2, 8)).sum().backward()
    return gradients(model)


@job
def second_derivatives_and_transforms():
    model, x = nn.Sequential(mlp(), nn.Tanh()), torch.randn(3, 8, requires_grad=True)
    (slope,) = torch.autograd.grad(model(x).sum(), x, create_graph=True)
    slope.square().sum().backward()
    return gradients(model), torch.func.vmap(torch.func.grad(lambda row: model(row).sum()))(x)


@job
def unusual_tensors():
    dense = torch.randn(200, 100)
    tensors = [
        torch.empty(3, device="meta"),
        torch.empty(0, 3),
        torch.tensor(1.0),
        dense.to_sparse(),
        dense.to_sparse_csr(),
        torch.quantize_per_tensor(dense, 0.1, 0, torch.qint8),
        torch.complex(dense, dense).conj(),
        torch.ones(1).expand(300, 300),
        dense.t(),
        dense > 0,
        dense.log(),
        torch.full((200, 200), torch.finfo().min),
        *(dense.to(t) for t in (torch.bfloat16, torch.half, torch.double, torch.int8, torch.long)),
    ]
    model = Apply(lambda self, tensors: tensors)
    model(tensors)
    table = nn.Embedding(10, 4, sparse=True)
    table(torch.tensor([1, 1, 3])).sum().backward()
    with torch.device("meta"):
        mlp()(torch.empty(2, 8))
    return table.weight.grad.to_dense(), nn.LazyLinear(3)(dense)


@job
def nested_values_and_shared_modules():
    @dataclasses.dataclass
    class Output:
        logits: object
        extra: object

    def forward(self, *, batch, module):
        return Output(self.a(self.b(batch["x"][0])), {"gate": [nn.Sigmoid()(module), None, "text"]})

    shared = mlp()
    model = Apply(forward, a=shared, b=shared)
    return model(batch={"x": [torch.randn(2, 8)]}, module=torch.randn(2)).logits


@job
def weights_can_be_swapped_after_an_update():
    model = mlp()
    model(torch.randn(2, 8)).sum().backward()
    torch.optim.Adam(model.parameters()).step()
    torch.utils.swap_tensors(model[0].bias, nn.Parameter(torch.ones(8)))
    return list(model.parameters())


@job
def copies_and_pickles():
    model, x = mlp(), torch.randn(2, 8)
    output = model(x)
    output.sum().backward()
    saved = io.BytesIO()
    torch.save([model.state_dict(), output, list(model.parameters())], saved)
    clones = copy.deepcopy(model), pickle.loads(pickle.dumps(model))
    torch.utils.swap_tensors(clones[0][0].bias, nn.Parameter(torch.zeros(8)))
    return [clone(x) for clone in clones], len(pickle.dumps(vars(model[1]))), saved.getvalue()


@job
def tracing_compilers():
    model, x = mlp(), torch.randn(2, 8)
    model(x)
    frozen = torch.jit.trace(model, x)
    return len(list(frozen.inlined_graph.nodes())), frozen(x), torch.jit.script(model)(x)


@job
def dispatch_modes_count_the_same():
    from torch.utils._python_dispatch import TorchDispatchMode

    class Counting(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            seen.append(str(function))
            return function(*args, **(kwargs or {}))

    seen, model, x = [], mlp(300), torch.randn(100, 300)
    with Counting():
        model(x).sum().backward()
    return seen


@job
def threads():
    model, inputs, outputs = mlp(), torch.randn(4, 2, 8), {}
    workers = [
        threading.Thread(target=lambda i=i: outputs.update({i: model(inputs[i])})) for i in range(4)
    ]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    return [outputs[i] for i in range(4)]


@job
def a_failing_forward():
    model = mlp()
    try:
        model(torch.randn(2, 7))
    except RuntimeError as error:
        return str(error), model(torch.randn(2, 8))


@job
def an_unreadable_tensor():
    class Secretive(torch.Tensor):
        @property
        def device(self):
            raise PermissionError

    return mlp()(torch.randn(2, 8).as_subclass(Secretive)).as_subclass(torch.Tensor)


def graphs_of(run):
    """What torch.compile captured, and the results."""
    import torch._dynamo

    torch._dynamo.reset()
    graphs = []

    def backend(graph, _):
        graphs.append([node.name for node in graph.graph.nodes if "call" in node.op])
        return graph.forward

    results = run(lambda target, **options: torch.compile(target, backend=backend, **options))
    assert graphs
    return graphs, results


@compiled_job
def compiled_first_inside_a_step():
    def run(compile):
        def forward(self, x):
            self.fast = getattr(self, "fast", None) or compile(lambda x: x.sin() + 1)
            return self.fast(x)

        model = Apply(forward)
        return [model(torch.randn(2, 8)) for _ in range(4)]

    graphs, results = graphs_of(run)
    return graphs[-1], results


@compiled_job
def whole_graph():
    def run(compile):
        model = Apply(lambda self, x: tracer.watch("x", x) or self.inner(x), inner=mlp())
        model.inner[0].register_forward_hook(lambda module, args, output: output * 2)
        fast = compile(model, fullgraph=True)
        for _ in range(12):
            fast(torch.randn(2, 8)).sum().backward()
        return gradients(model), compile(mlp(), fullgraph=True)(torch.randn(2, 8))

    return graphs_of(run)


@compiled_job
def graph_breaks():
    def broken(self, x):
        x = self.inner(x).sin()
        torch._dynamo.graph_break()
        return x.cos() + 1

    def run(compile):
        layers = nn.Sequential(*(Apply(broken, inner=mlp()) for _ in range(12)))
        model = Apply(lambda self, x: self.layers(x) * 2, layers=layers)
        x = torch.randn(2, 8)
        return model(x), compile(model)(x), compile(lambda x: model(x).tanh())(x)

    return graphs_of(run)


@compiled_job
def compiled_optimiser():
    def run(compile):
        model = mlp()
        step = compile(torch.optim.SGD(model.parameters(), lr=0.1).step)
        for _ in range(3):
            model(torch.randn(2, 8)).sum().backward()
            step()
        return list(model.parameters())

    return graphs_of(run)


@compiled_job
def exported():
    model, x = mlp(), torch.randn(2, 8)
    program = torch.export.export(model, (x,))
    return model(x), len(program.graph.nodes), torch.fx.symbolic_trace(model).code


def plain(value):
    if isinstance(value, torch.Tensor):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def main(group, mode):
    torch.set_num_threads(1)
    report = {}
    for name, function in GROUPS[group].items():
        for seed in (torch.manual_seed, numpy.random.seed, random.seed):
            seed(0)
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            result, document = traced(function) if mode == "traced" else (function(), None)
        draws = torch.rand(1), numpy.random.rand(), random.random()
        report[name] = {
            "result": hashlib.sha256(repr(plain([result, draws])).encode()).hexdigest(),
            "warnings": [str(warning.message) for warning in warned],
            "trace": document and document["evidence"]["trace"],
        }
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
