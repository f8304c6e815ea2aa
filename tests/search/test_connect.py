"""Joining places, against trying every set of walls."""

import math
import random
from itertools import combinations, product

import numpy as np
import pytest
from levels import CLONES, MECHANICS, MECHANICS_LEGEND, level, random_case, seeds, shown_on_failure
from oracle import STRAIGHT, is_close, tiles_of
from scipy import ndimage

import gridbreach as gb
from gridbreach.core import OutOfTime
from gridbreach.search.engines import joinings as connecting

HARDNESSES = [[1], [1], [1, 2, 3, 7], [0, 1, 1, 2], [0.1, 0.2, 0.3, 1, 2.5]]


def are_joined(tiles, removed, places):
    """Flood a level of floor, solid and walls. A margin round it stands for OUTSIDE, if that is a place."""
    is_open = {pos for pos, tile in tiles.items() if tile == gb.Floor()}.union(removed)
    if gb.OUTSIDE in places:
        right, bottom = max(tiles)
        is_open |= set(product(range(-1, right + 2), range(-1, bottom + 2))) - tiles.keys()
    cells = [(-1, -1) if place is gb.OUTSIDE else place for place in places]
    frontier = [cell for cell in cells[:1] if cell in is_open]
    reached = set(frontier)
    for x, y in frontier:
        new = {(x + dx, y + dy) for dx, dy in STRAIGHT} & is_open - reached
        reached |= new
        frontier += new
    return reached.issuperset(cells)


def least_cost(tiles, places):
    """Try each wall in and out, and give up on a branch that costs too much or has nothing left that joins."""
    best = math.inf

    def branch(removed, left, cost):
        nonlocal best
        if cost >= best or not are_joined(tiles, removed + left, places):
            return
        if are_joined(tiles, removed, places):
            best = cost
        else:
            branch(removed, left[1:], cost)
            branch(removed + left[:1], left[1:], cost + tiles[left[0]].hardness)

    branch([], [pos for pos, tile in tiles.items() if isinstance(tile, gb.Wall)], 0)
    return best


def assert_sound(tiles, places, found):
    assert list(found.walls) == sorted(set(found.walls), key=lambda pos: pos[::-1])
    assert found.cost == math.fsum(tiles[pos].hardness for pos in found.walls)
    assert are_joined(tiles, found.walls, places)
    assert not any(are_joined(tiles, set(found.walls) - {pos}, places) for pos in found.walls)


def random_rock(rng, width, height, floor, solid):
    hardnesses, grid = rng.choice(HARDNESSES), gb.Grid.from_costs(np.ones((height, width)))
    for pos in product(range(width), range(height)):
        if rng.random() > floor:
            grid[pos] = gb.Solid() if rng.random() < solid else gb.Wall(rng.choice(hardnesses))
    return grid


def test_small_maps_agree_with_brute_force():
    for seed in seeds(250):
        rng = random.Random(seed)
        grid = random_rock(rng, rng.randint(1, 6), rng.randint(2, 4), 0.3, 0.15)
        tiles = tiles_of(grid)
        spots = [pos for pos in tiles if tiles[pos] != gb.Solid() or seed % 10 == 0]
        places = rng.choices([gb.OUTSIDE, *spots], k=rng.randint(0, 11)) if seed % 4 else None
        with shown_on_failure(seed, grid, places):
            found = gb.connect(grid, places)
            count = len(gb.regions(grid).sizes) - 1 if places is None else len(set(places))
            places = grid.find(gb.Floor) if places is None else places
            least = least_cost(tiles, places)
            if not found:
                assert least == math.inf
                continue
            assert_sound(tiles, places, found)
            assert found.bound - 1e-9 <= least <= found.cost + 1e-9
            assert count > 6 or found.cost == found.bound


