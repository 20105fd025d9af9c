"""`percept predict` on one picture with the shipped weights, beside a PyTorch script, as whole commands.

The script is spared the model's fixed filters: it loads and runs only the classifier that follows them.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from whole import Command, Row, Setting, race, script

WEIGHTS = Path(__file__).parent.parent / "adapters/weightsfile/shipped/endstop-mnist.safetensors"
# Such short commands are repeated more often.
REPEATS = 5


def peer() -> None:
    import numpy as np
    import torch
    import torch.nn.functional as F
    from safetensors.torch import load_file

    weights = {name: tensor.float() for name, tensor in load_file(WEIGHTS).items()}
    x = torch.from_numpy(np.array(Image.open("digit.png").resize((56, 56))))[None, None] / 255
    for i in range(1, 7):
        x = F.conv2d(x, weights[f"conv{i}.weight"], stride=1 + i % 2, padding=weights[f"conv{i}.weight"].shape[-1] // 2)
        x = F.batch_norm(x, *(weights[f"bn{i}.{name}"] for name in ("running_mean", "running_var", "weight", "bias")))
        x = x.relu()
    print(F.linear(x.movedim(1, -1).flatten(1), weights["fc.weight"], weights["fc.bias"]).argmax())


def rows(setting: Setting) -> Iterator[Row]:
    work = "predict, one picture, shipped weights"
    if not setting.wants(work):
        return
    with tempfile.TemporaryDirectory() as folder:
        Image.radial_gradient("L").resize((28, 28)).save(Path(folder, "digit.png"))
        commands: dict[str, Command] = {
            "ours": [setting.percept, "predict", "--weights=endstop-mnist", "digit.png"],
            "peer": script(__file__),
        }
        costs = race(commands, Path(folder), REPEATS * setting.rounds)
    yield Row(work, costs["ours"], "PyTorch", costs["peer"], 10)


if __name__ == "__main__":
    peer()
