"""Proves that a win takes more single-use keys than there are, though each door could be opened alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, filterfalse
from typing import NamedTuple

from gridbreach.model.grid import Grid, named_tile_counts
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Door, Gate, Key, ground_of, needs_of
from gridbreach.model.wording import counted, things_at
from gridbreach.search.route import route

from .cells import IsReached, lying_in
from .conditions import conditional_edges

# Dearer than any walk, so that the cheapest win spends the fewest keys.
_COST_OF_A_KEY = 10**10


class Shortage(NamedTuple):
    """The door at which the keys run out, the cell before it, and such keys as no play gets to."""

    words: str
    door: Pos
    before: Pos
    spare: list[Pos]


def key_shortage(
    grid: Grid, start: Pos, goals: Sequence[Pos] | None, mover: Mover, limit: int, gets_to: IsReached | None = None
) -> Shortage | None:
    """Count all the keys, or only those that `gets_to` allows.

    With its doors free, a level has all the plays that it had, unless something else depends on their key.
    """
    supply, demand = Counter(dict(mover.keys)), Counter[str]()
    in_conditions = {*grid.wins_with, *(name for edge in conditional_edges(grid) for name in edge.needs)}
    for top, count in named_tile_counts(grid).items():
        tile = ground_of(top)
        in_conditions.update(needs_of(tile), tile.unless if isinstance(tile, Gate) else ())
        if isinstance(tile, Key):
            supply[tile.name] += count * tile.count
        elif isinstance(tile, Door) and tile.key and tile.consumes:
            demand[tile.key] += count * tile.count
    spare = defaultdict(list)
    for pos in filterfalse(gets_to, lying_in(grid, Key)) if gets_to else ():
        if isinstance(key := ground_of(grid[pos]), Key):
            supply[key.name] -= key.count
            spare[key.name].append(pos)
    for name in demand if mover.opens and collects(mover) else ():
        may_run_out = 0 < supply[name] < demand[name] and name not in in_conditions
        if may_run_out and (
            shortage := _shortage_of(name, supply[name], spare[name], grid, start, goals, mover, limit)
        ):
            return shortage
    return None


def _shortage_of(
    name: str,
    supply: int,
    spare: list[Pos],
    grid: Grid,
    start: Pos,
    goals: Sequence[Pos] | None,
    mover: Mover,
    limit: int,
) -> Shortage | None:
    free, prices = grid.copy(), {}
    for pos in grid.find(Door):
        if isinstance(door := grid[pos], Door) and door.key == name:
            prices[pos] = door.count * door.consumes
            free[pos] = replace(door, key=None, cost=prices[pos] * _COST_OF_A_KEY + 1)
    win = route(free, start, goals, mover=mover, max_states=limit)
    doors = [step.pos for step in (win.steps if win else ()) if step.action == "unlock" and step.cost > 1]
    doors = [pos for pos in doors if prices.get(pos)]
    spent = list(accumulate(prices[pos] for pos in doors))
    if not win or len(doors) < 2 or spent[-1] <= supply:
        return None
    are_single = all(price <= 1 for price in prices.values())
    wanted = f"{len(doors):,} {name!r} doors" if are_single else f"doors that take {spent[-1]:,} {name!r} keys"
    keys = f"only {counted(supply, f'{name!r} key')}"
    keys = f"{keys} can be had" if spare else f"there {'is' if supply == 1 else 'are'} {keys}"
    words = f"{wanted} must be opened, such as the {things_at(grid, doors)}, and {keys}"
    last = next(pos for pos, total in zip(doors, spent, strict=True) if total > supply)
    return Shortage(f"{'at least ' * are_single}{words}", last, win.cells[win.cells.index(last) - 1], spare)
