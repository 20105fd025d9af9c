"""Run torchvision's and timm's models and write fixtures for tests/parity. Needs both, and numpy.

    python bench/baseline_fixture.py census                  # how every variant starts, at full size
    python bench/baseline_fixture.py resnet18 swin_b         # small, into tests/parity/testdata
    python bench/baseline_fixture.py swin_b --whole DIR      # full size, every element; up to 10 GB of memory

The format and the hashed parameters and inputs are those of parity_fixture.py.
"""

import argparse
import itertools
import math
import re
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchvision.ops import StochasticDepth

import baselines
import caffenet
import kinks
from parity_fixture import TESTDATA, VERSION, Values, choices, perturbed, summary, uniform, write, write_whole

# New values, by a parameter's name and an element's index.
Nudges = dict[str, dict[int, float]]


class Baseline(NamedTuple):
    # Small sizes are chosen to leave remainders: padded windows, odd poolings, overlapping bins.
    size: int
    # The modules that are layers in Percept, the one that it calls final, and whether their channels come first.
    layers: str
    final: str
    channels_first: bool = True
    gain: float = 1
    has_kinks: bool = False


RESNET = r"(layer\d(\.\d+)?)|(layer\d\.\d+\.)?(conv\d|bn\d|downsample\.\d)|relu|maxpool|avgpool"
BASELINES = {
    # Without normalisation, smaller weights would leave nothing of the image by the last layer.
    "vgg16": Baseline(
        72, r"features(\.\d+)?|avgpool|classifier\.[03]", "features.23", gain=math.sqrt(6), has_kinks=True
    ),
    "caffenet": Baseline(105, "|".join(caffenet.LAYERS), "relu5", gain=3, has_kinks=True),
    "resnet18": Baseline(70, RESNET, "layer4", has_kinks=True),
    "resnet101": Baseline(70, RESNET, "layer4", has_kinks=True),
    "vit_l_16": Baseline(48, r"conv_proj|encoder\.layers\.\w+(\.ln_1)?", "encoder.layers.encoder_layer_1.ln_1"),
    "swin_b": Baseline(38, r"features(\.\d|\.[1357]\.\d+(\.norm1)?)?|norm|avgpool", "norm", channels_first=False),
    "convnext_base": Baseline(70, r"features(\.\d|\.[1357]\.\d+)?|avgpool", "features"),
    "mambaout_base": Baseline(
        45,
        r"stem|stages(\.\d(\.blocks\.\d+)?|\.[123]\.downsample)?|head\.(norm|pre_logits)",
        "stages",
        channels_first=False,
    ),
}
VARIANTS = {
    "caffenet": [""],
    "vgg": ["11", "13", "16", "19"],
    "resnet": ["18", "34", "50", "101", "152"],
    "vit_": ["b_16", "l_16"],
    "swin_": ["t", "s", "b"],
    "convnext_": ["tiny", "small", "base", "large"],
    "mambaout_": ["femto", "kobe", "tiny", "small", "base"],
}
BATCH, SMALL_WIDTH, SMALL_BLOCKS = 2, 8, 2


def droppers(model: nn.Module) -> list[nn.Module]:
    return [module for module in model.modules() if isinstance(module, nn.Dropout | StochasticDepth) and module.p > 0]


def draw(site: int, shape: tuple[int, ...]) -> Tensor:
    draws = uniform(f"draw/{site}", shape, 0.5, 0.5)
    draws[site % shape[0]] = 1
    return draws


def give_draws(model: nn.Module) -> None:
    """Make each dropout and stochastic depth use its own rate on hashed numbers."""
    sites = itertools.count(1)

    def drop(module: nn.Module, inputs: tuple[Tensor], _: Tensor) -> Tensor:
        (x,) = inputs
        shape = x.shape if isinstance(module, nn.Dropout) else (len(x), *[1] * (x.ndim - 1))
        return x * (draw(next(sites), shape) > module.p) / (1 - module.p)

    for module in droppers(model):
        module.register_forward_hook(drop)


def layers(model: nn.Module, baseline: Baseline, image: Tensor) -> dict[str, Tensor]:
    found: dict[str, Tensor] = {}
    modules = model.layers() if isinstance(model, caffenet.CaffeNet) else model.named_modules()
    names = {module: name for name, module in modules if re.fullmatch(baseline.layers, name)}

    def keep(module: nn.Module, _: object, x: Tensor) -> None:
        found[f"layer/{names[module]}"] = (x.movedim(1, -1) if baseline.channels_first and x.ndim == 4 else x).clone()

    hooks = [module.register_forward_hook(keep) for module in names]
    model(image)
    for hook in hooks:
        hook.remove()
    return found | {"layer/final": found[f"layer/{baseline.final}"]}


