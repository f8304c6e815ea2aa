"""Writes what a user might have stored with a release: `python tests/released/make_fixtures.py tests/released/v2`.

Run it with that release installed, once, and never edit what it wrote.
"""

import json
import math
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

from descriptions import described

import gridbreach as gb

EXAMPLES = Path(__file__).parent.parent.parent / "examples"

TILES = {
    "~": gb.Floor(3),
    ",": gb.Floor(0),
    ":": gb.Floor(0.3),
    "=": gb.Floor(1000),
    "&": gb.Wall(2.5),
    "2": gb.Door("small", consumes=True, count=2),
    "5": gb.Door("a", group="hall"),
    "6": gb.Door("b", group=("wing", 6)),
    "é": gb.Key("clé"),
}
EVERY_TILE = "@.~,:=#%&\n*$<>^v-+2\naA556é..!"
LEGEND = """[tiles]
"~" = { kind = "floor", cost = 3 }
"&" = { kind = "wall", hardness = 2.5 }
"2" = { kind = "door", key = "small", consumes = true, count = 2 }
"5" = { kind = "door", key = "a", group = "hall" }
"k" = { kind = "key", name = "boss" }
"/" = { kind = "ledge", direction = "up" }
"w" = "solid"
"S" = "start"
"""
LEVELS = [
    ["every.txt", "every.toml"],
    ["crypt.txt", None],
    *([f"levels/vault.{suffix}", "levels/text.toml"] for suffix in ("txt", "csv")),
    *([f"levels/vault.{suffix}", "levels/tiled.toml"] for suffix in ("tmx", "tmj")),
    ["levels/vault.ldtk", "levels/ldtk.toml"],
    ["levels/vault.png", "levels/image.toml"],
    ["levels/yard.map", None],
]
COMMANDS = [
    "route corridor.txt --breaks 1",
    "route corridor.txt --breaks 1 --intact",
    "route corridor.txt --breaks 1 --collect",
    "route corridor.txt",
    "route shortcut.txt --breaks 2 --break-cost 0.5 --tradeoffs",
    "route corridor.txt --from 2,0 --to 5,0 --to 6,0 --key a --diagonal --corners cut --max-states 1000",
    "explore crypt.txt --breaks 1",
    "explore corridor.txt --outside",
    "waves crypt.txt --to 5,8",
    "check softlock.txt --fixes",
    "check corridor.txt softlock.txt missing.txt --breaks 1 --require a --jobs 1",
    "show levels/vault.tmx --legend levels/tiled.toml",
    "show levels/vault.ldtk --legend levels/ldtk.toml",
    *(f"judge {problem} judge/{problem}.txt" for problem in (2206, 9328, 14497)),
]


def routes():
    def way(text, **mover):
        return gb.route(gb.parse(text, TILES), mover=gb.Mover(**mover))

    read = way("a%@A!", breaks=1)
    assert read.steps and read.cells and read.broken
    return {
        "plain": way("@..\n#.!"),
        "no steps": gb.route(gb.parse("@"), goal=(0, 0)),
        "through a hole twice": way("a%@A!", breaks=1),
        "already read": read,
        "a group of doors": way("@a5.5!"),
        "single-use keys and a bomb": way("@--2*&$>~:,=!", break_cost=2),
        "picks nothing up": way("@a$*!", picks_up=False),
        "diagonal": way("@~#\n#:#\n##!", diagonal=True, corners="squeeze", diagonal_cost=1.5),
        "big body": way("@.A~.\n..A.!", size=2, keys=["a"]),
        "from an item": gb.route(gb.parse("aA!"), (0, 0)),
        "from a door": gb.route(gb.parse("A.!"), (0, 0)),
        "tour": gb.tour(gb.parse("$.@..$"), [(0, 0), (5, 0)]),
        "from a field": gb.field(gb.parse("@%A!"), mover=gb.Mover(breaks=1, keys=["a"])).route((0, 0)),
        "from a reach": gb.reach(gb.parse("....\n..@%"), 1, mover=gb.Mover(breaks=1)).route((3, 1)),
    }


def stored():
    edited = gb.parse("@aAbB!")
    edited[1, 0], edited[2, 0] = gb.Floor(2.5), gb.Door("c")
    softlock = gb.check(gb.parse(".+@-+!"))
    return {
        "tiles": [*TILES.values(), gb.Solid(), gb.Wall(), gb.Bomb(), gb.Loot(), gb.Ledge("up"), gb.Start(), gb.Goal()],
        "movers": [
            gb.Mover(),
            gb.Mover(math.inf, 0.5, {"a": 2, "small": 1}, True, 1.5, "cut", False),
            gb.Mover(size=3),
        ],
        "grids": [gb.parse(EVERY_TILE, TILES), edited, gb.Grid.from_costs([[1, 0, 2.5], [7, 300, math.inf]])],
        "routes": routes(),
        "reports": {
            "ok": gb.check(gb.parse("@aA!")),
            "softlock": softlock,
            "unsolvable": gb.check(gb.parse("@A!#a")),
            "skip and unreachable": gb.check(gb.parse("a@!#$"), require=["a"]),
            "undecided": gb.check(gb.parse(".+@-+!"), max_states=1),
            "unreadable": next(gb.check_many(["missing.txt"])),
        },
        "fixes": softlock.fixes(),
        "others": [gb.Pos(1, 2), gb.OUTSIDE, gb.explore(gb.parse("$Aa@B$")), gb.reach(gb.parse("...@~.", TILES), 2)],
    }


def main(folder):
    folder.mkdir()
    for part in ("levels", "judge"):
        shutil.copytree(EXAMPLES / part, folder / part, ignore=shutil.ignore_patterns("*.py"))
    shutil.copy(EXAMPLES / "crypt.txt", folder)
    texts = {
        "every.txt": "S.~&2w\n55k/*!\n",
        "every.toml": LEGEND,
        "corridor.txt": "a%@A$.!\n",
        "shortcut.txt": "@%%!\n.##.\n.%..\n",
        "softlock.txt": ".+@-+!\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")

    expected = {"pickles": {}, "levels": [], "commands": []}
    for name, things in stored().items():
        for protocol in (2, 5):
            (folder / f"{name}.{protocol}.pickle").write_bytes(pickle.dumps(things, protocol))
        expected["pickles"][name] = described(things)
    for level, legend in LEVELS:
        grid = gb.load(folder / level, legend and folder / legend)
        expected["levels"].append({"level": level, "legend": legend, "grid": described(grid)})
    for line in COMMANDS:
        words = [sys.executable, "-m", "gridbreach", *line.split(), "--json"]
        done = subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8")
        records = [json.loads(record) for record in done.stdout.splitlines()]
        expected["commands"].append({"line": line, "status": done.returncode, "records": records})
    for name, content in expected.items():
        (folder / f"{name}.json").write_text(json.dumps(content) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
