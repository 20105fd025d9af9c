"""`percept preprocess` beside nibabel and bdpy as whole commands, which must save the same BData.

The runs are noise, at the paper's size: 239 volumes of 96 × 96 × 76 voxels, of which 15,000 are in the mask.
The peer reads a run on each core, and masks it before bdpy's steps.
"""

import json
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import bdpy
import nibabel as nib
import numpy as np

from scans_fixture import MOTION, PER_TRIAL, Values, events, steps, table
from whole import Command, Row, Setting, agree, race, script

SHAPE, VOXELS, RUNS = (96, 96, 76), 15_000, 4
EVENTS = events([f"picture{i}" for i in range(53)], {5, 20, 30, 40, 50}, missed=0)


def prepare(folder: Path) -> None:
    random, count = np.random.default_rng(0), PER_TRIAL * len(EVENTS) - 1
    radius = np.linalg.norm(np.moveaxis(np.indices(SHAPE), 0, -1) / SHAPE - 0.5, axis=-1)
    mask = np.argsort(radius, axis=None).argsort().reshape(SHAPE) < VOXELS
    nib.Nifti1Image(mask.astype(np.uint8), np.eye(4)).to_filename(folder / "mask.nii.gz")
    volumes = 100 * random.standard_normal((count, *SHAPE[::-1]), dtype=np.float32).T + 10_000
    volumes[radius > 0.5] = 0
    nib.Nifti1Image(volumes, np.eye(4)).to_filename(folder / "bold0.nii.gz")
    for run in range(1, RUNS):
        (folder / f"bold{run}.nii.gz").hardlink_to(folder / "bold0.nii.gz")
    table(folder / "events.tsv", [["onset", "duration", "trial_type", "stimulus_name", "response_time"], *EVENTS])
    table(folder / "confounds.tsv", [[*MOTION], *random.normal(0, 0.02, (count, 6)).cumsum(0).tolist()])
    listed = [{"bold": f"bold{i}.nii.gz", "events": "events.tsv", "confounds": "confounds.tsv"} for i in range(RUNS)]
    (folder / "scans.yaml").write_text(json.dumps({"mask": "mask.nii.gz", "repetition_time": 2, "runs": listed}))


def trials(bold: Path) -> Values:
    inside = np.flatnonzero(nib.load(bold.with_name("mask.nii.gz")).get_fdata().ravel(order="F"))
    volumes = np.asarray(nib.load(bold).dataobj).reshape(np.prod(SHAPE), -1, order="F")[inside].T
    return steps(volumes.astype(np.float64), np.loadtxt(bold.with_name("confounds.tsv"), skiprows=1), EVENTS)


def peer(folder: Path) -> None:
    data = bdpy.BData()
    with ProcessPoolExecutor() as pool:
        data.add(np.vstack(list(pool.map(trials, sorted(folder.glob("bold*"))))), "VoxelData")
    data.save(str(folder / "bdpy/out.h5"))


def rows(setting: Setting) -> Iterator[Row]:
    work = f"preprocess, {RUNS} runs"
    if not setting.wants(work):
        return
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        prepare(folder)
        commands: dict[str, Command] = {
            "ours": [setting.percept, "preprocess", "scans.yaml", "--out=ours/out.h5"],
            "bdpy": script(__file__),
        }
        costs = race(commands, folder, setting.rounds)
        got, want = (bdpy.BData(str(folder / side / "out.h5")).select("VoxelData") for side in commands)
        agree(got, want, 1e-4, work)
    yield Row(work, costs["ours"], "nibabel and bdpy", costs["bdpy"], 2)


if __name__ == "__main__":
    peer(Path.cwd())
