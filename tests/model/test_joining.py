"""Several maps as one grid."""

import random

import pytest
from levels import CLONES, level, random_case, seeds, shown_on_failure
from oracle import tiles_of

import gridbreach as gb


def two_floors():
    game = gb.join({"town": level("@.A!"), "cellar": level("@./.a")})
    game.link(game.at("town", 1, 0), game.at("cellar", 0, 0))
    return game


def test_a_route_goes_downstairs_for_a_key():
    game = two_floors()
    way = gb.route(game)
    assert game.maps == ("town", "cellar")
    assert way.cost == 9 and ("cellar", 1, 1) in map(game.where, way.cells)


def test_the_start_is_that_of_the_first_map_that_has_one():
    game = gb.join({"title": level(".!"), "town": level(".@"), "cellar": level("@/./!")})
    assert (game.where(game.start), game[game.at("cellar", 0, 0)]) == (("town", 1, 0), gb.Floor())
    assert sorted(map(game.where, game.goals)) == [("cellar", 0, 2), ("title", 1, 0)]


def test_each_map_arrives_whole_and_apart():
    for seed in seeds(40):
        cases = [random_case(10 * seed + part, "all") for part in range(random.Random(seed).randint(1, 6))]
        maps = {f"map {index}": case.grid for index, case in enumerate(cases)}
        flags = frozenset().union(*(grid.flags for grid in maps.values()))
        game, covered = gb.join(maps), set()
        with shown_on_failure(*cases):
            assert game.flags == flags
            for name, grid in maps.items():
                places = {pos: game.at(name, *pos) for pos in tiles_of(grid)}
                assert all(game.where(place) == (name, *pos) for pos, place in places.items())
                assert all(game[place] == grid[pos] for pos, place in places.items() if pos != grid.start)
                for own, joined in ((grid.links, game.links), (grid.fences, game.fences)):
                    moved = [thing._replace(a=places[thing.a], b=places[thing.b]) for thing in own]
                    assert moved == [thing for thing in joined if thing.a in places.values()]
                mover = gb.Mover(breaks=1, diagonal=True, corners="squeeze")
                found = gb.reach(game, 99, places[grid.start], mover=mover)
                assert {game.where(pos)[0] for pos in found} == {name}
                covered.update(places.values())
            assert {tile for pos, tile in tiles_of(game).items() if pos not in covered} <= {gb.Solid()}


def test_joining_copies_the_maps():
    town = level("@.!")
    game = gb.join({"town": town, "twin": town})
    game[game.at("twin", 1, 0)] = gb.Solid()
    town[2, 0] = gb.Wall()
    assert (str(town), gb.route(game).cost) == ("@.%", 2)


def test_a_joined_grid_can_be_joined_again():
    world = gb.join({"east": two_floors(), "sea": level("..")})
    assert world.maps == ("east/town", "east/cellar", "sea")
    assert world.where(gb.route(world).cells[-1]) == ("east/town", 3, 0)


@pytest.mark.parametrize("clone", CLONES)
def test_a_clone_keeps_its_maps(clone):
    game = two_floors()
    twin = clone(game)
    assert (twin, twin.maps, twin.at("cellar", 1, 1)) == (game, game.maps, game.at("cellar", 1, 1))


def test_a_single_grid_is_one_map():
    grid = level("@./.!")
    [name] = grid.maps
    assert (grid.at(name, 1, 0), grid.where((1, 0)), grid.objects) == ((1, 0), (name, 1, 0), ())


MISTAKES = [
    (lambda _: gb.join({}), ValueError, "no maps to join"),
    (lambda game: gb.join([game]), TypeError, "dict from names to grids"),
    (lambda game: gb.join({1: game}), TypeError, "map's name must be a str"),
    (lambda _: gb.join({"town": "@.!"}), TypeError, "expected a Grid"),
    (lambda game: gb.join({"a": game, "a/town": level(".")}), ValueError, "same name"),
    (lambda game: game.at("celar", 0, 0), ValueError, "did you mean 'cellar'"),
    (lambda game: game.at("roof", 0, 0), ValueError, "the maps are 'town', 'cellar'"),
    (lambda game: game.at("cellar", 2, 0), ValueError, r"\(2, 0\) is off the map 'cellar'"),
    (lambda game: game.at("cellar", -1, 0), ValueError, r"runs from \(0, 0\) to \(1, 1\)"),
    (lambda game: game.at("cellar", 0.5, 0), TypeError, "integers"),
    (lambda game: game.where(game.find(gb.Solid)[0]), ValueError, "between the maps"),
    (lambda game: game.where((99, 99)), ValueError, "is off the"),
]


@pytest.mark.parametrize(("mistake", "error", "message"), MISTAKES, ids=[row[2] for row in MISTAKES])
def test_mistake(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake(two_floors())
