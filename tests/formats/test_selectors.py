"""What rules can select, and what their blanks can read."""

import json
import pickle

import pytest
from formats.makers import (
    entities,
    entity,
    json_layer,
    ldtk,
    ldtk_layer,
    level,
    objects,
    picture,
    properties,
    refusal,
    rule,
    tile_layer,
    tileset,
    tmj,
    tmx,
    with_warnings,
)

import gridbreach as gb
from gridbreach.formats.legend import UnmatchedRule
from gridbreach.formats.legend.patterns import pattern_of

pytestmark = pytest.mark.filterwarnings("error")

TILES = tileset(
    f'<tile id="0" type="Rock">{properties(side="")}</tile>',
    f'<tile id="1" type="Tree">{properties(side="up")}</tile>',
    '<tile id="2"><properties><property name="side" propertytype="Sides" value="up,down"/></properties></tile>',
    f'<tile id="3">{properties(side="up,down")}</tile>',
)


def key(name):
    return f'{{ kind = "key", name = "{name}" }}'


@pytest.mark.parametrize(
    ("selectors", "expected"),
    [
        ("value = [0, 4]", "#...#"),
        ('class = ["Rock", "Tree"]', "##..."),
        ('layer = ["Other", "T*"]', "#####"),
        ('properties = { side = ["", "down"] }', "#.#.#"),
        ('properties = { side = "up" }', ".##.."),
        ('properties = { side = "up,down" }', "..##."),
        ('has = "side"', "####."),
        ('has = ["other", "si*"]\nproperties = { side = "" }', "#...."),
        ('pattern = { side = "*down" }', "..##."),
    ],
)
def test_selectors(read, selectors, expected):
    assert picture(read("a.tmx", tmx(tile_layer("1,2,3,4,5", 5, 1), 5, 1, TILES), rule(selectors, "solid"))) == expected


def test_a_layer_has_the_classes_and_properties_of_its_groups(read):
    inner = tile_layer("1,0,0,0,0,0") + objects(properties(hard="no"), '<object x="15" y="5"/>')
    text = tmx(f'<group name="G" class="Walls">{properties(hard="yes")}{inner}</group>' + tile_layer("0,0,1,0,0,0"))
    assert picture(read("a.tmx", text, rule('layer_class = "Walls"', "solid"))) == "##./..."
    assert picture(read("a.tmx", text, rule('layer_properties = { hard = "yes" }', "solid"))) == "#../..."


def test_ldtk_tags_entities_and_groups_of_values(read):
    definition = {
        "uid": 1,
        "intGridValues": [{"value": 1, "groupUid": 4}, {"value": 2}],
        "intGridValuesGroups": [{"uid": 4, "identifier": "hard"}],
    }
    things = entities(entity("A", 0, 10) | {"__tags": ["hard"]}, entity("B", 10, 10))
    values = ldtk_layer("IntGrid", layerDefUid=1, intGridCsv=[1, 2, 0, 0, 0, 0])
    text = ldtk(level("A", things, values), defs={"layers": [definition]})
    assert picture(read("a.ldtk", text, rule('tag = "hard"', "solid"))) == "#../#.."


def test_blanks_read_the_thing_itself(read):
    everything = rule("", key("{@map} {@group} {@layer} {@class} {@id}"))
    things = objects('<object id="7" type="Key" name="gold"/>')
    text = tmx(f'<group name="rooms"><group name="4">{things}</group></group>')
    assert read("crypt.tmx", text, everything)[0, 0].name == "crypt rooms/4 Things Key 7"
    assert read("crypt.tmx", text, rule("", key("{@name}")))[0, 0].name == "gold"
    text = ldtk(level("Hall", entities(entity("Key", 0, 0) | {"iid": "k-1"})))
    assert read("a.ldtk", text, everything)[0, 0].name == "Hall  Entities Key k-1"
    assert "it has no name" in refusal(read, "a.ldtk", text, rule("", key("{@name}")))
    assert "did you mean '{@class}'?" in refusal(read, "a.ldtk", text, rule("", key("{@clas}")))


