import json

import pytest
from formats.makers import entities, entity, ldtk, ldtk_layer, level, picture, refusal, rule

import gridbreach as gb

WALLS = rule("value = 1", "solid")
FLOOR = 'default = "floor"'
CORNER = ldtk_layer("IntGrid", intGridCsv=[1, 0, 0, 0, 0, 0])


def test_values_are_selected_by_number_or_by_identifier(read):
    values = [{"value": 1, "identifier": None}, {"value": 5, "identifier": "water"}]
    layer = ldtk_layer(
        "IntGrid", layerDefUid=3, intGridCsv=[1, 0, 5, 0, 0, 1], autoLayerTiles=[{"px": [10, 0], "t": 1}]
    )
    text = ldtk(level("A", layer), defs={"layers": [{"uid": 3, "intGridValues": values}]})
    assert picture(read("a.ldtk", text, WALLS, rule('name = "water"', "wall"))) == "#.%/..#"


def test_old_files_count_values_from_zero_and_size_entities_in_their_definition(read):
    old = ldtk_layer("IntGrid", intGrid=[{"coordId": 3, "v": 0}])
    chest = {"__identifier": "Chest", "defUid": 4, "px": [20, 10]}
    defs = {"entities": [{"uid": 4, "width": 20, "height": 10, "pivotX": 0.5, "pivotY": 1}]}
    grid = read("a.ldtk", ldtk(level("A", entities(chest), old), defs=defs), WALLS, rule('class = "Chest"', "loot"))
    assert picture(grid) == ".$$/#.."


def test_an_entity_covers_its_footprint_after_the_layers_offset(read):
    layer = entities(entity("Block", 10, 20, 20, 10, (0.5, 1)), __pxTotalOffsetX=10)
    assert picture(read("a.ldtk", ldtk(level("A", layer)), rule("", "solid"))) == ".../.##"


def test_stacked_tiles_all_count(read):
    tiles = [{"px": [0, 0], "t": 1}, {"px": [0, 0], "t": 9}, {"px": [20, 10], "t": 0}]
    text = ldtk(level("A", ldtk_layer("Tiles", gridTiles=tiles)))
    assert picture(read("a.ldtk", text, WALLS, rule("value = 0", "wall"))) == "#../..%"


def test_the_grid_is_as_fine_as_the_finest_layer_that_the_legend_uses(read):
    fine = ldtk_layer("IntGrid", "Fine", 5, 6, 4, intGridCsv=[0] * 23 + [2])
    text = ldtk(level("A", fine, CORNER))
    assert picture(read("a.ldtk", text, WALLS)) == "#../..."
    assert picture(read("a.ldtk", text, WALLS, rule("value = 2", "wall"))) == "##..../##..../....../.....%"


def test_levels_join_with_solid_between(read):
    overhang = entities(entity("Chest", 20, 0, 20, 10))
    text = ldtk(level("A", overhang, x=-10, y=-10), level("B", CORNER, x=30, y=0))
    chests = rule('class = "Chest"', "loot")
    assert picture(read("a.ldtk", text, WALLS, chests)) == "..$####/...##../####..."
    assert picture(read("a.ldtk", text, WALLS, level="B")) == "#../..."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ldtk(level("A"), level("B", x=30), worldLayout="LinearHorizontal"), "layout"),
        (ldtk(level("A"), level("B", x=30, worldDepth=1)), "several depths"),
        (ldtk(level("A"), level("B", x=29, y=19)), "'A' and 'B' overlap"),
        (ldtk(worlds=[{"levels": [level("A")]}, {"levels": [level("B")]}]), "several worlds"),
    ],
    ids=["linear", "depths", "overlap", "worlds"],
)
def test_levels_that_cannot_join_are_listed(read, text, cause):
    for legend in ([FLOOR], []):
        message = refusal(read, "a.ldtk", text, *legend)
        assert cause in message and "--level: A, B" in message


def test_a_level_is_picked_by_its_name_its_world_or_both(read):
    def world(name, *levels):
        return {"identifier": name, "worldLayout": "GridVania", "levels": levels}

    text = ldtk(
        worlds=[
            world("Up", level("Hall", CORNER), level("Attic", CORNER, x=30)),
            world("Down", level("Hall", CORNER)),
        ]
    )
    assert [read("a.ldtk", text, WALLS, level=name).width for name in ("Attic", "Up", "Down/Hall")] == [
        3,
        6,
        3,
    ]
    assert "pick one of Up/Hall, Down/Hall" in refusal(read, "a.ldtk", text, WALLS, level="Hall")
    assert "did you mean 'Attic'?" in refusal(read, "a.ldtk", text, WALLS, level="attic")


def test_external_levels(write, read):
    text = ldtk(level("A", layerInstances=None, externalRelPath="a/A.ldtkl"))
    assert "'a/A.ldtkl' is missing" in refusal(read, "a.ldtk", text, WALLS)
    write("a/A.ldtkl", json.dumps(level("A", CORNER)))
    assert picture(read("a.ldtk", text, WALLS)) == "#../..."
    assert "open the .ldtk file" in refusal(gb.load, "a/A.ldtkl")


def test_fields_fill_in_tiles(read):
    layer = entities(
        entity("Door", 0, 0, lock="Gold"), entity("Door", 10, 0, lock=None), entity("Drop", 20, 0, to="Left")
    )
    text = ldtk(level("A", layer))
    rules = [
        rule('class = "Door"', '{ kind = "door", key = "{lock}" }'),
        rule('class = "Drop"', '{ kind = "ledge", direction = "{to}" }'),
    ]
    assert "the object 'Door' (at pixel 10, 0 of 'A')" in refusal(read, "a.ldtk", text, *rules)
    grid = read("a.ldtk", text, *rules, rule('class = "Door"\nproperties = { lock = "" }', "floor"))
    assert (grid[0, 0].key, grid[1, 0], grid[2, 0]) == ("Gold", gb.Floor(), gb.Ledge("left"))
