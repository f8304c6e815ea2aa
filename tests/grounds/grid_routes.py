"""The grounds of the grid searches for routes and waves."""

import math

from .shared import (
    CORNERS,
    fields,
    games,
    routes,
    scattered,
    waves,
)

GROUNDS = {
    "label_astar": (
        scattered("......#~:,>", "%%&`A5", breaks=[0, 2], keys=[["a"]], diagonal=[False, True], corners=CORNERS),
        [routes, fields],
    ),
    "direct_route": (scattered("...#", "%%a$", breaks=[0, 1]), [routes]),
    "two_stack_astar": (scattered("....##A", keys=[["a"], []]), [routes]),
    "two_stack_breaks": (scattered("...##", "%%%%&A", breaks=[1, 2, math.inf], keys=[["a"]]), [routes]),
    "jump_point_search": (scattered("...#", diagonal=[True], corners=CORNERS, diagonal_cost=[1, 1.5, 2]), [routes]),
    "dial_waves": (scattered("..%%#>A~&a"), [waves]),
    "relaxed_replay": (games, [routes]),
}
