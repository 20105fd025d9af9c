"""Time `percept reconstruct` beside PyTorch on the same work at the published size, and print a Markdown table.

Both sides are whole commands: they read the same random checkpoints and features, and write PNG files. PyTorch
is also timed from within, without its start, its loading and its writing, and that is given as well. The sides
take turns, and each figure is the best of the rounds. Needs torch, bdpy and Pillow.
"""

import argparse
import functools
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn

from generator_peers import SEARCHED, Search, crop, features, finish, levels, new_encoder, new_generator

Pictures = list[NDArray[np.uint8]]
ITERATIONS = 20
# A peer loads what it needs from a folder, and returns the work that makes the pictures.
Peer = Callable[[Path], Callable[[], Pictures]]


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


def gan_peer(batch: int, layout: torch.memory_format, folder: Path) -> Callable[[], Pictures]:
    generator = load(lambda: new_generator(64), folder / "generator.pt", layout)
    codes = torch.from_numpy(np.load(folder / "relu6.npy")).split(batch)
    return lambda: [finish(image, 0.02) for z in codes for image in levels(crop(generator(z), 227))]


def prepare_icnn(folder: Path) -> None:
    save(new_generator(64), folder / "generator.pt")
    encoder = save(new_encoder(64, 1000), folder / "caffenet.pt")
    for name, values in features(encoder, 50 * torch.randn(16, 3, 227, 227)).items():
        np.save(folder / f"{name}.npy", values.numpy())


def icnn_peer(
    prior: bool, run: Callable[[Search], tuple[Tensor, Tensor]], layout: torch.memory_format, folder: Path
) -> Callable[[], Pictures]:
    encoder = load(lambda: new_encoder(64, 1000), folder / "caffenet.pt", layout)
    generator = load(lambda: new_generator(64), folder / "generator.pt", layout) if prior else None
    targets = {name: torch.from_numpy(np.load(folder / f"{name}.npy")) for name in SEARCHED}
    count = len(targets["fc8"])
    start = torch.zeros(count, 4096) if prior else torch.rand(count, 3, 227, 227).to(memory_format=layout)
    search = Search(encoder, generator, 227, targets, start, ITERATIONS, 2, 0.01 if prior else 0.2, 1e30)
    return lambda: [finish(image, 2) for image in levels(run(search)[0])]


def icnn_case(prior: bool) -> Case:
    arguments = (
        f"--generator icnn --weights caffenet.pt --backbone caffenet --layer {','.join(SEARCHED)}"
        f" --features {{layer}}.npy --set iterations={ITERATIONS} --set finish=stretch"
    )
    peers: dict[str, Peer] = {
        "bdpy": functools.partial(icnn_peer, prior, Search.by_bdpy, torch.contiguous_format),
        "batched": functools.partial(icnn_peer, prior, Search.batched, torch.contiguous_format),
        "batched, channels last": functools.partial(icnn_peer, prior, Search.batched, torch.channels_last),
    }
    return Case(prepare_icnn, arguments + " --checkpoint generator.pt" * prior, peers)


CASES = {
    "gan": Case(
        prepare_gan,
        "--generator gan --checkpoint generator.pt --features relu6.npy",
        {
            "batch 8": functools.partial(gan_peer, 8, torch.contiguous_format),
            "batch 8, channels last": functools.partial(gan_peer, 8, torch.channels_last),
            "batch 32, channels last": functools.partial(gan_peer, 32, torch.channels_last),
        },
    ),
    "icnn-prior": icnn_case(True),
    "icnn-pixels": icnn_case(False),
}


def serve_peer(case: str, peer: str, out: Path) -> None:
    work = CASES[case].peers[peer](Path.cwd())
    started = time.perf_counter()
    pictures = work()
    print(time.perf_counter() - started)
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(out / f"{number}.png", compress_level=1)


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: str


def measure(command: list[str], folder: Path) -> Timing:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with tempfile.TemporaryDirectory() as out:
        before, started = used(), time.perf_counter()
        done = subprocess.run([*command, "--out", out], cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
        return Timing(time.perf_counter() - started, used() - before, done.stdout)


def compare(percept: Path, name: str, rounds: int) -> Iterator[str]:
    case = CASES[name]
    commands = [[str(percept), "reconstruct", *case.arguments.split(), "--rescale", "none", "--device", "cpu"]]
    commands += [[sys.executable, str(Path(__file__).resolve()), str(percept), name, "--peer", p] for p in case.peers]
    with tempfile.TemporaryDirectory() as folder:
        case.prepare(Path(folder))
        timings = [[measure(command, Path(folder)) for command in commands] for _ in range(rounds)]
    ours, *theirs = (min(side) for side in zip(*timings))
    for peer, timing in zip(case.peers, theirs):
        within = float(timing.output)
        yield (
            f"| {name} | {ours.seconds:.1f} ({ours.cpu_seconds:.1f}) | {peer} | {timing.seconds:.1f} ({timing.cpu_seconds:.1f})"
            f" | {timing.seconds / ours.seconds:.1f}× | {within:.1f} | {within / ours.seconds:.1f}× |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("percept", type=Path, help="the built program")
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--peer", help=argparse.SUPPRESS)
    parser.add_argument("--out", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        serve_peer(args.cases[0], args.peer, args.out)
        return
    print("| Case | Percept, s (CPU s) | Peer | PyTorch, s (CPU s) | Ratio | PyTorch's loop alone, s | Ratio |")
    print("|---" * 7 + "|")
    for name in args.cases:
        for row in compare(args.percept.resolve(), name, args.rounds):
            print(row, flush=True)


if __name__ == "__main__":
    main()
