"""Writes what a user might have stored with a release: `python tests/released/make_fixtures.py tests/released/v2`.

Run it with that release installed, once, and never edit what it wrote. A later release may choose another of several
equally cheap routes, so each command is asked about a level whose best route and cheapest softlock are unique.
"""

import json
import math
import os
import pickle
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

from descriptions import described

import gridbreach as gb

ROOT = Path(__file__).resolve().parent.parent.parent
COPIED = {
    "game": "examples/game",
    "tower": "examples/tower",
    "judge": "examples/judge",
    "rich": "tests/formats/rich",
}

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
    "w": gb.Floor(2, terrain="water"),
    "r": gb.Solid(terrain="rock"),
    "d": gb.Wall(3, terrain="dirt"),
    "D": gb.Door(cost=4),
    "s": gb.Switch(on="lever"),
    "t": gb.Switch(on="lit", off=["dark", "wet"], toggle="alarm", needs="a"),
    "G": gb.Gate(needs="lever"),
    "U": gb.Gate(needs={"small": 2}, unless="alarm", cost=0.5),
    "_": gb.Ice(),
    "}": gb.Conveyor("right"),
    "c": gb.Crumble(),
    "f": gb.Crumble(fallen=True),
    "k": gb.Key("boss", needs="lever"),
    "o": gb.Bomb(needs=["a", "a"]),
    "L": gb.Loot(needs="lever"),
    "?": gb.Goal(needs="lever"),
}
EVERY_TILE = "@.~,:=#%&\n*$<>^v-+2\naA556é..!\nwrdDstGU_\n}cfkoL?.."

