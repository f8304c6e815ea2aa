"""The cheapest walks from each place when every gate is open. In a maze they serve every world."""

import cython

if not cython.compiled:
    from .memory import Arena, Ints, take, take_ints
    from .places import Places, Way

# A place of a tree, in depth-first order, so that those behind it come next, up to the branch `beyond`.
# It is `sealed` if no way leads to any of those but through it.
Branch = cython.struct(way=Way, cell=cython.int, beyond=cython.int, sealed=cython.bint)

# Trees take room for the square of the places.
MOST_PLACES_IN_TREES = cython.declare(cython.int, 512)


@cython.final
@cython.cclass
class Trees:
    arena: Arena
    places: Places
    # Per source, its tree, whose first branch is the source itself; or NULL.
    of_source: cython.pointer[cython.pointer[Branch]]
    # Per place, while a tree is made: its branch or -1, the size of its subtree, and where its next child goes.
    index: cython.p_int
    size: cython.p_int
    vacancy: cython.p_int
    # Likewise, the first and last branch from which a way leads to any place behind it.
    low: cython.p_int
    high: cython.p_int

    def __init__(self, places: Places) -> None:
        self.arena, self.places = Arena(), places
        self.of_source = cython.cast(
            cython.pointer[cython.pointer[Branch]], take(self.arena, places.count, cython.sizeof(cython.p_void))
        )
        self.index, self.size = take_ints(self.arena, places.count), take_ints(self.arena, places.count)
        self.low, self.high = take_ints(self.arena, places.count), take_ints(self.arena, places.count)
        self.vacancy = take_ints(self.arena, places.count)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def plant(self, order: Ints, best: cython.pointer[Way]) -> cython.int:
        """Keep the outcome of a search: the places as it settled them, and the last way into each."""
        source = order.items[0]
        for place in range(self.places.count):
            self.index[place], self.size[place], self.low[place], self.high[place] = -1, 1, order.size, 0
        for turn in range(order.size - 1, 0, -1):
            self.size[best[order.items[turn]].origin] += self.size[order.items[turn]]
        self.index[source], self.vacancy[source] = 0, 1
        for turn in range(1, order.size):
            place = order.items[turn]
            self.index[place] = self.vacancy[best[place].origin]
            self.vacancy[best[place].origin] += self.size[place]
            self.vacancy[place] = self.index[place] + 1
        tree = cython.cast(cython.pointer[Branch], take(self.arena, order.size, cython.sizeof(Branch)))
        tree[0].beyond = order.size
        for turn in range(order.size - 1, 0, -1):
            place = order.items[turn]
            branch = tree + self.index[place]
            branch.way, branch.cell = best[place], self.places.cell_of(place)
            branch.beyond = self.index[place] + self.size[place]
            branch.sealed = self.index[place] <= self.low[place] and self.high[place] < branch.beyond
            self.pass_up_entrances(place, best[place].origin)
        self.of_source[source] = tree

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def pass_up_entrances(self, place: cython.int, parent: cython.int) -> cython.void:
        low, high = min(self.low[parent], self.low[place]), max(self.high[parent], self.high[place])
        for way in range(self.places.look_in(place)):
            entrance = self.index[self.places.found[way].origin]
            if entrance >= 0:
                low, high = min(low, entrance), max(high, entrance)
        self.low[parent], self.high[parent] = low, high
