"""Floods over the contracted graph, in the rulebook's current world."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import NULL, address, bint, declare, int as cint, p_int, p_uchar, ulonglong
from cython.cimports.libc.string import memset

if not compiled:
    from ..containers.memory import Arena, IntVector, take_bytes, take_ints
    from ..domain.cell_codes import CRUMBLE, KEY, KEY_IF, LOOT_IF, SWITCH, is_wall
    from ..domain.engines import TAKING_FREE_GAINS
    from ..domain.moves import ENDLESS
    from ..interrupts import count_work
    from ..rules.objective import Objective
    from ..rules.reached import TAKEN
    from ..rules.relevance import ENDING, HARMFUL, VARIES, VOLATILE
    from ..rules.transitions import AT_REST, BREAK, FIRST_LINK, MOVE, NO_ACTION, PICKUP, PRESS, UNLOCK, Move, Rulebook
    from ..rules.world import KEYS_GAINED, LOOT_TAKEN, USED, VARIABLE_KIND
    from .graph import ContractedGraph

# What `area` takes on its way. Nothing; the gains that can never take a move away; those that cannot end a play sooner
# either; and those of them that can moreover never be lost or used up by a later move.
TAKE_NOTHING = declare(cint, 0)
TAKE_HARMLESS = declare(cint, 1)
TAKE_UNENDING = declare(cint, 2)
TAKE_LASTING = declare(cint, 3)


@cfunc
@nogil
@inline
@exceptval(check=False)
def is_trigger(code: cint) -> bint:
    """Tell whether what a cell does to the world may depend on a condition."""
    return code == SWITCH or KEY_IF <= code <= LOOT_IF


@final
@cclass
class AreaFlood:
    """A move is *quiet* if it changes nothing, and *lasting* if nothing that may happen later can take it away.

    An *area* is the nodes that quiet, lasting moves join both ways. So it can grow, and never comes apart. A *region*
    is those that quiet moves join both ways for now, such as the rooms on either side of an open gate.
    """

    arena: Arena
    graph: ContractedGraph
    rulebook: Rulebook
    objective: Objective
    takes_gains: bint
    # Whether some goal lies on the way to somewhere, so that a play which ends sooner may miss something.
    goals_block: bint
    # Whether the flood under way is of a region.
    is_for_now: bint

    # A node's mark is `generation` once this flood has reached it.
    marks: p_int
    generation: cint
    reached: IntVector
    # The arcs that lead out of what was reached; and those that take a break, until it is their turn.
    frontier: IntVector
    walls: IntVector
    # The lowest node reached, among those that `can_name` an area.
    name: cint
    can_name: p_uchar
    # Unless this is NULL, each item with `needs` that a move could take gets TAKEN in it.
    taken: p_uchar
    # In a relaxed flood, a node whose item or switch counts for nothing; and per node, the round in which its key is.
    banned: cint
    rounds: p_int
    keys: IntVector

    def __init__(self, graph: ContractedGraph, rulebook: Rulebook, objective: Objective, features: ulonglong) -> None:
        self.arena, self.graph, self.rulebook, self.objective = Arena(), graph, rulebook, objective
        self.reached, self.frontier, self.walls, self.keys = IntVector(), IntVector(), IntVector(), IntVector()
        self.marks, self.can_name = take_ints(self.arena, graph.count), take_bytes(self.arena, graph.count)
        self.takes_gains = TAKING_FREE_GAINS.accepts(features)
        for node in range(1, graph.count):
            self.can_name[node] = True
            self.goals_block |= graph.is_goal(node) and not objective.roams and not self.is_dead_end(node)

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_dead_end(self, node: cint) -> bint:
        """Tell whether a node leads only back to the one node that leads to it."""
        arc = self.graph.arcs + self.graph.first_arc[node]
        return not arc.tail or (not arc.next and arc.twin != 0 and self.graph.arcs_in[node] == 1 and arc.head != node)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def has_reached(self, node: cint) -> bint:
        return self.marks[node] == self.generation

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def reach(self, node: cint) -> cint:
        self.marks[node] = self.generation
        self.reached.push(node)
        if self.can_name[node] and node < self.name:
            self.name = node

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def begin(self, node: cint) -> cint:
        if self.generation == 1 << 30:
            memset(self.marks, 0, 4 * self.graph.count)
            self.generation = 0
        self.generation += 1
        self.reached.size = self.frontier.size = self.walls.size = 0
        self.name = self.graph.count
        self.reach(node)

    # One move.

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def would_take(self, cell: cint) -> bint:
        """Tell whether entering a cell would take an item that has `needs`, if it were still there."""
        has_needs: bint = KEY_IF <= self.graph.board.codes[cell] <= LOOT_IF
        return has_needs and self.rulebook.mover.collects and self.rulebook.is_triggered(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def try_exit(self, exit_index: cint) -> Move:
        """Return an exit's move, with no action if it cannot be made, and leave the rulebook saying if it lasts."""
        self.rulebook.read_volatile = False
        move = self.rulebook.move(self.graph.exits[exit_index].origin, self.graph.exits[exit_index].way)
        if not self.objective.allows(self.rulebook, move):
            move.action = NO_ACTION
        elif self.taken != NULL and not self.rulebook.is_relaxed and self.would_take(move.cell):
            self.taken[move.cell] |= TAKEN
        return move

    @cfunc
    @nogil
    @exceptval(check=False)
    def try_arc(self, arc: cint) -> Move:
        """Return one of an arc's moves that can be made, and a lasting one if there is any."""
        best: Move = Move(NO_ACTION, 0, 0, 0, 0)
        exit_index = self.graph.arcs[arc].first_exit
        while exit_index:
            move = self.try_exit(exit_index)
            if move.action != NO_ACTION:
                if not self.rulebook.read_volatile:
                    return move
                best = move
            exit_index = self.graph.exits[exit_index].next
        self.rulebook.read_volatile = True
        return best

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_open(self, arc: cint) -> bint:
        """Tell whether an arc has a quiet move that lasts long enough."""
        if self.graph.arcs[arc].is_static:
            return True
        move = self.try_arc(arc)
        return self.lasts(move) and not self.objective.changes(self.rulebook, move)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def lasts(self, move: Move) -> bint:
        """Tell whether what `try_arc` gave will do for this flood. A free gain may bring a switch or item to life."""
        if not self.rulebook.read_volatile:
            return True
        return self.is_for_now and move.action != NO_ACTION and not is_trigger(self.graph.board.codes[move.cell])

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_free_gain(self, move: Move, taking: cint) -> bint:
        """Tell whether a move that changes the world spends nothing, and is one that `taking` allows."""
        bad: cint = HARMFUL | (ENDING if taking >= TAKE_UNENDING and self.goals_block else 0)
        if (
            not taking
            or self.rulebook.board.codes[move.cell] == CRUMBLE
            or (bad & ENDING and self.objective.stops.cells.size)
        ):
            return False
        rule = self.rulebook.tiles.rule_at(self.rulebook.board, move.cell)
        if move.action == BREAK:
            return (
                self.rulebook.mover.breaks >= self.rulebook.board.walls()
                and self.rulebook.most_breaks >= ENDLESS
                and not (self.rulebook.relevance.holes_harm)
            )
        if move.action == UNLOCK:
            is_lasting: bint = taking < TAKE_LASTING or not self.rulebook.roles_of(rule.name) & VOLATILE
            is_harmful: bint = (
                self.rulebook.tile_roles[self.rulebook.tiles.id_at(self.rulebook.board, move.cell)] & HARMFUL
            )
            return is_lasting and not is_harmful and not (rule.consumes and self.rulebook.roles_of(rule.name) & VARIES)
        if move.action == PRESS:
            only_sets: bint = not self.rulebook.any_has(rule.off, VARIES) and not self.rulebook.any_has(
                rule.toggle, VARIES
            )
            return only_sets and not self.rulebook.any_has(rule.on, bad)
        gain = self.rulebook.gain_of(move.cell) if move.action == PICKUP else USED
        if gain == LOOT_TAKEN:
            return not bad & ENDING
        return not 0 <= gain - KEYS_GAINED < VARIABLE_KIND or not self.rulebook.roles_of(gain - KEYS_GAINED) & bad

    # The floods.

    @cfunc
    @nogil
    @exceptval(-1)
    def area(self, node: cint, taking: cint) -> cint:
        """Flood the area round a node, and return the node that names it. A goal is an area by itself."""
        self.is_for_now = False
        return self.spread_both_ways(node, taking)

    @cfunc
    @nogil
    @exceptval(-1)
    def region(self, node: cint, taking: cint) -> cint:
        """The same for a region. No gain that it takes can shut a way, so the mover can always come back."""
        self.is_for_now = True
        return self.spread_both_ways(node, taking)

    @cfunc
    @nogil
    @exceptval(-1)
    def spread_both_ways(self, node: cint, taking: cint) -> cint:
        self.begin(node)
        taking *= self.takes_gains
        done: cint = 0
        has_gained: bint = False
        while done < self.reached.size:
            while done < self.reached.size:
                arc = self.graph.first_arc[self.reached.items[done]]
                done += 1
                while arc:
                    count_work(address(self.graph.interrupts), 4)
                    head = self.graph.arcs[arc].head
                    if not self.has_reached(head) or head == self.graph.arcs[arc].tail:
                        has_gained |= self.meet(arc, taking)
                    arc = self.graph.arcs[arc].next
            while has_gained and done == self.reached.size:
                has_gained = self.meet_frontier_again(taking)
        return self.name if self.name < self.graph.count else node

    @cfunc
    @nogil
    @exceptval(-1)
    def meet(self, arc: cint, taking: cint) -> bint:
        """Take an arc's head into the area, or else put the arc on the frontier. Tell whether the world changed."""
        ends = self.graph.arcs[arc]
        if (
            ends.twin
            and ends.head != ends.tail
            and not self.graph.is_goal(ends.head)
            and not self.graph.is_goal(ends.tail)
        ):
            if ends.is_static:
                if self.is_open(ends.twin):
                    return self.reach(ends.head)
            else:
                move = self.try_arc(arc)
                if self.lasts(move):
                    changes = self.objective.changes(self.rulebook, move)
                    if (not changes or self.is_free_gain(move, taking)) and self.is_open(ends.twin):
                        self.objective.perform(self.rulebook, move)
                        self.reach(ends.head)
                        return changes
        self.frontier.push(arc)

    @cfunc
    @nogil
    @exceptval(-1)
    def meet_frontier_again(self, taking: cint) -> bint:
        waiting, self.frontier.size = self.frontier.size, 0
        has_gained: bint = False
        # Each arc puts back at most itself, so none is overwritten before its turn.
        for index in range(waiting):
            count_work(address(self.graph.interrupts), 4)
            arc = self.graph.arcs + self.frontier.items[index]
            if not self.has_reached(arc.head) or arc.head == arc.tail:
                has_gained |= self.meet(self.frontier.items[index], taking)
        return has_gained

    @cfunc
    @nogil
    @exceptval(-1)
    def spread_surely(self, breaks: cint, targets: p_uchar) -> bint:
        """Go on from the last area by any lasting moves that spend nothing, or at most so many harmless breaks.

        All that this reaches, some play does. Tell whether that is a win, or one of `targets` unless that is NULL.
        """
        done: cint = 0
        is_found: bint = False
        self.walls.size = 0
        while done < self.reached.size:
            node = self.reached.items[done]
            done += 1
            is_found |= targets != NULL and targets[node] != 0
            is_found |= self.is_sure_win(node)
            if is_found and targets != NULL:
                return True
            arc = 0 if self.may_end_play(node) else self.graph.first_arc[node]
            while arc:
                count_work(address(self.graph.interrupts), 4)
                if not self.has_reached(self.graph.arcs[arc].head):
                    self.follow_surely(arc, breaks)
                arc = self.graph.arcs[arc].next
            if done == self.reached.size and breaks:
                breaks -= 1
                self.reach_walls()
        return is_found

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def follow_surely(self, arc: cint, breaks: cint) -> cint:
        if self.graph.arcs[arc].is_static:
            return self.reach(self.graph.arcs[arc].head)
        move = self.try_arc(arc)
        if self.rulebook.read_volatile:
            return 0
        if move.action == BREAK:
            if breaks and not self.rulebook.relevance.holes_harm:
                self.walls.push(self.graph.arcs[arc].head)
        elif not self.objective.changes(self.rulebook, move) or self.is_free_gain(move, TAKE_LASTING):
            self.reach(self.graph.arcs[arc].head)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def reach_walls(self) -> cint:
        while self.walls.size:
            node = self.walls.pop()
            if not self.has_reached(node):
                self.reach(node)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_sure_win(self, node: cint) -> bint:
        self.rulebook.read_volatile = False
        return self.is_win(node) and not self.rulebook.read_volatile

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_win(self, node: cint) -> bint:
        may_win: bint = self.graph.is_goal(node) or not self.objective.needs_goal
        return may_win and self.objective.is_win(self.rulebook, self.graph.cell_of(node))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def may_end_play(self, node: cint) -> bint:
        return self.graph.is_goal(node) and not self.objective.roams

    @cfunc
    @nogil
    @exceptval(-1)
    def spread_relaxed(self, node: cint, counts_breaks: bint) -> bint:
        """Reach all that any play from a node does, and maybe more, and tell whether that may be a win.

        Nothing is used up, but with `counts_breaks` no node is reached that lies behind more walls than there are
        breaks. Keys count from the round after they are found. The world is left as the relaxation made it.
        """
        forgot = self.rulebook.forgets_holes
        self.rulebook.is_relaxed, self.rulebook.forgets_holes = True, self.rulebook.relevance.can_break
        self.begin(node)
        self.keys.size = 0
        done: cint = 0
        round_number: cint = 1
        spent: cint = 0
        while True:
            has_grown: bint = False
            while done < self.reached.size:
                node = self.reached.items[done]
                done += 1
                is_end: bint = self.graph.is_goal(node) and self.objective.ends_play(
                    self.rulebook, self.graph.cell_of(node)
                )
                arc = 0 if is_end else self.graph.first_arc[node]
                while arc:
                    has_grown |= self.follow_relaxed(arc, round_number, forgot)
                    arc = self.graph.arcs[arc].next
            if not has_grown and self.walls.size and self.rulebook.breaks_left() > spent * counts_breaks:
                spent += 1
                self.reach_walls()
                continue
            if not has_grown and not self.keys.size:
                break
            if not has_grown:
                round_number += 1
                while self.keys.size:
                    self.objective.perform(self.rulebook, Move(PICKUP, self.keys.pop(), AT_REST, 0, 0))
            while self.follow_frontier_relaxed(round_number, forgot):
                pass
        self.rulebook.is_relaxed, self.rulebook.forgets_holes = False, forgot
        for index in range(self.reached.size):
            node = self.reached.items[index]
            if self.is_win(node):
                return True
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def follow_frontier_relaxed(self, round_number: cint, are_walls_free: bint) -> bint:
        waiting, self.frontier.size = self.frontier.size, 0
        has_grown: bint = False
        for index in range(waiting):
            has_grown |= self.follow_relaxed(self.frontier.items[index], round_number, are_walls_free)
        return has_grown

    @cfunc
    @nogil
    @exceptval(-1)
    def follow_relaxed(self, arc: cint, round_number: cint, are_walls_free: bint) -> bint:
        """Follow an arc, and keep it on the frontier if it may yet do more. Tell whether the world grew."""
        count_work(address(self.graph.interrupts), 4)
        head = self.graph.arcs[arc].head
        cell = self.graph.cell_of(head)
        code = self.graph.board.codes[cell]
        if self.graph.arcs[arc].is_static or (self.has_reached(head) and not is_trigger(code)):
            if not self.has_reached(head):
                self.reach(head)
            return False
        move = self.try_arc(arc)
        if move.action == NO_ACTION or (move.action == MOVE and is_trigger(code)):
            self.frontier.push(arc)
        if move.action == NO_ACTION:
            return False
        if is_wall(code) and move.way < FIRST_LINK and not are_walls_free and not self.rulebook.world.get(USED + cell):
            self.walls.push(head)
            move.action = MOVE
        elif not self.has_reached(head):
            self.reach(head)
        is_key: bint = move.action == PICKUP and (code == KEY or code == KEY_IF)
        if is_key and self.rounds != NULL:
            if self.rounds[head]:
                return False
            self.rounds[head] = round_number
        if head == self.banned or self.objective.ends_play(self.rulebook, cell):
            return False
        if is_key and self.rounds != NULL:
            return self.keys.push(cell)
        changes = self.objective.changes(self.rulebook, move)
        self.objective.perform(self.rulebook, move)
        return changes
