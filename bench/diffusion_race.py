"""The diffusion generator beside PyTorch, as whole commands.

Sampling is at the published size, on random weights stored in float16 and computed in float32. Training is at the
size of the manual's digits; PyTorch is handed its features, and Percept has to extract them.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from diffusion import TIMES, Chain, Shape, UNet
from whole import Row, Setting, race, script

SMALL, SMALL_UNITS, SMALL_BATCH = Shape(28, 1, 16, 3, 1, 0), 128 * 7 * 7, 8
PICTURES = 64
# The work, its pictures and its steps.
CASES = {
    "diffusion, 1 picture, 40 steps": ("sample", 1, 40),
    "diffusion, 4 pictures, 10 steps": ("sample", 4, 10),
    "training a small diffusion, 300 steps": ("train", SMALL_BATCH, 300),
}
TARGET = 2


def sample(folder: Path, steps: int) -> None:
    features = torch.from_numpy(np.load(folder / "relu6.npy"))
    with torch.device("meta"):
        net = UNet(Shape(), features.shape[1])
    net.load_state_dict(torch.load(folder / "unet.pt", mmap=True), assign=True)
    net.to(torch.float32, memory_format=torch.channels_last)
    chain, x = Chain(steps, torch.float32), torch.randn(len(features), 64, 64, 3).movedim(-1, 1)
    with torch.inference_mode():
        for link in reversed(range(steps)):
            x = chain.step(net, x, link, features, torch.randn_like(x))
    for number, picture in enumerate(((x + 1) * 127.5).clamp(0, 255).byte().movedim(1, -1)):
        Image.fromarray(picture.numpy()).save(folder / "pytorch" / f"{number}.png")


def train(folder: Path, batch: int, steps: int) -> None:
    levels = np.stack([np.asarray(Image.open(file)) for file in sorted((folder / "pictures").iterdir())])
    clean, features = torch.from_numpy(levels)[:, None] / 127.5 - 1, torch.randn(PICTURES, SMALL_UNITS) / 5
    net, chain = UNet(SMALL, SMALL_UNITS).to(memory_format=torch.channels_last), Chain(TIMES, torch.float32)
    optimizer = torch.optim.Adam(net.parameters(), 1e-4, fused=True)
    average = AveragedModel(net, multi_avg_fn=get_ema_multi_avg_fn())
    for _ in range(steps):
        rows, links = torch.randint(PICTURES, (batch,)), torch.randint(TIMES, (batch,))
        optimizer.zero_grad()
        chain.loss(net, clean[rows], links, features[rows], torch.randn_like(clean[rows])).backward()
        optimizer.step()
        average.update_parameters(net)
    torch.save(average.module.state_dict(), folder / "pytorch" / "unet.pt")


def prepare_sampling(folder: Path, pictures: int, steps: int) -> list[str | Path]:
    checkpoint, features = folder / "unet.pt", folder / "relu6.npy"
    if not checkpoint.exists():
        torch.save(UNet(Shape(), 4096).half().state_dict(), checkpoint)
    np.save(features, torch.randn(pictures, 4096).relu().numpy())
    files: list[str | Path] = ["--checkpoint", checkpoint, "--features", features, "--out", folder / "percept"]
    return ["reconstruct", *files, "--rescale=none", f"--set=sampling_steps={steps}"]


def prepare_training(folder: Path, batch: int, steps: int) -> list[str | Path]:
    (folder / "pictures").mkdir(exist_ok=True)
    for number, levels in enumerate(torch.randint(256, (PICTURES, SMALL.size, SMALL.size), dtype=torch.uint8)):
        Image.fromarray(levels.numpy()).save(folder / "pictures" / f"{number}.png")
    options = SMALL._asdict() | {"dropout": 0, "batch": batch, "steps": steps}
    sets = [f"--set={name}={value}" for name, value in options.items()]
    files: list[str | Path] = ["--data", folder / "pictures", "--out", folder / "percept" / "unet.safetensors"]
    return ["generator", "train", "--weights=endstop-mnist", "--layer=conv6", *files, *sets]


def rows(setting: Setting) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for name in filter(setting.wants, CASES):
            work, pictures, steps = CASES[name]
            prepare = prepare_sampling if work == "sample" else prepare_training
            ours = [setting.percept, *prepare(Path(folder), pictures, steps), "--generator=diffusion", "--device=cpu"]
            costs = race({"percept": ours, "pytorch": script(__file__, name)}, Path(folder), setting.rounds)
            yield Row(name, costs["percept"], "PyTorch", costs["pytorch"], TARGET)


def serve_peer(case: str) -> None:
    work, pictures, steps = CASES[case]
    if work == "sample":
        sample(Path.cwd(), steps)
    else:
        train(Path.cwd(), pictures, steps)


if __name__ == "__main__":
    serve_peer(sys.argv[1])
