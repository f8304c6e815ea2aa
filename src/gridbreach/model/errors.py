"""The errors that gridbreach raises."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .route import Route


class GridbreachError(Exception):
    """The base of gridbreach's own errors."""


class LevelError(GridbreachError, ValueError):
    """A level or legend cannot be read. The message is `file:line:column: cause; remedy`."""


class SearchLimit(GridbreachError):
    """A search outgrew `max_states` or `timeout`, so the question is undecided.

    best: the cheapest playable Route that was found before then, or None. For `connect` it is a Connection.
    """

    if TYPE_CHECKING:
        best: "Route | None"
    else:
        best = None


class TimeLimit(SearchLimit):
    """It was `timeout` that ran out."""


class CostOverflow(GridbreachError, OverflowError, ValueError):
    """A total is too large to be exact."""

    def __str__(self) -> str:
        return "the total cost is past 2**53, where whole numbers stop being exact; scale the costs down"
