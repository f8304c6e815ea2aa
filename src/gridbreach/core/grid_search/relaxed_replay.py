"""Routes past odd tiles that turn out not to matter.

With every mechanic as floor and no fences, faster kernels apply. So they do if a few ledges, doors and cells of other
costs are taken for the usual floor. That makes no route dearer, except by a *shortcut*: a link, or a cell that is
cheaper than it was taken for. So if the rulebook can play the best such route at the same cost, and every shortcut is
too far off the way or is walled in, that route is the best of all.
"""

from cython import cfunc, compiled
from cython import bint, const_int, declare, double, int as cint
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..containers.memory import IntVector
    from ..domain.board import Board
    from ..domain.box_scans import add_cells_with
    from ..domain.cell_codes import ANY_COST, DOOR, FLOOR, GATE, GOAL, SMALL_COST, START, floor_code, has_id
    from ..domain.engines import RELAXED_REPLAY
    from ..domain.features import DOOR_CORNERS, DOORS, FREE_FLOOR, LEDGES, MECHANICS, UNEVEN_COSTS
    from ..domain.moves import BOUND_MARGIN, MoveRules, rules_on
    from ..rules.open_ground import box_in_range, box_of, box_round, least_by_link
    from ..rules.path import RawPath, may_be_carried, replay_cells
    from ..rules.places import cell_in
    from ..rules.transitions import Rulebook, restarted
    from .router import Router, borrow_router, return_router, suits_even_kernel
    from .unreachable import FIRST_CHECK


# A route is taken to enter this many cells more than a straight line does.
USUAL_DETOUR = declare(const_int, 8)
# Up to this many links are each tested for being walled in.
FEW_LINKS = declare(const_int, 16)


@cfunc
def replayed_path(
    rules: MoveRules, rulebook: Rulebook, start: cint, goals: list[int], max_cost: double
) -> list[RawPath] | None:
    """Return the cheapest path with these rules' doors and breaks, or none, if the relaxation settles that; or None."""
    relaxed = relaxed_rules(rules, start, goals)
    if relaxed is None or not RELAXED_REPLAY.accepts(rules.features):
        return None
    router = borrow_router()
    has_links: bint = rules.board.linked and rules.size == 1
    paths = relaxed_path(router, rules, relaxed, rulebook, start, goals, max_cost, has_links)
    if paths is None and has_links and links_are_walled_in(router, rules, rulebook, start):
        paths = relaxed_path(router, rules, relaxed, rulebook, start, goals, max_cost, False)
    if paths is not None and (paths or max_cost < INFINITY):
        cheap = cheap_cells_within(relaxed, rulebook, start, goals, paths[0].cost if paths else max_cost)
        paths = None if cheap and not router.unreachable.is_plainly_cut_off(rules, start, cheap) else paths
    return_router(router, relaxed)
    return paths


@cfunc
def relaxed_rules(rules: MoveRules, start: cint, goals: list[int]) -> MoveRules | None:
    """Return the rules for a first search, or None if that would be no faster. The choice bears on time alone."""
    board, left_out = rules.board, rules.features & MECHANICS
    uneven = rules.features & (LEDGES | UNEVEN_COSTS | FREE_FLOOR | (DOORS | DOOR_CORNERS) * (rules.headings == 8))
    even_cost: double = board.cheapest
    if uneven and len(goals) == 1:
        usual: double = 1 if board.counts[FLOOR] > board.counts[floor_code(board.cheapest)] else board.cheapest
        even = cells_of_cost(board, usual)
        odd: double = board.open_cells() - even
        may_miss_all: bint = usual and odd * (board.manhattan(start, goals[0]) + USUAL_DETOUR) <= even
        if may_miss_all and suits_even_kernel(rules.features & ~(left_out | uneven), rules.breaks):
            left_out, even_cost = left_out | uneven, usual
    if not left_out or not goals:
        return None
    relaxed = rules_on(board, rules, rules.breaks, rules.size, rules.doors)
    relaxed.features, relaxed.rulebook, relaxed.even_cost = rules.features & ~left_out, None, even_cost
    return relaxed


