"""The page of many levels."""

import pickle
from dataclasses import replace

import pytest

import gridbreach as gb
from gridbreach.checker.report import Finding
from gridbreach.pictures import palette
from gridbreach.pictures.page.report import level_part, save_report

expect = pytest.importorskip("playwright.sync_api").expect


def part_of(name, text, *, accept=(), fixes=False, **keywords):
    grid = gb.parse(text)
    report = gb.check(grid)
    accepted = [finding for finding in report.findings if finding.kind in accept]
    proposals = report._proposals() if fixes else None
    return level_part(name, grid, report, accepted=accepted, proposals=proposals, **keywords)


@pytest.fixture(scope="module")
def parts():
    unreadable = gb.Report(None, (Finding("unreadable", "torn.tmx:3:1: <b id=x>\nis not XML"),))
    undecided = gb.Report(None, (Finding("undecided", "the search gave up"),))
    return [
        part_of("fine", "@a.A!"),
        part_of("doubtful", "@!", warnings=["a rule matched nothing"]),
        part_of("intended", ".+@-+!", accept=["softlock"]),
        level_part("hard", gb.parse("@!"), undecided),
        level_part("torn", None, unreadable),
        part_of("trap", ".+@-+!$", accept=["unreachable"], fixes=True),
        part_of("</script><i id=x> #%\udcff", "@Aa!"),
    ]


def show(screen, parts, **keywords):
    save_report(screen.path, pickle.loads(pickle.dumps(parts)), **keywords)
    return screen.load("#levels a" if screen.is_phone else "#levels [aria-current]")


def open_level(screen, means, name):
    if screen.is_phone and not screen.page.is_visible("#overview"):
        screen.use(means, "#pager a", "Escape")
    link = f"#levels a:has-text('{name}')"
    expect(screen.page.locator(link)).to_be_visible()
    screen.press(link) if means == "pointer" else screen.page.press(link, "Enter")
    expect(screen.page.locator("#title")).to_contain_text(name)
    expect(screen.page.locator("#title")).to_be_in_viewport()


def test_failures_come_first_and_names_stay_text(screen, parts, faintest_text):
    page = show(screen, parts, title="<b id=x>", warnings=["an entry matches nothing"])
    names = ["trap", r"</script><i id=x> #%\udcff", "torn", "hard", "intended", "doubtful", "fine"]
    expect(page.locator("#levels span")).to_have_text(names)
    expect(page.locator("#outcomes button")).to_have_text(
        ["2 failed", "1 unreadable", "1 undecided", "1 accepted", "2 ok"]
    )
    screen.press("#general summary")
    expect(page.get_by_text("an entry matches nothing")).to_be_visible()
    assert faintest_text(page) >= 4.5
    open_level(screen, "pointer", "script")
    assert page.locator("#x").count() == 0


def test_each_level_opens_to_what_is_known_of_it(screen, means, parts):
    page = show(screen, parts)
    open_level(screen, means, "torn")
    expect(page.locator("#errors")).to_have_text("torn.tmx:3:1: <b id=x> is not XML")
    expect(page.locator("#map")).to_be_hidden()
    open_level(screen, means, "trap")
    expect(page.locator("#tabs button")).to_contain_text(["softlock", "unreachable (accepted)", "fix: "])
    assert screen.in_view == (range(7), range(1))
    open_level(screen, means, "doubtful")
    expect(page.locator("#warnings")).to_have_text("a rule matched nothing")
    page.go_back()
    if screen.is_phone:
        expect(page.locator("#overview")).to_be_visible()
    else:
        expect(page.locator("#title")).to_have_text("trap")


def test_the_next_level_is_one_press_away_and_survives_a_reload(screen, parts):
    page = show(screen, parts)
    open_level(screen, "pointer", "hard")
    screen.press("#level-on") if screen.is_phone else page.keyboard.press("n")
    expect(page.locator("#title")).to_have_text("intended")
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("1 finding is accepted.")


def test_a_thousand_levels_can_be_filtered(screen, parts):
    page = show(screen, [parts[number % 7]._replace(name=f"level {number}") for number in range(1000)])
    shown = page.locator("#levels li:not([hidden])")
    screen.press("#outcomes .undecided")
    expect(shown).to_have_count(143)
    page.fill("#search", "level 997")
    expect(shown).to_have_count(1)
    open_level(screen, "pointer", "level 997")


