"""The grounds of the shortcuts for movers that dig and fetch."""

from levels import Case
from odd_levels import errand_trial

from .shared import dungeons, in_a_large_map, routes, scattered, tours, verdicts

bombings = scattered(".%%%#", "**-+$", (7, 3), breaks=[1])


def errands(seed):
    return Case(*errand_trial(seed)[:3])


GROUNDS = {
    "grid_bounds": (dungeons, [routes]),
    "far_items": (errands, [routes, tours]),
    "distant_events": (errands, [routes]),
    "forgetting": (errands, [routes]),
    "nearby_window": (in_a_large_map, [routes]),
    "digging": (scattered(".%%%##", "aAA", (6, 4), breaks=[4], break_cost=[0, 1, 2.5]), [routes, verdicts]),
    "direct_tunnels": (bombings, [verdicts]),
    "bomb_bound": (bombings, [verdicts]),
}
