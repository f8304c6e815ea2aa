"""Seeded levels in the style of Chip's Challenge: many doors that use up keys, chips, and a socket before the goal.

Each is built round one winning play, and has no key to spare on it.
"""

import random
from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise, product

import gridbreach as gb

Cell = tuple[int, int]
COLOURS = ("red", "blue", "yellow", "green")
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def _door(colour: str) -> gb.Door:
    return gb.Door(colour, consumes=True)


def _around(cell: Cell) -> Iterator[Cell]:
    return ((cell[0] + dx, cell[1] + dy) for dx, dy in STEPS)


def _grid_of(tiles: dict[Cell, object]) -> gb.Grid:
    width, height = (max(cell[axis] for cell in tiles) + 1 for axis in (0, 1))
    grid = gb.Grid.from_costs([[0] * width] * height)
    for cell, tile in tiles.items():
        grid[cell] = tile
    return grid


def _doors_to_join(doors: set[Cell], cells: set[Cell], chips: set[Cell], rng: random.Random) -> list[Cell]:
    """Return the doors, in order, of a tree from the corner that goes on to the nearest chip each time."""
    tree, opened = {(0, 0)}, []
    while not chips <= tree:
        before: dict[Cell, Cell] = {}
        frontier = [(0, rng.random(), cell, cell) for cell in sorted(tree)]
        frontier.sort()
        while True:
            price, _, cell, origin = heappop(frontier)
            if cell in before:
                continue
            before[cell] = origin
            if cell in chips - tree:
                break
            for other in _around(cell):
                if other in cells and other not in before:
                    heappush(frontier, (price + (other in doors and other not in tree), rng.random(), other, cell))
        path = []
        while cell not in tree:
            path.append(cell)
            cell = before[cell]
        tree.update(path)
        opened += [cell for cell in reversed(path) if cell in doors]
    return opened


