"""Write core/measure/testdata/oracle.json: what OpenCV and scikit-image make of generated pictures."""

import hashlib
import json
from pathlib import Path

import cv2
import numpy as np

from line_peer import disks, grey, variances

# Width, height, channels, octaves. One octave is white noise, and six are coarse and fine like a scene.
# The sizes take each of OpenCV's paths: none, whole blocks, areas, and growth along one axis or both.
CASES = [
    (227, 227, 3, 1),
    (227, 227, 1, 6),
    (256, 256, 3, 6),
    (768, 768, 3, 6),
    (500, 375, 1, 1),
    (228, 1000, 3, 3),
    (454, 454, 3, 1),
    (454, 454, 1, 6),
    (908, 681, 3, 1),
    (64, 64, 3, 4),
    (28, 28, 1, 1),
    (226, 226, 3, 1),
    (300, 100, 3, 2),
    (100, 300, 1, 2),
]


def generated(width: int, height: int, channels: int, octaves: int) -> np.ndarray:
    y, x, channel = np.indices((height, width, channels), dtype=np.uint64)
    total = np.zeros_like(y)
    for octave in range(octaves):
        cell = (((x + octave * y // 3) >> octave) + 1009 * ((y + x // (octave + 1)) >> octave)) * 3 + channel + width
        total += (cell * cell * 2654435761 >> 13) & 255
    pixels = (total // octaves).astype(np.uint8)
    return pixels[..., 0] if channels == 1 else pixels


def digest(levels: np.ndarray) -> str:
    return hashlib.sha256(levels.tobytes()).hexdigest()[:16]


def redness(rgb: np.ndarray) -> np.ndarray:
    hue, saturation, _ = cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV))
    return np.where((hue <= 10) | (hue >= 160), saturation, 0)


def main() -> None:
    cases = []
    for index, form in enumerate(CASES):
        source, illusory = generated(*form), index % 4 * 45
        levels = grey(source)
        all_variances = [variances(square) for square in [levels, *disks(levels, illusory)]]
        case = {"form": form, "illusory": illusory, "orientations": [int(v.argmax()) for v in all_variances]}
        case |= {"resized": digest(cv2.resize(source, (227, 227), interpolation=cv2.INTER_AREA))}
        cases.append(case | {"variances": all_variances[0][::23].tolist()})
    every_colour = np.indices((256, 256, 256), dtype=np.uint8).reshape(3, 4096, 4096).transpose(1, 2, 0).copy()
    oracle = {"grey": digest(cv2.cvtColor(every_colour, cv2.COLOR_RGB2GRAY)), "redness": digest(redness(every_colour))}
    path = Path(__file__).parents[1] / "core/measure/testdata/oracle.json"
    path.write_text(json.dumps(oracle | {"cases": cases}) + "\n")


if __name__ == "__main__":
    main()
