"""Finds the PyTorch modules and the code that a model runs, and gives what identifies them."""

import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def is_module(model: object) -> bool:
    # A script that has made a module has imported torch. No other needs it.
    return "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module)


@contextmanager
def in_eval_mode(model: Any) -> Iterator[list[Any]]:
    """Gives the outermost modules that the model is, or calls meanwhile. Each is left in eval mode before it runs."""
    roots: list[Any] = []
    seen: set[int] = set()

    def meet(module: Any, _inputs: object = None) -> None:
        if id(module) not in seen:
            roots.append(module)
            seen.update(map(id, module.modules()))
            # A module from torch.export keeps the mode that it was exported in.
            with suppress(NotImplementedError):
                module.eval()

    if is_module(model):
        meet(model)
        yield roots
    elif "torch" in sys.modules:
        with sys.modules["torch"].nn.modules.module.register_module_forward_pre_hook(meet):
            yield roots
    else:
        yield roots


def count_parameters(modules: list[Any]) -> int:
    return sum({id(each): each.numel() for module in modules for each in module.parameters()}.values())


def contents(module: Any) -> Iterator[bytes | memoryview]:
    """Gives a module's structure, the source files of its classes but for PyTorch's, and its tensors."""
    torch = sys.modules["torch"]
    yield re.sub("0x[0-9a-f]+", "", repr(module)).encode()
    for name in sorted({kind.__module__ for part in module.modules() for kind in type(part).__mro__}):
        source = getattr(sys.modules.get(name), "__file__", None)
        if source and name.partition(".")[0] != "torch" and Path(source).is_file():
            yield Path(source).read_bytes()
    for name, tensor in module.state_dict().items():
        if isinstance(tensor, torch.Tensor):
            plain = tensor.dequantize() if tensor.is_quantized else tensor.to_dense()
            yield name.encode()
            yield plain.cpu().contiguous().reshape(-1).view(torch.uint8).numpy().data


def own_code() -> Iterator[bytes]:
    """Gives the source files that the script has imported, but for Python's own and those of installed packages."""
    for name, module in sorted(sys.modules.copy().items()):
        # The host has the script's checksum, and PyTorch writes modules of its own to temporary folders.
        if name.partition(".")[0] in ("__main__", "__mp_main__", "torch", __package__):
            continue
        source = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        installed = {"site-packages", "dist-packages"} & {*source.parts} or source.is_relative_to(_STANDARD_LIBRARY)
        if source.suffix == ".py" and not installed and source.is_file():
            yield source.read_bytes()
