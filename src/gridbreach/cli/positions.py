"""Positions as users write them: X,Y on the grid, or MAP:X,Y as that map's editor shows it."""

from typing import NamedTuple

from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos, cell_of


class Position(NamedTuple):
    map: str | None
    x: int
    y: int

    @classmethod
    def parse(cls, text: str) -> "Position":
        # A map's name may hold a colon of its own.
        name, colon, numbers = text.strip().rpartition(":")
        try:
            x, y = map(int, numbers.removeprefix("(").removesuffix(")").split(","))
        except ValueError:
            raise ValueError(f"{text!r} is not a position; write X,Y from 0, as in 3,0, or MAP:X,Y") from None
        return cls(name if colon else None, x, y)

    def __str__(self) -> str:
        return f"{'' if self.map is None else f'{self.map}:'}{self.x},{self.y}"

    def on(self, grid: Grid, role: str) -> Pos:
        if self.map is not None:
            return grid.at(self.map, self.x, self.y)
        try:
            cell_of(grid._board, (self.x, self.y), role)
        except ValueError as error:
            if not grid._atlas.names_maps:
                raise
            example = f"{grid.maps[0] if len(grid.maps) == 1 else 'MAP'}:{self.x},{self.y}"
            raise ValueError(f"{error}; for the editor's coordinates, write {example}") from None
        return Pos(self.x, self.y)


def position_of(grid: Grid, pos: Pos) -> Position:
    found = grid._atlas.where(pos) if grid._atlas.names_maps else None
    return Position(*found) if found else Position(None, *pos)
