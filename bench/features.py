"""Time `percept features` beside PyTorch as whole commands, and compare what they store.

    python bench/features.py ./percept [--backbone caffenet] [--layers conv1,fc8] [--pictures 400]

The weights are random, and the pictures are smooth noise. PyTorch reads them with Pillow in
worker processes, runs with channels last, and writes into the same kind of .npy files.
Needs torch, torchvision and Pillow.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

import caffenet
import whole

BATCH = 32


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


def prepare(folder: Path, backbone: str, count: int, side: int, extension: str) -> None:
    torch.manual_seed(0)
    torch.save(build(backbone).state_dict(), folder / "weights.pt")
    (folder / "pictures").mkdir()
    random = np.random.default_rng(0)
    for i in range(count):
        noise = Image.fromarray(random.integers(0, 256, (side // 8, side // 8, 3), dtype=np.uint8))
        noise.resize((side, side)).save(folder / "pictures" / f"{i:06}.{extension}", quality=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("percept", help="the built program")
    parser.add_argument("--backbone", default="caffenet", help="caffenet, or a model of torchvision")
    parser.add_argument("--layers", default="conv1,conv2,conv3,conv4,conv5,fc6,fc7,fc8", help="at least two")
    parser.add_argument("--pictures", type=int, default=400)
    parser.add_argument("--side", type=int, default=500)
    parser.add_argument("--format", choices=["png", "jpg"], default="png", help="JPEG decoders differ in their pixels")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--peer", type=Path, nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    layers = args.layers.split(",")
    if args.peer:
        return extract(args.peer[0], args.backbone, layers, args.peer[1])

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        prepare(folder, args.backbone, args.pictures, args.side, args.format)
        ours = [args.percept, "features", "--weights", folder / "weights.pt", "--backbone", args.backbone]
        commands = {
            "Percept": [*ours, "--layer", args.layers, "--device", "cpu", "--out", folder / "Percept/x.npy"],
            "PyTorch": [sys.executable, __file__, *sys.argv[1:], "--peer", folder, folder / "PyTorch"],
        }
        commands["Percept"].append(folder / "pictures")
        whole.race(commands, folder, args.rounds)
        for name in layers:
            got, want = (np.load(folder / side / f"x-{name}.npy", mmap_mode="r") for side in commands)
            print(f"{name}: {got.shape}, off by {np.abs(got - want).max() / np.abs(want).max():.1e} of its scale")


if __name__ == "__main__":
    main()
