"""With valued goals all over the map and nothing to pick up, one field tells which of them is best.

A field plans with what the mover holds, on floor that never crumbles. Where nothing needs remembering, that takes no
move away, so no route beats the field's total. It is only a forecast: the route to the goal that it names is searched
for as usual, and the other goals are sifted unless that route ties with it.
"""

from collections.abc import Sequence

from gridbreach.core import ENGINES, FieldFollower, copy_of

from .dispatch import RouteQuery
from .field_dispatch import follower_for
from .valued_goals import Forecast

# With a goal in every so many cells, a field is quicker than sifting the goals.
_DENSE = 64


def forecast_by_field(query: RouteQuery, values: Sequence[float]) -> Forecast | None:
    doors, is_dense = query.doors, len(query.goals) * _DENSE > query.board.width * query.board.height
    # A field has no way from a door that the mover cannot open, though a route may start there.
    if (
        not is_dense
        or doors.starts_on_door
        or query.has_free_moves
        or not ENGINES["dense_goals"].accepts(query.features)
    ):
        return None
    follower, _ = follower_for(copy_of(query.board), doors.tiles, query.mover, query.goals, values)
    way = follower.path(query.start, query.mover.breaks) if isinstance(follower, FieldFollower) else None
    if way is None:
        return None
    end = query.route_of(way.replayed_by(doors.rulebook())).cells[-1]
    return Forecast(end, follower.cost_at(query.start), way.breaks)
