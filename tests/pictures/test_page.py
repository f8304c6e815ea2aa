import os
import shutil

import numpy as np
import pytest

import gridbreach as gb
from gridbreach.pictures.picture import Picture
from gridbreach.pictures.scene import scene_of

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def tab():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        pytest.skip("there is no chromium on PATH")
    # Chromium hangs under the sanitizer that a checked build preloads.
    settings = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET, env=settings)
        yield browser.new_page(viewport={"width": 1000, "height": 600}, offline=True)
        browser.close()


@pytest.fixture
def opened(tab, tmp_path):
    """Return a function that opens a scene's page. The page must raise no error and fetch nothing."""
    path, troubles = tmp_path / "page.html", []

    def note_error(error):
        troubles.append(str(error))

    def note_request(request):
        if request.url != path.as_uri() and not request.url.startswith(("data:", "blob:")):
            troubles.append(request.url)

    def open_page(*arguments, **keywords):
        Picture(scene_of(*arguments, **keywords)).save(path)
        tab.goto(path.as_uri())
        tab.wait_for_selector("#map[width]")
        return tab

    tab.on("pageerror", note_error)
    tab.on("request", note_request)
    yield open_page
    tab.remove_listener("pageerror", note_error)
    tab.remove_listener("request", note_request)
    assert troubles == []


def drawing(page):
    return page.evaluate("document.getElementById('map').toDataURL()")


def point_at_the_middle(page):
    box = page.locator("#map").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_every_answer_has_a_page_that_replays_to_its_end(any_answer, opened):
    panel = scene_of(*any_answer).panels[0]
    page = opened(*any_answer)
    assert page.text_content("#summary") == panel.summary
    before = drawing(page)
    page.keyboard.press("End")
    assert page.input_value("#slider") == str(panel.duration)
    assert (drawing(page) != before) == (panel.duration > 0)


def test_keys_and_slider_move_through_a_route_and_its_inventory(opened):
    grid = gb.parse("a%@A!")
    page = opened(grid, gb.route(grid, mover=gb.Mover(breaks=1, break_cost=4)))
    inventory, moment = page.locator("#inventory li"), page.locator("#moment")
    expect(inventory).to_have_text(["1 break"])
    page.keyboard.press("ArrowRight")
    expect(moment).to_have_text("step 1 of 6, cost 5")
    expect(inventory).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(inventory).to_have_text(["key a"])
    page.keyboard.press("Shift+ArrowRight")
    expect(moment).to_have_text("step 5 of 6, cost 9")
    page.locator("#slider").fill("3")
    page.keyboard.press("ArrowLeft")
    expect(moment).to_have_text("step 2 of 6, cost 6")
    page.get_by_role("button", name="break a wall").click()
    expect(moment).to_have_text("step 1 of 6, cost 5")


def test_play_runs_until_it_is_paused_or_ends(opened):
    grid = gb.parse("@" + "." * 60 + "!")
    page = opened(grid, gb.route(grid))
    page.click("#play")
    expect(page.locator("#slider")).not_to_have_value("0")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Play")
    paused_at = page.input_value("#slider")
    page.wait_for_timeout(400)
    assert page.input_value("#slider") == paused_at != "61"
    page.locator("#slider").fill("60")
    page.click("#play")
    expect(page.locator("#slider")).to_have_value("61")
    expect(page.locator("#play")).to_have_text("Play")


def test_the_pointer_tells_what_a_cell_is_now(opened):
    grid = gb.parse("@%H.!", {"H": gb.Wall(2.5)})
    page = opened(grid, gb.waves(grid))
    point_at_the_middle(page)
    expect(page.locator("#pointer")).to_have_text("(2, 0): a wall of hardness 2.5, wave 2")
    page.keyboard.press("End")
    expect(page.locator("#pointer")).to_have_text("(2, 0): a wall of hardness 2.5, broken, wave 2")


def test_each_finding_has_a_tab(opened):
    grid = gb.parse(".+@-+!$")
    page = opened(grid, gb.check(grid))
    page.get_by_role("button", name="unreachable", exact=True).click()
    expect(page.locator("#events")).to_contain_text("loot is out of reach")
    page.get_by_role("button", name="softlock", exact=True).click()
    expect(page.locator("#events")).to_contain_text("the fatal step")


def test_a_large_map_can_be_zoomed_to_its_cells(opened):
    grid = gb.Grid.from_costs(np.ones((1001, 1001)))
    page = opened(grid, gb.field(grid, (0, 0)))
    for _ in range(7):
        page.click("#zoom-in")
    point_at_the_middle(page)
    expect(page.locator("#pointer")).to_have_text("(500, 500): floor, cost 1,000")
    page.mouse.down()
    page.mouse.move(100, 100)
    page.mouse.up()
    point_at_the_middle(page)
    expect(page.locator("#pointer")).not_to_contain_text("(500, 500)")


def test_names_stay_text(opened):
    name, title = "</script><i id=x>$data", "</title><b id=x>&amp;<!--"
    grid = gb.parse("@kK!", {"k": gb.Key(name), "K": gb.Door(name)})
    page = opened(grid, gb.route(grid), title=title)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#inventory")).to_have_text(f'key "{name}"')
    assert page.title() == page.text_content("#title") == title
    assert page.locator("#x").count() == 0
