"""Whether some play makes a level impossible to win."""

import cython

if not cython.compiled:
    from .choices import Choices, States
    from .flood import GREEDY, HOPING_ON_BREAKS, STILL, Flood
    from .memory import Ints
    from .regions import DROP
    from .twins import Twins


@cython.final
@cython.cclass
class Saboteur:
    """Tries every play, as (area, world), until one is lost. Only spending and ledges can be fatal."""

    flood: Flood
    choices: Choices
    thrifty: Choices
    plays: States
    twins: Twins
    pending: Ints
    options: Ints
    # Taking what is free at once is sound unless leaving it can do harm: a key left above a ledge, or a lasting
    # door left shut until its key is spent.
    mode: cython.int

    def __init__(self, choices: Choices) -> None:
        self.flood, self.choices, self.thrifty = choices.flood, choices, Choices(choices.flood, True)
        self.plays, self.pending, self.options = States(choices.flood), Ints(), Ints()
        self.twins, puzzle = Twins(choices.flood), choices.puzzle
        self.mode = STILL if puzzle.any_mixed or puzzle.board.ledges() else GREEDY

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def can_lose(self) -> cython.bint:
        """The level must be one that can be won."""
        start = self.flood.regions.node_at[self.flood.puzzle.start]
        if self.flood.puzzle.ends_play(self.flood.puzzle.start):
            return False
        self.flood.world.begin()
        self.plays.flood_from(start, self.mode)
        self.pending.push(self.plays.save())
        while self.pending.size:
            state = self.pending.pop()
            if self.is_safe(state):
                continue
            self.list_options(state)
            for index in range(self.options.size):
                if self.is_fatal(state, self.options.items[index]):
                    return True
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_options(self, state: cython.int) -> cython.int:
        self.plays.flood_from(self.plays.load(state), self.mode)
        self.options.size = 0
        for index in range(self.flood.frontier.size):
            node = self.flood.frontier.items[index]
            cell = self.flood.regions.cells.items[node]
            if (
                not self.flood.has_reached(node)
                and self.flood.world.can_enter(cell)
                and not self.flood.regions.is_end[node]
            ):
                self.options.push(node)
        self.twins.thin_out(self.options)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def is_fatal(self, state: cython.int, node: cython.int) -> cython.bint:
        """Make one choice, and queue the state that it leads to if that is new."""
        self.plays.load(state)
        risky: cython.bint = self.flood.regions.roles.items[node] == DROP or self.flood.world.spends(
            self.flood.regions.cells.items[node]
        )
        self.plays.choose(state, node, self.mode)
        self.twins.sort_taken()
        known = self.plays.registry.count
        after = self.plays.save()
        if after <= known:
            return False
        self.pending.push(after)
        return risky and not self.choices.wins(node)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def is_safe(self, state: cython.int) -> cython.bint:
        """Tell whether a win that spends nothing is open from here and below every ledge; then none is lost."""
        if self.flood.puzzle.any_mixed or not self.thrifty.wins(self.plays.load(state)):
            return False
        self.plays.flood_from(self.plays.load(state), HOPING_ON_BREAKS)
        self.options.size = 0
        for index in range(self.flood.reached.size):
            if self.flood.regions.roles.items[self.flood.reached.items[index]] == DROP:
                self.options.push(self.flood.reached.items[index])
        for index in range(self.options.size):
            self.plays.load(state)
            if not self.thrifty.wins(self.options.items[index]):
                return False
        return True
