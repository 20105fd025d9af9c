"""Run the diffusion generator in PyTorch and write fixtures for tests/parity. Needs torch and numpy.

    python bench/diffusion_fixture.py colour grey velocity
    python bench/diffusion_fixture.py full --whole DIR    # takes minutes, and 4 GB of memory

The format and the hashed parameters and inputs are those of parity_fixture.py.
"""

import argparse
import math
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from diffusion import TIMES, Chain, Shape, UNet
from parity_fixture import TESTDATA, VERSION, Values, choices, perturbed, summary, uniform, write, write_whole


class Setting(NamedTuple):
    shape: Shape
    features: int
    batch: int
    # The steps of each sampler. A chain is run whole, since its noisiest steps hardly depend on the network.
    ancestral: int
    ddim: int
    target: str = "noise"


SETTINGS = {
    # The first has the published groups and heads, and the second those of narrower networks.
    "colour": Setting(Shape(4, 3, 64, 2, 1, 1), features=10, batch=1, ancestral=3, ddim=0),
    "grey": Setting(Shape(12, 1, 8, 3, 2, 2), features=10, batch=3, ancestral=400, ddim=3),
    "velocity": Setting(Shape(4, 3, 8, 1, 1, 0), features=10, batch=3, ancestral=5, ddim=3, target="velocity"),
    "full": Setting(Shape(), features=4096, batch=1, ancestral=10, ddim=0),
}
# The first link has a loss of its own, and the second the narrowest range of variance.
TRAINING_TIMES = [0, 1, 2500]


def run(name: str, dtype: torch.dtype) -> dict[str, Values]:
    shape, length, batch, ancestral, ddim, target = SETTINGS[name]
    with torch.device("meta"):
        net = UNet(shape, length)
    state = {key: perturbed(key, tuple(p.shape)).to(dtype) for key, p in net.state_dict().items()}
    net.load_state_dict(state, assign=True)
    features, pixels = (
        uniform("features", (batch, length), 1, 1).to(dtype),
        (batch, shape.size, shape.size, shape.channels),
    )

    def noise(draw: int) -> Tensor:
        return uniform(f"noise/{draw}", pixels, 0, math.sqrt(3)).to(dtype).movedim(-1, 1).contiguous()

    def sample(steps: int, noisy: bool) -> Tensor:
        chain, x = Chain(steps, dtype, target), noise(0)
        for step in range(steps):
            x = chain.step(net, x, steps - 1 - step, features, noise(step + 1) if noisy else None)
        return x

    with torch.no_grad():
        images = {
            "network": net(noise(0), torch.full((batch,), 1234), features),
            "ancestral": sample(ancestral, True),
        }
        if ddim:
            images["ddim"] = sample(ddim, False)
    found = {key: image.movedim(1, -1) for key, image in images.items()}
    if batch == len(TRAINING_TIMES):
        clean = torch.from_numpy(choices("clean", math.prod(pixels), 5) / 2 - 1).reshape(pixels).movedim(-1, 1)
        loss = Chain(TIMES, dtype, target).loss(net, clean.to(dtype), torch.tensor(TRAINING_TIMES), features, noise(0))
        loss.backward()
        found |= {"loss": loss.reshape(1)} | {f"gradient/{key}": p.grad for key, p in net.named_parameters()}
    return {key: tensor.detach().double().contiguous().numpy() for key, tensor in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="+", choices=SETTINGS)
    parser.add_argument("--whole", type=Path, help="also write every tensor here, for PERCEPT_PARITY_WHOLE")
    args = parser.parse_args()
    for name in args.names:
        setting = SETTINGS[name]
        exact, single = (run(name, dtype) for dtype in (torch.float64, torch.float32))
        fixture = {
            "version": VERSION,
            "torch": torch.__version__,
            **setting._asdict(),
            "shape": setting.shape._asdict(),
        }
        fixture["tensors"] = {key: summary(key, exact[key], single[key]) for key in exact}
        write(TESTDATA / f"diffusion-{name}.json.gz", fixture)
        if args.whole:
            write_whole(args.whole / f"diffusion-{name}", exact)


if __name__ == "__main__":
    main()
