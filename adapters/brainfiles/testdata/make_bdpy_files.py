"""Saves small data sets and decoders with bdpy, and as MATLAB's toolbox does. expected.json has what bdpy reads."""

import json
import shutil
from pathlib import Path
from typing import Any

import bdpy
import h5py
import hdf5storage
import numpy as np
import scipy.io
from bdpy.dataform import Features, load_array, save_array
from bdpy.ml import ModelTest, ModelTraining
from fastl2lir import FastL2LiR

HERE = Path(__file__).parent
SELECTORS = [
    "VoxelData",
    "ROI_V1 = 1",
    "ROI_V1 = 0",
    "ROI_V1 | ROI_V2 & 'left half'",
    "ROI_V1 | (ROI_V2 & 'left half')",
    "ROI_V* - ROI_V1",
    "ROI _V1 + Run",
    "(ROI_V1 | ROI_V2) = 0",
]
RANDOM = np.random.default_rng(0)


def save_bdata() -> dict[str, Any]:
    data = bdpy.BData()
    data.add(np.array([[1.0], [1], [1], [2], [2], [2]]), "Run")
    data.add(10000 + RANDOM.normal(size=(6, 8)), "VoxelData")
    data.add(np.array([[2], [1.5], [np.nan], [1518878.005958], [2], [1.5]]), "stimulus_name")
    for key, marks in {
        "ROI_V1": [1, 1, 1, 0, 0, 0, 0, 0],
        "ROI_V2": [0, 0, 1, 1, 1, 1, 0, 0],
        "ROI_none": [0] * 8,
        "left half": [1, 0, 1, 0, 1, 0, 1, 0],
        "voxel_x": [-3, -2, -1, 0, 1, 2, 3, 4],
    }.items():
        data.add_metadata(key, np.array(marks), "", where="VoxelData")
    data.add_vmap("stimulus_name", {1.5: "größe", 2.0: "b", 1518878.005958: "n01518878_5958"})
    # save() would add the source of its callers.
    data._BData__save_h5(str(HERE / "bdata.h5"), header={"ctime": "2024-01-01 00:00:00", "callstack": ["a.py:1"]})

    keys, marks = data.metadata.key, data.metadata.value
    with h5py.File(HERE / "bdata-old.h5", "w") as file:
        file.create_dataset("dataSet", data=data.dataset.T, chunks=(2, 1), compression=9)
        file["metaData/key"], file["metaData/value"] = np.array([key.encode() for key in keys]), marks.T
    metadata = {"key": np.array(keys, object), "description": np.array(keys, object), "value": marks}
    scipy.io.savemat(HERE / "bdata-v5.mat", {"dataSet": data.dataset, "metaData": metadata}, do_compression=True)
    (HERE / "bdata-v73.mat").unlink(missing_ok=True)
    variables = {"dataset": data.dataset, "metadata": metadata}
    hdf5storage.savemat(str(HERE / "bdata-v73.mat"), variables, store_python_metadata=False)

    data = bdpy.BData(str(HERE / "bdata.h5"))
    return {
        "voxels": data.select("VoxelData").ravel().tolist(),
        "labels": data.get_labels("stimulus_name"),
        "regions": {text: np.flatnonzero(data.select(text, True)[1]).tolist() for text in SELECTORS},
    }


def save_arrays() -> None:
    x, labels = np.arange(12.0).reshape(3, 4), ["b", "a", "b"]
    np.savez(HERE / "arrays.npz", x=x, Labels=labels, run=[1, 1, 2], early=[True, False, True, False])
    np.savez(HERE / "pickled.npz", x=x, y=x, labels=np.array(labels, object))


def save_features() -> dict[str, Any]:
    layer = HERE / "features" / "conv"
    layer.mkdir(parents=True)
    save_array(str(layer / "a.mat"), RANDOM.normal(size=(1, 2, 3, 4)), "feat", np.float32)
    scipy.io.savemat(layer / "a-b.mat", {"feat": RANDOM.normal(size=(1, 2, 3, 4))}, do_compression=True)
    scipy.io.savemat(layer / "50%.mat", {"feat": RANDOM.normal(size=(1, 2, 3, 4)).astype(np.float32)})
    scipy.io.savemat(HERE / "index.mat", {"index": {"conv": np.array([23, 0, 5])}})
    features = Features(str(layer.parent))
    return {"stimuli": features.labels, "features": features.get("conv").ravel().tolist()}


def random_model() -> FastL2LiR:
    """Gives ModelTraining weights to store. Its units have different numbers of voxels."""
    model = FastL2LiR()

    def fit(x: np.ndarray, y: np.ndarray) -> None:
        shape = (x.shape[1], *y.shape[1:])
        model.W, model.b = RANDOM.normal(size=shape) * (RANDOM.random(shape) < 0.4), RANDOM.normal(size=y[:1].shape)

    model.fit = fit
    return model


def save_decoder(name: str, shape: tuple[int, ...], x: np.ndarray, sparse: bool) -> list[float]:
    folder, y = HERE / name, 5 + 3 * RANDOM.normal(size=(len(x), *shape))
    folder.mkdir()
    norms = {"x_mean": x.mean(0), "x_norm": x.std(0, ddof=1), "y_mean": y.mean(0), "y_norm": y.std(0, ddof=1)}
    for key, value in norms.items():
        save_array(str(folder / f"{key}.mat"), value[None], key, np.float32)
    x_mean, x_norm, y_mean, y_norm = (load_array(str(folder / f"{key}.mat"), key) for key in norms)
    training = ModelTraining(random_model(), x, y)
    training.dtype, training.chunk_axis, training.verbose = np.float32, 1, 0
    training.save_format, training.save_path = "bdmodel", str(folder)
    training.run()
    if not sparse:
        weights = load_array(str(folder / "W.mat"), "W")
        (folder / "W.mat").unlink()
        save_array(str(folder / "W.mat"), weights, "W", np.float32)
    test = ModelTest(FastL2LiR(), (x - x_mean) / x_norm)
    test.model_format, test.model_path, test.chunk_axis, test.verbose = "bdmodel", str(folder), 1, 0
    return (test.run() * y_norm + y_mean).ravel().tolist()


def save_julia_weights() -> None:
    weights = load_array(str(HERE / "sparse" / "W.mat"), "W")
    with h5py.File(HERE / "julia-W.mat", "w") as file:
        file["W/__bdpy_sparse_arrray"], file["W/background"] = True, 0
        file["W/index"], file["W/shape"] = np.array(np.nonzero(weights)), weights.shape
        file["W/value"] = weights[np.nonzero(weights)].astype(np.float32)


if __name__ == "__main__":
    for old in "features", "sparse", "dense", "chunked":
        shutil.rmtree(HERE / old, ignore_errors=True)
    expected = save_bdata() | save_features()
    voxels = np.reshape(expected["voxels"], (6, 8))
    expected["predicted"] = {
        "sparse": save_decoder("sparse", (5,), voxels, sparse=True),
        "dense": save_decoder("dense", (5,), voxels, sparse=False),
        "chunked": save_decoder("chunked", (2, 3, 2), voxels, sparse=True),
    }
    save_julia_weights()
    save_arrays()
    for lock in HERE.glob("*.db"):
        lock.unlink()
    (HERE / "expected.json").write_text(json.dumps(expected) + "\n")
