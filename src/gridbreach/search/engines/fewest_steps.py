"""Of equally cheap routes, the one with the fewest steps: the solver is asked again, with a tiny toll on every move.

If the best route under the tolls is as cheap without them, then no route as cheap has fewer steps.
"""

from gridbreach.core import RawPath

from .door_analysis import DoorAnalysis
from .pushing import with_blocks_lifted
from .quest import Quest
from .translate import solver_for

# As a share of the route's cost, a toll is well above what counts as a tie, and far below any likely difference.
_TOLL = 2.0**-34
# A route in hand is worth only so much more searching.
_MOST_STATES = 200_000


def with_tolls(doors: DoorAnalysis, quest: Quest, path: RawPath, max_states: float) -> RawPath | None:
    """Return a route with fewer steps and no more breaks than this one, which may be a little dearer; or None."""
    toll = (path.cost or 1) * _TOLL
    doors = with_blocks_lifted(doors) if doors.may_push else doors
    solver = solver_for(doors, quest._replace(most_breaks=path.breaks), min(max_states, _MOST_STATES), toll=toll)
    shorter = solver.cheapest_win(path.cost + toll * (path.move_count() - 0.5))
    return shorter and shorter.without_tolls()
