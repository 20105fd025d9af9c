"""Compiles CUDA sources with a real NVRTC, which needs no GPU.

usage: compile_kernels.py LIBNVRTC ARCHITECTURE FOLDER

Fails on any error or warning. Kernels that use local memory, as spilled registers do,
are listed but pass.
"""

import ctypes
import os
import re
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

KERNELS_PER_MODULE = 100
OPTIONS = [
    "--fmad=false",
    "--std=c++17",
    "--ptxas-options=--verbose",
    # NVRTC 12.1 calls a variable unused if it is read only in a returned brace list.
    "--diag-suppress=177",
]
USAGE = re.compile(
    r"Function properties for (\w+)\n.*?(\d+) bytes stack frame, (\d+) bytes spill stores"
    r".*\n.*Used (\d+) registers"
)


def regroup(folder: Path) -> list[str]:
    """Returns each kernel once, in large modules, since a module costs as much as ten kernels."""
    by_prelude: defaultdict[str, set[str]] = defaultdict(set)
    for path in folder.glob("*.cu"):
        prelude, *kernels = re.split(r'\n(?=extern "C" __global__)', path.read_text())
        by_prelude[prelude].update(kernels)
    return [
        "\n".join([prelude, *sorted(kernels)[first : first + KERNELS_PER_MODULE]])
        for prelude, kernels in by_prelude.items()
        for first in range(0, len(kernels), KERNELS_PER_MODULE)
    ]


def compile_module(library: Path, architecture: str, source: str) -> tuple[bool, str]:
    """Returns whether the source compiled cleanly, and the log."""
    # NVRTC looks for its built-ins by name, and finds them once they are loaded.
    for builtins in library.parent.glob("libnvrtc-builtins.so.*"):
        ctypes.CDLL(str(builtins))
    nvrtc = ctypes.CDLL(str(library))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    options = [o.encode() for o in [f"--gpu-architecture={architecture}", *OPTIONS]]
    statuses = [
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"kernels.cu", 0, None, None),
        nvrtc.nvrtcCompileProgram(program, len(options), (ctypes.c_char_p * len(options))(*options)),
        nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size)),
    ]
    log = ctypes.create_string_buffer(size.value + 1)
    statuses += [nvrtc.nvrtcGetProgramLog(program, log), nvrtc.nvrtcDestroyProgram(ctypes.byref(program))]
    return not any(statuses) and b"warning" not in log.value, log.value.decode()


def main(library: Path, architecture: str, folder: Path) -> int:
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(partial(compile_module, library, architecture), regroup(folder)))
    failures = [log for clean, log in results if not clean]
    kernels = {usage for _, log in results for usage in USAGE.findall(log)}
    for log in failures[:5]:
        print(re.sub(r"(?m)^ptxas( info| +\.).*\n", "", log))
    for name, stack, spilled, _ in sorted(kernels):
        if int(stack):
            print(f"{name}: {stack} bytes of local memory, {spilled} bytes spilled")
    registers = max((int(usage[3]) for usage in kernels), default=0)
    print(
        f"{library.name} {architecture}: {len(kernels)} kernels, at most {registers} registers;"
        f" {len(failures)} of {len(results)} modules failed"
    )
    return 1 if failures or not kernels else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])))
