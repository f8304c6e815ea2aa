"""Checks, by the rulebook, a walk that was put together from fields."""

from cython import compiled
from cython import address

if not compiled:
    from ..containers.memory import IntVector
    from ..interrupts import InterruptCheck, count_work
    from ..rules.operators import NO_ACTION
    from ..rules.path import RawPath, replay_cells
    from ..rules.transitions import Rulebook, restarted


def played_walk(rulebook: Rulebook, cells: list[int], goals: set[int]) -> RawPath | None:
    """Play a walk up to its first goal. Return None if the rules forbid a step, or it meets no goal."""
    game: Rulebook = restarted(rulebook)
    path: IntVector = IntVector()
    interrupts: InterruptCheck = InterruptCheck(0, 0, 0)
    game.begin(cells[0])
    for cell in cells:
        if path.size:
            here = path.items[path.size - 1]
            move = game.step(here, game.board.heading_to(here, cell))
            if move.action == NO_ACTION:
                return None
            count_work(address(interrupts), 1 + game.world.size // 16)
            game.perform(move)
        path.push(cell)
        if cell in goals:
            return replay_cells(restarted(rulebook), path, True)
    return None
