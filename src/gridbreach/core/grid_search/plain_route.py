"""The *plain* route, which uses only what the mover holds; and the proof that no event can improve on it."""

from cython import ccall, compiled
from cython import bint, double, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..domain.cell_codes import DOOR
    from ..domain.engines import DISTANT_EVENTS
    from ..domain.moves import BLOCKED, BOUND_MARGIN, MoveRules
    from ..rules.events import events_within
    from ..rules.open_ground import box_of, box_round, least_between
    from ..rules.operators import NO_ACTION
    from ..rules.path import RawPath, replay_as_found
    from ..rules.transitions import Rulebook
    from .relaxed_replay import replayed_path
    from .router import borrow_router, return_router
    from .unreachable import EARLY_CHECK


@ccall
def plain_path(
    rules: MoveRules, rulebook: Rulebook, start: cint, goals: list[int], max_cost: double
) -> tuple[RawPath | None, bool]:
    """Return the cheapest path by a search over cells, as the rulebook plays it, or None.

    No route that meets no event is better. Also tell whether `relaxed_replay` found it, since then no switch can help
    either. The rulebook must be fresh, and is used up.
    """
    paths = replayed_path(rules, rulebook, start, goals, max_cost)
    if paths is not None:
        return paths[0] if paths else None, True
    router = borrow_router()
    path: RawPath = None
    if router.cheapest(rules, start, goals, max_cost):
        path = replay_as_found(rulebook, router.path, router.cost)
    return_router(router, rules)
    return path, False


@ccall
def may_meet_event(
    rules: MoveRules, rulebook: Rulebook, start: cint, goals: list[int], max_cost: double, is_hasty: bint
) -> bint:
    """Tell whether some route of at most `max_cost` might enter an event cell. The start must not be on a door.

    Up to its first event a route has only what the mover holds, so a search over cells bounds that part. So a bomb in
    the rock is ruled out although it could free itself, and so is a key behind its own door. If `is_hasty`, the
    search only looks for small enclosures round the events.
    """
    if not DISTANT_EVENTS.accepts(rules.features):
        return True
    board, events = rules.board, events_within(rulebook, start, goals, max_cost)
    if not events:
        return False
    end, onward = box_round(board, goals), INFINITY
    cell: cint
    for cell in events:
        if board.codes[cell] == DOOR and rules.door_kind(cell) == BLOCKED:
            # A key in hand may be spent on this door, which the search takes for solid.
            if rulebook.entry(cell).action != NO_ACTION:
                return True
        else:
            onward = min(onward, least_between(rulebook, box_of(board, cell), end))
    if onward == INFINITY:
        return False
    router = borrow_router()
    if is_hasty:
        is_found = not router.unreachable.is_plainly_cut_off(rules, start, events)
    else:
        is_found = router.checked_cheapest(rules, start, events, max_cost * (1 + BOUND_MARGIN) - onward, EARLY_CHECK)
    return_router(router, rules)
    return is_found
