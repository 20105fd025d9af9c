"""PyTorch's modules, against PyTorch itself."""

import json
import runpy

import numpy as np
import pytest
from conftest import TINY_RUN, Desk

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


def test_a_function_calls_its_modules_in_eval_mode(desk: Desk) -> None:
    desk.script(NETWORK.replace("Observer(network,", "Observer(lambda x: network(torch.from_numpy(x)),"))
    network = runpy.run_path(str(desk.folder / "model.py"))["network"].eval()
    with torch.no_grad():
        logits = network((torch.from_numpy(desk.prepared(8)).contiguous() - 0.5) / 0.25)[1]
    np.testing.assert_allclose(desk.features("logits")["logits"], logits, atol=1e-6)


def test_a_run_is_held_to_the_imported_model(desk: Desk) -> None:
    network = """
        import torch
        class Network(torch.nn.Linear):
            def forward(self, x):
                return super().forward(x.flatten(1))
        torch.manual_seed(1)
    """
    desk.write("network.py", network)
    desk.script("from network import Network; serve(Observer(Network(28 * 28, 10), size=28, channels=1))")
    desk.write("run.yaml", TINY_RUN)
    assert desk.ask("run run.yaml --out run") == desk.ask("run run.yaml --out run")
    desk.write("network.py", network.replace("x.flatten", "1 - x.flatten"))
    assert "weights" in desk.fail("run run.yaml --out run", 2)


def test_a_run_is_held_to_a_function_that_the_model_imports(desk: Desk) -> None:
    desk.write("helpers.py", "def prepare(x): return x.flatten(1)")
    desk.script("""
        import torch
        from helpers import prepare
        class Network(torch.nn.Linear):
            def forward(self, x):
                return super().forward(prepare(x))
        torch.manual_seed(1)
        serve(Observer(Network(28 * 28, 10), size=28, channels=1))
    """)
    desk.write("run.yaml", TINY_RUN)
    desk.ask("run run.yaml --out run")
    desk.write("helpers.py", "def prepare(x): return 1 - x.flatten(1)")
    assert "weights (code)" in desk.fail("run run.yaml --out run", 2)

    # Runs from before the code had a digest are held to the weights' alone, which imports must not change.
    record = json.loads((desk.folder / "run/run.json").read_text())
    del record["data"]["weights (code)"]
    desk.write("run/run.json", json.dumps(record))
    desk.ask("run run.yaml --out run")


def test_a_run_is_held_to_a_readout_of_a_modules_features(desk: Desk) -> None:
    desk.script("""
        import torch
        torch.manual_seed(1)
        features, readout = torch.nn.Linear(28 * 28, 16), np.load("readout.npy")
        def model(x):
            return features(torch.from_numpy(x).flatten(1)).detach().numpy() @ readout
        serve(Observer(model, size=28, channels=1))
    """)
    desk.write("run.yaml", TINY_RUN)
    first, second = np.random.default_rng(1).normal(size=(2, 16, 10))
    np.save(desk.folder / "readout.npy", first)
    assert desk.ask("run run.yaml --out run") == desk.ask("run run.yaml --out run")
    np.save(desk.folder / "readout.npy", second)
    assert "weights" in desk.fail("run run.yaml --out run", 2)


def test_an_exported_module_is_served(desk: Desk) -> None:
    desk.script("""
        import torch
        pool = torch.nn.Sequential(torch.nn.AvgPool2d(8), torch.nn.Flatten())
        exported = torch.export.export(pool, (torch.ones(2, 3, 8, 8),), dynamic_shapes=[{0: torch.export.Dim.AUTO}])
        serve(Observer(exported.module(), size=8))
    """)
    np.testing.assert_allclose(desk.features("logits")["logits"], desk.prepared(8).mean((2, 3)), atol=1e-6)
