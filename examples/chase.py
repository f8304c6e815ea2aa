"""Reach the stairs (!) alive: a small roguelike in which gridbreach does all the thinking.

    python examples/chase.py           arrows, wasd or hjkl move and strike, space waits, q quits
    python examples/chase.py --auto    the game plays itself

Ogres (O) smash through cracked walls (%), goblins (G) fetch keys and open doors, the dragon (D) fits only
where its 2 × 2 body does, and any monster down to its last hit point (lower case) runs away.
"""

import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

import click

import gridbreach as gb

DUNGEON = """
##############################
#@.......#....%....#.........#
#........%....%....#.........#
#........#....%....#...###...#
#...##...######%####...#!....#
#...##.................###...#
#............................#
#####A#######..####%%###.....#
#........####..###......######
#.......a####...........######
##############################
"""

HERO = gb.Mover(picks_up=False)
OGRE = gb.Mover(breaks=2, break_cost=1, picks_up=False)
GOBLIN = gb.Mover()
DRAGON = gb.Mover(size=2)

MOVES = {
    **dict.fromkeys(["w", "k", "\x1b[A", "\xe0H"], (0, -1)),
    **dict.fromkeys(["s", "j", "\x1b[B", "\xe0P"], (0, 1)),
    **dict.fromkeys(["a", "h", "\x1b[D", "\xe0K"], (-1, 0)),
    **dict.fromkeys(["d", "l", "\x1b[C", "\xe0M"], (1, 0)),
    " ": (0, 0),
}
COLOURS = {"hero": "bright_yellow", "ogre": "green", "goblin": "cyan", "dragon": "red"}
DEEDS = {"break": "smashes a wall", "pickup": "finds a key", "unlock": "unlocks a door"}


@dataclass
class Creature:
    name: str
    pos: gb.Pos
    mover: gb.Mover  # what it can still do: the breaks left and the keys held
    health: int

    def body(self, anchor: gb.Pos | None = None) -> set[gb.Pos]:
        x, y = anchor or self.pos
        return {gb.Pos(x + dx, y + dy) for dx in range(self.mover.size) for dy in range(self.mover.size)}


class Game:
    def __init__(self) -> None:
        self.grid = gb.parse(DUNGEON)
        self.hero = Creature("hero", self.grid.find(gb.Start)[0], HERO, health=12)
        self.grid[self.hero.pos] = gb.Floor()
        self.monsters = [
            Creature("ogre", gb.Pos(12, 2), OGRE, health=3),
            Creature("ogre", gb.Pos(17, 1), OGRE, health=3),
            Creature("goblin", gb.Pos(4, 9), GOBLIN, health=2),
            Creature("dragon", gb.Pos(26, 1), DRAGON, health=5),
        ]
        self.news: list[str] = []

    def hero_turn(self, target: gb.Pos) -> None:
        if foe := next((monster for monster in self.monsters if target in monster.body()), None):
            foe.health -= 1
            self.news.append(f"You {'hit' if foe.health else 'slay'} the {foe.name}.")
            if foe.health == 1:
                self.news.append(f"The {foe.name} flees.")
            self.monsters = [monster for monster in self.monsters if monster.health]
        elif target in gb.reach(self.grid, 1, self.hero.pos, mover=HERO):
            self.hero.pos = target

    def monster_turns(self) -> None:
        # A field is one search that serves any number of monsters, so make each once a turn.
        hunt = gb.field(self.grid, self.hero.pos, mover=OGRE)
        flights = {n: gb.field(self.grid, self.hero.pos, mover=gb.Mover(size=n)).fleeing() for n in (1, 2)}
        for monster in self.monsters:
            allies = {cell for other in self.monsters if other is not monster for cell in other.body()}
            if monster.health == 1:
                step = flights[monster.mover.size].step(monster.pos, occupied=allies | {self.hero.pos})
            elif monster.name == "ogre":
                step = hunt.step(monster.pos, breaks=monster.mover.breaks, occupied=allies)
            else:
                # A route plans ahead, so it goes for the key before the door. If the hero is out of reach,
                # approach() still leads as near as it can.
                steps = gb.approach(self.grid, monster.pos, self.hero.pos, mover=monster.mover).steps
                step = steps[0] if steps else None
            if step and not monster.body(step.pos) & allies:
                self.take(monster, step)

    def take(self, monster: Creature, step: gb.Step) -> None:
        if self.hero.pos in monster.body(step.pos):
            self.hero.health -= 1
            self.news.append(f"The {monster.name} hits you.")
            return
        # apply() makes the hole, takes the key or opens the door, and returns the mover as it now is.
        monster.pos, monster.mover = step.pos, self.grid.apply(step, monster.mover)
        if step.action in DEEDS:
            self.news.append(f"The {monster.name} {DEEDS[step.action]}.")

    def show(self) -> None:
        rows = [list(row) for row in str(self.grid).splitlines()]
        for creature in [*self.monsters, self.hero]:
            letter = creature.name[0].upper() if creature.health > 1 else creature.name[0]
            for x, y in creature.body():
                rows[y][x] = click.style("@" if creature is self.hero else letter, COLOURS[creature.name])
        click.clear()
        click.echo("\n".join(map("".join, rows)))
        click.echo(" ".join([f"Health {max(self.hero.health, 0)}.", *self.news]))
        self.news.clear()


def typed_targets(game: Game) -> Iterator[gb.Pos]:
    click.echo("Arrows move and strike, space waits, q quits.")
    while typed := click.getchar():
        # Fast typing arrives several keys at a time.
        for key in re.findall("|".join(map(re.escape, [*MOVES, "q"])), typed):
            if key == "q":
                return
            dx, dy = MOVES[key]
            yield gb.Pos(game.hero.pos.x + dx, game.hero.pos.y + dy)


def planned_targets(game: Game) -> Iterator[gb.Pos]:
    """Strike a neighbour that still fights, or else head for the stairs."""
    while True:
        time.sleep(0.15 if sys.stdout.isatty() else 0)
        near = gb.reach(game.grid, 1, game.hero.pos, mover=HERO)
        foes = [cell for foe in game.monsters if foe.health > 1 for cell in foe.body() if cell in near]
        yield min(foes) if foes else gb.approach(game.grid, game.hero.pos, mover=HERO).cells[1]


@click.command(help="Reach the stairs (!) alive.")
@click.option("--auto", is_flag=True, help="Let the game play itself.")
def main(auto: bool) -> None:
    game = Game()
    game.show()
    for target in planned_targets(game) if auto else typed_targets(game):
        game.hero_turn(target)
        escaped = game.hero.pos in game.grid.goals
        if not escaped:
            game.monster_turns()
        game.show()
        if escaped or game.hero.health <= 0:
            click.echo("You escape!" if escaped else "You die.")
            break


if __name__ == "__main__":
    main()
