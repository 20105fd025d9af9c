"""PyTorch's modules, against PyTorch itself."""

import runpy

import numpy as np
import pytest
from conftest import Desk

torch = pytest.importorskip("torch")

NETWORK = """
import torch
from torch import nn

class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm, self.relu = nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(inplace=True)
        self.attend, self.drop = nn.MultiheadAttention(4, 2, batch_first=True), nn.Dropout()
        self.edges = nn.Linear(4, 5)

    def forward(self, x):
        tokens = self.relu(self.norm(self.conv(x))).view(len(x), 4, -1).transpose(1, 2)
        pooled = self.relu(self.attend(tokens, tokens, tokens)[0]).mean(1)
        return x.mean(1, keepdim=True), self.edges(self.drop(pooled))

torch.manual_seed(1)
network = Network()
if __name__ == "__main__":
    serve(Observer(network, size=8, mean=0.5, deviation=0.25))
"""


def test_layers_are_the_submodules_outputs(desk: Desk) -> None:
    desk.script(NETWORK)
    network = runpy.run_path(str(desk.folder / "model.py"))["network"].eval()
    with torch.no_grad():
        x = (torch.from_numpy(desk.prepared(8)).contiguous() - 0.5) / 0.25
        normalised = network.norm(network.conv(x))
        tokens = normalised.relu().flatten(2).transpose(1, 2)
        attended, logits = network.attend(tokens, tokens, tokens)[0], network(x)[1]
    wanted = {"norm": normalised, "relu": normalised.relu(), "attend": attended, "relu_1": attended.relu()}
    assert normalised.min() < 0
    assert attended.min() < 0
    # With inner layers alone, the pass ends early.
    for layers in wanted, wanted | {"edges_": logits, "logits": logits}:
        for name, values in desk.features(",".join(layers)).items():
            np.testing.assert_allclose(values, layers[name], atol=1e-6, err_msg=name)
