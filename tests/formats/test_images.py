from io import BytesIO

import numpy as np
import pytest
from formats.makers import picture, refusal
from PIL import Image

import gridbreach as gb

GREYS = np.array([[255, 0, 200], [60, 128, 127]], np.uint8)


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def colours(*pixels):
    return saved(Image.fromarray(np.array([pixels], np.uint8)))


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "PA", "RGB", "RGBA", "CMYK", "YCbCr", "I", "I;16", "F"])
def test_light_is_floor_in_any_mode(read, mode):
    image = Image.fromarray(GREYS).convert(mode, dither=Image.Dither.NONE)
    assert picture(read("a.tiff", saved(image, "TIFF"))) == ".#./#.#"


@pytest.mark.parametrize("pixels", [GREYS.astype(np.uint16) * 257, GREYS.astype(np.float32) / 255])
def test_wide_greys_are_scaled_and_not_clipped(read, pixels):
    assert picture(read("a.tif", saved(Image.fromarray(pixels), "TIFF"))) == ".#./#.#"


@pytest.mark.parametrize(("name", "kind"), [("a.gif", "GIF"), ("a.BMP", "BMP"), ("a.pgm", "PPM"), ("a", "PNG")])
def test_file_types(read, name, kind):
    assert picture(read(name, saved(Image.fromarray(GREYS), kind))) == ".#./#.#"


def test_transparent_is_floor(read):
    assert picture(read("a.png", colours((0, 0, 0, 0), (0, 0, 0, 255)))) == ".#"


def test_an_image_is_read_the_way_up_that_it_is_shown(read):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert picture(read("a.png", saved(Image.fromarray(GREYS), exif=exif))) == "#./.#/#."


def test_colours_in_a_legend(write):
    write("a.png", colours((255, 0, 0), (0, 0, 255), (250, 250, 0), (1, 0, 0)))
    assert picture(gb.load("a.png", {"#FF0000": gb.Start(), "#0000ff": gb.Wall(), "#": gb.Loot()})) == "@%.#"
    with pytest.warns(UserWarning, match="no pixel has the legend's colour #00ff00"):
        gb.load("a.png", {"#00ff00": gb.Goal()})
    assert "'#f00' is not a colour" in refusal(gb.load, "a.png", {"#f00": gb.Start()})
    assert "second start at pixel (1, 0)" in refusal(
        gb.load, "a.png", dict.fromkeys(["#ff0000", "#0000ff"], gb.Start())
    )


def test_broken_images(read):
    assert "not an image" in refusal(read, "a.png", "@.!")
    assert "damaged" in refusal(read, "a.png", saved(Image.linear_gradient("L"))[:100])
