"""Time a backbone in PyTorch and print one line of JSON. Needs torch; the baselines also torchvision and timm.

A training step is forward, loss, backward and an SGD update. ICPNet computes logits and
the edge map in both modes. The figure is that of the fastest timed step.
"""

import argparse
import json
import time
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

import caffenet
import icpnet

BASELINES = ["vgg16", "resnet18", "resnet101", "vit_l_16", "swin_b", "convnext_base", "mambaout_base", "mobilenet_v2"]

Forward = Callable[[Tensor], tuple[Tensor, Tensor | None]]


def build(args: argparse.Namespace) -> tuple[Forward, list[Tensor], Tensor]:
    """Return the forward function (images to logits and edge map or None), its parameters and a batch."""
    if args.backbone == "icpnet":
        net = icpnet.ICPNet(icpnet.paper_init, args.width, dropout=0.2 if args.mode == "train" else 0.0)
        images = torch.randn(args.batch, 1, args.size, args.size)
        net(images[:1])
        return net, list(net.params.values()), images
    import timm  # type: ignore
    import torchvision  # type: ignore

    make = timm.create_model if args.backbone == "mambaout_base" else torchvision.models.get_model
    options = {"image_size": args.size} if args.backbone == "vit_l_16" else {}
    model = (
        caffenet.CaffeNet(classes=10) if args.backbone == "caffenet" else make(args.backbone, num_classes=10, **options)
    )
    model.to(memory_format=torch.channels_last).train(args.mode == "train")
    images = torch.randn(args.batch, 3, args.size, args.size).to(memory_format=torch.channels_last)
    return lambda x: (model(x), None), list(model.parameters()), images


def parse(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backbone", choices=["icpnet", "caffenet", *BASELINES])
    parser.add_argument("--mode", choices=["train", "infer"], default="train")
    parser.add_argument("--batch", type=int, default=8)
    parser.add_argument("--size", type=int, default=224)
    parser.add_argument("--width", type=int, default=64, help="ICPNet's first stage")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--tf32", action="store_true")
    parser.add_argument("--bf16", action="store_true")
    parser.add_argument("--compile", action="store_true")
    parser.add_argument("--steps", type=int, default=3)
    return parser.parse_args(arguments)


def images_per_second(args: argparse.Namespace) -> float:
    torch.set_default_device(args.device)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = args.tf32
    forward, params, images = build(args)
    forward = torch.compile(forward) if args.compile else forward
    labels = torch.randint(10, (args.batch,))
    edges = (torch.rand(args.batch, 1, args.size, args.size) > 0.9).float()
    optimizer = torch.optim.SGD(params, lr=1e-4, momentum=0.9, weight_decay=1e-3)

    def timed_step() -> float:
        start = time.perf_counter()
        with torch.set_grad_enabled(args.mode == "train"):
            with torch.autocast(args.device, torch.bfloat16, enabled=args.bf16):
                logits, edge_map = forward(images)
            if args.mode == "train":
                loss = F.cross_entropy(logits.float(), labels)
                if edge_map is not None:
                    loss = loss + 0.01 * icpnet.edge_loss(edge_map.float(), edges)
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
        if args.device == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter() - start

    timed_step()
    return args.batch / min(timed_step() for _ in range(args.steps))


def main() -> None:
    args = parse()
    print(json.dumps({**vars(args), "torch": torch.__version__, "images_per_second": images_per_second(args)}))


if __name__ == "__main__":
    main()
