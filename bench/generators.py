"""`percept reconstruct` beside PyTorch, at the published size.

Both sides are whole commands: they read the same random checkpoints and features, and write PNG files. The peer is
the fastest of several ways to do it in PyTorch.
"""

import functools
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import nn

from generator_peers import SEARCHED, Search, crop, features, finish, levels, new_encoder, new_generator
from whole import Row, Setting, race, script

Pictures = list[NDArray[np.uint8]]
ITERATIONS, TARGET = 20, 2
# A peer makes the pictures from the files in a folder.
Peer = Callable[[Path], Pictures]


class Case(NamedTuple):
    # Writes the checkpoints and the features into a folder, where both sides then run.
    prepare: Callable[[Path], None]
    arguments: str
    peers: dict[str, Peer]


def save(network: nn.Module, path: Path) -> nn.Module:
    for parameter in network.parameters():
        if parameter.ndim > 1:
            nn.init.kaiming_normal_(parameter)
    torch.save(network.state_dict(), path)
    return network


def load(make: Callable[[], nn.Module], path: Path, layout: torch.memory_format) -> nn.Module:
    network = make()
    network.load_state_dict(torch.load(path, mmap=True), assign=True)
    return network.to(memory_format=layout)


def prepare_gan(folder: Path) -> None:
    save(new_generator(64), folder / "generator.pt")
    np.save(folder / "relu6.npy", torch.randn(256, 4096).relu().mul(6).numpy())


def gan_peer(batch: int, layout: torch.memory_format, folder: Path) -> Pictures:
    generator = load(lambda: new_generator(64), folder / "generator.pt", layout)
    codes = torch.from_numpy(np.load(folder / "relu6.npy")).split(batch)
    return [finish(image, 0.02) for z in codes for image in levels(crop(generator(z), 227))]


def prepare_icnn(folder: Path) -> None:
    save(new_generator(64), folder / "generator.pt")
    encoder = save(new_encoder(64, 1000), folder / "caffenet.pt")
    for name, values in features(encoder, 50 * torch.randn(16, 3, 227, 227)).items():
        np.save(folder / f"{name}.npy", values.numpy())


def icnn_peer(prior: bool, layout: torch.memory_format, folder: Path) -> Pictures:
    encoder = load(lambda: new_encoder(64, 1000), folder / "caffenet.pt", layout)
    generator = load(lambda: new_generator(64), folder / "generator.pt", layout) if prior else None
    targets = {name: torch.from_numpy(np.load(folder / f"{name}.npy")) for name in SEARCHED}
    count = len(targets["fc8"])
    start = torch.zeros(count, 4096) if prior else torch.rand(count, 3, 227, 227).to(memory_format=layout)
    search = Search(encoder, generator, 227, targets, start, ITERATIONS, 2, 0.01 if prior else 0.2, 1e30)
    return [finish(image, 2) for image in levels(search.batched()[0])]


def icnn_case(prior: bool) -> Case:
    arguments = (
        f"--generator icnn --weights caffenet.pt --backbone caffenet --layer {','.join(SEARCHED)}"
        f" --features {{layer}}.npy --set iterations={ITERATIONS} --set finish=stretch"
    )
    peers: dict[str, Peer] = {
        "one batch": functools.partial(icnn_peer, prior, torch.contiguous_format),
        "one batch, channels last": functools.partial(icnn_peer, prior, torch.channels_last),
    }
    return Case(prepare_icnn, arguments + " --checkpoint generator.pt" * prior, peers)


CASES = {
    "gan, 256 pictures": Case(
        prepare_gan,
        "--generator gan --checkpoint generator.pt --features relu6.npy",
        {
            "batch 8": functools.partial(gan_peer, 8, torch.contiguous_format),
            "batch 8, channels last": functools.partial(gan_peer, 8, torch.channels_last),
            "batch 32, channels last": functools.partial(gan_peer, 32, torch.channels_last),
        },
    ),
    f"icnn with the prior, 16 pictures, {ITERATIONS} steps": icnn_case(True),
    f"icnn on pixels, 16 pictures, {ITERATIONS} steps": icnn_case(False),
}


def serve_peer(case: str, peer: str) -> None:
    for number, picture in enumerate(CASES[case].peers[peer](Path.cwd())):
        Image.fromarray(picture).save(Path(peer, f"{number}.png"), compress_level=1)


def rows(setting: Setting) -> Iterator[Row]:
    for name in filter(setting.wants, CASES):
        case = CASES[name]
        ours = [str(setting.percept), "reconstruct", *case.arguments.split(), "--rescale=none", "--device=cpu"]
        commands = {"ours": [*ours, "--out=ours"]} | {peer: script(__file__, name, peer) for peer in case.peers}
        with tempfile.TemporaryDirectory() as folder:
            case.prepare(Path(folder))
            costs = race(commands, Path(folder), setting.rounds)
        best = min(case.peers, key=lambda peer: costs[peer].seconds)
        yield Row(name, costs["ours"], f"PyTorch, {best}", costs[best], TARGET)


if __name__ == "__main__":
    serve_peer(*sys.argv[1:])
