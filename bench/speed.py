"""Time Percept beside its peers, through the real commands, and print one Markdown table.

    python bench/speed.py ./percept
    python bench/speed.py ./percept backbones --only "resnet18 infer" AVX2

The sides take turns. It needs Linux, Go and the packages in bench/requirements.txt.
"""

import argparse
import importlib
from pathlib import Path

import machine
from whole import Cost, Row, Setting

PARTS = ["backbones", "generators", "diffusion_race", "decode", "line", "features", "preprocess", "files", "startup"]
COLUMNS = ["Work", "Percept", "Peer", "Its time", "Ratio", "Target", "Of the peak", "Percept, GB", "Peer, GB"]


def duration(cost: Cost) -> str:
    return f"{cost.seconds:.3g} s" if cost.seconds >= 0.9995 else f"{1000 * cost.seconds:.3g} ms"


def cells(row: Row) -> list[str]:
    ratio = row.theirs.seconds / row.ours.seconds
    target = "" if row.target is None else f"{row.target:g}×" + ", missed" * (ratio < row.target)
    share = "" if row.share is None else f"{row.share:.0%}"
    memory = [f"{cost.peak_gb:.2f}" if cost.peak_gb else "" for cost in (row.ours, row.theirs)]
    return [row.work, duration(row.ours), row.peer, duration(row.theirs), f"{ratio:.2f}×", target, share, *memory]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("percept", type=Path, help="the built program")
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--only", nargs="+", default=[], help="time only the rows with one of these in their names")
    parser.add_argument("--rounds", type=int, default=1, help="each figure is the best of so many")
    args = parser.parse_args()

    setting = Setting(args.percept.resolve(), args.rounds, args.only)
    print(machine.describe(), end="\n\n")
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for part in args.parts:
        for row in importlib.import_module(part).rows(setting):
            print(f"| {' | '.join(cells(row))} |", flush=True)


if __name__ == "__main__":
    main()
