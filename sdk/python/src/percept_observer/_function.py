"""Runs a plain function on pictures."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._observer import Observer

Levels = NDArray[np.uint8]
Layers = dict[str, NDArray[np.float32]]

LOGITS, EDGES = "logits", "edges"


class Function:
    def __init__(self, observer: Observer) -> None:
        self.model = observer.model
        self.mean, self.deviation = (
            np.resize(np.asarray(0 if each is None else each, np.float32), (observer.channels, 1, 1))
            for each in (observer.mean, observer.deviation)
        )

    def run(self, levels: Levels, wanted: Collection[str] | None) -> Layers:
        """Takes [N, H, W, C], and gives at least the wanted layers. None wants them all, for their shapes alone."""
        pictures = np.ascontiguousarray(levels.transpose(0, 3, 1, 2), np.float32) / np.float32(255) - self.mean
        pictures /= self.deviation
        return outputs(self.model(pictures), wanted)


def outputs(result: Any, wanted: Collection[str] | None) -> Layers:
    """Names what a model has returned."""
    if isinstance(result, tuple):
        named = {f"output_{i}": each for i, each in enumerate(result) if is_array(each)}
        # The first table is the logits, wherever it stands.
        table = next((name for name, each in named.items() if _could_be_logits(each)), None)
        named = {LOGITS if name == table else name: each for name, each in named.items()}
    elif isinstance(result, Mapping):
        named = {str(name): each for name, each in result.items() if is_array(each)}
    elif result is None:
        named = {}
    else:
        array = floats(result)
        named = {LOGITS if _could_be_logits(array) else "output": array}
    return {name: floats(each) for name, each in named.items() if wanted is None or name in wanted}


def _could_be_logits(array: Any) -> bool:
    return len(array.shape) == 2 and bool(array.shape[1] > 1)


def is_array(value: object) -> bool:
    return hasattr(value, "shape")


def floats(array: Any) -> NDArray[np.float32]:
    # A function may return PyTorch's tensors, on any device.
    return np.asarray(array.detach().cpu().float() if hasattr(array, "detach") else array, np.float32)
