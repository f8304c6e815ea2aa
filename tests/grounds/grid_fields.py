"""The grounds of the grid searches for fields."""

from .shared import CORNERS, fields, routes, scattered

GROUNDS = {
    "bucket_astar": (scattered("...#~:_", diagonal=[False, True], corners=CORNERS), [routes, fields]),
    "bucket_one_way": (
        scattered("...#~:_", "<>^vAAB", diagonal=[False, True], corners=CORNERS, keys=[["a"]]),
        [routes, fields],
    ),
    "canonical_dijkstra": (
        scattered("...#", ">vA", diagonal=[True], diagonal_cost=[1, 1.3, 2], corners=CORNERS, keys=[[], ["a"]]),
        [fields],
    ),
    "dial": (scattered("....#~", "%%%A", breaks=[0, 1, 2], break_cost=[0, 3], keys=[["a"]]), [routes, fields]),
    "dial_ledges": (scattered("......#~<>^v", "%%%A", breaks=[0, 1, 2], keys=[["a"]]), [routes, fields]),
}
