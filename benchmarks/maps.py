"""Seeded maps, as arrays that are True where a cell is open, and the queries asked on them."""

import random
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import gridbreach as gb

Mask = NDArray[np.bool_]
Point = tuple[int, int]


def open_map(width: int, height: int, seed: int) -> Mask:
    return np.ones((height, width), np.bool_)


def scattered(width: int, height: int, seed: int, walls: float = 0.25) -> Mask:
    return np.random.default_rng(seed).random((height, width), np.float32) >= walls


def maze(width: int, height: int, seed: int) -> Mask:
    """A perfect maze, dug depth first."""
    rng, mask = random.Random(seed), np.zeros((height, width), np.bool_)
    dug, trail = {(0, 0)}, [(0, 0)]
    while trail:
        x, y = trail[-1]
        mask[y, x] = True
        around = [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
        if ways := [(u, v) for u, v in around if 0 <= u < width and 0 <= v < height and (u, v) not in dug]:
            u, v = rng.choice(ways)
            mask[(y + v) // 2, (x + u) // 2] = True
            dug.add((u, v))
            trail.append((u, v))
        else:
            trail.pop()
    return mask


def wide_maze(width: int, height: int, seed: int, corridor: int) -> Mask:
    """The same with corridors so many cells wide, between walls of one cell."""
    columns, rows = width // (corridor + 1), height // (corridor + 1)
    narrow = maze(2 * columns, 2 * rows, seed)
    return narrow.repeat(np.tile([corridor, 1], rows), 0).repeat(np.tile([corridor, 1], columns), 1)


def rooms(width: int, height: int, seed: int, pitch: int = 25) -> Mask:
    """A room in each square of a lattice. Corridors join them as a maze does, with a few loops."""
    rng, mask = random.Random(seed), np.zeros((height, width), np.bool_)
    columns, rows = width // pitch, height // pitch
    centres = {}
    for row, column in np.ndindex(rows, columns):
        across, down = (rng.randint(pitch // 3, pitch - 3) for _ in range(2))
        left = column * pitch + rng.randint(1, pitch - across - 1)
        top = row * pitch + rng.randint(1, pitch - down - 1)
        mask[top : top + down, left : left + across] = True
        centres[column, row] = left + across // 2, top + down // 2
    links = maze(2 * columns, 2 * rows, seed)
    for (column, row), (x, y) in centres.items():
        for dx, dy in ((1, 0), (0, 1)):
            other = centres.get((column + dx, row + dy))
            if other and (links[2 * row + dy, 2 * column + dx] or rng.random() < 0.2):
                mask[y, min(x, other[0]) : max(x, other[0]) + 1] = True
                mask[min(y, other[1]) : max(y, other[1]) + 1, other[0]] = True
    return mask


def dungeon(seed: int) -> Mask:
    return rooms(80, 50, seed, pitch=12)


LARGE: dict[str, Callable[[int, int, int], Mask]] = {
    "open": open_map,
    "25% walls": scattered,
    "maze": maze,
    "rooms": rooms,
}


# Those on which jumping gains the least, since every few cells an obstacle ends a run.
CRAMPED: dict[str, Callable[[int, int, int], Mask]] = {
    "1-wide maze": maze,
    "2-wide maze": partial(wide_maze, corridor=2),
    "40% walls": partial(scattered, walls=0.4),
}


def mainland(mask: Mask) -> NDArray[np.intp]:
    """Return the (x, y) of every cell of the largest connected area, in reading order."""
    labels, _ = ndimage.label(mask)
    return np.argwhere(labels == 1 + np.bincount(labels[mask] - 1).argmax())[:, ::-1]


def random_pairs(mask: Mask, count: int, seed: int) -> list[tuple[Point, Point]]:
    cells = mainland(mask)
    chosen = cells[np.random.default_rng(seed).integers(len(cells), size=(count, 2))].tolist()
    return [(tuple(start), tuple(goal)) for start, goal in chosen]


def corners(mask: Mask) -> tuple[Point, Point]:
    """Return the cells of the largest area that are nearest the top left and the bottom right."""
    cells = mainland(mask)
    return tuple(cells[cells.sum(1).argmin()].tolist()), tuple(cells[cells.sum(1).argmax()].tolist())


def breakable(mask: Mask) -> gb.Grid:
    return gb.Grid.from_array(mask, {True: gb.Floor(), False: gb.Wall()})
