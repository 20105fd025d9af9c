"""torchvision's and timm's models under the options of Percept's baseline backbones."""

import timm
import torchvision.models as tv
from torch import nn

from caffenet import CaffeNet

FULL_WIDTH = 64


def published(name: str, size: int = 224, classes: int = 10) -> nn.Module:
    if name == "caffenet":
        return CaffeNet(FULL_WIDTH, classes)
    if name.startswith("mambaout"):
        return timm.create_model(name, num_classes=classes)
    return tv.get_model(name, num_classes=classes, **({"image_size": size} if name.startswith("vit") else {}))


def scaled(name: str, size: int, width: int, blocks: int, classes: int = 10) -> nn.Module:
    """CaffeNet or one of the paper's seven baselines, with fewer channels and blocks."""

    def channels(*counts: int) -> list[int]:
        return [count * width // FULL_WIDTH for count in counts]

    def depths(*counts: int) -> list[int]:
        return [min(count, blocks or count) for count in counts]

    match name:
        case "caffenet":
            return CaffeNet(width, classes)
        case "vgg16":
            return vgg(channels(64, 128, 256, 512, 512), depths(2, 2, 3, 3, 3), channels(4096)[0], classes)
        case "resnet18":
            return resnet(tv.resnet.BasicBlock, width, depths(2, 2, 2, 2), classes)
        case "resnet101":
            return resnet(tv.resnet.Bottleneck, width, depths(3, 4, 23, 3), classes)
        case "vit_l_16":
            return tv.VisionTransformer(size, 16, *depths(24), 16, *channels(1024, 4096), num_classes=classes)
        case "swin_b":
            stages = *channels(128), depths(2, 2, 18, 2), [4, 8, 16, 32]
            return tv.SwinTransformer([4, 4], *stages, [7, 7], stochastic_depth_prob=0.5, num_classes=classes)
        case "convnext_base":
            widths = channels(128, 256, 512, 1024)
            settings = map(tv.convnext.CNBlockConfig, widths, [*widths[1:], None], depths(3, 3, 27, 3))
            return tv.ConvNeXt(list(settings), stochastic_depth_prob=0.5, num_classes=classes)
        case "mambaout_base":
            return timm.create_model(
                name, num_classes=classes, depths=depths(3, 4, 27, 3), dims=channels(128, 256, 512, 768)
            )
    raise ValueError(f"{name} is not one of the paper's baselines")


def vgg(widths: list[int], depths: list[int], hidden: int, classes: int) -> nn.Module:
    layers = [layer for width, depth in zip(widths, depths, strict=True) for layer in [*[width] * depth, "M"]]
    model = tv.VGG(tv.vgg.make_layers(layers), init_weights=False)
    for index, sides in {0: (widths[-1] * 7 * 7, hidden), 3: (hidden, hidden), 6: (hidden, classes)}.items():
        model.classifier[index] = nn.Linear(*sides)
    return model


def resnet(block: type[nn.Module], width: int, depths: list[int], classes: int) -> nn.Module:
    """torchvision fixes the width, so each part is made again."""
    model = tv.ResNet(block, [1] * len(depths))
    model.inplanes, model.conv1, model.bn1 = width, nn.Conv2d(3, width, 7, 2, 3, bias=False), nn.BatchNorm2d(width)
    for stage, depth in enumerate(depths):
        setattr(model, f"layer{stage + 1}", model._make_layer(block, width << stage, depth, 2 if stage else 1))
    model.fc = nn.Linear(model.inplanes, classes)
    return model
