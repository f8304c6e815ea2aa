import subprocess
import sys

import pytest
from formats.makers import picture, refusal
from hypothesis import given
from hypothesis import strategies as st

import gridbreach as gb
from gridbreach.model.glyphs import DEFAULT_LEGEND

ROWS = ["#@.%a", "$A>*-", ".+.!#"]
CLEAN = "\n".join(ROWS) + "\n"


def separated(separator, before="", after=""):
    return "".join(before + separator.join(row) + after + "\n" for row in ROWS)


SAVED = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "blank lines around": "\n  \n" + CLEAN + "\t\n\n",
    "no final newline": CLEAN.rstrip(),
    "indent": separated("", before="    "),
    "tab indent": separated("", before="\t"),
    "trailing spaces": "#@.%a  \n$A>*-\n.+.!# \n",
    "spaces": separated(" "),
    "spaces, indented and trailing": separated(" ", "  ", " "),
    "tabs": separated("\t"),
    "commas": separated(","),
    "commas and spaces": separated(", "),
    "semicolons": separated(";"),
    "quoted": separated('","', '"', '"'),
    "trailing commas": separated(",", after=","),
    "a spreadsheet's margins": ",,,,,,\n" + separated(",", ",", ",") + ",,,,,,\n",
    "size line": "3 5\n" + CLEAN,
    "size line and a blank": " 3 5 \n\n" + CLEAN,
    "size line over spaces": "3 5\n" + separated(" "),
    "size line in a spreadsheet": "3,5,,,\n" + separated(","),
}


def test_the_default_legend():
    grid = gb.parse(CLEAN)
    assert (grid.width, grid.height, grid.start, grid.goals) == (5, 3, (1, 0), ((3, 2),))
    assert [grid[x, 1] for x in range(5)] == [
        gb.Loot(),
        gb.Door("a"),
        gb.Ledge("right"),
        gb.Bomb(),
        gb.Key("small"),
    ]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_reads_the_same_however_it_was_saved(read, way, encoding):
    assert picture(read("level.txt", SAVED[way].encode(encoding))) == "/".join(ROWS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeff@.!", "@.!"),
        ("@\n.\n!", "@/./!"),
        ("0\n1", "./%"),
        ("1 1\n0", "."),
        ("1 1\n0 0", "%%/.."),
        ("1 0\n0 1", "%./.%"),
        ("1 1\n000", "%.%/..."),
        ("1 1", "%%"),
        ("# #\n# #", "##/##"),
        ("# #\n###", "#.#/###"),
        ("#  \n# #", "#../#.#"),
        ("###\n   \n###", "###/.../###"),
        ("####\n#@     \n ###", "####/#@../.###"),
        ("#, ,#\n#,@,#", "#.#/#@#"),
        ("abc @\n#####", "abc.@/#####"),
    ],
)
def test_texts_that_could_be_misread(text, expected):
    assert picture(gb.parse(text)) == expected


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("", "1:1", "empty"),
        (" \n\n", "1:1", "empty"),
        ("The Crypt\n\n" + CLEAN, "1:1", "title"),
        ("Level 1\n#@...!#\n#######", "1:1", "title"),
        ("# my map, v2\n" + CLEAN, "1:1", "title"),
        ("Crypt,,,,\n" + separated(","), "1:1", "title"),
        ("Crypt\nby me\n" + separated(" "), "1:1", "title"),
        ("@..\n..\n..!", "2:3", "ragged row, of 2 cells where others have 3"),
        ("\n  @...\n  ...\n  ..!", "2:6", "ragged"),
        ("@ . .\n. .\n. . !", "2:5", "ragged"),
        ("@,.,.\n.,.\n.,.,!", "2:4", "ragged"),
        ("@..\n\n..!", "2:1", "blank line"),
        ("@..\n.\u200b..\n..!", "2:4", "invisible '\\u200b'"),
        ("@..\n.?!", "2:2", 'unknown tile \'?\'; add it to the legend, as in "?" = "floor"'),
        ("  @ . .\n  . é !", "2:5", "unknown tile 'é'"),
        ("@,.,.\n.,xx,!", "2:3", "unknown tile 'xx'"),
        ("@..\n.,.\n..!", "2:2", "unknown tile ','"),
        ("@,.,.\n.,,!", "2:3", "empty cell"),
        ("@.\\", "1:3", '"\\\\" = "floor"'),
        ("@V!", "1:2", '"v" = { kind = "key", name = "v" } and "V" = { kind = "door", key = "v" }'),
        ("2 3\n@..\n.@!", "3:2", "second start, after the one at line 2, column 1"),
        ("5 3\n" + CLEAN, "1:1", "swap"),
        ("4 5\n" + CLEAN, "1:1", "says 4 rows of 5 columns, but the map below has 3 rows of 5"),
        ("2 3\n010\n01", "3:3", "ragged"),
    ],
)
def test_a_near_miss_names_its_place_and_cause(text, place, cause):
    message = refusal(gb.parse, text)
    assert message.startswith(f"<text>:{place}: ")
    assert cause in message
    assert "\n" not in message


