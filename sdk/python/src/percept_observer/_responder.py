"""Finds a model's layers, and holds its answers to them."""

import hashlib
import sys
from collections.abc import Collection
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from ._function import EDGES, LOGITS, Function, Layers, Levels
from ._observer import BadInput, Observer
from ._weights import contents, count_parameters, in_eval_mode, is_module, own_code


class Responder:
    def __init__(self, observer: Observer) -> None:
        self.observer, self.runner = observer, _runner(observer)
        patterns = observer.channels_last
        self.channels_last = [patterns] if isinstance(patterns, str) else patterns
        count = min(2, observer.batch)
        shape = count, observer.size, observer.size, observer.channels
        noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
        with in_eval_mode(observer.model) as self.modules:
            found = self._run(noise, None)
        self.parameters = count_parameters(self.modules)
        self.shapes = {name: array.shape[1:] for name, array in found.items() if len(array) == count and array.size}
        for name in {LOGITS, EDGES} & found.keys() - self.shapes.keys():
            raise BadInput(f"the model's {name} have the shape {list(found[name].shape)} for {count} pictures")
        if not self.shapes:
            raise BadInput("the model must return an array with a row for each picture, or a dict of such arrays")
        if observer.mean is None and self.shapes.get(LOGITS) == (1000,):
            raise BadInput(
                "a model of 1,000 classes must say how it was trained to see pictures: most need "
                "mean=IMAGENET_MEAN, deviation=IMAGENET_DEVIATION, and one that takes levels from 0 to 1 needs mean=0"
            )
        # A second softmax would flatten the probabilities, and change which category of ImageNet's classes wins.
        self.takes_logarithm = LOGITS in found and _are_probabilities(found)
        if self.takes_logarithm:
            print("The model returns probabilities, so their logarithms are its logits.", file=sys.stderr)
        name = LOGITS if LOGITS in self.shapes else [*self.shapes][-1]
        self.answer = self._steady_answer(noise, name, found[name][0].copy())

    def _steady_answer(self, noise: Levels, name: str, first: NDArray[np.float32]) -> NDArray[np.float32] | None:
        """Refuses a model whose answer depends on the batch. That of a random one is None."""

        def repeats(levels: Levels) -> bool:
            again = self._run(levels, None)[name][0]
            return np.allclose(again, first, rtol=0, atol=1e-3 * np.abs(np.nan_to_num(first)).max(), equal_nan=True)

        if repeats(np.concatenate([noise[:1], noise[1:] // 4])):
            return first
        if repeats(noise):
            raise BadInput(
                f"the model's {name} for one picture depend on the others in its batch: "
                "put it in evaluation mode, and take no statistics over the batch, or give it batch=1"
            )
        print("The model answers at random, so its scores will not repeat. Is dropout left on?", file=sys.stderr)
        return None

    def digest(self) -> str:
        """Changes with the weights and the preparation. Stored runs are held to it, so its form must stay."""
        observer = self.observer
        settings = int(observer.size), self.runner.mean.tolist(), self.runner.deviation.tolist()
        digest = hashlib.sha256(repr((settings, [str(name) for name in observer.classes])).encode())
        for module in self.modules:
            for each in contents(module):
                digest.update(each)
        if not self.parameters:
            digest.update(self._rounded_answer())
        return digest.hexdigest()

    def code_digest(self) -> str:
        """Changes with the code that the script imports, and with what a function makes of its modules' answers."""
        answer = b"" if is_module(self.observer.model) else self._rounded_answer()
        return hashlib.sha256(b"".join([*own_code(), answer])).hexdigest()

    def _rounded_answer(self) -> bytes:
        """Stands for weights that cannot be seen. In three digits, it outlasts another machine's rounding."""
        if self.answer is None:
            return b""
        mixed = np.random.default_rng(0).normal(size=(2, self.answer.size)) @ self.answer.ravel()
        return "{:.2e} {:.2e}".format(*mixed).encode()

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
    if is_module(observer.model):
        from ._module import Module

        return Module(observer)
    return Function(observer)
