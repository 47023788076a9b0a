"""A bar chart as SVG, with its own background so that it reads on light and dark pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

WIDTH, VALUE_WIDTH, CHARACTER_WIDTH, ROW_HEIGHT, TOP = 720, 100, 8, 28, 48


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    stands_out: bool


def draw_bar(bar: Bar, left: int, top: int, scale: float, unit: str) -> list[str]:
    length = max(round(bar.value * scale), 1)
    colour = "#1f6feb" if bar.stands_out else "#afb8c1"
    return [
        f'<text x="{left - 10}" y="{top + 15}" text-anchor="end">{escape(bar.label)}</text>',
        f'<rect x="{left}" y="{top}" width="{length}" height="20" fill="{colour}"/>',
        f'<text x="{left + length + 8}" y="{top + 15}">{bar.value:#.3g} {unit}</text>',
    ]


def bar_chart(title: str, bars: Sequence[Bar], unit: str) -> str:
    height = TOP + ROW_HEIGHT * len(bars) + 12
    left = 24 + CHARACTER_WIDTH * max(len(bar.label) for bar in bars)
    scale = (WIDTH - left - VALUE_WIDTH) / max(bar.value for bar in bars)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" role="img"'
        ' font-family="sans-serif" font-size="14" fill="#1f2328">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#ffffff"/>',
        f'<text x="16" y="28" font-weight="bold">{escape(title)}</text>',
    ]
    for index, bar in enumerate(bars):
        lines += draw_bar(bar, left, TOP + ROW_HEIGHT * index, scale, unit)
    return "\n".join([*lines, "</svg>", ""])
