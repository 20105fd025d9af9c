"""The reading of simulated brain data and features, beside bdpy, SciPy and NumPy, whose start is not counted.

No command does only this, so Percept's side is bench/readfiles, on the adapter that the commands use. It is timed as a whole
process, with the start of the one that holds libhdf5. It hands on blocks of rows, row-major and checked for NaN, as the
commands take them. A peer is timed within a process that has imported it, and returns one array in the order of the file.
Both add up every 64th column, and both find the files in the system's cache.
"""

import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import bdpy
import hdf5storage
import numpy as np
import scipy.io
from bdpy.dataform import Features, save_array

from whole import Cost, Row, Setting, agree, build, measure

SAMPLES, VOXELS, STIMULI = 3200, 5000, 100


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    x = 10000 + 50 * random.normal(size=(SAMPLES, VOXELS))
    data = bdpy.BData()
    data.add(x, "VoxelData")
    data.add(np.arange(SAMPLES)[:, None] // 5.0, "stimulus_name")
    data.add_vmap("stimulus_name", {float(i): f"image{i}" for i in range(SAMPLES // 5 + 1)})
    data.save(str(folder / "bdata.h5"))
    np.save(folder / "x.npy", x)
    np.savez_compressed(folder / "x.npz", x=x)
    scipy.io.savemat(folder / "v5.mat", {"x": x}, do_compression=True)
    hdf5storage.savemat(str(folder / "v73.mat"), {"x": x})
    for layer, shape, count in ("conv1", (1, 96, 55, 55), STIMULI), ("fc6", (1, 4096), 10 * STIMULI):
        (folder / layer / layer).mkdir(parents=True)
        for i in range(count):
            save_array(str(folder / layer / layer / f"image{i}.mat"), random.normal(size=shape), "feat", np.float32)


def read_bdata(path: Path) -> np.ndarray:
    data = bdpy.BData(str(path))
    data.get_labels("stimulus_name")
    return data.select("VoxelData")


def read_features(path: Path) -> np.ndarray:
    return Features(str(path.parent)).get(path.name)


# Each file's description, its peer and the peer's way to read it.
READERS: dict[str, tuple[str, str, Callable[[Path], np.ndarray]]] = {
    "bdata.h5": ("BData", "bdpy", read_bdata),
    "x.npy": (".npy", "NumPy", np.load),
    "x.npz": ("compressed .npz", "NumPy", lambda path: np.load(path)["x"]),
    "v5.mat": ("compressed MAT v5", "SciPy", lambda path: scipy.io.loadmat(path)["x"]),
    "v73.mat": ("compressed MAT v7.3", "hdf5storage", lambda path: hdf5storage.loadmat(str(path))["x"]),
    "conv1/conv1": (f"{STIMULI} files of conv1", "bdpy", read_features),
    "fc6/fc6": (f"{10 * STIMULI} files of fc6", "bdpy", read_features),
}


def warm(path: Path) -> None:
    for file in path.iterdir() if path.is_dir() else [path]:
        file.read_bytes()


def time_peer(folder: Path, name: str) -> Cost:
    start = time.perf_counter()
    values = READERS[name][2](folder / name)
    total = values.reshape(len(values), -1)[:, ::64].sum(dtype=np.float64)
    return Cost(time.perf_counter() - start, output=str(total))


def rows(setting: Setting) -> Iterator[Row]:
    wanted = {name: work for name, (what, *_) in READERS.items() if setting.wants(work := f"reading {what}")}
    if not wanted:
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write(folder)
        reader = build("readfiles", folder / "readfiles")
        for name, work in wanted.items():
            ours, theirs = [], []
            for _ in range(setting.rounds):
                warm(folder / name)
                ours.append(measure([reader, "features" if "/" in name else "brain", folder / name]))
                with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
                    theirs.append(pool.submit(time_peer, folder, name).result())
            agree(np.array(float(ours[0].output)), np.array(float(theirs[0].output)), 1e-10, work)
            yield Row(work, min(ours), READERS[name][1], min(theirs), 2)
