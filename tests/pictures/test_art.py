"""A level's own tiles: reading them as the editor draws them, and drawing an answer over them."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

import gridbreach as gb
from gridbreach.formats.art import read_art, renderer
from gridbreach.formats.loading import Sources, load_file
from gridbreach.pictures import palette
from gridbreach.pictures.picture import Picture
from gridbreach.pictures.scene import scene_of

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
FLIPS = ",".join(str(2 | flips << 29) for flips in range(8))


def layer(gids, attributes=""):
    return f'<layer name="a" width="4" height="2" {attributes}><data encoding="csv">{gids}</data></layer>'


def only_image(art):
    (image,) = art.images.values()
    assert art.warnings == []
    return image


def test_flips_move_the_corner_of_a_tile(painted):
    image = only_image(painted(layer(FLIPS))[1])
    corners = [
        next((x, y) for x in (0, 1) for y in (0, 1) if image.getpixel((left + 7 * x, top + 7 * y)) == BLUE)
        for top in (0, 8)
        for left in (0, 8, 16, 24)
    ]
    assert corners == [(0, 0), (0, 0), (0, 1), (0, 1), (1, 0), (1, 0), (1, 1), (1, 1)]


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed")
def test_the_art_is_what_tiled_draws(painted, tmp_path):
    sparse = "0,2,0,0,0,0,1,0"
    body = layer(FLIPS) + layer("1,1,1,1,1,1,1,1", 'visible="0"')
    body += '<group offsetx="3" offsety="1" opacity="0.5">' + layer(sparse, 'tintcolor="#80ffff"') + "</group>"
    body += """<objectgroup><object id="1" gid="2" x="0" y="0" width="16" height="8" rotation="90"/>
        <object id="2" gid="2147483650" x="24" y="12" width="8" height="8"/></objectgroup>"""
    image = only_image(painted(body)[1])
    command = ["tmxrasterizer", "--no-smoothing", tmp_path / "room.tmx", tmp_path / "tiled.png"]
    subprocess.run(command, env={**os.environ, "QT_QPA_PLATFORM": "offscreen"}, check=True, capture_output=True)
    with Image.open(tmp_path / "tiled.png") as tiled:
        expected = np.asarray(tiled.convert("RGB"), int)[:16, :32]
    assert np.abs(np.asarray(image) - expected).max() <= 2


def test_an_ldtk_level_is_drawn_with_its_flips_and_background(painted, tmp_path):
    painted()
    tiles = [{"px": [0, 0], "src": [0, 0], "t": 0, "f": 0}, {"px": [8, 0], "src": [8, 0], "t": 1, "f": 1}]
    ground = {"__identifier": "Ground", "__type": "Tiles", "__gridSize": 8, "__cWid": 3, "__cHei": 1}
    level = {"identifier": "Cave", "pxWid": 24, "pxHei": 8, "__bgColor": "#102030"}
    project = {
        "defs": {"tilesets": [{"uid": 1, "identifier": "Sheet", "relPath": "sheet.png", "tileGridSize": 8}]},
        "levels": [{**level, "layerInstances": [{**ground, "__tilesetDefUid": 1, "gridTiles": tiles}]}],
    }
    (tmp_path / "cave.ldtk").write_text(json.dumps(project))
    sources = Sources()
    grid = load_file(str(tmp_path / "cave.ldtk"), tmp_path / "legend.toml", sources=sources)
    image = only_image(read_art(grid, sources.files))
    assert [image.getpixel((x, 0)) for x in (0, 8, 15, 16)] == [RED, GREEN, BLUE, (16, 32, 48)]


@pytest.mark.parametrize("suffix", ["png", "gif"])
def test_the_answer_lies_over_the_art(painted, suffix, tmp_path):
    grid, art = painted()
    Picture(scene_of(grid, gb.route(grid, (0, 0), (3, 0)), art=art)).save(tmp_path / f"map.{suffix}")
    with Image.open(tmp_path / f"map.{suffix}") as image:
        image.seek(image.n_frames - 1)
        counts = {colour: count for count, colour in image.convert("RGB").getcolors(100_000)}
    assert min(counts[RED], counts[GREEN], counts[BLUE], counts[palette.rgb(palette.ROUTE)]) > 1000
    assert counts.get(palette.rgb(palette.FLOOR), 0) < 100


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda sheet: sheet.mkdir(), "the image 'sheet.png' is missing"),
        (lambda sheet: sheet.write_bytes(b"no picture"), "not an image that can be read"),
        (lambda sheet: Image.new("RGB", (8, 8)).save(sheet), "a tile lies outside this 8 × 8 image"),
        (lambda sheet: Image.new("1", (20_000, 20_000)).save(sheet), "limit"),
    ],
)
def test_a_bad_image_is_a_warning_and_leaves_the_plain_look(painted, tmp_path, spoil, cause):
    spoil(tmp_path / "sheet.png")
    grid, art = painted()
    (warning,) = art.warnings
    assert cause in warning
    assert str(tmp_path / "sheet.png") in art.files
    assert Picture(scene_of(grid, art=art))._repr_png_() == gb.draw(grid)._repr_png_()


def test_a_vast_object_is_refused_before_it_is_drawn(painted):
    _, art = painted('<objectgroup><object id="1" gid="1" x="0" y="8" width="30000" height="30000"/></objectgroup>')
    assert f"over the limit of {renderer._MOST_KEPT_PIXELS:,} pixels" in art.warnings[0]


def test_other_levels_say_why_they_have_no_art(painted):
    assert "only orthogonal maps" in painted(attributes='orientation="isometric"')[1].warnings[0]
    assert "only Tiled maps and LDtk projects" in read_art(gb.parse("@!"), []).warnings[0]
