"""Any of timm's models, by name.

percept evaluate --observer timm_model.py --set model=convnext_tiny.fb_in1k --data SILHOUETTES --gratings
"""

from pathlib import Path
from typing import Annotated

import timm
import torch
from percept_observer import BadInput, Observer, serve


def load(
    model: Annotated[str, "timm's name for it, or hf-hub:OWNER/NAME"] = "resnet18.a1_in1k",
    checkpoint: Annotated[Path | None, "weights to take in place of the pretrained ones"] = None,
    device: Annotated[str, "PyTorch's device, or auto for a GPU if there is one"] = "auto",
) -> Observer:
    """Any of timm's models, by name"""
    if ":" not in model and not timm.is_model(model):
        raise BadInput(f"timm has no model {model!r}: timm.list_models(pretrained=True) lists them")
    network = timm.create_model(model, pretrained=not checkpoint, checkpoint_path=checkpoint)
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    # On NVIDIA's GPUs, PyTorch's convolutions would otherwise keep 10 bits of each number.
    torch.backends.cudnn.allow_tf32 = False
    config = timm.data.resolve_model_data_config(network)
    channels, size, _ = config["input_size"]
    return Observer(network.to(device), size=size, channels=channels, mean=config["mean"], deviation=config["std"])


serve(load, version=timm.__version__)
