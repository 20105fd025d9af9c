"""Test the CUDA adapter on a GPU, and time ICPNet beside PyTorch, in under 8 minutes.

Run it from the archive that tools/cuda/pack makes, with the Python that has PyTorch. A part that
fails or runs out of time does not stop the others, and makes the exit status 1.
"""

import argparse
import contextlib
import importlib.util
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

KIT = Path(__file__).resolve().parent
PARTS = ["tests", "train", "infer", "profile"]
PRECISIONS = ["float32", "tf32"]
ENGINES = ["percept", "eager", "compiled"]
SUITES = {
    "conformance": ["cuda.test", "-test.run=^TestConformance$", "-test.short"],
    "adapter": ["cuda.test", "-test.skip=^TestConformance$", "-test.short"],
    "parity-small": ["parity.test", "-test.run=^TestCUDASmall$"],
    "parity-full": ["parity.test", "-test.run=^TestCUDAFull$"],
    "parity-baselines": ["parity.test", "-test.run=^TestCUDABaselinesSmall$"],
    "whole-runs": ["e2e.test", "-test.run=^TestCUDA"],
}
# In seconds. The suites run at the same time, and each timing alone.
LIMITS = {"all": 465, "tests": 120, "percept": 60, "eager": 60, "compiled": 180}
STAND_IN = "stand-in"


@dataclass
class Outcome:
    """A failure is empty if the part succeeded."""

    failure: str
    output: str = ""

    def measurement(self) -> dict[str, Any]:
        return {} if self.failure else json.loads(self.output)


class Job:
    """A process whose output goes to NAME.out and NAME.err."""

    def __init__(self, log: Path, command: list[str], environment: dict[str, str], seconds: float) -> None:
        self.log, self.seconds, self.started = log, seconds, time.monotonic()
        with log.with_suffix(".out").open("w") as out, log.with_suffix(".err").open("w") as err:
            self.process = subprocess.Popen(
                command, cwd=KIT / "tests", env=environment, stdout=out, stderr=err, start_new_session=True
            )

    def close(self) -> None:
        # The whole group, since PyTorch's compiler has workers that would disturb the next timing.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def finish(self) -> Outcome:
        try:
            status = self.process.wait(max(0, self.started + self.seconds - time.monotonic()))
            failure = "FAILED" if status else ""
        except subprocess.TimeoutExpired:
            failure = "TIMED OUT"
        output, errors = (self.log.with_suffix(end).read_text(errors="replace") for end in (".out", ".err"))
        print(f"{self.log.name}: {failure or 'done'} after {time.monotonic() - self.started:.0f} s", file=sys.stderr)
        if failure:
            remarks = [line for line in output.splitlines() if not re.match(r"\s*(===|--- PASS)", line)]
            for line in remarks[-6:] + errors.splitlines()[-3:]:
                print(f"    {line[:240]}", file=sys.stderr)
        return Outcome(failure, output)


def pytorch_libraries() -> list[str]:
    """Return the folders in which pip put NVRTC and cuBLAS."""
    spec = importlib.util.find_spec("nvidia")
    roots = spec.submodule_search_locations or [] if spec else []
    patterns = ["*/lib/libnvrtc.so.*", "*/lib/libcublas.so.*"]
    return sorted({str(file.parent) for root, pattern in product(roots, patterns) for file in Path(root).glob(pattern)})


class Check:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.deadline = time.monotonic() + args.seconds
        self.logs = Path(tempfile.mkdtemp(prefix="percept-check-", dir=args.out))
        folders = [os.environ.get("LD_LIBRARY_PATH", ""), *pytorch_libraries()]
        self.environment = {
            **os.environ,
            "LD_LIBRARY_PATH": ":".join(filter(None, folders)),
            "PERCEPT_E2E_PROGRAMS": str(KIT),
        }
        self.suites: dict[str, Outcome] = {}
        self.timings: dict[tuple[str, str, str], Outcome] = {}
        self.profiles: dict[str, Outcome] = {}

    def allow(self, kind: str) -> float:
        return min(LIMITS[kind] * self.args.seconds / LIMITS["all"], self.deadline - time.monotonic())

    def test(self) -> None:
        with contextlib.ExitStack() as running:
            jobs = {}
            for name, (program, *flags) in SUITES.items():
                command = [str(KIT / "tests" / program), "-test.v", *flags]
                jobs[name] = Job(self.logs / name, command, self.environment, self.allow("tests"))
                running.callback(jobs[name].close)
            self.suites = {name: job.finish() for name, job in jobs.items()}

    def bench(self, mode: str, precision: str, engine: str, *flags: str) -> Outcome:
        args, environment = self.args, self.environment
        if engine == "percept":
            command = [str(KIT / "percept"), "bench", "--json", "--device=cuda", f"--precision={precision}"]
            command += [f"--set=width={args.width}"]
        else:
            command = [sys.executable, str(KIT / "bench/peer.py"), f"--device={args.peer}", f"--width={args.width}"]
            command += ["--tf32"] * (precision == "tf32") + ["--compile"] * (engine == "compiled")
            environment = dict(os.environ)
        command += ["icpnet", f"--mode={mode}", f"--batch={args.batch}", f"--size={args.size}", f"--steps={args.steps}"]
        if self.allow(engine) <= 0:
            return Outcome("NO TIME LEFT")
        log = self.logs / f"{mode}-{precision}-{engine}{''.join(flags)}"
        with contextlib.closing(Job(log, [*command, *flags], environment, self.allow(engine))) as job:
            return job.finish()

    def run(self) -> None:
        """Compiling with PyTorch is slowest, so it comes last and has the time that is left."""
        parts = self.args.parts
        if "tests" in parts:
            self.test()
        if "profile" in parts:
            self.profiles = {each: self.bench("train", each, "percept", "--profile") for each in PRECISIONS}
        for engine, mode, precision in product(ENGINES, ["train", "infer"], PRECISIONS):
            if mode in parts:
                self.timings[mode, precision, engine] = self.bench(mode, precision, engine)

    def report(self) -> str:
        args = self.args
        measured = [outcome.measurement() for outcome in [*self.timings.values(), *self.profiles.values()]]
        gpus = {each["device"]["kernels"] for each in measured if isinstance(each.get("device"), dict)}
        gpus |= {name for suite in self.suites.values() for name in re.findall(r"on cuda \((.*), \w+\)", suite.output)}
        torches = {each["torch"] for each in measured if "torch" in each}
        rehearsal = args.peer != "cuda" or any(STAND_IN in name for name in gpus)
        sections = ["REHEARSAL: this is no GPU's result, so it gives no speed and no time."] * rehearsal
        sections.append(
            f"Percept {(KIT / 'VERSION').read_text().strip()} on: {', '.join(gpus) or 'unknown'}\n"
            f"PyTorch {', '.join(torches) or 'did not run'}, with device {args.peer}\n"
            f"ICPNet at width {args.width}, {args.size} px, batch {args.batch}; the fastest of {args.steps} steps"
        )
        if self.suites:
            sections.append(suite_table(self.suites))
        if self.timings:
            sections.append(speed_table(self.timings, rehearsal))
        sections += [profile_table(precision, outcome, rehearsal) for precision, outcome in self.profiles.items()]
        return "\n\n".join(sections) + "\n"


