"""Other people's files."""

import json
import re
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest
from formats.makers import refusal, rule, tile_layer, tmx

import gridbreach as gb
from gridbreach.formats.legend import NeedsLegend
from gridbreach.formats.loading import is_level_file
from gridbreach.formats.movingai import read_scenarios

pytestmark = pytest.mark.filterwarnings("error")


def square_maps(corpus):
    paths = sorted(filter(is_level_file, (corpus / "tiled").rglob("*")))
    assert len(paths) == 58
    return [path for path in paths if "hexagonal" not in path.name]


def starter(path, level=None):
    with pytest.raises(NeedsLegend) as caught:
        gb.load(path, level=level)
    return caught.value.starter


@pytest.fixture
def load_by_id(write):
    """Loads a Tiled map so that a cell's cost is 2 more than the greatest tile id on it."""
    rules = [rule(f"value = {number}", f'{{ kind = "floor", cost = {number + 2} }}') for number in range(100)]
    legend = write("ids.toml", "".join([*rules, rule('layer = "Object Layer*"', "loot")]))

    def load(path):
        with warnings.catch_warnings(action="ignore"):
            return gb.load(path, legend)

    return load


def test_every_square_tiled_map_loads_with_its_starter(corpus, write):
    for path in square_maps(corpus):
        grid = gb.load(path, write("starter.toml", starter(path)))
        padding = grid.find(gb.Solid) if re.search(r'infinite(="1"|": ?true)', path.read_text("utf-8")) else ()
        assert len(grid.find(gb.Floor)) + len(padding) == grid.width * grid.height, path
    assert "hexagonal" in refusal(gb.load, corpus / "tiled/official/hexagonal-mini.tmx")


