"""Random ground that is awkward to cross, for an input spec to furnish."""

from collections.abc import Iterable, Iterator
from random import Random

Cell = tuple[int, int]


class RandomMap:
    """A map being built, indexed by (x, y). It starts as scattered walls, a maze or switchbacks."""

    def __init__(self, random: Random, height: int, width: int, floor: str, wall: str) -> None:
        self.random, self.height, self.width, self.floor, self.wall = random, height, width, floor, wall
        self.glyphs = {(x, y): wall for y in range(height) for x in range(width)}
        random.choice((self._scatter, self._wind, self._wind, self._switch_back))()

    def rows(self) -> tuple[str, ...]:
        return tuple("".join(self.glyphs[x, y] for x in range(self.width)) for y in range(self.height))

    def edge(self) -> list[Cell]:
        return [(x, y) for x, y in self.glyphs if x in (0, self.width - 1) or y in (0, self.height - 1)]

    def put(self, glyphs: Iterable[str], among: Iterable[Cell] | None = None) -> None:
        """Put each glyph on a cell of its own: on floor while there is some, and then in place of a wall."""
        cells = [cell for cell in among or self.glyphs if self.glyphs[cell] in (self.floor, self.wall)]
        self.random.shuffle(cells)
        cells.sort(key=lambda cell: self.glyphs[cell] == self.wall)
        self.glyphs.update(zip(cells, glyphs, strict=False))

    def corridors(self) -> list[Cell]:
        """Return the floor cells with exactly two ways out, where a door is most likely to matter."""
        return [
            cell
            for cell, glyph in self.glyphs.items()
            if glyph == self.floor and sum(self.glyphs[other] != self.wall for other in self._around(cell)) == 2
        ]

    def wall_in(self, centre: Cell, thickness: int) -> None:
        """Surround a cell with walls, so that breaks must be saved for it."""
        for x, y in self.glyphs:
            if 0 < abs(x - centre[0]) + abs(y - centre[1]) <= thickness:
                self.glyphs[x, y] = self.wall

    def _around(self, cell: Cell) -> Iterator[Cell]:
        x, y = cell
        return (other for other in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)) if other in self.glyphs)

    def _open_share(self, share: float) -> None:
        for cell in self.glyphs:
            if self.random.random() < share:
                self.glyphs[cell] = self.floor

    def _scatter(self) -> None:
        self._open_share(self.random.uniform(0.2, 0.95))

    def _wind(self) -> None:
        """Dig depth first from the top left, never into a cell that would join two corridors."""
        stack = [(0, 0)]
        while stack:
            cell = stack.pop()
            around = list(self._around(cell))
            if self.glyphs[cell] == self.wall and sum(self.glyphs[other] == self.floor for other in around) < 2:
                self.glyphs[cell] = self.floor
                stack += self.random.sample(around, len(around))
        self._open_share(self.random.choice((0, 0, 0.15)))

    def _switch_back(self) -> None:
        """Lay parallel corridors joined at alternate ends, which lead away from any goal half of the time."""
        upright, pitch = self.random.random() < 0.5, self.random.choice((2, 3))
        length = self.height if upright else self.width
        for x, y in self.glyphs:
            across, along = (x, y) if upright else (y, x)
            if across % pitch == 0 or along == (0 if across // pitch % 2 else length - 1):
                self.glyphs[x, y] = self.floor
        self._open_share(self.random.choice((0, 0.1)))
