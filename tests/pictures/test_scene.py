import random
from dataclasses import replace

import numpy as np
import pytest

import gridbreach as gb
from gridbreach.pictures.key_styles import key_styles
from gridbreach.pictures.route_line import line_of
from gridbreach.pictures.scene import scene_of
from gridbreach.pictures.tile_layer import TileLayer


def only_panel(grid, answer):
    (panel,) = scene_of(grid, answer).panels
    return panel


def test_a_replay_agrees_with_apply_at_every_step():
    rng, replayed = random.Random(1), 0
    legend = {"G": gb.Door("small", consumes=True, group="gate"), "~": gb.Floor(3)}
    for _ in range(300):
        text = "\n".join("".join(rng.choices("....~%%#aAbB-+G*$>", k=6)) for _ in range(4))
        grid, mover = gb.parse(text, legend), gb.Mover(breaks=1, keys=["small"], break_cost=2)
        if isinstance(grid[0, 0], gb.Solid | gb.Wall) or not (route := gb.route(grid, (0, 0), (5, 3), mover=mover)):
            continue
        play, world, paid = only_panel(grid, route).play, grid.copy(), 0
        for moment, step in enumerate(route.steps, start=len(route.cells) - len(route.steps)):
            mover, paid = world.apply(step, mover), paid + step.cost
            changed = {(x, y) for x in range(6) for y in range(4) if world[x, y] != grid[x, y]}
            held = play.holdings_at(moment)
            assert set(play.changed_by(moment)) == changed, text
            assert held.get(gb.Bomb(), 0) == mover.breaks, text
            assert {item.name: n for item, n in held.items() if isinstance(item, gb.Key)} == mover.keys, text
            assert play.costs[moment] == paid, text
        replayed += 1
    assert replayed > 100


def test_the_example_level_shows_off_everything(crypt):
    route = gb.route(crypt, mover=gb.Mover(breaks=1))
    panel = only_panel(crypt, route)
    assert panel.summary.endswith("it breaks 2 walls, opens 3 doors and picks up 3 keys and 1 bomb.")
    assert line_of(panel.play).again.any()


