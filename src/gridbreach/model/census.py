"""What a grid holds, counted without looking at the map."""

from .encoding import CODES_OF_KIND
from .grid import Grid
from .tiles import Tile


def kind_counts(grid: Grid) -> dict[type[Tile], int]:
    """Return how many cells hold each class of tile that is on the grid."""
    counts = {kind: sum(map(grid._board.count, codes)) for kind, codes in CODES_OF_KIND.items()}
    return {kind: count for kind, count in counts.items() if count}


def named_tile_counts(grid: Grid) -> dict[Tile, int]:
    """Return how many cells hold each distinct key, door, switch, gate, and tile that has `needs`."""
    return {tile: grid._board.tally(tile_id) for tile_id, tile in grid._tiles().by_id.items()}
