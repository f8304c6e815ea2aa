"""A level together with what is asked about it."""

from collections.abc import Iterable
from dataclasses import dataclass

from gridbreach.core import Solver
from gridbreach.model.grid import Grid, checked_grid
from gridbreach.model.mover import Mover, checked_mover
from gridbreach.model.position import Places, PosLike
from gridbreach.model.tiles import key_name
from gridbreach.search.arguments import goal_cells, start_cell, state_limit
from gridbreach.search.engines.door_analysis import DoorAnalysis
from gridbreach.search.engines.translate import solver_for


@dataclass(frozen=True)
class Question:
    """The grid is the question's own copy; `start` and `goals` are cells."""

    grid: Grid
    start: int
    goals: list[int]
    mover: Mover
    require: tuple[str, ...]
    max_states: int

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
) -> Question:
    if isinstance(require, str):
        raise TypeError(f"require must be a list of key names, not a str; write require=[{require!r}]")
    grid, mover, names = (checked_grid(grid).copy(), checked_mover(mover), tuple(dict.fromkeys(map(key_name, require))))
    return Question(grid, start_cell(grid, start, mover), goal_cells(grid, goal), mover, names, state_limit(max_states))
