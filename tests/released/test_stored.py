"""What users stored with a release still opens, whole, and each command still prints the fields that it did."""

import json
import pickle
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from released.descriptions import described

import gridbreach as gb
from gridbreach.cli import main

RELEASES = sorted(Path(__file__).parent.glob("v*/"))
V2 = Path(__file__).parent / "v2"


def each(kind):
    cases = [(folder, case) for folder in RELEASES for case in expected(folder, kind)]
    names = [f"{folder.name}: {case if kind == 'pickles' else next(iter(case.values()))}" for folder, case in cases]
    return pytest.mark.parametrize(("folder", "case"), cases, ids=names)


@cache
def expected(folder, kind):
    return json.loads((folder / f"{kind}.json").read_text(encoding="utf-8"))


def unpickled(folder, name, protocol=5):
    return pickle.loads((folder / f"{name}.{protocol}.pickle").read_bytes())


def cut_to(old, new):
    """Return a record without the fields that were added since, and with the old wording of its messages."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: old[name] if name == "message" else cut_to(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


@each("pickles")
@pytest.mark.parametrize("protocol", [2, 5])
def test_pickles_open_and_can_be_stored_again(folder, case, protocol):
    things = unpickled(folder, case, protocol)
    assert described(things, folder.name) == expected(folder, "pickles")[case]
    assert described(pickle.loads(pickle.dumps(things)), folder.name) == described(things, folder.name)


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_unpickled_things_work(folder):
    fixes = unpickled(folder, "reports")["softlock"].fixes()
    assert described(fixes, folder.name) == expected(folder, "pickles")["fixes"]
    assert unpickled(folder, "routes")["through a hole twice"] == gb.route(gb.parse("a%@A!"), mover=gb.Mover(breaks=1))
    walker, digger, giant = unpickled(folder, "movers")
    assert {walker, giant} == {gb.Mover(), gb.Mover(size=3)}
    assert gb.route(gb.parse("@%A!"), mover=digger).cost == 3.5
    assert gb.route(gb.parse("@...\n....\n...!"), mover=giant).cost == 1
    edited = unpickled(folder, "grids")[1]
    assert gb.route(edited, mover=gb.Mover(keys=["c"])).cost == 6.5
    assert {gb.Floor(3), gb.Wall(2.5), gb.Key("clé"), gb.Solid(), gb.Goal()} < set(unpickled(folder, "tiles"))


def test_unpickled_mechanics_work():
    *_, wired, joined, _ = unpickled(V2, "grids")
    routes = unpickled(V2, "routes")
    assert (gb.route(wired), gb.route(joined)) == (routes["travel to a key"], routes["across maps"])
    assert joined.where(joined.goals[0]) == ("east/cave", 2, 0)
    mover = gb.Mover()
    for step in routes["travel to a key"].steps:
        mover = wired.apply(step, mover)
    assert (mover.keys, wired.flags) == ({"a": 1}, {"dark", "wet", "lever"})
    (ghost,) = unpickled(V2, "creatures")
    ground = {"r": gb.Solid(terrain="rock"), "d": gb.Wall(terrain="dirt"), "D": gb.Door()}
    assert gb.route(gb.parse("@rd!", ground), mover=ghost).cost == 9
    assert gb.route(gb.parse("@D!", ground), mover=ghost) is None


@pytest.mark.parametrize(("question", "text"), [("collect", "$.@>$!"), ("roam", "@.>.")])
def test_an_unpickled_report_remembers_its_question(question, text):
    fixes = unpickled(V2, "reports")[question].fixes()
    assert fixes and fixes == gb.check(gb.parse(text), **{question: True}).fixes()


def test_unpickled_fields_and_reaches_give_routes():
    fields = unpickled(V2, "fields")
    assert fields["breaks and keys"].route((0, 0)) == unpickled(V2, "routes")["from a field"]
    assert fields["breaks and keys"].route((0, 0), breaks=0) is None
    for name, field in fields.items():
        assert field.route((0, 0)).cost == field[0, 0] + (name == "values")
    for reach in unpickled(V2, "reaches").values():
        assert all(reach.route(pos).cost == reach[pos] for pos in reach)
    assert unpickled(V2, "flight").step((2, 0)).pos == (3, 0)


def test_unpickled_errors_keep_their_words():
    errors = unpickled(V2, "errors")
    assert str(errors["bad level"]).startswith("<text>:1:2: unknown tile '?'")
    assert 'class = "Stairs"' in str(errors["no legend"])
    assert "keep/hall.tmx" in str(errors["unmatched rule"])


@each("levels")
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_levels_and_legends_give_the_same_grid(folder, case):
    grid = gb.load(folder / case["level"], case["legend"] and folder / case["legend"], case.get("map"))
    assert described(grid, folder.name) == case["grid"]


@each("commands")
def test_commands_keep_their_json_and_their_exit_status(folder, case, monkeypatch):
    monkeypatch.chdir(folder)
    result = CliRunner().invoke(main, [*case["line"].split(), "--json"], catch_exceptions=False)
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, cut_to(case["records"], records)) == (case["status"], case["records"])
