"""Explaining shock waves: the room after each one."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridbreach.judge.problem import Case, Solution
from gridbreach.model.wording import place
from gridbreach.pictures.panel import Heat, Panel
from gridbreach.pictures.panels.areas import waves_panel
from gridbreach.pictures.wording import abridged
from gridbreach.search.waves import Waves

from .prose import line_width

_GAP = "    "
_MOST_LINES = 400
_FEWEST_FRAMES = 5


def wave_by_wave(case: Case, solution: Solution, spread: Waves) -> tuple[Panel, list[str]]:
    """Show the waves up to the one that reaches the target; the jumping stops there."""
    (target,), last = solution.targets, solution.answer
    numbers = np.where(spread.array <= last, spread.array, 0)
    whole = waves_panel(solution.grid, spread, target)
    panel = replace(
        whole,
        summary=f"Wave {last:,} is the first to reach the target at {place(target)}.",
        reached=numbers > 0,
        heat=Heat("wave", numbers, 1, last, spreads=True),
        notes=whole.notes[:last],
    )
    return panel, _frames(case, numbers, last)


def _frames(case: Case, numbers: NDArray[np.integer], last: int) -> list[str]:
    """Return the room in the judge's own glyphs, before and after each wave, side by side."""
    width = max(case.width, len(f"... {last:,} more"))
    across = (line_width() + len(_GAP)) // (width + len(_GAP))
    most = across * (_MOST_LINES // (case.height + 2))
    if most < min(last + 1, _FEWEST_FRAMES):
        return ["The room is too large to print after each wave; watch the waves with --out waves.gif."]
    glyphs = np.array([list(row) for row in case.rows])

    def frame(wave: int) -> list[str]:
        fallen = (numbers > 0) & (numbers <= wave) & (glyphs == "1")
        after = np.where(fallen, "0", np.where((glyphs == "#") & (wave == last), "X", glyphs))
        return [f"wave {wave}" if wave else "before", *map("".join, after.tolist())]

    frames = [
        [f"... {entry:,} more", *[""] * case.height] if isinstance(entry, int) else frame(*entry)
        for entry in abridged([(wave,) for wave in range(last + 1)], most)
    ]
    lines = []
    for first in range(0, len(frames), across):
        rows = zip(*frames[first : first + across], strict=True)
        lines += ["", *(_GAP.join(part.ljust(width) for part in row).rstrip() for row in rows)]
    return [*lines, ""]
