"""Runs a torch.nn.Module on pictures, and takes the outputs of its submodules."""

import itertools
from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, cast

import numpy as np
import torch

from ._function import EDGES, LOGITS, Function, Layers, Levels, outputs
from ._observer import Observer


class _Enough(BaseException):
    """Ends a forward pass that has given all the wanted layers."""


class Module(Function):
    def __init__(self, observer: Observer) -> None:
        super().__init__(observer)
        self.module = module = cast(torch.nn.Module, observer.model)
        tensors = itertools.chain(module.parameters(), module.buffers())
        like = next((each for each in tensors if each.is_floating_point()), torch.empty(0))
        self.device, self.dtype = like.device, like.dtype
        # TorchScript takes no hooks.
        self.parts = {
            name: part for name, part in module.named_modules() if name and not isinstance(part, torch.jit.ScriptModule)
        }
        # The submodule that gives each layer, as the first pass finds it.
        self.sources: dict[str, str] = {}

    def run(self, levels: Levels, wanted: Collection[str] | None) -> Layers:
        taken: Layers = {}
        calls: dict[str, int] = {}

        def take(source: str, _module: object, _inputs: object, result: Any) -> None:
            count = calls[source] = calls.get(source, -1) + 1
            name = f"{source}_{count}" if count else source
            while name in (LOGITS, EDGES) or (count and name in self.parts):
                name += "_"
            tensor = _first_tensor(result)
            if tensor is None:
                return
            if wanted is None:
                self.sources[name], taken[name] = source, np.broadcast_to(np.float32(0), tuple(tensor.shape))
            elif name in wanted and name in self.sources:
                # It is copied now, since an in-place ReLU or sum may follow.
                taken[name] = tensor.detach().to("cpu", torch.float32, copy=True).numpy()
                if len(taken) == len(wanted):
                    raise _Enough

        hooked = self.parts if wanted is None else {self.sources[name] for name in wanted if name in self.sources}
        with ExitStack() as hooks, torch.no_grad(), suppress(_Enough):
            for source in hooked:
                hooks.enter_context(self.parts[source].register_forward_hook(partial(take, source)))
            result = self.module(self._prepare(levels))
            returned = outputs(tuple(result) if isinstance(result, list) else result, wanted)
            taken.update(returned)
            # What the model returns takes the place of a submodule with the same name.
            for name in returned:
                self.sources.pop(name, None)
        return taken

    def _prepare(self, levels: Levels) -> torch.Tensor:
        mean, deviation = (torch.tensor(each, device=self.device) for each in (self.mean, self.deviation))
        planes = torch.from_numpy(np.array(levels.transpose(0, 3, 1, 2), order="C")).to(self.device)
        return planes.float().div_(255).sub(mean).div_(deviation).to(self.dtype)


def _first_tensor(result: Any) -> torch.Tensor | None:
    parts = result.values() if isinstance(result, Mapping) else result if isinstance(result, tuple | list) else [result]
    return next((each for each in parts if isinstance(each, torch.Tensor) and not each.is_nested), None)
