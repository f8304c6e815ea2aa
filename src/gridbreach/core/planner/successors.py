"""The planner's successors: from one POI, the cheapest walk to each POI where something happens."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, declare, int as cint, longlong, p_int, p_void, pointer, sizeof, struct, void

if not compiled:
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.memory import Arena, IntVector, take, take_ints
    from ..domain.engines import SHORTEST_PATH_TREES
    from ..interrupts import count_work
    from ..task.packed_world import PackedWorld
    from .poi_graph import Edge, PoiGraph

# A POI of a tree, in depth-first order, so that those behind it come next, up to the branch `beyond`.
# It is `sealed` if no edge leads to any of those but through it.
Branch = struct(edge=Edge, cell=cint, beyond=cint, sealed=bint)

# The trees take room for the square of the number of POIs.
MOST_POIS_IN_TREES = declare(cint, 512)


@final
@cclass
class ShortestPathTrees:
    """The cheapest walks from each POI when every barrier is open. In a maze they serve every world."""

    arena: Arena
    graph: PoiGraph
    # Per source, its tree, whose first branch is the source itself; or NULL.
    of_source: pointer[pointer[Branch]]
    # Per POI, while a tree is made: its branch or -1, the size of its subtree, and where its next child goes.
    index: p_int
    size: p_int
    vacancy: p_int
    # Likewise, the first and last branch from which an edge leads to any POI behind it.
    low: p_int
    high: p_int

    def __init__(self, graph: PoiGraph) -> None:
        self.arena, self.graph = Arena(), graph
        self.of_source = cast(pointer[pointer[Branch]], take(self.arena, graph.count, sizeof(p_void)))
        self.index, self.size = take_ints(self.arena, graph.count), take_ints(self.arena, graph.count)
        self.low, self.high = take_ints(self.arena, graph.count), take_ints(self.arena, graph.count)
        self.vacancy = take_ints(self.arena, graph.count)

    @cfunc
    @nogil
    @exceptval(-1)
    def store(self, order: IntVector, best: pointer[Edge]) -> cint:
        """Keep the outcome of a search: the POIs as it settled them, and the last edge into each."""
        source = order.items[0]
        for poi in range(self.graph.count):
            self.index[poi], self.size[poi], self.low[poi], self.high[poi] = -1, 1, order.size, 0
        for turn in range(order.size - 1, 0, -1):
            self.size[best[order.items[turn]].origin] += self.size[order.items[turn]]
        self.index[source], self.vacancy[source] = 0, 1
        for turn in range(1, order.size):
            poi = order.items[turn]
            self.index[poi] = self.vacancy[best[poi].origin]
            self.vacancy[best[poi].origin] += self.size[poi]
            self.vacancy[poi] = self.index[poi] + 1
        tree = cast(pointer[Branch], take(self.arena, order.size, sizeof(Branch)))
        tree[0].beyond = order.size
        for turn in range(order.size - 1, 0, -1):
            poi = order.items[turn]
            branch = tree + self.index[poi]
            branch.edge, branch.cell = best[poi], self.graph.cell_of(poi)
            branch.beyond = self.index[poi] + self.size[poi]
            branch.sealed = self.index[poi] <= self.low[poi] and self.high[poi] < branch.beyond
            self.pass_up_entrances(poi, best[poi].origin)
        self.of_source[source] = tree

    @cfunc
    @nogil
    @exceptval(check=False)
    def pass_up_entrances(self, poi: cint, parent: cint) -> void:
        low, high = min(self.low[parent], self.low[poi]), max(self.high[parent], self.high[poi])
        for edge in range(self.graph.in_edges(poi)):
            entrance = self.index[self.graph.found[edge].origin]
            if entrance >= 0:
                low, high = min(low, entrance), max(high, entrance)
        self.low[parent], self.high[parent] = low, high


# A source gets a tree once it has been searched from so often.
TREE_AFTER = declare(cint, 3)


@final
@cclass
class SuccessorGenerator:
    """Dijkstra's over the graph, in one world. It walks through whatever is already open or taken."""

    arena: Arena
    graph: PoiGraph
    world: PackedWorld
    stops_at_ledges: bint
    heap: BinaryHeap
    # Per POI met in this `generation`: the last edge into it, with the cost of the whole walk.
    best: pointer[Edge]
    generations: p_int
    generation: cint
    # The ends that were found, of which `end(index)` describes each.
    ends: IntVector
    finishing: bint
    work: longlong
    trees: ShortestPathTrees
    searches: p_int
    settled: IntVector

    def __init__(self, graph: PoiGraph, world: PackedWorld, stops_at_ledges: bint) -> None:
        self.arena, self.graph, self.world, self.stops_at_ledges = Arena(), graph, world, stops_at_ledges
        self.heap, self.ends = BinaryHeap(), IntVector()
        count: cint = 8 if graph.every_cell else graph.count
        self.best, self.generations = (
            cast(pointer[Edge], take(self.arena, count, sizeof(Edge))),
            take_ints(self.arena, count),
        )
        self.ends.reserve(count)
        self.searches, self.settled = take_ints(self.arena, count), IntVector()
        if not stops_at_ledges and not graph.every_cell and count <= MOST_POIS_IN_TREES:
            self.trees = ShortestPathTrees(graph) if SHORTEST_PATH_TREES.accepts(graph.task.features) else None

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def end(self, index: cint) -> pointer[Edge]:
        return self.best + self.ends.items[index]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def can_take(self, edge: pointer[Edge]) -> bint:
        if edge.heading >= 4 and not self.world.allows_diagonal(edge.via, edge.heading):
            return False
        return self.world.can_enter(self.graph.cell_of(edge.other))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_end(self, cell: cint) -> bint:
        if self.world.changes_bits(cell) or self.world.is_intact(cell):
            return True
        if self.stops_at_ledges and self.graph.regions.is_one_way(cell):
            return True
        return self.finishing and self.graph.task.is_goal[cell]

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def walk_from(self, source: cint) -> cint:
        if not self.graph.every_cell:
            if self.trees is not None and self.searches[source] <= TREE_AFTER:
                self.searches[source] += 1
                if self.searches[source] > TREE_AFTER:
                    self.search(source, True)
                    self.trees.store(self.settled, self.best)
            if self.searches[source] <= TREE_AFTER or not self.follow_tree(source):
                self.search(source, False)
            return 0
        self.ends.size = 0
        for index in range(self.graph.out_edges(source)):
            if self.can_take(self.graph.found + index):
                self.best[index] = self.graph.found[index]
                self.ends.push(index)

    @cfunc
    @nogil
    @exceptval(-1)
    def follow_tree(self, source: cint) -> bint:
        """Find the ends with no search. That fails where there may be a way round whatever stops the walk."""
        tree = self.trees.of_source[source]
        self.finishing, self.ends.size = self.world.has_made_all_stops(), 0
        index: cint = 1
        while index < tree[0].beyond:
            branch = tree + index
            self.work += 1
            if branch.edge.heading >= 4 and not self.world.allows_diagonal(branch.edge.via, branch.edge.heading):
                return False
            if not self.world.can_enter(branch.cell):
                if not branch.sealed:
                    return False
            elif not self.is_end(branch.cell):
                index += 1
                continue
            elif branch.sealed or not (self.world.task.is_barrier(branch.cell) or self.world.task.is_goal[branch.cell]):
                # Taking an item or making a stop never hurts, so a way round one would gain nothing.
                self.best[branch.edge.other] = branch.edge
                self.ends.push(branch.edge.other)
            else:
                return False
            index = branch.beyond
        return True

    @cfunc
    @nogil
    @exceptval(-1)
    def search(self, source: cint, all_open: bint) -> cint:
        self.ends.size = self.settled.size = 0
        self.generation = self.generation % (1 << 30) + 1
        self.finishing = self.world.has_made_all_stops()
        self.generations[source], self.best[source].cost = self.generation, 0
        self.heap.push(0, 0, source)
        while self.heap.size:
            key = self.heap.entries[0].key
            poi = self.heap.pop()
            so_far = self.best[poi].cost
            if key != key_of(so_far, True):
                continue
            self.settled.push(poi)
            count = self.graph.out_edges(poi)
            self.work += count
            count_work(address(self.graph.task.all_open.interrupts), count)
            for index in range(count):
                edge = self.graph.found + index
                cost, other = so_far + edge.cost, edge.other
                is_new: bint = self.generations[other] != self.generation
                if (is_new or cost < self.best[other].cost) and (all_open or self.can_take(edge)):
                    self.generations[other], self.best[other] = self.generation, edge[0]
                    self.best[other].cost = cost
                    if all_open or not self.is_end(self.graph.cell_of(other)):
                        self.heap.push(key_of(cost, True), 0, other)
                    elif is_new:
                        self.ends.push(other)

    @cfunc
    def add_walk(self, source: cint, end: cint, path: IntVector) -> cint:
        """Add the cells of the cheapest walk to an end to a path that stands at the source."""
        if self.graph.every_cell:
            return path.push(end)
        self.search(source, False)
        stages: IntVector = IntVector()
        while end != source:
            stages.push(end)
            end = self.best[end].origin
        while stages.size:
            self.graph.walk(self.best + stages.pop(), path)
