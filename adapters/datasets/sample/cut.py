"""Cuts the built-in sample from MNIST's four published files: python cut.py FOLDER"""

import gzip
import sys
from pathlib import Path

COUNTS = {"train": 10_000, "t10k": 1_000}
# The bytes of each kind of file's header, and of one item.
LAYOUTS = {"images-idx3": (16, 28 * 28), "labels-idx1": (8, 1)}

if __name__ == "__main__":
    for split, count in COUNTS.items():
        for kind, (header, item) in LAYOUTS.items():
            name = f"{split}-{kind}-ubyte.gz"
            whole = gzip.decompress(Path(sys.argv[1], name).read_bytes())
            part = whole[:4] + count.to_bytes(4, "big") + whole[8 : header + count * item]
            Path(__file__).with_name(name).write_bytes(gzip.compress(part, mtime=0))
