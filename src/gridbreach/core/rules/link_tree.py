"""A sorted list of links that never changes: an edit returns another, which shares all but a few nodes with it.

It is a persistent B-tree. So any thread may read one without the GIL, and keeping an old one costs nothing. Its shape
depends on the order of the edits, but nothing that it answers does.
"""

from typing import Any

from cython import cclass, cfunc, compiled, exceptval, final, inline, no_gc, nogil
from cython import NULL, address, bint, cast, const_int, declare, double, int as cint, p_void, pointer, sizeof, struct
from cython import ulonglong
from cython.cimports.libc.math import floor
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.memory import IntVector, resized
    from ..containers.state_registry import pair
    from ..domain.board import Board
    from ..domain.geometry import MapBox
    from .places import box_at, cell_in, cost_between

# The ends are places on the whole map, as `place_of` gives them, so that a link means the same on any window.
# `condition` is the id of what it needs, or 0.
LinkRule = struct(origin=ulonglong, end=ulonglong, cost=double, is_forced=bint, condition=cint)

# A node's child, its first key, and how many links the children before it hold.
TreeBranch = struct(tree=p_void, place=ulonglong, other=ulonglong, before=cint)
MOST_BRANCHES = declare(const_int, 16)


@final
@no_gc
@cclass
class LinkTree:
    """The links are in order of a key, (`place`, `other`), and a link's *rank* is its index in that order."""

    # A tree of height 0 is one link, with the object that it was made from.
    height: cint
    link: LinkRule
    source: Any
    # Any other owns its children through the list, and reads them through the array.
    children: list[Any]
    branches: pointer[TreeBranch]
    width: cint

    # Of all the links below: the first key, their number, the box round their `place`s, and their costs.
    place: ulonglong
    other: ulonglong
    count: cint
    box: MapBox
    cheapest: double
    dearest: double
    is_whole: bint

    def __dealloc__(self) -> None:
        free(self.branches)

    @cfunc
    @nogil
    @exceptval(check=False)
    def rank_of(self, place: ulonglong, other: ulonglong) -> cint:
        """Return how many links have a lower key."""
        branch, end = self.branches, self.branches + self.width
        while branch < end and (branch.place < place or (branch.place == place and branch.other < other)):
            branch += 1
        if branch == self.branches or self.height == 1:
            return branch - self.branches
        branch -= 1
        return branch.before + cast(LinkTree, branch.tree).rank_of(place, other)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def branch_with(self, rank: cint) -> cint:
        index: cint = 0
        for later in range(1, self.width):
            index += self.branches[later].before <= rank
        return index

    @cfunc
    @nogil
    @exceptval(check=False)
    def branch_at(self, rank: cint) -> pointer[TreeBranch]:
        """Return the branch to the leaf of a rank."""
        if self.height == 1:
            return self.branches + rank
        branch = self.branches + self.branch_with(rank)
        return cast(LinkTree, branch.tree).branch_at(rank - branch.before)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def link_at(self, rank: cint) -> pointer[LinkRule]:
        return address(cast(LinkTree, self.branch_at(rank).tree).link)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def link_with_place(self, place: ulonglong, rank: cint) -> pointer[LinkRule]:
        """Return the link of a rank, or NULL unless there is one and it has this place."""
        branch = self.branch_at(rank) if rank < self.count else NULL
        return address(cast(LinkTree, branch.tree).link) if branch != NULL and branch.place == place else NULL

    @cfunc
    @nogil
    @exceptval(check=False)
    def nearest(self, to: pointer[MapBox], straight: double, diagonal: double, with_cost: bint, most: double) -> double:
        """Return the least cost on open ground between a box and some link's `place`, or `most` if that is less.

        `with_cost` adds the link's own. It is branch and bound, outwards from the box's row.
        """
        least_cost = self.cheapest if with_cost else 0
        if not self.count or cost_between(self.box, to, straight, diagonal) + least_cost >= most:
            return most
        if self.height == 1:
            for index in range(self.width):
                walk = cost_between(box_at(self.branches[index].place), to, straight, diagonal)
                if walk + least_cost < most:
                    most = min(most, walk + cast(LinkTree, self.branches[index].tree).cheapest if with_cost else walk)
            return most
        middle: cint = 0
        while middle + 1 < self.width and self.branches[middle + 1].place <= pair(to.top, to.left):
            middle += 1
        for turn in range(self.width):
            index = middle + turn if middle + turn < self.width else self.width - 1 - turn
            most = cast(LinkTree, self.branches[index].tree).nearest(to, straight, diagonal, with_cost, most)
        return most

    @cfunc
    @nogil
    @exceptval(-1)
    def add_cells(self, board: Board, cells: IntVector) -> cint:
        """List the two cells of each link's key, in order."""
        for index in range(self.width):
            if self.height > 1:
                cast(LinkTree, self.branches[index].tree).add_cells(board, cells)
            else:
                cells.push(cell_in(board, self.branches[index].place))
                cells.push(cell_in(board, self.branches[index].other))

    @cfunc
    def source_at(self, rank: cint) -> Any:
        return cast(LinkTree, self.branch_at(rank).tree).source

    @cfunc
    def add_sources(self, sources: list[Any]) -> cint:
        if self.height == 0:
            sources.append(self.source)
        for index in range(self.width):
            cast(LinkTree, self.branches[index].tree).add_sources(sources)