@cfunc
def cells_of_cost(board: Board, cost: double) -> double:
    """Count the plain floor of this cost, if the census tells it; and the start and the goals."""
    code = floor_code(cost)
    is_known: bint = code != ANY_COST or board.any_costs.dearest == board.any_costs.cheapest
    return board.counts[code] * is_known + board.counts[START] + board.counts[GOAL]


@cfunc
def relaxed_path(
    router: Router,
    rules: MoveRules,
    relaxed: MoveRules,
    rulebook: Rulebook,
    start: cint,
    goals: list[int],
    max_cost: double,
    has_links: bint,
) -> list[RawPath] | None:
    """With links, the route must cost no more than walking to the nearest, and on from the nearest end of one."""
    origin, end = box_of(rules.board, start), box_round(rules.board, goals)
    # Looking for links no farther than this at first only saves time.
    near: double = (16 + 2 * rules.board.manhattan(start, goals[0])) * relaxed.even_cost
    ceiling = least_by_link(rulebook, origin, end, near) if has_links else INFINITY
    # `unreachable` is given the real links and fences, so if it stops the relaxed search there is no route at all.
    router.unreachable.watch(rules, rules.breaks, start, goals, FIRST_CHECK)
    is_found = router.search_cheapest(relaxed, start, goals, min(max_cost, ceiling))
    if not is_found and not router.unreachable.is_cut_off and near <= ceiling < max_cost:
        ceiling = least_by_link(rulebook, origin, end, INFINITY)
        is_found = router.search_cheapest(relaxed, start, goals, min(max_cost, ceiling))
    is_out_of_reach: bint = not is_found and (ceiling == INFINITY or ceiling > max_cost * (1 + BOUND_MARGIN))
    is_out_of_reach |= router.unreachable.is_cut_off
    router.unreachable.finish(is_out_of_reach and max_cost == INFINITY)
    # At the same cost, a route by a link might break fewer walls, or take fewer steps over free floor.
    if is_found and not ((router.breaks or rules.features & FREE_FLOOR) and rules.is_no_dearer(ceiling, router.cost)):
        path = replay_cells(restarted(rulebook), router.path, may_be_carried(rules.board))
        if path.is_legal and path.may_end and rules.is_no_dearer(path.cost, router.cost):
            return [path]
    return [] if is_out_of_reach else None


@cfunc
def links_are_walled_in(router: Router, rules: MoveRules, rulebook: Rulebook, start: cint) -> bint:
    links = rulebook.tiles.wiring.by_origin
    if links.count > FEW_LINKS:
        return False
    origins: list[int] = []
    for index in range(links.count):
        origins.append(cell_in(rules.board, links.link_at(index).origin))
    # The way to the first link takes none.
    unwired = rules_on(rules.board, rules, rules.breaks, rules.size, rules.doors)
    unwired.rulebook = None
    return router.unreachable.is_plainly_cut_off(unwired, start, origins)


@cfunc
def cheap_cells_within(
    relaxed: MoveRules, rulebook: Rulebook, start: cint, goals: list[int], most: double
) -> list[int]:
    """Return the cells that a route of at most this cost might enter for less than the search charged.

    Cut the loops out of such a route. Then it has one step at most for each cheap cell, and pays in full for the rest.
    """
    board, step = relaxed.board, relaxed.even_cost
    cheap: list[int] = []
    if step == board.cheapest and rulebook.tiles.cheapest >= 1:
        return cheap
    most *= 1 + BOUND_MARGIN
    # A big body may stop short of its goal.
    steps = most / step + 2 * (relaxed.size - 1)
    steps += board.counts[SMALL_COST] + board.counts[ANY_COST] + board.counts[DOOR] + board.counts[GATE]
    box, cells = box_in_range(rulebook, box_of(board, start), box_round(board, goals), most, steps), IntVector()
    for code in (SMALL_COST, ANY_COST, DOOR, GATE):
        add_cells_with(board, box, code, cells)
    for index in range(cells.size):
        cell = cells.items[index]
        has_rule: bint = has_id(board.codes[cell])
        if rulebook.tiles.rule_at(board, cell).cost < 1 if has_rule else board.cost_of(cell) < step:
            cheap.append(cell)
    return cheap
