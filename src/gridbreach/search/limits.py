"""The limits on a question, `max_states` and `timeout`, and the error that they end in."""

from math import inf

from gridbreach.core import Deadline, GaveUp, OutOfTime
from gridbreach.model.errors import SearchLimit, TimeLimit
from gridbreach.model.route import Route
from gridbreach.model.validation import integer, non_negative

# A state is worth 100 bytes, so this gives one search 1.4 GB.
DEFAULT_MAX_STATES = 14_000_000
NO_LIMIT = inf


def state_limit(max_states: object) -> int:
    return DEFAULT_MAX_STATES if max_states is None else integer(max_states, "max_states", least=1)


def seconds_of(timeout: object) -> float | None:
    return None if timeout is None else non_negative(timeout, "timeout", endless=True)


def time_limit(timeout: object) -> Deadline:
    """Within this block, searches end in a SearchLimit once `timeout` seconds have passed. None is no limit."""
    if timeout is None:
        return _NO_DEADLINE
    return Deadline(timeout if type(timeout) is float and timeout >= 0 else seconds_of(timeout), undecided)


def undecided(
    cause: GaveUp, max_states: float = DEFAULT_MAX_STATES, advice: str = "", best: Route | None = None
) -> SearchLimit:
    """Return the error for a search that gave up. `advice` says how to ask for less."""
    if isinstance(cause, OutOfTime):
        error: SearchLimit = TimeLimit("undecided: the search ran out of time; raise timeout, or ask for less")
    else:
        error = SearchLimit(f"undecided: the search outgrew max_states={max_states:,}; raise that, or {advice}")
    error.best = best
    return error


_NO_DEADLINE = Deadline(None, undecided)
