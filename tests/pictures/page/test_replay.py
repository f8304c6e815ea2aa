"""Moving through time: the buttons, the keys, the events and the inventory."""

import math
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import gridbreach as gb
from gridbreach.checker.report import Finding, Proposals
from gridbreach.pictures import palette
from gridbreach.pictures.scene import scene_of

expect = pytest.importorskip("playwright.sync_api").expect


def test_every_answer_has_a_page_that_replays_to_its_end(any_answer, desktop):
    panel = scene_of(*any_answer).panels[0].animated()
    page = desktop.show(*any_answer)
    assert page.text_content("#summary") == panel.summary
    before = desktop.drawing
    page.keyboard.press("End")
    assert desktop.moment == panel.duration
    assert (desktop.drawing != before) == (panel.duration > 0)


def test_steps_and_events_move_through_a_route_and_its_inventory(screen, means):
    page = screen.show_route("a%@A!", breaks=1, break_cost=4)
    inventory, moment = page.locator("#inventory li"), page.locator("#moment")
    expect(inventory).to_have_text(["1 break"])
    screen.use(means, "#step-on", "ArrowRight")
    expect(moment).to_have_text("step 1 of 6, cost 5")
    expect(inventory).to_have_count(0)
    screen.use(means, "#step-on", "ArrowRight")
    expect(inventory).to_have_text(["key a"])
    screen.use(means, "#event-on", "Shift+ArrowRight")
    expect(moment).to_have_text("step 5 of 6, cost 9")
    screen.use(means, "#step-back", "ArrowLeft")
    expect(moment).to_have_text("step 4 of 6, cost 8")
    for expected in (2, 1, 0):
        screen.use(means, "#event-back", "Shift+ArrowLeft")
        assert screen.moment == expected


def test_the_slider_spans_the_map_and_reaches_the_last_step(screen):
    page = screen.show_route("@" + "." * 300 + "!")
    slider = page.locator("#slider").bounding_box()
    assert slider["width"] == page.locator("#map").bounding_box()["width"]
    screen.press_at(slider["x"] + slider["width"] - 2, slider["y"] + slider["height"] / 2)
    expect(page.locator("#slider")).to_have_value("301")


def test_play_runs_until_it_is_paused_or_ends(screen, means):
    page = screen.show_route("@" + "." * 60 + "!")
    screen.use(means, "#play", "Space")
    expect(page.locator("#slider")).not_to_have_value("0")
    screen.use(means, "#play", "Space")
    expect(page.locator("#play")).to_have_text("Play")
    paused_at = screen.moment
    page.wait_for_timeout(300)
    assert screen.moment == paused_at < 61
    page.locator("#slider").fill("60")
    screen.use(means, "#play", "Space")
    expect(page.locator("#slider")).to_have_value("61")
    expect(page.locator("#play")).to_have_text("Play")


def test_the_speed_can_be_chosen(screen, means):
    page = screen.show_route("@" + "." * 100 + "!")
    assert page.input_value("#speed") == "4"
    if means == "pointer":
        page.select_option("#speed", label="16 steps/s")
    else:
        page.keyboard.type("]]][")
    list(screen.frames(22, apart=100))
    assert screen.moment == 33


def choose_event(screen, means, words):
    button = screen.page.locator("#events button", has_text=words)
    if means == "pointer":
        screen.press(f"#events button:has-text('{words}')")
    else:
        button.press("Enter")
    expect(button).to_have_attribute("aria-current", "step")


def test_an_event_leads_to_its_own_moment(screen, means):
    grid = gb.parse("@%%%.%")
    screen.show(grid, gb.waves(grid), target=(4, 0))
    choose_event(screen, means, "wave 4 reaches the target")
    assert screen.moment == 4
    grid = gb.parse("@..Aa!")
    report = gb.check(grid)
    screen.show(grid, report)
    choose_event(screen, means, "is in the way")
    assert screen.moment == len(report.findings[0].route.steps) > 0


def test_a_number_on_the_map_leads_to_its_event(screen):
    page = screen.show_route("@.a..A..!")
    badge = page.evaluate("written.findLast(({ text, bold }) => bold && text === '2')")
    screen.press_at(*screen.on_map(badge["x"], badge["y"] - 3))
    expect(page.locator("#events [aria-current]")).to_contain_text("open door A")
    assert screen.moment == 5


def test_the_list_follows_the_replay_and_the_map_stays_in_sight(screen):
    page = screen.show_route("@" + "%" * 650 + "!", breaks=650)
    for moment in (150, 650, 420, 1):
        page.locator("#slider").fill(str(moment))
        current = page.locator("#events [aria-current]")
        expect(current).to_contain_text(f"({moment}, 0)")
        expect(current).to_be_in_viewport()
    screen.press("#events button:has-text('450 more')")
    assert screen.moment == 201
    page.evaluate("scrollTo(0, 1e6)")
    expect(page.locator("#map")).to_be_in_viewport(ratio=0.99)


def test_an_exploration_opens_doors_and_takes_what_it_finds(screen, means):
    grid = gb.parse("$Bb.Aa@C$")
    page = screen.show(grid, gb.explore(grid))
    inventory, colour_of_a = page.locator("#inventory li"), []
    for held in ([], ["key a"], ["key a", "key b"], ["key a", "key b", "1 loot"]):
        expect(inventory).to_have_text(held)
        colour_of_a.append(screen.area(palette.KEYS[0]))
        screen.use(means, "#step-on", "ArrowRight")
    assert colour_of_a[0] > colour_of_a[1] > colour_of_a[2]


