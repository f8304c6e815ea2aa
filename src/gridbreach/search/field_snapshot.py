"""What a field was asked, and its own copy of the grid: all of it, or the part in range."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from typing import Any
from weakref import ref

from gridbreach.core import Board, FieldFollower, Rulebook, board_in_range, copy_cells, window_of
from gridbreach.model.blocks import make_obstacles_solid
from gridbreach.model.definitions import Definitions
from gridbreach.model.encoding import GOAL_IF, SOLID
from gridbreach.model.grid import Grid, grid_on
from gridbreach.model.mover import Mover
from gridbreach.model.position import Pos, as_pos

from .arguments import Goals, goal_cells, goal_values, goals_within
from .engines.field_dispatch import Follower, Repair, follower_for, open_goals
from .views import seen_by, snapshot_as_seen_by


class FieldSnapshot:
    """given: the goals as they were given, or None for the grid's own marks.
    goals: those, spread by `within`. Both are cells of the whole grid, which has this `size`.
    board: the copy. If it `is_window`, it has only the range, and `ends` are the goals as its cells.
    source: the grid's board, which had had so many `edits`; or None once the copy may no longer be edited.
    """

    __slots__ = (
        "board", "edits", "ends", "extra", "extra_by_pos", "given", "goals", "is_window", "max_cost", "may_be_whole",
        "mover", "size", "source", "tiles", "within",
    )  # fmt: skip

    def __init__(
        self, grid: Grid, mover: Mover, given: Goals | None, within: int | None, extra: Any, max_cost: float
    ) -> None:
        """`extra` must be a dict or an array that nobody else has."""
        self.mover, self.given, self.within, self.extra, self.max_cost = mover, given, within, extra, max_cost
        board = grid._board
        self.size, self.may_be_whole = (board.width, board.height), True
        self.is_window = max_cost < inf
        self.extra_by_pos: dict[Pos, float] | None = None
        self.ends = self.goals = given if given and within is None else self._goals_on(grid)
        self.source: ref[Board] | None = None
        if self.is_window:
            self._copy_range(grid)
        else:
            self.source, self.edits = ref(board), board.start_journal()
            self.board, self.tiles = snapshot_as_seen_by(grid, mover, extra)

    def _goals_on(self, grid: Grid) -> Goals:
        if self.within is None:
            return self.given or (goal_cells(grid, None), None)
        return goals_within(grid, self.given or goal_values(grid, None, None), self.within, self.mover)

    def _copy_range(self, grid: Grid) -> None:
        (cells, values), mover = self.goals, self.mover
        with seen_by(grid, mover, self.extra) as seen:
            self.tiles, whole = seen._tiles(), seen._board
            rules, most = self.tiles.move_rules(whole, mover), self.max_cost - min(values or [0])
            self.board = window = board_in_range(rules, self.tiles.rulebook(whole, mover, fixed=True), cells, most)
        make_obstacles_solid(window, self.tiles)
        self.ends = [window.cell_at(x - window.left, y - window.top) for x, y in map(whole.xy_of, cells)], values
        self.may_be_whole = rules.whole

    def follower(self, repair: Repair | None = None) -> tuple[Follower, bool]:
        cells, values = self.ends
        found = follower_for(self.board, self.tiles, self.mover, cells, values, repair, self.may_be_whole)
        if self.is_window and type(found[0]) is not FieldFollower:
            # Followers that ask for routes work only on a whole board.
            self.board, self.ends, self.is_window = self.whole_grid()._board, self.goals, False
            return follower_for(self.board, self.tiles, self.mover, self.goals[0], values, None, self.may_be_whole)
        return found

    def whole_grid(self) -> Grid:
        board = self.board
        if self.is_window:
            board = window_of(board, -board.left, -board.top, *self.size, SOLID)
        return grid_on(board, Definitions(self.tiles))

    def positions(self, cells: list[int]) -> tuple[Pos, ...]:
        """Take cells of the whole grid."""
        return tuple(Pos(x - 1, y - 1) for y, x in (divmod(cell, self.size[0] + 2) for cell in cells))

    def as_arguments(self, goals: Goals | None) -> dict[str, Any]:
        """Return some goals as `field` takes them."""
        if goals is None:
            return {}
        positions, values = self.positions(goals[0]), goals[1]
        if values is None:
            return {"goal": positions}
        return {"values": dict(zip(map(tuple, positions), values, strict=True))}

    def rulebook(self) -> Rulebook:
        return self.tiles.rulebook(self.board, self.mover, fixed=True)

    def updated(self, grid: Grid, old: Follower | None) -> tuple[FieldSnapshot, Repair | None]:
        """Return the snapshot of a grid as it is now, and any way to repair the old follower.

        Where the grid's journal allows, that is this snapshot, with the edits copied into it.
        """
        board = grid._board
        with grid._lock:
            edits, tiles = board.start_journal(), grid._definitions.now()
            edited = board.edited_since(self.edits) if self.source and self.source() is board else None
        if edited is None:
            return FieldSnapshot(grid, self.mover, self.given, self.within, self.extra, self.max_cost), None
        goals = self._goals_on(grid)
        is_alike = (goals is self.goals or goals == self.goals) and self.mover.size == 1
        open_before = self._open_goals()
        # Whatever interrupts the copying, the next update starts afresh.
        source, self.source = self.source, None
        with seen_by(grid, self.mover, self._extras_at(edited)) as seen:
            copy_cells(self.board, seen._board, edited)
        make_obstacles_solid(self.board, tiles)
        has_new_flags = (tiles.flags, tiles.plated) != (self.tiles.flags, self.tiles.plated)
        self.tiles, self.ends, self.goals, self.source, self.edits = tiles, goals, goals, source, edits
        if is_alike and type(old) is FieldFollower and open_before == self._open_goals():
            # If the repair fails, the old follower's memory is then free for the new search.
            spare = [old]
            return self, lambda rules: spare.pop().after_edits(rules, edited, has_new_flags)
        return self, None

    def _open_goals(self) -> list[int] | None:
        if not self.board.count(GOAL_IF):
            return None
        return open_goals(self.rulebook(), self.goals[0], None)[0]

    def _extras_at(self, cells: list[int]) -> Mapping[Any, float] | None:
        if self.extra is None:
            return None
        if not isinstance(self.extra, dict):
            return {(x, y): float(self.extra[y, x]) for x, y in self.positions(cells)}
        extras = self.extra_by_pos = self.extra_by_pos or {as_pos(pos): cost for pos, cost in self.extra.items()}
        return {pos: extras[pos] for pos in self.positions(cells) if pos in extras}