def table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def suite_table(suites: dict[str, Outcome]) -> str:
    rows = [["TESTS", "RESULT", "PASSED", "FAILED", "SKIPPED"]]
    for name, outcome in suites.items():
        counts = [outcome.output.count(f"--- {verdict}: ") for verdict in ("PASS", "FAIL", "SKIP")]
        rows.append([name, outcome.failure or ("passed" if counts[0] else "NOT RUN"), *map(str, counts)])
    return table(rows)


def speed_table(timings: dict[tuple[str, str, str], Outcome], rehearsal: bool) -> str:
    """A ratio needs all its figures, so one against the best PyTorch is never one against the slower."""
    rows = [
        ["IMAGES/S", "PRECISION", "PERCEPT", "PYTORCH EAGER", "PYTORCH COMPILED", "RATIO TO EAGER", "RATIO TO BEST"]
    ]
    for mode, precision in dict.fromkeys(key[:2] for key in timings):
        outcomes = [timings[mode, precision, engine] for engine in ENGINES]
        speeds = [0 if rehearsal or each.failure else each.measurement()["images_per_second"] for each in outcomes]
        cells = [each.failure or (f"{speed:.1f}" if speed else "ran") for each, speed in zip(outcomes, speeds)]
        ratios = [f"{speeds[0] / max(some[1:]):.2f}" if all(some) else "-" for some in (speeds[:2], speeds)]
        rows.append([mode, precision, *cells, *ratios])
    return table(rows) + "\nPercept's steps include uploads and downloads, and PyTorch's do not."


def profile_table(precision: str, outcome: Outcome, rehearsal: bool) -> str:
    title = f"KERNELS OF A {precision.upper()} TRAINING STEP"
    if outcome.failure:
        return f"{title}: {outcome.failure}"
    kernels, steps = outcome.measurement()["profile"], outcome.measurement()["steps"]
    total = sum(kernel["seconds"] for kernel in kernels)
    rows = [[title, "CALLS", "MS", "SHARE"]]
    for kernel in kernels:
        seconds = kernel["seconds"]
        times = ["-", "-"] if rehearsal else [f"{1000 * seconds / steps:.3f}", f"{seconds / total:.1%}"]
        rows.append([kernel["name"], f"{kernel['calls'] / steps:.0f}", *times])
    return table(rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="what to run")
    parser.add_argument("--out", type=Path, default=Path(), help="where to make a folder for the report and the logs")
    parser.add_argument("--seconds", type=int, default=LIMITS["all"], help="the limit for all; each part's scales too")
    parser.add_argument("--batch", type=int, default=40, help="pictures in a step")
    parser.add_argument("--size", type=int, default=224, help="their side")
    parser.add_argument("--width", type=int, default=64, help="ICPNet's first stage")
    parser.add_argument("--steps", type=int, default=10, help="timed steps")
    parser.add_argument("--peer", choices=["cuda", "cpu"], default="cuda", help="PyTorch's device; cpu rehearses")
    args = parser.parse_args()
    if not (KIT / "percept-cuda").exists():
        parser.error("run this from the archive that tools/cuda/pack makes")
    args.out.mkdir(parents=True, exist_ok=True)
    # As an exception, it ends the jobs too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))

    check = Check(args)
    check.run()
    report = check.report()
    (check.logs / "report.txt").write_text(report)
    print(f"\n{report}\nThe report and the logs are in {check.logs}")
    outcomes = [*check.suites.values(), *check.timings.values(), *check.profiles.values()]
    return int(any(outcome.failure for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
