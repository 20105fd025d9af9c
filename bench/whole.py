"""Time whole commands, and hold the rows of the table of speeds. Memory is read from Linux's /proc."""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    # The sum of the peak resident sizes of a process and its children. Shared pages count twice.
    peak_gb: float | None = None
    output: str = ""


class Row(NamedTuple):
    """One piece of work, and what it cost each side."""

    work: str
    ours: Cost
    peer: str
    theirs: Cost
    target: float | None = None
    # The rate of Percept's matrix products over the whole time, as a share of the machine's peak.
    share: float | None = None


class Setting(NamedTuple):
    percept: Path
    rounds: int
    # Only work with one of these words in its name is timed, or all of it if there are none.
    words: Sequence[str] = ()

    def wants(self, work: str) -> bool:
        return not self.words or any(word in work for word in self.words)


def peak_gb(pid: int) -> float:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
        lists = [task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children")]
    except (FileNotFoundError, ProcessLookupError):
        return 0
    own = sum(int(line.split()[1]) for line in status.splitlines() if line.startswith("VmHWM"))
    return own * 1024 / 1e9 + sum(peak_gb(int(child)) for child in " ".join(lists).split())


def measure(command: Command, folder: Path | None = None, environment: Mapping[str, str] | None = None) -> Cost:
    start, peaks, ended = time.perf_counter(), [0.0], threading.Event()
    variables = {**os.environ, **(environment or {})}
    with subprocess.Popen(command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:

        def watch() -> None:
            while not ended.wait(0.01 if len(peaks) < 20 else 0.1):
                peaks.append(peak_gb(child.pid))

        threading.Thread(target=watch).start()
        try:
            output, log = child.communicate()
        finally:
            ended.set()
    if child.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{log.decode()}")
    return Cost(time.perf_counter() - start, max(peaks), output.decode())


def race(commands: Mapping[str, Command], folder: Path, rounds: int) -> dict[str, Cost]:
    """Run commands in turns, each with an empty subfolder of its name, and return each one's best round."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for name in [*commands] * rounds:
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir()
        costs[name].append(measure(commands[name], folder))
    return {name: min(measured) for name, measured in costs.items()}


def script(path: str, *arguments: str | Path) -> Command:
    """The command that starts a peer, which is the `__main__` of its benchmark's file."""
    return [sys.executable, Path(path).resolve(), *arguments]


def build(package: str, program: Path) -> Path:
    """Build a Go program from a subfolder of this one."""
    subprocess.run(["go", "build", "-o", program, f"./{package}"], cwd=Path(__file__).parent, check=True)
    return program


def agree(got: NDArray[np.floating], want: NDArray[np.floating], tolerance: float, work: str) -> None:
    """Stop unless both sides did the same work."""
    error = np.abs(got - want).max() / np.abs(want).max()
    if not error <= tolerance:
        sys.exit(f"{work}: the sides differ by {error:.1e} of the scale")