def test_the_way_back_has_a_lane_of_its_own():
    grid = gb.parse("a..@A!")
    line = line_of(only_panel(grid, gb.route(grid)).play)
    assert line.again.tolist() == [False] * 3 + [True] * 3 + [False] * 2
    there, back, beyond = (line.points[step * line.per_step + line.per_step // 2] for step in (1, 4, 7))
    assert there[0] == back[0]
    assert there[1] < beyond[1] == 0.5 < back[1]


@pytest.mark.parametrize(
    ("level", "last_event"),
    [
        (".+@-+!", "open a small-key door: the fatal step"),
        ("a@>.A!", "step onto a ledge going right: the fatal step"),
    ],
)
def test_the_fatal_step_is_the_last_event(level, last_event):
    grid = gb.parse(level)
    report = gb.check(grid)
    event = only_panel(grid, report).events[-1]
    assert (event.pos, event.text, event.flag) == (report.softlock.cells[-1], last_event, "fatal")


def test_an_unsolvable_level_shows_the_door_and_its_key():
    grid = gb.parse("@Aa!")
    flags = {event.pos: event.flag for event in only_panel(grid, gb.check(grid)).events}
    assert flags == {(1, 0): "blocked", (2, 0): "wanted"}


def test_a_clean_level_shows_its_solution_and_stages():
    grid = gb.parse("bAa@B!")
    panel = only_panel(grid, gb.check(grid))
    assert panel.play.route.cost == 8
    assert panel.notes == ("Stage 1: key a", "Stage 2: key b")


def test_a_fix_shows_the_edited_level():
    grid = gb.parse("@Aa!")
    fix = gb.check(grid).fixes()[0]
    panel = scene_of(grid, fix).panels[0]
    assert all(panel.grid[pos] == tile for pos, tile in fix.edits.items())
    assert {event.pos for event in panel.events if event.flag == "target"} == set(fix.edits)


def test_many_routes_are_sampled_from_first_to_last():
    grid = gb.parse("@" + "." * 40)
    scene = scene_of(grid, [gb.route(grid, goal=(x, 0)) for x in range(1, 41)])
    costs = [panel.play.route.cost for panel in scene.featured]
    assert (len(costs), costs[0], costs[-1]) == (6, 1, 40)
    assert len(scene.footnotes) == len(scene.panels) - 6
    assert scene.summary.startswith("There are 40 routes, among them")


def test_a_range_is_heat_over_its_cells_alone():
    grid = gb.parse("@....")
    panel = only_panel(grid, gb.reach(grid, 2))
    assert np.array_equal(panel.heat.values, [[0, 1, 2, np.inf, np.inf]])
    assert (panel.heat.low, panel.heat.high) == (0, 2)


def test_every_key_name_gets_its_own_label():
    names = ["a", "A", "v", "red", "ruby", "鍵", *(f"key {n}" for n in range(2000))]
    labels = {name: style.label for name, style in key_styles(names).items()}
    assert len(set(labels.values())) == len(names)
    assert (labels["a"], labels["red"]) == ("a", "r")
    assert labels["v"] == "v"


def rounds_of(text, start=None, **abilities):
    grid = gb.parse(text.replace("/", "\n"), {"2": gb.Door("a", count=2)})
    return only_panel(grid, gb.explore(grid, start, mover=gb.Mover(**abilities))).animated()


@pytest.mark.parametrize(
    ("level", "abilities", "rounds"),
    [
        ("$BbAa@C.", {}, [3, 3, 2, 2, 1, 1, 0, 0]),
        ("@B.aA.", {"keys": ["b"]}, [1, 1, 1, 1, 2, 2]),
        ("@AabB", {"keys": ["a"]}, [1, 1, 1, 1, 2]),
        ("@%aA%.", {"breaks": 1}, [1, 1, 1, 2, 0, 0]),
        (".+@-+.", {}, [2, 2, 1, 1, 2, 2]),
        ("@aAa2", {}, [1, 1, 2, 2, 3]),
    ],
)
def test_an_exploration_is_replayed_in_rounds(level, abilities, rounds):
    assert rounds_of(level, **abilities).heat.values.tolist() == [rounds]


def test_the_rounds_cover_exactly_what_is_reached():
    rng = random.Random(2)
    for _ in range(200):
        text = "/".join("".join(rng.choices(".....%##aAbB2-+*$>", k=6)) for _ in range(4))
        start = rng.choice([None, gb.OUTSIDE])
        panel = rounds_of("@" + text[1:], start, breaks=rng.randrange(2), diagonal=rng.random() < 0.5)
        assert np.array_equal(panel.heat.values > 0, panel.reached), text
        things = [pos for kind in (gb.Key, gb.Door, gb.Loot, gb.Bomb) for pos in panel.grid.find(kind)]
        changed = panel.effects.changed_by(panel.duration) if panel.effects else []
        assert sorted(changed) == sorted(pos for pos in things if panel.reached[pos.y, pos.x]), text


def test_fixes_are_shown_with_the_start_that_was_asked_about():
    grid = gb.parse("@.Aa!")
    report = gb.check(grid, (1, 0))
    fixes = report.fixes()
    scene = scene_of(grid, report, start=gb.Pos(1, 0), proposals=report._proposals())
    assert len(scene.fixes) == len(fixes) > 0
    for panel, fix in zip(scene.fixes, fixes, strict=True):
        assert all(panel.grid[pos] == tile for pos, tile in fix.edits.items())
        assert panel.start == (1, 0)


def test_a_panel_with_no_play_may_start_with_keys_in_hand():
    panel = replace(rounds_of("@aA$"), holdings={gb.Key("z"): 1})
    assert panel.effects.holdings_at(0) == {gb.Key("z"): 1}
    assert panel.effects.holdings_at(2) == {gb.Key("z"): 1, gb.Key("a"): 1, gb.Loot(): 1}
    assert "z" in TileLayer(panel).key_styles
