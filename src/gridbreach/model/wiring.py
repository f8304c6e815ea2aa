"""Links and fences: what joins or parts cells, whatever their tiles are.

The board marks the cells that have one. A fence that nothing opens is only such a mark; the rest are kept here.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from gridbreach.core import Board, WiringTable, straight_steps

from .caching import cached_property
from .names import NOTHING
from .pickles import pickled
from .position import Pos

_STEPS = straight_steps()
# The core counts keys in 64 bits.
MOST_KEYS = 2**62

Kind = Literal["link", "forced link", "fence"]
# What some links or fences are, and each name that they need with its count.
EdgeCondition = tuple[Kind, tuple[tuple[str, int], ...]]


class Link(NamedTuple):
    """One more move, from `a` to `b`."""

    a: Pos
    b: Pos
    cost: float = 1
    forced: bool = False
    needs: Mapping[str, int] = NOTHING

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Link", **self._asdict())


class Fence(NamedTuple):
    """A thin wall that stops the step from `a` to its neighbour `b`, unless it has `needs` and they hold."""

    a: Pos
    b: Pos
    needs: Mapping[str, int] = NOTHING

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled("Fence", **self._asdict())


def heading_from(a: Pos, b: Pos) -> int:
    if (step := (b.x - a.x, b.y - a.y)) not in _STEPS:
        raise ValueError(f"a fence stands between two cells that share a side, and {tuple(a)} and {tuple(b)} do not")
    return _STEPS.index(step)


def numbered(counts: Mapping[str, int] | Iterable[str], numbers: Mapping[str, int]) -> list[tuple[int, int]]:
    """Return names in the core's terms: each as its number, with its count."""
    pairs = counts.items() if isinstance(counts, Mapping) else dict.fromkeys(counts, 1).items()
    return [(numbers[name], min(count, MOST_KEYS)) for name, count in pairs]


class WiringSet:
    """The links, and the fences that have `needs`, of one grid at one time. It never changes."""

    def __init__(self, table: WiringTable, conditions: dict[int, EdgeCondition]) -> None:
        """`conditions` has those that are in use, by their ids."""
        self.table, self.conditions = table, conditions

    @cached_property
    def links(self) -> tuple[Link, ...]:
        return tuple(self.table.all_links())

    @cached_property
    def most_needed(self) -> dict[str, int]:
        """Per name, the largest count that a link or a fence needs."""
        return dict(sorted(pair for _, needs in self.conditions.values() for pair in needs))

    @cached_property
    def names(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.most_needed)}

    def needed_by(self, kind: Kind) -> set[str]:
        return {name for own, needs in self.conditions.values() if own == kind for name, _ in needs}

    def all_fences(self, board: Board) -> Iterator[Fence]:
        """Yield the fences of a board, in reading order."""
        for cell in board.fenced_cells():
            x, y = board.xy_of(cell)
            a, headings = Pos(x + board.left, y + board.top), board.fences_at(cell)
            for heading, (dx, dy) in enumerate(_STEPS):
                if headings >> heading & 1:
                    yield self.table.fence_at(a, heading) or Fence(a, Pos(a.x + dx, a.y + dy))


NO_WIRING = WiringSet(WiringTable(), {})


class Wiring:
    """The same, to be edited. An edit copies only a few nodes of the table, and keeps the board's marks in step.

    The table knows a condition by an id, from 1 up, which is taken back when the last link or fence that has it goes.
    """

    def __init__(self, first: WiringSet) -> None:
        self.table = first.table
        # The conditions by their ids, as `now` last gave them; or None if one has come or gone since.
        self.conditions: dict[int, EdgeCondition] | None = first.conditions
        self._ids = {condition: number for number, condition in first.conditions.items()}
        self._free = [number for number in range(1, max(first.conditions, default=0)) if number not in first.conditions]
        edges = (*first.links, *first.table.all_fences()) if first.conditions else ()
        self._uses = Counter(self._ids[_condition_of(edge)] for edge in edges if edge.needs)

    def now(self) -> WiringSet:
        if self.conditions is None:
            self.conditions = {number: condition for condition, number in self._ids.items()}
        return WiringSet(self.table, self.conditions)

    def link(self, board: Board, link: Link) -> None:
        table, index = self.table, 0
        if parallel := table.numbers_between(link.a, link.b):
            index = bisect_left(parallel, _terms(link), key=lambda number: _terms(table.link_numbered(number)))
            if index < len(parallel) and table.link_numbered(parallel[index]) == link:
                return
        self.table = table.with_link(board, link, self._claim(link), index)

    def unlink(self, board: Board, a: Pos, b: Pos) -> None:
        if numbers := self.table.numbers_between(a, b):
            old, self.table = self.table, self.table.without_links(board, a, b)
            for number in numbers:
                self._release(old.link_numbered(number))

    def set_fence(self, board: Board, a: Pos, b: Pos, fence: Fence | None) -> None:
        """Replace whatever stops the step from `a` to `b`."""
        heading = heading_from(a, b)
        old = self.table.fence_at(a, heading)
        self.table = self.table.with_fence(board, a, heading, fence, self._claim(fence) if fence else 0)
        if old:
            self._release(old)

    def _claim(self, edge: Link | Fence) -> int:
        """Count one more use of a condition, and return its id."""
        if not edge.needs:
            return 0
        condition = _condition_of(edge)
        if not (number := self._ids.get(condition)):
            number = self._free.pop() if self._free else len(self._ids) + 1
            self._ids[condition], self.conditions = number, None
        self._uses[number] += 1
        return number

    def _release(self, edge: Link | Fence) -> None:
        if not edge.needs:
            return
        condition = _condition_of(edge)
        self._uses[self._ids[condition]] -= 1
        if not self._uses[self._ids[condition]]:
            self._free.append(self._ids.pop(condition))
            self.conditions = None


def _condition_of(edge: Link | Fence) -> EdgeCondition:
    kind: Kind = "fence" if isinstance(edge, Fence) else "forced link" if edge.forced else "link"
    return kind, tuple(sorted(edge.needs.items()))


def _terms(link: Link) -> tuple[Any, ...]:
    """Return what puts the links that have the same ends in order."""
    return link.cost, link.forced, sorted(link.needs.items())
