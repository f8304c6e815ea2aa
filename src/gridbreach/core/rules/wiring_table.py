"""The links, and the fences that have `needs`, as the searches look them up."""

from collections.abc import Sequence
from typing import Any

from cython import cclass, cfunc, compiled, exceptval, final, inline, no_gc, nogil
from cython import NULL, cast, int as cint, pointer, ulonglong

if not compiled:
    from ..domain.board import FORCED_OUT, LINK_IN, LINK_OUT, Board
    from .link_tree import LinkRule, LinkTree, has_place, leaf_of, tree_over, with_leaf, without_key
    from .places import cell_in, place_at


@cfunc
def mark_place(board: Board, place: ulonglong, mask: cint, marks: cint) -> cint:
    # A board that is a window on a larger one may lack the cell.
    cell = cell_in(board, place)
    if cell:
        board.set_marks(cell, mask, marks)


@final
@no_gc
@cclass
class WiringTable:
    """It never changes, so any thread may read it. An edit returns another, in O(log links) time.

    A link's *number* is its index in reading order. To list the links out of a place, start at `first_from`, and count
    up until `link_from` is NULL. `first_into` and `link_into` do the same, with a numbering of their own.
    """

    by_origin: LinkTree
    by_end: LinkTree
    # The forced links once more, by origin.
    forced: LinkTree
    # Each has its heading for an `end`.
    fences: LinkTree

    def __init__(self) -> None:
        self.by_origin = self.by_end = self.forced = self.fences = tree_over([])

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def first_from(self, place: ulonglong) -> cint:
        return self.by_origin.rank_of(place, 0)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def link_from(self, place: ulonglong, number: cint) -> pointer[LinkRule]:
        return self.by_origin.link_with_place(place, number)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def first_into(self, place: ulonglong) -> cint:
        return self.by_end.rank_of(place, 0)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def link_into(self, place: ulonglong, number: cint) -> pointer[LinkRule]:
        return self.by_end.link_with_place(place, number)

    @cfunc
    @nogil
    @exceptval(check=False)
    def condition_of_fence(self, place: ulonglong, heading: cint) -> cint:
        """Return the id of what opens a fence, or 0 if nothing does."""
        fence = self.fences.link_with_place(place, self.fences.rank_of(place, heading))
        return fence.condition if fence != NULL and cast(cint, fence.end) == heading else 0

    # The objects that were put in.

    def all_links(self) -> list[Any]:
        links: list[Any] = []
        self.by_origin.add_sources(links)
        return links

    def all_fences(self) -> list[Any]:
        fences: list[Any] = []
        self.fences.add_sources(fences)
        return fences

    def link_numbered(self, number: cint) -> Any:
        return self.by_origin.source_at(number)

    def numbers_between(self, a: Any, b: Any) -> Sequence[int]:
        origin, end = place_at(a), place_at(b)
        first, after = self.by_origin.rank_of(origin, end), self.by_origin.rank_of(origin, end + 1)
        return range(first, after) if first < after else ()

    def fence_at(self, a: Any, heading: cint) -> Any:
        if not self.condition_of_fence(place_at(a), heading):
            return None
        return self.fences.source_at(self.fences.rank_of(place_at(a), heading))

    # Edits, which keep a board's marks in step.

    @cfunc
    def copied(self) -> WiringTable:  # noqa: F821
        table: WiringTable = WiringTable.__new__(WiringTable)
        table.by_origin, table.by_end = self.by_origin, self.by_end
        table.forced, table.fences = self.forced, self.fences
        return table

    def with_link(self, board: Board, link: Any, condition: cint, index: cint) -> WiringTable:  # noqa: F821
        """Add (a, b, cost, forced, needs), at an index among the links that have the same ends."""
        a, b, cost, is_forced, _ = link
        origin, end, table = place_at(a), place_at(b), self.copied()
        rule: LinkRule = LinkRule(origin, end, cost, is_forced, condition)
        leaf = leaf_of(origin, end, rule, link)
        table.by_origin = with_leaf(self.by_origin, leaf, index)
        table.by_end = with_leaf(self.by_end, leaf_of(end, origin, rule, link), index)
        if rule.is_forced:
            table.forced = with_leaf(self.forced, leaf, 0)
        mark_place(board, origin, 0, LINK_OUT | FORCED_OUT * rule.is_forced)
        mark_place(board, end, 0, LINK_IN)
        return table

    def without_links(self, board: Board, a: Any, b: Any) -> WiringTable:  # noqa: F821
        origin, end, table = place_at(a), place_at(b), self.copied()
        table.by_origin, table.by_end = without_key(self.by_origin, origin, end), without_key(self.by_end, end, origin)
        table.forced = without_key(self.forced, origin, end)
        out: cint = LINK_OUT * has_place(table.by_origin, origin) | FORCED_OUT * has_place(table.forced, origin)
        mark_place(board, origin, LINK_OUT | FORCED_OUT, out)
        mark_place(board, end, LINK_IN, LINK_IN * has_place(table.by_end, end))
        return table

    def with_fence(self, board: Board, a: Any, heading: cint, fence: Any, condition: cint) -> WiringTable:  # noqa: F821
        """Replace whatever fence is there by this one, or by None. One with no condition is only a mark."""
        place = place_at(a)
        fences = without_key(self.fences, place, heading)
        if condition:
            leaf = leaf_of(place, heading, LinkRule(place, heading, 0, False, condition), fence)
            fences = with_leaf(fences, leaf, 0)
        table = self if fences is self.fences else self.copied()
        table.fences = fences
        mark_place(board, place, 1 << heading, (fence is not None) << heading)
        return table
