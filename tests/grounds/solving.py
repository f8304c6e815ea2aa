"""The grounds of the solver and its parts."""

import random

from levels import MECHANICS_LEGEND, Case, level, random_mover

import gridbreach as gb

from .shared import CORNERS, diggings, dungeons, games, outline, routes, scattered, tours, verdicts


def in_turn(*makers):
    return lambda seed: makers[seed % len(makers)](seed // len(makers))


spenders = scattered("....#++", "---aA>", (7, 5), diagonal=[False, False, True], corners=CORNERS)
levels = in_turn(dungeons, games)


def toggle_corridor(seed):
    """Return a corridor of gates, each after its switch, with alcoves, and a few things that tie the flags together."""
    rng = random.Random(seed)
    flags = "xyzwa"[: rng.randint(2, 5)]
    width = 3 * len(flags) + 2
    alcoves = ["".join(rng.choices(".#", k=width)) for _ in range(2)]
    grid = level("/".join([alcoves[0], "@" + "." * (width - 2) + "!", alcoves[1]]))

    def some(most):
        return rng.sample(flags, rng.randint(1, most))

    def anywhere(before=width - 1):
        return rng.randrange(1, before), rng.randrange(3)

    for x, flag in zip(range(3, width, 3), flags, strict=True):
        grid[x, 0] = grid[x, 2] = gb.Solid()
        names = [flag, *some(2)][: rng.choice([1, 1, 1, 1, 1, 1, 2])]
        grid[x, 1] = gb.Gate(unless=names) if rng.random() < 0.35 else gb.Gate(names)
    for x, flag in zip(range(3, width, 3), flags, strict=True):
        spots = [pos for pos in grid.find(gb.Floor) if 0 < pos.x < x] or [(x - 1, 0)]
        grid[rng.choice(spots[rng.choice([0, 0, -1]) :])] = gb.Switch(toggle=flag)
    for _ in range(rng.randint(0, 4)):
        (x, y), needs = anywhere(), rng.choice([(), some(2)])
        kind = rng.choice(["switch", "switch", "gate", "goal", "item", "link", "fence", "glyph", "glyph"])
        if kind == "link":
            grid.link((x, y), anywhere(), both=rng.random() < 0.3, forced=rng.random() < 0.3, needs=needs)
        elif kind == "fence":
            grid.fence((x, y), (x + 1, y), both=rng.random() < 0.5, needs=some(2))
        elif kind == "goal":
            grid[width - 1, 1] = gb.Goal(needs=some(2))
        else:
            effects = dict(
                zip(rng.sample(["on", "off", "toggle"], rng.randint(1, 2)), rng.sample(flags, 2), strict=False)
            )
            grid[x, y] = {
                "switch": gb.Switch(**effects, needs=needs),
                "gate": gb.Gate(unless=some(2)),
                "item": rng.choice([gb.Loot(needs=needs), gb.Key("a", needs)]),
                "glyph": level(rng.choice("A-+%*><_=$"), MECHANICS_LEGEND)[0, 0],
            }[kind]
    grid.flags = some(len(flags)) if rng.random() < 0.4 else ()
    return Case(seed, grid, random_mover(rng, diagonal=seed % 8 == 0))


def long_tours(grid, mover):
    """Stops in a row, so that even the general engine has few orders to try."""
    return outline(gb.tour(grid, [(x, 0) for x in range(17)], mover=mover))


GROUNDS = {
    "greedy_tour": (scattered("....~", "aA", (17, 1), keys=[[], ["a"]]), [long_tours]),
    "solver": (levels, [routes, tours, verdicts]),
    "taking_free_gains": (levels, [verdicts]),
    "redundant_barriers": (in_turn(spenders, diggings), [verdicts]),
    "sure_returns": (levels, [verdicts]),
    "item_symmetry": (scattered("......#", "---+++>=_", legend=MECHANICS_LEGEND), [verdicts]),
    "symbolic_search": (levels, [routes, tours, verdicts]),
    "symbolic_flags": (toggle_corridor, [verdicts]),
    "long_walks": (levels, [routes, tours, verdicts]),
    "toggle_bound": (toggle_corridor, [routes, tours]),
    "landmark_bound": (in_turn(dungeons, games, toggle_corridor), [routes, tours]),
    "pattern_database": (levels, [routes, tours]),
    "subset_dominance": (diggings, [routes]),
    "early_win": (dungeons, [routes, tours, verdicts]),
    "beam_search": (spenders, [routes, verdicts]),
    "head_start": (dungeons, [routes, verdicts]),
}
