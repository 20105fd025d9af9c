"""Records scikit-image's Otsu levels, and the mask filter's verdicts as SciPy gives them.

python make_otsu.py FASHION_MNIST_FOLDER > otsu.json
"""

import base64
import gzip
import hashlib
import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.filters import threshold_otsu

Picture = NDArray[np.uint8]


def is_good(picture: Picture) -> bool:
    level = int(threshold_otsu(picture))
    mask = picture > level
    if not mask.any():
        return False
    border = np.concatenate([picture[0], picture[-1], picture[1:-1, 0], picture[1:-1, -1]])
    ground = int(np.sort(border)[len(border) // 4])
    visible = 4 * (picture.astype(int) - ground) > level - ground
    missed = ndimage.binary_erosion(visible, np.ones((3, 3))) & ~mask
    pieces, _ = ndimage.label(mask, np.ones((3, 3)))
    area, largest = mask.sum(), np.bincount(pieces.ravel())[1:].max()
    return bool(100 * area >= 85 * (area + missed.sum()) and 100 * largest >= 60 * area)


def blobs(random: np.random.Generator) -> Picture:
    """Overlapping boxes of several levels, on a noisy ground."""
    picture = random.integers(0, 40) + random.integers(0, random.integers(1, 12), random.integers(8, 17, 2))
    for _ in range(random.integers(1, 4)):
        top, left, height, width = random.integers(1, 8, 4)
        picture[top : top + height + 1, left : left + width + 1] += random.integers(20, 110)
    return np.minimum(picture, 255).astype(np.uint8)


def main() -> None:
    random = np.random.default_rng(1)
    pictures = [blobs(random) for _ in range(60)]
    pictures += [np.full((3, 4), 9, np.uint8), np.eye(4, dtype=np.uint8) * np.uint8(255)]
    cases = [
        {
            "width": picture.shape[1],
            "pixels": base64.b64encode(picture.tobytes()).decode(),
            "level": int(threshold_otsu(picture)),
            "good": is_good(picture),
        }
        for picture in pictures
    ]
    packed = (Path(sys.argv[1]) / "t10k-images-idx3-ubyte.gz").read_bytes()
    fashion = np.frombuffer(gzip.decompress(packed), np.uint8, offset=16).reshape(-1, 28, 28)
    verdicts = bytes(value for picture in fashion for value in (int(threshold_otsu(picture)), is_good(picture)))
    json.dump({"cases": cases, "fashion": hashlib.sha256(verdicts).hexdigest()}, sys.stdout)


if __name__ == "__main__":
    main()