def prepare(name: str, options: dict[str, int], dtype: torch.dtype) -> tuple[nn.Module, Tensor]:
    """Return the perturbed model and its batch."""
    model = (baselines.scaled(name, **options) if options else baselines.published(name)).to(dtype)
    for key, tensor in model.state_dict().items():
        if tensor.is_floating_point():
            tensor.copy_(perturbed(key, tuple(tensor.shape), BASELINES[name].gain))
    size = options.get("size", 227 if name == "caffenet" else 224)
    return model, uniform("image/0", (BATCH, size, size, 3), 0, 2).to(dtype).movedim(-1, 1).contiguous()


def nudges(name: str, options: dict[str, int]) -> Nudges:
    """Return the elements of parameters that must move to keep the training pass clear of kinks."""
    model, image = prepare(name, options, torch.float64)
    before = {key: p.detach().clone() for key, p in model.named_parameters()}
    give_draws(model)
    kinks.clear(model, image)
    moved = {}
    for key, p in model.named_parameters():
        (indices,) = (p != before[key]).flatten().nonzero(as_tuple=True)
        moved[key] = {i: round(p.flatten()[i].item(), kinks.DECIMALS) for i in indices.tolist()}
    return {key: values for key, values in moved.items() if values}


def run(name: str, options: dict[str, int], nudged: Nudges, dtype: torch.dtype) -> dict[str, Values]:
    """Return the outputs in inference, and those of a training pass with its gradients and running statistics."""
    model, image = prepare(name, options, dtype)
    baseline, state = BASELINES[name], model.eval().state_dict()
    for key, values in nudged.items():
        state[key].view(-1)[list(values)] = torch.tensor(list(values.values())).to(dtype)
    with torch.no_grad():
        found = {"inference/logits": model(image)} | (layers(model, baseline, image) if options else {})
    give_draws(model.train())
    logits = model(image)
    loss = F.cross_entropy(logits, torch.from_numpy(choices("class/0", BATCH, 10)))
    loss.backward()
    found |= {"logits": logits, "loss": loss.reshape(1)}
    found |= {f"gradient/{key}": p.grad for key, p in model.named_parameters()}
    found |= {f"statistics/{key}": tensor for key, tensor in state.items() if ".running_" in key}
    return {key: tensor.detach().contiguous().numpy() for key, tensor in found.items()}


def record(name: str, whole: Path | None) -> None:
    options = {} if whole else {"size": BASELINES[name].size, "width": SMALL_WIDTH, "blocks": SMALL_BLOCKS}
    nudged = nudges(name, options) if BASELINES[name].has_kinks else {}
    single, exact = (run(name, options, nudged, dtype) for dtype in (torch.float32, torch.float64))
    tensors = {key: summary(key, exact[key], single[key]) for key in exact}
    fixture = {"version": VERSION, "torch": torch.__version__, "options": options, "batch": BATCH}
    fixture |= {"gain": BASELINES[name].gain, "nudged": nudged, "tensors": tensors}
    write((whole or TESTDATA) / f"{name}.json.gz", fixture)
    if whole:
        write_whole(whole / name, exact)


def start(tensor: Tensor) -> dict[str, object]:
    if not tensor.is_floating_point():
        return {
            "shape": tensor.shape,
            "checksum": (tensor.flatten() * torch.arange(1, tensor.numel() + 1)).sum().item(),
        }
    # About once in 16 million draws, timm's trunc_normal_ inverts a probability of 0 and gives its cut-off.
    drawn = tensor[tensor != -2]
    measures = {"mean": drawn.mean(), "deviation": drawn.std(), "largest": drawn.abs().max()}
    return {"shape": tensor.shape} | {key: float(f"{value:.4g}") for key, value in measures.items()}


def census(name: str) -> dict[str, object]:
    torch.manual_seed(0)
    model, rates = baselines.published(name, size=224).eval(), []
    for module in droppers(model):
        module.register_forward_hook(lambda module, *_: rates.append(module.p))
    state = {key: start(tensor) for key, tensor in model.state_dict().items()}
    model.to("meta")(torch.empty(1, 3, 224, 224, device="meta"))
    return {"parameters": sum(p.numel() for p in model.parameters()), "rates": rates, "state": state}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="+", choices=["census", *BASELINES])
    parser.add_argument("--whole", type=Path, help="run at full size, and write here for PERCEPT_PARITY_WHOLE")
    args = parser.parse_args()
    for name in args.names:
        if name == "census":
            models = {family + size: census(family + size) for family, sizes in VARIANTS.items() for size in sizes}
            write(TESTDATA / "census.json.gz", {"version": VERSION, "torch": torch.__version__, "models": models})
        else:
            record(name, args.whole)


if __name__ == "__main__":
    main()
