"""Writes pytorch.json: PyTorch's learning rates, and its optimisers' path down a small function."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch.optim import lr_scheduler

RATE = 0.05
START = [1.5, -0.7, 0.02, 3.0]
Scheduler = Callable[[torch.optim.Optimizer, int], lr_scheduler.LRScheduler]


def one_cycle(warmup: float) -> Scheduler:
    return lambda o, steps: lr_scheduler.OneCycleLR(o, RATE, steps, pct_start=warmup, cycle_momentum=False)


def rates(schedule: dict[str, Any], make: Scheduler, steps_per_epoch: int, epochs: int) -> dict[str, Any]:
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], RATE)
    scheduler = make(optimizer, steps_per_epoch * epochs)
    seen = []
    for step in range(1, steps_per_epoch * epochs + 1):
        seen.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        if schedule["Name"] != "step" or step % steps_per_epoch == 0:
            scheduler.step()
    return {"Schedule": schedule, "StepsPerEpoch": steps_per_epoch, "Epochs": epochs, "Rates": seen}


def path(settings: dict[str, Any]) -> dict[str, Any]:
    """Ten steps down mean(exp(x) + x^2), at a rate of RATE / (step + 1)."""
    x = torch.tensor(START, dtype=torch.float64, requires_grad=True)
    optimizer: torch.optim.Optimizer
    if settings["Name"] == "sgd":
        optimizer = torch.optim.SGD([x], RATE, settings["Momentum"], weight_decay=settings["WeightDecay"])
    else:
        betas = (settings["Momentum"], settings["Beta2"])
        optimizer = torch.optim.AdamW([x], RATE, betas, settings["Epsilon"], settings["WeightDecay"])
    points = []
    for step in range(10):
        optimizer.param_groups[0]["lr"] = RATE / (step + 1)
        optimizer.zero_grad()
        torch.autograd.backward((x.exp() + x * x).mean())
        optimizer.step()
        points.append(x.tolist())
    return {"Optimizer": settings, "Points": points}


def main() -> None:
    schedules: list[tuple[dict[str, Any], Scheduler]] = [
        ({"Name": "constant"}, lambda o, _: lr_scheduler.ConstantLR(o, 1.0)),
        ({"Name": "step", "Milestones": [1, 3], "Factor": 0.1}, lambda o, _: lr_scheduler.MultiStepLR(o, [1, 3], 0.1)),
        ({"Name": "cosine", "FinalRate": 1e-4}, lambda o, steps: lr_scheduler.CosineAnnealingLR(o, steps, 1e-4)),
        ({"Name": "one-cycle", "Warmup": 0.3}, one_cycle(0.3)),
        ({"Name": "one-cycle", "Warmup": 0.0}, one_cycle(0.0)),
    ]
    optimizers: list[dict[str, Any]] = [
        {"Name": "sgd", "Momentum": 0.9, "WeightDecay": 0.1},
        {"Name": "sgd", "Momentum": 0.0, "WeightDecay": 0.0},
        {"Name": "adamw", "Momentum": 0.9, "Beta2": 0.999, "Epsilon": 1e-8, "WeightDecay": 0.1},
        {"Name": "adamw", "Momentum": 0.0, "Beta2": 0.5, "Epsilon": 0.1, "WeightDecay": 0.0},
    ]
    fixture = {
        "Torch": torch.__version__,
        "Rate": RATE,
        "Start": START,
        "Schedules": [rates(*case, *length) for case in schedules for length in [(3, 4), (1, 1), (2, 1)]],
        "Paths": [path(settings) for settings in optimizers],
    }
    Path(__file__).with_name("pytorch.json").write_text(json.dumps(fixture) + "\n")


if __name__ == "__main__":
    main()
