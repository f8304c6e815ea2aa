"""What users stored with a release still opens, whole, and each command still prints the fields that it did."""

import json
import pickle
from pathlib import Path

import pytest
from click.testing import CliRunner
from released.descriptions import described

import gridbreach as gb
from gridbreach.cli import main

RELEASES = sorted(Path(__file__).parent.glob("v*/"))


def each(kind):
    cases = [(folder, case) for folder in RELEASES for case in expected(folder, kind)]
    names = [f"{folder.name}: {case if kind == 'pickles' else next(iter(case.values()))}" for folder, case in cases]
    return pytest.mark.parametrize(("folder", "case"), cases, ids=names)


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
    assert described(things) == expected(folder, "pickles")[case]
    assert described(pickle.loads(pickle.dumps(things))) == described(things)


@pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
def test_unpickled_things_work(folder):
    assert described(unpickled(folder, "reports")["softlock"].fixes()) == expected(folder, "pickles")["fixes"]
    assert unpickled(folder, "routes")["through a hole twice"] == gb.route(gb.parse("a%@A!"), mover=gb.Mover(breaks=1))
    walker, digger, giant = unpickled(folder, "movers")
    assert {walker, giant} == {gb.Mover(), gb.Mover(size=3)}
    assert gb.route(gb.parse("@%A!"), mover=digger).cost == 3.5
    assert gb.route(gb.parse("@...\n....\n...!"), mover=giant).cost == 1
    edited = unpickled(folder, "grids")[1]
    assert gb.route(edited, mover=gb.Mover(keys=["c"])).cost == 6.5
    assert {gb.Floor(3), gb.Wall(2.5), gb.Key("clé"), gb.Solid(), gb.Goal()} < set(unpickled(folder, "tiles"))


@each("levels")
def test_levels_and_legends_give_the_same_grid(folder, case):
    assert described(gb.load(folder / case["level"], case["legend"] and folder / case["legend"])) == case["grid"]


@each("commands")
def test_commands_keep_their_json_and_their_exit_status(folder, case, monkeypatch):
    monkeypatch.chdir(folder)
    result = CliRunner().invoke(main, [*case["line"].split(), "--json"], catch_exceptions=False)
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, cut_to(case["records"], records)) == (case["status"], case["records"])
