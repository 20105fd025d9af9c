"""`percept features` beside PyTorch as whole commands, which must store the same.

The weights are random, and the pictures are smooth noise. PyTorch reads them with Pillow in a worker process, runs
with channels last, and writes into the same kind of .npy files.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

import caffenet
from whole import Command, Row, Setting, agree, race, script

BATCH, PICTURES, SIDE = 32, 400, 500
LAYERS = {"caffenet": "conv1,conv2,conv3,conv4,conv5,fc6,fc7,fc8", "resnet18": "layer3,layer4"}


def build(backbone: str) -> nn.Module:
    if backbone == "caffenet":
        return caffenet.CaffeNet().eval()
    import torchvision

    return torchvision.models.get_model(backbone).eval()


def extract(folder: Path, backbone: str, layers: list[str], out: Path) -> None:
    with torch.device("meta"):
        model = build(backbone)
    model.load_state_dict(torch.load(folder / "weights.pt", mmap=True), assign=True)
    model.to(memory_format=torch.channels_last)
    if backbone == "caffenet":
        size, mean, deviation = 227, torch.tensor(caffenet.MEAN_RGB), torch.ones(3)
    else:
        size, mean, deviation = (
            224,
            255 * torch.tensor([0.485, 0.456, 0.406]),
            255 * torch.tensor([0.229, 0.224, 0.225]),
        )
    files = sorted((folder / "pictures").iterdir())

    def read(batch: list[Path]) -> Tensor:
        pictures = [np.asarray(Image.open(file).convert("RGB").resize((size, size))) for file in batch]
        return torch.from_numpy(np.stack(pictures))

    names = {model.get_submodule(caffenet.LAYERS[name] if backbone == "caffenet" else name): name for name in layers}
    stores = {name: (out / f"x-{name}.npy").open("wb") for name in layers}

    def keep(module: nn.Module, _: object, x: Tensor) -> None:
        store = stores[names[module]]
        if store.tell() == 0:
            header = {"descr": "<f4", "fortran_order": False, "shape": (len(files), *x.shape[1:])}
            np.lib.format.write_array_header_1_0(store, header)
        store.write(x.contiguous().numpy())

    for module in names:
        module.register_forward_hook(keep)
    loader = torch.utils.data.DataLoader(files, BATCH, num_workers=1, collate_fn=read, multiprocessing_context="fork")
    with torch.inference_mode():
        for levels in loader:
            model(((levels - mean) / deviation).movedim(-1, 1))
    for store in stores.values():
        store.flush()
        os.fsync(store.fileno())


def prepare(folder: Path, backbone: str) -> None:
    torch.manual_seed(0)
    torch.save(build(backbone).state_dict(), folder / "weights.pt")
    (folder / "pictures").mkdir()
    random = np.random.default_rng(0)
    for i in range(PICTURES):
        noise = Image.fromarray(random.integers(0, 256, (SIDE // 8, SIDE // 8, 3), dtype=np.uint8))
        noise.resize((SIDE, SIDE)).save(folder / "pictures" / f"{i:06}.png", compress_level=1)


def rows(setting: Setting) -> Iterator[Row]:
    for backbone, layers in LAYERS.items():
        work = f"features of {backbone}, {PICTURES} PNG files of {SIDE} px"
        if not setting.wants(work):
            continue
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            prepare(folder, backbone)
            ours = ["features", "--weights=weights.pt", f"--backbone={backbone}", f"--layer={layers}", "--device=cpu"]
            commands: dict[str, Command] = {
                "ours": [setting.percept, *ours, "--out=ours/x.npy", "pictures"],
                "peer": script(__file__, backbone),
            }
            costs = race(commands, folder, setting.rounds)
            for name in layers.split(","):
                got, want = (np.load(folder / side / f"x-{name}.npy", mmap_mode="r") for side in commands)
                agree(got, want, 1e-4, work)
        yield Row(work, costs["ours"], "PyTorch", costs["peer"], 2)


if __name__ == "__main__":
    extract(Path.cwd(), sys.argv[1], LAYERS[sys.argv[1]].split(","), Path("peer"))
