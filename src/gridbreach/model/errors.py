"""The errors that gridbreach raises."""


class GridbreachError(Exception):
    """The base of gridbreach's own errors."""


class LevelError(GridbreachError, ValueError):
    """A level or legend cannot be read. The message is `file:line:column: cause; remedy`."""


class SearchLimit(GridbreachError):
    """A search outgrew `max_states`, so the question is undecided."""


class CostOverflow(GridbreachError, OverflowError, ValueError):
    """A total is too large to be exact."""

    def __str__(self) -> str:
        return "the total cost is past 2**53, where whole numbers stop being exact; scale the costs down"
