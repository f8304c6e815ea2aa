"""The grounds of the solver and its parts."""

from levels import MECHANICS_LEGEND

import gridbreach as gb

from .shared import CORNERS, diggings, dungeons, games, outline, routes, scattered, tours, verdicts


def in_turn(*makers):
    return lambda seed: makers[seed % len(makers)](seed // len(makers))


spenders = scattered("....#++", "---aA>", (7, 5), diagonal=[False, False, True], corners=CORNERS)
levels = in_turn(dungeons, games)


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
    "long_walks": (levels, [routes, tours, verdicts]),
    "landmark_bound": (levels, [routes, tours]),
    "pattern_database": (levels, [routes, tours]),
    "subset_dominance": (diggings, [routes]),
    "early_win": (dungeons, [routes, tours, verdicts]),
    "beam_search": (spenders, [routes, verdicts]),
    "head_start": (dungeons, [routes, verdicts]),
}
