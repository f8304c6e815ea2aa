import pickle
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from formats.makers import EXAMPLES, objects, refusal, tile_layer, tmj, tmx

import gridbreach as gb
from gridbreach.formats.legend import NeedsLegend, as_legend
from gridbreach.formats.loading import is_level_file, load_text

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
