"""Links, fences, switches, gates, ice, conveyors, crumbling floor and joined maps, in scenes, text and PNG."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from levels import MECHANICS, random_case, seeds, shown_on_failure

import gridbreach as gb
from gridbreach.pictures import palette
from gridbreach.pictures.conditions import condition_of
from gridbreach.pictures.marks import Marks
from gridbreach.pictures.page.data import packed_scene
from gridbreach.pictures.panel import flag_item, timed_steps
from gridbreach.pictures.passages import passages
from gridbreach.pictures.raster.painter import Painter
from gridbreach.pictures.raster.scale import Budget, scale_for, scales_for
from gridbreach.pictures.scene import scene_of
from gridbreach.pictures.text.layout import Room, plain_text
from gridbreach.pictures.tile_layer import TileLayer

LEGEND = {"s": gb.Switch(toggle="x"), "G": gb.Gate("x"), "c": gb.Crumble(), "w": gb.Gate("a")}


def painter_of(grid, answer=None):
    panels = [panel.animated() for panel in scene_of(grid, answer).panels]
    return Painter(panels[0], scale_for(panels, Budget(800, 1000)))


def pixels(painter, image, x, y=0):
    return np.asarray(image.crop((*painter.scale.pixel(x, y), *painter.scale.pixel(x + 1, y + 1))))


def shows(part, colour):
    return bool((part == palette.rgb(colour)).all(axis=2).any())


def can_enter(world, pos, mover):
    with suppress(ValueError):
        return bool(world.copy().apply(gb.Step("move", pos, 1), mover))
    return False


@pytest.mark.parametrize("mix", ["switches", "crumbles", "all"])
def test_a_replay_agrees_with_apply_on_flags_gates_and_fallen_floor(mix):
    replayed = 0
    for case in (random_case(seed, mix) for seed in seeds(60)):
        grid, mover = case.grid, case.mover
        if not (route := gb.route(grid, mover=mover)):
            continue
        (panel,) = scene_of(grid, route).panels
        timeline, world = Marks(TileLayer(panel)).timeline, grid.copy()
        steps = list(timed_steps(route))
        with shown_on_failure(case):
            assert panel.play.costs[-1] == pytest.approx(route.cost)
            for index, (moment, step) in enumerate(steps):
                mover = world.apply(step, mover)
                assert route.cells[moment] == step.pos
                if any(later == moment for later, _ in steps[index + 1 :]):
                    continue
                held = panel.play.holdings_at(moment)
                assert {item for item in held if isinstance(item, gb.Switch)} == set(map(flag_item, world.flags))
                assert set(panel.play.changed_by(moment)) >= set(world.find(gb.Crumble(True))) - set(
                    grid.find(gb.Crumble(True))
                )
                for pos in grid.find(gb.Gate):
                    assert timeline.holds(condition_of(grid[pos]), moment) == can_enter(world, pos, mover)
        replayed += 1
    assert replayed > 10


@pytest.mark.parametrize("mix", MECHANICS)
def test_every_answer_on_every_mechanic_can_be_drawn(mix):
    for case in (random_case(seed, mix, diagonal=seed % 3 == 2) for seed in seeds(6)):
        grid, mover = case.grid, case.mover
        with shown_on_failure(case):
            found, field = gb.explore(grid, mover=mover), gb.field(grid, mover=mover)
            answers = [found, field, field.route(grid.start), gb.waves(grid), gb.reach(grid, 4, mover=mover)]
            for answer in (*answers, gb.check(grid, mover=mover), gb.route(grid, mover=mover)):
                scene = scene_of(grid, answer)
                assert "something" not in plain_text(scene, Room())
                assert packed_scene(scene)
            assert ((scene_of(grid, found).panels[0].animated().heat.values > 0) == found.array).all()


def test_a_link_has_one_label_at_both_ends_and_no_line_between():
    grid = gb.parse("@...#...!")
    grid.link((1, 0), (7, 0))
    route = gb.route(grid)
    assert str(gb.draw(grid)).splitlines()[0] == "@ {A. . ##. . {A!"
    assert str(gb.draw(grid, route)).splitlines()[0] == "@={1. . ##. . {A!"
    painter = painter_of(grid, route)
    still = painter.still()
    assert [x for x in range(9) if shows(pixels(painter, still, x), palette.ROUTE)] == [0, 1, 7, 8]
    assert [x for x in range(9) if shows(pixels(painter, still, x), palette.LINK)] == [1, 7]


def test_a_wide_doorway_and_the_way_back_share_a_label_and_hundreds_of_others_do_not():
    grid = gb.Grid.from_costs(np.ones((60, 90)))
    for x in range(3):
        grid.link((x, 0), (x, 9), both=False)
        grid.link((x, 10), (x, 1), both=False)
    assert list(passages(grid.links)) == ["A"]
    for x in range(0, 90, 3):
        for y in range(12, 36, 3):
            grid.link((x, y), (x, y + 24))
    assert len(labels := passages(grid.links)) == 241
    assert max(map(len, labels)) == 2


def test_fences_stand_between_cells_in_text():
    grid = gb.parse("@..\n..!")
    grid.fence((0, 0), (1, 0))
    grid.fence((1, 0), (1, 1), both=False)
    grid.fence((2, 0), (2, 1), needs="a")
    assert str(gb.draw(grid, gb.route(grid))).splitlines()[:3] == ["@ |. .", "|  ^ ?A", "=====!"]


def test_a_fence_is_drawn_on_its_edge():
    grid = gb.parse("@..!")
    grid.fence((1, 0), (2, 0))
    painter = painter_of(grid)
    assert painter.still().getpixel(painter.scale.pixel(2, 0.5)) == palette.rgb(palette.FENCE)
    assert painter.still().getpixel(painter.scale.pixel(1.5, 0.5)) == palette.rgb(palette.FLOOR)


def test_a_gate_opens_and_shuts_and_crumbling_floor_falls():
    grid = gb.parse("G#...\n@sc.s\n####!", LEGEND)
    painter = painter_of(grid, gb.route(grid))
    frames = [painter.frame(moment) for moment in range(6)]
    shut = pixels(painter, frames[0], 0)[: painter.scale.cell // 2]
    is_shut = [(pixels(painter, frame, 0)[: painter.scale.cell // 2] == shut).all() for frame in frames]
    assert is_shut == [True, False, False, False, True, True]
    assert [shows(pixels(painter, frames[moment], 2, 1), palette.PIT) for moment in (1, 3)] == [False, True]
    assert [event.text for event in painter.panel.events] == ["switch x on", "switch x off"]


def test_a_lake_is_ground_that_pales_when_it_opens():
    grid = gb.parse("@awwww!\n..wwww.", LEGEND)
    painter = painter_of(grid, gb.route(grid))
    assert painter.layer.things() == [(0, 0), (1, 0), (6, 0)]
    shut, opened = (pixels(painter, painter.frame(moment), 4, 1).mean() for moment in (0, 1))
    assert opened > shut + 40


def test_an_exploration_opens_gates_after_their_switches_and_follows_links():
    grid = gb.parse("$G@.#s", LEGEND)
    grid.link((3, 0), (5, 0))
    panel = scene_of(grid, gb.explore(grid)).panels[0].animated()
    assert panel.heat.values.tolist() == [[2, 2, 1, 1, 0, 1]]
    assert [event[1:3] for event in panel.events] == [("reach a switch that flips x", 1), ("find loot", 2)]


def test_a_start_does_not_hide_a_key():
    grid = gb.parse("a.!")
    assert str(gb.draw(grid, gb.field(grid).route((0, 0)))).startswith("a")


def test_a_finding_names_the_fence_that_is_in_the_way():
    grid = gb.parse("@.!s", LEGEND)
    grid.fence((1, 0), (2, 0), needs="x")
    texts = [event.text for event in scene_of(grid, gb.check(grid)).panels[0].events]
    assert texts == ["a fence that needs x is in the way", "a switch that flips x is out of reach"]


def test_joined_maps_have_their_names_and_their_own_coordinates(works):
    scene = scene_of(works, gb.route(works))
    lines = plain_text(scene, Room()).splitlines()
    assert {"town", "cellar"} <= set(lines)
    assert any(line.endswith("town:12,4  travel to cellar:0,0") for line in lines)
    assert lines[-1].startswith("The route from town:0,0 to town:12,2 ")


def test_a_picture_of_a_large_game_has_only_the_maps_that_the_answer_is_about(large_game):
    route = gb.route(large_game)
    (panel,) = scene_of(large_game, route).panels
    (scale,) = scales_for([panel], Budget(800, 1000))
    assert [area.name for area in scale.crop.areas] == ["room 3", "room 41"]
    painter = Painter(panel, scale)
    still = painter.still()
    for name, x, y, colour in (("room 41", 7, 9, palette.ROUTE), ("room 41", 5, 9, palette.LINK)):
        assert shows(pixels(painter, still, *large_game.at(name, x, y)), colour)
    assert not shows(pixels(painter, still, *large_game.at("room 41", 7, 11)), palette.ROUTE)
    assert scales_for(scene_of(large_game).panels, Budget(800, 1000))[0].crop.width == large_game.width


def test_where_not_all_maps_fit_those_with_events_are_printed(works):
    scene = scene_of(works, gb.route(works, works.at("cellar", 0, 0), works.at("cellar", 1, 0)))
    lines = plain_text(replace(scene, title=""), Room(rows=5)).splitlines()
    assert lines[0] == "cellar"
    assert "town" not in lines
    assert lines[-1].startswith("There is no room to print all 2 maps")
