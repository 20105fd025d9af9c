"""The line measure on OpenCV and scikit-image: the oracle of the tests, and the peer of the benchmark."""

import cv2
import numpy as np
from skimage.draw import disk
from skimage.transform import radon

SIZE, DISK = 227, 109
# The top row and left column of the two disks on a line of each orientation.
CORNERS = {0: [(59, 2), (59, 117)], 90: [(2, 59), (117, 59)], 45: [(20, 98), (98, 20)], 135: [(20, 20), (98, 98)]}


def grey(rgb: np.ndarray) -> np.ndarray:
    resized = cv2.resize(rgb, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    return resized if resized.ndim == 2 else cv2.cvtColor(resized, cv2.COLOR_RGB2GRAY)


def variances(square: np.ndarray) -> np.ndarray:
    """Those of the ten middle projections, by orientation."""
    radius = len(square) // 2
    inside = disk((radius - 1, radius - 1), radius)
    masked = np.zeros(square.shape)
    masked[inside] = square[inside]
    return np.roll(radon(masked, np.arange(180.0), circle=True)[radius - 5 : radius + 5].var(axis=0), 90)


def disks(levels: np.ndarray, illusory: int) -> list[np.ndarray]:
    """The two on the illusory line, then the two across it."""
    return [levels[y : y + DISK, x : x + DISK] for y, x in CORNERS[illusory] + CORNERS[(illusory + 90) % 180]]
