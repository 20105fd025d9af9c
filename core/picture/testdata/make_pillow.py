"""Writes pillow.json: digests of what Pillow 13 and PyTorch make of the tests' noise pictures."""

import hashlib
import json
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps

MEAN, DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
SIZES = [
    (28, 28, 112, 112),
    (28, 28, 224, 224),
    (224, 224, 28, 28),
    (97, 61, 40, 150),
    (33, 47, 33, 20),
    (33, 47, 64, 47),
    (1, 1, 5, 3),
    (3, 2, 1, 1),
    (640, 427, 224, 224),
    (5, 400, 31, 31),
    (30, 40, 20, 20),
    (30, 41, 20, 20),
    (16, 16, 16, 16),
]


def noise(width: int, height: int, channels: int) -> Image.Image:
    """The same pixels as Source in tests/rig/pillow.go."""
    index = np.arange(width * height * channels, dtype=np.uint64)
    pixels = ((index * index * 2654435761) >> 13).astype(np.uint8).tobytes()
    return Image.frombytes("L" if channels == 1 else "RGB", (width, height), pixels)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def prepared(image: Image.Image, size: int, channels: int, flip: bool) -> str:
    image = image.convert("L" if channels == 1 else "RGB")
    image = image.resize((size, size), Image.Resampling.BICUBIC)
    pixels = torch.from_numpy(np.atleast_3d(np.array(ImageOps.mirror(image) if flip else image)))
    values = (pixels.float() / 255 - torch.tensor(MEAN[:channels])) / torch.tensor(DEVIATION[:channels])
    return digest(values.numpy().tobytes())


def case(width: int, height: int, to_width: int, to_height: int, channels: int) -> dict[str, object]:
    image = noise(width, height, channels)
    return {
        "from": [width, height, channels],
        "to": [to_width, to_height],
        "resized": digest(image.resize((to_width, to_height), Image.Resampling.BICUBIC).tobytes()),
        "grey": digest(image.convert("L").tobytes()),
        "flipped": digest(ImageOps.mirror(image).tobytes()),
        "prepared": [prepared(image, to_width, c, flip) for c in (1, 3) for flip in (False, True)],
    }


if __name__ == "__main__":
    lines = [json.dumps(case(*sizes, channels)) for sizes in SIZES for channels in (1, 3)]
    Path(__file__).with_name("pillow.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
