"""`percept bench` beside PyTorch. Each side's figure is its fastest step, for one image."""

import itertools
import json
import os
import resource
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, set_forkserver_preload
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import peer
from whole import Cost, Row, Setting, build, measure, peak_gb

MODES, SIZES, BATCHES = ["train", "infer"], [224, 112], [1, 8, 40]
# The least ratios, for training and for inference.
TARGETS: dict[str, tuple[float | None, float | None]] = {
    "icpnet": (4, 3),
    **dict.fromkeys(["convnext_base", "swin_b", "mambaout_base", "vit_l_16"], (2, 1.5)),
    **dict.fromkeys(["vgg16", "resnet18", "resnet101"], (1.5, 1.2)),
    "mobilenet_v2": (None, None),
}
# What holds PyTorch and its two libraries to AVX2.
AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
# Each side repeats its step for about this many seconds.
TIMED = 1.5
PEER_MEMORY = 0.85 * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


class Series(NamedTuple):
    """Work that is timed at several batch sizes."""

    backbone: str
    mode: str
    size: int
    target: float | None
    variant: str = ""
    batches: list[int] = BATCHES

    def name(self, batch: int) -> str:
        return f"{self.backbone} {self.mode}, {self.size} px, batch {batch}" + f", {self.variant}" * bool(self.variant)

    def arguments(self, batch: int, steps: int) -> list[str]:
        return [self.backbone, f"--mode={self.mode}", f"--size={self.size}", f"--batch={batch}", f"--steps={steps}"]


def all_series() -> Iterator[Series]:
    for (backbone, targets), mode, size in itertools.product(TARGETS.items(), MODES, SIZES):
        yield Series(backbone, mode, size, targets[MODES.index(mode)])
    yield Series("icpnet", "train", 224, 3, "AVX2", [8])
    if "avx512_bf16" in Path("/proc/cpuinfo").read_text():
        for backbone, mode in itertools.product(["icpnet", "convnext_base", "resnet18"], MODES):
            yield Series(backbone, mode, 224, None, "bf16", [8])


def peer_step(arguments: list[str]) -> Cost | None:
    resource.setrlimit(resource.RLIMIT_DATA, (int(PEER_MEMORY),) * 2)
    try:
        return Cost(1 / peer.images_per_second(peer.parse(arguments)), peak_gb(os.getpid()))
    except RuntimeError as error:
        if "allocate memory" not in str(error) and "could not create a primitive" not in str(error):
            raise
    return None


def time_peer(series: Series, batch: int, steps: int) -> Cost | None:
    """Return nothing if PyTorch runs out of memory."""
    arguments = series.arguments(batch, steps) + ["--bf16"] * (series.variant == "bf16")
    # Each case has a process of its own, and only those that must read the environment import PyTorch again.
    held = AVX2 if series.variant == "AVX2" else {}
    with (
        mock.patch.dict(os.environ, held),
        ProcessPoolExecutor(1, get_context("spawn" if held else "forkserver")) as pool,
    ):
        return pool.submit(peer_step, arguments).result()


class Racer:
    def __init__(self, setting: Setting, folder: Path) -> None:
        self.setting, self.folder = setting, folder
        build("mobilenet", folder / "percept-backbone-mobilenet_v2")
        program = build("peak", folder / "peak")
        self.peaks = {kernels: float(measure([program, kernels]).output) for kernels in ["auto", "avx2"]}

    def bench(self, series: Series, batch: int, steps: int, *flags: str) -> Cost:
        variant = {"": [], "AVX2": ["--kernels=avx2"], "bf16": ["--precision=bf16"]}[series.variant]
        command = [str(self.setting.percept), "bench", *series.arguments(batch, steps), *variant, *flags]
        cost = measure([*command, "--device=cpu", "--json"], environment={"PERCEPT_PLUGIN_DIR": str(self.folder)})
        return cost._replace(seconds=1 / json.loads(cost.output)["images_per_second"])

    def rows(self, series: Series) -> Iterator[Row]:
        batches = [batch for batch in series.batches if self.setting.wants(series.name(batch))]
        if not batches:
            return
        trial = self.bench(series, 1, 1, "--profile")
        operations = sum(kernel.get("operations", 0) for kernel in json.loads(trial.output)["profile"])
        peak = self.peaks["avx2" if series.variant == "AVX2" else "auto"]
        pace = trial.seconds
        held: list[tuple[int, float]] = []
        for batch in batches:
            steps, fits = min(max(round(TIMED / (pace * batch)), 1), 50), largest_batch(batch, held)
            ours, theirs = [], []
            for _ in range(self.setting.rounds):
                ours.append(self.bench(series, batch, steps))
                while (cost := time_peer(series, fits, steps)) is None:
                    fits = fits * 3 // 4
                theirs.append(cost)
            pace = min(ours).seconds
            held.append((fits, min(theirs).peak_gb or 0))
            share = None if series.variant == "bf16" else operations / pace / peak
            name = "PyTorch" + f", batch {fits}" * (fits < batch)
            yield Row(series.name(batch), min(ours), name, min(theirs), series.target, share)


def largest_batch(wanted: int, held: list[tuple[int, float]]) -> int:
    """Extrapolate from the gigabytes that smaller batches took."""
    if len(held) < 2:
        return wanted
    (small, less), (large, more) = held[-2:]
    each = max(more - less, 1e-3) / max(large - small, 1)
    return min(wanted, large + int((0.9 * PEER_MEMORY / 1e9 - more) / each))


def rows(setting: Setting) -> Iterator[Row]:
    set_forkserver_preload(["peer", "timm", "torchvision"])
    with tempfile.TemporaryDirectory() as folder:
        racer = Racer(setting, Path(folder))
        for series in all_series():
            yield from racer.rows(series)
