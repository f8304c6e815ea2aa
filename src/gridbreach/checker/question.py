"""A level together with what is asked about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.position import Places, PosLike, pos_of
from gridbreach.model.tiles import key_name
from gridbreach.search.arguments import goal_cells, start_cell
from gridbreach.search.engines.door_analysis import DoorAnalysis
from gridbreach.search.engines.translate import Solver, solver_for
from gridbreach.search.limits import seconds_of, state_limit


@dataclass(frozen=True)
class Question:
    """The grid is the question's own copy; `start` and `goals` are cells."""

    grid: Grid
    start: int
    goals: list[int]
    mover: Mover
    require: tuple[str, ...]
    max_states: int
    timeout: float | None = None

    def arguments(self) -> dict[str, Any]:
        """Return the arguments of `check` that ask this question."""
        start, *goals = (pos_of(self.grid._board, cell) for cell in (self.start, *self.goals))
        limits = {"max_states": self.max_states, "timeout": self.timeout}
        return {
            "grid": self.grid,
            "start": start,
            "goal": goals,
            "mover": self.mover,
            "require": self.require,
            **limits,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a pickle of format 1."""
        from gridbreach.model.pickles_v1 import position_of

        grid = state["grid"]
        start, *goals = (
            grid._board.cell_at(*position_of(cell, grid.width)) for cell in (state["start"], *state["goals"])
        )
        vars(self).update(state, start=start, goals=goals)

    def doors(self) -> DoorAnalysis:
        return DoorAnalysis(self.grid, self.mover, self.start)

    def solver(self, doors: DoorAnalysis) -> Solver:
        return solver_for(doors, self.start, self.goals, self.max_states, for_checking=True)


def question_of(
    grid: Grid,
    start: PosLike | None,
    goal: Places | None,
    mover: Mover | None,
    require: Iterable[str],
    max_states: int | None,
    timeout: float | None,
) -> Question:
    if isinstance(require, str):
        raise TypeError(f"require must be a list of key names, not a str; write require=[{require!r}]")
    grid, mover, names = (checked_grid(grid).copy(), checked_mover(mover), tuple(dict.fromkeys(map(key_name, require))))
    first, goals = start_cell(grid, start, mover), goal_cells(grid, goal)
    return Question(grid, first, goals, mover, names, state_limit(max_states), seconds_of(timeout))
