"""The planner's search nodes, each a POI and a world, and dominance pruning among them."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, declare, double, int as cint, p_int, pointer, short, sizeof, struct, uchar
from cython import ulonglong, void
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import free

if not compiled:
    from ..containers.memory import IntVector, grown
    from ..containers.state_registry import MemoryBudget, StateRegistry, pair
    from ..domain.cell_codes import EXCLUDED
    from ..domain.moves import COST_TOLERANCE, MoveRules
    from ..task.packed_world import PackedWorld
    from ..task.task import Task

Node = struct(
    cost=double,
    poi=cint,
    # The number of the world's packed bits, and of its holes. `broken` also counts holes that were not worth recording.
    packed=cint,
    holes=cint,
    broken=cint,
    parent=cint,
    # The next node with the same POI, bits and holes.
    rival=cint,
    recent_breaks=short,
    # Whether its last step changed the world or was onto a ledge; and whether it could have been fatal.
    eventful=uchar,
    risky=uchar,
    is_dominated=uchar,
)

# Up to this many holes every subset is looked up; up to the second, those with one hole less.
ALL_SUBSETS = declare(cint, 4)
NEAR_SUBSETS = declare(cint, 12)


@cfunc
def delayed_break_penalty_of(rules: MoveRules) -> double:
    """A diagonal into a hole, or past it, becomes two straight steps if the hole has yet to be made."""
    if rules.headings == 4:
        return 0
    if rules.corners == 2 or rules.board.counts[EXCLUDED]:
        # There may be no cell to take those steps through.
        return INFINITY
    past = 1 + rules.board.cheapest * (1 - rules.diagonal_cost)
    return max(past, max(rules.board.dearest, 1) + 1 - rules.diagonal_cost)


@final
@cclass
class SearchNodes:
    task: Task
    world: PackedWorld
    memory: MemoryBudget
    worlds: StateRegistry
    states: StateRegistry
    # Per state, the first of its chain of rivals.
    leaders: IntVector
    nodes: pointer[Node]
    count: cint
    capacity: cint
    tolerance: double
    # The most that making a hole when it is needed can cost beyond its price, over having made it before.
    delayed_break_penalty: double

    def __init__(self, world: PackedWorld, memory: MemoryBudget) -> None:
        self.task, self.world, self.memory = world.task, world, memory
        self.worlds, self.states = StateRegistry(self.task.words, memory), StateRegistry(2, memory)
        self.leaders, self.count = IntVector(), 1
        self.leaders.push(0)
        self.tolerance = 0 if self.task.all_open.whole else COST_TOLERANCE
        self.delayed_break_penalty = delayed_break_penalty_of(self.task.all_open)

    def __dealloc__(self) -> None:
        free(self.nodes)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def load(self, node: pointer[Node]) -> void:
        self.world.load(self.worlds.packed(node.packed), node.holes, node.broken)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def dominates(self, one: pointer[Node], other: pointer[Node], price: double, breaks: cint) -> bint:
        """Tell whether one node is as good as another, even after paying so much for so many more breaks."""
        cost = one.cost + price
        if self.task.endless and cost * (1 + self.tolerance) < other.cost:
            return True
        return (
            cost <= other.cost * (1 + self.tolerance)
            and one.broken + breaks <= other.broken
            and one.recent_breaks <= other.recent_breaks
        )

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_dominator(self, node: pointer[Node], holes: cint, price: double, breaks: cint) -> bint:
        key = declare(ulonglong[2])
        key[0], key[1] = pair(node.poi, node.packed), holes
        rival = self.leaders.items[self.states.find(key)]
        while rival and not self.dominates(self.nodes + rival, node, price, breaks):
            rival = self.nodes[rival].rival
        return rival != 0

    @cfunc
    @nogil
    @exceptval(-1)
    def add(self, node: pointer[Node]) -> cint:
        """Keep a node that is not dominated, drop the rivals that it dominates, and return its number."""
        # The node, its place in the heap, and its state's leader.
        self.memory.spend(sizeof(Node) + 20)
        if self.count >= self.capacity:
            self.nodes = cast(pointer[Node], grown(self.nodes, address(self.capacity), sizeof(Node)))
        key = declare(ulonglong[2])
        key[0], key[1] = pair(node.poi, node.packed), node.holes
        state = self.states.add(key)
        if state == self.leaders.size:
            self.leaders.push(0)
        slot = self.leaders.items + state
        while slot[0]:
            rival = self.nodes + slot[0]
            rival.is_dominated = self.dominates(node, rival, 0, 0)
            if rival.is_dominated:
                slot[0] = rival.rival
            else:
                slot = address(rival.rival)
        node.rival, node.is_dominated, slot[0] = 0, False, self.count
        self.nodes[self.count] = node[0]
        self.count += 1
        return self.count - 1

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_subset_dominated(self, node: pointer[Node]) -> bint:
        """Tell whether a node with only some of these holes is as good, since it can make the rest when it must."""
        cells = declare(cint[12])
        count: cint = 0
        holes = node.holes
        while holes and count < NEAR_SUBSETS:
            cells[count], count, holes = (self.world.first_hole(holes), count + 1, self.world.other_holes(holes))
        for choice in range(0 if holes else (1 << count) - 1 if count <= ALL_SUBSETS else count):
            if self.has_dominator_without(node, cells, count, choice + 1 if count <= ALL_SUBSETS else 1 << choice):
                return True
        return False

    @cfunc
    @nogil
    @exceptval(check=False)
    def has_dominator_without(self, node: pointer[Node], cells: p_int, count: cint, left_out: cint) -> bint:
        holes: cint = 0
        price: double = 0
        breaks: cint = 0
        for index in range(count - 1, -1, -1):
            if left_out >> index & 1:
                price += self.task.all_open.break_price(cells[index]) + self.delayed_break_penalty
                breaks += 1
            else:
                slot = pair(cells[index], holes)
                holes = self.world.lists.find(address(slot))
                if not holes:
                    return False
        return self.has_dominator(node, holes, price, breaks)
