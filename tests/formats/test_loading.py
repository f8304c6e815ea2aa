import pickle
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from formats.makers import (
    EXAMPLES,
    ldtk,
    level,
    objects,
    properties,
    refusal,
    rule,
    tile_layer,
    tileset,
    tmj,
    tmx,
    with_warnings,
)
from PIL import Image

import gridbreach as gb
from gridbreach.formats.legend import NeedsLegend, as_legend
from gridbreach.formats.loading import Sources, is_level_file, levels_among, load_file, load_text, separate_levels

LEGENDS = {"csv": "text", "png": "image", "tmx": "tiled", "tmj": "tiled", "ldtk": "ldtk"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", LEGENDS)
def test_the_examples_are_one_level(suffix):
    grid = gb.load(EXAMPLES / f"vault.{suffix}", EXAMPLES / f"{LEGENDS[suffix]}.toml")
    for pos in grid.find(gb.Door):
        grid[pos] = replace(grid[pos], group=None)
    assert grid == gb.load(EXAMPLES / "vault.txt", EXAMPLES / "text.toml")


@pytest.mark.parametrize(
    ("name", "legend"),
    [("vault.csv", "text"), ("vault.png", "image"), ("vault.ldtk", "ldtk"), ("yard.map", "text")],
)
def test_bytes_without_a_suffix_are_known_by_their_content(name, legend):
    legend = EXAMPLES / f"{legend}.toml"
    assert load_text((EXAMPLES / name).read_bytes(), "<stdin>", legend) == gb.load(EXAMPLES / name, legend)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("nowhere.txt", "nowhere.txt: no such file"),
        ("@..\n..!", "use parse()"),
        ("a\0b", "null character"),
        (EXAMPLES, "this is a folder"),
        (EXAMPLES / "text.toml", "this is a legend"),
        (EXAMPLES / "yard.map.scen", "scenarios"),
        (EXAMPLES / "key.tx", "template"),
    ],
)
def test_paths_that_are_not_levels(path, cause):
    assert cause in refusal(gb.load, path)


@pytest.mark.parametrize("name", ["vault.txt", "vault.tmx"])
def test_only_ldtk_has_levels(name):
    assert "only an LDtk project" in refusal(gb.load, EXAMPLES / name, level="West")


@pytest.mark.parametrize("arguments", [(0,), (None,), (EXAMPLES / "vault.ldtk", None, 0)])
def test_wrong_types(arguments):
    with pytest.raises(TypeError):
        gb.load(*arguments)


def starter_of(path, legend=None):
    with pytest.raises(NeedsLegend) as caught:
        gb.load(path, legend)
    assert caught.value.starter.strip() in str(pickle.loads(pickle.dumps(caught.value)))
    return caught.value.starter


def test_the_starter_lists_what_the_map_holds_and_guesses_nothing():
    starter = starter_of(EXAMPLES / "vault.tmx", {"#": gb.Solid()})
    rules = tomllib.loads(starter)["match"]
    for selector in (
        {"layer": "Terrain"},
        {"class": "Door"},
        {"name": "Hero"},
        {"collision": True},
        {"properties": {"cracked": True}},
    ):
        assert {**selector, "tile": "floor"} in rules
    assert {rule["tile"] for rule in rules} == {"floor"}
    assert "# value: 0, 1, 2, 3\n" in starter and '# property lock: "a", "b"\n' in starter


@pytest.mark.filterwarnings("error")
def test_the_starter_loads_whatever_the_names_are(write):
    odd = "a&quot;b\\[c]*&#10;&#127;é {x}"
    inside = f'<property name="{odd}" value="{odd}"/><property name="n" type="float" value="nan"/>'
    inside = f"<properties>{inside}</properties>"
    tileset = f'<tileset firstgid="1"><tile id="0" type="{odd}">{inside}</tile></tileset>'
    body = tile_layer("1,0,0,0,0,0", name=odd) + objects(f'<object name="{odd}">{inside}</object>')
    write("a.tmx", tmx(body, tileset=tileset))
    assert gb.load("a.tmx", write("a.toml", starter_of("a.tmx"))) == gb.parse("...\n...")


def test_a_legend_can_be_sent_to_another_process():
    legend = pickle.loads(pickle.dumps(as_legend(EXAMPLES / "tiled.toml")))
    assert gb.load(EXAMPLES / "vault.tmx", legend).start == (1, 1)


def test_which_files_in_a_folder_are_levels(write):
    levels = {
        "a.txt": "", "B.CSV": "", "c.map": "", "d.ldtk": "", "e.tmj": "", "maze.png": "", "map.json": tmj(),
        "cut.json": tmj()[:-2], "f.tmx": tmx("", tileset='<tileset><image source="art/set.png"/></tileset>'),
    }  # fmt: skip
    others = {
        "README.txt": "", "LICENSE": "", "notes.md": "", ".hidden.txt": "", "a.toml": "", "c.map.scen": "",
        "a.tsx": "", "a.tx": "", "d/A.ldtkl": "", "set.json": '{"type": "tileset"}', "package.json": "[]",
        "art/set.png": "",
    }  # fmt: skip
    for name, content in (levels | others).items():
        write(name, content)
    assert {path.as_posix() for path in Path().rglob("*") if is_level_file(path)} == set(levels)


