"""What the checker says about a level."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.tiles import Tile

Kind: TypeAlias = Literal["unsolvable", "softlock", "skip", "unreachable", "undecided", "unreadable"]


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a level, or still unknown about it, with the evidence."""

    kind: Kind
    message: str
    cells: tuple[Pos, ...] = ()
    route: Route | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


@dataclass(frozen=True)
class Report:
    """The verdict on one level.

    solvable: whether some play wins; None if that is undecided.
    findings: everything wrong or undecided.
    solution: the cheapest win, or just some win if a limit was hit.
    softlock: the cheapest play after which winning is impossible. Its last step is the fatal one.
    stages: sets of key names, each found with the keys of those before it.
    """

    solvable: bool | None
    findings: tuple[Finding, ...] = ()
    solution: Route | None = None
    softlock: Route | None = None
    stages: list[set[str]] = field(default_factory=list)
    _propose: Callable[[], list[Fix]] = field(default=list, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        """Whether there are no findings."""
        return not self.findings

    def fixes(self) -> list[Fix]:
        """Return single edits that improve the level, each checked again. Those that leave no finding come first."""
        return self._propose()

    def __str__(self) -> str:
        if self.ok and self.solution:
            return f"ok: the level can be won at cost {self.solution.cost:.10g} and cannot be lost"
        return "\n".join(map(str, self.findings))

    def __repr__(self) -> str:
        # pytest shows the repr in a failed `assert report.ok`.
        return f"<Report {'; '.join(str(self).splitlines())}>"


@dataclass(frozen=True)
class Fix:
    """A proposed edit, and the report on the level after it."""

    edits: dict[Pos, Tile]
    message: str
    report: Report
