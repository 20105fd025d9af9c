"""Reads with bdpy, hdf5storage and NumPy the folder that TestBdpyReadsWhatIsWritten fills."""

import sys
from pathlib import Path

import bdpy
import hdf5storage
import numpy as np
from bdpy.dataform import DecodedFeatures, Features
from numpy.testing import assert_array_equal

LABELS = ["größe_trial01", "n015.2"]

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    values = np.arange(120, dtype=np.float32) / 7
    true, decoded = Features(str(folder / "true")), DecodedFeatures(str(folder / "decoded"))
    assert true.labels == LABELS and sorted(decoded.labels) == LABELS
    for layer, want in {"conv": values.reshape(2, 3, 4, 5), "fc": values.reshape(2, 60)}.items():
        assert_array_equal(true.get(layer), want, strict=True)
        for i, label in enumerate(LABELS):
            assert_array_equal(decoded.get(layer, "S1", "VC", label=label), want[[i]], strict=True)
            assert_array_equal(hdf5storage.loadmat(str(folder / "true" / layer / f"{label}.mat"))["feat"], want[[i]])
    assert_array_equal(np.load(folder / "conv.npy"), values.reshape(2, 3, 4, 5), strict=True)
    assert (folder / "conv.labels.txt").read_text("utf-8").splitlines() == LABELS

    ours, theirs = bdpy.BData(str(folder / "bdata.h5")), bdpy.BData(str(Path(__file__).with_name("bdata.h5")))
    for key in "VoxelData", "ROI_V1", "Run":
        assert_array_equal(ours.select(key), theirs.select(key), strict=True)
    assert ours.get_labels("stimulus_name") == theirs.get_labels("stimulus_name")
