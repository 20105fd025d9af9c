"""`percept decode fit` beside fastl2lir, on simulated data.

Both sides are whole commands: they read .npy files, z-score, fit in float32 and save. fastl2lir gets the best of its
BLAS thread counts.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from whole import Cost, Row, Setting, agree, measure, script

ALPHA, SELECTED, TEST_SAMPLES, SIGNALS, CHECKED_UNITS = 100, 500, 50, 50, 64


def simulate(folder: Path, samples: int, stimuli: int, voxels: int, units: int) -> None:
    """Write raw activity near 10,000 and rectified features that share a few signals."""
    random = np.random.default_rng(1)
    signals = random.standard_normal((stimuli + TEST_SAMPLES, SIGNALS), np.float32) / SIGNALS**0.5
    shown = np.concatenate([np.arange(samples) % stimuli, stimuli + np.arange(TEST_SAMPLES)])
    brain = signals[shown] @ random.standard_normal((SIGNALS, voxels), np.float32)
    brain += 3 * random.standard_normal(brain.shape, np.float32)
    np.save(folder / "x.npy", 10_000 + 20 * brain[:samples])
    np.save(folder / "test.npy", 10_000 + 20 * brain[samples:])
    features = np.lib.format.open_memmap(folder / "y.npy", "w+", np.float32, (stimuli, units))
    for first in range(0, units, 4096):
        block = signals[:stimuli] @ random.standard_normal((SIGNALS, min(4096, units - first)), np.float32)
        features[:, first : first + 4096] = np.maximum(block + random.standard_normal(block.shape, np.float32), 0)
    features.flush()
    np.save(folder / "shown.npy", shown[:samples])
    if stimuli < samples:
        np.savetxt(folder / "x.labels.txt", shown[:samples], "%d")
        np.savetxt(folder / "y.labels.txt", np.arange(stimuli), "%d")


def fit_peer(folder: Path, dtype: type[np.floating], units: int | None = None) -> dict[str, NDArray[np.floating]]:
    from fastl2lir import FastL2LiR

    x, y = np.load(folder / "x.npy"), np.load(folder / "y.npy", "r")[:, :units]
    model = {}
    for name, values in ("x", x), ("y", y):
        # Sums of values near 10,000 need float64.
        model[name + "_mean"] = values.mean(0, dtype=np.float64).astype(dtype)
    x, y = x - model["x_mean"], y - model["y_mean"]
    model |= {"x_norm": x.std(0, ddof=1), "y_norm": y.std(0, ddof=1)}
    x /= model["x_norm"]
    y /= model["y_norm"]
    fitted = FastL2LiR().fit(x, y[np.load(folder / "shown.npy")], alpha=ALPHA, n_feat=SELECTED, dtype=dtype)
    return model | {"W": fitted.W, "b": fitted.b}


def peer_predictions(folder: Path) -> NDArray[np.floating]:
    # In float32, fastl2lir now and then picks another last voxel.
    model = fit_peer(folder, np.float64, CHECKED_UNITS)
    x = (np.load(folder / "test.npy") - model["x_mean"]) / model["x_norm"]
    return (x @ model["W"] + model["b"]) * model["y_norm"] + model["y_mean"]


def run_percept(percept: Path, folder: Path) -> tuple[Cost, Cost]:
    for name in "model", "decoded.npy":
        (folder / name).unlink(missing_ok=True)
    fit = ["fit", "--brain", "x.npy", "--features", "y.npy", "--out", "model", "--device", "cpu"]
    predict = ["predict", "--model", "model", "--brain", "test.npy", "--out", "decoded.npy"]
    return measure([percept, "decode", *fit], folder), measure([percept, "decode", *predict], folder)


def rows(setting: Setting) -> Iterator[Row]:
    work, cores = "decode fit, 6,400 samples × 10,000 voxels to 4,096 units", len(os.sched_getaffinity(0))
    if not setting.wants(work):
        return
    with tempfile.TemporaryDirectory() as name:
        folder, ours, theirs = Path(name), [], []
        simulate(folder, 6400, 6400, 10_000, 4096)
        for _ in range(setting.rounds):
            ours.append(run_percept(setting.percept, folder)[0])
            for threads in sorted({1, max(1, cores // 2), cores}):
                held = {f"{library}_NUM_THREADS": str(threads) for library in ("OPENBLAS", "MKL", "OMP")}
                theirs.append(measure(script(__file__), folder, held))
        agree(np.load(folder / "decoded.npy")[:, :CHECKED_UNITS], peer_predictions(folder), 1e-4, work)
    yield Row(work, min(ours), "fastl2lir", min(theirs), 2)


if __name__ == "__main__":
    np.savez("peer.npz", allow_pickle=False, **fit_peer(Path(), np.float32))
