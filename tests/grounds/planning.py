"""The grounds of the planner and the contracted engine."""

from levels import MECHANICS_LEGEND

from .shared import CORNERS, diggings, dungeons, games, routes, scattered, tours, verdicts

spenders = scattered("....#++", "---aA>", (7, 5), diagonal=[False, False, True], corners=CORNERS)

GROUNDS = {
    "planner": (dungeons, [routes, tours, verdicts]),
    "pattern_database": (dungeons, [routes, tours]),
    "held_karp_bound": (dungeons, [tours]),
    "shortest_path_trees": (scattered("..#", "abcABC$$"), [tours]),
    "subset_dominance": (diggings, [routes]),
    "forgetting_holes": (diggings, [routes]),
    "item_symmetry": (scattered(".....#", "---+++>"), [verdicts]),
    "head_start": (dungeons, [routes, verdicts]),
    "beam_search": (spenders, [routes, verdicts]),
    "early_win": (dungeons, [routes, verdicts]),
    "contracted": (games, [routes, tours, verdicts]),
    "taking_free_gains": (games, [verdicts]),
    "sure_returns": (games, [verdicts]),
    "loose_item_symmetry": (scattered("......#", "---+++>=_", legend=MECHANICS_LEGEND), [verdicts]),
    "symbolic_search": (games, [routes, tours, verdicts]),
    "landmark_bound": (games, [routes, tours]),
}
