"""Time `percept bench` beside PyTorch on the same work, and print a Markdown table.

The two take turns, so that both meet the same machine. Each figure is the best of the rounds.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# Mode, batch, ICPNet's width and size.
CASES = ["train,8,64,224", "infer,8,64,224", "infer,1,64,224", "train,20,16,112", "infer,32,16,112", "train,5,24,160"]


@dataclass
class Timing:
    images_per_second: float
    peak_gb: float


def measure(command: list[str]) -> Timing:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return Timing(json.loads(output)["images_per_second"], usage.ru_maxrss * 1024 / 1e9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("percept", help="the built program")
    parser.add_argument("cases", nargs="*", default=CASES, help="MODE,BATCH,WIDTH,SIZE")
    parser.add_argument("--backbones", nargs="+", default=["icpnet"], help="a baseline takes only the width 64")
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()

    peer = [sys.executable, str(Path(__file__).with_name("peer.py"))]
    print(
        "| Backbone | Mode | Width | Size | Batch | Percept, images/s | PyTorch | Ratio | Percept, peak GB | PyTorch |"
    )
    print("|---" * 10 + "|")
    for case, backbone in itertools.product(args.cases, args.backbones):
        mode, batch, width, size = case.split(",")
        if backbone != "icpnet" and width != "64":
            parser.error(f"PyTorch's {backbone} has only the width 64")
        work = [backbone, "--mode", mode, "--batch", batch, "--size", size]
        commands = [
            [args.percept, "bench", *work, "--set", f"width={width}", "--device", "cpu", "--json"],
            [*peer, *work, "--width", width],
        ]
        rounds = [[measure(command) for command in commands] for _ in range(args.rounds)]
        ours, theirs = (max(side, key=lambda timing: timing.images_per_second) for side in zip(*rounds))
        speeds = f"{ours.images_per_second:.3g} | {theirs.images_per_second:.3g}"
        ratio = ours.images_per_second / theirs.images_per_second
        peaks = f"{ours.peak_gb:.2f} | {theirs.peak_gb:.2f}"
        print(f"| {backbone} | {mode} | {width} | {size} | {batch} | {speeds} | {ratio:.1f}× | {peaks} |", flush=True)


if __name__ == "__main__":
    main()
