"""A bound from one grid search, backward from the goals of a level on which all that could be gained is in hand.

That field knows of no holes and no open doors, which are both called *openings* here. Take any way on from a state,
and while it uses an opening of its own making, cut out the loop from making the last such one to using it. What is
left is a way of the field; or it first walks to one of the state's openings, and is a way of the field from there.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import cast, const_int, declare, double, int as cint, sizeof, uint
from cython.cimports.libc.float import DBL_MAX
from cython.cimports.libc.math import INFINITY

if not compiled:
    from ...containers.memory import IntVector
    from ...containers.state_registry import MemoryBudget
    from ...domain.geometry import NO_HEADING
    from ...domain.goals import goals_at
    from ...domain.moves import BOUND_MARGIN, ENDLESS, MoveRules
    from ...explicit.state_space import StateSpace
    from ...grid_search.label_astar import Label, LabelAStar
    from ...rules.open_ground import box_of, least_between, least_diagonal, least_step, least_to_link
    from ...rules.transitions import Rulebook
    from ...rules.world import USED, VARIABLE_KIND, WALLS_BROKEN
    from ..play import Play
    from .parts import Bound

# With more breaks than this the field ignores their limit, since it has a label for each number of them.
MOST_COUNTED_BREAKS = declare(const_int, 16)


@final
@cclass
class RelaxedField(Bound):
    """It holds only for a search that keeps to the cost last given to `extend_to_cost`."""

    rulebook: Rulebook
    search: LabelAStar
    memory: MemoryBudget
    start: cint
    # Every label whose cost and heuristic come to less than this has been settled.
    horizon: double
    # The doors that a state may have open.
    doors: IntVector

    def __init__(self, play: Play, relaxed: MoveRules, memory: MemoryBudget) -> None:
        self.rulebook, self.start, self.memory, self.doors = play.rulebook, play.start, memory, IntVector()
        budget = cast(cint, min(relaxed.breaks, play.rulebook.most_breaks))
        self.search = LabelAStar()
        self.search.begin(relaxed, goals_at(relaxed, []), ENDLESS if budget > MOST_COUNTED_BREAKS else budget, INFINITY)
        # It heads for the start, against the links.
        target = goals_at(relaxed, [play.start])
        target.straight, target.diagonal = least_step(play.rulebook), least_diagonal(play.rulebook)
        target.ceiling = least_to_link(play.rulebook, box_of(relaxed.board, play.start), INFINITY)
        self.search.goals = target
        for goal in play.objective.goals.cells.listed():
            if relaxed.can_stand(goal) if self.search.macros is None else self.search.macros.can_stand(goal):
                self.search.offer(0, goal, 0, 0, NO_HEADING)

    @cfunc
    @nogil
    @exceptval(-1)
    def advance(self) -> cint:
        index, labels = self.search.settle(), self.search.count
        self.horizon = INFINITY
        if index:
            self.horizon = self.search.labels[index].cost + self.search.goals.heuristic(self.search.labels[index].cell)
            self.search.expand_backward(index)
            self.memory.spend((self.search.count - labels) * sizeof(Label))

    @cfunc
    @nogil
    @exceptval(-1)
    def least_cost(self, most: double) -> double:
        """Return the cost from the start, or infinity if that is over `most`."""
        while not self.search.visits[self.start].settled and self.horizon <= min(most * (1 + BOUND_MARGIN), DBL_MAX):
            self.advance()
        return self.cost_from(self.start, ENDLESS)

    @cfunc
    @nogil
    @exceptval(-1)
    def extend_to_cost(self, most: double) -> cint:
        while self.horizon <= min(most * (1 + BOUND_MARGIN), DBL_MAX):
            self.advance()

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def cost_from(self, cell: cint, breaks: cint) -> double:
        label = self.search.cheapest_label(cell, breaks)
        return self.search.labels[label].cost if label else INFINITY

    @cfunc
    @nogil
    @exceptval(-1)
    def estimate(self, space: StateSpace, at: uint, recent_breaks: cint) -> double:
        here: cint = at >> 3
        breaks: cint = self.search.budget - space.rulebook.world.get(WALLS_BROKEN)
        least = self.cost_from(here, breaks)
        for index in range(space.rulebook.world.words, space.rulebook.world.size):
            variable = space.rulebook.world.entries[index] >> 32
            if variable < VARIABLE_KIND:
                least = self.by_opening(here, variable, breaks, least)
        for index in range(self.doors.size):
            if space.rulebook.world.get(USED + self.doors.items[index]):
                least = self.by_opening(here, self.doors.items[index], breaks, least)
        return least

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def by_opening(self, here: cint, opening: cint, breaks: cint, most: double) -> double:
        """Return the least cost of a way on that uses this opening last, or `most` if that is less."""
        onward = self.cost_from(opening, breaks)
        if onward >= most:
            return most
        there = least_between(self.rulebook, box_of(self.rulebook.board, here), box_of(self.rulebook.board, opening))
        # A diagonal past the opening sets out from one step short of it.
        return min(max(there - least_step(self.rulebook) * (self.rulebook.headings() == 8), 0) + onward, most)
