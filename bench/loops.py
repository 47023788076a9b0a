"""Finds a hot loop in the AArch64 assembly that gcc or clang writes."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence

BRANCH = re.compile(r"(b|b\.?(eq|ne|cs|hs|cc|lo|mi|pl|hi|ls|ge|lt|gt|le)|[ct]bn?z)")


def count(pattern: str, instructions: Sequence[str]) -> int:
    return sum(bool(re.search(pattern, instruction)) for instruction in instructions)


class Function:
    def __init__(self, assembly: str, name: str) -> None:
        body = re.search(rf"^{name}(\.[\w.]+)?:.*?^\s*\.size", assembly, re.DOTALL | re.MULTILINE)
        if not body:
            raise SystemExit(f"the assembly has no function {name}")
        self.instructions: list[str] = []
        self.labels: dict[str, int] = {}
        for line in body[0].splitlines():
            text = " ".join(line.split("//")[0].split())
            if text.endswith(":"):
                self.labels[text[:-1]] = len(self.instructions)
            elif text and not text.startswith("."):
                self.instructions.append(text)

    def successors(self, index: int) -> list[int]:
        words = self.instructions[index].split()
        following = [] if words[0] in ("b", "br", "ret") else [index + 1]
        if BRANCH.fullmatch(words[0]) and words[-1] in self.labels:
            following.append(self.labels[words[-1]])
        return [after for after in following if after < len(self.instructions)]

    def shortest_cycle(self, start: int) -> list[str]:
        paths = deque([[start]])
        seen: set[int] = set()
        while paths:
            path = paths.popleft()
            for after in self.successors(path[-1]):
                if after == start:
                    return [self.instructions[index] for index in path]
                if after not in seen:
                    seen.add(after)
                    paths.append([*path, after])
        return []

    def hot_loop(self, marker: str) -> list[str]:
        """Picks the loop with the largest share of instructions like `marker`, and returns the
        shortest path round it."""
        starts = [i for i, text in enumerate(self.instructions) if re.search(marker, text)]
        cycles = [cycle for cycle in map(self.shortest_cycle, starts) if cycle]
        if not cycles:
            raise SystemExit(f"no loop has an instruction like {marker}")
        return max(cycles, key=lambda cycle: count(marker, cycle) / len(cycle))
