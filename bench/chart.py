"""A bar chart as SVG, with its own background so that it reads on light and dark pages."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

WIDTH, LABEL_WIDTH, LONGEST_BAR, ROW_HEIGHT, TOP = 720, 190, 430, 28, 48


def bar_chart(title: str, bars: Sequence[tuple[str, float]], unit: str) -> str:
    """Bars whose label starts with "tetro" stand out."""
    height = TOP + ROW_HEIGHT * len(bars) + 12
    largest = max(value for _, value in bars)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" role="img"'
        ' font-family="sans-serif" font-size="14" fill="#1f2328">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#ffffff"/>',
        f'<text x="16" y="28" font-weight="bold">{escape(title)}</text>',
    ]
    for index, (label, value) in enumerate(sorted(bars, key=lambda bar: -bar[1])):
        top = TOP + ROW_HEIGHT * index
        length = max(round(value / largest * LONGEST_BAR), 1)
        colour = "#1f6feb" if label.startswith("tetro") else "#afb8c1"
        lines += [
            f'<text x="{LABEL_WIDTH - 10}" y="{top + 15}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{top}" width="{length}" height="20" fill="{colour}"/>',
            f'<text x="{LABEL_WIDTH + length + 8}" y="{top + 15}">{value:.2f} {unit}</text>',
        ]
    return "\n".join([*lines, "</svg>", ""])
