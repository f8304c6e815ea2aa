"""The warnings that name objects."""

import pytest
from formats.makers import entities, entity, ldtk, ldtk_layer, level, objects, rule, tile_layer, tmx, with_warnings

TILES = {
    "Door": '{ kind = "door", key = "a" }',
    "Key": '{ kind = "key", name = "a" }',
    **{kind.title(): kind for kind in ("solid", "floor", "loot", "start", "goal")},
}


def rules_for(*classes):
    return [rule(f'class = "{name}"', TILES[name]) for name in dict.fromkeys(classes)]


def box(name, x, y, width=10, height=10):
    return f'<object type="{name}" x="{x}" y="{y}" width="{width}" height="{height}"/>'


@pytest.mark.parametrize(
    ("under", "width", "over", "warns"),
    [
        ("Door", 10, "Loot", True),
        ("Door", 30, "Loot", True),
        ("Door", 10, "Solid", True),
        ("Key", 10, "Key", True),
        ("Key", 10, "Start", True),
        ("Goal", 10, "Floor", True),
        ("Solid", 10, "Loot", True),
        ("Door", 30, "Solid", False),
        ("Solid", 30, "Door", False),
        ("Solid", 10, "Solid", False),
        ("Goal", 30, "Loot", False),
        ("Goal", 10, "Goal", False),
        ("Floor", 10, "Key", False),
    ],
)
def test_one_object_over_another(read, under, width, over, warns):
    files = {
        "a.tmx": tmx(objects(box(under, 0, 0, width), box(over, 0, 0)), 3, 1),
        "a.ldtk": ldtk(level("A", entities(entity(under, 0, 0, width), entity(over, 0, 0)), height=10)),
    }
    for name, text in files.items():
        _, notes = with_warnings(read, name, text, *rules_for(under, over))
        assert len(notes) == warns
        assert all(f"object '{under}'" in note and f"at (0, 0) by the object '{over}'" in note for note in notes)


def test_objects_and_layers_over_each_other(read):
    text = tmx(tile_layer("1,0,0,0,0,0") + objects(box("Key", 0, 0)))
    key = rules_for("Key")
    _, (note,) = with_warnings(read, "a.tmx", text, *key, rule("value = 0", "floor"))
    assert "'Key' in layer 'Things' is erased at (0, 0) by the tile 0" in note
    _, (note,) = with_warnings(read, "a.tmx", text, rule("value = 0", TILES["Door"]), *key)
    assert "the tile 0 in layer 'Tiles' is erased at (0, 0) by the object 'Key'" in note
    assert not with_warnings(read, "a.tmx", text, rule("value = 0", "solid"), *key)[1]


def test_a_joined_world_names_the_level(read):
    text = ldtk(level("A"), level("B", entities(entity("Door", 10, 0), entity("Loot", 10, 0)), x=30))
    assert "erased at B:1,0" in with_warnings(read, "a.ldtk", text, *rules_for("Door", "Loot"))[1][0]


@pytest.mark.parametrize(
    ("wall", "x", "width", "gap"),
    [
        ("11001111", 20, 20, None),
        ("11001111", 24, 12, None),
        ("11001111", 25, 10, 3),
        ("11001111", 30, 10, 2),
        ("11000111", 27, 16, 2),
        ("00000000", 30, 10, None),
        ("11111111", 30, 10, None),
    ],
)
@pytest.mark.parametrize("upright", [False, True])
def test_a_door_that_can_be_walked_round(read, wall, x, width, gap, upright):
    rows = [[0] * 8] * 3 + [list(map(int, wall))] + [[0] * 8] * 4
    cells = [cell for row in (zip(*rows, strict=True) if upright else rows) for cell in row]
    door = entity("Door", 30, x, 4, width) if upright else entity("Door", x, 30, width, 4)
    walls = ldtk_layer("IntGrid", width=8, height=8, intGridCsv=cells)
    text = ldtk(level("A", entities(door), walls, width=80, height=80))
    _, notes = with_warnings(read, "a.ldtk", text, rule("value = 1", "solid"), *rules_for("Door"))
    notes = [note for note in notes if "matched nothing" not in note]
    assert len(notes) == (gap is not None)
    assert all("'Door'" in note and f"walked round at {(3, gap) if upright else (gap, 3)}" in note for note in notes)


def test_a_hidden_start_names_the_rule_that_hides_it(read):
    text = tmx(tile_layer("1,0,0,0,0,0") + objects(box("Start", 0, 0)))
    grid, (note,) = with_warnings(read, "a.tmx", text, *rules_for("Start"), rule("value = 0", "floor"))
    assert grid.start is None
    assert "is hidden under the tile 0 in layer 'Tiles', by the rule at legend.toml:4:1; move the rule at" in note
    _, (note,) = with_warnings(read, "a.tmx", text, *rules_for("Start"), rule('layer = "Things"', "floor"))
    assert "is selected again by the rule at legend.toml:4:1" in note


def test_a_spare_start_may_be_hidden_on_purpose(read):
    text = tmx(objects(box("Start", 0, 0), '<object type="Start" name="spare" x="15"/>'))
    grid, notes = with_warnings(read, "a.tmx", text, *rules_for("Start"), rule('name = "spare"', "floor"))
    assert (grid.start, notes) == ((0, 0), [])