def steiner_cost(grid, places):
    """Dreyfus and Wagner's recursion with nothing pruned, for maps that are too large for brute force."""
    tiles = tiles_of(grid).values()
    weights = np.reshape([getattr(tile, "hardness", 0) for tile in tiles], (grid.height, grid.width))
    costs = np.full((1 << len(places), grid.height + 2, grid.width + 2), math.inf)
    inner = costs[:, 1:-1, 1:-1]
    for bit, (x, y) in enumerate(places):
        inner[1 << bit, y, x] = weights[y, x]
    for subset, table in list(enumerate(costs))[1:]:
        halves = np.array([half for half in range(subset) if half & subset == half])
        better = (inner[halves] + inner[subset - halves] - weights).min(0)
        while True:
            np.minimum(inner[subset], better, out=inner[subset])
            better = np.min([table[2:, 1:-1], table[:-2, 1:-1], table[1:-1, 2:], table[1:-1, :-2]], 0) + weights
            if not (better < inner[subset] - 1e-12).any():
                break
    return inner[-1].min()


@pytest.mark.parametrize("is_misled", [False, True])
def test_larger_maps_agree_with_the_plain_recursion(monkeypatch, is_misled):
    if is_misled:
        # The bounds seldom differ, so a poor first tree gives the exact search its work.
        monkeypatch.setattr(connecting, "_DISCOUNTS", [0])
    for seed in seeds(25):
        rng = random.Random(seed)
        grid = random_rock(rng, 14, 12, rng.choice([0, 0.1, 0.35]), 0)
        places = rng.sample(sorted(tiles_of(grid)), rng.choice([3, 4, 5, 6, 6, 6, 7]))
        with shown_on_failure(seed, grid, places):
            found, least = gb.connect(grid, places), steiner_cost(grid, places)
            assert_sound(tiles_of(grid), places, found)
            assert found.bound - 1e-9 <= least <= found.cost + 1e-9
            assert len(places) > 6 or (found.cost == found.bound and is_close(found.cost, least))


def share_a_region(grid, walls, places):
    dug = grid.copy()
    for pos in walls:
        dug[pos] = gb.Floor()
    numbers = gb.regions(dug)
    return all(numbers[place] == numbers[places[0]] != 0 for place in places)


@pytest.mark.parametrize("mix", MECHANICS)
def test_among_mechanics_the_places_end_in_one_region(mix):
    for seed in seeds(30):
        case, rng = random_case(seed, mix, most_things=4), random.Random(seed)
        grid = case.grid
        for pos in (*grid.find(gb.Solid), *grid.find(gb.Floor)):
            grid[pos] = gb.Wall() if rng.random() < 0.6 else grid[pos]
        with shown_on_failure(case):
            walls, places = grid.find(gb.Wall), [grid.start, grid.goals[0]]
            has_one_way = grid.find(gb.Ice) or grid.find(gb.Ledge) or grid.find(gb.Conveyor)
            pairs = {(wire.a, wire.b, wire.needs) for wire in grid.links}, {tuple(wire) for wire in grid.fences}
            has_one_way = has_one_way or any((b, a, needs) not in ends for ends in pairs for a, b, needs in ends)
            has_one_way = has_one_way or any(link.forced or isinstance(grid[link.a], gb.Door) for link in grid.links)
            try:
                found = gb.connect(grid, places)
            except gb.SearchLimit:
                assert has_one_way
                continue
            assert share_a_region(grid, found.walls if found else walls, places) == bool(found)
            assert not found or has_one_way or found.cost == found.bound
            for count in range(min(math.ceil(found.bound) if found else 3, 3)):
                for some in combinations(walls, count):
                    cost = sum(grid[pos].hardness for pos in some)
                    assert not share_a_region(grid, some, places) or cost >= found.bound


