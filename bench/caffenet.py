"""CaffeNet in PyTorch, with the keys of bdpy's ReferenceNet and a width."""

from torch import Tensor, nn

MEAN_RGB = (122.67891434, 116.66876762, 104.00698793)
FEATURES = "conv1 relu1 pool1 norm1 conv2 relu2 pool2 norm2 conv3 relu3 conv4 relu4 conv5 relu5 pool5"
LAYERS = {name: f"features.{i}" for i, name in enumerate(FEATURES.split())} | {
    name: f"classifier.{i}" for name, i in {"fc6": 1, "relu6": 2, "fc7": 4, "relu7": 5, "fc8": 6}.items()
}


class CaffeNet(nn.Module):
    """Takes red, green and blue from 0 to 255, less MEAN_RGB."""

    def __init__(self, width: int = 64, classes: int = 1000) -> None:
        super().__init__()
        first, outer, inner, hidden = (count * width // 64 for count in (96, 256, 384, 4096))

        def shrink() -> list[nn.Module]:
            return [nn.ReLU(), nn.MaxPool2d(3, 2), nn.LocalResponseNorm(5)]

        self.features = nn.Sequential(
            *(nn.Conv2d(3, first, 11, 4), *shrink()),
            *(nn.Conv2d(first, outer, 5, padding=2, groups=2), *shrink()),
            *(nn.Conv2d(outer, inner, 3, padding=1), nn.ReLU()),
            *(nn.Conv2d(inner, inner, 3, padding=1, groups=2), nn.ReLU()),
            *(nn.Conv2d(inner, outer, 3, padding=1, groups=2), nn.ReLU(), nn.MaxPool2d(3, 2)),
        )
        self.avgpool = nn.AdaptiveAvgPool2d(6)
        self.classifier = nn.Sequential(
            *(nn.Dropout(), nn.Linear(outer * 6 * 6, hidden), nn.ReLU()),
            *(nn.Dropout(), nn.Linear(hidden, hidden), nn.ReLU()),
            nn.Linear(hidden, classes),
        )

    def forward(self, rgb: Tensor) -> Tensor:
        return self.classifier(self.avgpool(self.features(rgb.flip(1))).flatten(1))

    def layers(self) -> list[tuple[str, nn.Module]]:
        return [(name, self.get_submodule(path)) for name, path in LAYERS.items()]
