"""Writes the small checkpoints that sdk/tensorfile's tests read, and the values that PyTorch finds in them.

python bench/checkpoint_fixture.py sdk/tensorfile/testdata
"""

import argparse
import collections
import json
import sys
import warnings
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import torch
from safetensors.torch import save_file


class Hostile:
    """Makes a file if it is ever unpickled."""

    def __reduce__(self) -> tuple[Any, ...]:
        return open, ("executed", "w")


class Python2Dict(collections.OrderedDict[str, torch.Tensor]):
    """Is pickled as Python 2 pickled an ordered dictionary: as a call on a list of pairs."""

    def __reduce__(self) -> tuple[Any, ...]:
        return collections.OrderedDict, ([list(pair) for pair in self.items()],)


def tensors() -> dict[str, torch.Tensor]:
    torch.manual_seed(0)
    shared = torch.randn(4, 6)
    state = {
        "view.whole": shared,
        "view.transposed": shared.t(),
        "view.sliced": shared[1:, ::2],
        "view.expanded": shared[2].expand(3, 6),
        "view.channels_last": torch.randn(2, 3, 2, 2).contiguous(memory_format=torch.channels_last),
        "odd.scalar": torch.tensor(7),
        "odd.empty": torch.zeros(0, 3),
        "odd.parameter": torch.nn.Parameter(torch.randn(3)),
        "type.bool": torch.tensor([True, False]),
        "type.uint8": torch.tensor([0, 200], dtype=torch.uint8),
    }
    for dtype in torch.float16, torch.bfloat16, torch.float64:
        state[f"type.{dtype}"] = torch.tensor([0.1, -2.5, 6e-8, -3e-5, 65504, 0], dtype=dtype)
    for dtype in torch.int8, torch.int16, torch.int32, torch.int64:
        state[f"type.{dtype}"] = torch.tensor([-100, 0, 100], dtype=dtype)
    return state


def research(state: dict[str, torch.Tensor], key: str) -> dict[str, Any]:
    layer = torch.nn.Linear(2, 2)
    optimiser = torch.optim.Adam(layer.parameters())
    layer(torch.ones(2)).sum().backward()
    optimiser.step()
    return {
        "args": argparse.Namespace(rate=0.1, out=Path("runs"), tags={"a"}, seed=2**70),
        "best": np.float64(0.9),
        "history": np.arange(3),
        "loss": torch.tensor(0.5),
        "spectrum": torch.ones(2, dtype=torch.complex64),
        "optimizer": optimiser.state_dict(),
        "ema": {"other.weight": torch.ones(1)},
        "hostile": Hostile(),
        key: collections.OrderedDict((f"module.{name}", value) for name, value in state.items()),
    }


def main(folder: Path) -> None:
    state = tensors()
    expected = {name: {"Shape": list(t.shape), "Values": t.float().flatten().tolist()} for name, t in state.items()}
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")
    good, bad = folder / "good", folder / "bad"
    good.mkdir(exist_ok=True)
    bad.mkdir(exist_ok=True)
    save_file({name: t.detach().contiguous().clone() for name, t in state.items()}, good / "plain.safetensors")
    torch.save(state, good / "plain.pth")
    torch.save(research(state, "model"), good / "research.pth")
    torch.save(research(state, "state_dict"), good / "protocol5.pt", pickle_protocol=5)
    torch.save(research(state, "state_dict"), good / "legacy.pth.tar", _use_new_zipfile_serialization=False)
    torch.save(Python2Dict(state), good / "python2.pth", _use_new_zipfile_serialization=False)
    torch.save({"net": state, "acc": torch.tensor(0.9)}, good / "unusual_key.pth")

    layer = torch.nn.Linear(2, 2)
    torch.save(layer, bad / "module.pth")
    with mock.patch("torch.serialization.get_source_lines_and_file", return_value=([], 0, "linear.py")):
        torch.save({"model": layer}, bad / "legacy_module.pth", _use_new_zipfile_serialization=False)
    torch.save({"teacher": {"a.b": torch.ones(1)}, "student": {"a.b": torch.ones(1)}}, bad / "two.pth")
    torch.save([torch.ones(1)], bad / "list.pth")
    torch.save({"a.b": torch.eye(2).to_sparse()}, bad / "sparse.pth")
    torch.save({"a.b": torch.ones(2).to(torch.float8_e4m3fn)}, bad / "float8.pth")
    torch.save({"a.b": torch.ones(1).expand(1 << 20, 1 << 20)}, bad / "terabytes.pth")
    torch.save({"a.b": torch.ones(1).expand(1 << 30)}, bad / "gigabytes.pth")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]))
