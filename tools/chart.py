#!/usr/bin/env python3
"""Draws docs/speed.svg from the first table in docs/performance.md."""

from __future__ import annotations

import html
import itertools
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
LABEL_WIDTH, UNIT_WIDTH, ROW_HEIGHT, TOP = 190, 150, 22, 34


def ratios(page: str) -> list[tuple[str, float]]:
    """Each row's first and last cells."""
    lines = itertools.dropwhile(lambda line: not line.startswith("|"), page.splitlines())
    rows = [line.strip("|").split("|") for line in itertools.takewhile(bool, lines)]
    return [(row[0].strip(), float(row[-1])) for row in rows[2:]]


def chart(bars: list[tuple[str, float]]) -> str:
    width = LABEL_WIDTH + round(UNIT_WIDTH * max(ratio for _, ratio in bars)) + 50
    height = TOP + ROW_HEIGHT * len(bars) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="8" y="20" font-weight="bold">Speed over the fastest other engine</text>',
    ]
    for index, (name, ratio) in enumerate(sorted(bars, key=lambda bar: -bar[1])):
        y, length = TOP + ROW_HEIGHT * index, round(UNIT_WIDTH * ratio)
        parts.append(
            f'<text x="{LABEL_WIDTH - 8}" y="{y + 13}" text-anchor="end">{html.escape(name)}</text>'
            f'<rect x="{LABEL_WIDTH}" y="{y}" width="{length}" height="17" fill="#3b75c4"/>'
            f'<text x="{LABEL_WIDTH + length + 6}" y="{y + 13}">{ratio:.2f}x</text>'
        )
    level = f"M{LABEL_WIDTH + UNIT_WIDTH} {TOP - 4}V{height - 6}"
    parts.append(f'<path d="{level}" stroke="black" stroke-dasharray="3"/></svg>')
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    (DOCS / "speed.svg").write_text(chart(ratios(page)), encoding="utf-8")