LEGEND = """flags = ["dark"]

[tiles]
"w" = { kind = "floor", cost = 2, terrain = "water" }
"r" = { kind = "solid", terrain = "rock" }
"d" = { kind = "wall", hardness = 3, terrain = "dirt" }
"D" = { kind = "door", key = false, cost = 4 }
"2" = { kind = "door", key = "small", consumes = true, count = 2, group = "hall", cost = 2 }
"s" = { kind = "switch", on = "lever" }
"t" = { kind = "switch", on = "lit", off = ["dark", "wet"], toggle = "alarm", needs = "a" }
"G" = { kind = "gate", needs = "lever" }
"U" = { kind = "gate", needs = { small = 2 }, unless = "alarm", cost = 0.5 }
"_" = "ice"
"}" = { kind = "conveyor", direction = "right" }
"c" = "crumble"
"f" = { kind = "crumble", fallen = true }
"k" = { kind = "key", name = "boss", needs = "lever" }
"o" = { kind = "bomb", needs = ["a", "a"] }
"L" = { kind = "loot", needs = "lever" }
"?" = { kind = "goal", needs = "lever" }
"T" = "floor"
"[" = "floor"
"]" = "floor"

[[link]]
from = "T"
to = "T"
forced = true
cost = 2

[[fence]]
from = "["
to = "]"
needs = "lever"
"""
BY_POSITION = """[[link]]
from = [0, 0]
to = [4, 0]
both = false
cost = 0.5
needs = { a = 1 }

[[fence]]
from = [5, 0]
to = [4, 0]
both = false
"""
# One row each. The lever upstairs opens the gate in the hall, and each map ends in a trap.
KEEP = """maps = ["hall.tmx", "attic.txt", "old.txt"]
exclude = ["old"]
start = "hall:1,0"
goal = [{ map = "hall", x = 4, y = 0 }]
require = ["a"]
flags = ["lit"]

[map.attic]
start = [1, 0]
goal = [4, 0]

[tiles]
"s" = { kind = "switch", on = "lever" }

[[match]]
class = "Gate"
tile = { kind = "gate", needs = "{opened_by}" }

[[match]]
class = "Pit"
tile = { kind = "ledge", direction = "left" }

[[match]]
class = "Stairs"
link = { map = "{leads_to}", x = 1, y = 0, both = true }
"""
HALL = """<map width="5" height="1" tilewidth="10" tileheight="10">
 <objectgroup name="Things">
  <object id="1" name="Trapdoor" type="Pit" x="0" y="0" width="10" height="10"/>
  <object id="2" type="Stairs" x="20" y="0" width="10" height="10">
   <properties><property name="leads_to" value="attic"/></properties>
  </object>
  <object id="3" name="Portcullis" type="Gate" x="30" y="0" width="10" height="10">
   <properties><property name="opened_by" value="lever"/></properties>
  </object>
 </objectgroup>
</map>
"""
ACCEPTED = """"softlock.txt"."1,0" = "a trap on purpose"
"skip.txt".skip."a" = "left in for speed runs"
"skip.txt"."4,0" = "only for show"
"keep/keep.toml"."hall:0,0" = "the trapdoor"
"""
TEXTS = {
    "every.txt": "@wrdD2stGU\n_}cfkoL?T.\n[].T$*a-%!",
    "every.toml": LEGEND,
    "by_position.toml": BY_POSITION,
    "accepted.toml": ACCEPTED,
    "corridor.txt": "a%@A$.!",
    "shortcut.txt": "@%%!\n.##.\n.%..",
    "softlock.txt": ".+@-+!",
    "skip.txt": "a@!#$",
    "sealed.txt": "@A!#a",
    "loot.txt": "$.@>$!",
    "pit.txt": "@.>.",
    "mechanics.txt": "@sT#T__}c[]GD?",
    "bridge.txt": ".c@sG!",
    "gate.txt": "@G!",
    "terrain.txt": "@wrdD!",
    "keep/keep.toml": KEEP,
    "keep/accepting.toml": 'accept = ["hall:0,0", "attic:6,0"]\n' + KEEP,
    "keep/hall.tmx": HALL,
    "keep/attic.txt": "#.as..>.",
    "keep/old.txt": "not a map",
}
# The file, its legend, and the one map to load.
LEVELS = [
    ["every.txt", "every.toml", None],
    ["corridor.txt", "by_position.toml", None],
    ["rich/rich.tmx", "rich/rich.toml", None],
    ["rich/rich.ldtk", "rich/rich.toml", None],
    ["rich/rich_game.toml", None, None],
    ["game/game.toml", None, None],
    ["tower/tower.toml", None, None],
    ["keep/keep.toml", None, None],
    ["keep/keep.toml", None, "attic"],
]
COMMANDS = [
    "route corridor.txt --breaks 1",
    "route corridor.txt --breaks inf --intact --timeout 600",
    "route corridor.txt --breaks 1 --collect",
    "route corridor.txt --breaks 1 --no-open",
    "route corridor.txt --breaks 1 --timeout 1e-9",
    "route corridor.txt --key a --legend by_position.toml --from 0,0",
    "route corridor.txt --from 2,0 --to 5,0 --to 6,0 --key a --diagonal --corners cut --max-states 100000",
    "route shortcut.txt --breaks 2 --break-cost 0.5 --tradeoffs",
    "route mechanics.txt --legend every.toml",
    "route gate.txt --legend every.toml",
    "route terrain.txt --legend every.toml --cost water=5 --cost rock=1 --hardness dirt=2 --breaks 1 --break-cost 1",
    "route keep/keep.toml",
    "route keep/keep.toml --from attic:4,0 --to hall:1,0",
    "route keep/keep.toml --level attic",
    "route missing.txt",
    "explore mechanics.txt --legend every.toml",
    "explore terrain.txt --legend every.toml --cost rock=1 --breaks 1 --no-open",
    "explore corridor.txt --outside",
    "explore keep/keep.toml --from attic:6,0",
    "waves shortcut.txt",
    "waves every.txt --legend every.toml --from 0,2 --to 9,2",
    "check softlock.txt --fixes --metrics",
    "check softlock.txt --accept 1,0",
    "check softlock.txt --accepted accepted.toml",
    "check skip.txt --require a --accepted accepted.toml",
    "check corridor.txt sealed.txt skip.txt missing.txt --breaks 1 --require a --exclude sealed* --jobs 1",
    "check corridor.txt --breaks 1 --metrics",
    "check corridor.txt --breaks 1 --cost lava=2 --strict",
    "check corridor.txt --breaks 1 --timeout 1e-9",
    "check sealed.txt",
    "check loot.txt --collect",
    "check pit.txt --roam",
    "check bridge.txt --legend every.toml",
    "check gate.txt --legend every.toml --fixes",
    "check keep/keep.toml --metrics --jobs 1",
    "check keep/keep.toml --accepted accepted.toml --jobs 1",
    "check keep/accepting.toml --jobs 1",
    "check keep/keep.toml --level attic",
    "show every.txt --legend every.toml",
    "show rich/rich_game.toml",
    "show game/game.toml",
    *(f"judge {problem} judge/{problem}.txt" for problem in (2206, 9328, 14497)),
    *(f"judge {problem} judge/{problem}.txt --explain" for problem in (9328, 14497)),
    "judge 1194 judge/1194.txt --explain",
    "stress 2206 judge/wrong.py",
]
TEXTS |= {"judge/1194.txt": "1 7\nf0.F..1", "judge/wrong.py": "print(-7)"}


