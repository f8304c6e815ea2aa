"""The start and goals of a question: those on the command line, or else the level's own."""

from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos, cell_of


def start_of(name: str, grid: Grid, given: Pos | None) -> Pos:
    if given:
        return _on_grid(name, grid, given, "start")
    if grid.start is None:
        raise _unmarked(name, "start", "@", "--from", "S")
    return grid.start


def goals_of(name: str, grid: Grid, given: tuple[Pos, ...], *, needed: bool = True) -> tuple[Pos, ...]:
    goals = tuple(_on_grid(name, grid, goal, "goal") for goal in given) or grid.goals
    if needed and not goals:
        raise _unmarked(name, "goal", "!", "--to", "G")
    return goals


def _on_grid(name: str, grid: Grid, pos: Pos, role: str) -> Pos:
    try:
        cell_of(grid._board, pos, role)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return pos


def _unmarked(name: str, role: str, glyph: str, flag: str, example: str) -> ValueError:
    return ValueError(
        f"{name}: the level has no {role}; mark one with {glyph}, pass {flag} X,Y, "
        f'or say in a legend which tile it is, as in "{example}" = "{role}"'
    )
