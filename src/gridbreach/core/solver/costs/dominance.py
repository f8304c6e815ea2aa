"""Dominance among holes: a play with only some of another's holes is as good, if it can afford to make the rest.

The other state need only have been met: it is expanded in its turn, or is itself no better than one that is. It has
fewer holes, so no two states prune each other, even when they tie.
"""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, const_int, declare, double, int as cint, pointer, uint, ulonglong

if not compiled:
    from ...containers.growing_array import length_of
    from ...domain.board import Board
    from ...domain.cell_codes import KEY, is_wall
    from ...domain.engines import SUBSET_DOMINANCE
    from ...domain.moves import MoveRules
    from ...explicit.state_space import StateSpace
    from ...rules.world import VARIABLE_KIND, WALLS_BROKEN, World
    from ..play import Play
    from .parts import Pruning, SearchNode

# Up to this many holes every subset is looked up; up to the second, those with one hole less.
ALL_SUBSETS = declare(const_int, 4)
NEAR_SUBSETS = declare(const_int, 12)


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_postponable(board: Board, cell: cint) -> bint:
    """Tell whether a cell is a wall that can be broken at the moment when its hole is first of use.

    A slide or a link cannot break a wall, and a fence may be in the way; the board marks every cell near those.
    """
    return is_wall(board.codes[cell]) and not board.marks_at(cell)


@cfunc
def dominance_for(play: Play, features: ulonglong) -> Pruning | None:
    """A mover that squeezes between corners may have no cell to take straight steps through instead."""
    squeezes: bint = play.rulebook.headings() == 8 and play.rulebook.mover.corners == 2
    applies: bint = play.rulebook.can_break() and not squeezes and SUBSET_DOMINANCE.accepts(features)
    return SubsetDominance(play) if applies else None


@final
@cclass
class SubsetDominance(Pruning):
    play: Play
    board: Board
    rules: MoveRules
    # The most that making a hole when it is needed can cost beyond its price, over having made it before.
    penalty: double
    world: World
    # Those holes of the state at hand that could be made later, and what that would cost: NEAR_SUBSETS of each.
    holes: cint[12]
    prices: double[12]

    def __init__(self, play: Play) -> None:
        self.play, self.board, self.rules, self.world = play, play.rulebook.board, play.objective.rules, World()
        self.world.pack_by(play.world.packing)
        diagonal = play.rulebook.mover.diagonal_cost
        if diagonal:
            # A diagonal past the hole, or into it, becomes two straight steps.
            past: double = 1 + self.board.cheapest * (1 - diagonal)
            into: double = max(self.board.dearest, 1) + 1 - diagonal
            self.penalty = max(past, into)

    @cfunc
    @nogil
    @exceptval(-1)
    def prunes(self, space: StateSpace, nodes: pointer[SearchNode], state: cint) -> bint:
        count, at = self.list_holes(), space.stance_of(state)
        for subset in range(1, 1 << count if count <= ALL_SUBSETS else count + 1):
            left_out: cint = subset if count <= ALL_SUBSETS else 1 << (subset - 1)
            price = self.fill_in(left_out, count)
            number = space.find(self.world, at)
            if number and number < length_of(nodes) and nodes[number].is_met:
                cost = nodes[number].cost + price
                is_tied: bint = self.rules.is_no_dearer(cost, nodes[state].cost)
                # Holes that were forgotten are in no world, but they count in a tie.
                is_tied &= nodes[number].breaks - self.world.size <= nodes[state].breaks - self.play.world.size
                if not self.rules.is_no_dearer(nodes[state].cost, cost) or (
                    is_tied and nodes[number].recent_breaks <= nodes[state].recent_breaks
                ):
                    return True
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def list_holes(self) -> cint:
        count: cint = 0
        if self.play.world.size - self.play.world.words > NEAR_SUBSETS:
            return 0
        for index in range(self.play.world.words, self.play.world.size):
            cell: uint = self.play.world.entries[index] >> 32
            if cell < VARIABLE_KIND and is_postponable(self.board, cell) and not self.lies_beside_a_key(cell):
                wall = self.play.rulebook.operator_at(cell)
                self.holes[count], self.prices[count] = index, wall.action_cost - wall.cost + self.penalty
                count += 1
        return count

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def lies_beside_a_key(self, wall: cint) -> bint:
        """The straight steps in place of a diagonal would take that key, which may do harm or be shunned."""
        for heading in range(self.play.rulebook.headings() - 4):
            if self.board.codes[wall + self.board.offsets[heading]] == KEY:
                return True
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def fill_in(self, left_out: cint, count: cint) -> double:
        """Make `world` the current one without some of the holes, and return what making those would cost."""
        self.world.load(self.play.world.entries, self.play.world.size)
        price: double = 0
        for bit in range(count):
            if left_out >> bit & 1:
                self.world.entries[self.holes[bit]] = 0
                price += self.prices[bit]
        size, self.world.size = self.world.size, self.world.words
        for index in range(self.world.words, size):
            self.world.entries[self.world.size] = self.world.entries[index]
            self.world.size += self.world.entries[index] != 0
        if not self.play.rulebook.relevance.has_endless_breaks:
            self.world.add(WALLS_BROKEN, self.world.size - size)
        return price
