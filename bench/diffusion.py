"""The diffusion generator in PyTorch, for timing and parity: the UNet, the samplers and the hybrid loss.

The modules have the names of the published checkpoint. The formulas are the papers' own (arXiv:2102.09672,
arXiv:2010.02502, arXiv:2202.00512), and not the rearranged ones that Percept computes.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

TIMES = 4000


class Shape(NamedTuple):
    size: int = 64
    channels: int = 3
    width: int = 192
    levels: int = 4
    blocks: int = 3
    attention: int = 2


def norm(shape: Shape, channels: int) -> nn.Module:
    return nn.GroupNorm(4 if shape.width % 32 else 32, channels)


class Residual(nn.Module):
    def __init__(self, shape: Shape, given: int, made: int, resample: nn.Module | None = None) -> None:
        super().__init__()
        self.resample = resample or nn.Identity()
        self.in_layers = nn.Sequential(norm(shape, given), nn.SiLU(), nn.Conv2d(given, made, 3, padding=1))
        self.emb_layers = nn.Sequential(nn.SiLU(), nn.Linear(4 * shape.width, 2 * made))
        self.out_layers = nn.Sequential(
            norm(shape, made), nn.SiLU(), nn.Dropout(0), nn.Conv2d(made, made, 3, padding=1)
        )
        self.skip_connection = nn.Identity() if given == made else nn.Conv2d(given, made, 1)

    def forward(self, x: Tensor, embedding: Tensor) -> Tensor:
        h = self.in_layers[2](self.resample(self.in_layers[:2](x)))
        scale, shift = self.emb_layers(embedding)[:, :, None, None].chunk(2, dim=1)
        h = torch.addcmul(shift, self.out_layers[0](h), 1 + scale)
        return self.skip_connection(self.resample(x)) + self.out_layers[1:](h)


class Attention(nn.Module):
    def __init__(self, shape: Shape, channels: int) -> None:
        super().__init__()
        self.heads = 1 if channels % 64 else channels // 64
        self.norm = norm(shape, channels)
        self.qkv = nn.Conv1d(channels, 3 * channels, 1)
        self.proj_out = nn.Conv1d(channels, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        pixels = F.linear(self.norm(x).flatten(2).mT, self.qkv.weight[..., 0], self.qkv.bias)
        query, key, value = pixels.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        return x + F.linear(mixed, self.proj_out.weight[..., 0], self.proj_out.bias).mT.unflatten(2, x.shape[2:])


class Block(nn.ModuleList):
    def forward(self, x: Tensor, embedding: Tensor) -> Tensor:
        for part in self:
            x = part(x, embedding) if isinstance(part, Residual) else part(x)
        return x


class UNet(nn.Module):
    def __init__(self, shape: Shape, features: int) -> None:
        super().__init__()
        self.width = width = shape.width
        self.time_embed = nn.Sequential(nn.Linear(width, 4 * width), nn.SiLU(), nn.Linear(4 * width, 4 * width))
        self.label_emb = nn.Sequential(nn.Linear(features, 4 * width))

        def block(given: int, level: int) -> Block:
            parts = Block([Residual(shape, given, level * width)])
            if level > shape.levels - shape.attention:
                parts.append(Attention(shape, level * width))
            return parts

        self.input_blocks = nn.ModuleList([Block([nn.Conv2d(shape.channels, width, 3, padding=1)])])
        skips = [width]
        for level in range(1, shape.levels + 1):
            for _ in range(shape.blocks):
                self.input_blocks.append(block(skips[-1], level))
                skips.append(level * width)
            if level < shape.levels:
                self.input_blocks.append(Block([Residual(shape, skips[-1], skips[-1], nn.AvgPool2d(2))]))
                skips.append(skips[-1])
        now = skips[-1]
        self.middle_block = Block([Residual(shape, now, now), Attention(shape, now), Residual(shape, now, now)])
        self.output_blocks = nn.ModuleList()
        for level in range(shape.levels, 0, -1):
            for _ in range(shape.blocks + 1):
                self.output_blocks.append(block(now + skips.pop(), level))
                now = level * width
            if level > 1:
                self.output_blocks[-1].append(Residual(shape, now, now, nn.Upsample(scale_factor=2)))
        self.out = nn.Sequential(norm(shape, width), nn.SiLU(), nn.Conv2d(width, 2 * shape.channels, 3, padding=1))

    def forward(self, x: Tensor, times: Tensor, features: Tensor) -> Tensor:
        half = self.width // 2
        angles = times[:, None].to(x.dtype) * torch.exp(-math.log(10000) * torch.arange(half, dtype=x.dtype) / half)
        embedding = self.time_embed(torch.cat([angles.cos(), angles.sin()], dim=1)) + self.label_emb(features)
        skips = []
        for block in self.input_blocks:
            skips.append(x := block(x, embedding))
        x = self.middle_block(x, embedding)
        for block in self.output_blocks:
            x = block(torch.cat([x, skips.pop()], dim=1), embedding)
        return self.out(x)


Network = Callable[[Tensor, Tensor, Tensor], Tensor]


class Chain:
    """Evenly spaced links of the linear schedule. `links` holds each sample's place among them."""

    def __init__(self, count: int, dtype: torch.dtype, target: str = "noise") -> None:
        self.velocity = target == "velocity"
        self.times = torch.tensor([round(i * (TIMES - 1) / (count - 1)) for i in range(count)])
        signal = (1 - torch.linspace(2.5e-5, 5e-3, TIMES, dtype=torch.float64)).cumprod(0)[self.times]
        before = F.pad(signal[:-1], (1, 0), value=1)
        beta = 1 - signal / before
        posterior = beta * (1 - before) / (1 - signal)
        posterior[0] = posterior[1]

        def table(values: Tensor) -> Tensor:
            return values.to(dtype)[:, None, None, None]

        self.kept, self.lost = table(signal.sqrt()), table((1 - signal).sqrt())
        self.kept_before, self.lost_before = table(before.sqrt()), table((1 - before).sqrt())
        self.of_clean = table(beta * before.sqrt() / (1 - signal))
        self.of_noisy = table((1 - before) * (1 - beta).sqrt() / (1 - signal))
        self.log_beta, self.log_posterior = table(beta.log()), table(posterior.log())

    def clean(self, x: Tensor, predicted: Tensor, links: Tensor) -> Tensor:
        if self.velocity:
            return self.kept[links] * x - self.lost[links] * predicted
        return (x - self.lost[links] * predicted) / self.kept[links]

    def mean(self, clean: Tensor, x: Tensor, links: Tensor) -> Tensor:
        return self.of_clean[links] * clean + self.of_noisy[links] * x

    def log_variance(self, v: Tensor, links: Tensor) -> Tensor:
        return torch.lerp(self.log_posterior[links], self.log_beta[links], (v + 1) / 2)

    def step(self, net: Network, x: Tensor, link: int, features: Tensor, fresh: Tensor | None) -> Tensor:
        """Take an ancestral step, or one of DDIM if there is no fresh noise."""
        links = torch.full((len(x),), link)
        predicted, v = net(x, self.times[links], features).chunk(2, dim=1)
        clean = self.clean(x, predicted, links).clamp(-1, 1)
        if fresh is None:
            noise = (x - self.kept[links] * clean) / self.lost[links]
            return self.kept_before[links] * clean + self.lost_before[links] * noise
        return self.mean(clean, x, links) + (link > 0) * (self.log_variance(v, links) / 2).exp() * fresh

    def loss(self, net: Network, clean: Tensor, links: Tensor, features: Tensor, noise: Tensor) -> Tensor:
        x = self.kept[links] * clean + self.lost[links] * noise
        predicted, v = net(x, self.times[links], features).chunk(2, dim=1)
        mean, log_variance = self.mean(self.clean(x, predicted.detach(), links), x, links), self.log_variance(v, links)
        true = torch.distributions.Normal(self.mean(clean, x, links), (self.log_posterior[links] / 2).exp())
        divergence = torch.distributions.kl_divergence(true, torch.distributions.Normal(mean, (log_variance / 2).exp()))

        def below(level: Tensor) -> Tensor:
            z = (level - mean) * (-log_variance / 2).exp()
            return (1 + torch.tanh(math.sqrt(2 / math.pi) * (z + 0.044715 * z**3))) / 2

        upper = torch.where(clean > 0.999, 1, below(clean + 1 / 255))
        lower = torch.where(clean < -0.999, 0, below(clean - 1 / 255))
        bound = torch.where(links[:, None, None, None] == 0, -(upper - lower).clamp(min=1e-12).log(), divergence)
        target = self.kept[links] * noise - self.lost[links] * clean if self.velocity else noise
        return F.mse_loss(predicted, target) + 0.001 * TIMES * bound.mean() / math.log(2)