@pytest.mark.parametrize("mix", MECHANICS)
def test_among_mechanics_a_map_with_few_walls_agrees_with_brute_force(mix):
    for seed in seeds(25):
        case, rng = random_case(seed, mix, most_things=4, longest=5), random.Random(seed)
        grid, free = case.grid, [*case.grid.find(gb.Solid), *case.grid.find(gb.Floor)]
        for pos in rng.sample(free, min(len(free), max(6 - len(grid.find(gb.Wall)), 0))):
            grid[pos] = gb.Wall(rng.choice([1, 1, 2, 0.5]))
        walls, places = grid.find(gb.Wall), rng.sample(sorted(tiles_of(grid)), rng.choice([2, 2, 3]))
        with shown_on_failure(case, places):
            sets = (some for count in range(len(walls) + 1) for some in combinations(walls, count))
            costs = [sum(grid[pos].hardness for pos in some) for some in sets if share_a_region(grid, some, places)]
            found = gb.connect(grid, places)
            assert (found and (found.cost, found.bound)) == ((min(costs),) * 2 if costs else None)
            assert not found or share_a_region(grid, found.walls, places)


def test_many_caves_are_joined_near_the_bound():
    mask = np.random.default_rng(0).random((90, 120)) > 0.5
    mask = ndimage.uniform_filter(mask * 1.0, 3) > 0.7
    found = gb.connect(gb.Grid.from_array(mask, {True: gb.Floor(), False: gb.Wall()}))
    mask[tuple(np.transpose(found.walls))[::-1]] = True
    assert ndimage.label(mask)[1] == 1
    assert found.bound <= found.cost == len(found.walls) <= 1.1 * found.bound


@pytest.mark.parametrize(
    ("text", "places", "walls"),
    [
        ("##", None, []),
        (".%.", [], []),
        (".%.", (0, 0), []),
        (".%.", (1, 0), [(1, 0)]),
        (".%.", gb.OUTSIDE, []),
        (".%.", np.array([[True, False, True]]), [(1, 0)]),
        (".%.", np.array([[0, 0], [2, 0], [0, 0]]), [(1, 0)]),
        (".%.", {(0, 0), (2, 0), gb.OUTSIDE}, []),
        ("#%#/#.#/###", iter([(1, 1), gb.OUTSIDE]), [(1, 0)]),
        (".#.", None, None),
        (".#.", (1, 0), None),
        (".#/%.", None, [(0, 1)]),
        (".A./%%%", None, [(0, 1), (1, 1), (2, 1)]),
        # A ledge is no place, and no way back.
        (".>./%%%", None, [(0, 1), (1, 1), (2, 1)]),
        (".>.%./.<.##", None, [(3, 0)]),
        ("._.%.", None, [(3, 0)]),
        (".%./#_#", None, [(1, 0)]),
        ("%%%/.%./#_#", None, [(1, 1)]),
        ("__%__", None, [(2, 0)]),
        (".>.", None, None),
        (".>./%#%/.<.", None, [(0, 1), (2, 1)]),
        ("._%./#.##", None, None),
        (".%%%/%%>%/%%%%/%%%%", None, []),
        # A patch of ice needs only to be reached somewhere.
        ("%%%_%/.%___/%%%_%/%%%%%", None, [(1, 1)]),
        ("_e#5", None, []),
        ("e%.5.%e", None, [(1, 0), (5, 0)]),
        (".%./###", [gb.OUTSIDE, np.array([[True, False, True], [False] * 3])], []),
    ],
)
def test_known_answers(text, places, walls):
    found = gb.connect(level(text, MECHANICS_LEGEND | {"e": gb.Door(group="five")}), places)
    assert (found and list(found.walls)) == walls


def test_one_way_moves_among_many_walls_can_leave_a_joining_undecided():
    with pytest.raises(gb.SearchLimit, match="undecided: ice, ledges"):
        gb.connect(level(".>.#%%%%/%#%#%%%%/.<.#%%%%", MECHANICS_LEGEND))


def test_ten_walls_on_a_thousand_cells_are_decided_from_outside_too():
    rows = ["#v#%#", "#.#%#", "#%#^#", "#...#", "#", "#%%%%%%%#", *"####"]
    found = gb.connect(level("/".join(row.ljust(100, "#") for row in rows)), [gb.OUTSIDE, (1, 1)])
    assert (found.cost, found.bound) == (3, 3)


