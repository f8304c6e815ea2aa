"""What every search tree needs: tracing a node back to the root, and dropping the nodes that lead nowhere."""

import cython
from cython.cimports.libc.string import memcpy

if not cython.compiled:
    from ..interrupts import InterruptCheck, count_work
    from .memory import IntVector

# A view of any array of nodes that hold the number of their parent. `width` is a node's size and `parent` is where
# that number lies in it, both in ints. Node 0 is unused, and so is the root's parent.
SearchTree = cython.struct(nodes=cython.p_int, width=cython.longlong, parent=cython.int)

# Marks for `compact`.
WITHOUT_ANCESTORS = cython.declare(cython.int, 1)
WITH_ANCESTORS = cython.declare(cython.int, 2)

# A tree is compacted once it has this many nodes, and again whenever it has doubled.
FIRST_COMPACTION = cython.declare(cython.int, 1 << 21)


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def search_tree(nodes: cython.p_void, node_size: cython.size_t, first_parent: cython.p_int) -> SearchTree:
    """`first_parent` is the address of node 0's parent."""
    first = cython.cast(cython.p_int, nodes)
    return SearchTree(first, node_size // 4, first_parent - first)


@cython.cfunc
@cython.nogil
@cython.inline
def trace_back(tree: SearchTree, node: cython.int, lineage: IntVector) -> cython.int:
    """Write the numbers of the nodes from the root to this one."""
    lineage.size = 0
    while node:
        lineage.push(node)
        node = tree.nodes[node * tree.width + tree.parent]
    lineage.reverse()


@cython.cfunc
@cython.nogil
@cython.inline
def mark_lineage(
    tree: SearchTree, node: cython.int, marks: cython.p_int, interrupts: cython.pointer[InterruptCheck]
) -> cython.int:
    while node and marks[node] != WITH_ANCESTORS:
        count_work(interrupts, 1)
        marks[node] = WITH_ANCESTORS
        node = tree.nodes[node * tree.width + tree.parent]


@cython.cfunc
@cython.nogil
def compact(
    tree: SearchTree, count: cython.int, marks: cython.p_int, interrupts: cython.pointer[InterruptCheck]
) -> cython.int:
    """Keep the marked nodes, in order, and return the new count. Each mark becomes its node's new number."""
    kept: cython.int = 1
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
