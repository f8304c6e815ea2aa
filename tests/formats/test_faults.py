"""Small files that are easy to misread, each with the cost of its cheapest route."""

import shutil

import pytest
from formats.makers import FAULTS, picture, rule, with_warnings

import gridbreach as gb
from gridbreach.formats.loading import is_level_file, levels_among

pytestmark = pytest.mark.filterwarnings("error")

NAMED_ENDS = rule('name = "Hero"', "start") + rule('name = "Exit"', "goal")
CLASSED_ENDS = rule('class = "Hero"', "start") + rule('class = "Exit"', "goal")


def cost_of(grid):
    route = gb.route(grid)
    return route and route.cost


@pytest.mark.parametrize(
    ("name", "legend", "cost"),
    [
        ("thin_door.tmx", "thin_door", None),
        ("big_tile.tmx", "collision", None),
        ("tree_object.tmx", "collision", 4),
        ("infinite_padding.tmx", "infinite_padding", None),
        ("tile_offset.tmx", "tile_offset", 6),
        ("enum_flags.tmx", "enum_flags", None),
        ("tall_hero.ldtk", "tall_hero", 4),
        ("class_default.tmx", "class_default", None),
        ("flipped_arrow.tmx", "flipped_arrow", None),
        ("oblique.tmx", "collision", 4),
    ],
)
def test_with_their_own_legends(name, legend, cost):
    grid, notes = with_warnings(gb.load, FAULTS / name, FAULTS / f"{legend}.toml")
    assert cost_of(grid) == cost
    assert all("matched nothing" in note for note in notes)


def lock(holder, name, key):
    return rule(f'class = "{holder}"', f'{{ kind = "key", name = "{name}" }}') + rule(
        'class = "Door"', f'{{ kind = "door", key = "{key}" }}'
    )


@pytest.mark.parametrize(
    ("name", "legend", "expected", "cost"),
    [
        ("layer_property.tmx", rule("layer_properties = { collides = true }", "solid") + NAMED_ENDS, "@.#.!", None),
        ("layer_property.tmx", rule('layer_class = "Collision"', "solid") + NAMED_ENDS, "@.#.!", None),
        ("enum_tags.ldtk", rule('tag = "Solid"', "solid") + CLASSED_ENDS, "@.#.!", None),
        ("enum_tags.ldtk", rule('properties = { customData = "solid" }', "solid") + CLASSED_ENDS, "@.#.!", None),
        ("enum_tags.ldtk", rule('tileset = "ts"', "solid") + CLASSED_ENDS, "@.#.!", None),
        ("two_tilesets.tmx", rule('tileset = "u"\nvalue = 0', "solid") + NAMED_ENDS, "@.#.!", None),
        ("object_ref.tmx", lock("Key", "{@id}", "{key}") + NAMED_ENDS, "@??.!", 4),
        ("entity_ref.ldtk", lock("Button", "{target.entityIid}", "{@id}") + CLASSED_ENDS, "@??.!", 4),
        ("entity_ref.ldtk", lock("Button", "{target}", "{@id}") + CLASSED_ENDS, "@??.!", 4),
    ],
    ids=lambda value: str(value)[:40],
)
def test_with_the_selectors_that_reach_them(write, name, legend, expected, cost):
    grid = gb.load(FAULTS / name, write("legend.toml", legend))
    assert (picture(grid), cost_of(grid)) == (expected, cost)


def test_loot_on_a_door_names_both():
    _, (note,) = with_warnings(gb.load, FAULTS / "loot_on_door.tmx", FAULTS / "loot_on_door.toml")
    assert "the object 'door' in layer 'o' is erased at (2, 0) by the object 'loot' in layer 'o'" in note


def test_padding_moves_no_origin():
    grid = gb.load(FAULTS / "infinite_padding.tmx", FAULTS / "infinite_padding.toml")
    assert (grid.width, grid.height, grid.start) == (16, 16, (0, 1))
    grid = gb.load(FAULTS / "negative_chunk.tmx", FAULTS / "negative_chunk.toml")
    assert (grid.start, gb.route(grid, goal=(6, 0)).cost) == ((1, 0), 7)


def test_a_transparent_grey_of_16_bits():
    assert set(picture(gb.load(FAULTS / "grey16_trns.png"))) <= {".", "/"}


@pytest.mark.parametrize(("folder", "level"), [("tiled_project", "maps/a.tmx"), ("ldtk_project", "game.ldtk")])
def test_a_project_is_one_level(tmp_path, folder, level):
    root = shutil.copytree(FAULTS / folder, tmp_path / folder)
    assert list(filter(is_level_file, root.rglob("*"))) == [root / level]
    assert levels_among(map(str, root.rglob("*"))) == [str(root / level)]