def test_what_lies_far_apart_in_a_project_is_still_no_level(write):
    def drawing_with(image):
        return f'<tileset><image source="{image}"/></tileset>'

    export = '<editorsettings><export target="../out/a.json" format="json"/></editorsettings>'
    levels = {"maps/a.tmx": tmx(export), "mazes/tiles.png": "", "game.ldtk": "", "png/b.png": ""}
    others = {
        "maps/sets/deep/t.tsx": drawing_with("../../../art/x/R&amp;D.png"), "art/x/R&D.png": "", "out/a.json": tmj(),
        "maps/rules.txt": "# Walls\nauto/walls.tmx\n", "maps/auto/walls.tmx": tmx(""), "game/png/A.png": "",
        "game/tiled/A.tmx": tmx(""), "game/simplified/A/Walls.csv": "", "old/x_2025-01-01_10-00-00/game.ldtk": "",
    }  # fmt: skip
    assert levels_among([write(*file) for file in (levels | others).items()]) == list(levels)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tscn", '[gd_scene format=3]\n\n[node name="Map" type="TileMap"]\n'),
        ("a.txt", '[gd_scene format=3]\n\n[node name="Map" type="TileMap"]\n'),
        ("a.lua", 'return {\n  version = "1.10",\n}\n'),
        ("a.unity", "%YAML 1.1\n--- !u!1 &1\n"),
        ("a.txt", "[header]\nwidth=3\nheight=2\ntilewidth=16\n\n[layer]\n"),
        ("a.xml", '<level width="3">\n\n</level>'),
        ("a.oel", '<?xml version="1.0"?>\n<level/>'),
        ("a.json", '{"ogmoVersion": "3.4.0", "layers": []}'),
        ("a.bin", b"MAP\1\0\0\0\xff\xfe"),
    ],
)
def test_another_editors_format_is_not_known(read, name, content):
    assert "the format is not known" in refusal(read, name, content)


def test_a_text_level_may_have_any_suffix(read):
    assert read("a.asset", "@.!").width == 3
    assert "a blank line" in refusal(read, "a.dat", "<<>>\n\n@..!")


def test_a_given_start_settles_several(write):
    image = Image.new("RGB", (2, 1), "red")
    image.save("a.png")
    write("a.txt", "@@")
    write("a.tmx", tmx(objects("<object/>", '<object x="15"/>'), 2, 1))
    write("a.toml", '[tiles]\n"#ff0000" = "start"\n' + rule("", "start"))
    for name in ("a.png", "a.txt", "a.tmx"):
        assert "second start" in refusal(load_file, name, "a.toml")
        assert load_file(name, "a.toml", start_given=True) == gb.parse("..")
    assert load_text(b"@.", "<stdin>", start_given=True).start == (0, 0)


def test_the_levels_of_a_project_that_does_not_join(write):
    def world(name, *levels):
        return {"identifier": name, "worldLayout": "LinearVertical", "levels": [*map(level, levels)]}

    write("a.ldtk", ldtk(worlds=[world("Up", "Hall", "Attic"), world("Down", "Hall")]))
    assert separate_levels("a.ldtk") == ["Up/Hall", "Attic", "Down/Hall"]
    assert separate_levels("a.ldtk", "Up") == ["Up/Hall", "Up/Attic"]
    assert separate_levels("a.ldtk", "Attic") == []
    assert separate_levels("<stdin>", data=Path("a.ldtk").read_bytes()) == separate_levels("a.ldtk")
    for other in (EXAMPLES / "vault.ldtk", EXAMPLES / "vault.tmx", write("b.ldtk", "{"), "gone.ldtk"):
        assert separate_levels(str(other)) == []


def test_the_loader_tells_which_files_it_read(write):
    sources = Sources()
    load_file(str(EXAMPLES / "vault.tmx"), EXAMPLES / "tiled.toml", sources=sources)
    assert sources.files == {str(EXAMPLES / name) for name in ("vault.tmx", "tiled.toml", "dungeon.tsx", "key.tx")}
    sources = Sources()
    write("game.tiled-project", "{}")
    write("a.tmx", tmx("", tileset='<tileset source="gone.tsx"/>'))
    write("a.ldtk", ldtk(level("A", layerInstances=None, externalRelPath="A.ldtkl")))
    for name in ("a.tmx", "a.ldtk"):
        assert "is missing" in refusal(load_file, name, sources=sources)
    assert {Path(file).name for file in sources.files} == {
        "a.tmx",
        "game.tiled-project",
        "gone.tsx",
        "a.ldtk",
        "A.ldtkl",
    }


def test_maps_that_share_their_sources_read_a_tileset_once(write):
    sources, legend = Sources(), write("a.toml", rule('class = "Rock"\ntileset = "set"', "solid"))
    write("a.tmx", tmx(tile_layer("1", 1, 1), 1, 1, '<tileset source="set.tsx"/>'))
    write("more/b.tmx", tmx(tile_layer("1", 1, 1), 1, 1, '<tileset source="../set.tsx"/>'))
    write("set.tsx", '<tileset><tile id="0" type="Rock"/></tileset>')
    first = load_file("a.tmx", legend, sources=sources)
    write("set.tsx", "not read again")
    assert first == load_file("more/b.tmx", legend, sources=sources) == gb.parse("#")


def test_the_starter_keeps_what_tells_things_apart(write):
    story = "Once upon a time " * 10
    scripts = [f"say line {n}" for n in range(40)] + ["teleport cellar.tmx,3,4"]
    things = [f"<object>{properties(act=script)}</object>" for script in scripts]
    things += [f"<object>{properties(text=story + end + story)}</object>" for end in ("north", "south")]
    tiles = [f'<tile id="{n}">{properties(kind=f"k{n}", side="")}</tile>' for n in range(30)]
    layer = tile_layer(",".join(map(str, range(1, 31))), 30, 1, extra='class="Ground"')
    starter = starter_of(write("a.tmx", tmx(layer + objects(*things), 30, 1, tileset(*tiles))))
    for part in ('"teleport cellar.tmx,3,4"', "north", "south", '"k29"', 'has = "side"', 'layer_class = "Ground"'):
        assert part in starter
    assert with_warnings(gb.load, "a.tmx", write("a.toml", starter))[1] == []
