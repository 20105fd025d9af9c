"""The GAN generator and iCNN in PyTorch: bdpy's own at the published size, and twins at any width."""

import contextlib
import io
import tempfile
from typing import NamedTuple

import numpy as np
import torch
from bdpy.dl.torch.models import AlexNetGenerator, ReferenceNet
from bdpy.recon.torch.icnn import reconstruct
from bdpy.recon.utils import clip_extreme, normalize_image
from numpy.typing import NDArray
from torch import Tensor, nn

from caffenet import LAYERS, MEAN_RGB, CaffeNet

SEARCHED = ["conv1", "conv2", "conv3", "conv4", "conv5", "fc6", "fc7", "fc8"]
CONVOLUTIONS = [(4, 256), (3, 512), (4, 256), (3, 256), (4, 128), (3, 128), (4, 64), (4, 32)]


class Generator(nn.Module):
    """AlexNetGenerator with a width, and with only the keys of its two Sequentials."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.defc, self.deconv, channels = nn.Sequential(), nn.Sequential(), 4 * width
        for _ in range(3):
            self.defc.extend([nn.Linear(64 * width, 64 * width), nn.LeakyReLU(0.3)])
        for kernel, out in CONVOLUTIONS:
            self.deconv.extend(
                [nn.ConvTranspose2d(channels, out * width // 64, kernel, kernel - 2, 1), nn.LeakyReLU(0.3)]
            )
            channels = out * width // 64
        self.deconv.append(nn.ConvTranspose2d(channels, 3, 4, 2, 1))

    def forward(self, z: Tensor) -> Tensor:
        return self.deconv(self.defc(z).reshape(len(z), -1, 4, 4))


class Encoder(CaffeNet):
    """Takes blue, green and red, as ReferenceNet does."""

    def forward(self, bgr: Tensor) -> Tensor:
        return super().forward(bgr.flip(1))


def new_generator(width: int) -> nn.Module:
    return (AlexNetGenerator() if width == 64 else Generator(width)).eval().requires_grad_(False)


def new_encoder(width: int, classes: int) -> nn.Module:
    return (ReferenceNet(classes) if width == 64 else Encoder(width, classes)).eval().requires_grad_(False)


def crop(images: Tensor, size: int) -> Tensor:
    first = (images.shape[-1] - size) // 2
    return images[..., first : first + size, first : first + size]


def levels(bgr: Tensor) -> Tensor:
    """Red, green and blue, with channels last."""
    return bgr.movedim(1, -1).flip(-1) + torch.tensor(MEAN_RGB, dtype=bgr.dtype)


def finish(image: Tensor, percent: float) -> NDArray[np.uint8]:
    return normalize_image(clip_extreme(image.numpy(), pct=2 * percent))


def features(encoder: nn.Module, images: Tensor) -> dict[str, Tensor]:
    found: dict[str, Tensor] = {}
    with contextlib.ExitStack() as hooks:
        for name in SEARCHED:
            layer = encoder.get_submodule(LAYERS[name])
            hooks.enter_context(layer.register_forward_hook(lambda _, __, y, name=name: found.update({name: y})))
        encoder(images)
    return found


class Search(NamedTuple):
    encoder: nn.Module
    # Without a generator, the search moves the pixels.
    generator: nn.Module | None
    size: int
    targets: dict[str, Tensor]
    start: Tensor
    steps: int
    rate: float
    decay: float
    upper: float

    def weights(self) -> dict[str, Tensor]:
        inverse = {name: 1 / target.double().flatten(1).square().sum(1) for name, target in self.targets.items()}
        return {name: (value / sum(inverse.values())).float() for name, value in inverse.items()}

    def batched(self) -> tuple[Tensor, Tensor]:
        """Return the images and each step's losses. It takes all pictures at once, in any precision."""
        x, velocity, weights, history = self.start, torch.zeros_like(self.start), self.weights(), []
        for step in range(self.steps):
            x, left = x.detach().requires_grad_(), 1 - step / self.steps
            images = crop(self.generator(x), self.size) if self.generator else x
            found = features(self.encoder, images)
            errors = [weights[name] * (found[name] - y).flatten(1).square().sum(1) for name, y in self.targets.items()]
            losses = torch.stack(errors).sum(0)
            (gradient,) = torch.autograd.grad(losses.sum(), x)
            history.append(losses.detach())
            velocity = 0.9 * velocity + gradient / gradient.abs().mean(tuple(range(1, x.ndim)), keepdim=True)
            x = x.detach() - self.rate * left * velocity
            x = ((1 - self.decay) * x).clamp(0, self.upper) if self.generator else (1 - self.decay * left) * x
        return images.detach() if self.generator else x, torch.stack(history)

    def by_bdpy(self) -> tuple[Tensor, Tensor]:
        """The same through bdpy's reconstruct, which takes one picture at a time in float32."""
        images, histories, weights = [], [], self.weights()
        for row, start in enumerate(self.start.numpy()):
            with contextlib.redirect_stdout(io.StringIO()), tempfile.TemporaryDirectory() as folder:
                image, history = reconstruct(
                    {name: target[row : row + 1].numpy() for name, target in self.targets.items()},
                    self.encoder,
                    {name: LAYERS[name].replace(".", "[") + "]" for name in SEARCHED},
                    self.generator,
                    self.steps,
                    lr=(self.rate, 0),
                    decay=(self.decay, self.decay if self.generator else 0),
                    layer_weights={name: weight[row].item() for name, weight in weights.items()},
                    image_size=(self.size, self.size, 3),
                    initial_image=start,
                    initial_feature=start,
                    feature_lower_bound=0,
                    feature_upper_bound=self.upper,
                    return_loss=True,
                    save_snapshot=False,
                    output_dir=folder,
                    snapshot_dir=folder,
                )
            images.append(torch.from_numpy(image))
            histories.append(torch.from_numpy(history))
        return torch.stack(images), torch.stack(histories, 1)
