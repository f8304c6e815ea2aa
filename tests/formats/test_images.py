import struct
import zlib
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


def words(*samples):
    return struct.pack(f">{len(samples)}H", *samples)


@pytest.mark.parametrize(
    ("depth", "is_colour", "row", "clear"),
    [
        (2, False, bytes([0b01001100]), words(1)),
        (4, False, b"\x30\xf0", words(3)),
        (8, False, b"\x03\x00\xff", words(3)),
        (16, False, words(300, 301, 65535), words(300)),
        (16, True, words(300, 300, 300, 301, 300, 300, 65535, 65535, 65535), words(300, 300, 300)),
    ],
)
def test_the_transparent_colour_of_a_png_at_any_depth(read, depth, is_colour, row, clear):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 3, 1, depth, 2 * is_colour, 0, 0, 0))
    body = chunk(b"tRNS", clear) + chunk(b"IDAT", zlib.compress(b"\0" + row)) + chunk(b"IEND", b"")
    assert picture(read("a.png", b"\x89PNG\r\n\x1a\n" + header + body)) == ".#."
