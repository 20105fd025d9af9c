"""Time whole commands that write files."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path


def race(commands: Mapping[str, Sequence[str | Path]], folder: Path, rounds: int) -> None:
    """Run ours and then the peer's in turns, each with an empty folder of its name, and print the best rounds."""
    times: dict[str, list[tuple[float, float, float]]] = {name: [] for name in commands}
    for name in [*commands] * rounds:
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
        start = time.perf_counter()
        with subprocess.Popen(commands[name], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"{name} failed")
        times[name].append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9))
    for name, measured in times.items():
        print("{}: {:.2f} s, {:.2f} s of CPU, {:.2f} GB".format(name, *min(measured)))
    ours, theirs = (min(measured)[0] for measured in times.values())
    print(f"{theirs / ours:.1f}× as fast")
