"""The delete relaxation with a few levers followed exactly. It sees that two gates are never open at once."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, int as cint, p_uchar, void
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.memory import Arena, IntVector, take_bytes, vector_of
    from ..interrupts import count_work
    from ..rules.relevance import LEVER
    from ..rules.transitions import MOVE, NO_ACTION, PRESS, Move, Rulebook
    from ..rules.world import FLAG_FLIPPED, World
    from .flood import AreaFlood, is_trigger
    from .graph import ContractedGraph


@final
@cclass
class LeverFlood:
    """A *setting* has a bit for each lever that is flipped. Breaks are not counted."""

    arena: Arena
    flood: AreaFlood
    graph: ContractedGraph
    rulebook: Rulebook
    names: IntVector
    # Per node, a bit for each setting in which it was reached.
    settings: p_uchar
    # Pairs of a node and a setting; and of an arc that may yet do more and a setting.
    pending: IntVector
    waiting: IntVector
    forgot_holes: bint

    def __init__(self, flood: AreaFlood) -> None:
        self.arena, self.flood, self.graph, self.rulebook = Arena(), flood, flood.graph, flood.rulebook
        self.names = vector_of([name for name, roles in enumerate(self.rulebook.relevance.names) if roles & LEVER])
        self.settings, self.pending, self.waiting = take_bytes(self.arena, self.graph.count), IntVector(), IntVector()

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def setting_in(self, world: World) -> cint:
        setting: cint = 0
        for bit in range(self.names.size):
            setting |= world.get(FLAG_FLIPPED + self.names.items[bit]) << bit
        return setting

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def put(self, setting: cint) -> cint:
        for bit in range(self.names.size):
            self.rulebook.world.set(FLAG_FLIPPED + self.names.items[bit], setting >> bit & 1)

    @cfunc
    @nogil
    @exceptval(-1)
    def perform(self, move: Move, setting: cint) -> cint:
        """Make a move in the current setting, and return the one after it. The levers are put back."""
        self.flood.objective.perform(self.rulebook, move)
        if move.action != PRESS:
            return setting
        after = self.setting_in(self.rulebook.world)
        self.put(setting)
        return after

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def relax(self) -> void:
        self.forgot_holes, self.rulebook.forgets_holes = self.rulebook.forgets_holes, self.rulebook.relevance.can_break
        self.rulebook.is_relaxed, self.rulebook.exact_roles = True, LEVER

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def restore(self) -> void:
        self.rulebook.is_relaxed, self.rulebook.exact_roles, self.rulebook.forgets_holes = False, 0, self.forgot_holes

    @cfunc
    @nogil
    @exceptval(-1)
    def spread(self, node: cint) -> bint:
        """Reach all that any play from a node does, and maybe more, and tell whether that may be a win."""
        self.relax()
        memset(self.settings, 0, self.graph.count)
        self.pending.size = self.waiting.size = 0
        self.reach(node, self.setting_in(self.rulebook.world))
        has_grown: bint = False
        while self.pending.size or has_grown:
            while self.pending.size:
                setting = self.pending.pop()
                arc = self.graph.first_arc[self.pending.pop()]
                while arc:
                    has_grown |= self.follow(arc, setting)
                    arc = self.graph.arcs[arc].next
            if has_grown:
                count, self.waiting.size, has_grown = self.waiting.size, 0, False
                # Each arc puts back at most itself, so none is overwritten before its turn.
                for index in range(0, count, 2):
                    has_grown |= self.follow(self.waiting.items[index], self.waiting.items[index + 1])
        may_win = self.has_reached_a_win()
        self.restore()
        return may_win

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def reach(self, node: cint, setting: cint) -> cint:
        if not self.settings[node] >> setting & 1:
            self.settings[node] |= 1 << setting
            self.pending.push(node)
            self.pending.push(setting)

    @cfunc
    @nogil
    @exceptval(-1)
    def follow(self, arc: cint, setting: cint) -> bint:
        """Tell whether the world grew."""
        count_work(address(self.graph.interrupts), 4)
        head = self.graph.arcs[arc].head
        has_trigger = is_trigger(self.graph.board.codes[self.graph.cell_of(head)])
        if self.graph.arcs[arc].is_static:
            return self.reach(head, setting)
        self.put(setting)
        move = self.flood.try_arc(arc)
        if move.action == NO_ACTION or (move.action == MOVE and has_trigger):
            self.waiting.push(arc)
            self.waiting.push(setting)
        if move.action == NO_ACTION:
            return False
        if head == self.flood.banned:
            return self.reach(head, setting)
        has_grown = self.flood.objective.changes(self.rulebook, move)
        self.reach(head, self.perform(move, setting))
        return has_grown

    @cfunc
    @nogil
    @exceptval(-1)
    def has_reached_a_win(self) -> bint:
        for node in range(1, self.graph.count):
            if self.settings[node] and (self.graph.is_goal(node) or not self.flood.objective.needs_goal):
                for setting in range(1 << self.names.size):
                    self.put(setting)
                    if self.settings[node] >> setting & 1 and self.flood.is_win(node):
                        return True
        return False
