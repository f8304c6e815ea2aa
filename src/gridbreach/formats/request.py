"""One request to read a level."""

from typing import NamedTuple

from .legend import Legend
from .sources import Sources, Trail


class Request(NamedTuple):
    # What messages call the file.
    name: str
    legend: Legend
    level: str | None
    # The caller has a start of its own, so several starts are no error: they all become floor.
    start_given: bool
    sources: Sources
    # The readers add their warnings to this.
    notes: list[str | Warning]

    def trail(self) -> Trail:
        return Trail((self.name,), self.sources)
