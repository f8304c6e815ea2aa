"""Reach the exit (!) alive: a small roguelike in which one grid is the only map, and gridbreach does the thinking.

    python examples/chase.py           arrows, wasd or hjkl move and strike, > takes the stairs, space waits, q quits
    python examples/chase.py --auto    the game plays itself

The lever (/) in the cellar opens the gate (=). Ogres (O) smash cracked walls (%), goblins (G) fetch keys and open
doors, the newt (N) swims (~), the wraith (W) drifts through rock, and the dragon (D) fits only where its 2 × 2 body
does. Any monster down to its last hit point (lower case) runs away.
"""

import re
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

import click

import gridbreach as gb

HALL = """
##############################
#@.......#....%....#.........#
#........%....%....#.........#
#...##...######%####...###...#
#...##.................=!#...#
#######A#####..####%%#####...#
#.........a##.........>#######
##############################
"""
CELLAR = """
##############################
#....#.....~~~~~.............#
#./..+......~~~~~....##......#
#....#..##...........##......#
######..##..~~~~~~...........#
#..........~~~~~~~~...>......#
##############################
"""
LEGEND: dict[str, gb.Tile] = {
    "#": gb.Solid(terrain="rock"),
    "_": gb.Solid(),  # what join() lays between the floors
    "~": gb.Solid(terrain="water"),
    "+": gb.Door(),
    "/": gb.Switch(on="lever"),
    "=": gb.Gate(needs="lever"),
    ">": gb.Floor(terrain="stairs"),
}

# What the one grid is to each kind of creature.
MOVERS = {
    "hero": gb.Mover(),
    "ogre": gb.Mover(breaks=2, break_cost=1, picks_up=False),
    "goblin": gb.Mover(),
    "newt": gb.Mover(costs={"water": 0.5}, opens=False, picks_up=False),
    "wraith": gb.Mover(costs={"rock": 1, "water": 1}, opens=False, picks_up=False),
    "dragon": gb.Mover(size=2),
}
# Each monster's kind, map, x, y and health.
MONSTERS = [
    ("ogre", "hall", 12, 2, 3),
    ("ogre", "hall", 17, 1, 3),
    ("goblin", "hall", 2, 6, 2),
    ("dragon", "hall", 26, 1, 4),
    ("newt", "cellar", 12, 1, 2),
    ("wraith", "cellar", 3, 4, 2),
]

MOVES = {
    **dict.fromkeys(["w", "k", "\x1b[A", "\xe0H"], (0, -1)),
    **dict.fromkeys(["s", "j", "\x1b[B", "\xe0P"], (0, 1)),
    **dict.fromkeys(["a", "h", "\x1b[D", "\xe0K"], (-1, 0)),
    **dict.fromkeys(["d", "l", "\x1b[C", "\xe0M"], (1, 0)),
    " ": (0, 0),
}
COLOURS = {"hero": "yellow", "ogre": "green", "goblin": "cyan", "newt": "blue", "wraith": "magenta", "dragon": "red"}
DEEDS = {
    "break": "smashes a wall",
    "pickup": "finds a key",
    "unlock": "opens a door",
    "switch": "pulls the lever",
    "travel": "takes the stairs",
}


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
        self.grid = gb.join({"hall": gb.parse(HALL, LEGEND), "cellar": gb.parse(CELLAR, LEGEND)})
        self.grid.link(*self.grid.find(LEGEND[">"]))
        self.hero = Creature("hero", self.grid.find(gb.Start)[0], MOVERS["hero"], health=12)
        self.grid[self.hero.pos] = gb.Floor()
        self.monsters = [
            Creature(name, self.grid.at(floor, x, y), MOVERS[name], health) for name, floor, x, y, health in MONSTERS
        ]
        self.news: list[str] = []

    def hero_turn(self, target: gb.Pos) -> None:
        if foe := next((monster for monster in self.monsters if target in monster.body()), None):
            foe.health -= 1
            self.news.append(f"You {'hit' if foe.health else 'slay'} the {foe.name}.")
            if foe.health == 1:
                self.news.append(f"The {foe.name} flees.")
            self.monsters = [monster for monster in self.monsters if monster.health]
        elif (way := gb.route(self.grid, self.hero.pos, target, mover=self.hero.mover)) and len(way.steps) == 1:
            self.move(self.hero, way.steps[0])

    def monster_turns(self) -> None:
        for monster in self.monsters:
            allies = {cell for other in self.monsters if other is not monster for cell in other.body()}
            if monster.health == 1:
                flight = gb.field(self.grid, self.hero.pos, mover=monster.mover).fleeing()
                step = flight.step(monster.pos, occupied=allies | {self.hero.pos})
            else:
                # A route fetches the key before the door, and the extra cost leads it round the allies. If the hero is
                # out of reach, approach() still gets as near as it can.
                crowd = dict.fromkeys(allies, 5)
                way = gb.approach(self.grid, monster.pos, self.hero.pos, mover=monster.mover, extra=crowd)
                step = way.steps[0] if way.steps else None
            if step and self.hero.pos in monster.body(step.pos):
                self.hero.health -= 1
                self.news.append(f"The {monster.name} hits you.")
            elif step and not monster.body(step.pos) & allies:
                self.move(monster, step)

    def move(self, creature: Creature, step: gb.Step) -> None:
        # apply() makes the hole, takes the key, opens the door or pulls the lever, and returns the mover as it now is.
        creature.pos, creature.mover = step.pos, self.grid.apply(step, creature.mover)
        if step.action in DEEDS:
            self.news.append(f"The {creature.name} {DEEDS[step.action]}.")

    def show(self) -> None:
        text = str(self.grid).replace("=", "'" if "lever" in self.grid.flags else "=")
        rows = [list(row) for row in text.splitlines()]
        for creature in [*self.monsters, self.hero]:
            letter = creature.name[0].upper() if creature.health > 1 else creature.name[0]
            for x, y in creature.body():
                rows[y][x] = click.style("@" if creature is self.hero else letter, COLOURS[creature.name])
        click.clear()
        click.echo("\n".join(map("".join, rows)))
        click.echo(" ".join([f"Health {max(self.hero.health, 0)}.", *self.news]))
        self.news.clear()


def typed_targets(game: Game) -> Iterator[gb.Pos]:
    click.echo("Arrows move and strike, > takes the stairs, space waits, q quits.")
    stairs = {link.a: link.b for link in game.grid.links}
    while typed := click.getchar():
        # Fast typing arrives several keys at a time.
        for key in re.findall("|".join(map(re.escape, [*MOVES, ">", "q"])), typed):
            if key == "q":
                return
            here, (dx, dy) = game.hero.pos, MOVES.get(key, (0, 0))
            yield stairs.get(here, here) if key == ">" else gb.Pos(here.x + dx, here.y + dy)


def planned_targets(game: Game) -> Iterator[gb.Pos]:
    """Strike a neighbour that still fights, or else head for the exit, by way of the lever."""
    while True:
        time.sleep(0.15 if sys.stdout.isatty() else 0)
        near = gb.reach(game.grid, 1, game.hero.pos, mover=game.hero.mover)
        foes = [cell for foe in game.monsters if foe.health > 1 for cell in foe.body() if cell in near]
        yield min(foes) if foes else gb.approach(game.grid, game.hero.pos, mover=game.hero.mover).cells[1]


@click.command(help="Reach the exit (!) alive.")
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
