"""Times the reading of simulated brain data and features, by Percept and by bdpy, SciPy and NumPy.

    python bench/files.py FOLDER [--samples 6400] [--voxels 10000] [--stimuli 300]

It needs bdpy, and keeps about 3 GB of files in FOLDER for the next run. Python's start and imports are not counted.
"""

import argparse
import multiprocessing
import os
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import bdpy
import hdf5storage
import numpy as np
import scipy.io
from bdpy.dataform import Features, save_array


def write(folder: Path, samples: int, voxels: int, stimuli: int) -> None:
    random = np.random.default_rng(0)
    x = 10000 + 50 * random.normal(size=(samples, voxels))
    data = bdpy.BData()
    data.add(x, "VoxelData")
    data.add(np.arange(samples)[:, None] // 5.0, "stimulus_name")
    data.add_vmap("stimulus_name", {float(i): f"image{i}" for i in range(samples // 5 + 1)})
    data.save(str(folder / "bdata.h5"))
    np.save(folder / "x.npy", x)
    np.savez_compressed(folder / "x.npz", x=x)
    scipy.io.savemat(folder / "v5.mat", {"x": x}, do_compression=True)
    hdf5storage.savemat(str(folder / "v73.mat"), {"x": x})
    for layer, shape, count in ("conv1", (1, 96, 55, 55), stimuli), ("fc6", (1, 4096), 10 * stimuli):
        (folder / layer / layer).mkdir(parents=True)
        for i in range(count):
            save_array(str(folder / layer / layer / f"image{i}.mat"), random.normal(size=shape), "feat", np.float32)


def read_bdata(path: Path) -> np.ndarray:
    data = bdpy.BData(str(path))
    data.get_labels("stimulus_name")
    return data.select("VoxelData")


READERS: dict[str, Callable[[Path], np.ndarray]] = {
    "bdata.h5": read_bdata,
    "x.npy": np.load,
    "x.npz": lambda path: np.load(path)["x"],
    "v5.mat": lambda path: scipy.io.loadmat(path)["x"],
    "v73.mat": lambda path: hdf5storage.loadmat(str(path))["x"],
    "conv1/conv1": lambda path: Features(str(path.parent)).get(path.name),
    "fc6/fc6": lambda path: Features(str(path.parent)).get(path.name),
}


def timed(work: Callable[[], float]) -> tuple[float, float, float]:
    """Returns work's result, its wall time, and its CPU time with that of its children."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    result = work()
    return result, time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def time_peer(folder: Path, name: str) -> tuple[float, float, float]:
    def work() -> float:
        values = READERS[name](folder / name)
        return float(values.reshape(len(values), -1)[:, ::64].sum(dtype=np.float64))

    return timed(work)


def time_percept(folder: Path, name: str) -> tuple[float, float, float]:
    command = [str(folder / "readfiles"), "features" if "/" in name else "brain", str(folder / name)]
    return timed(lambda: float(subprocess.check_output(command)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    for option, default in ("samples", 6400), ("voxels", 10000), ("stimuli", 300):
        parser.add_argument(f"--{option}", type=int, default=default)
    options = parser.parse_args()
    folder = options.folder.resolve()
    if not folder.exists():
        folder.mkdir(parents=True)
        write(folder, options.samples, options.voxels, options.stimuli)
    subprocess.run(["go", "build", "-o", folder, "./readfiles"], cwd=Path(__file__).parent, check=True)
    print(
        "| File | Percept, s | Peer, s | Ratio | Percept, CPU s | Peer, CPU s | Ratio |\n|---|---|---|---|---|---|---|"
    )
    for name in READERS:
        time_percept(folder, name)  # Both then find the file in the page cache.
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            theirs = pool.submit(time_peer, folder, name).result()
        ours = time_percept(folder, name)
        np.testing.assert_allclose(ours[0], theirs[0], rtol=1e-10)
        cells = (f"{a:.2f} | {b:.2f} | {b / a:.1f}" for a, b in zip(ours[1:], theirs[1:], strict=True))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
