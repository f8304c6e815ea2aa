"""The plain twin of every search. It shares no code with them, and tracks the real map.

Nothing is pruned or contracted.
"""

import heapq
import math
from collections import Counter, defaultdict
from functools import cache
from itertools import count, product
from typing import NamedTuple

import gridbreach as gb

ARROWS = {"right": (1, 0), "left": (-1, 0), "down": (0, 1), "up": (0, -1)}
STRAIGHT = list(ARROWS.values())
DIAGONAL = list(product((1, -1), repeat=2))
ITEMS = (gb.Key, gb.Bomb, gb.Loot)
BARRED = (gb.Solid, gb.Wall, gb.Door, gb.Ledge, gb.Ice, gb.Conveyor)
FLOOR, SOLID, FALLEN = gb.Floor(), gb.Solid(), gb.Crumble(fallen=True)


class Level(NamedTuple):
    tiles: dict
    links: tuple = ()
    fences: tuple = ()
    flags: frozenset = frozenset()
    extra: dict | None = None


class State(NamedTuple):
    pos: tuple
    used: frozenset  # The cells broken, opened, emptied or fallen.
    keys: tuple
    breaks: float
    broken: int
    visited: frozenset
    flags: frozenset
    heading: tuple | None = None  # Of the step onto this cell, if ice or a forced link makes it matter.


class Move(NamedTuple):
    after: State
    action: str
    cost: float
    by_link: bool = False

    def steps(self):
        if not self.by_link:
            return [(self.action, self.after.pos, self.cost)]
        return [("travel", self.after.pos, self.cost)] + [(self.action, self.after.pos, 0)] * (self.action != "move")


def tiles_of(grid):
    return {(x, y): grid[x, y] for y in range(grid.height) for x in range(grid.width)}


def level_of(source, extra=None):
    """Take a grid, a dict of tiles or a Level."""
    if isinstance(source, gb.Grid):
        return Level(tiles_of(source), source.links, source.fences, source.flags, extra)
    return source if isinstance(source, Level) else Level(source)


def to_mover(tile, mover):
    """Return what a tile is to one mover."""
    terrain = getattr(tile, "terrain", None)
    if terrain in mover.costs:
        return SOLID if mover.costs[terrain] == math.inf else gb.Floor(mover.costs[terrain])
    if terrain in mover.hardness and isinstance(tile, gb.Wall):
        return SOLID if mover.hardness[terrain] == math.inf else gb.Wall(mover.hardness[terrain])
    return tile


def can_open(door, mover, keys):
    return mover.opens and (door.key is None or Counter(keys)[door.key] >= door.count)


def holds(state, needs):
    return all(state.keys.count(name) + (name in state.flags) >= number for name, number in needs.items())


def is_shut(state, gate):
    return not holds(state, gate.needs) or any(holds(state, {name: 1}) for name in gate.unless)


