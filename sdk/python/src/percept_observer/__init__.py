"""Serve a PyTorch module or a plain function to Percept.

    serve(Observer(model, size=224, mean=IMAGENET_MEAN, deviation=IMAGENET_DEVIATION))

`percept evaluate --observer script.py --data FOLDER` then scores it.
"""

from ._observer import IMAGENET_DEVIATION, IMAGENET_MEAN, BadInput, Observer, Pictures
from ._serve import serve

__all__ = ["IMAGENET_DEVIATION", "IMAGENET_MEAN", "BadInput", "Observer", "Pictures", "serve"]
