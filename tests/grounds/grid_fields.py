"""The grounds of the grid searches for fields."""

from .shared import CORNERS, fields, routes, scattered

GROUNDS = {
    "bucket_astar": (scattered("...#~:_", diagonal=[False, True], corners=CORNERS), [routes, fields]),
    "dial": (scattered("....#~", "%%%A", breaks=[0, 1, 2], break_cost=[0, 3], keys=[["a"]]), [routes, fields]),
}
