"""Why no play makes one move: from a cell that some play reaches, to a cell that none does.

All that could stop the move is listed. One that provably stops it for good is the answer. Failing that, a lone suspect
must be what stops it each time, and of several it can only be said that they never all let it pass.
"""

from collections.abc import Hashable, Iterator
from math import inf
from typing import NamedTuple

from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.tiles import DIRECTIONS, Bomb, Conveyor, Crumble, Door, Gate, Ice, Ledge, Solid, Wall
from gridbreach.model.wiring import Fence, Link, heading_from
from gridbreach.model.wording import joined, needed, places, thing_at
from gridbreach.search.explore import Exploration

from .conditions import Reason, Supply, edge_between

NOT_IN_TIME = "and no play gets there while that holds"


class Suspect(NamedTuple):
    """Something at `pos` that may stop the move. Its `reason` holds if it `is_proven`, or is the only suspect."""

    pos: Pos
    name: str
    reason: Reason
    is_proven: bool


class Obstacles:
    """The grid must be as the mover sees it."""

    def __init__(self, grid: Grid, mover: Mover, start: Pos, reached: Exploration) -> None:
        self._grid, self._mover, self._start, self._reached = grid, mover, start, reached
        self.supply = Supply(grid, mover, reached.__contains__)

    def explain(self, before: Pos, after: Pos, by_link: bool, play: Route | None) -> Reason:
        """Return a sentence, with the obstacle's cell first. `play` leads to `before`."""
        grid = self._grid
        links = [link for link in grid.links if link[:2] == (before, after)] if by_link else []
        if links:
            suspects = list(self._on_link(links[0], play))
        elif abs(before.x - after.x) + abs(before.y - after.y) == 1:
            suspects = list(self._on_step(before, after, play))
        else:
            return Reason(f"{edge_between(grid, 'link', after, before)} runs only that way", (before,))
        if culprits := [suspect for suspect in suspects if suspect.is_proven or len(suspects) == 1]:
            pos, name, (words, cells), _ = culprits[0]
            return Reason(f"{name} {words}", (pos, *cells))
        names = joined(list(dict.fromkeys(suspect.name for suspect in suspects)))
        return Reason(f"no play gets from {places(grid, [before])} to {places(grid, [after])}, past {names}", (after,))

    def _on_step(self, before: Pos, after: Pos, play: Route | None) -> Iterator[Suspect]:
        grid, heading = self._grid, heading_from(before, after)
        for pos, kinds in ((before, (Ledge, Conveyor)), (after, (Ledge,))):
            if isinstance(tile := grid[pos], kinds) and tile.direction != DIRECTIONS[heading]:
                verb = "crossed" if isinstance(tile, Ledge) else "left"
                yield self._blocking(pos, f": it can only be {verb} going {tile.direction}")
        yield from self._on_entry(after, play)
        if grid._board.fences_at(grid._board.cell_at(*before)) >> heading & 1:
            name, fence = (
                edge_between(grid, "fence", before, after),
                grid._tiles().wiring.table.fence_at(before, heading),
            )
            yield self._waiting(after, name, fence) if fence else Suspect(after, name, Reason("blocks the way"), True)
        yield from self._carrying(before)

    def _on_link(self, link: Link, play: Route | None) -> Iterator[Suspect]:
        grid, name = self._grid, edge_between(self._grid, "link", link.a, link.b)
        if isinstance(end := grid[link.b], Door | Wall):
            words = f"ends on {thing_at(grid, link.b)}, and a link opens and breaks nothing"
            # No play enters it, so only another door of its group could open it.
            is_proven = isinstance(end, Wall) or end.group is None or not self._mover.opens
            yield Suspect(link.b, name, Reason(words), is_proven)
        else:
            yield from self._on_entry(link.b, play)
        if link.needs:
            yield self._waiting(link.a, name, link)
        if not link.forced:
            yield from self._carrying(link.a)
        elif link.a == self._start or any(other.b == link.a for other in grid.links):
            words = "takes only a mover that steps onto it, and no play does"
            yield Suspect(link.a, name, Reason(words), False)

    def _carrying(self, pos: Pos) -> Iterator[Suspect]:
        """Yield what takes the choice of the next move from a mover who steps onto a cell."""
        grid = self._grid
        if forced := [link.b for link in grid.links if link.a == pos and link.forced]:
            words = f"blocks the way: it carries whoever steps there to {places(grid, forced)}"
            yield Suspect(pos, f"the forced link at {places(grid, [pos])}", Reason(words), False)
        if isinstance(grid[pos], Ice):
            yield self._blocking(pos, ": no play comes to rest on it", is_proven=False)

    def _on_entry(self, pos: Pos, play: Route | None) -> Iterator[Suspect]:
        match tile := self._grid[pos]:
            case Solid(terrain=terrain):
                yield self._blocking(pos, self._why_solid(terrain))
            case Crumble(fallen=True):
                yield self._blocking(pos, "")
            case Wall():
                yield self._costly(pos, ": it takes a break", "bomb", 1, self._mover.breaks, self._grid.find(Bomb))
            case Door() if not self._mover.opens:
                yield self._blocking(pos, ", and this mover opens no doors")
            case Door(key=str(key), count=count, group=group) if not self._is_opened(group):
                need, held = f": it needs {count} of its keys" if count > 1 else "", self._mover.keys.get(key, 0)
                yield self._costly(pos, need, f"{key!r} key", count, held, self.supply.keys_of(key))
            case Door(key=str()):
                words = ", and no play gets there with its key, or after opening another door of its group"
                yield self._blocking(pos, words, is_proven=False)
            case Gate():
                never = self.supply.shut(tile)
                yield Suspect(pos, thing_at(self._grid, pos), never or self._shut_in_time(tile, play), bool(never))

    def _is_opened(self, group: Hashable) -> bool:
        """Tell whether some play opens a group of doors, after which none of them needs its key."""
        doors = self._grid.find(Door) if group is not None else ()
        return any(pos in self._reached and getattr(self._grid[pos], "group", None) == group for pos in doors)

    def _why_solid(self, terrain: str | None) -> str:
        if terrain is None:
            return ", and solid tiles cannot be broken"
        if terrain in self._mover.costs:
            return ": it is solid to this mover"
        if self._mover.hardness.get(terrain) == inf:
            return ": this mover cannot break it"
        return f": it is solid to a mover with no cost for {terrain!r}"

    def _blocking(self, pos: Pos, words: str, cells: tuple[Pos, ...] = (), *, is_proven: bool = True) -> Suspect:
        return Suspect(pos, thing_at(self._grid, pos), Reason(f"blocks the way{words}", cells), is_proven)

    def _waiting(self, pos: Pos, name: str, edge: Link | Fence) -> Suspect:
        never = self.supply.unmet(edge.needs)
        return Suspect(pos, name, never or Reason(f"needs {needed(edge.needs)}, {NOT_IN_TIME}"), bool(never))

    def _shut_in_time(self, gate: Gate, play: Route | None) -> Reason:
        """Say what a gate asks for, and name a gate on the way to it that asks for the opposite."""
        terms = [f"needs {needed(gate.needs)}"] if gate.needs else []
        terms += [f"is shut by {' or '.join(map(repr, gate.unless))}"] if gate.unless else []
        words = f"{joined(terms)}, and no play gets there while it is open"
        for pos in reversed(play.cells if play else ()):
            if isinstance(other := self._grid[pos], Gate) and (_excludes(gate, other) or _excludes(other, gate)):
                return Reason(f"{words}: it and {thing_at(self._grid, pos)} are never open together")
        return Reason(words)

    def _costly(self, pos: Pos, need: str, noun: str, price: int, held: float, items: tuple[Pos, ...]) -> Suspect:
        """Account for a wall or a door, by the bombs or keys that would pay for it."""
        grid = self._grid
        missing = tuple(item for item in items if item not in self._reached)
        hidden = {item: never for item in items if item not in missing and (never := self.supply.shut(grid[item]))}
        is_proven = held + (len(items) - len(missing) - len(hidden)) * collects(self._mover) < price
        if items and not collects(self._mover) and is_proven:
            words, cells = "this mover picks nothing up", items
        elif missing:
            words = f"the {noun}{'s' * (len(missing) > 1)} at {places(grid, missing)}"
            words, cells = f"{words} {'are' if len(missing) > 1 else 'is'} out of reach", missing
        elif hidden:
            item, never = next(iter(hidden.items()))
            words, cells = f"{thing_at(grid, item)} {never.words}", (item, *never.cells)
        elif not is_proven:
            words, cells = "no play gets there with enough left", items
        elif noun == "bomb":
            words, cells = "the mover has none", ()
        else:
            words, cells = f"the level has {f'only {len(items)}' if items else f'no {noun}'}", items
        return self._blocking(pos, f"{need}, and {words}", cells, is_proven=is_proven)


def _excludes(gate: Gate, other: Gate) -> bool:
    return not set(gate.needs).isdisjoint(other.unless)
