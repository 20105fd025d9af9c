"""Move a model's parameters a little, so that rounding decides no ReLU and no max pooling.

Among millions of inputs, a few lie within float32's rounding of zero, or of their pooled neighbour.
Either outcome is then right, but the gradients differ by whole percents. Parity would be luck, and
PyTorch's own bad luck would widen the bound.
"""

import functools
import itertools
import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

BIAS_REACH, WEIGHT_STEP, DECIMALS = 0.05, 0.01, 6


@torch.no_grad()
def clear(model: nn.Module, image: Tensor) -> None:
    """Change the parameters during one pass, from the first layer on. The hooks stay, so use the model no more."""
    biased: list[nn.Module] = []
    for module in model.modules():
        if getattr(module, "bias", None) is not None:
            module.register_forward_hook(lambda module, *_: biased.append(module))
        if isinstance(module, nn.Conv2d):
            conv = module
        elif isinstance(module, nn.MaxPool2d):
            conv.register_forward_hook(functools.partial(part_ties, module))
        elif isinstance(module, nn.ReLU):
            module.register_forward_pre_hook(lambda _, inputs: avoid_zero(biased[-1].bias, *inputs))
    model(image)


def storable(values: Tensor) -> Tensor:
    return values.round(decimals=DECIMALS).float()


def avoid_zero(bias: Tensor, x: Tensor) -> Tensor:
    """Move each channel's bias until zero is in the middle of the widest gap nearby, and return the moved x."""
    x = x.movedim(1, -1)
    ends = x.new_tensor([[-BIAS_REACH], [BIAS_REACH]]).expand(2, len(bias))
    near = torch.cat([ends, x.reshape(-1, len(bias)).clamp(-BIAS_REACH, BIAS_REACH)]).sort(0).values
    widest = near.diff(dim=0).argmax(0, keepdim=True)
    unbiased = x - bias
    bias.copy_(storable(bias - (near.gather(0, widest) + near.gather(0, widest + 1))[0] / 2))
    return (unbiased + bias).movedim(-1, 1)


def part_ties(pool: nn.MaxPool2d, conv: nn.Conv2d, inputs: tuple[Tensor], y: Tensor) -> Tensor:
    """Change one weight after another of each channel, until every window of it has a clear winner.

    What lies between the convolution and the pooling keeps the order within a channel.
    """
    weights, channels = conv.weight.view(len(conv.weight), -1), torch.arange(len(conv.weight))
    for attempt in itertools.count():
        padded = F.pad(y[:, channels], [pool.padding] * 4, value=-math.inf)
        windows = padded.unfold(2, pool.kernel_size, pool.stride).unfold(3, pool.kernel_size, pool.stride)
        leads = -windows.flatten(4).topk(2).values.diff().transpose(0, 1).flatten(1)
        # About one channel in three passes, whatever its size.
        channels = channels[leads.amin(1) < leads.mean(1) / leads.shape[1]]
        if len(channels) == 0:
            break
        tap = attempt % weights.shape[1]
        weights[channels, tap] = storable(weights[channels, tap] + WEIGHT_STEP).to(weights.dtype)
        redone = channels if conv.groups == 1 else slice(None)
        bias = None if conv.bias is None else conv.bias[redone]
        y[:, redone] = F.conv2d(*inputs, conv.weight[redone], bias, conv.stride, conv.padding, groups=conv.groups)
    return y
