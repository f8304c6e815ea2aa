import json

import pytest
from formats.makers import (
    COMPRESSORS,
    json_layer,
    objects,
    packed,
    picture,
    properties,
    refusal,
    rule,
    tile_layer,
    tmj,
    tmx,
)

import gridbreach as gb

WALLS = rule("value = 1", "solid")
BLOCKS = rule('layer = "Things"', "solid")
# The second tile of the set, plain and with each flip.
GIDS = [2, 0, 2 | 0x80000000, 1, 2 | 0x50000000, 2 | 0x20000000]


def data_layer(attributes, content):
    return f'<layer name="Tiles" width="3" height="2"><data {attributes}>{content}</data></layer>'


ENCODED = {
    "csv.tmx": tmx(tile_layer("\n" + ",\n".join(map(str, GIDS)) + "\n")),
    "tiles.tmx": tmx(data_layer("", "".join(f'<tile gid="{gid}"/>\n' if gid else "<tile/>" for gid in GIDS))),
    "list.tmj": tmj(json_layer(data=GIDS)),
    "list.json": tmj(json_layer(data=GIDS)),
    "no-suffix": tmj(json_layer(data=GIDS)),
}
for method in COMPRESSORS:
    data = packed(GIDS, method)
    ENCODED[f"base64-{method}.tmx"] = tmx(data_layer(f'encoding="base64" compression="{method}"', f"\n {data}\n"))
    ENCODED[f"base64-{method}.tmj"] = tmj(json_layer(data=data, encoding="base64", compression=method))


@pytest.mark.parametrize("name", ENCODED)
def test_every_encoding_and_flip(read, name):
    assert picture(read(name, ENCODED[name], WALLS)) == "#.#/.##"


def test_a_value_is_an_id_in_the_tiles_own_tileset(read):
    tilesets = '<tileset firstgid="1"/><tileset firstgid="100000"/>'
    assert picture(read("a.tmx", tmx(tile_layer("1,2,3,100000,100001,0"), tileset=tilesets), WALLS)) == ".#./.#."


def test_later_rules_win_whatever_the_order_of_layers(read):
    both = tmx(tile_layer("1,1,0,0,0,0", name="Low") + tile_layer("0,1,1,0,0,0", name="High", extra='visible="0"'))
    low, high = rule('layer = "L*"', "solid"), rule('layer = "High"', "wall")
    assert picture(read("a.tmx", both, low, high)) == "#%%/..."
    assert picture(read("a.tmx", both, 'default = "loot"\n', high, low)) == "##%/$$$"


def test_a_rule_that_matches_nothing_is_a_warning(read):
    with pytest.warns(UserWarning, match=r"legend.toml:4:1: this rule matched nothing in a.tmx") as caught:
        read("a.tmx", ENCODED["csv.tmx"], WALLS, rule('layer = "Tiles"\nvalue = 7', "wall"))
    assert len(caught) == 1


def test_groups_nest_with_offsets(read):
    inner = tile_layer("2,0,0,0,0,2") + objects('<object x="0" y="-10" width="10" height="10"/>', extra='offsetx="10"')
    groups = f'<group name="A" offsetx="10"><group name="B" offsety="10">{inner}</group></group>'
    assert picture(read("a.tmx", tmx(groups), rule('layer = "A/*/Tiles"', "wall"), BLOCKS)) == "..#/.%."


def test_an_infinite_map_spans_its_chunks_and_objects(read):
    chunks = '<chunk x="-2" y="-1" width="2" height="1">2,0</chunk>'
    chunks += '<chunk x="0" y="0" width="2" height="1">0,2</chunk>'
    body = data_layer('encoding="csv"', chunks) + data_layer('encoding="csv"', "\n")
    body += objects('<object name="hero" x="-5" y="15"><point/></object>')
    grid = read("a.tmx", tmx(body, infinite=1), WALLS, rule('name = "hero"', "start"))
    assert picture(grid) == "#.../...#/.@.."


