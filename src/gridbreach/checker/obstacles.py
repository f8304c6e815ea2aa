"""Why no play makes one move: from a cell that some play reaches, to a cell that none does.

All that could stop the move is listed. One that provably stops it for good is the answer. Failing that, a lone suspect
must be what stops it each time, and of several it can only be said that they never all let it pass.
"""

from collections.abc import Hashable, Iterator
from math import inf
from typing import NamedTuple

from gridbreach.model.grid import Grid, named_tile_counts
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.tiles import (
    DIRECTIONS,
    Block,
    Bomb,
    Conveyor,
    Crumble,
    Door,
    Gate,
    Ice,
    Key,
    Ledge,
    Pit,
    Solid,
    Wall,
    ground_of,
    is_solid_thing,
    needs_of,
    terrain_of,
)
from gridbreach.model.wiring import Fence, Link, heading_from
from gridbreach.model.wording import counted, edge_between, item_at, joined, needed, places, thing_at, things_at
from gridbreach.search.explore import Exploration

from .cells import forced_ends, is_fenced, lying_in
from .conditions import Reason, Supply, is_trade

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

    def blame(self, before: Pos, after: Pos, by_link: bool, play: Route | None) -> Suspect:
        """Return what stops the move; its name and its reason make a sentence. `play` leads to `before`."""
        grid = self._grid
        links = [link for link in grid.links if link[:2] == (before, after)] if by_link else []
        if links:
            suspects = list(self._on_link(links[0], play))
        elif abs(before.x - after.x) + abs(before.y - after.y) == 1:
            suspects = list(self._on_step(before, after, play))
        else:
            return Suspect(before, edge_between(grid, "link", after, before), Reason("runs only that way"), True)
        if culprits := [suspect for suspect in suspects if suspect.is_proven or len(suspects) == 1]:
            return culprits[0]
        step = f"the step from {places(grid, [before])} to {places(grid, [after])}"
        move = edge_between(grid, "link", before, after) if links else step
        names = joined(list(dict.fromkeys(suspect.name for suspect in suspects if suspect.name != move)))
        return Suspect(after, move, Reason("is taken by no play" + f": none gets past {names}" * bool(names)), True)

    def _on_step(self, before: Pos, after: Pos, play: Route | None) -> Iterator[Suspect]:
        grid, heading = self._grid, heading_from(before, after)
        for pos, kinds in ((before, (Ledge, Conveyor)), (after, (Ledge,))):
            if isinstance(tile := grid[pos], kinds) and tile.direction != DIRECTIONS[heading]:
                verb = "crossed" if isinstance(tile, Ledge) else "left"
                yield self._blocking(pos, f": it can only be {verb} going {tile.direction}")
        if isinstance(block := grid[after], Block):
            yield self._unmoved(after, block, heading)
        else:
            yield from self._pushed_there(after, f"whenever a play gets to {places(grid, [before])}", heading)
        yield from self._on_entry(after, play)
        if is_fenced(grid, before, heading):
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
        if isinstance(end, Block):
            words = f"ends on {thing_at(grid, link.b)}, and a link pushes nothing"
            yield Suspect(link.b, name, Reason(words), link.b not in self.supply.blocks.homes)
        else:
            yield from self._pushed_there(link.b, f"whenever a play could take {name}")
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
        if forced := forced_ends(grid, pos):
            words = f"blocks the way: it carries whoever steps there to {places(grid, forced)}"
            yield Suspect(pos, f"the forced link at {places(grid, [pos])}", Reason(words), False)
        if isinstance(ground_of(grid[pos]), Ice):
            yield Suspect(pos, item_at(grid, pos), Reason("blocks the way: no play comes to rest on it"), False)

    def _on_entry(self, pos: Pos, play: Route | None) -> Iterator[Suspect]:
        match tile := ground_of(self._grid[pos]):
            case _ if is_solid_thing(tile):
                yield self._blocking(pos, ": it is solid")
            case _ if isinstance(self._grid[pos], Block) and terrain_of(tile):
                # `_unmoved` answers for it, since the view leaves such ground as it is.
                pass
            case Solid(terrain=terrain):
                yield self._blocking(pos, self._why_solid(terrain))
            case Crumble(fallen=True):
                yield self._blocking(pos, "")
            case Wall():
                bombs = dict.fromkeys(lying_in(self._grid, Bomb), 1)
                yield self._costly(pos, ": it takes a break", "bomb", 1, self._mover.breaks, bombs)
            case Door() if not self._mover.opens:
                yield self._blocking(pos, ", and this mover opens no doors")
            case Door(key=str(key), count=count, group=group) if not self._is_opened(group):
                need, held = f": it needs {count:,} of its keys" if count > 1 else "", self._mover.keys.get(key, 0)
                yield self._costly(pos, need, f"{key!r} key", count, held, self.supply.keys_of(key), key)
            case Door(key=str()):
                words = ", and no play gets there with its key, or after opening another door of its group"
                yield self._blocking(pos, words, is_proven=False)
            case Gate():
                never = self.supply.shut(tile)
                yield Suspect(pos, item_at(self._grid, pos), never or self._shut_in_time(tile, play), bool(never))
            case Pit():
                yield self._unfilled(pos, tile)

    def _unmoved(self, pos: Pos, block: Block, heading: int) -> Suspect:
        """Account for a block that no play pushes, from this side or any other."""
        direction, blocks = DIRECTIONS[heading], self.supply.blocks
        if not collects(self._mover):
            words = ", and this mover pushes nothing"
        elif not block.pushes or block.directions == ():
            words = ": it cannot be pushed"
        elif block.directions and direction not in block.directions:
            words = f": it can only be pushed {' or '.join(block.directions)}, and no play does so"
        elif stopper := blocks.stopper(pos, heading):
            words = f": no play moves it, and {stopper} keeps it from going {direction}"
        else:
            return self._blocking(pos, f": no play gets there while it can be pushed {direction}", is_proven=False)
        return self._blocking(pos, words, is_proven=pos not in blocks.homes)

    def _pushed_there(self, pos: Pos, when: str, heading: int | None = None) -> Iterator[Suspect]:
        """Yield the blocks that may come to lie on a cell. In a pit, `_unfilled` answers for them."""
        grid = self._grid
        if not isinstance(grid[pos], Pit) and (origins := self.supply.blocks.reaching(pos)):
            name = f"{'one of ' * (len(origins) > 1)}the {things_at(grid, origins, 'block')}"
            words = f"blocks the way: {when}, the block lies at {places(grid, [pos])}"
            if heading is not None:
                stopper = self.supply.blocks.stopper(pos, heading)
                words += f", against {stopper}" if stopper else f" and cannot be pushed {DIRECTIONS[heading]}"
            yield Suspect(origins[0], name, Reason(words, (*origins[1:], pos)), False)

    def _unfilled(self, pos: Pos, pit: Pit) -> Suspect:
        grid, supply, is_proven = self._grid, self.supply, True
        if not collects(self._mover):
            cause = Reason("this mover pushes no blocks")
        elif not supply.blocks.count:
            cause = Reason("there is no block to fill it", starved=(pos,))
        elif not supply.blocks.reaching(pos):
            cause = supply.no_block_for([pos], "it")
        else:
            cause, is_proven = Reason("no play fills it and then crosses it"), False
            if supply.blocks.count < len(pits := grid.find(Pit)):
                cause = Reason(
                    f"{cause.words}: the level has {counted(supply.blocks.count, 'block')} for {len(pits):,} pits"
                )
        if not pit.needs:
            return self._blocking(pos, cause.after(", and "), is_proven=is_proven)
        never = supply.unmet(pit.needs)
        if never and not cause.missing:
            reason = never.after(f": {cause.words}, and crossing it unfilled ")._replace(starved=cause.starved)
        else:
            reason = cause.after(f": no play crosses it with {needed(pit.needs)}, and ")
        return self._blocking(pos, reason, is_proven=is_proven and bool(never))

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

    def _blocking(self, pos: Pos, why: str | Reason, *, is_proven: bool = True) -> Suspect:
        reason = Reason(why) if isinstance(why, str) else why
        return Suspect(pos, thing_at(self._grid, pos), reason.after("blocks the way"), is_proven)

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

    def _costly(
        self, pos: Pos, need: str, noun: str, price: int, held: float, items: dict[Pos, int], key: str | None = None
    ) -> Suspect:
        """Account for a wall or a door, by the bombs or keys that would pay for it, and how many each cell gives."""
        grid, supply, total = self._grid, self.supply, sum(items.values())
        missing = [item for item in items if not supply.gets_to(item)]
        within_reach = [item for item in items if supply.gets_to(item)]
        hidden = {item: never for item in within_reach if (never := supply.shut(ground_of(grid[item])))}
        is_proven = (
            held + sum(items[item] for item in within_reach if item not in hidden) * collects(self._mover) < price
        )
        if held + total < price:
            cause = Reason(
                "the mover has none" if key is None else f"the level has {f'only {total:,}' if total else f'no {noun}'}"
            )
        elif not collects(self._mover) and is_proven:
            cause = Reason("this mover picks nothing up", tuple(items))
        elif missing:
            cause = supply.out_of_reach(missing, noun).after("the ")
        elif hidden:
            item, never = next(iter(hidden.items()))
            cause = never.after(f"{item_at(grid, item)} ", item)
        else:
            cause = Reason(f"no play gets there with {self._too_few(key, held + total)}")
        return self._blocking(pos, cause.after(f"{need}, and "), is_proven=is_proven)

    def _too_few(self, key: str | None, total: float) -> str:
        """Say what a play arrives without, though all the keys of a name, or all the bombs, can be had."""
        if trade := self._trades_of(key) if key else "":
            return f"enough left{trade}"
        doors = (tile for tile in named_tile_counts(self._grid) if isinstance(tile, Door))
        if key and not any(door.key == key and door.consumes for door in doors):
            return "what opens it"
        return f"enough left; the level has {counted(total, f'{key!r} key' if key else 'break')} in all"

    def _trades_of(self, key: str) -> str:
        """Name a trade that gives or takes a key."""
        for pos in filter(self.supply.gets_to, lying_in(self._grid, Key)):
            trade = ground_of(self._grid[pos])
            if isinstance(trade, Key) and is_trade(trade) and (trade.name == key or key in needs_of(trade)):
                return f"; {item_at(self._grid, pos)} costs {needed(trade.needs)}"
        return ""


def _excludes(gate: Gate, other: Gate) -> bool:
    return not set(gate.needs).isdisjoint(other.unless)