def test_the_page_of_problem_9328_opens_doors_and_has_an_inventory(desktop):
    level = Path(__file__).parents[3] / "examples" / "judge" / "9328.txt"
    subprocess.run([sys.executable, "-m", "gridbreach", "judge", "9328", level, "--out", desktop.path], check=True)
    page = desktop.load()
    doors_and_keys = desktop.area(palette.KEYS[0])
    page.keyboard.press("End")
    expect(page.locator("#inventory")).to_contain_text("3 loot")
    assert desktop.area(palette.KEYS[0]) < doors_and_keys / 2


def test_the_page_of_problem_9328_shows_the_keys_that_are_brought(desktop):
    command = [sys.executable, "-m", "gridbreach", "judge", "9328", "--out", desktop.path]
    subprocess.run(command, input=b"1\n3 3\n*C*\n*$*\n***\ncz\n", check=True)
    expect(desktop.load().locator("#inventory li")).to_have_text(["key c", "key z"])


def test_each_finding_and_fix_has_a_tab(screen):
    grid = gb.parse(".+@-+!$")
    report = gb.check(grid)
    page = screen.show(grid, report, proposals=report._proposals())
    for tab, words in [("unreachable", "loot is out of reach"), ("fix: ", "edit: "), ("softlock", "the fatal step")]:
        screen.press(f"#tabs button:has-text('{tab}') >> nth=0")
        expect(page.locator("#events")).to_contain_text(words)
    screen.show(grid, report, proposals=Proposals([]))
    expect(page.locator("#on-fixes")).to_have_text("No single edit was found that helps.")


def test_tabs_of_one_kind_are_named_by_their_places(desktop):
    grid = gb.join({"a": gb.parse("@#$"), "b": gb.parse("..")})
    page = desktop.show(grid, gb.check(grid, roam=True))
    expect(page.locator("#tabs button")).to_have_text(["unreachable at a:2,0", "unreachable at b:0,0"])


def test_a_long_title_takes_one_line_on_a_phone(phone):
    page = phone.show(gb.parse("@!"), title="and so on " * 30)
    assert page.locator("#title").bounding_box()["height"] < 30
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_long_finding_is_shown_whole(phone):
    page = phone.show(gb.parse("@!"), Finding("unsolvable", "and so on " * 60))
    assert page.evaluate("summary.scrollHeight == summary.clientHeight")


def test_names_stay_text(desktop):
    name, title = "</script><i id=x>$data", "</title><b id=x>&amp;<!--"
    grid = gb.parse("@kK!", {"k": gb.Key(name), "K": gb.Door(name)})
    page = desktop.show(grid, gb.route(grid), title=title)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#inventory")).to_have_text(f'key "{name}"')
    assert page.title() == page.text_content("#title") == title
    assert page.locator("#x").count() == 0


def test_an_undecided_level_says_nothing_of_fixes(desktop):
    report = gb.Report(None, (Finding("undecided", "the search gave up"),))
    page = desktop.show(gb.parse("@!"), report, proposals=Proposals([]))
    assert "No single edit" not in page.text_content("#viewer")


def test_a_fix_is_named_by_what_it_does_and_has_a_before_and_an_after(desktop):
    grid = gb.parse("@A!")
    report = gb.check(grid)
    page = desktop.show(grid, report, proposals=report._proposals())
    desktop.press("#tabs button:text-is(\"fix: open the 'a' door at (1, 0)\")")
    expect(page.locator("#verdict")).to_have_text("Before the fix: The level cannot be won.")
    expect(page.locator("#summary")).to_contain_text("(1, 0). After that, the level can be won")
    desktop.press("#tabs button >> nth=0")
    expect(page.locator("#verdict")).to_have_text("The level cannot be won.")


def test_breaks_without_limit_are_counted_as_they_are_made(desktop):
    page = desktop.show_route("@%%!", breaks=math.inf)
    expect(page.locator("#inventory li")).to_have_count(0)
    page.keyboard.press("End")
    expect(page.locator("#inventory li")).to_have_text(["2 walls broken"])


def test_an_exploration_holds_the_key_that_was_brought_and_door_v_keeps_its_letter(desktop):
    grid = gb.parse("@V$", {"V": gb.Door("v")})
    page = desktop.show(grid, gb.explore(grid, mover=gb.Mover(keys=["v"])))
    expect(page.locator("#inventory li")).to_have_text(["key v"])
    assert str(gb.draw(grid)) == "@ V $"


def test_an_exploration_holds_just_the_keys_that_were_brought_also_after_a_pickle(desktop):
    grid = gb.parse("@+$")
    found = pickle.loads(pickle.dumps(gb.explore(grid, mover=gb.Mover(keys={"small": 3, "z": 1}))))
    expect(desktop.show(grid, found).locator("#inventory li")).to_have_text(["3 small keys", "key z"])


def test_the_keys_still_play_and_step_after_a_menu_or_a_tab(desktop):
    grid = gb.parse("@" + "." * 60 + "!")
    page = desktop.show(grid, [gb.route(grid)] * 2)
    for control, key in [("#speed", "ArrowDown"), ("#tabs button >> nth=0", "Enter")]:
        page.press(control, key)
        before = desktop.moment
        page.keyboard.press("ArrowRight")
        assert desktop.moment == before + 1
        for label in ("Pause", "Play"):
            page.keyboard.press("Space")
            expect(page.locator("#play")).to_have_text(label)


def test_on_a_phone_the_current_event_stays_on_the_screen(phone):
    page = phone.show_route("\n".join(["@" + "%" * 30 + "!", *["#" * 31 + "."] * 40]), breaks=30)
    page.locator("#slider").fill("25")
    for top in (0, 1e6):
        page.evaluate("(top) => scrollTo(0, top)", top)
        expect(page.locator("#now")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#now")).to_have_text("25. break a wall")
