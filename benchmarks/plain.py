"""The solvers that people usually write in plain Python, written with the usual care for speed."""

import heapq
import sys
from collections import deque

State = tuple[object, ...]

ARROWS = {">": (1, 0), "<": (-1, 0), "v": (0, 1), "^": (0, -1)}
STEPS = tuple(ARROWS.values())


def _find(rows: list[str], glyph: str) -> tuple[int, int]:
    return next((row.index(glyph), y) for y, row in enumerate(rows) if glyph in row)


def search_cells(rows: list[str], goal: str | None) -> int:
    """Breadth-first over (cell, keys held): to a goal, or else until every key is held."""
    width, height = len(rows[0]), len(rows)
    all_keys = sum({1 << (ord(glyph) - 97) for row in rows for glyph in row if glyph.islower()})
    first = (*_find(rows, "@"), 0)
    frontier, seen = deque([(first, 0)]), {first}
    while frontier:
        (x, y, keys), cost = frontier.popleft()
        if rows[y][x] == goal if goal else keys == all_keys:
            return cost
        for u, v in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if not (0 <= u < width and 0 <= v < height) or (glyph := rows[v][u]) == "#":
                continue
            if "A" <= glyph <= "Z" and not keys >> (ord(glyph) - 65) & 1:
                continue
            state = (u, v, keys | 1 << (ord(glyph) - 97) if "a" <= glyph <= "z" else keys)
            if state not in seen:
                seen.add(state)
                frontier.append((state, cost + 1))
    return -1


def _ways_to_keys(rows: list[str], glyph: str) -> list[tuple[str, int, int, int]]:
    """Return (key, its bit, distance, the keys and doors on the way) for each other key."""
    first = _find(rows, glyph)
    frontier, seen, ways = deque([(first, 0, 0)]), {first}, []
    while frontier:
        (x, y), cost, needs = frontier.popleft()
        if cost and rows[y][x].isalpha():
            bit = 1 << (ord(rows[y][x].lower()) - 97)
            if rows[y][x].islower():
                ways.append((rows[y][x], bit, cost, needs))
            needs |= bit
        for u, v in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if rows[v][u] != "#" and (u, v) not in seen:
                seen.add((u, v))
                frontier.append(((u, v), cost + 1, needs))
    return ways


def search_keys(rows: list[str]) -> int:
    """Dijkstra's over (last key, keys held), until every key is held. It is wrong if a door can be walked round."""
    keys = [glyph for row in rows for glyph in row if glyph.islower()]
    ways = {glyph: _ways_to_keys(rows, glyph) for glyph in ["@", *keys]}
    frontier, best = [(0, "@", 0)], {("@", 0): 0}
    while frontier:
        cost, here, held = heapq.heappop(frontier)
        if held.bit_count() == len(keys):
            return cost
        if cost == best[here, held]:
            for key, bit, distance, needs in ways[here]:
                if not (held & bit or needs & ~held) and cost + distance < best.get((key, held | bit), sys.maxsize):
                    best[key, held | bit] = cost + distance
                    heapq.heappush(frontier, (cost + distance, key, held | bit))
    return -1


def check_dungeon(rows: list[str]) -> tuple[int | None, int | None]:
    """Return the costs of the cheapest win and softlock, searching over (cell, cells used up)."""
    first = (*_find(rows, "@"), frozenset(), 0, 0, False)
    costs, leads_from, frontier, wins = {first: 0}, {first: []}, deque([first]), []
    while frontier:
        state = x, y, used, small, bombs, boss = frontier.popleft()
        if rows[y][x] == "!":
            wins.append(state)
            continue
        for step in (ARROWS[rows[y][x]],) if rows[y][x] in ARROWS else STEPS:
            cell = u, v = x + step[0], y + step[1]
            glyph = "." if cell in used else rows[v][u]
            if glyph == "#" or ARROWS.get(glyph, step) != step:
                continue
            if glyph in "-+*%bB":
                keys, breaks = (small + (glyph == "-") - (glyph == "+"), bombs + (glyph == "*") - (glyph == "%"))
                if keys < 0 or breaks < 0 or (glyph == "B" and not boss):
                    continue
                after = (u, v, used | {cell}, keys, breaks, boss or glyph == "b")
            else:
                after = (u, v, used, small, bombs, boss)
            if after not in costs:
                costs[after], leads_from[after] = costs[state] + 1, []
                frontier.append(after)
            leads_from[after].append(state)
    return _win_and_softlock(costs, leads_from, wins)


