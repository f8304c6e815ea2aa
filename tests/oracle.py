"""The plain twin of every search. It shares no code with them, and tracks the real map.

A state is (position, cells used up, keys held, breaks left, walls broken). Nothing is pruned or contracted.
"""

import heapq
import math
from collections import Counter, defaultdict
from itertools import count, product
from typing import NamedTuple

import gridbreach as gb

ARROWS = {"right": (1, 0), "left": (-1, 0), "down": (0, 1), "up": (0, -1)}
STRAIGHT = list(ARROWS.values())
DIAGONAL = list(product((1, -1), repeat=2))
ITEMS = (gb.Key, gb.Bomb, gb.Loot)
BARRED = (gb.Solid, gb.Wall, gb.Door, gb.Ledge)
FLOOR, SOLID = gb.Floor(), gb.Solid()


class State(NamedTuple):
    pos: tuple
    used: frozenset
    keys: tuple
    breaks: float
    broken: int
    visited: frozenset = frozenset()


def tiles_of(grid):
    return {(x, y): grid[x, y] for y in range(grid.height) for x in range(grid.width)}


class Oracle:
    def __init__(self, tiles, mover, stops=()):
        self.tiles = tiles if isinstance(tiles, dict) else tiles_of(tiles)
        self.mover, self.stops = mover, frozenset(stops)

    def tile(self, state, pos):
        return FLOOR if pos in state.used else self.tiles.get(pos, SOLID)

    def body(self, pos):
        if self.mover.size == 1:
            return {pos}
        return {(pos[0] + dx, pos[1] + dy) for dx, dy in product(range(self.mover.size), repeat=2)}

    def fits(self, pos):
        for cell in self.body(pos):
            tile = self.tiles.get(cell, SOLID)
            if isinstance(tile, gb.Door):
                if tile.consumes or self.mover.keys.get(tile.key, 0) < tile.count:
                    return False
            elif isinstance(tile, BARRED):
                return False
        return True

    def begin(self, start):
        """Return the first state, and what happens at the start."""
        keys = tuple(sorted(Counter(dict(self.mover.keys)).elements()))
        state = State(tuple(start), frozenset(), keys, self.mover.breaks, 0)
        return self.enter(state, state.pos, free=True)[:2]

    def enter(self, state, pos, free=False):
        """Return (state, action, cost) after entering a cell, or None if that cannot be done."""
        state = State(pos, *state[1:5], state.visited | (self.stops & self.body(pos)))
        if self.mover.size > 1:
            costs = [getattr(self.tiles.get(cell), "cost", 1) for cell in self.body(pos)]
            return (state, "move", max(costs)) if self.fits(pos) else None
        tile, used = self.tile(state, pos), state.used | {pos}
        if isinstance(tile, gb.Solid) or (isinstance(tile, gb.Wall) and state.breaks < 1):
            return None
        if isinstance(tile, gb.Wall):
            state = state._replace(used=used, breaks=state.breaks - 1, broken=state.broken + 1)
            return state, "break", 1 + tile.hardness * self.mover.break_cost
        if isinstance(tile, gb.Door):
            keys = list(state.keys)
            if not free and keys.count(tile.key) < tile.count:
                return None
            for _ in range(tile.count if tile.consumes and not free else 0):
                keys.remove(tile.key)
            if tile.group is not None:
                used |= {p for p, t in self.tiles.items() if isinstance(t, gb.Door) and t.group == tile.group}
            return state._replace(used=used, keys=tuple(keys)), "unlock", 1
        if isinstance(tile, ITEMS) and self.mover.picks_up:
            keys = tuple(sorted([*state.keys, tile.name])) if isinstance(tile, gb.Key) else state.keys
            return (state._replace(used=used, keys=keys, breaks=state.breaks + isinstance(tile, gb.Bomb)), "pickup", 1)
        return state, "move", getattr(tile, "cost", 1)

    def barred(self, state, pos):
        return not self.fits(pos) if self.mover.size > 1 else isinstance(self.tile(state, pos), BARRED)

    def move(self, state, dx, dy):
        x, y = state.pos
        there = (x + dx, y + dy)
        if there not in self.tiles:
            return None
        for tile in (self.tile(state, state.pos), self.tile(state, there)):
            if isinstance(tile, gb.Ledge) and ARROWS[tile.direction] != (dx, dy):
                return None
        if dx and dy:
            beside = self.barred(state, (x + dx, y)) + self.barred(state, (x, y + dy))
            allowed = {"avoid": 0, "cut": 1, "squeeze": 2}[self.mover.corners]
            if not self.mover.diagonal or self.barred(state, there) or beside > allowed:
                return None
        if outcome := self.enter(state, there):
            after, action, cost = outcome
            return after, action, cost * self.mover.diagonal_cost if dx and dy else cost
        return None

    def successors(self, state):
        for dx, dy in STRAIGHT + DIAGONAL * self.mover.diagonal:
            if outcome := self.move(state, dx, dy):
                yield outcome[0], outcome[2]

    def is_at(self, state, goals):
        return not self.body(state.pos).isdisjoint(goals)

    def search(self, start, ending_at=()):
        """Return the least cost of every state, and the states that lead to each."""
        order = count()
        frontier = [(0, next(order), self.begin(start)[0])]
        reached, leads_from = {}, defaultdict(list)
        while frontier:
            cost, _, state = heapq.heappop(frontier)
            if state in reached:
                continue
            reached[state] = cost
            if not self.is_at(state, ending_at):
                for after, price in self.successors(state):
                    leads_from[after].append(state)
                    heapq.heappush(frontier, (cost + price, next(order), after))
        return reached, leads_from

    def cheapest(self, start, goals):
        """Return the least (cost, breaks) of a win, or None."""
        order = count()
        frontier, reached = [(0, 0, next(order), self.begin(start)[0])], set()
        while frontier:
            cost, broken, _, state = heapq.heappop(frontier)
            if self.is_at(state, goals):
                return cost, broken
            if state not in reached:
                reached.add(state)
                for after, price in self.successors(state):
                    heapq.heappush(frontier, (cost + price, after.broken, next(order), after))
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

    def verdict(self, start, goals):
        """Return the cost of every state, and the states from which a goal can be reached."""
        reached, leads_from = self.search(start, goals)
        winnable = {state for state in reached if self.is_at(state, goals)}
        frontier = list(winnable)
        while frontier:
            for before in leads_from[frontier.pop()]:
                if before not in winnable:
                    winnable.add(before)
                    frontier.append(before)
        return reached, winnable

    def replay(self, route):
        """Check that a route can be played and is told truly, and return its states."""
        state, action = self.begin(route.cells[0])
        states, expected = [state], [] if action == "move" else [(action, state.pos, 0)]
        for x, y in route.cells[1:]:
            dx, dy = x - state.pos[0], y - state.pos[1]
            outcome = self.move(state, dx, dy) if max(abs(dx), abs(dy)) == 1 else None
            assert outcome, f"cannot step from {state.pos} to {(x, y)}"
            state, action, cost = outcome
            states.append(state)
            expected.append((action, state.pos, cost))
        assert [step[:2] for step in route.steps] == [step[:2] for step in expected]
        assert all(is_close(step.cost, cost) for step, (_, _, cost) in zip(route.steps, expected, strict=True))
        assert is_close(route.cost, sum(cost for _, _, cost in expected))
        assert list(route.broken) == [pos for action, pos, _ in expected if action == "break"]
        assert route.xy.tolist() == [list(pos) for pos in route.cells]
        return states


def is_close(one, other):
    return one == other or math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)


def pareto(outcomes):
    front = []
    for breaks, cost in sorted(outcomes):
        if not front or (cost < front[-1][1] and not is_close(cost, front[-1][1])):
            front.append((breaks, cost))
    return front
