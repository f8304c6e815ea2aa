"""Checks, by the rulebook, a walk that was put together from fields."""

from cython import cfunc, compiled
from cython import address, int as cint, uint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector, vector_of
    from ..interrupts import InterruptCheck, count_work
    from ..rules.operators import MOVE, NO_ACTION
    from ..rules.path import RawPath, extend_path, replay_cells
    from ..rules.transitions import AT_REST, Move, Rulebook, restarted, stance


def played_walk(rulebook: Rulebook, cells: list[int], goals: set[int]) -> RawPath | None:
    """Play a walk up to its first goal, by the cheapest move to each cell. Return None if the rules forbid that."""
    game: Rulebook = restarted(rulebook)
    path: IntVector = vector_of(cells[:1])
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    game.begin(cells[0])
    move: Move = Move(MOVE, cells[0], AT_REST, 0, 0)
    for index in range(1, len(cells) + 1):
        if move.cell in goals and game.may_end_at(move.cell):
            return replay_cells(restarted(rulebook), path, True)
        count_work(address(interrupts), 1 + game.world.size // 16)
        if index < len(cells):
            move = cheapest_move(game, stance(move.cell, move.arrival), cells[index])
            if move.action == NO_ACTION:
                break
            game.perform(move)
            extend_path(path, move.way, move.cell)
    return None


@cfunc
def cheapest_move(game: Rulebook, at: uint, end: cint) -> Move:
    best: Move = Move(NO_ACTION, end, AT_REST, 0, INFINITY)
    for index in range(game.successors(at)):
        if game.moves[index].cell == end and game.moves[index].cost < best.cost:
            best = game.moves[index]
    return best
