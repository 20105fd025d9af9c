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

import machine
import peer
from whole import Cost, Row, Setting, build, measure, peak_gb

MODES, SIZES, BATCHES = ["train", "infer"], [224, 112], [1, 8, 40]
# The least ratios, for training and for inference.
TARGETS: dict[str, tuple[float | None, float | None]] = {
    "icpnet": (4, 3),
    **dict.fromkeys(["convnext_base", "swin_b", "mambaout_base", "vit_l_16"], (2, 1.5)),
    **dict.fromkeys(["vgg16", "resnet18", "resnet101"], (1.5, 1.2)),
    **dict.fromkeys(["caffenet", "mobilenet_v2"], (None, None)),
}
# What holds PyTorch and its two libraries to AVX2.
AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
# Each side repeats its step for about this many seconds.
TIMED = 1.5
PEER_MEMORY = 0.85 * machine.MEMORY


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
    if "avx512_bf16" in machine.PROCESSOR["flags"]:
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

    def bench(self, series: Series, batch: int, steps: int, *flags: str) -> Cost:
        variant = {"": [], "AVX2": ["--kernels=avx2"], "bf16": ["--precision=bf16"]}[series.variant]
        command = [str(self.setting.percept), "bench", *series.arguments(batch, steps), *variant, *flags]
        cost = measure([*command, "--device=cpu", "--json"], environment={"PERCEPT_PLUGIN_DIR": str(self.folder)})
        return cost._replace(seconds=1 / json.loads(cost.output)["images_per_second"])

    def rows(self, series: Series) -> Iterator[Row]:
        batches = [batch for batch in series.batches if self.setting.wants(series.name(batch))]
        if not batches:
            return
        peak = machine.peak("avx2" if series.variant == "AVX2" else "auto")
        pace, operations = self.profile(series, 1)
        for batch in batches:
            # The arithmetic for one image settles as the batch grows, so a long step need not be profiled.
            if batch > 1 and pace * batch < 2 * TIMED:
                pace, operations = self.profile(series, batch)
            steps, fits = min(max(round(TIMED / (pace * batch)), 1), 50), batch
            ours, theirs = [], []
            for _ in range(self.setting.rounds):
                ours.append(self.bench(series, batch, steps))
                while (cost := time_peer(series, fits, steps)) is None:
                    fits -= max(1, fits // 16)
                theirs.append(cost)
            share = None if series.variant == "bf16" else operations / min(ours).seconds / peak
            name = "PyTorch" + f", batch {fits}" * (fits < batch)
            yield Row(series.name(batch), min(ours), name, min(theirs), series.target, share)

    def profile(self, series: Series, batch: int) -> tuple[float, float]:
        """Return one image's seconds, and the operations of its matrix products."""
        cost = self.bench(series, batch, 1, "--profile")
        return cost.seconds, sum(kernel.get("operations", 0) for kernel in json.loads(cost.output)["profile"]) / batch


def rows(setting: Setting) -> Iterator[Row]:
    set_forkserver_preload(["peer", "timm", "torchvision"])
    with tempfile.TemporaryDirectory() as folder:
        racer = Racer(setting, Path(folder))
        for series in all_series():
            yield from racer.rows(series)
