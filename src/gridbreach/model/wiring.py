"""Links and fences: what joins or parts cells, whatever their tiles are.

The board marks the cells that have one. A fence that nothing opens is only such a mark; the rest are kept here.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from gridbreach.core import MARKS, Board, WiringTable, straight_steps

from .caching import cached_property
from .names import NOTHING
from .pickles import pickled
from .position import Pos

_STEPS = straight_steps()
# The core counts keys in 64 bits.
MOST_KEYS = 2**62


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

    def __init__(self, links: Iterable[Link], fences: Iterable[Fence]) -> None:
        self.links = tuple(sorted(links, key=lambda link: (*_in_order(link), *link[2:4], sorted(link.needs.items()))))
        self.fences = {(fence.a, heading_from(fence.a, fence.b)): fence for fence in fences}

    @cached_property
    def most_needed(self) -> dict[str, int]:
        """Per name, the largest count that a link or a fence needs."""
        conditions = [*(link.needs for link in self.links), *(fence.needs for fence in self.fences.values())]
        return dict(sorted(pair for needs in conditions for pair in needs.items()))

    @cached_property
    def names(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.most_needed)}

    @cached_property
    def table(self) -> WiringTable:
        links = [(tuple(a), tuple(b), *rest, numbered(needs, self.names)) for a, b, *rest, needs in self.links]
        edges = sorted(self.fences, key=lambda edge: (edge[0].y, edge[0].x, edge[1]))
        fences = [(tuple(a), heading, numbered(self.fences[a, heading].needs, self.names)) for a, heading in edges]
        return WiringTable(links, fences)  # type: ignore[arg-type]

    def all_fences(self, board: Board) -> Iterator[Fence]:
        """Yield the fences of a board, in reading order."""
        for cell in board.fenced_cells():
            x, y = board.xy_of(cell)
            a, headings = Pos(x + board.left, y + board.top), board.fences_at(cell)
            for heading, (dx, dy) in enumerate(_STEPS):
                if headings >> heading & 1:
                    yield self.fences.get((a, heading)) or Fence(a, Pos(a.x + dx, a.y + dy))


NO_WIRING = WiringSet((), ())


class Wiring:
    """The same, to be edited. Each edit takes constant time, and keeps the board's marks in step."""

    def __init__(self, first: WiringSet) -> None:
        self._links: dict[Pos, set[Link]] = {}
        for link in first.links:
            self._links.setdefault(link.a, set()).add(link)
        self._arrivals = Counter(link.b for link in first.links)
        self._fences = dict(first.fences)

    def now(self) -> WiringSet:
        return WiringSet([link for links in self._links.values() for link in links], self._fences.values())

    def link(self, board: Board, link: Link) -> None:
        links = self._links.setdefault(link.a, set())
        self._arrivals[link.b] += link not in links
        links.add(link)
        self._mark_links(board, link.a, link.b)

    def unlink(self, board: Board, a: Pos, b: Pos) -> None:
        links = self._links.get(a, set())
        gone = {link for link in links if link.b == b}
        if gone:
            links -= gone
            self._arrivals[b] -= len(gone)
            self._mark_links(board, a, b)

    def _mark_links(self, board: Board, a: Pos, b: Pos) -> None:
        out = MARKS["link_out"] if self._links[a] else 0
        forced = MARKS["forced_out"] if any(link.forced for link in self._links[a]) else 0
        _mark(board, a, MARKS["link_out"] | MARKS["forced_out"], out | forced)
        _mark(board, b, MARKS["link_in"], MARKS["link_in"] if self._arrivals[b] else 0)
        if not out:
            del self._links[a]
        if not self._arrivals[b]:
            del self._arrivals[b]

    def fence(self, board: Board, fence: Fence) -> bool:
        """Put up a fence in place of any that is there, and tell whether more than the board has changed."""
        heading = heading_from(fence.a, fence.b)
        had_needs = self._fences.pop((fence.a, heading), None) is not None
        if fence.needs:
            self._fences[fence.a, heading] = fence
        _mark(board, fence.a, 1 << heading, 1 << heading)
        return had_needs or bool(fence.needs)

    def unfence(self, board: Board, a: Pos, b: Pos) -> bool:
        heading = heading_from(a, b)
        _mark(board, a, 1 << heading, 0)
        return self._fences.pop((a, heading), None) is not None


def _in_order(link: Link) -> tuple[int, ...]:
    return link.a.y, link.a.x, link.b.y, link.b.x


def _mark(board: Board, pos: Pos, mask: int, marks: int) -> None:
    # A board that is a window on a larger one may lack the cell.
    if cell := board.locate((pos.x - board.left, pos.y - board.top)):
        board.set_marks(cell, mask, marks)
