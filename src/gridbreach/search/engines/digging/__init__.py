"""Routes for a mover that digs freely and fetches keys.

The solver remembers every hole, so where any wall may be broken it meets more tunnels than it can list. These
searches add up a few distance fields instead, and let the rulebook play the result.

    plain_level   how switches, gates and links are taken for keys, doors and stairs
    Phases        what a route has picked up and opened so far
    Excavation    the question, and the best route found for it
    PhaseSearch   one field for each phase
    one_key       the best route with one key, and why it is the best
    rerouting     good routes with more keys, or with diagonals
    split_prices  a lower bound that often proves one of those the best

An answer is given only when a route that the rulebook has played meets a lower bound, or the bound shows that there is
none. Otherwise the solver decides, with that route as the one to beat, on a board without the walls that no better
route breaks. With diagonals there is no lower bound, so it always does.

The bounds need only that the fields allow every real move. They ignore the limit on breaks, or count every bomb as in
hand, which can only lower them.
"""

from contextlib import suppress
from math import inf

from gridbreach.core import ENGINES, MemoryBudget, OutOfStates

from ..door_analysis import DoorAnalysis
from ..quest import Quest
from .excavation import WHOLE, Excavation
from .one_key import settle_one_key
from .plain_level import stairs_of
from .rerouting import find_good_route
from .split_prices import narrowed_board

__all__ = ["MANY_WALLS", "Excavation", "settle", "states_worth_trying", "suits_digging"]

# With fewer breaks or walls than these, or a smaller share of walls, the solver has few tunnels to try.
_FEWEST_BREAKS, _FEWEST_WALLS, _LEAST_WALL_SHARE = 4, 12, 0.01
# Among so many walls, even one break is too much choice for it.
MANY_WALLS = 4096
# Past this, a sum of whole costs could be taken to tie with another.
_DEAREST_ROUTE = 2.0**40
# A label takes about a third of the memory of one of `max_states`.
_LABELS_A_STATE = 3
_STATES_A_GAIN, _FEW_GAINS = 500, 5


def suits_digging(doors: DoorAnalysis, quest: Quest, features: int) -> bool:
    board, walls = doors.board, doors.board.walls()
    return (
        min(doors.mover.breaks, quest.most_breaks) >= (_FEWEST_BREAKS if walls < MANY_WALLS else 1)
        and walls >= max(_FEWEST_WALLS, _LEAST_WALL_SHARE * board.width * board.height)
        and doors.tiles.table.cheapest >= 1
        and stairs_of(doors) is not None
        and ENGINES["digging"].accepts(features)
    )


def states_worth_trying(dig: Excavation) -> int:
    """Return how many states the solver should get first, or 0.

    The phases double with each key, whether or not it is needed. The solver skips the keys that are not.
    """
    gains, needs_no_key = dig.phases.most_gains, dig.bound[0] < inf
    return _STATES_A_GAIN * gains**2 if gains > (1 if needs_no_key else _FEW_GAINS) else 0


def settle(dig: Excavation, max_states: float) -> bool:
    """Look for routes, and tell whether `dig.best` is the answer: the best of all, or None if there is none."""
    if max(dig.steps.dearest_step, dig.dearest_entry) * dig.board.width * dig.board.height > _DEAREST_ROUTE:
        return False
    dig.work = MemoryBudget(_LABELS_A_STATE * max_states)
    with suppress(OutOfStates):
        # Counting breaks takes many labels, so first see whether they suffice anyway.
        if _settle(dig):
            return True
        if dig.must_count_breaks():
            dig.count_breaks()
            return _settle(dig)
    return False


def _settle(dig: Excavation) -> bool:
    if dig.phases.most_gains <= 1 and settle_one_key(dig):
        return True
    if not dig.must_count_breaks():
        find_good_route(dig)
    if dig.must_count_breaks():
        return False
    if not dig.doors.mover.diagonal:
        if (board := narrowed_board(dig)) is None:
            return True
        # The bound knows of no detour for a bomb, or for a mechanic.
        dig.narrowed = dig.narrowed if dig.doors.bombs or dig.has_mechanics else board
    if dig.phases.most_gains <= _FEW_GAINS:
        find_good_route(dig, WHOLE // 2)
    return False
