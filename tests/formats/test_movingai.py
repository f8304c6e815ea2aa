import pytest
from formats.makers import EXAMPLES, picture, refusal

import gridbreach as gb
from gridbreach.formats.movingai import read_scenarios

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"


@pytest.mark.parametrize("text", [MAP, MAP.replace("\n", "\r\n"), "\n" + MAP + "\n\n", MAP.rstrip()])
def test_terrain(read, text):
    assert picture(read("a.map", text)) == "...#/###."


def test_a_legend_lies_over_the_terrain(write):
    assert picture(gb.load(write("a.map", MAP), {"T": gb.Wall()})) == "...#/#%#."


def test_a_map_file_without_the_header_is_text(read):
    assert read("a.map", "@.!").start == (0, 0)


@pytest.mark.parametrize(
    ("old", "new", "start"),
    [
        ("octile", "hex", "1:1: unexpected line 'type hex'"),
        ("width 4", "height 4", "3:1: unexpected line"),
        ("map\n", "", "4:1: unexpected line"),
        ("height 2", "height 3", "7:1: the map has 2 rows"),
        ("height 2", "height 1", "6:1: the map has 2 rows"),
        ("OTW.", "OTW", "6:4: this row has 3 cells"),
        ("OTW.", "OT#.", "6:3: unknown tile '#'"),
    ],
)
def test_broken_maps(read, old, new, start):
    assert refusal(read, "a.map", MAP.replace(old, new)).startswith(f"a.map:{start}")


def test_scenarios_use_the_map_beside_them(write):
    write(
        "set/a.map.scen",
        "version 1.0\r\n3\tmaps/my other.map\t4\t2\t0\t0\t2\t1\t2.41\r\n\r\n0 b.map 4 2 1 0 0 0 1",
    )
    first, second = read_scenarios("set/a.map.scen")
    assert (first.bucket, first.map.as_posix(), first.start, first.goal, first.length) == (
        3,
        "set/a.map",
        (0, 0),
        (2, 1),
        2.41,
    )
    assert (second.width, second.height, second.length) == (4, 2, 1)
    assert refusal(read_scenarios, write("b.scen", "version 1\n0 b.map 4 2 1")).startswith("b.scen:2:1: ")


def test_the_example_scenarios_have_their_lengths():
    scenarios = read_scenarios(EXAMPLES / "yard.map.scen")
    costs = [gb.route(gb.load(s.map), s.start, s.goal, mover=gb.Mover(diagonal=True)).cost for s in scenarios]
    assert costs == pytest.approx([scenario.length for scenario in scenarios])
