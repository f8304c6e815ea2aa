"""A map on which every move goes both ways, and nothing carries a mover on.

Wherever a mover can go on the real map, with any walls removed, it can go here. So joining places costs no more here.
"""

from gridbreach.core import FEATURES, Board, copy_of, put_all
from gridbreach.model.definitions import Definitions, TileSet
from gridbreach.model.encoding import CONVEYOR, FLOOR, ICE, LEDGE
from gridbreach.model.grid import grid_on
from gridbreach.model.mover import WALKER

from .door_analysis import DoorAnalysis

DIRECTED_CODES = (*range(LEDGE, LEDGE + 4), *range(CONVEYOR, CONVEYOR + 4))
_MAY_GO_ONE_WAY = sum(FEATURES[name] for name in ("ice", "ledges", "conveyors", "links", "fences"))


def two_way(board: Board, tiles: TileSet) -> tuple[Board, TileSet] | None:
    """Return None if the map is plainly like that already."""
    doors = DoorAnalysis(grid_on(board, Definitions(tiles)), WALKER, fixed=True)
    # A locked door that opens with its group can be passed only after another.
    if not board.features & _MAY_GO_ONE_WAY and doors.possible == doors.held:
        return None
    board, definitions = copy_of(board), Definitions(tiles)
    cells = [cell for code in (ICE, *DIRECTED_CODES) for cell in board.cells_with(code)]
    # A link may begin on a door, but never ends on a closed one.
    put_all(board, cells + doors.cells_of(doors.possible), FLOOR, 0, 0)
    links = [link._replace(forced=False) for link in tiles.wiring.links]
    definitions.unlink(board, *[link[:2] for link in links])
    definitions.link(board, *links, *[link._replace(a=link.b, b=link.a) for link in links])
    fences = {fence[:2]: fence.needs for fence in tiles.wiring.all_fences(board)}
    definitions.unfence(board, *[(a, b) for (a, b), needs in fences.items() if fences.get((b, a)) != needs])
    return board, definitions.now()
