"""The page's links, gates, joined maps and art."""

import numpy as np
import pytest

import gridbreach as gb
from gridbreach.pictures import palette
from gridbreach.pictures.terrain_styles import terrain_styles

expect = pytest.importorskip("playwright.sync_api").expect


def test_no_line_joins_the_ends_of_a_link(desktop):
    grid = gb.parse("@" + "." * 30 + "!")
    desktop.show(grid, gb.route(grid)).keyboard.press("End")
    walked = desktop.area(palette.ROUTE)
    grid.link((1, 0), (30, 0))
    desktop.show(grid, gb.route(grid)).keyboard.press("End")
    assert desktop.area(palette.ROUTE) < walked / 4
    assert desktop.area(palette.LINK) > 100


def test_a_switch_opens_its_gate_and_its_flag_is_held(screen):
    grid = gb.parse("@sG..\n####!", {"s": gb.Switch(on="lever"), "G": gb.Gate("lever")})
    page = screen.show(grid, gb.route(grid))
    x, y = screen.on_map()
    screen.press_at(x + 16, y - 10)
    expect(page.locator("#pointer")).to_have_text('(2, 0): a gate that needs "lever", shut')
    screen.press("#step-on")
    expect(page.locator("#pointer")).to_have_text('(2, 0): a gate that needs "lever", open')
    expect(page.locator("#inventory li")).to_have_text(['flag "lever"'])


def test_joined_maps_are_named_on_the_canvas_and_in_the_events(screen, works):
    page = screen.show(works, gb.route(works))
    assert {"town", "cellar"} <= {note["text"] for note in page.evaluate("written")}
    expect(page.locator("#events button", has_text="travel to cellar:0,0").locator("small")).to_have_text("town:12,4")


def test_a_large_game_opens_on_the_mover_and_leads_to_any_map_and_through_any_link(screen, large_game):
    def pointed_at_middle():
        screen.press_at(*np.add(screen.on_map(), (18, 11)))
        return page.text_content("#pointer")

    page = screen.show(large_game, gb.route(large_game))
    assert "room 3" in {note["text"] for note in page.evaluate("written")}
    assert screen.area(palette.ROUTE) + screen.area(palette.INK) > 50
    page.select_option("#maps", "room 17")
    assert pointed_at_middle().startswith("room 17:")
    page.select_option("#maps", "room 3")
    assert pointed_at_middle().startswith("room 41:")


def test_stepping_through_the_mechanics_leaves_what_a_fresh_drawing_has(desktop, works):
    route = gb.route(works)
    page = desktop.show(works, route)
    for _ in route.cells:
        page.keyboard.press("ArrowRight")
    stepped = [desktop.area(colour) for colour in (palette.PIT, palette.LINK, palette.FLOOR, palette.ROUTE)]
    page.keyboard.press("+")
    page.keyboard.press("0")
    fresh = [desktop.area(colour) for colour in (palette.PIT, palette.LINK, palette.FLOOR, palette.ROUTE)]
    assert stepped == pytest.approx(fresh, rel=0.01)


def test_the_page_holds_the_art_and_draws_over_it(screen, painted):
    grid, art = painted()
    screen.show(grid, gb.route(grid, (0, 0), (3, 0)), art=art).keyboard.press("End")
    assert min(map(screen.area, ["#ff0000", "#00ff00", "#0000ff", palette.ROUTE])) > 500
    assert screen.area(palette.FLOOR) == 0


def test_terrain_and_a_plain_door_are_drawn_and_named(desktop):
    grid = gb.parse("@.D.w\n####!", {"D": gb.Door(), "w": gb.Floor(5, "water")})
    page = desktop.show(grid, gb.route(grid))
    expect(page.locator("#legend")).to_contain_text('door with no lock"water"')
    assert desktop.area(terrain_styles(["water"])["water"].fill_of(gb.Floor())) > 100
    x, y = desktop.on_map()
    desktop.press_at(x + 16, y - 10)
    expect(page.locator("#pointer")).to_have_text("(2, 0): a door")
    page.keyboard.press("End")
    expect(page.locator("#pointer")).to_have_text("(2, 0): a door, open")
