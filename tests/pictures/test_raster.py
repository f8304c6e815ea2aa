import io
import math

import numpy as np
import pytest
from PIL import Image, ImageSequence

import gridbreach as gb
from gridbreach.pictures import palette
from gridbreach.pictures.raster.animation import MOST_FRAMES
from gridbreach.pictures.raster.painter import Painter
from gridbreach.pictures.raster.scale import Budget, scale_for
from gridbreach.pictures.scene import scene_of


def painter_of(grid, answer=None):
    panels = scene_of(grid, answer).panels
    return Painter(panels[0], scale_for(panels, Budget(800, 1000)))


def area(image, colour):
    """Count the pixels of a colour, allowing for a GIF's rounding."""
    near = [255 * (abs(value - wanted) < 9) for wanted in palette.rgb(colour) for value in range(256)]
    return image.convert("RGB").point(near).convert("L").histogram()[255]


def cell(painter, image, x, y=0):
    return image.crop((*painter.scale.pixel(x, y), *painter.scale.pixel(x + 1, y + 1)))


def frames_of(grid, answer, folder):
    gb.draw(grid, answer).save(folder / "replay.gif")
    with Image.open(folder / "replay.gif") as gif:
        return [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize("suffix", ["png", "gif"])
def test_every_answer_can_be_saved(any_answer, suffix, tmp_path):
    gb.draw(*any_answer).save(tmp_path / f"map.{suffix}")
    with Image.open(tmp_path / f"map.{suffix}") as image:
        assert image.format == suffix.upper()
        assert 0 < area(image, palette.PAPER) < 0.97 * image.width * image.height


def test_notebooks_show_grids_and_pictures():
    grid = gb.parse("@..!")
    bare, routed = (Image.open(io.BytesIO(shown._repr_png_())) for shown in (grid, gb.draw(grid, gb.route(grid))))
    assert 0 < area(bare, palette.ROUTE) < area(routed, palette.ROUTE)


def test_a_key_and_its_door_share_a_colour_that_others_lack():
    painter = painter_of(gb.parse("a.A.b.B"))
    image = painter.still()
    colours = [max(palette.KEYS, key=lambda colour: area(cell(painter, image, x), colour)) for x in (0, 2, 4, 6)]
    assert colours[0] == colours[1] != colours[2] == colours[3]


def test_breaks_and_doubling_back_show_where_they_happen():
    grid = gb.parse("a..%.@.A.!%")
    painter = painter_of(grid, gb.route(grid, mover=gb.Mover(breaks=1)))
    image = painter.still()
    assert [x for x in range(11) if area(cell(painter, image, x), palette.BLAST) > 50] == [3]
    assert [x for x in (1, 2, 4, 6, 8) if area(cell(painter, image, x), palette.RETURN) > 50] == [1, 2, 4]


def test_the_fatal_step_is_ringed():
    grid = gb.parse(".+.@-+!")
    painter = painter_of(grid, gb.check(grid))
    reds = [area(cell(painter, painter.still(), x), palette.FLAGS["fatal"]) for x in range(7)]
    assert reds.index(max(reds)) == 1


def test_heat_keeps_its_order_in_grey():
    grid = gb.parse("!........")
    painter = painter_of(grid, gb.field(grid))
    grey = painter.still().convert("L")
    levels = [cell(painter, grey, x).getpixel((9, 9)) for x in range(9)]
    assert levels == sorted(set(levels), reverse=True)


@pytest.mark.parametrize("shape", [(1, 5), (1, 9000), (9000, 1), (150, 150), (4000, 4000)])
def test_the_route_shows_at_any_size(shape, tmp_path):
    grid = gb.Grid.from_costs(np.ones(shape, bool))
    gb.draw(grid, gb.route(grid, (0, 0), (shape[1] - 1, shape[0] - 1))).save(tmp_path / "map.png")
    with Image.open(tmp_path / "map.png") as image:
        assert 700 < image.width < 4800
        assert image.height < 4800
        assert area(image.reduce(math.ceil(image.width / 1500)), palette.ROUTE) > max(image.size) / 8


def test_any_number_of_key_names_makes_a_picture_of_bounded_size(tmp_path):
    names = ["鍵\x00", "clé", "x" * 5000, *(f"key {n}" for n in range(297))]
    grid = gb.Grid.from_array(np.arange(300).reshape(10, 30), dict(enumerate(map(gb.Key, names))))
    gb.draw(grid).save(tmp_path / "keys.png")
    with Image.open(tmp_path / "keys.png") as image:
        assert image.height < image.width < 1700


def test_the_map_changes_as_the_play_goes_on(tmp_path):
    grid = gb.parse("@a.%A!")
    frames = frames_of(grid, gb.route(grid, mover=gb.Mover(breaks=1)), tmp_path)
    assert len(frames) == 6
    assert area(frames[3], palette.BRICK) < area(frames[2], palette.BRICK) / 2
    key_and_door = [area(frame, palette.KEYS[0]) for frame in frames]
    assert key_and_door[0] > key_and_door[2] > key_and_door[5]


def test_each_wave_has_a_frame_with_fewer_walls(tmp_path):
    grid = gb.parse("@%.%%")
    bricks = [area(frame, palette.BRICK) for frame in frames_of(grid, gb.waves(grid), tmp_path)]
    assert len(bricks) == 4
    assert bricks == sorted(set(bricks), reverse=True)


def test_a_long_play_has_a_bounded_number_of_frames(tmp_path):
    grid = gb.parse("@" + "." * 5000 + "!")
    frames = frames_of(grid, gb.route(grid), tmp_path)
    assert MOST_FRAMES / 2 < len(frames) <= MOST_FRAMES
    assert area(frames[0], palette.ROUTE) < area(frames[-1], palette.ROUTE) / 2


@pytest.mark.parametrize("question", [gb.route, gb.waves, gb.explore, gb.field])
def test_solid_far_from_the_rest_is_cropped_away(question):
    room = ["######", "#@aA!#", "#%.$.#", "######"]
    tight = gb.parse("\n".join(room))
    padded = gb.parse("\n".join(["#" * 56] * 20 + ["#" * 30 + row + "#" * 20 for row in room] + ["#" * 56] * 9))
    maps = []
    for grid in (tight, padded):
        (panel,) = scene_of(grid, question(grid)).panels
        painter = Painter(panel.animated(), scale_for([panel], Budget(800, 1000)))
        images = [painter.frame(min(1, painter.panel.duration)), painter.still()]
        maps.append([image.crop((*painter.scale.corner, *image.size)).tobytes() for image in images])
    assert painter.scale.crop == (30, 20, 6, 4)
    assert maps[0] == maps[1]


def test_an_exploration_plays_in_rounds_and_ends_by_greying_the_rest(tmp_path):
    grid = gb.parse("@aA.B...")
    frames = frames_of(grid, gb.explore(grid), tmp_path)
    greys = [area(frame, palette.UNREACHED) for frame in frames]
    assert len(frames) == 3
    assert greys[2] > 10 * greys[1]