@cfunc
def leaf_of(place: ulonglong, other: ulonglong, link: LinkRule, source: Any) -> LinkTree:
    leaf: LinkTree = LinkTree.__new__(LinkTree)
    leaf.place, leaf.other, leaf.link, leaf.source, leaf.count = place, other, link, source, 1
    leaf.box = box_at(place)
    leaf.cheapest, leaf.dearest, leaf.is_whole = link.cost, link.cost, link.cost == floor(link.cost)
    return leaf


@cfunc
def tree_over(children: list[LinkTree]) -> LinkTree:
    tree: LinkTree = LinkTree.__new__(LinkTree)
    tree.branches = cast(pointer[TreeBranch], resized(NULL, len(children), sizeof(TreeBranch)))
    tree.children, tree.height, tree.is_whole = children, 1, True
    child: LinkTree
    for child in children:
        if not tree.width:
            tree.place, tree.other, tree.height = child.place, child.other, child.height + 1
            tree.box, tree.cheapest = child.box, child.cheapest
        tree.branches[tree.width] = TreeBranch(cast(p_void, child), child.place, child.other, tree.count)
        tree.width, tree.count = tree.width + 1, tree.count + child.count
        tree.box.left, tree.box.right = min(tree.box.left, child.box.left), max(tree.box.right, child.box.right)
        tree.box.bottom = child.box.bottom
        tree.cheapest, tree.dearest = min(tree.cheapest, child.cheapest), max(tree.dearest, child.dearest)
        tree.is_whole &= child.is_whole
    return tree


@cfunc
def tree_after_edit(tree: LinkTree, rank: cint, leaf: LinkTree | None) -> LinkTree:
    """Return the tree with a leaf put in at a rank; or with the link of that rank taken out, if it is None."""
    nodes = nodes_after_edit(tree, rank, leaf)
    tree = nodes[0] if len(nodes) == 1 else tree_over(nodes)
    while tree.width == 1 and tree.height > 1:
        tree = tree.children[0]
    return tree


@cfunc
def nodes_after_edit(node: LinkTree, rank: cint, leaf: LinkTree | None) -> list[LinkTree]:
    """Return what replaces a node: none, one or two. Only splits add height, so nodes need never be merged."""
    children = node.children[:]
    if node.height > 1:
        index = node.branch_with(rank)
        children[index : index + 1] = nodes_after_edit(children[index], rank - node.branches[index].before, leaf)
    elif leaf is None:
        del children[rank]
    else:
        children.insert(rank, leaf)
    if len(children) > MOST_BRANCHES:
        return [tree_over(children[: MOST_BRANCHES // 2]), tree_over(children[MOST_BRANCHES // 2 :])]
    return [tree_over(children)] if children else []


@cfunc
def with_leaf(tree: LinkTree, leaf: LinkTree, index: cint) -> LinkTree:
    """Return the tree with a leaf at an index among those that have its key."""
    return tree_after_edit(tree, tree.rank_of(leaf.place, leaf.other) + index, leaf)


@cfunc
def without_key(tree: LinkTree, place: ulonglong, other: ulonglong) -> LinkTree:
    rank = tree.rank_of(place, other)
    for _ in range(tree.rank_of(place, other + 1) - rank):
        tree = tree_after_edit(tree, rank, None)
    return tree


@cfunc
@inline
def has_place(tree: LinkTree, place: ulonglong) -> bint:
    return tree.rank_of(place, 0) < tree.rank_of(place + 1, 0)
