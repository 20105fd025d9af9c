"""Time `percept measure line` beside scikit-image on the same files, and print a Markdown table.

Percept's time is that of the whole command, on every core. scikit-image's leaves out Python's start, and
is taken on fewer files, both in one process and in one for each core. Their orientations must agree.
"""

import argparse
import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from line_peer import disks, grey, variances

STIMULUS, ILLUSORY = "abuttingLine005", 90
# The authors' reconstructions, and then the size of their stimuli.
FORMS = [(227, "tiff"), (227, "png"), (768, "png")]


def write_scenes(folder: Path, side: int, extension: str, count: int) -> list[Path]:
    """Smooth noise, which compresses about as badly as a reconstruction."""
    random = np.random.default_rng(0)
    paths = [folder / f"{index:05}.{extension}" for index in range(count)]
    for path in paths:
        coarse = random.integers(0, 256, (32, 32, 3), dtype=np.uint8)
        options = [cv2.IMWRITE_TIFF_COMPRESSION, 1] if extension == "tiff" else []
        cv2.imwrite(str(path), cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC), options)
    return paths


def peer(job: tuple[Path, bool]) -> list[int]:
    path, local = job
    levels = grey(np.asarray(cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)))
    return [int(variances(square).argmax()) for square in [levels, *(disks(levels, ILLUSORY) if local else [])]]


def ours(percept: str, folder: Path, local: bool) -> list[list[int]]:
    command = [percept, "measure", "line", "--json", str(folder), *(["--stimulus", STIMULUS] if local else [])]
    lines = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    readings = [[line, *line.get("illusory_disks", []), *line.get("other_disks", [])] for line in lines]
    return [[reading["orientation"] for reading in line] for line in readings]


def compare(percept: str, paths: list[Path], peer_count: int, local: bool) -> str:
    start = time.perf_counter()
    found = ours(percept, paths[0].parent, local)
    own = (time.perf_counter() - start) / len(paths)
    cells = f"{1000 * own:.2f} |"
    for processes in [1, multiprocessing.cpu_count()]:
        with multiprocessing.Pool(processes) as pool:
            pool.map(peer, [(paths[0], False)] * processes)
            start = time.perf_counter()
            expected = pool.map(peer, [(path, local) for path in paths[:peer_count]], chunksize=1)
            theirs = (time.perf_counter() - start) / len(expected)
        if expected != found[:peer_count]:
            sys.exit("the orientations differ")
        cells += f" {1000 * theirs:.0f} | {theirs / own:.0f}× |"
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("percept", help="the built program")
    parser.add_argument("--files", type=int, default=500)
    parser.add_argument("--peer-files", type=int, default=16)
    args = parser.parse_args()

    print("| Files | Measure | Percept, ms a picture | scikit-image | Ratio | scikit-image, all cores | Ratio |")
    print("|---" * 7 + "|")
    for side, extension in FORMS:
        with tempfile.TemporaryDirectory() as folder:
            paths = write_scenes(Path(folder), side, extension, args.files)
            for local in [False, True]:
                measure = "global and local" if local else "global"
                cells = compare(args.percept, paths, args.peer_files, local)
                print(f"| {side} px {extension.upper()} | {measure} | {cells}", flush=True)


if __name__ == "__main__":
    main()
