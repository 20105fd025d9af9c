"""Measures how Percept's memory and time grow with the length of a training and the size of a folder, on Linux.

    python bench/memory.py training PERCEPT [--minutes 30]
    python bench/memory.py folders PERCEPT [--pictures 2000]

The pictures are simulated. Time is processor time, and memory is the resident set of the host and of its plugins.
"""

import argparse
import os
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

CLASSES = 10
CONFIG = """
data: {folder: pictures}
backbone: {name: icpnet, options: {width: 8, size: 64}}
losses: {cross-entropy: , hed: {weight: 0.02}}
teacher: {name: outline}
training: {epochs: 1, batch: 16, flip: true}
evaluation: {gratings: false}
"""


def prepare(folder: Path, pictures: int) -> None:
    random = np.random.default_rng(0)
    for part, count in ("train", pictures), ("test", pictures):
        for index in range(count):
            path = folder / "pictures" / part / str(index % CLASSES) / f"{part}{index}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(random.integers(256, size=(12, 12, 3), dtype=np.uint8)).resize((80, 60)).save(path)
    (folder / "config.yaml").write_text(CONFIG)


def start(program: Path, folder: Path, arguments: str) -> subprocess.Popen[bytes]:
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    with open(folder / "log", "wb") as log:
        command = [str(program), *arguments.split(), "--threads", "1"]
        return subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)


def megabytes(pid: int, field: str) -> float:
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return sum(int(line.split()[1]) / 1024 for line in lines if line.startswith(field))


def sample(pid: int, field: str) -> tuple[float, float]:
    """Gives the host's memory, and the sum of its children's."""
    try:
        children = [
            int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
        ]
    except OSError:
        children = []
    return megabytes(pid, field), sum(megabytes(child, field) for child in children)


def training(program: Path, folder: Path, minutes: int) -> None:
    prepare(folder, 500)
    run = start(program, folder, "run config.yaml --out run --set training.epochs=100000")
    print("minute  host MB (median, most)  plugins MB (median, most)  open files")
    try:
        for minute in range(1, minutes + 1):
            samples = []
            for _ in range(60):
                time.sleep(1)
                samples.append(sample(run.pid, "VmRSS"))
            if run.poll() is not None:
                raise SystemExit((folder / "log").read_text())
            host, plugins = (
                f"{statistics.median(values):15.1f} {max(values):7.1f}" for values in zip(*samples, strict=True)
            )
            print(f"{minute:6} {host} {plugins} {len(os.listdir(f'/proc/{run.pid}/fd')):14}", flush=True)
    finally:
        run.send_signal(signal.SIGINT)
        run.wait()
    print(*[line for line in (folder / "log").read_text().splitlines() if line.startswith("Training")][-1:])


def measure(program: Path, folder: Path, arguments: str) -> tuple[float, float, float]:
    """Gives the seconds, and the peaks of the host and of its plugins."""
    run, host, plugins = start(program, folder, arguments), 0.0, 0.0
    while (ended := os.wait4(run.pid, os.WNOHANG))[0] == 0:
        host, plugins = map(max, (host, plugins), sample(run.pid, "VmHWM"))
        time.sleep(0.1)
    if ended[1] != 0:
        raise SystemExit((folder / "log").read_text())
    return ended[2].ru_utime + ended[2].ru_stime, host, plugins


def folders(program: Path, folder: Path, pictures: int) -> None:
    weights = "--weights run/weights.safetensors"
    commands = {
        "run": "run config.yaml --out run",
        "evaluate": f"evaluate {weights} --data pictures/test",
        "features": f"features {weights} --layer final --out final.npy pictures/test",
    }
    measured = []
    for count in pictures, 10 * pictures:
        prepare(folder / str(count), count)
        measured.append({name: measure(program, folder / str(count), command) for name, command in commands.items()})
    for name in commands:
        (seconds, host, plugins), (more_seconds, more_host, more_plugins) = (sizes[name] for sizes in measured)
        print(
            f"{name}: {seconds:.1f} s to {more_seconds:.1f} s ({more_seconds / seconds:.1f} times); "
            f"host {host:.0f} to {more_host:.0f} MB; plugins {plugins:.0f} to {more_plugins:.0f} MB"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["training", "folders"])
    parser.add_argument("program", type=Path)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--pictures", type=int, default=2000, help="in each of train and test, in the smaller folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.what == "training":
            training(options.program.resolve(), Path(scratch), options.minutes)
        else:
            folders(options.program.resolve(), Path(scratch), options.pictures)
