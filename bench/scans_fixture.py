"""Write simulated scans with nibabel, and what bdpy makes of them, for the tests of adapters/nifti and adapters/scans.

Needs bdpy and nibabel.
"""

import gzip
import itertools
import json
from pathlib import Path

import nibabel as nib
import numpy as np
from bdpy import preproc
from numpy.typing import NDArray

Values = NDArray[np.float64]

ADAPTERS = Path(__file__).parent.parent / "adapters"
MOTION = ["trans_x", "trans_y", "trans_z", "rot_x", "rot_y", "rot_z"]
TYPES = ["u1", "i1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]
REPETITION_TIME, SHIFT, PER_TRIAL = 2, 2, 4


def oblique(*sides: float) -> Values:
    turn = nib.eulerangles.euler2mat(0.3, -0.2, 0.1)
    return np.array(nib.affines.from_matvec(turn * sides, [-20.5, 11.25, 7]))


def save(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def table(path: Path, rows: list[list[object]]) -> None:
    save(path, "".join("\t".join(map(str, row)) + "\n" for row in rows).encode())


def images(folder: Path, random: np.random.Generator) -> None:
    """Each type once, with the versions, byte orders, compression, scaling, affines and units taking turns."""
    forms = itertools.cycle(itertools.product([nib.Nifti1Image, nib.Nifti2Image], "<>"))
    units = itertools.cycle([("sec", 0.8, 0.8), ("msec", 1500, 1.5), ("usec", 2e6, 2), ("unknown", 1, 0)])
    expected = {}
    for i, (code, (kind, order), (unit, step, seconds)) in enumerate(zip(TYPES, forms, units)):
        dtype = np.dtype(order + code)
        if dtype.kind == "f" or code in ("i2", "u1"):  # nibabel scales these into the whole numbers
            values = random.normal(10_000, 300, (3, 2, 2, 2))
        else:
            values = random.integers(np.iinfo(code).min, np.iinfo(code).max, (3, 2, 2, 2), dtype=code)
        image = kind(values, None, kind.header_class(endianness=order), dtype=dtype)
        image.header.set_zooms((2, 2.5, 3, step))
        image.header.set_xyzt_units("mm", unit)
        if i % 3 != 2:
            image.header.set_qform(oblique(2, 2.5, 3 * (-1) ** (i // 3)), code=1)
        if i % 3 == 0:
            image.header.set_sform(oblique(-2, 2.5, 3), code=2)
        if i % 2:
            image.header.extensions.append(nib.nifti1.Nifti1Extension("comment", b"simulated"))
        path = folder / f"{code}.nii{'.gz' * (i % 3 == 1)}"
        save(path, image.to_bytes())
        read = nib.load(path)
        expected[path.name] = {
            "affine": read.affine[:3].tolist(),
            "seconds": seconds,
            "values": read.get_fdata().ravel(order="F").tolist(),
        }
    save(folder / "expected.json.gz", json.dumps(expected).encode())


def events(labels: list[str], repeats: set[int], missed: int) -> list[list[object]]:
    """The paper's layout: rest has a negative type, a repeat the type 2, and a press its time."""
    rows: list[list[object]] = [[0, 8, -1, "n/a", 0.0]]
    for i, label in enumerate(labels):
        rows.append([8 * len(rows), 8, 1, label, 0.0])
        if i in repeats:
            rows.append([8 * len(rows), 8, 2, label, 0.0 if missed > 0 else 8 * len(rows) + 1.25])
            missed -= 1
    return [*rows, [8 * len(rows), 6, -2, "n/a", 0.0]]


def steps(volumes: Values, motion: Values, rows: list[list[object]]) -> Values:
    """One run's trials, by the calls of bdpy's own pipeline."""
    blocks = np.repeat(np.arange(len(rows)), PER_TRIAL)[: len(volumes)]
    x, kept = preproc.shift_sample(np.hstack([volumes, motion]), shift_size=SHIFT, verbose=False)
    x = preproc.regressout(x[:, :-6], regressor=x[:, -6:], verbose=False)
    x = preproc.reduce_outlier(x, std_threshold=3, n_iter=10, maxmin=False, verbose=False)
    x, _ = preproc.average_sample(x, group=blocks[kept], verbose=False)
    return np.array(x[[row[2] == 1 for row in rows]])


def study(folder: Path, random: np.random.Generator) -> None:
    """Five runs in two sessions. The second has too few hits, and the fourth too much motion."""
    shape, affine = (5, 4, 3), oblique(2, 2, 2)
    atlas = random.integers(0, 4, shape).astype(np.int16)
    save(folder / "atlas.nii", nib.Nifti1Image(atlas, affine).to_bytes())
    save(folder / "v1.nii.gz", nib.Nifti1Image(np.where(atlas == 1, 1, np.nan), affine).to_bytes())
    save(folder / "task-view_bold.json", json.dumps({"RepetitionTime": REPETITION_TIME}).encode())
    inside = np.flatnonzero(atlas.ravel(order="F"))
    patterns = {f"picture{i}": random.normal(0, 40, atlas.size) for i in range(8)}
    expected: dict[str, list[object]] = {"samples": [], "labels": [], "runs": []}
    for number, (session, run) in enumerate([("a", 1), ("a", 2), ("a", 10), ("b", 1), ("b", 2)], 1):
        rows = events(random.permutation(list(patterns)).tolist(), {2, 5}, missed=number == 2)
        count = PER_TRIAL * len(rows) - 1
        motion = random.normal(0, [0.03] * 3 + [0.0005] * 3, (count, 6)).cumsum(0).round(6)
        motion[20, 1] -= 2.5 * (number == 4)
        volumes = 10_000 + random.normal(0, 10, (count, atlas.size)) + motion @ random.normal(0, 50, (6, atlas.size))
        volumes += np.arange(count)[:, None] + 400 * (random.random(volumes.shape) < 0.02)
        for i, row in enumerate(rows):
            volumes[PER_TRIAL * i + SHIFT :][:PER_TRIAL] += patterns.get(str(row[3]), 0)
        volumes[:, inside[0]] = 9_876.54
        single = volumes.astype(np.float32)

        func, name = Path(f"sub-01/ses-{session}/func"), f"sub-01_ses-{session}_task-view"
        header: list[object] = ["onset", "duration", "trial_type", "stimulus_name", "response_time"]
        table(folder / func / f"{name}_run-{run:02}_events.tsv", [header, *rows])
        # The second session has the names of fMRIPrep 1.1.
        bold, confounds, columns = {
            "a": ("space-T1w_desc-preproc_bold", "desc-confounds_timeseries", [*MOTION, "framewise_displacement"]),
            "b": (
                "bold_space-T1w_preproc",
                "bold_confounds",
                ["X", "Y", "Z", "RotX", "RotY", "RotZ", "FramewiseDisplacement"],
            ),
        }[session]
        start = folder / "derivatives/fmriprep" / func / f"{name}_run-{run}"
        save(
            Path(f"{start}_{bold}.nii.gz"), nib.Nifti1Image(single.T.reshape(*shape, -1, order="F"), affine).to_bytes()
        )
        moved = ["n/a", *np.abs(np.diff(motion, axis=0)).sum(1).round(6)]
        table(Path(f"{start}_{confounds}.tsv"), [[*columns], *([*row, step] for row, step in zip(motion, moved))])
        if number not in (2, 4):
            expected["samples"] += steps(single[:, inside].astype(np.float64), motion, rows).tolist()
            expected["labels"] += [row[3] for row in rows if row[2] == 1]
            expected["runs"] += [number] * len(patterns)
    expected["regions"] = atlas.ravel(order="F")[inside].tolist()
    indices = np.transpose(np.unravel_index(inside, shape, order="F"))
    expected["positions"] = nib.affines.apply_affine(affine, indices).tolist()
    save(folder / "expected.json.gz", json.dumps(expected).encode())


if __name__ == "__main__":
    images(ADAPTERS / "nifti/testdata", np.random.default_rng(1))
    study(ADAPTERS / "scans/testdata", np.random.default_rng(2))
