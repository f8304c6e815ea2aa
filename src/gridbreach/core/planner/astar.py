"""The planner's one best-first loop, over (point of interest, world), with three objectives."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, declare, double, int as cint, p_double, p_ulonglong, pointer, sizeof
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ..anytime.turns import PAUSED
    from ..containers.binary_heap import BinaryHeap, key_of
    from ..containers.memory import IntVector, take_words
    from ..containers.search_tree import search_tree, trace_back
    from ..containers.state_registry import MemoryBudget
    from ..domain.cell_codes import is_wall
    from ..domain.engines import SUBSET_DOMINANCE
    from ..domain.moves import COST_TOLERANCE, ENDLESS
    from ..interrupts import count_work
    from ..reachability.region_graph import BARRIER
    from ..reachability.solvability import Solvability
    from ..rules.path import RawPath, tell
    from ..rules.transitions import Rulebook, restarted
    from ..task.packed_world import PackedWorld
    from ..task.task import Task, has_bit
    from .held_karp_bound import HeldKarpBound
    from .pattern_database import PatternDatabase
    from .poi_graph import Edge, PoiGraph
    from .search_nodes import Node, SearchNodes
    from .successors import SuccessorGenerator

# A* to the cheapest win, with the fewest breaks among those.
CHEAPEST_WIN = declare(cint, 0)
# A dive to any win, through the states that `solvability` already knows to be won.
ANY_WIN = declare(cint, 1)
# Dijkstra's to the cheapest node that `solvability` finds lost.
CHEAPEST_LOSS = declare(cint, 2)

FORGET_ALL = declare(double, -1)


@final
@cclass
class Planner:
    """One run of the search. Set any of the optional parts, then call `run`, and again if it has paused."""

    task: Task
    graph: PoiGraph
    memory: MemoryBudget
    world: PackedWorld
    successors: SuccessorGenerator
    nodes: SearchNodes
    heap: BinaryHeap
    objective: cint

    database: PatternDatabase
    held_karp: HeldKarpBound
    solvability: Solvability
    max_cost: double
    # A hole is recorded only if a route that costs at most this could make use of it again.
    horizon: double
    # Per world, as a double in two ints, the part of the Held-Karp bound that does not depend on the POI.
    rests: IntVector
    # In a dive, per node, how often the world changed on the way to it.
    depths: IntVector
    # And the doors that some known win opens.
    likely_doors: p_ulonglong

    def __init__(self, graph: PoiGraph, objective: cint, size: double) -> None:
        self.task, self.graph, self.objective, self.memory = graph.task, graph, objective, MemoryBudget(size)
        self.world = PackedWorld(self.task, self.memory)
        self.successors = SuccessorGenerator(graph, self.world, objective != CHEAPEST_WIN)
        self.nodes, self.heap, self.rests = SearchNodes(self.world, self.memory), BinaryHeap(), IntVector()
        self.max_cost = self.horizon = INFINITY
        self.depths = IntVector()
        self.depths.push(0)
        self.likely_doors = take_words(self.world.arena, self.task.words)

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, expansion_limit: double) -> cint:
        """Return the node that meets the objective, 0 if there is none, or PAUSED after so much work in all."""
        node = declare(Node)
        if not self.nodes.worlds.count:
            if self.objective == ANY_WIN:
                self.solvability.mark_used_in_wins(self.likely_doors)
            self.world.begin()
            node.cost, node.poi, node.parent = 0, self.graph.poi_of(self.task.start), 0
            node.recent_breaks = node.eventful = node.risky = 0
            self.offer(address(node), self.nodes.worlds.add(self.world.packed))
        may_prune_subsets: bint = SUBSET_DOMINANCE.accepts(self.task.features)
        may_prune_subsets &= self.nodes.delayed_break_penalty < INFINITY and (
            self.objective == CHEAPEST_WIN or (self.task.endless and self.task.all_open.headings == 4)
        )
        while self.heap.size:
            if self.successors.work > expansion_limit:
                return PAUSED
            count_work(address(self.memory.interrupts), 16)
            index = self.heap.pop()
            node = self.nodes.nodes[index]
            if node.is_dominated or (
                may_prune_subsets and node.holes and self.nodes.is_subset_dominated(address(node))
            ):
                continue
            self.nodes.load(address(node))
            cell = self.graph.cell_of(node.poi)
            if self.world.has_made_all_stops() and (self.task.is_goal[cell] or not self.task.goals.cells.size):
                if self.objective != CHEAPEST_LOSS:
                    return index
            elif self.objective == CHEAPEST_LOSS and node.risky and not self.solvability.wins(self.share_world(cell)):
                return index
            elif (
                self.objective != ANY_WIN
                or not node.eventful
                or self.solvability.is_known_to_win(self.share_world(cell))
            ):
                self.expand(index, address(node))
        return 0

    @cfunc
    def adopt(self, database: PatternDatabase) -> cint:
        """Go on with a larger pattern database. What the old one ruled out stays ruled out."""
        waiting: BinaryHeap = self.heap
        self.database, self.heap = database, BinaryHeap()
        with nogil:
            while waiting.size:
                count_work(address(self.memory.interrupts), 8)
                index = waiting.pop()
                node = self.nodes.nodes + index
                self.nodes.load(node)
                total = self.estimate(node)
                if total >= 0:
                    self.heap.push(key_of(total, self.task.all_open.whole), node.broken, index)

    @cfunc
    @nogil
    @exceptval(-1)
    def share_world(self, cell: cint) -> cint:
        """Give `solvability` a copy of the current world, and return a cell's node in the region graph."""
        self.solvability.world.load(self.world.packed, 0, 0)
        holes = self.world.holes
        while holes:
            hole = self.world.first_hole(holes)
            if self.solvability.regions.roles.items[self.solvability.regions.node_at[hole]] == BARRIER:
                self.solvability.world.enter(hole)
            holes = self.world.other_holes(holes)
        return self.solvability.regions.node_at[cell]

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def expand(self, index: cint, parent: pointer[Node]) -> cint:
        before = self.successors.work
        self.successors.walk_from(parent.poi)
        for end in range(self.successors.ends.size):
            self.nodes.load(parent)
            self.follow(index, parent, self.successors.end(end))
            count_work(address(self.memory.interrupts), 64 if self.held_karp is not None else 4)
        self.successors.work += 8 * self.successors.ends.size
        count_work(address(self.memory.interrupts), 1 + (self.successors.work - before) * self.task.words)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def follow(self, index: cint, parent: pointer[Node], edge: pointer[Edge]) -> cint:
        cell = self.graph.cell_of(edge.other)
        code = self.task.board.codes[cell]
        changes_bits, breaking = self.world.changes_bits(cell), self.world.is_intact(cell)
        node = declare(Node)
        node.cost, node.poi, node.parent = parent.cost + edge.cost, edge.other, index
        node.eventful = changes_bits or breaking or self.graph.regions.is_one_way(cell)
        node.risky = self.world.spends(cell) or self.graph.regions.is_one_way(cell)
        node.recent_breaks = 0
        if (
            self.database is not None
            and self.database.break_levels > 1
            and self.task.all_open.headings == 4
            and not changes_bits
        ):
            node.recent_breaks = parent.recent_breaks + is_wall(code)
            if node.recent_breaks >= self.database.break_levels:
                return 0
        self.world.update_bits(cell)
        if breaking:
            node.cost += self.task.all_open.break_price(cell)
            self.world.broken += 1
            if self.may_reuse_hole(edge.other, node.cost):
                self.world.record_hole(cell)
        self.offer(address(node), self.nodes.worlds.add(self.world.packed) if changes_bits else parent.packed)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def offer(self, node: pointer[Node], packed: cint) -> cint:
        """Queue a node that leaves the current world, unless it is too dear or dominated."""
        node.packed, node.holes, node.broken = packed, self.world.holes, self.world.broken
        if self.nodes.has_dominator(node, node.holes, 0, 0):
            return 0
        total = self.estimate(node)
        if total < 0:
            return 0
        index = self.nodes.add(node)
        if self.objective == ANY_WIN:
            # The node with the most events behind it first, and then the cheapest.
            # A door that no known win opens waits until all else in the world before it has been tried.
            self.depths.push(self.depths.items[node.parent] + self.is_in_new_world(node))
            operator = self.task.operators + self.task.operator_at[self.graph.cell_of(node.poi)]
            is_unlikely: bint = node.risky and operator.is_door and not has_bit(self.likely_doors, operator.bit)
            rank: cint = ENDLESS - 2 * self.depths.items[index] + 3 * is_unlikely
            self.heap.push(rank, key_of(node.cost, True) >> 32, index)
        else:
            self.heap.push(key_of(total, self.task.all_open.whole), node.broken, index)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_in_new_world(self, node: pointer[Node]) -> bint:
        parent = self.nodes.nodes + node.parent
        return node.parent != 0 and (node.packed != parent.packed or node.holes != parent.holes)

    @cfunc
    @nogil
    @inline
    @exceptval(-2)
    def estimate(self, node: pointer[Node]) -> double:
        """Return a lower bound on the whole cost of a node of the current world, or -1 if that is too much."""
        left = self.cost_left(node) if self.objective == CHEAPEST_WIN else 0
        is_hopeless: bint = left == INFINITY or node.cost + left > self.max_cost * (1 + self.nodes.tolerance)
        return -1 if is_hopeless else node.cost + left

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def cost_left(self, node: pointer[Node]) -> double:
        if self.database is None:
            left = self.task.goals.heuristic(self.graph.cell_of(node.poi))
        else:
            left = self.database.costs[
                self.database.entry(self.database.abstract(self.world.packed), node.recent_breaks, node.poi)
            ]
        if self.held_karp is None:
            return left
        self.held_karp.list_left(self.world.packed)
        while self.rests.size < 2 * node.packed + 2:
            self.memory.spend(4)
            self.rests.push(0)
        rest = cast(p_double, self.rests.items) + node.packed
        if rest[0] == 0:
            rest[0] = self.held_karp.rest(False)
            self.successors.work += self.held_karp.left_count**2 // 4
        return max(left, self.held_karp.bound(node.poi, rest[0]))

    @cfunc
    @nogil
    @exceptval(check=False)
    def may_reuse_hole(self, poi: cint, cost: double) -> bint:
        """Tell whether a route that costs at most `horizon` could pass a hole, made just now at `cost`, again.

        A best route comes back to a cell only after an event: taking an item, opening a door or making a stop.
        So it is enough to bound the cost of going to each event that is left, and back.
        """
        if self.horizon == FORGET_ALL:
            return False
        if self.objective != CHEAPEST_WIN or self.task.event_cells.size > 64:
            return True
        hole = self.graph.cell_of(poi)
        for index in range(self.task.event_cells.size):
            event = self.task.event_cells.items[index]
            if self.world.changes_bits(event):
                steps = self.task.board.distance(hole, event, 1 if self.task.all_open.headings == 8 else 2)
                there = self.task.board.cheapest * steps
                # A hole also lets diagonals pass beside it, so then the route need not return to its very cell.
                onward = there + self.least_left(hole) if self.task.all_open.headings == 4 else self.least_left(event)
                if cost + there + onward <= self.horizon * (1 + COST_TOLERANCE):
                    return True
        return False

    @cfunc
    @nogil
    @exceptval(check=False)
    def least_left(self, cell: cint) -> double:
        """Return a lower bound on the cost from a POI's cell to the end, in any world."""
        if self.database is None:
            return self.task.goals.heuristic(cell)
        return self.database.costs[
            self.database.entry((1 << self.database.pattern.size) - 1, 0, self.graph.poi_of(cell))
        ]

    @cfunc
    def path_to(self, index: cint, rulebook: Rulebook) -> RawPath:
        """The rulebook prices the path afresh, since a search that forgets holes may have paid for one twice."""
        lineage: IntVector = IntVector()
        nodes = self.nodes.nodes
        trace_back(search_tree(nodes, sizeof(Node), address(nodes[0].parent)), index, lineage)
        path: IntVector = IntVector()
        path.push(self.task.start)
        for step in range(1, lineage.size):
            count_work(address(self.memory.interrupts), 16)
            parent = self.nodes.nodes + lineage.items[step - 1]
            self.nodes.load(parent)
            self.successors.add_walk(parent.poi, self.nodes.nodes[lineage.items[step]].poi, path)
        return tell(restarted(rulebook), path, True)
