"""Time `percept decode fit` beside fastl2lir on simulated data, or measure its memory at the paper's size.

Run it on Linux, with fastl2lir and NumPy below 2.4. Both sides are whole commands: they read .npy files, z-score,
fit in float32 and save. They take turns, and fastl2lir gets the best of its BLAS thread counts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ALPHA, SELECTED, TEST_SAMPLES, SIGNALS, CHECKED_UNITS = 100, 500, 50, 50, 64


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    # The greatest sum of the resident memory of a process and its children. Shared pages count twice.
    peak_gb: float


def resident_bytes(pid: int) -> int:
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        lists = [task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children")]
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return own + sum(resident_bytes(int(child)) for child in " ".join(lists).split())


def measure(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> Cost:
    start, peak = time.perf_counter(), 0
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, cwd=folder, env=os.environ | (environment or {}), stdout=log, stderr=log) as process,
    ):
        while (ended := os.wait4(process.pid, os.WNOHANG))[0] == 0:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.05)
        if ended[1] != 0:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()}")
    return Cost(time.perf_counter() - start, ended[2].ru_utime + ended[2].ru_stime, peak / 1e9)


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


def errors(folder: Path, model: dict[str, NDArray[np.floating]]) -> NDArray[np.floating]:
    """Return each unit's largest difference from Percept's predictions, as a share of their scale."""
    x = (np.load(folder / "test.npy") - model["x_mean"]) / model["x_norm"]
    want = (x @ model["W"] + model["b"]) * model["y_norm"] + model["y_mean"]
    return np.abs(np.load(folder / "decoded.npy", "r")[:, : want.shape[1]] - want).max(0) / np.abs(want).max()


def run_percept(percept: str, folder: Path) -> tuple[Cost, Cost]:
    for name in "model", "decoded.npy":
        (folder / name).unlink(missing_ok=True)
    fit = ["fit", "--brain", "x.npy", "--features", "y.npy", "--out", "model", "--device", "cpu"]
    predict = ["predict", "--model", "model", "--brain", "test.npy", "--out", "decoded.npy"]
    return measure([percept, "decode", *fit], folder), measure([percept, "decode", *predict], folder)


def compare_speed(percept: str, rounds: int) -> None:
    print("| Stimuli | Percept, s | fastl2lir, s | Its BLAS threads | Ratio | Ratio of CPU time | Error | Units off |")
    print("|---" * 8 + "|")
    cores = len(os.sched_getaffinity(0))
    for stimuli in 6400, 1280:
        with tempfile.TemporaryDirectory() as name:
            folder, ours, theirs = Path(name), [], []
            simulate(folder, 6400, stimuli, 10_000, 4096)
            for _ in range(rounds):
                ours.append(run_percept(percept, folder)[0])
                for threads in sorted({1, max(1, cores // 2), cores}):
                    settings = {f"{library}_NUM_THREADS": str(threads) for library in ("OPENBLAS", "MKL", "OMP")}
                    command = [sys.executable, str(Path(__file__).resolve()), percept, "peer"]
                    theirs.append((measure(command, folder, settings), threads))
            best = min(ours, key=lambda cost: cost.seconds)
            peer, threads = min(theirs, key=lambda run: run[0].seconds)
            # In float32, fastl2lir now and then picks another last voxel. So the error is against its float64.
            error = errors(folder, fit_peer(folder, np.float64, CHECKED_UNITS)).max()
            off = int((errors(folder, dict(np.load(folder / "peer.npz"))) > 1e-4).sum())
        ratios = f"{peer.seconds / best.seconds:.1f}× | {peer.cpu_seconds / best.cpu_seconds:.1f}×"
        print(f"| {stimuli} | {best.seconds:.1f} | {peer.seconds:.1f} | {threads} | {ratios} | {error:.0e} | {off} |")
        if not error <= 1e-4:
            sys.exit("the predictions differ")


def measure_memory(percept: str, sizes: list[str]) -> None:
    for size in sizes:
        samples, stimuli, voxels, units = map(int, size.split(","))
        with tempfile.TemporaryDirectory() as name:
            simulate(Path(name), samples, stimuli, voxels, units)
            fit, predict = run_percept(percept, Path(name))
            model_gb = (Path(name) / "model").stat().st_size / 1e9
        print(json.dumps({"size": size, "fit": vars(fit), "predict": vars(predict), "model_gb": model_gb}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("percept", help="the built program")
    parser.add_argument("part", choices=["speed", "memory", "peer"], help="peer is fastl2lir's side of speed")
    sizes = ["16000,16000,15000,4096", "16000,3200,15000,4096", "16000,3200,15000,290400"]
    parser.add_argument("sizes", nargs="*", default=sizes, help="for memory: SAMPLES,STIMULI,VOXELS,UNITS")
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()

    percept = str(Path(args.percept).resolve())
    if args.part == "speed":
        compare_speed(percept, args.rounds)
    elif args.part == "memory":
        measure_memory(percept, args.sizes)
    else:
        np.savez("peer.npz", allow_pickle=False, **fit_peer(Path(), np.float32))


if __name__ == "__main__":
    main()
