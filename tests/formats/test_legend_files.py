from pathlib import Path

import pytest
from formats.makers import refusal

import gridbreach as gb


def test_every_kind_of_tile(write):
    legend = """\ufeff[tiles]\r
    "0" = "solid"
    "1" = { kind = "floor", cost = 0.5 }
    "2" = { kind = "wall", hardness = 2 }
    "3" = { kind = "door", key = "chip", count = 11, consumes = true, group = 7 }
    "4" = { kind = "key", name = "{chip}" }
    "5" = { kind = "ledge", direction = "up" }
    "6" = "bomb"
    "7" = "loot"
    "8" = "start"
    "9" = { kind = "goal" }
    """
    grid = gb.parse("0123456789.", Path(write("legend.toml", legend)))
    assert [grid[x, 0] for x in range(11)] == [
        gb.Solid(), gb.Floor(0.5), gb.Wall(2), gb.Door("chip", True, 11, 7), gb.Key("{chip}"), gb.Ledge("up"),
        gb.Bomb(), gb.Loot(), gb.Start(), gb.Goal(), gb.Floor(),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("legend", "place", "cause"),
    [
        ('[tile]\n"w" = "solid"', "1:2", "unknown key 'tile'; did you mean 'tiles'?"),
        ('"w" = "solid"', "1:1", "under the line [tiles]"),
        ('[tiles]\n"w" = "solid"\n"x" = "soild"', "3:1", "did you mean 'solid'?"),
        ('[tiles]\n"w" = "Solid"', "2:1", "did you mean 'solid'?"),
        ('[tiles]\n"~" = { kind = "floor", cots = 3 }', "2:1", "did you mean 'cost'?"),
        ('[tiles]\n"~" = { kind = "solid", cost = 3 }', "2:1", "name a terrain"),
        ('[tiles]\n"~" = { kind = "ice", cost = 3 }', "2:1", "nothing but its kind"),
        ('[tiles]\n"~" = { kind = "floor", cost = -1 }', "2:1", "at least 0"),
        ('[tiles]\n"~" = { kind = "floor", cost = "3" }', "2:1", "must be a number"),
        ('[tiles]\n"~" = { kind = "floor", cost = true }', "2:1", "cannot be True"),
        ('[tiles]\n"~" = { cost = 3 }', "2:1", "names no kind"),
        ('[tiles]\n"D" = "door"', "2:1", "a door needs its key"),
        ('[tiles]\ndefault = "floor"', "2:1", "top of the file"),
        ("[tiles]\nw = solid", "2:5", "not valid TOML"),
        ('[tiles]\nw = "solid', "2:11", "not valid TOML"),
        ("tiles = 3", "1:1", "must be a table"),
        ('[match]\ntile = "solid"', "1:2", "[[match]]"),
        ('[[match]]\ntile = "solid"\n[[match]]\nvalue = 1', "3:1", "gives no tile"),
        ('[[match]]\ntile = "solid"\n\n[[match]]\nlayr = "a"', "5:1", "did you mean 'layer'?"),
        ('[[match]]\ntile = "solid"\nvalue = "1"', "3:1", "whole number"),
        ('[[match]]\ntile = "solid"\nvalue = true', "3:1", "whole number"),
        ('[[match]]\ntile = "solid"\nproperties = { a = [[1]] }', "3:1", "a list of values"),
        ('[[match]]\ntile = "solid"\nproperties = { a = [] }', "3:1", "a list of values"),
        ('[[match]]\ntile = "solid"\nclass = []', "3:1", "or a list of them"),
        ('[[match]]\ntile = "solid"\nvalue = [1, "2"]', "3:1", "whole number"),
        ('[[match]]\ntile = "solid"\ntileset = 1', "3:1", "a name in quotes"),
        ('[[match]]\ntile = "solid"\ntag = true', "3:1", "a name in quotes"),
        ('[[match]]\ntile = "solid"\nhas = { a = 1 }', "3:1", "a property's name"),
        ('[[match]]\ntile = "solid"\nlayer_class = 1', "3:1", "a name in quotes"),
        ('[[match]]\ntile = "solid"\nlayer_properties = "a"', "3:1", "a table"),
        ('[[match]]\ntile = "solid"\ncollision = [true]', "3:1", "true or false"),
        ('[[match]]\ntile = "solid"\npattern = "go {x}"', "3:1", "a table"),
        ('[[match]]\ntile = "solid"\npattern = { a = "go {x" }', "3:1", "stray '{'"),
        ('[[match]]\ntile = "solid"\npattern = { a = "{x}{y}" }', "3:1", "where {y} starts"),
        ('[[match]]\ntile = "solid"\npattern = { a = "{x},{x}" }', "3:1", "captures {x} twice"),
        ('[[match]]\ntile = "solid"\npattern = { a = "' + "x" * 501 + '" }', "3:1", "limit of 500"),
        ("project = 3", "1:1", "a path in quotes"),
        ('project = "gone.tiled-project"', "1:1", "is missing"),
        ('[[match]]\ntile = "solid"\nproject = "a"', "3:1", "top of the file"),
        ('[[match]]\ntile = "solid"\ndefault = "floor"', "3:1", "top of the file"),
        ('[[match]]\ntile = { kind = "door", kye = "{a}" }', "2:1", "did you mean 'key'?"),
        ("default = " + "[" * 5000, "1:1", "nested"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_legend_names_its_place_and_cause(write, legend, place, cause):
    message = refusal(gb.parse, "@", write("legend.toml", legend))
    assert message.startswith(f"legend.toml:{place}: ")
    assert cause in message


def test_a_missing_legend():
    assert refusal(gb.parse, "@", "nowhere.toml").startswith("nowhere.toml: no such file")
