"""What was read, in counts, so that a misread map shows at once."""

from gridbreach.model.census import kind_counts
from gridbreach.model.grid import Grid


def tile_counts(grid: Grid) -> dict[str, int]:
    """Return how many cells hold each kind of tile, under the names that a legend file uses."""
    return {kind.__name__.lower(): count for kind, count in kind_counts(grid).items()}


def tiles_read(grid: Grid) -> str:
    """Return a line such as "5 × 1: 1 wall, 1 door, 1 key, 1 start, 1 goal"."""
    return f"{grid.width} × {grid.height}: {listed_counts(tile_counts(grid))}"


def listed_counts(counts: dict[str, int]) -> str:
    return ", ".join(
        f"{count:,} {kind}" if kind in ("floor", "solid", "loot") else counted(count, kind)
        for kind, count in counts.items()
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
