"""What a play is for: where it wins, and what it must do first."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import bint, double, int as cint

if not compiled:
    from ..domain.cell_codes import GOAL_IF, KEY, KEY_IF
    from ..domain.goals import Goals, anchors_over, goals_at
    from ..domain.moves import MoveRules
    from .relevance import Relevance
    from .transitions import AT_REST, NO_ACTION, PICKUP, Move, Rulebook, restarted
    from .world import LOOT_TAKEN, STOP_MADE, STOPS_MADE


@final
@cclass
class Objective:
    """The question that a solver is asked, apart from the level and the mover."""

    # The anchors from which the mover covers a goal. A tour may have none, and then ends at its last stop.
    goals: Goals
    needs_goal: bint
    # The cells to cover first, and the pieces of loot to take first.
    stops: Goals
    stop_anchors: Goals
    loot: cint
    # Whether a play goes on after it wins, and whether a goal's `needs` count.
    roams: bint
    heeds_needs: bint
    # The cells onto which a fatal step is intended.
    accepted: Goals
    # The number of a name of key that no play may pick up, or -1.
    shunned: cint
    most_breaks: double

    def __init__(
        self,
        rules: MoveRules,
        goals: list[int] | None,
        *,
        stops: list[int],
        loot: cint,
        roams: bint,
        heeds_needs: bint,
        accepted: list[int],
        shunned: cint,
        most_breaks: double,
    ) -> None:
        self.goals, self.needs_goal = goals_at(rules, anchors_over(rules, goals or [])), goals is not None
        self.stops, self.loot, self.accepted = goals_at(rules, stops), loot, goals_at(rules, accepted)
        self.stop_anchors = goals_at(rules, anchors_over(rules, stops))
        self.roams, self.heeds_needs, self.shunned, self.most_breaks = roams, heeds_needs, shunned, most_breaks

    @cfunc
    def rulebook_from(self, model: Rulebook, relevance: Relevance | None) -> Rulebook:
        """Return a rulebook for searching. With no `relevance`, it records all that could change any move."""
        rulebook = restarted(model)
        if relevance is not None:
            rulebook.narrow_to(relevance)
        rulebook.most_breaks, rulebook.counts_loot = self.most_breaks, self.loot > 0
        return rulebook

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self, rulebook: Rulebook, start: cint) -> bint:
        """Put the mover at the start, and tell whether it may be there."""
        action = rulebook.begin(start)
        self.make_stops(rulebook, start)
        return self.allows(rulebook, Move(action, start, AT_REST, 0, 0))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def allows(self, rulebook: Rulebook, move: Move) -> bint:
        if move.action != PICKUP or self.shunned < 0:
            return move.action != NO_ACTION
        code = rulebook.board.codes[move.cell]
        # A relaxation meets a key's `needs` sooner than a play has to, so it must not be stopped by that key.
        is_key: bint = code == KEY or (code == KEY_IF and not rulebook.is_relaxed)
        return not is_key or rulebook.tiles.rule_at(rulebook.board, move.cell).name != self.shunned

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def perform(self, rulebook: Rulebook, move: Move) -> cint:
        rulebook.perform(move)
        self.make_stops(rulebook, move.cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def changes(self, rulebook: Rulebook, move: Move) -> bint:
        return self.has_new_stop(rulebook, move.cell) or rulebook.changes(move)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_new_stop(self, rulebook: Rulebook, anchor: cint) -> bint:
        size = rulebook.mover.size if self.stops.cells.size else 0
        for row in range(size):
            for column in range(size):
                stop = self.stops.index_of(anchor + row * rulebook.board.stride + column)
                if stop >= 0 and not rulebook.world.get(STOP_MADE + stop):
                    return True
        return False

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def make_stops(self, rulebook: Rulebook, anchor: cint) -> cint:
        size = rulebook.mover.size if self.stops.cells.size else 0
        for row in range(size):
            for column in range(size):
                stop = self.stops.index_of(anchor + row * rulebook.board.stride + column)
                if stop >= 0 and not rulebook.world.get(STOP_MADE + stop):
                    rulebook.world.set(STOP_MADE + stop, 1)
                    rulebook.world.add(STOPS_MADE, 1)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_win(self, rulebook: Rulebook, cell: cint) -> bint:
        """Tell whether a mover on a cell has won, in the rulebook's world."""
        if self.needs_goal and not (self.goals.holds(cell) and (not self.heeds_needs or rulebook.may_end_at(cell))):
            return False
        return rulebook.world.get(STOPS_MADE) == self.stops.cells.size and rulebook.world.get(LOOT_TAKEN) == self.loot

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def ends_play(self, rulebook: Rulebook, cell: cint) -> bint:
        """In a relaxed world, a play ends only where every real one would."""
        if self.roams or not self.is_win(rulebook, cell):
            return False
        is_certain: bint = not self.loot and not self.stops.cells.size and rulebook.board.codes[cell] != GOAL_IF
        return is_certain or not rulebook.is_relaxed
