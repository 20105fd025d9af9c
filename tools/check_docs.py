#!/usr/bin/env python3
"""Checks the manual's links, and runs its commands as they are written in a fresh clone.

Each page is followed from top to bottom in one bash, starting at the clone's root:

    ```sh          commands, which must succeed; one that an earlier page ran is not run again
    ```yaml FILE   a file to save, as is ```python FILE
    ```diff FILE   a change to make; ```go FILE is code that the file must hold

A block that opens with "# Needs ..." is listed and not run. So is one that opens with "# Downloads ...", unless
PERCEPT_MNIST, PERCEPT_FASHION and PERCEPT_SHARED name copies to fill the cache with, and Hugging Face's cache has
ResNet-18. Nothing is fetched. Run it with a Python that has bench/requirements.txt and the observers' requirements.
"""

import argparse
import hashlib
import os
import re
import shutil
import site
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FENCED = re.compile(r"^```(\w*) ?([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
INSTALL = "go build -o ~/.local/bin/percept ./cmd/host"
# Any other command may set up the shell for the rest of its page.
RUN_ONCE = ("percept ", "paper ", "go ", "tools/", "python")


def output(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, text=True, stdout=subprocess.PIPE, check=True).stdout


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def faults(pages: list[Path]) -> Iterator[str]:
    """Broken links, in pages and in code, and commands that would escape being run."""
    links = []
    for page in pages:
        prose = FENCED.sub("", (ROOT / page).read_text())
        links += [(str(page), ROOT / page, link) for link in re.findall(r"\]\((?!http)([^)]+)\)", prose)]
        for command in re.findall(r"^    ((?:percept|go|python3?|pip|source) .*|tools/.*)", prose, re.MULTILINE):
            yield f"{page}: not in a block of sh: {command}"
    for line in output("git", "grep", "-oIE", r"docs/[a-z/-]+\.md(#[a-z0-9-]+)?").splitlines():
        source, link = line.split(":")
        links.append((source, ROOT / "README.md", link))
    for source, start, link in links:
        path, _, anchor = link.partition("#")
        target = start.parent / path if path else start
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{source}: broken link: {link}"


def fill_cache(cache: Path, hub: Path) -> bool:
    """Puts local copies where downloads would go, and says whether it had them all."""
    mnist, fashion, shared = (os.getenv(f"PERCEPT_{name}") for name in ("MNIST", "FASHION", "SHARED"))
    if not (mnist and fashion and shared):
        return False
    copies = {cache / "mnist" / file.name: file for file in Path(mnist).glob("*.gz")}
    copies |= {cache / "fashion-mnist" / file.name: file for file in Path(fashion).glob("*.gz")}
    for name in ("digit69_28x28.mat", "V1_mean_figure.mat"):
        file = Path(shared, "data/fmri", name)
        copies[cache / "files" / f"{hashlib.sha256(file.read_bytes()).hexdigest()}.mat"] = file
    for place, file in copies.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, place)
    return len(copies) == 10 and (hub / "models--timm--resnet18.a1_in1k").exists()


