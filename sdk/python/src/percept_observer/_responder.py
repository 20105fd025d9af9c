"""Finds a model's layers, and holds its answers to them."""

import sys
from collections.abc import Collection
from fnmatch import fnmatchcase

import numpy as np

from ._function import EDGES, LOGITS, Function, Layers, Levels
from ._observer import BadInput, Observer


class Responder:
    def __init__(self, observer: Observer) -> None:
        self.observer, self.runner = observer, _runner(observer)
        patterns = observer.channels_last
        self.channels_last = [patterns] if isinstance(patterns, str) else patterns
        count = min(2, observer.batch)
        noise = np.random.default_rng(0).integers(0, 256, (count, observer.size, observer.size, 3), np.uint8)
        found = self._run(noise[..., : observer.channels], None)
        self.shapes = {name: array.shape[1:] for name, array in found.items() if len(array) == count and array.size}
        for name in {LOGITS, EDGES} & found.keys() - self.shapes.keys():
            raise BadInput(f"the model's {name} have the shape {list(found[name].shape)} for {count} pictures")
        if not self.shapes:
            raise BadInput("the model must return an array with a row for each picture, or a dict of such arrays")
        # A second softmax would flatten the probabilities, and change which category of ImageNet's classes wins.
        self.takes_logarithm = LOGITS in found and _are_probabilities(found)
        if self.takes_logarithm:
            print("The model returns probabilities, so their logarithms are its logits.", file=sys.stderr)

    def respond(self, levels: Levels, wanted: Collection[str]) -> Layers:
        found = self._run(levels, wanted)
        for name in wanted:
            shape = [len(levels), *self.shapes[name]]
            if name not in found:
                raise ValueError(f"the model gave no {name!r} for these pictures")
            if list(found[name].shape) != shape:
                raise ValueError(f"{name!r} has the shape {list(found[name].shape)}, and not {shape}")
        if self.takes_logarithm and LOGITS in wanted:
            # The host refuses the NaN of a negative one.
            found[LOGITS] = np.log(found[LOGITS] + np.finfo(np.float32).tiny)
        return found

    def _run(self, levels: Levels, wanted: Collection[str] | None) -> Layers:
        found = self.runner.run(levels, wanted)
        for name, array in found.items():
            if array.ndim < 2:
                found[name] = array.reshape(-1, 1)
            elif array.ndim == 3 and name == EDGES:
                found[name] = array[:, None]
            elif array.ndim == 4 and any(fnmatchcase(name, pattern) for pattern in self.channels_last):
                found[name] = array.transpose(0, 3, 1, 2)
        return found


def _are_probabilities(found: Layers) -> bool:
    return bool(found[LOGITS].min() >= 0 and np.allclose(found[LOGITS].sum(1), 1, atol=4e-3))


def _runner(observer: Observer) -> Function:
    # A script that has made a module has imported torch. No other needs it.
    if "torch" in sys.modules and isinstance(observer.model, sys.modules["torch"].nn.Module):
        from ._module import Module

        return Module(observer, observer.model)
    return Function(observer)
