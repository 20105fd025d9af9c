"""Run ICPNet in PyTorch and write a fixture for tests/parity. Needs torch and numpy.

    python bench/parity_fixture.py small
    python bench/parity_fixture.py full --whole DIR    # takes minutes, and several GB

Parameters and inputs come from a hash that tests/parity repeats, so a fixture holds only results:
for each tensor its scale, PyTorch's own float32 error, some elements and some signed sums.
"""

import argparse
import gzip
import itertools
import json
import math
import zlib
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray

import icpnet

Values = NDArray[np.float64]


class Setting(NamedTuple):
    width: int
    size: int
    batch: int
    rate: float


VERSION = 1
TESTDATA = Path(__file__).parent.parent / "tests" / "parity" / "testdata"
# Training must be stable, or PyTorch's own float32 error grows until any result is within the bound.
# It is not at 32 px, where the last planes have four pixels, nor at full size with a rate of 1e-3.
SIZES = {
    "small": Setting(width=8, size=64, batch=3, rate=1e-3),
    "full": Setting(width=64, size=224, batch=2, rate=1e-4),
}
STEPS, MOMENTUM, WEIGHT_DECAY, EDGE_WEIGHT = 10, 0.9, 1e-3, 0.01
TIE = 4e-6
SAMPLES, PROJECTIONS = 8, 4
# Blank, too faint to count, and two strengths of edge.
EDGE_LEVELS = np.array([0, 0, 0, 0, 0, 0.125, 0.5, 1])


def hashes(name: str, count: int) -> NDArray[np.uint64]:
    """SplitMix64's finaliser, of the name's CRC-32 and each index."""
    x = np.arange(count, dtype=np.uint64) + np.uint64(zlib.crc32(name.encode()) << 32)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def choices(name: str, count: int, among: int) -> NDArray[np.int64]:
    return (hashes(name, count) % np.uint64(among)).astype(np.int64)


def uniform(name: str, shape: icpnet.Shape, centre: float, spread: float) -> torch.Tensor:
    unit = choices(name, math.prod(shape), 1 << 24) / (1 << 23) - 1
    return torch.from_numpy(centre + spread * unit).reshape(shape).float()


def perturbed(name: str, shape: icpnet.Shape, gain: float = 1) -> torch.Tensor:
    if len(shape) > 1:
        return uniform(name, shape, 0, gain / math.sqrt(math.prod(shape[1:])))
    return uniform(name, shape, 1 if name.endswith((".weight", ".running_var")) else 0, 0.25)


def images(number: int, size: int, batch: int) -> torch.Tensor:
    return uniform(f"image/{number}", (batch, 1, size, size), 0, 2)


def is_untied(model: icpnet.ICPNet, batch: torch.Tensor) -> bool:
    """Whether rounding can move no maximum, and so send its gradient to another element."""
    margins: list[float] = []

    def amax(x: torch.Tensor, axes: int | tuple[int, ...], keepdim: bool) -> torch.Tensor:
        best = torch.amax(x, axes, keepdim)
        second = torch.amax(x.masked_fill(x == best, -math.inf), axes, keepdim)
        margins.append(((best - second) / best.abs()).min().item())
        return best

    with torch.no_grad(), mock.patch.object(torch.Tensor, "amax", amax):
        model(batch)
    return min(margins) > TIE


def train(dtype: torch.dtype, chosen: list[int], width: int, size: int, batch: int, rate: float) -> dict[str, Values]:
    """Return the first step's outputs and gradients, each step's loss, and each parameter's change.

    The first call fills `chosen` with the number of each step's images.
    """
    model = icpnet.ICPNet(lambda name, shape: perturbed(name, shape).to(dtype), width)
    found: dict[str, torch.Tensor] = {}
    for step in range(STEPS):
        shape = (batch, 1, size, size)
        if step == len(chosen):
            unused = itertools.count(max(chosen, default=-1) + 1)
            chosen.append(next(n for n in unused if is_untied(model, images(n, size, batch).to(dtype))))
        logits, edges = model(images(chosen[step], size, batch).to(dtype))
        classes = torch.from_numpy(choices(f"class/{step}", batch, 10))
        labels = torch.from_numpy(EDGE_LEVELS[choices(f"edges/{step}", math.prod(shape), len(EDGE_LEVELS))])
        loss = F.cross_entropy(logits, classes) + EDGE_WEIGHT * icpnet.edge_loss(edges, labels.reshape(shape).to(dtype))
        loss.backward()
        found[f"step/{step}"] = loss.detach().reshape(1)
        if step == 0:
            found |= {"logits": logits.detach(), "edges": edges.detach().movedim(1, -1), "loss": found["step/0"]}
            found |= {f"gradient/{name}": p.grad.clone() for name, p in model.params.items() if p.grad is not None}
            optimizer = torch.optim.SGD(model.params.values(), rate, MOMENTUM, weight_decay=WEIGHT_DECAY)
        optimizer.step()
        optimizer.zero_grad()
        print(dtype, "step", step, "loss", loss.item(), flush=True)
    for name, p in model.params.items():
        found[f"change/{name}"] = p.detach().double() - perturbed(name, tuple(p.shape)).double()
    return {name: tensor.double().contiguous().numpy() for name, tensor in found.items()}


def summary(name: str, exact: Values, single: Values) -> dict[str, object]:
    flat = exact.ravel()
    bits = hashes(f"signs/{name}", flat.size)
    signs = (1 - 2 * ((bits >> np.uint64(k)) & np.uint64(1)).astype(np.float64) for k in range(PROJECTIONS))
    return {
        "shape": exact.shape,
        "scale": np.abs(flat).max(),
        "float32_error": np.abs(single - exact).max(),
        "samples": flat[choices(f"samples/{name}", SAMPLES, flat.size)].tolist(),
        "projections": [float((sign * flat).sum()) / math.sqrt(flat.size) for sign in signs],
    }


def write(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(json.dumps(content).encode(), mtime=0))


def write_whole(folder: Path, tensors: dict[str, Values]) -> None:
    for name, values in tensors.items():
        path = folder / f"{name}.f64"
        path.parent.mkdir(parents=True, exist_ok=True)
        values.astype("<f8").tofile(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("--whole", type=Path, help="also write every tensor here, for PERCEPT_PARITY_WHOLE")
    args = parser.parse_args()

    setting = SIZES[args.size]
    chosen: list[int] = []
    exact, single = (train(dtype, chosen, *setting) for dtype in (torch.float64, torch.float32))
    fixture = {
        "version": VERSION,
        "torch": torch.__version__,
        **setting._asdict(),
        "images": chosen,
        "steps": STEPS,
        "momentum": MOMENTUM,
        "weight_decay": WEIGHT_DECAY,
        "edge_weight": EDGE_WEIGHT,
        "tensors": {name: summary(name, exact[name], single[name]) for name in exact},
    }
    write(TESTDATA / f"{args.size}.json.gz", fixture)
    if args.whole:
        write_whole(args.whole / args.size, exact)


if __name__ == "__main__":
    main()
