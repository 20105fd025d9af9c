"""ICPNet as plain functions over a dict of tensors, for timing and parity against PyTorch."""

from collections.abc import Callable, Iterable

import torch
import torch.nn.functional as F
from torch import Tensor

Shape = tuple[int, ...]

# Per stage: (kernel, dilation) of each separable convolution in GL, SL and IL.
STAGES = {
    1: {"g": [(5, 1), (3, 2)], "sg": [(4, 2)], "ig": [(4, 2)]},
    2: {"g": [(6, 2)], "sg": [(7, 2), (3, 6)], "ig": [(7, 2)]},
    3: {"g": [(7, 3)], "sg": [(9, 3), (3, 12)], "ig": [(9, 3)]},
    4: {"g": [(7, 3)], "sg": [(9, 3), (3, 12)], "ig": [(9, 3)]},
}
PLAIN_LAYERS = {"s1_ig", "s2_g", "s3_g", "s4_g"}


class ICPNet:
    """Parameters appear in `self.params` on first use, made by `init(name, shape)`."""

    def __init__(
        self, init: Callable[[str, Shape], Tensor], width: int = 64, classes: int = 10, dropout: float = 0.0
    ) -> None:
        self.params: dict[str, Tensor] = {}
        self.init = init
        self.width, self.classes, self.dropout = width, classes, dropout

    def param(self, name: str, *shape: int) -> Tensor:
        if name not in self.params:
            self.params[name] = self.init(name, shape).requires_grad_()
        return self.params[name]

    def conv(
        self,
        name: str,
        x: Tensor,
        out: int,
        kernel: Shape = (1, 1),
        stride: int = 1,
        dilation: int = 1,
        groups: int = 1,
    ) -> Tensor:
        weight = self.param(name + ".weight", out, x.shape[1] // groups, *kernel)
        padding = tuple(dilation * (k - 1) // 2 for k in kernel)
        return F.conv2d(x, weight, self.param(name + ".bias", out), stride, padding, dilation, groups)

    def plane_norm(self, name: str, x: Tensor) -> Tensor:
        n = x.shape[2] * x.shape[3]
        gain, bias = self.param(name + ".weight", n), self.param(name + ".bias", n)
        return F.layer_norm(x.flatten(2), (n,), gain, bias).view(x.shape)

    def channel_norm(self, name: str, x: Tensor, eps: float) -> Tensor:
        c = x.shape[1]
        gain, bias = self.param(name + ".weight", c), self.param(name + ".bias", c)
        return F.layer_norm(x.movedim(1, -1), (c,), gain, bias, eps).movedim(-1, 1)

    def separable(self, name: str, x: Tensor, out: int, kernel: int, dilation: int) -> Tensor:
        c = x.shape[1]
        x = self.conv(name + ".conv_1", x, c, (kernel, kernel), dilation=dilation, groups=c)
        x = F.gelu(self.plane_norm(name + ".LN_1", x))
        return self.plane_norm(name + ".LN_2", self.conv(name + ".conv_2", x, out))

    def layer(self, stage: int, kind: str, x: Tensor) -> Tensor:
        name, convs, c = f"s{stage}_{kind}", STAGES[stage][kind], x.shape[1]
        if name in PLAIN_LAYERS:
            return self.separable(name + ".dw_1", x, c, *convs[0])
        y = x
        for i, spec in enumerate(convs, 1):
            y = self.separable(f"{name}.dw_{i}", y, 2 * c if i == len(convs) else c, *spec)
        return x + F.dropout(self.conv(name + ".pwconv", y, c), self.dropout, self.dropout > 0)

    def merge_patches(self, name: str, x: Tensor) -> Tensor:
        y = torch.cat([x[:, :, r::2, c::2] for c in (0, 1) for r in (0, 1)], 1)
        return self.conv(name + ".reduction", self.plane_norm(name + ".layernorm", y), 2 * x.shape[1])

    def feedback(self, name: str, x: Tensor) -> Tensor:
        c = x.shape[1]
        weight, bias = self.param(name + ".upsample.weight", c, c, 3, 3), self.param(name + ".upsample.bias", c)
        x = F.conv_transpose2d(x, weight, bias, stride=2, padding=1, output_padding=1)
        return self.plane_norm(name + ".LN_1", self.conv(name + ".conv_alignment", x, c // 2))

    def fiam(self, name: str, low: Tensor, high: Tensor) -> Tensor:
        c = low.shape[1]
        pooled = (low.mean((2, 3), keepdim=True), low.amax((2, 3), keepdim=True))
        gate = total(self.conv(name + ".conv2", F.gelu(self.conv(name + ".conv1", p, 4 * c)), c) for p in pooled)
        x = gate.sigmoid() * low + high
        maps = torch.cat([x.amax(1, keepdim=True), x.mean(1, keepdim=True)], 1)
        cross = {"hor_1": (3, 7), "hor_2": (5, 13), "ver_1": (7, 3), "ver_2": (13, 5)}
        gate = total(self.conv(f"{name}.conv_{key}", maps, 1, kernel) for key, kernel in cross.items())
        return shuffle(x * (1 + gate.sigmoid()))

    def efm(self, name: str, fine: Tensor, coarse: Tensor) -> Tensor:
        def project(part: str, x: Tensor) -> Tensor:
            y = self.conv(f"{name}.{part}.conv", x, fine.shape[1], (5, 5))
            return F.gelu(self.plane_norm(f"{name}.{part}.LN", y))

        return project("pre_conv1", fine) + double(project("pre_conv2", coarse))

    def __call__(self, image: Tensor) -> tuple[Tensor, Tensor]:
        w, (n, _, rows, cols) = self.width, image.shape
        image = image.expand(n, 3, rows, cols)
        scales = {5: 2, 9: 4, 13: 6, 15: 7}
        stem = total(self.conv(f"conv_99.conv_{k}", image, w, (3, 3), 2, d) for k, d in scales.items())
        stem = shuffle(self.channel_norm("conv_99.layernorm", stem, 1e-6).contiguous())
        stem = self.fiam("IPA_FP", stem, stem)
        entry = self.layer(1, "g", stem)
        deep = {s: image.new_zeros(n, w << (s - 1), rows >> s, cols >> s) for s in (2, 3, 4)}
        for last_pass in (False, True):
            x = entry
            for s in (1, 2, 3, 4):
                if s > 1:
                    x = self.layer(s, "g", shuffle(self.merge_patches(f"convpooling_{s - 1}", x)))
                if s < 4:
                    x = self.fiam(f"IPA_{s}", x, self.feedback(f"IPA_{s}", deep[s + 1]))
                x = self.layer(s, "sg", x)
                if s > 1 or last_pass:
                    deep[s] = self.layer(s, "ig", x)
        side = [deep[1]]
        for s in (1, 2, 3):
            side.append(self.fiam(f"IPA_d{s}", self.merge_patches(f"convpooling_d{s}", side[-1]), deep[s + 1]))
        pooled = self.channel_norm("LNend", side[3].mean((2, 3)), 1e-5)
        logits = F.linear(
            pooled, self.param("linear.weight", self.classes, 8 * w), self.param("linear.bias", self.classes)
        )
        edges = side[3]
        for level, fine in enumerate((side[2], side[1], stem), 1):
            edges = self.efm(f"level_{level}", fine, edges)
        return logits, self.conv("output", double(edges), 1, (3, 3)).sigmoid()


def total(terms: Iterable[Tensor]) -> Tensor:
    first, *rest = terms
    return sum(rest, first)


def shuffle(x: Tensor) -> Tensor:
    return x.unflatten(1, (8, -1)).transpose(1, 2).flatten(1, 2)


def double(x: Tensor) -> Tensor:
    """Bilinear x2 upsampling that reads zeros beyond the border."""
    taps = x.new_tensor([0.25, 0.75, 0.75, 0.25])
    kernel = torch.outer(taps, taps).expand(x.shape[1], 1, 4, 4)
    return F.conv_transpose2d(x, kernel, stride=2, padding=1, groups=x.shape[1])


def edge_loss(predicted: Tensor, target: Tensor, eta: float = 0.2, balance: float = 1.0) -> Tensor:
    """Class-balanced cross-entropy: summed over each image's pixels, averaged over images."""
    p = predicted.flatten(1).clamp(1e-6, 1 - 1e-6)
    edge, blank = target.flatten(1) > eta, target.flatten(1) == 0
    edges, blanks = edge.sum(1), blank.sum(1)
    on_edges, on_blanks = (p.log() * edge).sum(1), ((1 - p).log() * blank).sum(1)
    return (-(blanks * on_edges + balance * edges * on_blanks) / (edges + blanks)).mean()


def paper_init(name: str, shape: Shape) -> Tensor:
    if len(shape) > 1:
        return torch.randn(shape) * 0.02
    return torch.ones(shape) if name.endswith(".weight") else torch.zeros(shape)
