"""Score a timm model on the silhouettes in PyTorch, and compare its answers with Percept's.

    python bench/silhouettes.py answer timm/resnet18.a1_in1k SILHOUETTES torch.csv
    percept evaluate --weights timm/resnet18.a1_in1k --data SILHOUETTES --gratings --predictions percept.csv
    python bench/silhouettes.py compare torch.csv percept.csv

It draws the gratings and maps the classes by itself, after Fan and Zeng (2023), and shares no code with Percept.
"""

import argparse
import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import timm
import torch
from torch import Tensor
from torchvision.io import ImageReadMode, decode_image

# ImageNet's classes in each category, from zero (Geirhos et al. 2019).
MEMBERS = {
    "airplane": "404",
    "bear": "294-297",
    "bicycle": "444 671",
    "bird": "8 10-16 18-20 22-24 80-83 87-96 98-100 127-133 135-145",
    "boat": "472 554 625 814 914",
    "bottle": "440 720 737 898 899 901 907",
    "car": "436 511 817",
    "cat": "281-286",
    "chair": "423 559 765 857",
    "clock": "409 530 892",
    "dog": "152-191 193-203 205-226 228-241 243-250 252-257 259 261-263 265-268",
    "elephant": "385 386",
    "keyboard": "508 878",
    "knife": "499",
    "oven": "766",
    "truck": "555 569 656 675 717 734 864 867",
}
DIRECTIONS = {"hor": (1, 0), "ver": (0, 1), "ul": (-1, 1), "ur": (1, 1)}
INTERVALS = range(4, 16, 2)


def members(category: str) -> list[int]:
    spans = (span.split("-") for span in MEMBERS[category].split())
    return [number for span in spans for number in range(int(span[0]), int(span[-1]) + 1)]


def stimuli(image: Tensor) -> Iterator[tuple[str, Tensor]]:
    yield "clean", image
    rows, columns = torch.meshgrid(torch.arange(image.shape[1]), torch.arange(image.shape[2]), indexing="ij")
    figure = image.mean(0) < 0.5
    for interval in INTERVALS:
        for direction, (a, b) in DIRECTIONS.items():
            phase = (a * rows + b * columns) % interval
            lines = torch.where(figure, phase == 0, phase == interval // 2)
            yield f"ag_i{interval}_{direction}", lines.float().expand_as(image)


@torch.inference_mode()
def answer(name: str, folder: Path, out: Path) -> None:
    model = timm.create_model(f"hf-hub:{name}", pretrained=True).eval().to(memory_format=torch.channels_last)
    mean, deviation = (torch.tensor(model.pretrained_cfg[key]).view(3, 1, 1) for key in ("mean", "std"))
    with out.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["picture", "condition", "answer", "probability", "margin"])
        for path in sorted(folder.glob("*/*.png")):
            for condition, image in stimuli(decode_image(str(path), ImageReadMode.RGB) / 255):
                softmax = model(((1 - image - mean) / deviation)[None])[0].double().softmax(0)
                means = torch.stack([softmax[members(category)].mean() for category in MEMBERS])
                (first, second), (best, _) = (each.tolist() for each in (means / means.sum()).topk(2))
                picture = path.relative_to(folder).as_posix()
                table.writerow([picture, condition, list(MEMBERS)[best], f"{first:.7f}", f"{first - second:.7f}"])


def compare(reference: Path, predictions: Path) -> bool:
    with reference.open() as theirs, predictions.open() as ours:
        wanted = {(row["picture"], row["condition"]): row for row in csv.DictReader(theirs)}
        got = {(row["picture"], row["condition"]): row for row in csv.DictReader(ours) if row["offset"] in ("", "0")}
    if wanted.keys() != got.keys() or not wanted:
        sys.exit(f"the files have different stimuli: {len(wanted)} and {len(got)}")
    differing = [key for key in wanted if wanted[key]["answer"] != got[key]["answer"]]
    for key in differing:
        print(*key, "is", got[key]["answer"], "and not", wanted[key]["answer"], "which led by", wanted[key]["margin"])
    for title, clean in ("clean", True), ("gratings", False):
        keys = [key for key in wanted if (key[1] == "clean") == clean]
        same = sum(key not in differing for key in keys)
        right = sum(wanted[key]["answer"] == Path(key[0]).parent.name for key in keys)
        gap = max(abs(float(wanted[key]["probability"]) - float(got[key]["answer_probability"])) for key in keys)
        print(
            f"{title}: {same} of {len(keys)} answers agree, probabilities within {gap:.1e}; PyTorch has {right} right"
        )
    return not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    for command, names in ("answer", ["model", "folder", "out"]), ("compare", ["reference", "predictions"]):
        subparser = commands.add_parser(command)
        for name in names:
            subparser.add_argument(name, type=str if name == "model" else Path)
    args = parser.parse_args()
    if args.command == "answer":
        answer(args.model, args.folder, args.out)
    elif not compare(args.reference, args.predictions):
        sys.exit(1)


if __name__ == "__main__":
    main()
