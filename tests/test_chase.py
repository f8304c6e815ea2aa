import random
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

import gridbreach as gb


@pytest.fixture(scope="module")
def chase():
    return runpy.run_path(str(Path(__file__).parents[1] / "examples" / "chase.py"))


def test_playing_itself_shows_every_kind_of_monster(chase):
    result = CliRunner().invoke(chase["main"], ["--auto"], catch_exceptions=False)
    for news in (
        "ogre smashes a wall",
        "goblin finds a key",
        "goblin opens a door",
        "hero takes the stairs",
        "hero pulls the lever",
        "flees",
        "dragon",
    ):
        assert news in result.stdout
    assert result.stdout.endswith("You escape!\n")


def test_keys_move_the_hero_and_q_quits(chase):
    result = CliRunner().invoke(chase["main"], input="wd>xq", catch_exceptions=False)
    assert result.exit_code == 0
    assert [line.index("@") for line in result.stdout.splitlines() if "@" in line] == [1, 1, 2, 2]


def test_the_stairs_lead_to_the_cellar(chase):
    game = chase["Game"]()
    game.hero.pos = game.grid.links[0].a
    game.hero_turn(game.grid.links[0].b)
    assert game.grid.where(game.hero.pos)[0] == "cellar"


def test_the_newt_swims_and_the_wraith_drifts_through_rock(chase):
    game, crossed = chase["Game"](), set()
    for _ in range(40):
        game.monster_turns()
        crossed |= {(monster.name, game.grid[monster.pos]) for monster in game.monsters}
    assert {("newt", gb.Solid("water")), ("wraith", gb.Solid("rock"))} <= crossed


def test_a_hero_who_only_waits_dies(chase):
    result = CliRunner().invoke(chase["main"], input=" " * 100, catch_exceptions=False)
    assert result.stdout.endswith("You die.\n")


@pytest.mark.parametrize("seed", range(10))
def test_random_play_keeps_to_the_rules(chase, seed):
    dice, game = random.Random(seed), chase["Game"]()
    walls = len(game.grid.find(gb.Wall))
    for _ in range(150):
        dx, dy = dice.choice([(1, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
        game.hero_turn(gb.Pos(game.hero.pos.x + dx, game.hero.pos.y + dy))
        game.monster_turns()
        cells = [cell for creature in (game.hero, *game.monsters) for cell in creature.body()]
        assert len(set(cells)) == len(cells)
        for creature in (game.hero, *game.monsters):
            for tile in (game.grid[cell] for cell in creature.body()):
                is_barred = isinstance(tile, gb.Solid | gb.Wall | gb.Door)
                assert not is_barred or getattr(tile, "terrain", None) in creature.mover.costs
    assert 0 < walls - len(game.grid.find(gb.Wall)) <= 4