@pytest.mark.parametrize(
    ("attributes", "inside", "expected"),
    [
        ('x="10" y="0" width="20" height="10"', "", ".##./..../...."),
        ('x="6" y="4" width="20" height="12"', "", ".##./.##./...."),
        ('x="16" y="16" width="3" height="3"', "", "..../.#../...."),
        ('x="30" y="20"', "<point/>", "..../..../...#"),
        ('x="-50" y="20" width="65.1" height="90"', "", "..../..../##.."),
        ('x="10" y="20" width="20" height="10" gid="1"', "", "..../.##./...."),
        ('x="10" y="20" gid="2147483649"', "", "..../.#../...."),
        ('x="20" y="0" width="30" height="10" rotation="90"', "", ".#../.#../.#.."),
        ('x="10" y="10" width="20" height="10" gid="1" rotation="90"', "", "..../.#../.#.."),
        ('x="0" y="0" width="40" height="30"', "<ellipse/>", ".##./####/.##."),
        ('x="0" y="0" width="40" height="30"', "<capsule/>", "####/####/####"),
        ('x="0" y="0"', '<polygon points="0,0 32,0 0,32"/>', "###./##../#..."),
        ('x="5" y="5"', '<polyline points="0,0 30,0 30,20"/>', "####/...#/...#"),
    ],
)
def test_the_cells_that_an_object_takes(read, attributes, inside, expected):
    body = objects(f"<object {attributes}>{inside}</object>")
    assert picture(read("a.tmx", tmx(body, 4, 3), BLOCKS)) == expected


def test_a_tileset_can_move_the_anchor(read):
    tileset = '<tileset firstgid="1" tilewidth="10" tileheight="10" objectalignment="topleft"/>'
    assert picture(read("a.tmx", tmx(objects('<object x="10" y="10" gid="1"/>'), tileset=tileset), BLOCKS)) == ".../.#."


def test_an_isometric_map_measures_objects_in_tile_heights(read):
    things = objects(
        '<object x="20" y="0" width="10" height="10"/>',
        '<object gid="1" x="10" y="20" width="20" height="40"/>',
    )
    # Half a tile to the right and half a tile down, on the screen, is one cell along x.
    body = things + tile_layer("0,0,0,2,0,0", extra='offsetx="10" offsety="5"')
    grid = read("a.tmx", tmx(body, orientation="isometric", tilewidth=20), BLOCKS, rule("value = 1", "wall"))
    assert picture(grid) == "..#/#%."


@pytest.mark.parametrize("orientation", ["hexagonal", "staggered"])
def test_other_grids_are_refused(read, orientation):
    assert f"'{orientation}', and only square grids" in refusal(read, "a.tmx", tmx("", orientation=orientation))


def test_properties_are_inherited_across_files_of_either_syntax(write, read):
    def listed(value, names):
        return [{"name": name, "value": value} for name in names]

    tile = {"id": 0, "class": "Key", "properties": listed("tile", "bcd")}
    write(
        "art/set.tsj",
        json.dumps({"tilewidth": 10, "tileheight": 10, "properties": listed("set", "abcd"), "tiles": [tile]}),
    )
    write(
        "art/key.tx",
        '<template><tileset firstgid="7" source="set.tsj"/>'
        f'<object gid="7">{properties(c="template", d="template")}</object></template>',
    )
    things = {
        "type": "objectgroup",
        "objects": [{"template": "art\\key.tx", "x": 0, "y": 10, "properties": listed("own", "d")}],
    }
    grid = read("a.tmj", tmj(things), rule('class = "Key"', '{ kind = "key", name = "{a} {b} {c} {d}" }'))
    assert grid[0, 0] == gb.Key("set tile template own")


def test_the_json_of_old_versions(read):
    tileset = {"firstgid": 1, "tileproperties": {"1": {"solid": "true"}}, "tiles": {"0": {"type": "gem"}}}
    text = tmj(json_layer(data=GIDS), tilesets=[tileset], type=None)
    grid = read("a.json", text, rule("properties = { solid = true }", "solid"), rule('class = "gem"', "loot"))
    assert picture(grid) == "#.#/$##"


def test_typed_nested_and_listed_properties(read):
    inside = """<properties>
      <property name="spent" type="bool" value="true"/><property name="n" type="float" value="2.0"/>
      <property name="tags" type="list"><item value="iron"/><item type="int" value="3"/></property>
      <property name="lock" type="class">
        <properties><property name="key">gold</property></properties>
      </property>
    </properties>"""
    selectors = 'properties = { n = 2, tags = "iron", lock.key = "gold", absent = "" }'
    door = '{ kind = "door", key = "{lock.key}", count = "{n}", consumes = "{spent}", group = "gate" }'
    grid = read("a.tmx", tmx(objects(f'<object x="0" y="0">{inside}</object>')), rule(selectors, door))
    assert grid[0, 0] == gb.Door("gold", True, 2, "gate")


def test_each_door_object_is_one_group(read):
    doors = objects('<object x="0" y="0" width="20" height="10"/>', '<object x="20" y="0" width="10" height="10"/>')
    grid = read("a.tmx", tmx(tile_layer("0,0,0,1,0,0") + doors), rule("", '{ kind = "door", key = "a" }'))
    first, same, other, tile = (grid[pos].group for pos in [(0, 0), (1, 0), (2, 0), (0, 1)])
    assert first == same != other
    assert first is not None and tile is None


