"""What every search tree needs: tracing a node back to the root, and dropping the nodes that lead nowhere."""

from cython import cfunc, compiled, exceptval, inline, nogil
from cython import cast, const_int, declare, int as cint, longlong, p_int, p_void, pointer, size_t, struct
from cython.cimports.libc.string import memcpy

if not compiled:
    from ..interrupts import InterruptCheck, count_work
    from .memory import IntVector

# A view of any array of nodes that hold the number of their parent. `width` is a node's size and `parent` is where
# that number lies in it, both in ints. Node 0 is unused, and so is the root's parent.
SearchTree = struct(nodes=p_int, width=longlong, parent=cint)

# Marks for `compact`.
WITHOUT_ANCESTORS = declare(const_int, 1)
WITH_ANCESTORS = declare(const_int, 2)

# A tree is compacted once it has this many nodes, and again whenever it has doubled.
FIRST_COMPACTION = declare(const_int, 1 << 21)


@cfunc
@nogil
@inline
@exceptval(check=False)
def search_tree(nodes: p_void, node_size: size_t, first_parent: p_int) -> SearchTree:
    """`first_parent` is the address of node 0's parent."""
    first = cast(p_int, nodes)
    return SearchTree(first, node_size // 4, first_parent - first)


@cfunc
@nogil
@inline
def trace_back(tree: SearchTree, node: cint, lineage: IntVector) -> cint:
    """Write the numbers of the nodes from the root to this one."""
    lineage.size = 0
    while node:
        lineage.push(node)
        node = tree.nodes[node * tree.width + tree.parent]
    lineage.reverse()


@cfunc
@nogil
@inline
def mark_lineage(tree: SearchTree, node: cint, marks: p_int, interrupts: pointer[InterruptCheck]) -> cint:
    while node and marks[node] != WITH_ANCESTORS:
        count_work(interrupts, 1)
        marks[node] = WITH_ANCESTORS
        node = tree.nodes[node * tree.width + tree.parent]


@cfunc
@nogil
def compact(tree: SearchTree, count: cint, marks: p_int, interrupts: pointer[InterruptCheck]) -> cint:
    """Keep the marked nodes, in order, and return the new count. Each mark becomes its node's new number."""
    kept: cint = 1
    for node in range(1, count):
        count_work(interrupts, 1)
        if marks[node]:
            if kept < node:
                memcpy(tree.nodes + kept * tree.width, tree.nodes + node * tree.width, 4 * tree.width)
            marks[node] = kept
            kept += 1
    for node in range(1, kept):
        count_work(interrupts, 1)
        parent = tree.nodes + node * tree.width + tree.parent
        parent[0] = marks[parent[0]]
    return kept
