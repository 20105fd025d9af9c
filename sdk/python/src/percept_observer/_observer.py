"""What a script says of its model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_DEVIATION = (0.229, 0.224, 0.225)

Pictures: TypeAlias = NDArray[np.float32]
"""[N, C, H, W]: levels from 0 to 1, less the mean, over the deviation."""


class BadInput(Exception):
    """An error that the user can put right. Percept shows it with no traceback, and exits with status 2."""


@dataclass(frozen=True)
class Observer:
    """A model, and how its pictures are prepared."""

    model: Callable[..., Any]
    """A torch.nn.Module, or a function of Pictures. It returns the logits, [N, classes], or a dict of named arrays,
    in which "logits" and "edges" ([N, H, W], from 0 to 1) have those meanings."""
    _: KW_ONLY
    size: int
    """Percept resizes each picture whole to a square with this side."""
    channels: int = 3
    """1 for grey, or 3 for RGB."""
    mean: float | Sequence[float] | None = None
    """One number, or one for each channel. None is 0, but a model of ImageNet's 1,000 classes must give it."""
    deviation: float | Sequence[float] = 1.0
    classes: Sequence[object] = ()
    """A name for each logit."""
    channels_last: str | Sequence[str] = ()
    """Patterns, such as "layers.*", for the layers that come as [N, H, W, C]. Percept gets them as [N, C, H, W]."""
    batch: int = 32
    """The most pictures in one call."""

    def __post_init__(self) -> None:
        if not callable(self.model):
            raise TypeError(f"the model must be a torch.nn.Module or a function, not {type(self.model).__name__}")
        if not (isinstance(self.size, int | np.integer) and 1 <= self.size <= 4096):
            raise BadInput(f"size must be one whole number from 1 to 4096, not {self.size!r}")
        if self.channels not in (1, 3):
            raise BadInput(f"channels must be 1 (grey) or 3 (RGB), not {self.channels!r}")
        if self.batch < 1:
            raise BadInput(f"batch must be at least 1, not {self.batch!r}")
        mean = 0.0 if self.mean is None else self.mean
        if {np.size(mean), np.size(self.deviation)} - {1, self.channels} or not np.min(self.deviation) > 0:
            raise BadInput(
                f"mean and deviation must each be one number, or one for each of {self.channels} channels, "
                f"and the deviation above 0: they are {mean} and {self.deviation}"
            )
        if np.max(mean) > 1:
            raise BadInput(f"mean and deviation are of levels from 0 to 1, unlike {mean}: divide both by 255")
        if isinstance(self.classes, Mapping | set | frozenset):
            raise BadInput(f"classes must be a list in the order of the logits, not a {type(self.classes).__name__}")