@pytest.mark.parametrize(
    ("pattern", "text", "captures"),
    [
        ("go {map}.tmx,{x},{y}*", "go a.b.tmx,3,14,0.3", {"map": "a.b", "x": "3", "y": "14"}),
        ("go {map}.tmx,{x},{y}*", "go a.tmx, 3, -1", {"map": "a", "x": "3", "y": "-1"}),
        ("go {rest}", "go far, far away", {"rest": "far, far away"}),
        ("{a}.tmx", "x.tmx.tmx", {"a": "x.tmx"}),
        ("*key={a};*", "n=1;key=gold;m=2", {"a": "gold"}),
        ("{{{a}}}**", "{1}*", {"a": "1"}),
        ("go", "go", {}),
        ("go", "gone", None),
        ("go {a}", "stop go x", None),
        ("ab*bc", "abc", None),
        ("*a" * 200 + "*b", "a" * 1_000_000, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_patterns(pattern, text, captures):
    assert pattern_of(pattern).match(text) == captures


def test_a_capture_fills_a_blank(read):
    chest = f"<object>{properties(act10='say hello', act20='give gold,1')}</object>"
    other = f'<object x="15">{properties(act10="say give silver,1")}</object>'
    grid = read("a.tmx", tmx(objects(chest, other)), rule('pattern = { "act*" = "give {item},*" }', key("{item}")))
    assert (grid[0, 0], grid[1, 0]) == (gb.Key("gold"), gb.Floor())


def project(*types, **fields):
    return json.dumps({"propertyTypes": types, **fields})


def class_type(name, *members):
    keys = ("name", "value", "propertyType")
    return {"name": name, "type": "class", "members": [dict(zip(keys, member, strict=False)) for member in members]}


DOOR = tmx(objects('<object type="Door"/>'))
LOCKED = rule("properties = { locked = true }", "solid")
LOCKED_DOORS = project(class_type("Door", ("locked", True)), folders=["maps"])


def test_defaults_lie_under_everything_else(write, read):
    lock = class_type("Lock", ("key", "iron"), ("count", 1))
    door = class_type("Door", ("a", "class"), ("b", "class"), ("lock", {"count": 2}, "Lock"))
    write("game.tiled-project", project(door, lock))
    tiles = tileset(f'<tile id="0" type="Door">{properties(b="tile")}</tile>')
    text = tmx(tile_layer("1,0,0,0,0,0") + objects('<object gid="1" x="10" y="10"/>'), tileset=tiles)
    grid = read("maps/deep/a.tmx", text, rule("", key("{a} {b} {lock.key} {lock.count}")))
    assert grid[0, 0] == grid[1, 0] == gb.Key("class tile iron 2")


def test_enums_that_are_saved_as_numbers_or_inside_classes(write, read):
    flags = {"name": "Flags", "type": "enum", "values": ["Opaque", "Solid"], "valuesAsFlags": True}
    way = {"name": "Way", "type": "enum", "values": ["Up", "Left"]}
    write("game.tiled-project", project(flags, way, class_type("Body", ("flags", "", "Flags"))))

    def tile(number, name, value, kind):
        return {"id": number, "properties": [{"name": name, "value": value, "propertytype": kind}]}

    tiles = [
        tile(0, "flags", 3, "Flags"),
        tile(1, "flags", 1, "Flags"),
        tile(2, "body", {"flags": "Opaque,Solid"}, "Body"),
        tile(3, "way", 1, "Way"),
    ]
    text = tmj(json_layer(data=[1, 2, 3, 4, 0, 0]), tilesets=[{"firstgid": 1, "tiles": tiles}])
    rules = [rule(f'properties = {{ {name} = "Solid" }}', "solid") for name in ("flags", "body.flags")]
    rules += [
        rule("properties = { flags = 1 }", "loot"),
        rule('has = "way"', '{ kind = "ledge", direction = "{way}" }'),
    ]
    assert picture(read("a.tmj", text, *rules)) == "#$#/<.."


def test_the_object_types_of_old_versions(write, read):
    write("game.tiled-project", project(objectTypesFile="types.xml"))
    door = '<objecttype name="Door"><property name="locked" type="bool" default="true"/></objecttype>'
    write("types.xml", f"<objecttypes>{door}</objecttypes>")
    assert read("a.tmx", DOOR, LOCKED)[0, 0] == gb.Solid()


def test_which_project_is_used(write, read):
    write("one.tiled-project", project(folders=["elsewhere"]))
    write("two.tiled-project", LOCKED_DOORS)
    assert read("maps/a.tmx", DOOR, LOCKED)[0, 0] == gb.Solid()
    _, (note,) = with_warnings(read, "a.tmx", DOOR, 'default = "floor"')
    assert "several projects" in note
    assert read("a.tmx", DOOR, 'project = "two.tiled-project"\n', LOCKED)[0, 0] == gb.Solid()


DOUBLING = [class_type(f"C{n}", ("a", {}, f"C{n + 1}"), ("b", {}, f"C{n + 1}")) for n in range(60)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        (project(class_type("Door", ("door", {}, "Door"))), "holds itself"),
        (project(*DOUBLING, class_type("C60", ("x", 1))), "limit of 10,000 members"),
        (project(*(class_type(f"C{n}", ("a", {}, f"C{n + 1}")) for n in range(500))), "nested"),
    ],
    ids=["syntax", "cycle", "doubling", "deep"],
)
def test_a_broken_project_is_a_warning_unless_the_legend_names_it(write, read, text, cause):
    write("game.tiled-project", text)
    _, (note,) = with_warnings(read, "a.tmx", DOOR, 'default = "floor"')
    assert "defaults of its classes are left out" in note and cause in note
    assert cause in refusal(read, "a.tmx", DOOR, 'project = "game.tiled-project"\n', LOCKED)


def test_an_unmatched_rule_says_which_it_is(read):
    with pytest.warns(UnmatchedRule) as caught:
        read("a.tmx", DOOR, 'match = [{ tile = "loot" }, { name = "a", tile = "loot" }, { name = "b", tile = "loot" }]')
    first, second = (pickle.loads(pickle.dumps(warning.message)) for warning in caught)
    assert (first.rule, second.rule) == (1, 2)
    assert first.message_for("any level").startswith("legend.toml:1:1: this rule matched nothing in any level;")
