"""Measure the memory of `percept decode` at the paper's size, on simulated data."""

import argparse
import tempfile
from pathlib import Path

from decode import run_percept, simulate

SIZES = ["16000,16000,15000,4096", "16000,3200,15000,4096", "16000,3200,15000,290400"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("percept", type=Path, help="the built program")
    parser.add_argument("sizes", nargs="*", default=SIZES, help="SAMPLES,STIMULI,VOXELS,UNITS")
    args = parser.parse_args()
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            simulate(Path(folder), *map(int, size.split(",")))
            fit, predict = run_percept(args.percept.resolve(), Path(folder))
        print(f"{size}: {fit.peak_gb:.2f} GB to fit in {fit.seconds:.0f} s, {predict.peak_gb:.2f} GB to predict")


if __name__ == "__main__":
    main()
