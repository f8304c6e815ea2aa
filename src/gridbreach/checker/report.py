"""What the checker says about a level."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias

from gridbreach.model.caching import cached_property
from gridbreach.model.pickles import pickled, restore
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.tiles import Tile
from gridbreach.model.wording import counted, number, sentence, unread_words

if TYPE_CHECKING:
    from .question import Question

Kind: TypeAlias = Literal["unsolvable", "softlock", "skip", "unreachable", "undecided", "unreadable"]


class FollowUps(Protocol):
    """What a report works out only when it is asked."""

    question: Question

    def proposals(self, report: Report) -> Proposals: ...

    def required(self, report: Report) -> frozenset[str] | None: ...

    def is_losable(self) -> bool: ...


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a level, or still unknown about it, with the evidence."""

    kind: Kind
    message: str
    cells: tuple[Pos, ...] = ()
    route: Route | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Finding", **vars(self))


@dataclass(frozen=True)
class Report:
    """The verdict on one level.

    solvable: whether some play wins; None if that is undecided.
    findings: everything wrong or undecided.
    solution: the cheapest win, or just some win if a limit was hit or with `solvable_only`.
    softlock: the cheapest play after which winning is impossible. Its last step is the fatal one. If a limit
        was hit, it may be just some such play.
    stages: sets of key names, each found with the keys of those before it.
    """

    solvable: bool | None
    findings: tuple[Finding, ...] = ()
    solution: Route | None = None
    softlock: Route | None = None
    stages: list[set[str]] = field(default_factory=list)
    _follow_ups: FollowUps | None = field(default=None, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        """Whether there are no findings."""
        return not self.findings

    @cached_property
    def required(self) -> frozenset[str] | None:
        """The names of the keys that every win picks up, worked out when first read; None if that is undecided."""
        if not self.solvable or not self._follow_ups:
            return None if self.solvable is not False else frozenset()
        return self._follow_ups.required(self)

    @property
    def backtracking(self) -> int | None:
        """How many steps of `solution` enter a cell that it has already walked; None if there is no solution."""
        return None if self.solution is None else len(self.solution.cells) - len(set(self.solution.cells))

    def fixes(self) -> list[Fix]:
        """Return single edits that improve the level, each checked again. Those that leave no finding come first."""
        return self._proposals().fixes

    def _proposals(self) -> Proposals:
        return self._follow_ups.proposals(self) if self._follow_ups and not self.ok else Proposals([])

    def __reduce__(self) -> tuple[Any, ...]:
        fields = {name: getattr(self, name) for name in ("solvable", "findings", "solution", "softlock", "stages")}
        return pickled("Report", question=self._follow_ups, **fields)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a pickle of format 1, which kept its question among the arguments of a partial function."""
        arguments = getattr(state.pop("_propose"), "args", None)
        vars(self).update(state, _follow_ups=arguments and restore("Question", 1, arguments[0].arguments()))

    @property
    def _summary(self) -> str:
        """The verdict in one sentence, in the terms of what was asked."""
        return f"{sentence(self._verdict(number(self.solution.cost) if self.solution else ''))} {self._unread}".rstrip()

    @property
    def _unread(self) -> str:
        return unread_words(self._follow_ups.question.grid) if self._follow_ups else ""

    def _verdict(self, cost: str) -> str:
        asked = self._follow_ups and self._follow_ups.question
        collects, roams, only = (asked.collect, asked.roam, asked.solvable_only) if asked else (False, False, False)
        loot, price = " with all the loot" if collects else "", f" at cost {cost}" if cost else ""
        if self.solvable is None:
            return f"it is undecided whether the level can be won{loot}"
        if not self.solvable:
            return f"the level cannot be won{loot}"
        won, findings = f"the level can be won{loot}{price}", counted(len(self.findings), "finding")
        if only:
            won = f"the level can be won{loot}" + (f" (one win costs {cost})" if cost else "")
            return f"{won}; whether it can be lost was not asked" if self.ok else f"{won}, but has {findings}"
        exception = ", except as accepted" if self.ok and self._accepts_a_loss else ""
        if roams and not collects:
            return f"there is always a way back to the start{exception}" if self.ok else f"the level has {findings}"
        return f"{won} and cannot be lost{exception}" if self.ok else f"{won}, but has {findings}"

    @cached_property
    def _accepts_a_loss(self) -> bool:
        """An accepted position may be that of an item, or match nothing."""
        return bool(self._follow_ups and self._follow_ups.question.accept and self._follow_ups.is_losable())

    def __str__(self) -> str:
        lines = [f"ok: {self._verdict(f'{self.solution.cost:.10g}')}"] if self.ok and self.solution else self.findings
        return "\n".join(map(str, filter(None, [*lines, self._unread])))

    def __repr__(self) -> str:
        # pytest shows the repr in a failed `assert report.ok`.
        return f"<Report {'; '.join(str(self).splitlines())}>"


@dataclass(frozen=True)
class Fix:
    """A proposed edit, and the report on the level after it."""

    edits: dict[Pos, Tile]
    message: str
    report: Report

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Fix", **vars(self))


class Proposals(NamedTuple):
    """The fixes that were found. If a limit may have hidden others, `undecided` says why."""

    fixes: list[Fix]
    undecided: str = ""

    @property
    def remark(self) -> str:
        """What the fixes themselves do not tell, if anything."""
        if self.undecided:
            return f"It is undecided whether {'any other' if self.fixes else 'a single'} edit helps: {self.undecided}."
        return "" if self.fixes else "No single edit was found that helps."


def restored_report(question: FollowUps | None, **fields: Any) -> Report:
    return Report(**fields, _follow_ups=question)