def test_an_empty_property_names_the_object_unless_a_later_rule_covers_it(read):
    text = tmx(objects(f'\n<object id="9" type="Door" x="0" y="0">{properties(lock="")}</object>'))
    door = rule('class = "Door"', '{ kind = "door", key = "{lock}" }')
    message = refusal(read, "a.tmx", text, door)
    assert message.startswith("a.tmx:4:1: the object 'Door' (id 9) in layer 'Things'")
    assert "'lock' is empty" in message and 'properties = { lock = "" }' in message
    assert read("a.tmx", text, door, rule('properties = { lock = "" }', "loot"))[0, 0] == gb.Loot()


def test_a_large_start_takes_one_cell_and_two_starts_are_refused(read):
    hero, start = '<object x="0" y="0" width="30" height="12"/>', rule("", "start")
    assert read("a.tmx", tmx(objects(hero)), start).start == (1, 0)
    assert "second start, at (2, 1)" in refusal(read, "a.tmx", tmx(objects(hero, '<object x="25" y="15"/>')), start)


@pytest.mark.parametrize(
    ("attributes", "warning"),
    [('x="90" y="0"', "off the map"), ('x="0" y="0" width="20" height="10"', "covers 2 cells")],
)
def test_a_key_that_is_lost_or_doubled_is_a_warning(read, attributes, warning):
    with pytest.warns(UserWarning, match=warning):
        read("a.tmx", tmx(objects(f"<object {attributes}/>")), rule("", '{ kind = "key", name = "a" }'))


BROKEN = [
    ("a.tmx", tmx(tile_layer("1,2,3")), "3:1", "holds 3 cells, but its size is 3 × 2"),
    ("a.tmx", tmx(tile_layer("1,2,x,4,5,6")), "3:1", "'x' in this layer"),
    ("a.tmx", tmx(tile_layer("1,2,-3,4,5,6")), "3:1", "'-3' in this layer"),
    ("a.tmx", tmx(tile_layer("1,2,3 4,5,6")), "3:1", "'3 4' in this layer"),
    ("a.tmx", tmx(tile_layer("1,2,4294967296,4,5,6")), "3:1", "4294967296 in this layer"),
    (
        "a.tmx",
        tmx(tile_layer("1,2,3,4,5,6"), tileset='<tileset firstgid="1" tilecount="5"/>'),
        "3:1",
        "gid 6",
    ),
    ("a.tmx", tmx(tile_layer("1,0,0,0,0,0"), tileset=""), "3:1", "gid 1"),
    ("a.tmx", tmx(data_layer('encoding="base64"', "@@@@")), "3:1", "damaged"),
    ("a.tmx", tmx(data_layer('encoding="base64" compression="lzma"', "")), "3:1", "unknown compression"),
    (
        "a.tmx",
        tmx(data_layer('encoding="base64" compression="zlib"', packed(GIDS, "zlib")[:-4])),
        "3:1",
        "cut short",
    ),
    ("a.tmx", tmx(data_layer('encoding="hex"', "00")), "3:1", "unknown encoding"),
    ("a.tmx", tmx("", tileset='<tileset firstgid="1" source="gone.tsx"/>'), "2:1", "'gone.tsx' is missing"),
    ("a.tmx", tmx("", tilewidth=0), "1:1", "'tilewidth' must be a whole number from 1"),
    ("a.tmx", tmx(objects('\n<object x="nan"/>')), "4:1", "'x' must be a number"),
    ("a.tmx", tmx("<layer>"), "4:3", "not valid XML"),
    ("a.tmx", '<?xml version="1.0" encoding="nonsense"?><map/>', "1:1", "encoding"),
    ("a.tsx", "<tileset/>", "1:1", "tileset"),
    ("a.tmj", tmj(json_layer(data=GIDS, width="wide")), "16:13", "'width' must be a number"),
    ("a.tmj", tmj(json_layer(data=[1.5] * 6)), "18:12", "whole numbers"),
    ("a.tmj", '{\n"type": "map",', "2:15", "not valid JSON"),
    ("a.json", '{"name": "a package"}', "1:1", "neither a Tiled map nor an LDtk project"),
]


@pytest.mark.parametrize(("name", "text", "place", "cause"), BROKEN, ids=[case[3] for case in BROKEN])
def test_a_broken_map_names_its_place_and_cause(read, name, text, place, cause):
    message = refusal(read, name, text, WALLS)
    assert message.startswith(f"{name}:{place}: ")
    assert cause in message
