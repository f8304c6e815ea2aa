"""The page of many levels."""

import pickle
from dataclasses import replace

import pytest

import gridbreach as gb
from gridbreach.checker.report import Finding
from gridbreach.pictures.page.report import level_part, save_report

expect = pytest.importorskip("playwright.sync_api").expect


def part_of(name, text, *, accept=(), fixes=False, **keywords):
    grid = gb.parse(text)
    report = gb.check(grid)
    accepted = [finding for finding in report.findings if finding.kind in accept]
    return level_part(name, grid, report, accepted=accepted, fixes=report.fixes() if fixes else None, **keywords)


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
    return screen.load("#levels [aria-current]")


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
    expect(page.locator("#tabs button")).to_contain_text(["softlock", "unreachable (accepted)", "fix 1"])
    assert screen.in_view == (range(7), range(1))
    open_level(screen, means, "doubtful")
    expect(page.locator("#warnings")).to_have_text("Warning: a rule matched nothing")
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
    expect(page.locator("#outcomes")).to_have_text("1 accepted")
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
