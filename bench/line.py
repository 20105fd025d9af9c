"""`percept measure line` beside scikit-image, for one picture.

Percept's time is that of the whole command. scikit-image's leaves out Python's start, and is taken on fewer files,
with a process for each core. Their orientations must agree.
"""

import json
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from line_peer import disks, grey, variances
from whole import Cost, Row, Setting, measure

STIMULUS, ILLUSORY = "abuttingLine005", 90
# The authors' reconstructions, and then the size of their stimuli.
FORMS = [(227, "tiff", False), (227, "png", True), (768, "png", False)]
FILES, PEER_FILES = 500, 16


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


def compare(percept: Path, paths: list[Path], local: bool) -> tuple[Cost, Cost]:
    ours = measure([percept, "measure", "line", "--json", paths[0].parent, *[f"--stimulus={STIMULUS}"] * local])
    readings = [
        [line, *line.get("illusory_disks", []), *line.get("other_disks", [])] for line in json.loads(ours.output)
    ]
    with multiprocessing.Pool() as pool:
        pool.map(peer, [(paths[0], False)] * multiprocessing.cpu_count())
        start = time.perf_counter()
        expected = pool.map(peer, [(path, local) for path in paths[:PEER_FILES]], chunksize=1)
        theirs = Cost((time.perf_counter() - start) / len(expected))
    if expected != [[reading["orientation"] for reading in line] for line in readings[:PEER_FILES]]:
        sys.exit("the orientations differ")
    return ours._replace(seconds=ours.seconds / len(paths)), theirs


def rows(setting: Setting) -> Iterator[Row]:
    for side, extension, local in FORMS:
        work = f"measure line, {side} px {extension.upper()}" + ", with the local disks" * local
        if setting.wants(work):
            with tempfile.TemporaryDirectory() as folder:
                paths = write_scenes(Path(folder), side, extension, FILES)
                ours, theirs = zip(*(compare(setting.percept, paths, local) for _ in range(setting.rounds)))
            yield Row(work, min(ours), "scikit-image", min(theirs), 2)
