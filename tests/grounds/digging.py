"""The grounds of the shortcuts for movers that dig and fetch."""

from .shared import dungeons, in_a_large_map, routes, scattered, verdicts

bombings = scattered(".%%%#", "**-+$", (7, 3), breaks=[1])

GROUNDS = {
    "grid_bounds": (dungeons, [routes]),
    "far_items": (scattered("...#%", "aAA*", (7, 5), breaks=[0, 1]), [routes]),
    "nearby_window": (in_a_large_map, [routes]),
    "digging": (scattered(".%%%##", "aAA", (6, 4), breaks=[4], break_cost=[0, 1, 2.5]), [routes, verdicts]),
    "direct_tunnels": (bombings, [verdicts]),
    "bomb_bound": (bombings, [verdicts]),
}
