"""Terrain, doors with no lock and doors with a cost, in each syntax of a legend."""

import json

import pytest
from formats.makers import (
    entities,
    entity,
    ldtk,
    level,
    objects,
    refusal,
    rule,
    thing,
    tile_layer,
    tmx,
    wiring,
    with_warnings,
)
from PIL import Image

import gridbreach as gb

TILES = {
    '{ kind = "floor", cost = 5, terrain = "water" }': gb.Floor(5, "water"),
    '{ kind = "solid", terrain = "rock" }': gb.Solid("rock"),
    '{ kind = "wall", hardness = 2, terrain = "dirt" }': gb.Wall(2, "dirt"),
    '{ kind = "door", key = false }': gb.Door(),
    '{ kind = "door", key = false, cost = 3 }': gb.Door(cost=3),
    '{ kind = "door", key = "a", cost = 0.5 }': gb.Door("a", cost=0.5),
    '{ kind = "door", key = "false" }': gb.Door("false"),
}


@pytest.mark.parametrize(("written", "tile"), TILES.items())
def test_every_syntax_gives_the_same_tile(write, written, tile):
    Image.new("RGB", (1, 1), "#0000ff").save("map.png")
    glyphs, colours = (write(f"{n}.toml", f'[tiles]\n"{key}" = {written}') for n, key in enumerate(["W", "#0000ff"]))
    editor_map = write("map.tmx", tmx(tile_layer("1", 1, 1), 1, 1))
    grids = [
        gb.parse("W", glyphs),
        gb.load(write("map.map", "type octile\nheight 1\nwidth 1\nmap\nW\n"), glyphs),
        gb.load("map.png", colours),
        gb.load(editor_map, write("rule.toml", rule('layer = "Tiles"', written))),
        gb.load(editor_map, write("default.toml", f"default = {written}")),
    ]
    assert [grid[0, 0] for grid in grids] == [tile] * len(grids)


def test_terrain_survives_the_joining_of_maps(write):
    write("a.txt", "@~"), write("b.txt", "~!")
    game = gb.load(write("game.toml", 'maps = ["*.txt"]\n[tiles]\n"~" = { kind = "solid", terrain = "sea" }'))
    assert game.find(gb.Solid("sea")) == (game.at("a", 1, 0), game.at("b", 0, 0))


BY_PROPERTY = rule('class = "Ground"', '{ kind = "{is}", terrain = "{of}" }') + rule(
    'class = "Door"', '{ kind = "door", key = "{lock}", cost = "{toll}" }'
)
UNLOCKED = rule('class = "Door"\nproperties = { lock = "" }', '{ kind = "door", key = false, cost = "{toll}" }')


def test_blanks_give_terrain_and_costs(write):
    things = [("Ground", {"is": "Wall", "of": "Dirt"}), ("Door", {"lock": "a", "toll": 2}), ("Door", {"toll": 3})]
    tiled = tmx(objects(*(thing(x + 1, kind, x, 0, **values) for x, (kind, values) in enumerate(things))))
    project = ldtk(
        level("L", entities(*(entity(kind, 10 * x, 0, **values) for x, (kind, values) in enumerate(things))))
    )
    for path in (write("map.tmx", tiled), write("map.ldtk", project)):
        grid = gb.load(path, write("legend.toml", BY_PROPERTY + UNLOCKED))
        assert grid[0, 0] == gb.Wall(terrain="Dirt")
        assert [(grid[x, 0].key, grid[x, 0].cost) for x in (1, 2)] == [("a", 2), (None, 3)]


def test_an_enum_that_is_saved_as_a_number_gives_its_name(write):
    enum = {"name": "Ground", "type": "enum", "values": ["Grass", "Water"], "storageType": "int"}
    write("game.tiled-project", json.dumps({"propertyTypes": [enum]}))
    ground = '<properties><property name="of" type="int" propertytype="Ground" value="1"/></properties>'
    path = write("map.tmx", tmx(objects(f'<object id="1" x="0" y="0" width="10" height="10">{ground}</object>')))
    legend = write("legend.toml", rule('has = "of"', '{ kind = "floor", terrain = "{of}" }'))
    assert gb.load(path, legend)[0, 0] == gb.Floor(terrain="Water")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"toll": 1}, "'lock' is missing"),
        ({"lokc": "a", "toll": 1}, "'lock' is missing"),
        ({"lock": "", "toll": 1}, "'lock' is empty"),
        ({"lock": "a", "toll": "much"}, "cost must be a number"),
        ({"lock": "a", "toll": -1}, "at least 0"),
    ],
)
def test_a_door_that_does_not_fit_its_rule_is_named(write, values, cause):
    path = write("map.tmx", tmx(objects(thing(7, "Door", 0, 0, **values))))
    message = refusal(gb.load, path, write("legend.toml", BY_PROPERTY))
    assert message.startswith("map.tmx:3:") and "legend.toml:4:1" in message and cause in message


def test_a_kind_from_a_property_is_no_door_without_a_key(write):
    path = write("map.tmx", tmx(objects(thing(7, "Door", 0, 0))))
    assert "needs its key" in refusal(gb.load, path, write("legend.toml", rule("id = 7", '{ kind = "{@class}" }')))


@pytest.mark.parametrize("syntax", ['[tiles]\n"D" = {}', "[[match]]\ntile = {}"])
@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ('"door"', "or key = false if it has no lock"),
        ('{ kind = "door", cost = 2 }', "needs its key"),
        ('{ kind = "door", key = "" }', "or key = false"),
        ('{ kind = "door", kye = "a" }', "did you mean 'key'?"),
        ('{ kind = "door", key = true }', "cannot be True"),
        ('{ kind = "door", key = 0 }', "name"),
        ('{ kind = "door", key = false, consumes = true }', "takes no keys"),
        ('{ kind = "door", key = false, count = 2 }', "takes no keys"),
        ('{ kind = "door", key = false, cost = inf }', "cost"),
        ('{ kind = "door", key = false, terrain = "wood" }', 'only "floor", "wall" and "solid"'),
        ('{ kind = "key", name = false }', "cannot be False"),
        ('{ kind = "floor", terain = "water" }', "did you mean 'terrain'?"),
        ('{ kind = "floor", terrain = "" }', "terrain's name"),
        ('{ kind = "floor", terrain = 3 }', "terrain's name"),
        ('{ kind = "floor", terrain = ["a", "b"] }', "terrain cannot be"),
    ],
)
def test_a_bad_tile_names_its_line(write, syntax, written, cause):
    message = refusal(gb.parse, "@", write("legend.toml", syntax.format(written)))
    assert message.startswith("legend.toml:2:1: ") and cause in message


def test_a_fence_stands_beside_solid_terrain(write):
    path = write("map.tmx", tmx(objects(thing(1, "Pen", 1, 0)), 2, 1))
    legend = 'default = { kind = "solid", terrain = "sea" }\n' + wiring(
        'class = "Pen"', 'tile = "floor"', "fence = true"
    )
    grid = gb.load(path, write("legend.toml", legend))
    assert gb.route(grid, (0, 0), (1, 0), mover=gb.Mover(costs={"sea": 1})) is None


def test_a_link_into_solid_terrain_says_who_can_take_it(write):
    legend = write("legend.toml", '[tiles]\n"~" = { kind = "solid", terrain = "sea" }\n[[link]]\nfrom = "@"\nto = "~"')
    _, (warning,) = with_warnings(gb.parse, "@#~", legend)
    assert "cannot be taken without a cost for 'sea'" in warning
