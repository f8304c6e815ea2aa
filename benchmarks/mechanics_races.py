"""Links, fences, levers and ice: against compiled peers, plain Python, and the same grid without them."""

import os
import random
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import gridbreach as gb

from . import maps, peers, plain
from .dungeons import keyed_dungeon, with_mechanics
from .key_races import decided_checks, verdict_costs, versus_python
from .measure import Fact, Row, best_time, duration, race

FLOORS = 5
TUXEMON = Path(__file__).parents[1] / "tests/formats/games/tuxemon.toml"


def linked_floors(seed: int) -> Iterator[Row]:
    rng, floors = random.Random(seed), np.array([maps.rooms(200, 200, seed + floor) for floor in range(FLOORS)])
    heats = []
    for name, flights in (("one flight of stairs a floor", 1), ("four flights a floor", 4)):
        grid = gb.join({str(floor): gb.Grid.from_costs(mask) for floor, mask in enumerate(floors)})
        stairs = [
            (floor, (x, y))
            for floor in range(FLOORS - 1)
            for y, x in rng.sample(np.argwhere(floors[floor] & floors[floor + 1]).tolist(), flights)
        ]
        for floor, pos in stairs:
            grid.link(grid.at(str(floor), *pos), grid.at(str(floor + 1), *pos))
        spots = [(floor, x, y) for floor, y, x in rng.sample(np.argwhere(floors).tolist(), 48)]
        places = {spot: grid.at(str(spot[0]), *spot[1:]) for spot in spots}

        def ours(start: peers.Spot, goal: peers.Spot, grid: gb.Grid = grid, places: Any = places) -> Any:
            return gb.route(grid, places[start], places[goal]).xy

        pairs, rivals = list(zip(spots[::2], spots[1::2], strict=True)), peers.floor_routers(floors, stairs)
        heats.append(race(name, pairs, ours, rivals, lambda one, other: len(one) == len(other)))
    yield Row("Route over 5 linked floors of 200 × 200", heats)


def _slowdowns(bare: gb.Grid, changed: gb.Grid, questions: dict[str, Callable[[gb.Grid], Any]]) -> dict[str, float]:
    return {
        name: best_time(lambda ask=ask: ask(changed), 0.1)[0] / best_time(lambda ask=ask: ask(bare), 0.1)[0]
        for name, ask in questions.items()
    }


def _listed(ratios: dict[str, float]) -> str:
    return ", ".join(f"{ratio:.2f}× ({name})" for name, ratio in ratios.items())


def far_mechanics(seed: int) -> Iterator[Fact]:
    rng, mask = random.Random(seed), maps.scattered(1000, 1000, seed)
    bare, floor = maps.breakable(mask), maps.mainland(mask)
    near, far = floor[floor.max(1) < 20], floor[(floor.min(1) > 100) & (floor.max(1) < 999)].tolist()
    start, goal = tuple(near[0].tolist()), tuple(near[-1].tolist())
    wired = bare.copy()
    for _ in range(1000):
        wired.link(*map(tuple, rng.sample(far, 2)))
    for x, y in rng.sample(far, 10_000):
        wired.fence((x, y), rng.choice([(x + 1, y), (x, y + 1)]))
    movers = {"4-way": gb.Mover(), "1 break": gb.Mover(breaks=1), "8-way": gb.Mover(diagonal=True)}
    short = {
        name: lambda grid, mover=mover: gb.route(grid, start, goal, mover=mover).xy for name, mover in movers.items()
    }
    ratios = _slowdowns(bare, wired, short)
    yield Fact(
        "A short route on 1000 × 1000 with 1,000 links and 10,000 fences elsewhere, against none",
        _listed(ratios),
    )
    mask = maps.rooms(1000, 1000, seed)
    bare, (start, goal), (x, y) = maps.breakable(mask), maps.corners(mask), maps.corners(mask[::-1])[0]
    spot, beside = (x, 999 - y), (x + 1, 999 - y)
    edits: dict[str, Callable[[gb.Grid], None]] = {
        "link": lambda grid: grid.link(spot, beside),
        "gate": lambda grid: grid.__setitem__(spot, gb.Gate(needs="lever")),
        "patch of ice": lambda grid: grid.__setitem__(spot, gb.Ice()),
    }
    questions: dict[str, Callable[[gb.Grid], Any]] = {
        "route": lambda grid: gb.route(grid, start, goal).xy,
        "1 break": lambda grid: gb.route(grid, start, goal, mover=movers["1 break"]).xy,
        "field": lambda grid: gb.field(grid, goal).array,
        "check": lambda grid: gb.check(grid, start, goal),
    }
    for name, edit in edits.items():
        changed = bare.copy()
        edit(changed)
        ratios = _slowdowns(bare, changed, questions)
        claim = f"Corner to corner on 1000 × 1000 rooms with one {name} out of the way, against none"
        yield Fact(claim, _listed(ratios))


def checks(seed: int) -> Iterator[Row | Fact]:
    texts = [keyed_dungeon(1000 * seed + number, cracked=0, mechanics=True) for number in range(200)]
    grids = list(map(with_mechanics, texts))
    heat = versus_python(
        "200 dungeons",
        lambda: [verdict_costs(gb.check(grid)) for grid in grids],
        lambda: [plain.check_mechanics(text.split()) for text in texts],
    )
    yield Row("`check`, 12 rooms with levers, stairs and ice", [heat])
    texts = [keyed_dungeon(1000 * seed + number, 6, 5, 9, 0, mechanics=True) for number in range(200)]
    yield decided_checks("30 rooms, 9 small keys, 2 levers, stairs and ice", list(map(with_mechanics, texts)))


def roaming(seed: int) -> Iterator[Fact]:
    claim = "`check --roam` on Tuxemon's 215 maps"
    games = Path(os.environ.get("GRIDBREACH_CORPUS", ""), "games")
    if not (games / "tuxemon").is_dir():
        yield Fact(claim, "GRIDBREACH_CORPUS does not name a folder with games/tuxemon")
        return
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        Path(folder, "games").symlink_to(games.resolve())
        Path(folder, "game.toml").write_text(TUXEMON.read_text())
        grid = gb.load(Path(folder, "game.toml"))
    checked, _ = best_time(lambda: gb.check(grid, roam=True), 0.5)
    whole_map, _ = best_time(lambda: gb.field(grid, grid.start).array, 0.2)
    yield Fact(claim, f"{duration(checked)}: {checked / whole_map:.1f} fields")
