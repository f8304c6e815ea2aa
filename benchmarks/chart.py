"""Draws the ratios as an SVG bar chart, on a logarithmic scale."""

from collections.abc import Sequence
from html import escape
from math import ceil, log10

from .measure import Row

LEFT, WIDTH, LINE = 400, 420, 24


def chart(rows: Sequence[Row]) -> str:
    decades = ceil(log10(max(row.ratio for row in rows)))
    bottom = 44 + LINE * len(rows)

    def x_of(ratio: float) -> float:
        return round(LEFT + WIDTH * log10(max(ratio, 1)) / decades, 1)

    parts = [
        '<text x="10" y="22" font-weight="bold">Times faster than the fastest peer (a black mark is the target)</text>'
    ]
    for decade in range(decades + 1):
        x = x_of(10**decade)
        parts.append(f'<path d="M{x} 38V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle" fill="#555">{10**decade:,}×</text>')
    for index, row in enumerate(rows):
        y, end = 42 + LINE * index, x_of(row.ratio)
        colour = "#0072b2" if row.is_met else "#e69f00"
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{escape(row.workload.replace("`", ""))}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{end - LEFT:.1f}" height="17" fill="{colour}"/>',
            f'<path d="M{x_of(row.target)} {y - 2}v21" stroke="black" stroke-width="2"/>',
            f'<text x="{max(end, x_of(row.target)) + 6}" y="{y + 13}">{row.ratio:,.{int(row.ratio < 20)}f}×</text>',
        ]
    size = f'width="{LEFT + WIDTH + 70}" height="{bottom + 26}"'
    frame = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([frame, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
