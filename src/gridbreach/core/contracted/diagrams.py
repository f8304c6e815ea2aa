"""Sets of bit vectors as reduced, ordered binary decision diagrams. Equal sets have equal numbers."""

import cython

if not cython.compiled:
    from ..containers.memory import Arena, take
    from ..containers.state_registry import MemoryBudget, StateRegistry, hash_words
    from ..interrupts import count_work

NO_VECTORS = cython.declare(cython.int, 0)
ALL_VECTORS = cython.declare(cython.int, 1)

# Of two sets.
UNION = cython.declare(cython.int, 0)
INTERSECTION = cython.declare(cython.int, 1)
DIFFERENCE = cython.declare(cython.int, 2)
# Of a set and a variable: its vectors once that has gone from 0 to 1; and those that are in it once that is 1.
AFTER_SETTING = cython.declare(cython.int, 3)
BEFORE_SETTING = cython.declare(cython.int, 4)

# A node is one word: its variable, and then the two sets for 0 and 1 in 28 bits each. Leaves have the last variable.
LEAF_VARIABLE = cython.declare(cython.int, 255)
MOST_DIAGRAM_BYTES = cython.declare(cython.double, 2e9)

# A cache of results, in which a later one overwrites an earlier one with the same hash.
Memo = cython.struct(question=cython.ulonglong, answer=cython.int)
MEMO_BITS = cython.declare(cython.int, 17)


@cython.final
@cython.cclass
class Diagrams:
    arena: Arena
    memory: MemoryBudget
    nodes: StateRegistry
    memos: cython.pointer[Memo]

    def __init__(self, memory: MemoryBudget) -> None:
        """The budget must be at most MOST_DIAGRAM_BYTES, so that every number fits."""
        self.arena, self.memory, self.nodes = Arena(), memory, StateRegistry(1, memory)
        self.memos = cython.cast(cython.pointer[Memo], take(self.arena, 1 << MEMO_BITS, cython.sizeof(Memo)))
        leaf = packed_triple(LEAF_VARIABLE, 0, 0)
        self.nodes.packed(NO_VECTORS)[0] = leaf
        self.nodes.add(cython.address(leaf))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def branch(self, variable: cython.int, low: cython.int, high: cython.int) -> cython.int:
        """Return the set that is `low` where a variable is 0, and else `high`. Both may test only later ones."""
        node = packed_triple(variable, low, high)
        return low if low == high else self.nodes.add(cython.address(node))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def variable_of(self, vectors: cython.int) -> cython.int:
        return self.nodes.packed(vectors)[0] >> 56

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def given(self, vectors: cython.int, variable: cython.int, value: cython.int) -> cython.int:
        """Return what is left of a set once a variable, which none that it tests comes before, has a value."""
        node = self.nodes.packed(vectors)[0]
        return cython.cast(cython.int, node >> (0 if value else 28) & 0xFFFFFFF) if node >> 56 == variable else vectors

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def holds(self, vectors: cython.int, bits: cython.p_uchar) -> cython.bint:
        while vectors > ALL_VECTORS:
            variable = self.variable_of(vectors)
            vectors = self.given(vectors, variable, bits[variable])
        return vectors == ALL_VECTORS

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def apply(self, operation: cython.int, one: cython.int, other: cython.int) -> cython.int:
        if operation <= INTERSECTION:
            one, other = min(one, other), max(one, other)
            if one <= ALL_VECTORS or one == other:
                return other if (one == NO_VECTORS) == (operation == UNION) else one
        elif operation == DIFFERENCE:
            if one == NO_VECTORS or other == ALL_VECTORS or one == other:
                return NO_VECTORS
            if other == NO_VECTORS:
                return one
        elif self.variable_of(one) >= other:
            if operation == BEFORE_SETTING:
                return self.given(one, other, 1)
            return self.branch(other, NO_VECTORS, self.given(one, other, 0))
        question = packed_triple(operation + 1, one, other)
        memo = self.memos + (hash_words(cython.address(question), 1) >> (64 - MEMO_BITS))
        if memo.question != question:
            answer = self.split(operation, one, other)
            memo.question, memo.answer = question, answer
        return memo.answer

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def split(self, operation: cython.int, one: cython.int, other: cython.int) -> cython.int:
        count_work(cython.address(self.memory.interrupts), 8)
        is_set: cython.bint = operation <= DIFFERENCE
        variable = min(self.variable_of(one), self.variable_of(other) if is_set else other)
        low = self.apply(operation, self.given(one, variable, 0), self.given(other, variable, 0) if is_set else other)
        high = self.apply(operation, self.given(one, variable, 1), self.given(other, variable, 1) if is_set else other)
        return self.branch(variable, low, high)


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def packed_triple(top: cython.ulonglong, middle: cython.ulonglong, bottom: cython.ulonglong) -> cython.ulonglong:
    return top << 56 | middle << 28 | bottom