def parsed(text):
    return gb.parse(text, TILES)


def wired():
    grid = parsed("@.#a.G!\n.s#...#")
    grid.link((1, 1), (3, 0), cost=2, both=False, forced=True)
    grid.link((0, 0), (4, 1), cost=0.5, needs={"a": 1})
    grid.fence((0, 0), (0, 1))
    grid.fence((3, 0), (3, 1), both=False, needs="lit")
    grid.flags = ["dark", "wet"]
    return grid


def joined():
    grid = gb.join({"town": parsed("@.s"), "east": gb.join({"cave": parsed(".G!"), "well": parsed("$")})})
    grid.link(grid.at("town", 2, 0), grid.at("east/cave", 0, 0))
    return grid


def routes():
    def way(text, **mover):
        return gb.route(parsed(text), mover=gb.Mover(**mover))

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
        "mechanics": way("@s__}ckLGD?"),
        "terrain": way("@wrd!", costs={"water": 5, "rock": 1}, hardness={"dirt": 2}, breaks=1, break_cost=1),
        "travel to a key": gb.route(wired()),
        "across maps": gb.route(joined()),
        "extra costs": gb.route(parsed("@.a!"), extra={(1, 0): 2, (2, 0): 0.5}),
        "within": gb.route(gb.parse("@..#!"), within=2),
        "values": gb.route(gb.parse(".@.."), values={(0, 0): 5, (3, 0): -1}),
        "approach": gb.approach(gb.parse("@.#!")),
        "tradeoffs": gb.tradeoffs(gb.parse(TEXTS["shortcut.txt"]), mover=gb.Mover(breaks=2)),
        "tour": gb.tour(gb.parse("$.@...$"), [(0, 0), (6, 0)]),
        "from a field": gb.field(gb.parse("@%A!"), mover=gb.Mover(breaks=1, keys=["a"])).route((0, 0)),
        "from a reach": gb.reach(gb.parse("....\n..@%"), 1, mover=gb.Mover(breaks=1)).route((3, 1)),
    }


def reports():
    return {
        "ok": gb.check(gb.parse("@aA!"), timeout=600),
        "softlock": gb.check(gb.parse(".+@-+!")),
        "unsolvable": gb.check(gb.parse("@A!#a")),
        "skip and unreachable": gb.check(gb.parse("a@!#$"), require=["a"]),
        "mechanics": gb.check(parsed(".c@sG!")),
        "terrain": gb.check(parsed("@arA!"), mover=gb.Mover(costs={"rock": 2})),
        "collect": gb.check(gb.parse("$.@>$!"), collect=True),
        "roam": gb.check(gb.parse("@.>."), roam=True),
        "accept": gb.check(gb.parse(".+@-+!"), accept=[(1, 0)]),
        "game": gb.check(gb.load("keep/keep.toml")),
        "undecided": gb.check(gb.parse(".+@-+!"), timeout=0),
        "unreadable": next(gb.check_many(["missing.txt"])),
    }


def fields():
    digger = gb.Mover(breaks=1, keys=["a"])
    return {
        "plain": gb.field(parsed("@~#\n..!"), timeout=600),
        "breaks and keys": gb.field(gb.parse("@%A!"), mover=digger),
        "diagonal": gb.field(gb.parse("@.\n.!"), mover=gb.Mover(diagonal=True, diagonal_cost=1.5)),
        "big body": gb.field(gb.parse("@...\n...!"), mover=gb.Mover(size=2)),
        "terrain and extra costs": gb.field(parsed("@wr_!"), mover=gb.Mover(costs={"rock": 2}), extra={(1, 0): 4}),
        "values": gb.field(gb.parse("@..."), values={(0, 0): 5, (3, 0): -1}),
        "within": gb.field(gb.parse("@..#!"), within=2),
        "links and fences": gb.field(wired(), (4, 0)),
        "slow map": gb.field(parsed("@5%5!"), mover=digger),
    }


