"""Connected components: union-find for undirected graphs, and Tarjan's algorithm for directed ones."""

from cython import cfunc, compiled, exceptval, inline, nogil
from cython import int as cint, p_int, pointer, void

if not compiled:
    from ..interrupts import InterruptCheck, count_work
    from .memory import Arena, IntVector, take_ints


@cfunc
@nogil
@inline
@exceptval(check=False)
def root_of(parents: p_int, label: cint) -> cint:
    while parents[label] != label:
        parents[label] = parents[parents[label]]
        label = parents[label]
    return label


@cfunc
@nogil
@inline
@exceptval(check=False)
def unite(parents: p_int, one: cint, other: cint) -> void:
    """The lower root stays, so a label's parent is never above it."""
    one, other = root_of(parents, one), root_of(parents, other)
    parents[max(one, other)] = min(one, other)


@cfunc
def strong_components(count: cint, edges: IntVector, components: p_int, interrupts: pointer[InterruptCheck]) -> cint:
    """Number, from 1, the strongly connected component of each node from 1 below `count`. Return the next number.

    `edges` holds pairs of (from, to), and `components` must be zeros.
    """
    arena: Arena = Arena()
    open_nodes: IntVector = IntVector()
    descent: IntVector = IntVector()
    found: cint = 1
    with nogil:
        # Each node's edges are a linked list, which the search uses up.
        first, following = take_ints(arena, count), take_ints(arena, edges.size // 2 + 1)
        for edge in range(edges.size // 2):
            count_work(interrupts, 1)
            following[edge + 1], first[edges.items[2 * edge]] = first[edges.items[2 * edge]], edge + 1
        # A node's place among the open nodes, from 1, and the least place that it leads back to.
        places, lows = take_ints(arena, count), take_ints(arena, count)
        for root in range(1, count):
            if not places[root]:
                descent.push(root)
            while descent.size:
                count_work(interrupts, 1)
                node = descent.items[descent.size - 1]
                if not places[node]:
                    open_nodes.push(node)
                    places[node] = lows[node] = open_nodes.size
                if not first[node]:
                    descent.size -= 1
                    while lows[node] == places[node] and open_nodes.size >= places[node]:
                        components[open_nodes.pop()] = found
                    found += lows[node] == places[node]
                    continue
                other = edges.items[2 * first[node] - 1]
                if not places[other]:
                    descent.push(other)
                    continue
                if not components[other]:
                    lows[node] = min(lows[node], lows[other])
                first[node] = following[first[node]]
    return found
