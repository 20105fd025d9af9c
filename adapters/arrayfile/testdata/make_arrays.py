"""Saves the same arrays with NumPy, SciPy, h5py and hdf5storage. The value at row-major position i is 7i mod 101."""

import struct
from pathlib import Path
from typing import Any

import h5py
import hdf5storage
import numpy as np
import scipy.io
import scipy.sparse

HERE = Path(__file__).parent
TYPES = ["f8", "f4", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1"]
WORDS = ["cat", "größe", "錯視 1"]


def ramp(shape: tuple[int, ...], dtype: str = "f8") -> np.ndarray:
    return (7 * np.arange(np.prod(shape)) % 101).reshape(shape).astype(dtype)


def common() -> dict[str, Any]:
    arrays: dict[str, Any] = {dtype: ramp((3, 4, 5), dtype) for dtype in TYPES}
    return arrays | {
        "large": ramp((70, 9, 11), "f4"),
        "exact": np.array([[10000.000000001, -1e-300, np.pi]]),
        "negative": np.array([[-128, -1]], "i1"),
        "flags": np.array([[True, False, True]]),
        "complex": np.array([[1j, 2]]),
    }


def save_numpy() -> None:
    np.save(HERE / "plain.npy", ramp((3, 4, 5)))
    with open(HERE / "version3.npy", "wb") as file:
        np.lib.format.write_array(file, np.asfortranarray(ramp((3, 4, 5), ">f4")), version=(3, 0))
    arrays: dict[str, Any] = common() | {
        "f2": ramp((3, 4, 5), "f2"),
        "big": ramp((3, 4, 5), ">i2"),
        "fortran": np.asfortranarray(ramp((3, 4, 5))),
        "words": np.array(WORDS),
        "bytes": np.array([word.encode() for word in WORDS]),
        "objects": np.array(WORDS, object),
    }
    np.savez_compressed(HERE / "compressed.npz", **arrays)
    np.savez(HERE / "plain.npz", f8=ramp((3, 4, 5)), words=np.array(WORDS, ">U8"))


def save_matlab() -> None:
    arrays = common() | {
        "words": np.array(WORDS),
        "cells": np.array(WORDS, object),
        "outer": {"inner": {"x": ramp((3, 4, 5))}, "empty": np.zeros((0, 0))},
    }
    sparse = {"sparse": scipy.sparse.eye(3).tocsc()}
    scipy.io.savemat(HERE / "compressed.mat", arrays | sparse, do_compression=True)
    scipy.io.savemat(HERE / "plain.mat", {name: arrays[name] for name in ("f8", "words", "cells", "outer")})
    (HERE / "v73.mat").unlink(missing_ok=True)
    hdf5storage.savemat(str(HERE / "v73.mat"), arrays, format="7.3", store_python_metadata=True)

    # SciPy writes only this machine's byte order, but reads both. As MATLAB does, this stores doubles as int16.
    def element(kind: int, data: bytes) -> bytes:
        return struct.pack(">II", kind, len(data)) + data + bytes(-len(data) % 8)

    parts = element(6, struct.pack(">II", 6, 0)) + element(5, struct.pack(">3i", 3, 4, 5))
    parts += struct.pack(">HH4s", 2, 1, b"f8") + element(3, ramp((3, 4, 5), ">i2").tobytes("F"))
    (HERE / "big-endian.mat").write_bytes(b"MATLAB 5.0 MAT-file".ljust(124) + b"\x01\x00MI" + element(14, parts))
    assert np.array_equal(scipy.io.loadmat(HERE / "big-endian.mat")["f8"], ramp((3, 4, 5)))


def save_hdf5() -> None:
    with h5py.File(HERE / "plain.h5", "w", userblock_size=512) as file:
        for name, array in common().items():
            chunked = {"chunks": (16, 4, 5), "compression": "gzip", "shuffle": True, "fletcher32": True}
            file.create_dataset(name, data=array, **(chunked if name == "large" else {}))
        file["f2"], file["big"], file["outer/inner/x"] = (ramp((3, 4, 5), dtype) for dtype in ("f2", ">f8", "f8"))
        file["words"] = WORDS
        file["bytes"] = np.array([word.encode() for word in WORDS])
        file["soft"] = h5py.SoftLink("/f8")
    with h5py.File(HERE / "refused.h5", "w") as file:
        file["link"] = h5py.ExternalLink("plain.h5", "/f8")
        file["indirect"] = h5py.SoftLink("/link")
        file.create_dataset("external", (8,), "u1", external=[("plain.npy", 0, 8)])
        layout = h5py.VirtualLayout((3, 4, 5), "f8")
        layout[:] = h5py.VirtualSource("plain.h5", "f8", (3, 4, 5))
        file.create_virtual_dataset("virtual", layout)
        file.create_dataset("lzf", data=np.zeros((40, 40)), compression="lzf")
        file.create_dataset("huge", (10**6, 10**6), "f8", chunks=(100, 100))


if __name__ == "__main__":
    save_numpy()
    save_matlab()
    save_hdf5()
