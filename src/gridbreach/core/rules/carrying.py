"""Where ice and forced links take a mover that has just made a step, before it can choose again."""

from bisect import bisect_left

from cython import cfunc, compiled
from cython import Py_ssize_t, bint, int as cint

if not compiled:
    from ..containers.memory import IntVector, vector_of
    from ..domain.geometry import NO_HEADING
    from .path import RawPath, extend_path, replay_cells
    from .transitions import AT_REST, FIRST_LINK, Rulebook, restarted, stance


def carried_paths(
    rulebook: Rulebook, start: cint, came_from: cint, goals: list[int], has_values: bint, wins_with: bint
) -> list[tuple[RawPath, bool]]:
    """Return each way that the mover can be carried, and whether it is then at rest; or none if it is at rest now.

    One that is not at rest has won on the way, and only goals that have values can be passed.
    """
    player, cells = restarted(rulebook), vector_of([start])
    found: list[tuple[RawPath, bool]] = []
    heading = rulebook.board.heading_to(came_from, start)
    if heading >= rulebook.headings():
        return found
    player.begin(start)
    move = player.step(came_from, heading)
    while move.arrival != AT_REST and player.is_carried_elsewhere(move.cell, move.arrival, NO_HEADING):
        at: Py_ssize_t = bisect_left(goals, move.cell)
        is_goal: bint = at < len(goals) and goals[at] == move.cell and player.may_end_at(move.cell)
        if is_goal or (wins_with and player.holds(player.tiles.wins_with)):
            found.append((told_as_carried(rulebook, cells), False))
            if not has_values:
                return found
        count = player.successors(stance(move.cell, move.arrival))
        if player.moves[0].way >= FIRST_LINK:
            for choice in range(count):
                extend_path(cells, player.moves[choice].way, player.moves[choice].cell)
                found.append((told_as_carried(rulebook, cells), True))
                cells.size -= 2
            return found
        move = player.moves[0]
        player.perform(move)
        cells.push(move.cell)
    return [*found, (told_as_carried(rulebook, cells), True)] if cells.size > 1 else found


@cfunc
def told_as_carried(rulebook: Rulebook, cells: IntVector) -> RawPath:
    """A replay begins at rest, so it needs leave to take a forced link at once."""
    player = restarted(rulebook)
    player.never_carries = True
    return replay_cells(player, cells, True)