def door_maze(seed: int, side: int = 24, chips: int = 30, colours: int = 1) -> gb.Grid:
    """Return a field of doors with floor between. The keys, all at the start, open the best of three trees."""
    rng, cells = random.Random(seed), set(product(range(side), repeat=2))
    inner = sorted(cells - {(0, 0), (side - 1, side - 1)})
    doors = set(rng.sample(inner, round(0.62 * len(inner))))
    spots = set(rng.sample(sorted(set(inner) - doors), chips))
    colour_of = {cell: rng.choice(COLOURS[:colours]) for cell in sorted(doors)}
    opened = min((_doors_to_join(doors, cells, spots | {(side - 1, side - 1)}, rng) for _ in range(3)), key=len)
    tiles = {cell: _door(colour_of[cell]) if cell in doors else gb.Floor() for cell in cells}
    tiles |= dict.fromkeys(spots, gb.Key("chip"))
    tiles |= {(side, side - 1): gb.Door("chip", count=chips), (side + 1, side - 1): gb.Goal()}
    # The keys fill a hall to the left of the corner.
    hall = -(-len(opened) // side) + 1
    tiles = {(x + hall + 1, y): tile for (x, y), tile in tiles.items()}
    tiles |= dict.fromkeys([*product(range(hall), range(side)), (hall, 0)], gb.Floor()) | {(hall, 0): gb.Start()}
    tiles |= {(index // side, index % side): gb.Key(colour_of[cell]) for index, cell in enumerate(opened)}
    return _grid_of(tiles)


def key_rooms(
    seed: int,
    columns: int = 12,
    rows: int = 12,
    *,
    colours: int = 4,
    cover: float = 0.7,
    thickness: int = 1,
    floors: int = 1,
    chip_share: float = 0.3,
    decoy_keys: float = 0.5,
    mechanics: bool = False,
) -> gb.Grid:
    """Return a lattice of rooms with up to `thickness` doors in each wall, and keys behind doors.

    The play enters the share `cover` of the rooms, and finds each key at most three rooms before its door. The other
    rooms are decoys, and the share `decoy_keys` of them hold a key. Floors lie one below the other, joined by ledges.

    With `mechanics` they are joined by conveyors, links and crumbling floor, and corridors have ice and gates.
    """
    rng, pitch = random.Random(seed), 3 + thickness + mechanics
    tiles: dict[Cell, object] = {}
    things: dict[Cell, list[object]] = {room: [] for room in product(range(columns), range(rows))}
    links, visited, joined, flags = [], [], set(), count()

    def corridor(room: Cell, other: Cell) -> list[Cell]:
        (x, y), (dx, dy) = room, (other[0] - room[0], other[1] - room[1])
        return [(x * pitch + 1 + dx * step, y * pitch + 1 + dy * step) for step in range(2, pitch - 1)]

    def lock(room: Cell, other: Cell) -> list[str]:
        cells, names = corridor(room, other), rng.choices(COLOURS[:colours], k=rng.randint(1, thickness))
        tiles.update(dict.fromkeys(cells, gb.Floor()) | dict(zip(cells, map(_door, names), strict=False)))
        if mechanics and rng.random() < 0.3:
            tiles[cells[-1]] = gb.Ice()
        joined.add(frozenset((room, other)))
        return names

    def hide(thing: object) -> None:
        roomy = [room for room in visited if len(things[room]) < 7]
        things[rng.choice(roomy[-3:])].append(thing)

    def go_down(room: Cell, below: Cell) -> None:
        cells, way = corridor(room, below), rng.choice(["conveyor", "link", "crumble"]) if mechanics else "ledge"
        if way == "link":
            links.append(tuple((x * pitch + 1, y * pitch + 1) for x, y in (room, below)))
        else:
            drop = {"ledge": gb.Ledge("down"), "conveyor": gb.Conveyor("down"), "crumble": gb.Crumble()}[way]
            tiles.update(dict.fromkeys(cells, gb.Floor()) | {cells[0]: drop})

    entry = (rng.randrange(columns), 0)
    for top, bottom in pairwise(rows * floor // floors for floor in range(floors + 1)):
        rooms, tree = {room for room in things if top <= room[1] < bottom}, [entry]
        visited.append(entry)
        while len(tree) < cover * len(rooms) or tree[-1][1] < bottom - 1:
            walls = [(room, other) for room in tree for other in _around(room) if other in rooms and other not in tree]
            if not walls:
                break
            room, other = rng.choice(walls[-3:] if rng.random() < 0.8 else walls)
            for name in lock(room, other):
                hide(gb.Key(name))
            if mechanics and rng.random() < 0.1:
                flag = f"flag {next(flags)}"
                tiles[corridor(room, other)[-1]] = gb.Gate(needs=flag)
                hide(gb.Switch(on=flag) if rng.random() < 0.7 else gb.Switch(toggle=flag))
            tree.append(other)
            visited.append(other)
            things[other] += [gb.Key("chip")] * (rng.random() < chip_share)
        for room in sorted(rooms):
            for other in rooms.intersection(_around(room)):
                if frozenset((room, other)) not in joined and room < other and rng.random() < 0.9:
                    lock(room, other)
            if room not in tree and rng.random() < decoy_keys:
                things[room].append(gb.Key(rng.choice(COLOURS[:colours])))
        last = next(room for room in reversed(tree) if room[1] == bottom - 1)
        entry = (last[0], bottom)
        if bottom < rows:
            go_down(last, entry)
    things[visited[0]].append(gb.Start())
    chips = Counter(thing for room in things.values() for thing in room)[gb.Key("chip")]
    for (x, y), inside in things.items():
        cells = [(x * pitch + dx, y * pitch + dy) for dx, dy in product(range(3), repeat=2)]
        tiles |= dict.fromkeys(cells, gb.Floor()) | dict(
            zip(rng.sample(cells[:4] + cells[5:], 8), inside, strict=False)
        )
    x, y = corridor(last, entry)[0]
    tiles |= {(x, y): gb.Door("chip", count=chips) if chips else gb.Floor(), (x, y + 1): gb.Goal()}
    grid = _grid_of(tiles)
    for a, b in links:
        grid.link(a, b, both=False)
    return grid