class Oracle:
    """`stops` are the cells that a win must have entered, and `wanted` the items that it must have taken."""

    def __init__(self, level, mover, stops=(), wanted=()):
        self.level = level_of(level)
        self.tiles, self.mover = {pos: to_mover(tile, mover) for pos, tile in self.level.tiles.items()}, mover
        self.extra = self.level.extra or {}
        self.stops, self.wanted = frozenset(stops), frozenset(wanted)
        self.fences = {(fence.a, fence.b): fence.needs for fence in self.level.fences}
        self.links = self.level.links if mover.size == 1 else ()
        self.pads = {link.a for link in self.links if link.forced}
        self.fits, self.moves = cache(self._fits), cache(self._moves)

    def tile(self, state, pos):
        """Return what is in a cell now."""
        tile = self.tiles.get(pos, SOLID)
        if pos in state.used:
            return FALLEN if isinstance(tile, gb.Crumble) else FLOOR
        return tile

    def ground(self, state, pos):
        """Return what a cell is to a mover that would enter it."""
        tile = self.tile(state, pos)
        if isinstance(tile, gb.Gate):
            return SOLID if is_shut(state, tile) else gb.Floor(tile.cost)
        return SOLID if isinstance(tile, gb.Crumble) and tile.fallen else tile

    def body(self, pos):
        if self.mover.size == 1:
            return {pos}
        return {(pos[0] + dx, pos[1] + dy) for dx, dy in product(range(self.mover.size), repeat=2)}

    def at_rest(self, pos):
        keys = tuple(sorted(Counter(dict(self.mover.keys)).elements()))
        return State(tuple(pos), frozenset(), keys, self.mover.breaks, 0, frozenset(), self.level.flags)

    def _fits(self, pos):
        """Whether a big body can stand here. Nothing that it does changes the answer."""
        state = self.at_rest(pos)
        for cell in self.body(pos):
            tile = self.ground(state, cell)
            if isinstance(tile, gb.Door):
                if tile.consumes or not can_open(tile, self.mover, state.keys):
                    return False
            elif isinstance(tile, (*BARRED, gb.Crumble)):
                return False
        return not self.straddles_fence(state, pos)

    def straddles_fence(self, state, pos):
        body = self.body(pos)
        return any(a in body and b in body and self.stops_step(state, a, b) for a, b in self.fences)

    def stops_step(self, state, a, b):
        needs = self.fences.get((a, b))
        return needs is not None and not (needs and holds(state, needs))

    def is_fenced(self, state, pos, dx, dy):
        return bool(self.fences) and any(self.stops_step(state, (x, y), (x + dx, y + dy)) for x, y in self.body(pos))

    def begin(self, start):
        """Return the first state, and what happens at the start."""
        state = self.at_rest(start)
        if self.mover.size == 1 and isinstance(self.tiles[state.pos], gb.Switch | gb.Gate | gb.Crumble):
            return state._replace(visited=self.stops & {state.pos}), "move"
        return self.enter(state, state.pos, free=True)[:2]

    def enter(self, state, pos, heading=None, free=False):
        """Return the Move into a cell, or None if that cannot be done."""
        tile = self.ground(state, pos)
        if isinstance(tile, gb.Solid) or (isinstance(tile, gb.Wall) and state.breaks < 1):
            return None
        heading = heading if isinstance(tile, gb.Ice) or pos in self.pads else None
        state = State(pos, *state[1:5], state.visited | (self.stops & self.body(pos)), state.flags, heading)
        if self.mover.size > 1:
            under = {cell: self.ground(state, cell) for cell in self.body(pos)}
            costs = [
                (tile.cost if isinstance(tile, gb.Floor) else 1) + self.extra.get(cell, 0)
                for cell, tile in under.items()
            ]
            return Move(state, "move", max(costs)) if self.fits(pos) else None
        if isinstance(tile, gb.Floor):
            return Move(state, "move", tile.cost)
        used = state.used | {pos}
        if isinstance(tile, gb.Wall):
            state = state._replace(used=used, breaks=state.breaks - 1, broken=state.broken + 1)
            return Move(state, "break", 1 + tile.hardness * self.mover.break_cost)
        if isinstance(tile, gb.Door):
            keys = list(state.keys)
            if not free and not can_open(tile, self.mover, keys):
                return None
            for _ in range(tile.count if tile.consumes and not free else 0):
                keys.remove(tile.key)
            if tile.group is not None:
                used |= {p for p, t in self.tiles.items() if isinstance(t, gb.Door) and t.group == tile.group}
            return Move(state._replace(used=used, keys=tuple(keys)), "unlock", tile.cost)
        if isinstance(tile, gb.Crumble):
            return Move(state._replace(used=used), "move", 1)
        if isinstance(tile, gb.Switch) and self.mover.picks_up and holds(state, tile.needs):
            flags = state.flags.union(tile.on).difference(tile.off).symmetric_difference(tile.toggle)
            return Move(state._replace(flags=flags), "switch", 1)
        if isinstance(tile, ITEMS) and self.mover.picks_up and holds(state, tile.needs):
            keys = tuple(sorted([*state.keys, tile.name])) if isinstance(tile, gb.Key) else state.keys
            breaks = state.breaks + isinstance(tile, gb.Bomb)
            return Move(state._replace(used=used, keys=keys, breaks=breaks), "pickup", 1)
        return Move(state, "move", 1)

    def barred(self, state, pos):
        return not self.fits(pos) if self.mover.size > 1 else isinstance(self.ground(state, pos), BARRED)

    def allows_diagonal(self, state, dx, dy):
        x, y = state.pos
        sides = [(x + dx, y), (x, y + dy)]
        fenced = [
            self.is_fenced(state, (x, y), dx, 0) or self.is_fenced(state, sides[0], 0, dy),
            self.is_fenced(state, (x, y), 0, dy) or self.is_fenced(state, sides[1], dx, 0),
        ]
        if self.mover.size > 1:
            fenced = [crosses or self.straddles_fence(state, side) for side, crosses in zip(sides, fenced, strict=True)]
        beside = sum(has_fence or self.barred(state, side) for side, has_fence in zip(sides, fenced, strict=True))
        allowed = {"avoid": 0, "cut": 1, "squeeze": 2}[self.mover.corners]
        return beside <= allowed and not all(fenced) and not self.barred(state, (x + dx, y + dy))

    def step(self, state, dx, dy):
        there = (state.pos[0] + dx, state.pos[1] + dy)
        if there not in self.tiles:
            return None
        for tile, one_way in ((self.tiles[state.pos], (gb.Ledge, gb.Conveyor)), (self.tiles[there], gb.Ledge)):
            if isinstance(tile, one_way) and ARROWS[tile.direction] != (dx, dy):
                return None
        if not (dx and dy):
            is_clear, factor = not self.is_fenced(state, state.pos, dx, dy), 1
        else:
            is_clear, factor = self.allows_diagonal(state, dx, dy), self.mover.diagonal_cost
        move = self.enter(state, there, (dx, dy)) if is_clear else None
        if move is None or (move.cost == 1 == factor and not self.extra):
            return move
        cost = move.cost + (self.extra.get(there, 0) if self.mover.size == 1 else 0)
        return move._replace(cost=cost * factor) if cost < math.inf else None

    def travels(self, state, forced):
        return [
            self.enter(state, tuple(link.b))._replace(cost=link.cost + self.extra.get(link.b, 0), by_link=True)
            for link in self.links
            if link.a == state.pos and link.forced == forced and holds(state, link.needs)
            if not isinstance(self.ground(state, link.b), gb.Solid | gb.Wall | gb.Door)
            if self.extra.get(link.b, 0) < math.inf
        ]

    def carries(self, state):
        """Return the moves of a forced link or a slide, which leave no other."""
        if state.heading:
            if forced := self.travels(state, forced=True):
                return forced
            slide = isinstance(self.tiles[state.pos], gb.Ice) and self.step(state, *state.heading)
            if slide and slide.action not in ("break", "unlock"):
                return [slide]
        return []

    def _moves(self, state):
        if carried := self.carries(state):
            return carried
        steps = [self.step(state, dx, dy) for dx, dy in STRAIGHT + DIAGONAL * self.mover.diagonal]
        return [move for move in steps if move] + self.travels(state, forced=False)

    def is_at(self, state, goals):
        """Whether a play has won."""
        covered = [self.tiles[pos] for pos in self.body(state.pos) if pos in goals]
        is_open = any(not isinstance(tile, gb.Goal) or holds(state, tile.needs) for tile in covered)
        return is_open and self.wanted <= state.used

    def search(self, start, ending_at=()):
        """Return the least cost of every state, and for each the (state, cost) of the moves that lead to it."""
        order = count()
        frontier = [(0, next(order), self.begin(start)[0])]
        reached, leads_from = {}, defaultdict(list)
        while frontier:
            cost, _, state = heapq.heappop(frontier)
            if state in reached:
                continue
            reached[state] = cost
            if not self.is_at(state, ending_at):
                for move in self.moves(state):
                    leads_from[move.after].append((state, move.cost))
                    if move.after not in reached:
                        heapq.heappush(frontier, (cost + move.cost, next(order), move.after))
        return reached, leads_from

    def cheapest(self, start, goals):
        """Return the least (cost, breaks) of a win, or None."""
        order = count()
        frontier, reached = [(0, 0, next(order), 0, self.begin(start)[0])], set()
        while frontier:
            _, broken, _, cost, state = heapq.heappop(frontier)
            if self.is_at(state, goals):
                return cost, broken
            if state not in reached:
                reached.add(state)
                for move in self.moves(state):
                    # Sums that differ only by rounding are tied.
                    total = cost + move.cost
                    heapq.heappush(frontier, (round(total, 9), move.after.broken, next(order), total, move.after))
        return None

    def tradeoffs(self, start, goals):
        """Return the (breaks, cost) that nothing beats in both, fewest breaks first."""
        reached, _ = self.search(start, goals)
        return pareto((state.broken, cost) for state, cost in reached.items() if self.is_at(state, goals))

    def tour(self, start, goals):
        reached, _ = self.search(start)
        done = [state for state in reached if state.visited == self.stops and (not goals or self.is_at(state, goals))]
        return pareto((state.broken, reached[state]) for state in done)

    def costs(self, start):
        """Return the least cost of covering each cell."""
        costs = {}
        for state, cost in self.search(start)[0].items():
            for cell in self.body(state.pos):
                costs.setdefault(cell, cost)
        return costs

    def verdict(self, start, goals, roam=False):
        """Return each state's cost, the states that can still win, and the (state, cost) after each fatal move."""
        reached, leads_from = self.search(start, () if roam else goals)
        winnable = {state for state in reached if self.is_at(state, goals)}
        frontier = list(winnable)
        while frontier:
            for before, _ in leads_from[frontier.pop()]:
                if before not in winnable:
                    winnable.add(before)
                    frontier.append(before)
        losses = [
            (state, reached[before] + cost)
            for state in reached.keys() - winnable
            for before, cost in leads_from[state]
            if before in winnable
        ]
        return reached, winnable, losses

    def replay(self, route, steps=None):
        """Check that a route can be played and is told truly, and return its states."""
        state, action = self.begin(route.cells[0])
        steps, states = list(route.steps if steps is None else steps), [state]
        assert is_close(route.cost, sum(step.cost for step in steps))
        assert list(route.broken) == [step.pos for step in steps if step.action == "break"]
        if action != "move":
            assert steps and steps.pop(0) == (action, state.pos, 0)
        while steps:
            moves = self.moves(state)
            move = next((move for move in moves if begins_with(steps, move.steps())), None)
            assert move, f"from {state.pos}, {steps[:2]} is none of {[move.steps() for move in moves]}"
            state = move.after
            states.append(state)
            del steps[: len(move.steps())]
        assert list(route.cells) == [state.pos for state in states]
        assert route.xy.tolist() == [list(pos) for pos in route.cells]
        return states

    def waves(self, origin):
        """Return the wave that first reaches each cell, and the walls that each wave fells."""
        state, first, felled = self.at_rest(origin), {}, []
        while True:
            reached, frontier = {origin}, [origin]
            while frontier:
                x, y = frontier.pop()
                for pos in ((x + dx, y + dy) for dx, dy in STRAIGHT):
                    tile = self.ground(state, pos)
                    is_stopped = isinstance(tile, gb.Solid | gb.Door) or self.stops_step(state, (x, y), pos)
                    if pos not in reached and not is_stopped:
                        reached.add(pos)
                        frontier += [] if isinstance(tile, gb.Wall) else [pos]
            first = dict.fromkeys(reached, len(felled) + 1) | first
            walls = {pos for pos in reached if isinstance(self.tile(state, pos), gb.Wall)}
            if not walls:
                return first, felled
            felled.append(walls)
            state = state._replace(used=state.used | walls)


def begins_with(steps, first):
    return len(steps) >= len(first) and all(
        step[:2] == (action, pos) and is_close(step.cost, cost)
        for step, (action, pos, cost) in zip(steps, first, strict=False)
    )


def is_close(one, other):
    return one == other or math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)


def pareto(outcomes):
    front = []
    for breaks, cost in sorted(outcomes):
        if not front or (cost < front[-1][1] and not is_close(cost, front[-1][1])):
            front.append((breaks, cost))
    return front
