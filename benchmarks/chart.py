"""Draws the ratios as an SVG bar chart, on a logarithmic scale."""

from collections.abc import Sequence
from html import escape
from math import ceil, log10

from .measure import Row, times

LEFT, WIDTH, LINE = 400, 420, 24


def chart(rows: Sequence[Row]) -> str:
    decades = max(ceil(log10(max(row.best.ratio for row in rows))), 1)
    bottom = 44 + LINE * len(rows)

    def x_of(ratio: float) -> float:
        return round(LEFT + WIDTH * log10(max(ratio, 1)) / decades, 1)

    title = "Times faster than the fastest peer: on the worst map (dark), and up to the best (light)"
    parts = [f'<text x="10" y="22" font-weight="bold">{title}</text>']
    for decade in range(decades + 1):
        x = x_of(10**decade)
        parts.append(f'<path d="M{x} 38V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle" fill="#555">{10**decade:,}×</text>')
    for index, row in enumerate(rows):
        y, worst, best = 42 + LINE * index, x_of(row.worst.ratio), x_of(row.best.ratio)
        label = " to ".join(dict.fromkeys([times(row.worst.ratio), times(row.best.ratio)]))
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{escape(row.workload.replace("`", ""))}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{best - LEFT:.1f}" height="17" fill="#a8d1e8"/>',
            f'<rect x="{LEFT}" y="{y}" width="{worst - LEFT:.1f}" height="17" fill="#0072b2"/>',
            f'<text x="{best + 6}" y="{y + 13}">{label}</text>',
        ]
    size = f'width="{LEFT + WIDTH + 130}" height="{bottom + 26}"'
    frame = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([frame, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
