"""halprof.torch.annotate on real modules."""

import copy
import gc
import io

import halprof
import torch
from probe import here
from torch import nn
from torch.nn.modules import module as modules


class Probe(nn.Module):
    def forward(self, x, path):
        here(path)
        if x is None:
            raise KeyError
        return x


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList([Probe(), Probe()])

    def forward(self, x, path):
        for i, layer in enumerate(self.layers):
            x = layer(x, path=path and f"{path}/layers.{i}")
        here(path)
        return x


model = Model()
with halprof.torch.annotate(model):
    with halprof.step():
        model(1, "step/Model")
    try:
        model(None, "Model")
    except KeyError:
        here("")
    copy.deepcopy(model)(1, "")
model(1, "")
for name in ("first", "second"):
    halprof.torch.annotate(model, name)
model(1, "second")
del model
gc.collect()
assert not modules._global_forward_hooks and not modules._global_forward_pre_hooks


def operators(layer, x):
    with torch.no_grad(), torch.profiler.profile() as profile:
        result = layer(x)
    return result.tolist(), sorted(event.name for event in profile.events())


# The same operators run, the fused one included, and nothing of ours is saved.
layer, x = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval(), torch.ones(1, 3, 8)
plain = operators(layer, x)
assert "aten::_transformer_encoder_layer_fwd" in plain[1]
halprof.torch.annotate(layer)
assert operators(layer, x) == plain
saved = io.BytesIO()
torch.save(layer, saved)
assert b"halprof" not in saved.getvalue()

inner = nn.Sequential(nn.Linear(8, 8), nn.ReLU())
halprof.torch.annotate(inner)
inner(x).sum().backward()
assert torch.equal(torch.jit.script(inner)(x), inner(x))


@halprof.range("decorated")
def double(x):
    return 2 * x


# With fullgraph, anything that would split the graph is an error.
@torch.compile(backend="eager", fullgraph=True)
def compiled(x):
    with halprof.range("compiled"):
        halprof.mark("compiled")
        return double(inner(x))


assert torch.equal(compiled(x), 2 * inner(x))
here("")
