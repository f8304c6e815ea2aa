"""The map contracted for questions of "how much": points of interest (POIs), and the cheapest walks between them.

The POIs are the start, the goals, the stops, and every item, door and wall.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, cast, declare, double, int as cint, p_int, pointer, sizeof, struct
from cython.cimports.libc.float import DBL_MAX
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.memory import Arena, IntVector, grown, take, take_ints, vector_of
    from ..domain.cell_codes import LEDGE, SMALL_COST, SOLID, is_ledge, is_void, is_wall
    from ..interrupts import count_work
    from ..reachability.region_graph import RegionGraph
    from ..task.task import Task
    from .poi_distances import PoiDistances

# An edge from the POI `origin` to the POI `other`. Its last move leaves the cell `via` in `heading`.
# The cost is that of every cell entered, without the price of a break.
Edge = struct(cost=double, other=cint, via=cint, heading=cint, origin=cint)

# The heading of an edge that was found from its other end. Its `via` is then the first cell that it enters.
BACKWARD = declare(cint, -1)

# With more ledges than this for each event and the start, a search from each costs more than one for each world.
LEDGES_PER_EVENT = declare(cint, 4)
MOST_POIS = declare(cint, 4096)


@final
@cclass
class PoiGraph:
    """An edge crosses nothing but plain floor, so what it costs never changes.

    Where most cells touch a barrier, contraction gains nothing. Then `every_cell` is a POI, numbered as the cell
    is, and its edges are worked out when they are asked for.
    """

    arena: Arena
    task: Task
    regions: RegionGraph
    every_cell: bint
    count: cint
    cells: IntVector
    poi_at: p_int
    distances: PoiDistances
    # The edges as they are found.
    edges: pointer[Edge]
    edge_count: cint
    capacity: cint
    # Those out of POI p are edges_out[first_out[p]] up to edges_out[first_out[p + 1]], and likewise those in.
    edges_out: pointer[Edge]
    first_out: p_int
    edges_in: pointer[Edge]
    first_in: p_int
    nearby: Edge[8]
    # The edges that `out_edges` or `in_edges` last found.
    found: pointer[Edge]

    def __init__(self, regions: RegionGraph, with_ledges: bint) -> None:
        self.arena, self.task, self.regions, self.cells = Arena(), regions.task, regions, IntVector()
        self.poi_at = take_ints(self.arena, self.task.board.size)
        self.cells.push(0)
        self.every_cell = not self.is_sparse(regions, with_ledges) or not self.choose_pois(with_ledges)
        self.count = self.task.board.size if self.every_cell else self.cells.size
        if self.every_cell:
            self.edge_count = self.task.all_open.headings * min(self.count, 1 << 27)
        else:
            self.distances = PoiDistances(regions, self.cells)
            self.contract()

    def __dealloc__(self) -> None:
        free(self.edges)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cell_of(self, poi: cint) -> cint:
        return poi if self.every_cell else self.cells.items[poi]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def poi_of(self, cell: cint) -> cint:
        return cell if self.every_cell else self.poi_at[cell]

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_sparse(self, regions: RegionGraph, with_ledges: bint) -> bint:
        """Guess whether contracting pays. It takes one search per POI, and joins all that share a region."""
        if with_ledges and regions.one_way_cells > LEDGES_PER_EVENT * (self.task.event_cells.size + 1):
            return False
        edges: double = 0
        for node in range(regions.count):
            edges += cast(double, regions.starts[node + 1] - regions.starts[node]) ** 2
        walls: double = self.task.board.walls()
        if self.task.endless:
            edges += walls * walls
        open_cells = self.task.board.width * self.task.board.height - self.task.board.counts[SOLID]
        return edges <= 8.0 * open_cells + 4096 and walls * self.task.board.size <= 1e8

    @cfunc
    @nogil
    @exceptval(-1)
    def add_poi(self, cell: cint) -> cint:
        if not self.poi_at[cell] and not is_void(self.task.board.codes[cell]):
            self.poi_at[cell] = self.cells.size
            self.cells.push(cell)

    @cfunc
    @nogil
    @exceptval(-1)
    def choose_pois(self, with_ledges: bint) -> bint:
        """List the POIs, and tell whether they are few enough."""
        self.add_poi(self.task.start)
        for index in range(self.task.event_cells.size):
            self.add_poi(self.task.event_cells.items[index])
        for index in range(self.task.goals.cells.size):
            self.add_poi(self.task.goals.cells.items[index])
        for code in range(SMALL_COST):
            cell: cint = 0
            for _ in range(self.task.board.counts[code] if is_wall(code) or (with_ledges and is_ledge(code)) else 0):
                cell = self.task.board.next_with(code, cell)
                if is_wall(code) or self.regions.is_one_way(cell):
                    self.add_poi(cell)
        poi: cint = 1
        while poi < self.cells.size <= MOST_POIS:
            self.add_waypoints(self.cells.items[poi])
            poi += 1
        return self.cells.size <= MOST_POIS

    @cfunc
    @nogil
    @exceptval(-1)
    def add_waypoints(self, cell: cint) -> cint:
        """A move that depends on a ledge or on a barrier's corner must run straight from POI to POI."""
        offsets = self.task.board.offsets + 0
        if is_ledge(self.task.board.codes[cell]):
            self.add_poi(cell + offsets[self.task.board.codes[cell] - LEDGE])
        for heading in range(self.task.all_open.headings - 4 if self.task.is_barrier(cell) else 0):
            if self.task.all_open.allows(cell, 4 + heading):
                self.add_poi(cell + offsets[4 + heading])
            beside = cell + offsets[heading]
            if self.task.all_open.can_stand(beside) and self.task.all_open.allows(beside, 4 + (heading + 1) % 4):
                self.add_poi(beside)
                self.add_poi(cell + offsets[(heading + 1) % 4])

    @cfunc
    def contract(self) -> cint:
        # A two-way search can stop once it has met the POIs still to do, so the outermost go first.
        waiting, everywhere = self.cells_from_the_middle(), self.cells_from_the_middle()
        with nogil:
            while waiting.size:
                origin = waiting.pop()
                self.add_steps(origin)
                if self.distances.two_way:
                    self.add_walks(origin, waiting)
                elif not self.task.ends_play(origin) and not is_ledge(self.task.board.codes[origin]):
                    self.add_walks(origin, everywhere)
            self.first_out, self.first_in = take_ints(self.arena, self.count + 1), take_ints(self.arena, self.count + 1)
            self.edges_out, self.edges_in = (
                sorted_edges(self, self.first_out, False),
                sorted_edges(self, self.first_in, True),
            )
        free(self.edges)
        self.edges = NULL
        self.distances.dial = self.distances.search = None

    @cfunc
    def cells_from_the_middle(self) -> IntVector:
        board = self.task.board
        middle = board.cell_at(board.width // 2, board.height // 2)
        ranked = sorted([(self.task.board.manhattan(middle, cell), cell) for cell in self.cells.listed()[1:]])
        return vector_of([cell for _, cell in ranked])

    @cfunc
    @nogil
    @exceptval(-1)
    def add_steps(self, origin: cint) -> cint:
        """Add the edges that are a single move."""
        for index in range(self.list_moves(origin, False)):
            edge = self.nearby + index
            if self.poi_at[edge.other]:
                self.add_edge(origin, edge.other, edge.cost, origin, edge.heading)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_walks(self, origin: cint, ends: IntVector) -> cint:
        """Add the edges that cross some floor."""
        self.distances.search_from(origin, ends)
        for index in range(ends.size):
            count_work(address(self.task.all_open.interrupts), 4)
            end = ends.items[index]
            best = declare(Edge)
            best.cost = INFINITY
            for heading in range(self.task.all_open.headings if end != origin else 0):
                via = end - self.task.board.offsets[heading]
                so_far = self.distances.cost_to(via)
                if so_far < INFINITY and self.task.all_open.allows(via, heading):
                    cost = min(so_far + self.task.all_open.step_cost(end, heading), DBL_MAX)
                    if cost < best.cost:
                        best.cost, best.via, best.heading = cost, via, heading
            if best.cost < INFINITY:
                self.add_edge(origin, end, best.cost, best.via, best.heading)
                if self.distances.two_way:
                    back = self.distances.cost_to(best.via) + self.task.all_open.step_cost(origin, 0)
                    self.add_edge(end, origin, back, best.via, BACKWARD)

    @cfunc
    @nogil
    @exceptval(-1)
    def add_edge(self, origin: cint, end: cint, cost: double, via: cint, heading: cint) -> cint:
        if self.task.ends_play(origin):
            return 0
        if self.edge_count == self.capacity:
            self.edges = cast(pointer[Edge], grown(self.edges, address(self.capacity), sizeof(Edge)))
        edge = self.edges + self.edge_count
        edge.origin, edge.other = self.poi_at[origin], self.poi_at[end]
        edge.cost, edge.via, edge.heading = cost, via, heading
        self.edge_count += 1

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def list_moves(self, cell: cint, inward: bint) -> cint:
        """Write the single moves out of a cell, or into it, to `nearby`, and return their number."""
        count: cint = 0
        for heading in range(self.task.all_open.headings - 1, -1, -1):
            here = cell - self.task.board.offsets[heading] if inward else cell
            if (not inward or not is_void(self.task.board.codes[here])) and self.task.all_open.allows(here, heading):
                edge = self.nearby + count
                edge.origin, edge.via, edge.heading, edge.other = (
                    here,
                    here,
                    heading,
                    here + self.task.board.offsets[heading],
                )
                edge.cost = self.task.all_open.step_cost(edge.other, heading)
                count += 1
        return count

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def out_edges(self, poi: cint) -> cint:
        """Point `found` at the edges out of a POI, and return their number."""
        if self.every_cell:
            self.found = self.nearby
            return self.list_moves(poi, False)
        self.found = self.edges_out + self.first_out[poi]
        return self.first_out[poi + 1] - self.first_out[poi]

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def in_edges(self, poi: cint) -> cint:
        if self.every_cell:
            self.found = self.nearby
            return self.list_moves(poi, True)
        self.found = self.edges_in + self.first_in[poi]
        return self.first_in[poi + 1] - self.first_in[poi]

    @cfunc
    def walk(self, edge: pointer[Edge], path: IntVector) -> cint:
        """Add the cells of an edge to a path that stands at its origin."""
        origin, end = self.cell_of(edge.origin), self.cell_of(edge.other)
        if edge.heading == BACKWARD:
            return self.distances.walk(end, edge.via, True, path)
        if edge.via != origin:
            self.distances.walk(origin, edge.via, False, path)
        path.push(end)


@cfunc
@nogil
def sorted_edges(graph: PoiGraph, firsts: p_int, by_end: bint) -> pointer[Edge]:
    """Return the edges in order of their origin or their end, and write where those of each POI begin."""
    edges = cast(pointer[Edge], take(graph.arena, graph.edge_count, sizeof(Edge)))
    for index in range(graph.edge_count):
        count_work(address(graph.task.all_open.interrupts), 1)
        firsts[graph.edges[index].other if by_end else graph.edges[index].origin] += 1
    for poi in range(graph.count):
        firsts[poi + 1] += firsts[poi]
    for index in range(graph.edge_count):
        count_work(address(graph.task.all_open.interrupts), 1)
        slot = firsts + (graph.edges[index].other if by_end else graph.edges[index].origin)
        slot[0] -= 1
        edges[slot[0]] = graph.edges[index]
    return edges
