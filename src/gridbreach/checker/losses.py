"""Says what the last step of a losing play does, and what it costs the player."""

from contextlib import suppress
from dataclasses import replace

from gridbreach.core import OutOfTime
from gridbreach.model.errors import SearchLimit
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.tiles import Door, Floor, Loot
from gridbreach.model.wiring import heading_from
from gridbreach.model.wording import places, thing_at

from .conditions import edge_between
from .question import Question

_ACTS = {"unlock": "spending a key on", "break": "spending a break on", "switch": "pressing", "pickup": "picking up"}
# The loss is already proven, so naming the loot gets only a modest search.
_MOST_STATES = 500_000


def describe_loss(question: Question, play: Route) -> str:
    return f"{_fatal_act(question.grid, play)}, at cost {play.cost:.10g}, {_consequence(question, play)}"


def _fatal_act(grid: Grid, play: Route) -> str:
    before, pos = play.cells[-2:]
    action, tile = play.steps[-1].action, grid[pos]
    # A link to an item or a switch is two steps at one position.
    if any(step[:2] == ("travel", pos) for step in play.steps[-2:]):
        end = places(grid, [pos]) if isinstance(tile, Floor) else thing_at(grid, pos)
        return f"taking the link from {places(grid, [before])} to {end}"
    if action == "unlock" and isinstance(tile, Door) and not tile.consumes:
        return f"opening {thing_at(grid, pos)}"
    if action == "move" and (ends := _forced_ends(grid, pos)):
        return f"stepping onto the forced link from {places(grid, [pos])} to {places(grid, ends)}"
    if action == "move" and _is_fenced(grid, pos, before):
        return f"stepping onto {thing_at(grid, pos)}, behind {edge_between(grid, 'fence', pos, before)}"
    return f"{_ACTS.get(action, 'stepping onto')} {thing_at(grid, pos)}"


def _forced_ends(grid: Grid, pos: Pos) -> list[Pos]:
    return [link.b for link in grid.links if link.a == pos and link.forced]


def _is_fenced(grid: Grid, a: Pos, b: Pos) -> bool:
    is_straight = a.x == b.x or a.y == b.y
    return is_straight and bool(grid._board.fences_at(grid._board.cell_at(*a)) >> heading_from(a, b) & 1)


def _consequence(question: Question, play: Route) -> str:
    if not question.collect:
        return "leaves no way back to the start" if question.roam else "leaves no way to win"
    if lost := _lost_loot(question, play):
        return f"loses the loot at {places(question.grid, lost)} for good"
    return f"leaves no way to {'be back at the start' if question.roam else 'win'} with all the loot"


def _lost_loot(question: Question, play: Route) -> list[Pos]:
    """Return loot that nothing can take after the play, as far as that can be proven."""
    from gridbreach.search.explore import explore

    grid, mover, end = question.grid.copy(), question.mover, play.cells[-1]
    # A mover that starts on a cell has every move of one that came there, except for a forced link.
    if _forced_ends(grid, end):
        return []
    with suppress(SearchLimit, OutOfTime):
        steps = list(play.steps)
        if steps[0][:2] == ("unlock", play.cells[0]):
            # The door under the start takes no key. If it also costs nothing, `apply` would spend one that is held.
            grid.apply(steps.pop(0), replace(mover, keys={}))
        for step in steps:
            mover = grid.apply(step, mover)
        within_reach = set(explore(grid, end, mover=mover, max_states=min(question.max_states, _MOST_STATES)).loot)
        return [pos for pos in grid.find(Loot) if pos not in within_reach]
    return []
