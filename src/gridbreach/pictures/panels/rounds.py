"""An exploration as a replay. Each round opens the doors whose keys were found in the rounds before it.

The exploration has settled what is reached; this only puts those cells in order. It joins many plays, so nothing
is used up here.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.tiles import Bomb, Door, Floor, Key, Ledge, Solid, Tile
from gridbreach.pictures.panel import Event, Heat, Panel
from gridbreach.pictures.tile_layer import TileLayer
from gridbreach.pictures.wording import tile_words
from gridbreach.search.explore import OUTSIDE, explore

# Each round floods the whole map. Past either limit, the last round shows all that is left.
_MOST_ROUNDS = 100
_MOST_CELLS_FLOODED = 100_000_000


def in_rounds(panel: Panel) -> Panel:
    """Return the panel of an exploration with a round for each cell and event, and events for doors and bombs."""
    layer = TileLayer(panel)
    if not layer.reached.any():
        return panel
    rounds = _rounds(layer)
    last = int(rounds.max())
    added = [
        Event(pos, f"{deed} {tile_words(panel.grid[pos])}")
        for kind, deed in ((Door, "open"), (Bomb, "find"))
        for pos in panel.grid.find(kind)
        if rounds[pos.y, pos.x]
    ]
    events = [event._replace(moment=int(rounds[event.pos.y, event.pos.x]) or last) for event in (*added, *panel.events)]
    events.sort(key=lambda event: event.moment)
    return replace(panel, heat=Heat("round", rounds, 1, last, spreads=True), events=tuple(events), animate=None)


def _rounds(layer: TileLayer) -> NDArray[np.int32]:
    """Return the round in which each cell is first reached, or 0."""
    panel, grid = layer.panel, _reached_part(layer)
    keys = [(event.pos, key.name) for event in panel.events if isinstance(key := panel.grid[event.pos], Key)]
    doors = [tile for tile in layer.tiles.values() if isinstance(tile, Door)]
    names = {name for _, name in keys}
    # A door that opens although its key is never found needs a key that the mover brought.
    brought = Counter({door.key: door.count for door in doors if door.key not in names})
    rounds, last, found = np.zeros(layer.looks.shape, np.int32), 0, Counter[str]()
    for _ in range(min(_MOST_ROUNDS, _MOST_CELLS_FLOODED // rounds.size)):
        flood = explore(grid, panel.start or OUTSIDE, mover=Mover(keys=brought + found, picks_up=False))
        new = flood.array & (rounds == 0)
        if new.any():
            last += 1
            rounds[new] = last
            found = Counter(name for pos, name in keys if rounds[pos.y, pos.x])
        else:
            # These doors are known to open, if not with the keys found so far.
            brought += Counter({door.key: door.count for pos in flood.locked if isinstance(door := grid[pos], Door)})
        if not flood.locked:
            break
    rounds[layer.reached & (rounds == 0)] = last + 1
    return rounds


def _reached_part(layer: TileLayer) -> Grid:
    """Return the reached cells alone, with nothing to break or spend, so that exploring them takes no search."""
    unreached = max(layer.tiles) + 1
    tiles = {look: _without_spending(tile) for look, tile in layer.tiles.items()}
    return Grid.from_array(np.where(layer.reached, layer.looks, unreached), {**tiles, unreached: Solid()})


def _without_spending(tile: Tile) -> Tile:
    if isinstance(tile, Door):
        return Door(tile.key, consumes=False, count=tile.count)
    return tile if isinstance(tile, Ledge) else Floor()
