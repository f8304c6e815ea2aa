"""Small levels that pathfinders commonly get wrong, with answers from exhaustive search."""

import math

import numpy as np
import pytest
from levels import level
from oracle import Oracle

import gridbreach as gb

ROOT_2 = pytest.approx(math.sqrt(2))

COSTS = {
    "no break, no way": ("@%..%!/...###", {}, None),
    "a break is saved for later": ("@%..%!/...###", {"breaks": 1}, 7),
    "two breaks are both used": ("@%..%!/...###", {"breaks": 2}, 5),
    "a cheap break is taken": ("@%!/.#./...", {"breaks": 1, "break_cost": 3}, 5),
    "a dear break is walked round": ("@%!/.#./...", {"breaks": 1, "break_cost": 5}, 6),
    "a hole is paid for once": ("a%@A!", {"breaks": 1}, 6),
    "also when there is a way that needs no key": (
        "a%@A!/##.#./##.#./##.#./##.#./##...",
        {"breaks": 1, "break_cost": 4},
        10,
    ),
    "a hole lets a diagonal back in": (
        "!%%@%##/#####**",
        {"breaks": 1, "diagonal": True, "diagonal_cost": 1, "corners": "squeeze"},
        9,
    ),
    "an opened door stays open": ("a+@A!", {"keys": ["small"]}, 6),
    "a small key is used up": ("@-++!", {}, None),
    "nested locks": ("bAa@B!", {}, 8),
    "a key behind its own door": ("@Aa!", {}, None),
    "a bomb behind the start": ("*.@%!", {}, 6),
    "a mover that picks nothing up": ("a@A!", {"picks_up": False}, None),
    "nor refills a key that it spent": ("@+-+!", {"picks_up": False, "keys": ["small"]}, None),
    "nor a break": ("@%*%!", {"picks_up": False, "breaks": 1}, None),
    "a corner avoided": ("@#/.!", {"diagonal": True}, 2),
    "a corner cut": ("@#/.!", {"diagonal": True, "corners": "cut"}, ROOT_2),
    "two corners cannot be cut": ("@#/#!", {"diagonal": True, "corners": "cut"}, None),
    "two corners squeezed": ("@#/#!", {"diagonal": True, "corners": "squeeze"}, ROOT_2),
    "a closed door is a corner": ("@A/.!", {"diagonal": True}, 2),
    "the nearest goal wins": ("!..@.!", {}, 2),
    "a ledge is not climbed": ("@<!", {}, None),
    "free floor is floor": ("@,,,!", {}, 1),
    "dear floor is walked round": ("@~~!/....", {}, 5),
    "a small body fits": ("@.#.!/...../..#..", {}, 6),
    "a big body does not": ("@.#.!/...../..#..", {"size": 2}, None),
}


@pytest.mark.parametrize(("text", "abilities", "cost"), COSTS.values(), ids=COSTS)
def test_cost(text, abilities, cost):
    grid, mover = level(text), gb.Mover(**abilities)
    route = gb.route(grid, mover=mover)
    assert (route and route.cost) == cost
    assert route is None or Oracle(grid, mover).replay(route)[-1].pos in grid.goals


def test_tradeoffs_and_digging_as_a_last_resort():
    grid, mover = level("@%%!/.##./.%.."), gb.Mover(breaks=2)
    assert [(len(way.broken), way.cost) for way in gb.tradeoffs(grid, mover=mover)] == [(1, 7), (2, 3)]
    assert gb.route(grid, mover=mover, prefer="intact").cost == 7


def test_nothing_is_smashed_on_a_tie():
    route = gb.route(level("@%/.!"), mover=gb.Mover(breaks=1))
    assert (route.cost, route.broken) == (2, ())


def test_costs_below_one():
    assert gb.route(gb.Grid.from_costs([[1] * 4, [0.1] * 4]), (0, 0), (3, 0)).cost == pytest.approx(1.4)


def test_a_total_past_32_bits():
    cost = gb.route(gb.Grid.from_costs(np.full((1, 3), 2e9, np.int32)), (0, 0), (2, 0)).cost
    assert (cost, type(cost)) == (4_000_000_000, int)


def test_a_field_charges_the_cell_entered():
    assert gb.field(gb.Grid.from_costs([[1, 1, 9]]), (2, 0))[0, 0] == 10


@pytest.mark.parametrize("extra", [gb.Floor(), gb.Floor(3), gb.Ledge("up")], ids=str)
def test_ties_do_not_zig_zag(extra):
    """The odd tile in the corner makes the question go to another kernel."""
    grid, mover = level("...../...../....."), gb.Mover(diagonal=True, diagonal_cost=1)
    grid[0, 0] = extra
    for route in (gb.route(grid, (0, 1), (4, 1), mover=mover), gb.field(grid, (4, 1), mover=mover).route((0, 1))):
        assert [y for _, y in route.cells] == [1] * 5


def test_approach_gives_a_tie_to_the_cheaper_cell():
    assert gb.approach(level("@../.#./..."), goal=(1, 1)).cost == 1


def test_already_there_is_a_route():
    route = gb.route(level("."), (0, 0), (0, 0))
    assert route and (route.cost, route.cells, route.steps) == (0, ((0, 0),), ())


@pytest.mark.parametrize(("text", "action"), [("a.!", "pickup"), ("+.!", "unlock")])
def test_a_start_on_a_thing_begins_with_a_free_step(text, action):
    assert gb.route(level(text), (0, 0)).steps[0] == gb.Step(action, (0, 0), 0)


@pytest.mark.parametrize(
    ("text", "abilities", "kind"),
    [
        ("@~!", {}, int),
        ("@:!", {}, float),
        ("@.!", {"diagonal": True}, float),
        ("@%!", {"breaks": 1, "break_cost": 2.0}, int),
        ("@%!", {"breaks": 1, "break_cost": 0.5}, float),
    ],
)
def test_a_cost_is_an_int_when_everything_is_whole(text, abilities, kind):
    assert type(gb.route(level(text), mover=gb.Mover(**abilities)).cost) is kind
