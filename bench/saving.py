"""What a save costs: the time from SIGTERM to the end of a training run, beside a plain write of as many bytes.

    python bench/saving.py ./percept [--backbone vit_l_16] [--folder /scratch]

ViT-L needs about 10 GB of memory and 8 GB of disk. Its pictures are small, since a save's size hardly depends on them.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

CONFIG = """
data: {name: mnist-sample, test_limit: 10}
backbone: {options: {size: 32}}
training: {epochs: 1000, batch: 2}
evaluation: {gratings: false}
"""


def plain_write(path: Path, size: int) -> float:
    block = os.urandom(1 << 20)
    started = time.perf_counter()
    with path.open("wb") as file:
        for _ in range(size // len(block)):
            file.write(block)
        os.fsync(file.fileno())
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("percept")
    parser.add_argument("--backbone", default="vit_l_16")
    parser.add_argument("--folder", help="a place on the file system to try")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as name:
        folder = Path(name)
        (folder / "long.yaml").write_text(CONFIG)
        command = [arguments.percept, "run", str(folder / "long.yaml"), f"--out={folder / 'run'}", "--save-every=1h"]
        run = subprocess.Popen(
            [*command, f"--set=backbone.name={arguments.backbone}"], stderr=subprocess.PIPE, text=True
        )
        assert run.stderr is not None
        said = ""
        while "Training:" not in said and (line := run.stderr.readline()):
            said += line
        started = time.perf_counter()
        run.terminate()
        said += run.communicate()[1]
        seconds = time.perf_counter() - started
        size = sum(part.stat().st_size for part in folder.glob("run/resume/*.part"))
        if size == 0:
            raise SystemExit(said)
        plain = plain_write(folder / "plain", size)
    print(
        f"{arguments.backbone}: {size / 1e6:.0f} MB saved, {seconds:.2f} s from SIGTERM to the end; a plain write takes {plain:.2f} s"
    )


if __name__ == "__main__":
    main()