def check_mechanics(rows: list[str]) -> tuple[int | None, int | None]:
    """The same for a dungeon with levers, stairs and ice, over (cell, heading of a slide, cells used up, levers)."""
    pads = [(glyph, x, y) for y, row in enumerate(rows) for x, glyph in enumerate(row) if glyph.isdigit()]
    stairs = {one[1:]: other[1:] for one in pads for other in pads if one[0] == other[0] and one != other}
    first = (*_find(rows, "@"), None, frozenset(), 0, 0, False, False, False)
    costs, leads_from, frontier, wins = {first: 0}, {first: []}, deque([first]), []
    while frontier:
        state = x, y, slide, used, small, bombs, boss, red, blue = frontier.popleft()
        if rows[y][x] == "!":
            wins.append(state)
            continue
        following = [(*stairs[x, y], None, *state[3:])] if (x, y) in stairs else []
        shut = "#" + ("P" if red else "X") + ("Q" if blue else "Y")
        steps = (ARROWS[rows[y][x]],) if rows[y][x] in ARROWS else STEPS
        if slide:
            ahead = "." if (x + slide[0], y + slide[1]) in used else rows[y + slide[1]][x + slide[0]]
            if ahead not in shut and ahead not in "+%B" and ARROWS.get(ahead, slide) == slide:
                steps = (slide,)
        for step in steps:
            cell = u, v = x + step[0], y + step[1]
            glyph = "." if cell in used else rows[v][u]
            if glyph in shut or ARROWS.get(glyph, step) != step:
                continue
            if glyph in "-+*%bB":
                keys, breaks = (small + (glyph == "-") - (glyph == "+"), bombs + (glyph == "*") - (glyph == "%"))
                if keys >= 0 and breaks >= 0 and (glyph != "B" or boss):
                    following.append((u, v, None, used | {cell}, keys, breaks, boss or glyph == "b", red, blue))
            else:
                heading = step if glyph == "_" else None
                following.append((u, v, heading, used, small, bombs, boss, red ^ (glyph == "x"), blue ^ (glyph == "y")))
        for after in following:
            if after not in costs:
                costs[after], leads_from[after] = costs[state] + 1, []
                frontier.append(after)
            leads_from[after].append(state)
    return _win_and_softlock(costs, leads_from, wins)


def _win_and_softlock(
    costs: dict[State, int], leads_from: dict[State, list[State]], wins: list[State]
) -> tuple[int | None, int | None]:
    if not wins:
        return None, None
    cheapest, winnable = costs[wins[0]], set(wins)
    while wins:
        for state in leads_from[wins.pop()]:
            if state not in winnable:
                winnable.add(state)
                wins.append(state)
    return cheapest, min((cost for state, cost in costs.items() if state not in winnable), default=None)


def judge_2206() -> int:
    height, width = map(int, sys.stdin.readline().split())
    rows = [sys.stdin.readline() for _ in range(height)]
    lengths = [[[0] * width for _ in range(height)] for _ in range(2)]
    lengths[0][0][0] = 1
    frontier = deque([(0, 0, 0)])
    while frontier:
        broken, y, x = frontier.popleft()
        length = lengths[broken][y][x]
        if y == height - 1 and x == width - 1:
            return length
        for v, u in ((y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)):
            if 0 <= v < height and 0 <= u < width:
                layer = broken + (rows[v][u] == "1")
                if layer < 2 and not lengths[layer][v][u]:
                    lengths[layer][v][u] = length + 1
                    frontier.append((layer, v, u))
    return -1


if __name__ == "__main__":
    print(judge_2206())