def test_text_in_another_encoding_is_refused(read):
    assert refusal(read, "a.txt", "@.\n.é".encode("cp1252")).startswith("a.txt:2:2: this is not UTF-8")


def test_a_legend_lies_over_the_default_and_writes_the_grid():
    grid = gb.parse("@~#!", {"~": gb.Floor(3), "#": gb.Wall(2)})
    assert (grid[1, 0], grid[2, 0], str(grid)) == (gb.Floor(3), gb.Wall(2), "@~#!")


def test_a_legend_that_defines_a_space_turns_off_separating_and_trimming():
    assert picture(gb.parse("\n . \n   \n @ \n", {" ": gb.Solid()})) == "#.#/###/#@#"
    assert picture(gb.parse("@ !", {" ": gb.Floor()})) == "@.!"


@pytest.mark.parametrize("glyph", ",;")
def test_a_defined_separator_is_a_glyph(glyph):
    assert gb.parse(f"@{glyph}!", {glyph: gb.Floor(0)})[1, 0] == gb.Floor(0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@,rock\n12,!", "@#/%!"),
        ("@\trock\n12\t!", "@#/%!"),
        ("@ rock\n12 !", "@#/%!"),
        ("rock\n@\n12", "#/@/%"),
    ],
)
def test_separated_glyphs_may_be_long(text, expected):
    assert picture(gb.parse(text, {"rock": gb.Solid(), "12": gb.Wall()})) == expected


def test_empty_cells_can_be_given_a_meaning():
    assert picture(gb.parse(",@,\n,,\n#,,!", {"": gb.Floor()})) == ".@./.../#.!"


def test_more_than_256_distinct_glyphs():
    legend = {chr(0x4E00 + n): gb.Floor(n) for n in range(300)}
    grid = gb.parse("".join(legend), legend)
    assert [grid[x, 0].cost for x in range(300)] == list(range(300))


def test_a_rare_glyph_in_a_big_map_is_found():
    text = "\n".join(["01" * 150] * 299 + ["0" * 298 + "a0"])
    assert gb.parse(text).find(gb.Key) == ((298, 299),)


@pytest.mark.parametrize(
    "arguments",
    [(b"@.",), (["@."],), ("@.", 3), ("@.", {1: gb.Solid()}), ("@.", {"w": gb.Solid}), ("@", {"w": "solid"})],
)
def test_wrong_types(arguments):
    with pytest.raises(TypeError):
        gb.parse(*arguments)


@st.composite
def default_grids(draw):
    width, height = draw(st.integers(1, 8)), draw(st.integers(1, 4))
    grid = gb.Grid.from_costs([[1] * width] * height)
    glyphs = draw(st.text(sorted(DEFAULT_LEGEND), min_size=width * height, max_size=width * height))
    for cell, glyph in enumerate(glyphs):
        grid[cell % width, cell // width] = DEFAULT_LEGEND[glyph]
    return grid


@given(default_grids())
def test_str_round_trips(grid):
    assert gb.parse(str(grid)) == grid


def test_parsing_imports_nothing_slow():
    slow = {"numpy", "PIL", "tomllib", "difflib"}
    program = f"import sys, gridbreach; gridbreach.parse('@.!'); print(*{slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
