"""Score pretrained ResNet-18 as the native backbone and as a Python observer, and time the protocol.

    python bench/observer.py SILHOUETTES [--limit 16] [--percept ./percept]

It fails unless the two tables are the same and the protocol costs under 5%. The cost is all the time from the model's
first answer to its last that is not spent within the model. So beside the calls themselves it has the host's drawing
and scoring, and the input's normalisation, which a script of one's own would need too.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MODEL = "resnet18.a1_in1k"
MOST_COST = 0.05

# The example, with a clock round its model.
TIMED = """
import runpy, time, timm

times = open({times!r}, "w", buffering=1)

def clock(*_):
    print(time.perf_counter(), file=times)

create = timm.create_model

def create_timed(*args, **kwargs):
    model = create(*args, **kwargs)
    model.register_forward_pre_hook(clock)
    model.register_forward_hook(clock)
    return model

timm.create_model = create_timed
runpy.run_path({example!r})
"""


def evaluate(args: argparse.Namespace, model: list[str], predictions: Path) -> tuple[Any, list[dict[str, str]]]:
    command = [args.percept, "evaluate", *model, "--data", args.silhouettes, "--gratings", "--limit", str(args.limit)]
    command += ["--device", "cpu", "--predictions", str(predictions), "--json"]
    table = json.loads(subprocess.check_output(command, env=os.environ | {"PERCEPT_PYTHON": sys.executable}))
    with predictions.open() as file:
        return table, list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("silhouettes")
    parser.add_argument("--limit", type=int, default=0, help="pictures to take; 0 is all")
    parser.add_argument("--percept", default="percept")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        script, times = Path(scratch, "timed.py"), Path(scratch, "times")
        example = Path(__file__).absolute().parents[1] / "sdk/python/examples/timm_model.py"
        script.write_text(TIMED.format(times=str(times), example=str(example)))
        native, native_rows = evaluate(args, ["--weights", f"timm/{MODEL}"], Path(scratch, "native.csv"))
        observer = ["--observer", str(script), "--set", f"model=hf-hub:timm/{MODEL}", "--set", "device=cpu"]
        observed, observed_rows = evaluate(args, observer, Path(scratch, "observed.csv"))
        # The first two passes only try the model.
        clock = [float(line) for line in times.read_text().split()][4:]

    pairs = list(zip(native_rows, observed_rows, strict=True))
    same = sum(a["answer"] == b["answer"] for a, b in pairs)
    gap = max(abs(float(a["answer_probability"]) - float(b["answer_probability"])) for a, b in pairs)
    print(f"answers: {same} of {len(pairs)} are the same, with probabilities within {gap:.1e}")
    print(f"tables: {'the same' if native == observed else 'DIFFERENT'}, to every count and interval")
    whole, calls = clock[-1] - clock[0], len(clock) // 2
    outside = whole - (sum(clock[1::2]) - sum(clock[::2]))
    print(f"time: {whole:.1f} s in {calls} calls, of which {outside:.2f} s ({outside / whole:.1%}) outside the model")
    sys.exit(0 if native == observed and same == len(pairs) and outside / whole < MOST_COST else 1)


if __name__ == "__main__":
    main()