class Reader:
    """Someone with a clone, a home folder and a Python environment of their own, all under one folder."""

    def __init__(self, work: Path, also: str | None) -> None:
        self.clone, self.log, self.record, self.also = work / "clone", work / "log", work / "passed", also
        home, python = work / "home", work / "python"
        if not self.clone.exists():
            output("git", "clone", "--quiet", str(ROOT), str(self.clone))
            venv.create(python)
            (next(python.glob("lib/*/site-packages")) / "outer.pth").write_text("\n".join(site.getsitepackages()))
            self.record.touch()
        hub = Path(os.getenv("HF_HUB_CACHE", Path.home() / ".cache/huggingface/hub"))
        self.has_downloads = fill_cache(home / ".cache/percept/datasets", hub)
        of_go = ("GOCACHE", "GOMODCACHE", "GOENV")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("XDG_")},
            **dict(zip(of_go, output("go", "env", *of_go).splitlines())),
            "HOME": str(home),
            "PATH": f"{home}/.local/bin:{python}/bin:{os.environ['PATH']}",
            "HF_HUB_CACHE": str(hub),
            "HF_HUB_OFFLINE": "1",
            "GOPROXY": "off",
            "PIP_NO_INDEX": "1",
            "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this as "do not isolate"
        }
        self.failures = 0

    def follow(self, page: str, text: str) -> None:
        self.page, self.folder = page, self.clone
        self.passed = self.record.read_text().splitlines()
        pipe = subprocess.PIPE
        with subprocess.Popen("bash", cwd=self.clone, env=self.environment, stdin=pipe, stdout=pipe, text=True) as bash:
            for language, name, body in FENCED.findall(text):
                if language == "sh":
                    self.enter_all(bash, body)
                elif name:
                    self.edit(language, self.folder / name, body)

    def enter_all(self, bash: subprocess.Popen[str], block: str) -> None:
        lines = re.sub(r"\\\n *", "", block).splitlines()
        lacking = lines[0].startswith("# Needs") or (lines[0].startswith("# Downloads") and not self.has_downloads)
        for command in (line for line in lines if line and not line.startswith("#")):
            if lacking and not (self.also and re.search(self.also, lines[0])):
                self.tell("not run", command, lines[0][2:])
            elif command.startswith(RUN_ONCE) and f"{self.folder} {command}" in self.passed:
                self.tell("ran before", command)
            else:
                self.enter(bash, command)

    def enter(self, bash: subprocess.Popen[str], command: str) -> None:
        assert bash.stdin and bash.stdout
        with self.log.open("a") as log:
            print(f"\n{self.page} $ {command}", file=log)
        start = time.monotonic()
        print(f"{{ {command}\n}} </dev/null >>'{self.log}' 2>&1; echo $? \"$PWD\"", file=bash.stdin, flush=True)
        status, _, folder = bash.stdout.readline().rstrip("\n").partition(" ")
        if status == "0":
            with self.record.open("a") as record:
                print(self.folder, command, file=record)
        self.folder = Path(folder)
        self.tell("ran" if status == "0" else "FAILED", command, f"{time.monotonic() - start:.0f} s")

    def edit(self, language: str, file: Path, body: str) -> None:
        if language in ("yaml", "python"):
            file.write_text(body)
            return
        old = new = body
        if language == "diff":
            old, new = ("".join(line[1:] for line in body.splitlines(True) if line[0] != mark) for mark in "+-")
        text = file.read_text() if file.exists() else ""
        if text.count(old) == 1:
            file.write_text(text.replace(old, new))
        else:
            self.tell("FAILED", file.name, "does not hold the page's code once")

    def tell(self, outcome: str, command: str, remark: str = "") -> None:
        self.failures += outcome == "FAILED"
        print(outcome, self.page, command, remark, sep="\t", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, help="the pages to follow, from the root (default: all)")
    parser.add_argument("--links", action="store_true", help="check the links, and run nothing")
    parser.add_argument("--also", metavar="REGEX", help="also run the blocks whose opening comment matches")
    parser.add_argument("--work", type=Path, help="keep the clone and the log here, and go on from what has passed")
    arguments = parser.parse_args()
    pages = sorted(map(Path, output("git", "ls-files", "*.md").splitlines()), key=lambda page: len(page.parts))
    found = list(faults(pages))
    print(*found, f"{len(found)} faults in the links and blocks of {len(pages)} pages", sep="\n", flush=True)
    if arguments.links:
        return bool(found)
    reader = Reader((arguments.work or Path(tempfile.mkdtemp(prefix="percept-docs-"))).resolve(), arguments.also)
    reader.follow("installing", f"```sh\n{INSTALL}\n```")
    for page in arguments.pages or pages:
        reader.follow(str(page), (ROOT / page).read_text())
    print(f"{reader.failures} commands failed. Their output is in {reader.log}")
    return bool(found or reader.failures)


if __name__ == "__main__":
    sys.exit(main())
