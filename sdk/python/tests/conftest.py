"""The tests run scripts through the real program: $PERCEPT_PROGRAM, or else one that `go build` makes."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image

IMPORTS = """\
import os, sys, time
from pathlib import Path
from typing import Annotated, Literal
import numpy as np
from percept_observer import BadInput, Observer, serve
"""

TINY_RUN = """
observer: {path: model.py}
data: {name: mnist-sample, test_limit: 10}
evaluation: {per_condition: 10, control_parts: [kanizsa]}
"""


@dataclass
class Desk:
    """A user's folder, with grey.png and colour.png in it."""

    program: Path
    folder: Path
    environment: dict[str, str]

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text))

    def script(self, text: str, name: str = "model.py") -> None:
        self.write(name, IMPORTS + textwrap.dedent(text))

    def start(self, arguments: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.program, *arguments.split()],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def ask(self, arguments: str) -> Any:
        process = self.start(arguments + " --json")
        document, said = process.communicate()
        assert process.returncode == 0, said
        return json.loads(document)

    def fail(self, arguments: str, status: int) -> str:
        process = self.start(arguments)
        _, said = process.communicate()
        assert process.returncode == status, said
        return said

    def features(self, layers: str, pictures: str = "grey.png colour.png") -> dict[str, Any]:
        stored = self.ask(f"features --observer model.py --layer {layers} --out {layers}.npy {pictures}")
        return {layer["name"]: np.load(self.folder / layer["path"]) for layer in stored["layers"]}

    def prepared(self, size: int) -> Any:
        """The two pictures as Pillow resizes them: [2, 3, size, size], from 0 to 1."""
        pictures = (Image.open(self.folder / name).convert("RGB") for name in ("grey.png", "colour.png"))
        levels = np.stack([np.asarray(each.resize((size, size), Image.Resampling.BICUBIC)) for each in pictures])
        return levels.transpose(0, 3, 1, 2).astype(np.float32) / 255


@pytest.fixture(scope="session")
def program(tmp_path_factory: pytest.TempPathFactory) -> Path:
    if given := os.environ.get("PERCEPT_PROGRAM"):
        return Path(given).absolute()
    built = tmp_path_factory.mktemp("program") / "percept"
    subprocess.run(["go", "build", "-o", built, "./cmd/host"], cwd=Path(__file__).parents[3], check=True)
    return built


@pytest.fixture
def desk(program: Path, tmp_path: Path) -> Desk:
    random = np.random.default_rng(1)
    Image.fromarray(random.integers(0, 256, (5, 9), np.uint8)).save(tmp_path / "grey.png")
    Image.fromarray(random.integers(0, 256, (90, 70, 3), np.uint8)).save(tmp_path / "colour.png")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PERCEPT_")}
    environment |= {name: str(tmp_path) for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")}
    return Desk(program, tmp_path, environment | {"PERCEPT_PYTHON": sys.executable})
