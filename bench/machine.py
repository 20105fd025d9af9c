"""The machine on which the table of speeds is made."""

import functools
import os
from importlib.metadata import version
from pathlib import Path

from whole import measure

MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
PROCESSOR = {
    name.strip(): value.strip()
    for name, _, value in (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
}


@functools.cache
def peak(kernels: str) -> float:
    """The most floating-point operations a second that some kernels reach, on all cores."""
    # A shared machine has slow spells, so the best of several counts.
    return max(float(measure(["go", "run", "./peak", kernels], Path(__file__).parent).output) for _ in range(10))


def describe() -> str:
    return (
        f"{len(os.sched_getaffinity(0))} cores of {PROCESSOR['model name']} (family {PROCESSOR['cpu family']}) "
        f"with {MEMORY / 1e9:.0f} GB. Peak: {peak('auto') / 1e9:.0f} GFLOP/s, and {peak('avx2') / 1e9:.0f} with AVX2. "
        f"PyTorch {version('torch')}."
    )
