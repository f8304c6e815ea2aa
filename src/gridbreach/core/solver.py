"""The questions that the planner answers about one puzzle, and the order in which it tries its means."""

import cython
from cython.cimports.libc.math import INFINITY

if not cython.compiled:
    from .bounds import Bounds, legs_for, list_tokens
    from .choices import Choices, new_flood
    from .flood import HOPING_ON_BREAKS, HOPING_ON_KEYS
    from .losing import Saboteur
    from .memory import Ints
    from .places import Places
    from .planner import ANY_WIN, CHEAPEST_LOSS, CHEAPEST_WIN, FORGET_ALL, TOO_SLOW, Planner
    from .puzzle import Puzzle
    from .regions import Regions
    from .registry import OutOfStates
    from .spanning import MOST_STOPS, Spanning
    from .survey import Survey
    from .targets import anchors_over
    from .trail import Trail

# What one of `max_states` is worth, in bytes, to the planner and to the search over choices.
PLAY_BYTES = cython.declare(cython.double, 100)
CHOICE_BYTES = cython.declare(cython.double, 32)

MOST_TOKENS = cython.declare(cython.int, 18)
# With more walls than this, it pays to find out first which holes are worth remembering.
FEW_WALLS = cython.declare(cython.int, 12)


@cython.final
@cython.cclass
class Solver:
    """Each method answers exactly, or raises OutOfStates and leaves the solver fit for other questions."""

    puzzle: Puzzle
    regions = cython.declare(Regions, visibility="readonly")
    max_states: cython.double
    with_ledges: cython.bint
    places: Places
    choices: Choices
    spanning: Spanning
    bounds: Bounds
    tokens: Ints

    def __init__(self, puzzle: Puzzle, max_states: cython.double, for_checking: cython.bint) -> None:
        """`any_win` and `cheapest_loss` need `for_checking`, which makes every ledge a place."""
        self.puzzle, self.regions, self.max_states, self.with_ledges = (
            puzzle,
            Regions(puzzle),
            max_states,
            for_checking,
        )

    def has_hope(self, stops: list[int]) -> bool:
        """Tell whether the relaxed floods reach a goal, if there are any, and every stop."""
        flood = new_flood(self.regions, INFINITY)
        goals = self.puzzle.goals.cells.listed()
        wanted = [anchors_over(self.puzzle.asked, [stop]) for stop in stops] + ([goals] if goals else [])
        for mode in range(HOPING_ON_BREAKS, HOPING_ON_KEYS + self.puzzle.any_consumed):
            with cython.nogil:
                flood.run(self.regions.node_at[self.puzzle.start], mode)
            for cells in wanted:
                if not any([flood.has_reached(self.regions.node_at[cython.cast(cython.int, cell)]) for cell in cells]):
                    return False
        return True

    @cython.cfunc
    def borrow_choices(self, max_states: cython.double) -> Choices:
        """A search that is cut short leaves its verdicts half made, so only one that finishes gives them back."""
        choices, self.choices = self.choices, None
        return choices or Choices(new_flood(self.regions, min(max_states, self.max_states) * CHOICE_BYTES), False)

    def can_win(self, max_states: cython.double = INFINITY) -> bool:
        """Tell whether some play reaches a goal, within the smaller of this limit and the solver's."""
        self.choices = None
        choices: Choices = self.borrow_choices(max_states)
        with cython.nogil:
            won = choices.wins(self.regions.node_at[self.puzzle.start])
        self.choices = choices
        return won

    def can_lose(self) -> bool:
        """Tell whether some play makes winning impossible, in a level that can be won."""
        choices: Choices = self.borrow_choices(INFINITY)
        saboteur: Saboteur = Saboteur(choices)
        with cython.nogil:
            lost = saboteur.can_lose()
        self.choices = choices
        return lost

    def any_win(self) -> Trail | None:
        """Return some win. Call it after `can_win` has said yes."""
        return self.guided(ANY_WIN, self.puzzle.endless)

    def cheapest_loss(self) -> Trail | None:
        """Return the cheapest play that makes winning impossible. Call it after `can_lose` has said yes."""
        rules = self.puzzle.loose
        return self.guided(CHEAPEST_LOSS, self.puzzle.endless and rules.headings == 4 and rules.break_cost == 0)

    @cython.cfunc
    def guided(self, aim: cython.int, forgets_holes: cython.bint) -> Trail | None:
        planner: Planner = Planner(self.contracted(), aim, self.max_states * PLAY_BYTES)
        planner.choices = self.borrow_choices(INFINITY)
        planner.horizon = FORGET_ALL if forgets_holes else INFINITY
        with cython.nogil:
            found = planner.run(INFINITY)
        self.choices = planner.choices
        return planner.trail_to(found) if found else None

    def survey(self, cells: list[int] | None) -> Survey:
        """Return a survey that has settled these cells, or all."""
        survey: Survey = Survey(self.regions, self.max_states * PLAY_BYTES)
        survey.run(cells)
        return survey

    @cython.cfunc
    def contracted(self) -> Places:
        if self.places is None:
            self.places = Places(self.regions, self.with_ledges)
        return self.places

    def cheapest_win(self, max_cost: cython.double) -> Trail | None:
        """Return the cheapest win of at most `max_cost`, with the fewest breaks among those."""
        places = self.contracted()
        stops: cython.int = cython.cast(cython.int, min(self.puzzle.stop_flags.size, MOST_STOPS, 2e7 / places.count))
        if stops and self.spanning is None:
            self.spanning = Spanning(places, stops)
        if self.puzzle.board.walls() > FEW_WALLS:
            # Forgetting every hole is quick, and any route that it finds is real.
            trail = self.search(max_cost, FORGET_ALL)
            max_cost = trail[0] if trail else max_cost
        return self.search(max_cost, max_cost)

    @cython.cfunc
    def search(self, max_cost: cython.double, horizon: cython.double) -> Trail | None:
        """Search with the bounds at hand until sharper ones would have been cheaper, then go on with those."""
        if self.tokens is None:
            self.tokens = Ints()
            list_tokens(self.puzzle, self.tokens, Ints(), MOST_TOKENS)
        planner: Planner = None
        while True:
            if planner is None:
                planner = Planner(self.places, CHEAPEST_WIN, self.max_states * PLAY_BYTES)
                planner.spanning, planner.max_cost, planner.horizon = self.spanning, max_cost, horizon
            sharper = self.next_token_count()
            table: cython.double = 0 if self.bounds is None else self.table_bytes(self.bounds.tokens.size)
            try:
                if self.bounds is not None:
                    planner.allowance.spend(table)
                    planner.adopt(self.bounds)
                with cython.nogil:
                    found = planner.run(INFINITY if sharper < 0 else self.patience_before(sharper))
                if found != TOO_SLOW:
                    return planner.trail_to(found) if found else None
                planner.allowance.spend(-table)
                planner.bounds = None
            except OutOfStates:
                if sharper < 0:
                    raise
                planner = None
            self.sharpen(sharper)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def patience_before(self, tokens: cython.int) -> cython.double:
        """Return the work of making a table. One that leaves out stops of a tour says little, so it waits longer."""
        work: cython.double = self.table_bytes(tokens) / 8 * self.places.way_count / self.places.count
        return 8 * work if tokens < self.puzzle.stop_flags.size else work

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def table_bytes(self, tokens: cython.int) -> cython.double:
        return 8.0 * self.places.count * legs_for(self.puzzle) * (1 << tokens)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def next_token_count(self) -> cython.int:
        """Return how many tokens the next table should track, or -1 if no sharper one fits."""
        tracked: cython.int = -1 if self.bounds is None else self.bounds.tokens.size
        count: cython.int = min(self.tokens.size, tracked + 4)
        while count > tracked and self.table_bytes(count) > min(self.max_states * PLAY_BYTES / 4, 1e9):
            count -= 1
        return count if count > tracked else -1

    @cython.cfunc
    def sharpen(self, count: cython.int) -> cython.int:
        tokens: Ints = Ints()
        tokens.extend(self.tokens.items, count)
        self.bounds = None
        bounds: Bounds = Bounds(self.places, tokens, legs_for(self.puzzle))
        with cython.nogil:
            bounds.end_at_goals()
            bounds.fill()
        self.bounds = bounds