def reaches():
    return {
        "plain": gb.reach(parsed("...@~."), 2, timeout=600),
        "terrain and extra costs": gb.reach(parsed("@wr."), 9, mover=gb.Mover(costs={"rock": 2}), extra={(1, 0): 4}),
        "links and fences": gb.reach(wired(), 4),
    }


def raised(ask):
    try:
        with warnings.catch_warnings(action="error"):
            ask()
    except (gb.GridbreachError, UserWarning) as error:
        return error
    raise AssertionError("nothing was raised")


def errors():
    with_best = raised(lambda: gb.route(gb.parse("a@A!"), timeout=0))
    with_best.best = gb.route(gb.parse("a@A!"))
    return {
        "out of states": raised(lambda: gb.tour(gb.parse("$.@...$"), [(0, 0), (6, 0)], max_states=1)),
        "out of time": raised(lambda: gb.route(gb.parse("a@A!"), timeout=0)),
        "with a best route": with_best,
        "bad level": raised(lambda: gb.parse("@?!")),
        "no legend": raised(lambda: gb.load("keep/hall.tmx")),
        "unmatched rule": raised(lambda: gb.load("keep/hall.tmx", "rich/rich.toml")),
        "overflow": raised(lambda: gb.route(gb.Grid.from_costs([[1, 2**53, 2**53]]), (0, 0), (2, 0))),
    }


def stored():
    edited = gb.parse("@aAbB!")
    edited[1, 0], edited[2, 0] = gb.Floor(2.5), gb.Door("c")
    costs = gb.Grid.from_costs([[1, 0, 2.5], [7, 300, math.inf]])
    game, checked = gb.load("rich/rich_game.toml"), reports()
    plain_tiles = [gb.Solid(), gb.Wall(), gb.Bomb(), gb.Loot(), gb.Ledge("up"), gb.Start(), gb.Goal()]
    return {
        "tiles": [*TILES.values(), *plain_tiles],
        "movers": [
            gb.Mover(),
            gb.Mover(math.inf, 0.5, {"a": 2, "small": 1}, True, 1.5, "cut", False),
            gb.Mover(size=3),
        ],
        "creatures": [gb.Mover(1, 1, costs={"water": math.inf, "rock": 2}, hardness={"dirt": 5}, opens=False)],
        "grids": [parsed(EVERY_TILE), edited, costs, wired(), joined(), game],
        "routes": routes(),
        "reports": checked,
        "fixes": checked["softlock"].fixes(),
        "fields": fields(),
        "reaches": reaches(),
        "errors": errors(),
        "others": [
            gb.Pos(1, 2),
            gb.OUTSIDE,
            gb.explore(gb.parse("$Aa@B$")),
            gb.explore(parsed("#####\n.sGL#\n#####"), gb.OUTSIDE),
            gb.waves(gb.parse("@%.%%")),
            gb.waves(wired()),
            gb.route(wired()).steps,
            checked["softlock"].findings,
            wired().links,
            wired().fences,
            game.objects,
        ],
    }


def main(folder):
    folder.mkdir()
    os.chdir(folder)
    warnings.simplefilter("ignore")
    for name, source in COPIED.items():
        shutil.copytree(ROOT / source, name, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    for name, text in TEXTS.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text.rstrip("\n") + "\n", encoding="utf-8")

    expected = {"pickles": {}, "levels": [], "commands": []}
    for name, things in stored().items():
        for protocol in (2, 5):
            Path(f"{name}.{protocol}.pickle").write_bytes(pickle.dumps(things, protocol))
        expected["pickles"][name] = described(things, folder.name)
    # Its values may change between releases, so it has no description.
    Path("flight.5.pickle").write_bytes(pickle.dumps(gb.field(gb.parse("!@...")).fleeing(), 5))
    for level, legend, part in LEVELS:
        grid = described(gb.load(level, legend, part), folder.name)
        expected["levels"].append({"level": level, "legend": legend, "map": part, "grid": grid})
    for line in COMMANDS:
        done = subprocess.run([sys.executable, "-m", "gridbreach", *line.split(), "--json"], capture_output=True)
        records = [json.loads(record) for record in done.stdout.splitlines()]
        expected["commands"].append({"line": line, "status": done.returncode, "records": records})
    for name, content in expected.items():
        Path(f"{name}.json").write_text(json.dumps(content, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
