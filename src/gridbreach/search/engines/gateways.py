"""Double doors on a level with mechanics: when a search over cells may still forget that it has opened them.

A *gateway* is a rectangle of like doors in one group. A diagonal mover need not remember it, because the way across is
as cheap as any way round (see `DoorAnalysis._is_gateway`). A mechanic can spoil that by hindering the way across or by
cheapening the way round, so the argument holds wherever none does either.
"""

from collections import defaultdict
from copy import copy
from dataclasses import replace

from gridbreach.core import ENGINES, FEATURES, is_regular_round
from gridbreach.model.encoding import DOOR

from .door_analysis import DoorAnalysis
from .relevance import inventory_feature


def inventory_beyond_gateways(doors: DoorAnalysis) -> int:
    """Return the feature "inventory", unless all there is to remember is gateways that lie clear of the mechanics."""
    feature = inventory_feature(doors)
    if not feature or not doors.mover.diagonal or doors.need_memory() or not _are_clear(doors):
        return feature
    if not ENGINES["gateways"].accepts(doors.rules(doors.plain_kinds()).features | feature):
        return feature
    # An open gateway differs from a closed one only to a diagonal, so the rest is judged without those.
    straight = copy(doors)
    straight.mover = replace(doors.mover, diagonal=False)
    return inventory_feature(straight)


def _are_clear(doors: DoorAnalysis) -> bool:
    """Tell whether no mechanic hinders a way across a gateway, or makes a way round it the cheaper."""
    board, gateways = doors.board, defaultdict(list)
    for cell in board.cells_with(DOOR):
        tile_id = int(board.get(cell)[1])
        if tile_id in doors.held and doors.doors[tile_id].group is not None:
            gateways[tile_id].append(cell)
    # A link or a cheap gate elsewhere may beat the way across a long gateway. It cannot beat the one step across two
    # cells, since leaving the gateway already takes a step.
    most_cells = 2 if board.features & FEATURES["links"] or doors.tiles.table.cheapest < 1 else board.count(DOOR)
    return all(
        len(cells) == 1 or (len(cells) <= most_cells and is_regular_round(board, cells)) for cells in gateways.values()
    )