def test_an_accepted_finding_shows_even_if_the_report_has_passed_over_it(desktop):
    grid = gb.parse(".+@-+!")
    report = gb.check(grid)
    page = show(desktop, [level_part("trap", grid, replace(report, findings=()), accepted=report.findings)])
    expect(page.locator("#verdict")).to_contain_text("1 finding is accepted.")
    expect(page.locator("#events")).to_contain_text("the fatal step")
    expect(page.locator("#verdict")).not_to_contain_text("cannot be lost")


def test_a_report_must_be_a_page(tmp_path):
    with pytest.raises(ValueError, match=r"must end in \.html"):
        save_report(tmp_path / "report.png", [])


def test_a_report_on_no_levels_says_so(desktop):
    save_report(desktop.path, [])
    page = desktop.load("#no-levels:not([hidden])")
    page.keyboard.type("n +")
    expect(page.locator("#total")).to_have_text("0 levels")


def test_under_strict_a_warning_fails_its_level_and_a_shared_one_fails_all(desktop, parts):
    page = show(desktop, parts[:2], strict=True)
    expect(page.locator("#outcomes button")).to_have_text(["1 failed", "1 ok"])
    expect(page.locator("#cautions summary")).to_have_text("1 warning: failed, under --strict")
    show(desktop, parts[:2], strict=True, warnings=["an entry matches nothing"])
    expect(page.locator("#outcomes button")).to_have_text(["2 failed"])
    open_level(desktop, "pointer", "fine")
    expect(page.locator("#warnings")).to_have_text("an entry matches nothing")


def test_the_level_that_opens_by_itself_is_still_open_once_it_is_mended(desktop, parts):
    page = show(desktop, parts)
    assert page.url.endswith("#trap")
    save_report(desktop.path, [*parts[:5], part_of("trap", "@!"), parts[6]])
    page.reload()
    expect(page.locator("#title")).to_have_text("trap")
    expect(page.locator("#verdict")).to_contain_text("cannot be lost")


def test_an_address_that_matches_no_level_says_so(screen, parts):
    page = show(screen, [parts[0], parts[1]._replace(name="a/b+c é")])
    page.evaluate("location.hash = 'gone%'")
    expect(page.locator("#verdict")).to_have_text("This report has no level of that name.")
    expect(page.locator("#map")).to_be_hidden()
    page.evaluate("location.hash = 'a/b+c é'")
    expect(page.locator("#map")).to_be_visible()


def test_search_finds_verdicts_maps_words_and_accents_and_survives_a_reload(desktop, parts, works):
    more = [level_part("game", works, gb.Report(True)), parts[0]._replace(name="cafe\u0301 cellars")]
    page = show(desktop, [*parts, *more])
    shown = page.locator("#levels li:not([hidden]) span")
    for words, name in [("unreadable", "torn"), ("TOWN", "game"), ("softlock trap", "trap"), ("café", "cellars")]:
        page.fill("#search", words)
        expect(shown).to_have_count(1)
        expect(shown).to_contain_text(name)
    desktop.press("#outcomes .ok")
    open_level(desktop, "pointer", "cellars")
    page.reload()
    expect(page.locator("#search")).to_have_value("café")
    expect(page.locator("#outcomes .ok")).to_have_attribute("aria-pressed", "true")
    expect(shown).to_have_count(1)


def test_a_report_on_one_level_opens_on_it_with_every_warning(screen, parts):
    save_report(screen.path, [parts[1]], warnings=["an entry matches nothing"])
    page = screen.load()
    expect(page.locator("#map")).to_be_in_viewport()
    expect(page.locator("#overview")).to_be_hidden()
    expect(page.locator("#warnings li")).to_have_text(["a rule matched nothing", "an entry matches nothing"])


def test_warnings_are_shown_whole_and_their_positions_lead_to_the_map(screen, large_game):
    warnings = [f"game.toml:3:1: the link at room {room}:4,5 is odd, unlike (1, 1) or attic:1,1" for room in range(12)]
    save_report(screen.path, [level_part("game", large_game, gb.Report(True), warnings=warnings)])
    page = screen.load()
    screen.press("#cautions summary")
    assert page.evaluate("warnings.scrollHeight == warnings.clientHeight")
    expect(page.locator("#warnings button")).to_have_text([f"room {room}:4,5" for room in range(12)])
    screen.press("#warnings button >> nth=11")
    expect(page.locator("#pointer")).to_have_text("room 11:4,5: floor")
    expect(page.locator("#map")).to_be_in_viewport()
    assert screen.area(palette.FLAGS["target"]) > 20
