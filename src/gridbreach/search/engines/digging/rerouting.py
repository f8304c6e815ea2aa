"""Good routes for any number of keys, by local search. They can be played, and are not known to be the best."""

from math import inf

from gridbreach.core import copy_of, is_better_score
from gridbreach.model.encoding import FLOOR, HARD_WALL, WALL

from .excavation import UNBOUNDED, WHOLE, Excavation, Score, joined, spread_from, spur_to
from .phase_search import Leg, PhaseSearch, cells_of, legs_through


def find_good_route(dig: Excavation, share: int = WHOLE) -> None:
    """A lower share tempts the first route into tunnels that pay only once several legs are led through them."""
    # That route may pay twice for a wall, and so score worse than it plays.
    search = PhaseSearch(dig, dig.prices(share, bound=(2 * dig.bound[0], inf)), spurs=True)
    if (win := search.best_win()).label:
        # It is usually the best already, so have it in hand before time runs out.
        dig.play(search.cells_of(win))
        improve(dig, win.field.walls(win.label))


def improve(dig: Excavation, holes: set[int]) -> None:
    """Begin with the route through some holes, and reroute its legs, two at a time, for as long as that gains."""
    if frozenset(holes) in dig.tried:
        return
    dig.tried.add(frozenset(holes))
    legs = legs_through(dig, holes)
    score, turn, unchanged = _play(dig, legs), 0, 0
    while unchanged < len(legs) - 1 and score[0] < inf:
        turn, unchanged = turn % (len(legs) - 1), unchanged + 1
        if (holes_after := _rerouted(dig, legs, turn)) is not None:
            other_legs = legs_through(dig, holes_after)
            if is_better_score(other_score := _play(dig, other_legs), score):
                legs, score, unchanged = other_legs, other_score, 0
        turn += 1


def _holes_of(dig: Excavation, legs: list[Leg]) -> set[int]:
    return {cell for leg in legs for cell in leg.cells if dig.board.get(cell)[0] in (WALL, HARD_WALL)}


def _rerouted(dig: Excavation, legs: list[Leg], turn: int) -> set[int] | None:
    """Return the holes of a route in which two legs are the best Y, given all other holes; or None if no different."""
    there, back = legs[turn : turn + 2]
    others = _holes_of(dig, legs[:turn] + legs[turn + 2 :])
    prices = dig.prices(free=others, counts_breaks=False, bound=UNBOUNDED)
    exits = dig.phases.passage(there.phase).exits[back.phase]
    out = spread_from(dig.field(prices, there.phase), there.cells[:1])
    spur = spur_to(prices, exits, dig.spur_doors(there.phase))
    onward = spread_from(dig.field(prices, back.phase, backward=True), back.cells[-1:])
    routes = joined(prices, joined(prices, out, spur), onward)
    if not (label := routes.best()):
        return None
    holes = others | routes.walls(label)
    return None if holes == _holes_of(dig, legs) else holes


def _play(dig: Excavation, legs: list[Leg]) -> Score:
    if not legs:
        return inf, inf
    score = dig.play(cells_of(legs))
    if dig.doors.mover.diagonal and len(legs) > 1:
        score = min(score, dig.play(cells_of(_with_corners_cut(dig, legs))))
    return score


def _with_corners_cut(dig: Excavation, legs: list[Leg]) -> list[Leg]:
    """Reroute each leg in turn on the map as it then is, since a hole lets diagonals in and by."""
    board, legs = copy_of(dig.board), list(legs)
    for number, leg in enumerate(legs[1:], start=1):
        for hole in _holes_of(dig, [legs[number - 1]]):
            board.put(hole, FLOOR, 0)
        prices = dig.prices(free=_holes_of(dig, legs[number + 1 :]), steps=dig.steps_on(board), bound=UNBOUNDED)
        field = spread_from(dig.field(prices, leg.phase), leg.cells[:1])
        if label := field.best(leg.cells[-1:]):
            legs[number] = Leg(leg.phase, field.walks(label)[0][1])
    return legs
