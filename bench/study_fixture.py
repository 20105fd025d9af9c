"""Writes simulated data for decoding studies, with what FastL2LiR and bdpy's measures make of it.

The archive has the layout of the illusion paper's. Its test runs show two images that have no features.

    python bench/study_fixture.py tests/e2e/testdata/study.zip
"""

import itertools
import json
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import bdpy
import h5py
import numpy as np
from bdpy.evals import metrics
from fastl2lir import FastL2LiR
from scipy.io import savemat

AREAS = ["V1", "V2", "V3", "hV4", "LOC", "FFA", "PPA"]
AREA_VOXELS, UNITS = 3, 6
VOXELS = len(AREAS) * AREA_VOXELS
RNG = np.random.default_rng(6)


def draw(*shape: int) -> np.ndarray:
    return np.round(RNG.normal(size=shape) * 16) / 16


def ridge(x: np.ndarray, y: np.ndarray, test: np.ndarray, alpha: float, voxels: int) -> np.ndarray:
    x_mean, x_norm, stimuli = x.mean(0), x.std(0, ddof=1), np.unique(y, axis=0)
    y_mean, y_norm = stimuli.mean(0), stimuli.std(0, ddof=1)
    model = FastL2LiR()
    model.fit((x - x_mean) / x_norm, (y - y_mean) / y_norm, alpha=alpha, n_feat=min(voxels, x.shape[1]))
    return model.predict((test - x_mean) / x_norm) * y_norm + y_mean


def measure(predicted: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    stimuli, shown = np.unique(truth, axis=0, return_inverse=True)
    identified = metrics.pairwise_identification(
        predicted, stimuli, single_trial=True, pred_labels=shown, true_labels=range(len(stimuli))
    )
    return {
        "profile": np.mean(metrics.profile_correlation(predicted, truth)),
        "pattern": np.mean(metrics.pattern_correlation(predicted, truth)),
        "identification": np.mean(identified),
    }


def write_store(folder: Path, name: str, count: int) -> dict[str, np.ndarray]:
    folder = folder / name / "caffe/bvlc_reference_caffenet/fc6"
    folder.mkdir(parents=True)
    store = {f"{name}{i}": row for i, row in enumerate(draw(count, UNITS))}
    for label, row in store.items():
        savemat(folder / f"{label}.mat", {"feat": row[None].astype(np.float32)})
    return store


def write_brain(path: Path, x: np.ndarray, labels: list[str], labels_first: bool) -> None:
    names = sorted(set(labels))
    data = bdpy.BData()
    numbers = np.array([[names.index(label) + 1.0] for label in labels])
    for name, values in [("VoxelData", x), ("stimulus_name", numbers)][:: -1 if labels_first else 1]:
        data.add(values, name)
    data.add_vmap("stimulus_name", {i + 1.0: name for i, name in enumerate(names)})
    data.add_metadata("ROI_VC", np.ones(VOXELS), where="VoxelData")
    for i, area in enumerate(AREAS):
        data.add_metadata(f"ROI_{area}", 1.0 * (np.arange(VOXELS) // AREA_VOXELS == i), where="VoxelData")
    path.parent.mkdir(parents=True, exist_ok=True)
    data.save(str(path))
    # bdpy stores the source and the path of whatever called it.
    with h5py.File(path) as saved, h5py.File(path.with_suffix(".tmp"), "w") as bare:
        for key in set(saved) - {"header"}:
            saved.copy(key, bare)
    path.with_suffix(".tmp").replace(path)


def write_archive(root: Path) -> list[dict[str, object]]:
    names = ["ImageNetTraining", "ImageNetTraining_S6", "FMD", "MSCOCO"]
    stores = {name: write_store(root / "stimulus_feature/train", name, 8) for name in names}
    scored = write_store(root / "stimulus_feature/test", "illusion", 5)
    tested = scored | {f"natural{i}": row for i, row in enumerate(draw(2, UNITS))}
    expected = []
    for subject in ["S1", "S6"]:
        tuning = draw(UNITS, VOXELS)
        tuning[:, -AREA_VOXELS:] = 0  # PPA carries nothing
        xs, ys, labels = [], [], []
        for name in ["ImageNetTraining", "FMD", "MSCOCO", "Illusion"]:
            store = tested if name == "Illusion" else stores.get(f"{name}_{subject}") or stores[name]
            labels = [str(label) for label in RNG.permutation(list(store) * 2 + list(store)[:2])]
            ys.append(np.array([store[label] for label in labels]))
            xs.append(ys[-1] @ tuning + draw(len(labels), VOXELS))
            part = "test" if name == "Illusion" else "train"
            write_brain(root / f"fmri/{part}/{subject}_{name}.h5", xs[-1], labels, labels_first=name == "FMD")
        known = np.isin(labels, list(scored))
        averages = np.array([xs[3][np.array(labels) == label][:2].mean(0) for label in scored])
        tests = {"single": (xs[3][known], ys[3][known]), "averaged": (averages, np.array(list(scored.values())))}
        for (area, own), (trials, (x, y)) in itertools.product(
            {"VC": slice(None), "V4": slice(9, 12)}.items(), tests.items()
        ):
            predicted = ridge(np.vstack(xs[:3])[:, own], np.vstack(ys[:3]), x[:, own], 100, 500)
            expected.append({"subject": subject, "area": area, "trials": trials, "scores": measure(predicted, y)})
    return expected


def write_nested(root: Path) -> dict[str, object]:
    """Leaves one stimulus out of the first 24 samples, and tunes by leaving one more out."""
    shown = np.arange(26) % 8
    y = draw(8, UNITS)[shown]
    x = y @ draw(UNITS, 10) + 3 * draw(len(shown), 10)
    np.savez(root / "nested.npz", x=x, y=y, run=np.arange(26) // 8)
    x, y, shown = x[:24], y[:24], shown[:24]
    grid = list(itertools.product([0.1, 10, 1000], [3, 10]))
    predicted, chosen = np.zeros_like(y), []
    for held in range(8):
        errors = np.zeros(len(grid))
        for inner, (i, options) in itertools.product(set(range(8)) - {held}, enumerate(grid)):
            rest = ~np.isin(shown, [held, inner])
            errors[i] += np.sum((ridge(x[rest], y[rest], x[shown == inner], *options) - y[shown == inner]) ** 2)
        chosen.append(grid[errors.argmin()])
        predicted[shown == held] = ridge(x[shown != held], y[shown != held], x[shown == held], *chosen[-1])
    return {"scores": measure(predicted, y), "chosen": sorted(chosen)}


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        expected = {"archive": write_archive(root / "archive"), "nested": write_nested(root)}
        (root / "expected.json").write_text(json.dumps(expected))
        shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", root)


if __name__ == "__main__":
    main()
