"""Run the GAN generator and iCNN in PyTorch and write fixtures for tests/parity. Needs torch and bdpy.

    python bench/generator_fixture.py small
    python bench/generator_fixture.py full --whole DIR

The format and the hashed parameters and inputs are those of parity_fixture.py. The float32 results are
bdpy's own, and the script fails unless they agree with the float64 ones.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from generator_peers import Search, crop, features, finish, levels, new_encoder, new_generator
from parity_fixture import TESTDATA, VERSION, Values, perturbed, summary, uniform, write, write_whole


class Setting(NamedTuple):
    width: int
    size: int
    batch: int = 2
    # These make every rate and decay exact in float32.
    steps: int = 4
    rate: float = 0.25
    decay: float = 2**-4
    upper: float = 1.5


# The search must be stable, or PyTorch's own float32 error grows until any result is within the bound.
SETTINGS = {"small": Setting(width=8, size=67), "full": Setting(width=64, size=227, steps=2, rate=2**-7, upper=2**-4)}
CLASSES, GENERATOR_GAIN, ENCODER_GAIN = 10, 4, 2.5


def perturb(network: nn.Module, gain: float, dtype: torch.dtype) -> nn.Module:
    """A tensor with two names takes its values from that in a Sequential."""
    for name, parameter in network.state_dict().items():
        if name.count(".") == 2:
            parameter.copy_(perturbed(name, tuple(parameter.shape), gain))
    return network.to(dtype)


def run(setting: Setting, dtype: torch.dtype) -> dict[str, Values]:
    width, size, batch, steps, rate, decay, upper = setting
    generator = perturb(new_generator(width), GENERATOR_GAIN, dtype)
    encoder = perturb(new_encoder(width, CLASSES), ENCODER_GAIN, dtype)
    drawn = levels(crop(generator(uniform("features", (batch, 64 * width), 1, 2).to(dtype)), 227))
    found: dict[str, Tensor] = {"gan/levels": drawn, "gan/picture": torch.from_numpy(finish(drawn[1], 0.02))}

    pixels = uniform("start", (batch, size, size, 3), 0, 50).to(dtype).flip(-1).movedim(-1, 1).contiguous()
    targets = {name: uniform(name, tuple(y.shape), 0, 50).to(dtype) for name, y in features(encoder, pixels).items()}
    for name, search in {
        "prior": Search(
            encoder, generator, size, targets, torch.zeros(batch, 64 * width).to(dtype), steps, rate, decay, upper
        ),
        "pixels": Search(encoder, None, size, targets, pixels, steps, 2**-6, decay, upper),
    }.items():
        images, losses = search.batched() if dtype == torch.float64 else search.by_bdpy()
        found |= {f"{name}/levels": levels(images), f"{name}/losses": losses}
        assert search.generator or images.abs().max() < 100, "bdpy does not bound the pixels"
    return {name: tensor.double().contiguous().numpy() for name, tensor in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", choices=SETTINGS)
    parser.add_argument("--whole", type=Path, help="also write every tensor here, for PERCEPT_PARITY_WHOLE")
    args = parser.parse_args()
    setting = SETTINGS[args.name]
    exact, single = (run(setting, dtype) for dtype in (torch.float64, torch.float32))
    for name, values in exact.items():
        error = abs(single[name] - values).max() / abs(values).max()
        print(
            f"{name}: scale {abs(values).max():.3g}, deviation {values.std():.3g}, float32 error {error:.2g} of the scale"
        )
        assert error < 0.01
    tensors = {name: summary(name, exact[name], single[name]) for name in exact}
    fixture = {"version": VERSION, "torch": torch.__version__, **setting._asdict(), "tensors": tensors}
    write(TESTDATA / f"generators-{args.name}.json.gz", fixture)
    if args.whole:
        write_whole(args.whole / f"generators-{args.name}", exact)


if __name__ == "__main__":
    main()