def test_a_tunnel_that_is_only_tried_does_not_overflow():
    assert gb.connect(level("XXX/.>./%#%/.<.", {"X": gb.Wall(1e18)}), [(0, 1), (2, 1)]).cost == 2


def test_rounding_does_not_part_a_bound_from_its_cost():
    legend = {"1": gb.Wall(0.1), "2": gb.Wall(0.2), "3": gb.Wall(0.3)}
    rows = ["#.2#.", ".3.#3", ".1.3.", ".23#.", "#", "1" * 12]
    grid = level("/".join(row.ljust(12, "#") for row in rows), legend)
    grid.fence((0, 2), (1, 2), both=False)
    found = gb.connect(grid)
    assert found.bound == found.cost == pytest.approx(0.9)


def test_links_and_fences_count():
    grid = level(".%%%.#%.")
    grid.link((0, 0), (6, 0))
    grid.link((3, 0), (7, 0))
    assert gb.connect(grid).walls == ((3, 0), (6, 0))
    grid.fence((6, 0), (7, 0), both=False)
    assert gb.connect(grid).walls == ((1, 0), (2, 0), (3, 0))


@pytest.mark.parametrize(("text", "forced"), [("..%.", True), ("..%__", False)])
def test_a_region_that_only_a_link_leaves_is_a_place(text, forced):
    grid = level(text, MECHANICS_LEGEND)
    grid.link((3, 0), (0, 0), both=False, forced=forced)
    assert gb.connect(grid).walls == ((2, 0),)


def test_a_ledge_that_touches_the_linked_part_of_a_region_is_no_place():
    grid = level(".%>.", MECHANICS_LEGEND)
    grid.link((0, 0), (3, 0))
    assert gb.connect(grid).walls == ()


def test_a_cost_is_an_int_if_it_is_whole():
    assert [repr(gb.connect(level(text)).cost) for text in (".`.", ".``.", ".&.", ".")] == ["0.5", "1", "3", "0"]
    with pytest.raises(ValueError, match="scale the costs down"):
        gb.connect(level(".XX.", {"X": gb.Wall(1e308)}))


@pytest.mark.parametrize("clone", CLONES)
def test_a_connection_can_be_copied(clone):
    found = gb.connect(level(".%`."))
    assert clone(found) == found
    assert repr(clone(found)) == "<Connection of 2 walls, cost 1.5, bound 1.5>"


def test_a_connection_is_drawn():
    grid = level(".%%.")
    assert "Removing 2 walls joins the places for 2" in str(gb.draw(grid, gb.connect(grid)))
    with pytest.raises(ValueError, match="does not fit"):
        gb.draw(level("...."), gb.connect(grid))


@pytest.mark.parametrize("text", [".%%.", ".%%.>"])
def test_time_that_runs_out_leaves_the_joining_in_hand(monkeypatch, text):
    def too_late(_):
        raise OutOfTime

    monkeypatch.setattr(connecting, "dual_ascent", lambda _: 1)
    monkeypatch.setattr(connecting, "DreyfusWagner", too_late)
    with pytest.raises(gb.SearchLimit, match="ran out of time") as limit:
        gb.connect(level(text), timeout=60)
    assert limit.value.best == gb.Connection(((1, 0), (2, 0)), 2, 1)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"places": [(0, 0), (3, 0)]}, ValueError, r"place \(3, 0\) is off"),
        ({"places": [gb.OUTSIDE, (-1, 0)]}, ValueError, r"place \(-1, 0\) is off"),
        ({"places": "all"}, TypeError, "a position"),
        ({"places": [(0, 0), None]}, TypeError, "pair of"),
        ({"places": np.ones((2, 2), bool)}, ValueError, "mask"),
        ({"timeout": -1}, ValueError, "timeout"),
        ({"timeout": 0}, gb.SearchLimit, "ran out of time"),
    ],
)
def test_bad_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        gb.connect(level(".%."), **arguments)
