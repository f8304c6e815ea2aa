"""Seeded levels with keys and doors, as text."""

import random
from collections import deque
from string import ascii_lowercase, digits

import numpy as np

import gridbreach as gb

from . import maps

Room = tuple[int, int]
ROOM_WIDTH, ROOM_HEIGHT = 5, 3


def _room_tree(
    columns: int, rows: int, rng: random.Random
) -> tuple[list[Room], list[tuple[Room, Room]], list[tuple[Room, Room]]]:
    """Return the rooms in the order in which they were joined, the links that joined them, and the other walls."""
    order, links, spare = [(rng.randrange(columns), rng.randrange(rows))], [], []
    frontier: list[tuple[Room, Room]] = []
    while True:
        x, y = order[-1]
        around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        frontier += [((x, y), (u, v)) for u, v in around if 0 <= u < columns and 0 <= v < rows and (u, v) not in order]
        rng.shuffle(frontier)
        while frontier and frontier[-1][1] in order:
            spare.append(frontier.pop())
        if not frontier:
            return order, links, spare
        links.append(frontier.pop())
        order.append(links[-1][1])


def keyed_dungeon(
    seed: int, columns: int = 4, rows: int = 3, small_keys: int = 3, cracked: int = 3, mechanics: bool = False
) -> str:
    """What an ordinary generator makes: each key lies before its door, and then shortcuts are added.

    With `mechanics`, the levers x and y each open one gate (X, Y) and shut another (P, Q). For every six rooms there is
    a pair of stairs, marked with a digit, and a room of ice (_).
    """
    rng = random.Random(seed)
    order, links, spare = _room_tree(columns, rows, rng)
    cells = np.full((rows * (ROOM_HEIGHT + 1) + 1, columns * (ROOM_WIDTH + 1) + 1), "#")

    def inside(room: Room) -> tuple[slice, slice]:
        left, top = room[0] * (ROOM_WIDTH + 1) + 1, room[1] * (ROOM_HEIGHT + 1) + 1
        return slice(top, top + ROOM_HEIGHT), slice(left, left + ROOM_WIDTH)

    def drop(glyph: str, room: Room) -> None:
        floor = cells[inside(room)]
        floor[tuple(rng.choice(np.argwhere(floor == ".").tolist()))] = glyph

    def join(link: tuple[Room, Room], glyph: str) -> None:
        (x, y), (u, v) = link
        arrow = {(1, 0): ">", (-1, 0): "<", (0, 1): "v", (0, -1): "^"}[u - x, v - y]
        cells[(y + v + 1) * (ROOM_HEIGHT + 1) // 2, (x + u + 1) * (ROOM_WIDTH + 1) // 2] = glyph or arrow

    for room in order:
        cells[inside(room)] = "."
    drop("@", order[0])
    drop("!", order[-1])
    drop("*", rng.choice(order[:-1]))
    locks = {len(links) - 1: "Bb", **dict.fromkeys(rng.sample(range(len(links) - 1), small_keys), "+-")}
    for index, link in enumerate(links):
        join(link, locks.get(index, ".")[0])
        if index in locks:
            drop(locks[index][1], rng.choice(order[: index + 1]))
    rng.shuffle(spare)
    loops = [link for link in spare if order[-1] not in link]
    # An empty glyph stands for a ledge.
    for link, glyph in zip(loops, ["", ".", ""] * max(1, len(order) // 12), strict=False):
        join(link[:: rng.choice((1, -1))], glyph)
        spare.remove(link)
    for link in spare[:cracked]:
        join(link, "%")
    if mechanics:
        doorways = rng.sample([index for index in range(len(links)) if index not in locks], 4)
        for lever, opened, shut in zip(("xXP", "yYQ"), doorways[:2], doorways[2:], strict=True):
            join(links[opened], lever[1])
            join(links[shut], lever[2])
            drop(lever[0], rng.choice(order[: opened + 1]))
        for number in range(len(order) // 6):
            for room in rng.sample(order[:-1], 2):
                drop(str(number), room)
        for room in rng.sample(order, len(order) // 6):
            drop("#", room)
            floor = cells[inside(room)]
            floor[floor == "."] = "_"
    return "\n".join(map("".join, cells))


def with_mechanics(text: str) -> gb.Grid:
    """Return the grid of a `keyed_dungeon` that has them."""
    legend = {
        **dict.fromkeys(digits, gb.Floor()),
        **{name: gb.Switch(toggle=name) for name in "xy"},
        **{glyph: gb.Gate(needs=name) for glyph, name in ("Xx", "Yy")},
        **{glyph: gb.Gate(unless=name) for glyph, name in ("Px", "Qy")},
        "_": gb.Ice(),
    }
    grid, cells = gb.parse(text, legend), np.array([list(row) for row in text.split()])
    for digit in filter(text.__contains__, digits):
        grid.link(*((x, y) for y, x in np.argwhere(cells == digit).tolist()))
    return grid


def _distances(cells: np.ndarray, start: maps.Point) -> dict[maps.Point, maps.Point | None]:
    """Return each cell that plain floor leads to, nearest first, with the cell before it."""
    before: dict[maps.Point, maps.Point | None] = {start: None}
    frontier = deque([start])
    while frontier:
        x, y = frontier.popleft()
        for u, v in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= v < len(cells) and 0 <= u < len(cells[0]) and (u, v) not in before and cells[v][u] not in "#%":
                before[u, v] = x, y
                frontier.append((u, v))
    return before


def locked_map(mask: maps.Mask, keys: int, seed: int, wall: str = "#", letters: str = ascii_lowercase) -> str:
    """Lock corridors along the way from corner to corner, and put each key somewhere before its door."""
    rng, (start, goal) = random.Random(seed), maps.corners(mask)
    cells = np.where(mask, ".", wall).tolist()
    before = _distances(cells, start)
    way = [goal]
    while previous := before[way[-1]]:
        way.append(previous)
    framed = np.pad(mask, 1)
    narrow = [(x, y) for x, y in reversed(way[1:-4]) if framed[y : y + 3, x : x + 3].sum() == 3]
    doors = [narrow[(number + 1) * (len(narrow) - 1) // keys] for number in range(keys)]
    cells[start[1]][start[0]], cells[goal[1]][goal[0]] = "@", "!"
    nearest_first = list(before)
    for letter, (x, y) in zip(letters, doors, strict=False):
        cells[y][x] = letter.upper()
    for number, (letter, door) in enumerate(zip(letters, doors, strict=False)):
        shut = np.array(cells)
        shut[tuple(np.array(doors[number:]).T[::-1])] = "#"
        side = _distances(shut.tolist(), start).keys() & set(nearest_first[: nearest_first.index(door)])
        x, y = rng.choice(sorted(pos for pos in side if cells[pos[1]][pos[0]] == "."))
        cells[y][x] = letter
    return "\n".join(map("".join, cells))