def test_every_ldtk_level_loads_with_its_starter(corpus, write):
    paths = sorted(filter(is_level_file, (corpus / "ldtk").rglob("*")))
    assert {path.suffix for path in paths} == {".ldtk"} and len(paths) == 9
    for path in paths:
        project = json.loads(path.read_text(encoding="utf-8"))
        for level in [level for world in [project, *project.get("worlds", [])] for level in world["levels"]]:
            name = level["identifier"]
            grid = gb.load(path, write("starter.toml", starter(path, name)), name)
            assert grid.width in (-(-level["pxWid"] // 8), -(-level["pxWid"] // 16)), (path, name)


def test_encodings_give_equal_grids(corpus, load_by_id):
    folder = corpus / "tiled/rs-tiled"
    expected = load_by_id(folder / "tiled_csv.tmx")
    assert len(set(str(expected))) > 2
    for name in ("base64", "base64_external", "base64_gzip", "base64_zlib", "base64_zstandard"):
        assert load_by_id(folder / f"tiled_{name}.tmx") == expected, name


def test_xml_tiles_equal_the_same_gids_as_csv(corpus, write, load_by_id):
    # This file holds other tiles than its namesakes do.
    path = corpus / "tiled/rs-tiled/tiled_xml.tmx"
    gids = [tile.get("gid", "0") for tile in ElementTree.parse(path).iterfind("layer/data/tile")]
    twin = write("twin.tmx", tmx(tile_layer(",".join(gids), 100, 100), 100, 100))
    assert len(set(gids)) > 1 and load_by_id(path) == load_by_id(twin)


def test_twins_give_equal_grids(corpus, load_by_id):
    twins = [path for path in square_maps(corpus) if path.suffix == ".json" and path.with_suffix(".tmx").exists()]
    assert len(twins) == 10
    for path in twins:
        assert load_by_id(path) == load_by_id(path.with_suffix(".tmx")), path


def test_tile_layers_agree_with_pytiled_parser(corpus, write):
    pytiled = pytest.importorskip("pytiled_parser")
    compared = 0
    for path in square_maps(corpus):
        try:
            with warnings.catch_warnings(action="ignore"):
                theirs = pytiled.parse_map(path)
        except Exception:
            continue
        for layer in theirs.layers:
            if isinstance(layer, pytiled.TileLayer) and layer.data and not any(layer.offset):
                gids = np.array(layer.data) & 0x0FFFFFFF
                firsts = np.array([0, *sorted(theirs.tilesets)])
                costs = np.where(gids, gids - firsts[np.searchsorted(firsts, gids, "right") - 1] + 2, 1)
                rules = [
                    rule(f'layer = "{layer.name}"\nvalue = {cost - 2}', f'{{ kind = "floor", cost = {cost} }}')
                    for cost in np.unique(costs[gids > 0])
                ]
                ours = gb.load(path, write("ids.toml", 'default = "floor"\n' + "".join(rules)))
                assert ours == gb.Grid.from_costs(costs), (path, layer.name)
                compared += 1
    assert compared > 40


def test_the_top_down_example(corpus, write):
    rules = [
        rule('layer = "Collisions"\nvalue = 1', "solid"),
        rule('class = "Player"', "start"),
        rule('class = "Door"', '{ kind = "door", key = "{lockedWith}" }'),
        rule('class = "Door"\nproperties = { lockedWith = "" }', "floor"),
        rule('class = "Item"', "loot"),
        *(rule(f'properties = {{ type = "{key}" }}', '{ kind = "key", name = "{type}" }') for key in ("KeyA", "KeyB")),
        rule('class = "SecretWall"', "wall"),
    ]
    grid = gb.load(corpus / "ldtk/Typical_TopDown_example.ldtk", write("legend.toml", "".join(rules)))
    assert (grid.width, grid.height, grid.start) == (64, 16, (26, 10))
    assert (grid[34, 3], grid[6, 2], len(grid.find(gb.Loot))) == (gb.Key("KeyA"), gb.Key("KeyB"), 6)
    assert [gb.route(grid, goal=goal).cost for goal in [(34, 3), (6, 2)]] == [15, 58]
    assert [len(gb.explore(grid, mover=gb.Mover(breaks=breaks)).loot) for breaks in (0, 1)] == [5, 6]


def test_games_with_their_own_conventions(corpus, write):
    def load(path, *rules):
        return gb.load(corpus / "tiled" / path, write("legend.toml", "".join(rules)))

    kinds = {
        "wall": "solid",
        "exit": "goal",
        "door": '{ kind = "door", key = "a" }',
        "key": '{ kind = "key", name = "a" }',
    }
    puzzle = load(
        "pyweek27/levels/key1.tmx",
        *(rule(f'properties = {{ type = "{k}" }}', tile) for k, tile in kinds.items()),
    )
    assert str(puzzle).split() == ["##...", "##a..", "####A", "..#!.", "....."]

    dungeon = load(
        "darkness-dungeon/map.json",
        rule("collision = true", "solid"),
        rule('name = "door"', kinds["door"]),
        rule('name = "key"', kinds["key"]),
    )
    assert dungeon.find(gb.Solid) and dungeon.find(gb.Key) == ((30, 17),)
    assert dungeon.find(gb.Door) == ((4, 14), (5, 14), (4, 15), (5, 15))

    town = load(
        "phaser-tuxemon/tuxemon-town.tmx",
        rule("properties = { collides = true }", "solid"),
        rule('name = "Spawn Point"', "start"),
    )
    assert town.start == (11, 38) and town.find(gb.Solid)


@pytest.mark.parametrize(("name", "chips"), [("cclp1-01", 10), ("cclp1-22", 35), ("cclp1-25", 2)])
def test_chips_levels_load_with_their_legends(corpus, name, chips):
    grid = gb.load(corpus / f"chips/{name}.txt", corpus / f"chips/{name}.toml")
    assert (grid.width, grid.height) == (32, 32)
    assert grid.start and grid.find(gb.Door("c", count=chips))


@pytest.mark.parametrize("name", ["tiny", "normal", "braid200"])
def test_image_mazes_are_solved(corpus, name):
    grid = gb.load(corpus / f"images/{name}.png")
    (top,), (bottom,) = ([pos for pos in grid.find(gb.Floor) if pos.y == y] for y in (0, grid.height - 1))
    assert gb.route(grid, top, bottom).cells[-1] == bottom


def test_every_moving_ai_scenario_lies_on_its_maps_floor(corpus):
    paths = sorted((corpus / "movingai").glob("*.scen"))
    assert len(paths) == 9
    for path in paths:
        scenarios = read_scenarios(path)
        grid = gb.load(scenarios[0].map)
        assert {(each.width, each.height) for each in scenarios} == {(grid.width, grid.height)}
        assert {grid[pos] for each in scenarios for pos in (each.start, each.goal)} == {gb.Floor()}
