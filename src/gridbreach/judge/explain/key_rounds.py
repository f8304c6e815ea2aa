"""Explaining what can be reached: the order in which keys open doors, and what is found behind them."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from gridbreach.judge.problem import Case, Solution
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Door, Goal, Key, Loot, Tile
from gridbreach.model.wording import counted, place
from gridbreach.pictures.panel import Event, Heat, Holdings, Panel
from gridbreach.pictures.wording import keys_named, tile_words
from gridbreach.search.explore import OUTSIDE, explore

from .prose import listing

_MOST_PLACES = 40
_DEEDS: dict[type[Tile], str] = {Door: "open", Key: "find", Loot: "take"}


def round_by_round(case: Case, solution: Solution, loot: str) -> tuple[Panel, list[str]]:
    """In each round, go wherever the earlier keys allow. `loot` is the problem's word for it."""
    grid = solution.grid
    rounds, new_keys, locked = _rounds(grid, set(case.keys))

    def thing(pos: Pos) -> str:
        words: dict[Tile, str] = {Loot(): f"a {loot}", Goal(): "an exit"}
        return words.get(grid[pos]) or tile_words(grid[pos])

    events = [
        Event(pos, f"{deed} {thing(pos)}", int(rounds[pos.y, pos.x]))
        for kind, deed in _DEEDS.items()
        for pos in grid.find(kind)
        if rounds[pos.y, pos.x]
    ]
    events.sort(key=lambda event: event.moment)
    details = []
    for number, group in groupby(events, key=lambda event: event.moment):
        keys = keys_named(new_keys[number - 1])
        details.append(f"Round {number}, {'with' if number == 1 else 'now also with'} {keys}:")
        details += _deeds(grid, (event.pos for event in group), loot)

    last = len(new_keys)
    missed = [pos for pos in solution.targets or grid.find(Loot) if not rounds[pos.y, pos.x]]
    events += (Event(pos, f"{thing(pos)} stays locked", last, "blocked") for pos in locked)
    events += (Event(pos, f"{thing(pos)} is out of reach", last, "wanted") for pos in missed)
    summary = f"From {place(grid.start) if grid.start else 'outside'}, "
    summary += f"{counted(int(np.count_nonzero(rounds)), 'cell')} can be reached in {counted(last, 'round')}."
    heat = Heat("round", rounds, 1, last, spreads=True) if last > 1 else None
    holdings: Holdings = {Key(name): 1 for name in sorted(case.keys)}
    panel = Panel(grid, summary, grid.start, reached=rounds > 0, heat=heat, events=tuple(events), holdings=holdings)
    return panel, details


def _rounds(grid: Grid, held: set[str]) -> tuple[NDArray[np.int32], list[set[str]], Iterable[Pos]]:
    """Return each cell's round or 0, the keys new to each round, and the doors that stay locked."""
    rounds, new_keys = np.zeros((grid.height, grid.width), np.int32), [held]
    keys = [(pos, key.name) for pos in grid.find(Key) if isinstance(key := grid[pos], Key)]
    while True:
        reached = explore(grid, grid.start or OUTSIDE, mover=Mover(keys=held, picks_up=False))
        rounds[reached.array & (rounds == 0)] = len(new_keys)
        found = {name for pos, name in keys if pos in reached} - held
        if not any(isinstance(door := grid[pos], Door) and door.key in found for pos in reached.locked):
            return rounds, new_keys, reached.locked
        held = held | found
        new_keys.append(found)


def _deeds(grid: Grid, cells: Iterable[Pos], loot: str) -> Iterator[str]:
    for kind, group in groupby(cells, key=lambda pos: type(grid[pos])):
        if kind is Loot:
            places = list(map(place, group))
            yield from listing(f"  {_DEEDS[kind]} {counted(len(places), loot)} at", places, _MOST_PLACES)
        else:
            things = [f"{tile_words(grid[pos])} at {place(pos)}" for pos in group]
            yield from listing(f"  {_DEEDS[kind]}", things, _MOST_PLACES)
