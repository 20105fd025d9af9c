"""Writes a tiny PiDiNet with random weights, and PyTorch's edge maps for three pictures.

It takes the differences between pixels as such, where the plugin folds them into plain kernels.
Run it in this folder.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

WIDTH, SIDE_WIDTH, SIZE = 4, 3, 36
torch.manual_seed(1)
state: dict[str, Tensor] = {}


def tensor(name: str, *shape: int) -> Tensor:
    state[f"module.{name}"] = torch.randn(shape) * 0.6 / torch.Size(shape[1:]).numel() ** 0.5
    return state[f"module.{name}"]


def conv(name: str, x: Tensor, out: int, side: int = 1, dilation: int = 1, bias: bool = False) -> Tensor:
    weight = tensor(f"{name}.weight", out, x.shape[1], side, side)
    return F.conv2d(x, weight, tensor(f"{name}.bias", out) if bias else None, padding="same", dilation=dilation)


def differences(name: str, x: Tensor, out: int, kind: str, groups: int) -> Tensor:
    padded = F.pad(x, (2, 2, 2, 2))

    def at(tap: int, reach: int = 1) -> Tensor:
        row, column = 2 + reach * (tap // 3 - 1), 2 + reach * (tap % 3 - 1)
        return padded[:, :, row : row + x.shape[2], column : column + x.shape[3]]

    terms = {
        "plain": [at(tap) for tap in range(9)],
        "cd": [at(tap) - x for tap in range(9)],
        "ad": [at(tap) - at(clockwise) for tap, clockwise in enumerate([1, 2, 5, 0, 4, 8, 3, 6, 7])],
        "rd": [at(tap, 2) - at(tap) for tap in [4, 0, 1, 2, 3, 5, 6, 7, 8]],
    }[kind]
    weight = tensor(f"{name}.weight", out, x.shape[1] // groups, 3, 3).flatten(2)
    return torch.stack(
        [F.conv2d(term, weight[:, :, i, None, None], groups=groups) for i, term in enumerate(terms)]
    ).sum(0)


def side(stage: int, x: Tensor) -> Tensor:
    x = conv(f"dilations.{stage}.conv1", x.relu(), SIDE_WIDTH, bias=True)
    x = torch.stack([conv(f"dilations.{stage}.conv2_{i + 1}", x, SIDE_WIDTH, 3, 5 + 2 * i) for i in range(4)]).sum(0)
    gate = conv(f"attentions.{stage}.conv2", conv(f"attentions.{stage}.conv1", x.relu(), 4, bias=True), 1, 3)
    logits = conv(f"conv_reduces.{stage}.conv", x * gate.sigmoid(), 1, bias=True)
    return F.interpolate(logits, (SIZE, SIZE), mode="bilinear")


def edges(levels: Tensor) -> Tensor:
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])
    x = differences("init_block", ((levels / 255 - mean) / deviation).permute(0, 3, 1, 2), WIDTH, "cd", 1)
    sides = []
    for stage, out in enumerate([WIDTH, 2 * WIDTH, 4 * WIDTH, 4 * WIDTH]):
        for i, kind in enumerate(["cd", "ad", "rd", "plain"][stage == 0 :]):
            name, skip = f"block{stage + 1}_{i + 1}", x
            if kind == "cd":
                x = F.max_pool2d(x, 2)
                skip = conv(f"{name}.shortcut", x, out, bias=True)
            x = skip + conv(f"{name}.conv2", differences(f"{name}.conv1", x, x.shape[1], kind, x.shape[1]).relu(), out)
        sides.append(side(stage, x))
    state["module.classifier.weight"] = torch.full((1, 4, 1, 1), 2.0)
    state["module.classifier.bias"] = -2 * torch.cat(sides, 1).sum(1).mean()[None]
    return (2 * torch.cat(sides, 1).sum(1) + state["module.classifier.bias"]).sigmoid()


pictures = torch.randint(256, (3, SIZE, SIZE, 3), dtype=torch.uint8)
pictures[2] = pictures[2, :, :, :1].clone()
torch.save({"pictures": pictures.float().half(), "edges": edges(pictures)}, "expected.pth")
torch.save({"epoch": 0, "state_dict": state}, "random.pth")
