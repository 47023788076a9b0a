"""Estimates the hot loops' cycles on Neoverse cores with llvm-mca, and prints them.

Usage: arm.py FLAG...    the flags that the project's sources compile with
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from loops import Function, count
from results import table

# Older versions know these names, but model a Cortex-A57 for them.
MCA = os.environ.get("LLVM_MCA", "llvm-mca-19")
CORES = ("neoverse-n1", "neoverse-v2")
COMPILERS = {"gcc": ["aarch64-linux-gnu-gcc"], "clang": ["clang", "--target=aarch64-linux-gnu"]}
BYTES_A_CELL = sum(len(f"{cell} ") for cell in range(1, 1001)) / 1000
BYTES_A_SIGNED_CELL = BYTES_A_CELL + 0.5
LANES, BLOCK_BYTES, ITERATIONS = 8, 64, 1000


@dataclass(frozen=True)
class Loop:
    name: str
    source: str
    function: str
    marker: str
    cells: Callable[[Sequence[str]], float]  # how many cells one iteration handles


def per(pattern: str, cells: float) -> Callable[[Sequence[str]], float]:
    """Counts `cells` for each instruction like `pattern`, which allows for any unrolling."""
    return lambda loop: count(pattern, loop) * cells


ISA = "src/lib/simd/isa.c"
LOOPS = (
    Loop("kernel", ISA, "walk_strips16", "^umax", per("^prfm", LANES)),
    Loop("kernel, 32 bits", ISA, "walk_strips32", "^umax", per("^prfm", LANES / 2)),
    Loop("kernel, 64 bits", ISA, "walk_strips64", "^fmax", per("^prfm", LANES / 4)),
    Loop("baseline's sums", "bench/baseline_sums.c", "baseline_sums", r"^smax .*\.8h",
         lambda loop: round(count("^smax ", loop) / 19) * LANES),
    Loop("grids into lanes", ISA, "interleave", "^zip", per("^umax", LANES)),
    Loop("kernel in lanes", ISA, "walk_lanes16", "^umax", per("^ldr q|^ld1", LANES / 4)),
    Loop("scanner", ISA, "scan_spaced", "^tbl", per("^prfm", BLOCK_BYTES / BYTES_A_CELL)),
    Loop("signed scanner: classing", ISA, "scan_signed", "^prfm",
         per("^prfm", BLOCK_BYTES / BYTES_A_SIGNED_CELL)),
    Loop("signed scanner: listing", ISA, "scan_signed", "^clz", per("^clz", 1)),
    Loop("signed scanner: converting", ISA, "scan_signed", "^rev64", per("^rev64", 2)),
    Loop("long scanner: converting", ISA, "scan_long", "^rev64", per("^rev64", 1)),
    Loop("baseline's digit loop", "bench/baseline.c", "main", "^sub .*#48$",
         lambda loop: count("^ldrs?b", loop) / BYTES_A_CELL),
)  # fmt: skip


@cache
def compile_to_assembly(compiler: str, source: str, flags: tuple[str, ...]) -> str:
    if source.startswith("src/"):
        gcc_flags = os.environ["ISA_GCC_FLAGS"].split() if compiler == "gcc" else []
        flags = (*flags, *gcc_flags, "-fPIC", "-fvisibility=hidden", "-DISA_neon")
    command = [*COMPILERS[compiler], *flags, "-O3", "-S", source, "-o", "-"]
    return subprocess.check_output(command, text=True)


def cycles(instructions: Sequence[str], core: str) -> float:
    command = [MCA, "-mtriple=aarch64", f"-mcpu={core}", f"-iterations={ITERATIONS}"]
    report = subprocess.check_output(command, input="\n".join(instructions) + "\n", text=True)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / ITERATIONS


def main() -> None:
    rows = []
    for loop in LOOPS:
        for compiler in COMPILERS if loop.source.startswith("src/") else ["gcc"]:
            assembly = compile_to_assembly(compiler, loop.source, tuple(sys.argv[1:]))
            instructions = Function(assembly, loop.function).hot_loop(loop.marker)
            figures = [len(instructions), *(cycles(instructions, core) for core in CORES)]
            per_cell = [f"{figure / loop.cells(instructions):.2f}" for figure in figures]
            rows.append([loop.name, compiler, str(count(r"\[sp\b", instructions)), *per_cell])
    heading = ["loop", "compiler", "stack accesses", "instructions a cell"]
    text = table([*heading, *(f"estimated cycles a cell, {core}" for core in CORES)], rows)
    print(f"Estimates from {MCA}, not measurements.\n\n{text}")


if __name__ == "__main__":
    main()
