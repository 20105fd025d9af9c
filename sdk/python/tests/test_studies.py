"""Observers in studies of brain data, all of which is simulated here."""

import numpy as np
from conftest import Desk
from PIL import Image

POOLING = """
def load(side: int = 2) -> Observer:
    def respond(x):
        return {"pooled": x.reshape(len(x), 3, side, 8 // side, side, -1).mean((3, 5))}
    return Observer(respond, size=8)

serve(load)
"""


def test_a_study_decodes_an_observers_features(desk: Desk) -> None:
    desk.script(POOLING)
    levels = np.random.default_rng(2).integers(0, 256, (30, 4, 4, 3), np.uint8)
    (desk.folder / "pictures").mkdir()
    for number, each in enumerate(levels):
        Image.fromarray(each.repeat(2, 0).repeat(2, 1)).save(desk.folder / f"pictures/p{number}.png")
    # Each voxel reads one level, so the features can be decoded only if they belong to their pictures.
    np.save(desk.folder / "brain.npy", levels.reshape(30, -1).astype(float))
    desk.write("names.txt", "\n".join(f"p{number}" for number in range(30)))
    desk.write(
        "study.yaml",
        """
        kind: decoding
        network: {observer: {path: model.py, options: {side: 4}}}
        layers: [pooled]
        training: {brain: "brain.npy,labels=names.txt", images: pictures}
        decoder: {options: {alpha: 0.001, voxels: 1}}
        cross_validation: {folds: 3}
        """,
    )
    first = desk.ask("run study.yaml --out study")["scores"][0]
    assert first["value"]["mean"] > 0.99, first
    assert "normalises its own input" in desk.fail("check study.yaml --set network.mean=0.5", 2)


def test_an_observer_is_scanned_but_not_inverted(desk: Desk) -> None:
    desk.script(POOLING)
    desk.write(
        "scan.yaml",
        """
        kind: reconstruction
        simulation:
          network: {observer: {path: model.py}}
          areas: [pooled]
          stimuli: [abuttingLine005]
          size: 32
          voxels: 12
          training: 12
          scenes: 2
          repeats: 2
        network: {weights: random, backbone: {name: vgg11, options: {size: 32, width: 8}}}
        layers: [features.5]
        generators: {icnn: {options: {iterations: 1}}}
        """,
    )
    assert desk.ask("run scan.yaml --out scan")["simulation"]["backbone"] == "observer/model"
    for arguments in "run scan.yaml --set network.observer.path=model.py", "reconstruct --observer model.py":
        assert "no gradients" in desk.fail(arguments, 2)
