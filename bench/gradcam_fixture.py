"""Compute Grad-CAM in PyTorch, in float64, and write the fixtures of tests/parity/gradcam_test.go.

python bench/gradcam_fixture.py
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torchvision
from torch import Tensor

import icpnet
from parity_fixture import choices, perturbed

CLASSES, GAIN = 10, 2
Layers = dict[str, Tensor]
Forward = Callable[[Tensor], tuple[Tensor, Layers]]


def hooked(model: torch.nn.Module, modules: dict[str, str]) -> Forward:
    """Perturb a model, and keep the outputs of its modules under Percept's names for them."""
    state = {name: t for name, t in model.state_dict().items() if t.is_floating_point()}
    model.load_state_dict({name: perturbed(name, tuple(t.shape), GAIN) for name, t in state.items()}, strict=False)
    model.eval()
    layers: Layers = {}
    for layer, module in modules.items():
        model.get_submodule(module).register_forward_hook(lambda _, __, out, key=layer: layers.update({key: out}))
    return lambda image: (model.to(image.dtype)(image), layers)


def resnet18() -> Forward:
    modules = {"final": "layer4", "layer2": "layer2", "layer3.0.conv1": "layer3.0.conv1", "maxpool": "maxpool"}
    return hooked(torchvision.models.resnet18(num_classes=CLASSES), modules)


def vit(size: int) -> Forward:
    model = torchvision.models.VisionTransformer(size, 16, 2, 12, 96, 4 * 96, num_classes=CLASSES)
    first = "encoder.layers.encoder_layer_0"
    return hooked(model, {"final": "encoder.layers.encoder_layer_1.ln_1", first: first, "conv_proj": "conv_proj"})


class WatchedICPNet(icpnet.ICPNet):
    def __init__(self, width: int) -> None:
        super().__init__(lambda name, shape: perturbed(name, shape, GAIN), width)
        self.layers: Layers = {}
        self.dtype = torch.float32

    def param(self, name: str, *shape: int) -> Tensor:
        return super().param(name, *shape).to(self.dtype)

    def fiam(self, name: str, *inputs: Any, **named: Any) -> Tensor:
        out = super().fiam(name, *inputs, **named)
        if layer := {"IPA_FP": "ini", "IPA_d1": "side2", "IPA_d3": "final"}.get(name):
            self.layers[layer] = out
        return out

    def forward(self, image: Tensor) -> tuple[Tensor, Layers]:
        self.dtype = image.dtype
        return self(image)[0], self.layers


def as_planes(x: Tensor) -> Tensor:
    """Set tokens, less the class token, back in their places."""
    if x.ndim == 4:
        return x
    side = math.isqrt(x.shape[1])
    return x[:, 1:].unflatten(1, (side, side)).movedim(-1, 1)


def maps(forward: Forward, images: Tensor) -> Layers:
    """Picture i is explained for class i."""
    found: dict[str, list[Tensor]] = {}
    for i, image in enumerate(images):
        logits, layers = forward(image[None])
        gradients = torch.autograd.grad(logits[0, i], list(layers.values()))
        for (name, layer), gradient in zip(layers.items(), gradients, strict=True):
            weights = as_planes(gradient).mean((2, 3), keepdim=True)
            found.setdefault(name, []).append((weights * as_planes(layer.detach())).sum(1).relu())
    return {name: torch.cat(each) for name, each in found.items()}


def pictures(count: int, size: int, mean: list[float], deviation: list[float]) -> Tensor:
    levels = [torch.from_numpy(choices(f"picture/{i}", size * size * len(mean), 256)) for i in range(count)]
    images = torch.stack(levels).reshape(count, size, size, -1) / 255
    return ((images - torch.tensor(mean)) / torch.tensor(deviation)).movedim(-1, 1).contiguous()


def main() -> None:
    imagenet, mnist = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]), ([0.1307], [0.3081])
    cases = {
        "resnet18_small": (resnet18(), pictures(3, 64, *imagenet)),
        "vit_b_16_small": (vit(64), pictures(9, 64, *imagenet)),
        "icpnet_small": (WatchedICPNet(8).forward, pictures(3, 64, *mnist)),
        "resnet18_full": (resnet18(), pictures(2, 224, *imagenet)),
        "icpnet_full": (WatchedICPNet(64).forward, pictures(2, 224, *mnist)),
    }
    tensors = {}
    for case, (forward, images) in cases.items():
        single = maps(forward, images)
        for layer, exact in maps(forward, images.double()).items():
            tensors[f"{case}/{layer}"] = exact.float()
            tensors[f"float32_error/{case}/{layer}"] = (single[layer] - exact).abs().max().float()
    torch.save(tensors, Path(__file__).parent.parent / "tests" / "parity" / "testdata" / "gradcam.pth")


if __name__ == "__main__":
    main()
