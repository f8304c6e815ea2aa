"""Sets of bit vectors as reduced, ordered binary decision diagrams. Equal sets have equal numbers."""

from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import address, bint, cast, const_double, const_int, declare, int as cint, p_uchar, pointer, sizeof, struct
from cython import ulonglong

if not compiled:
    from ...containers.memory import Arena, take
    from ...containers.state_registry import MemoryBudget, StateRegistry, hash_words
    from ...interrupts import count_work

NO_VECTORS = declare(const_int, 0)
ALL_VECTORS = declare(const_int, 1)

# Of two sets.
UNION = declare(const_int, 0)
INTERSECTION = declare(const_int, 1)
DIFFERENCE = declare(const_int, 2)
# Of a set and a *cube*, the vectors in which some variables have given values: what the set becomes once those have
# been set so; and the vectors that are in the set once they have.
AFTER_SETTING = declare(const_int, 3)
BEFORE_SETTING = declare(const_int, 4)

# A node is one word: its variable, and then the two sets for 0 and 1 in 28 bits each. Leaves have the last variable.
LEAF_VARIABLE = declare(const_int, 255)
MOST_DIAGRAM_BYTES = declare(const_double, 2e9)

# A cache of results, in which a later one overwrites an earlier one with the same hash.
Memo = struct(question=ulonglong, answer=cint)
MEMO_BITS = declare(const_int, 17)


@final
@cclass
class Diagrams:
    arena: Arena
    memory: MemoryBudget
    nodes: StateRegistry
    memos: pointer[Memo]

    def __init__(self, memory: MemoryBudget) -> None:
        """The budget must be at most MOST_DIAGRAM_BYTES, so that every number fits."""
        self.arena, self.memory, self.nodes = Arena(), memory, StateRegistry(1, memory)
        self.memos = cast(pointer[Memo], take(self.arena, 1 << MEMO_BITS, sizeof(Memo)))
        leaf = packed_triple(LEAF_VARIABLE, 0, 0)
        self.nodes.packed(NO_VECTORS)[0] = leaf
        self.nodes.add(address(leaf))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def branch(self, variable: cint, low: cint, high: cint) -> cint:
        """Return the set that is `low` where a variable is 0, and else `high`. Both may test only later ones."""
        node = packed_triple(variable, low, high)
        return low if low == high else self.nodes.add(address(node))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def variable_of(self, vectors: cint) -> cint:
        return self.nodes.packed(vectors)[0] >> 56

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def given(self, vectors: cint, variable: cint, value: cint) -> cint:
        """Return what is left of a set once a variable, which none that it tests comes before, has a value."""
        node = self.nodes.packed(vectors)[0]
        return cast(cint, node >> (0 if value else 28) & 0xFFFFFFF) if node >> 56 == variable else vectors

    @cfunc
    @nogil
    @exceptval(check=False)
    def holds(self, vectors: cint, bits: p_uchar) -> bint:
        while vectors > ALL_VECTORS:
            variable = self.variable_of(vectors)
            vectors = self.given(vectors, variable, bits[variable])
        return vectors == ALL_VECTORS

    @cfunc
    @nogil
    @exceptval(-1)
    def apply(self, operation: cint, one: cint, other: cint) -> cint:
        if operation <= INTERSECTION:
            one, other = min(one, other), max(one, other)
            if one <= ALL_VECTORS or one == other:
                return other if (one == NO_VECTORS) == (operation == UNION) else one
        elif operation == DIFFERENCE:
            if one == NO_VECTORS or other == ALL_VECTORS or one == other:
                return NO_VECTORS
            if other == NO_VECTORS:
                return one
        elif one == NO_VECTORS or other == ALL_VECTORS:
            return one
        elif self.variable_of(one) >= self.variable_of(other):
            return self.set_first(operation, one, other)
        question = packed_triple(operation + 1, one, other)
        memo = self.memos + (hash_words(address(question), 1) >> (64 - MEMO_BITS))
        if memo.question != question:
            answer = self.split(operation, one, other)
            memo.question, memo.answer = question, answer
        return memo.answer

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def set_first(self, operation: cint, vectors: cint, cube: cint) -> cint:
        """Apply a setting whose first variable comes before any other that the set tests."""
        variable = self.variable_of(cube)
        value: cint = self.given(cube, variable, 0) == NO_VECTORS
        rest = self.given(cube, variable, value)
        if operation == BEFORE_SETTING:
            return self.apply(operation, self.given(vectors, variable, value), rest)
        either = self.apply(UNION, self.given(vectors, variable, 0), self.given(vectors, variable, 1))
        after = self.apply(operation, either, rest)
        return self.branch(variable, NO_VECTORS if value else after, after if value else NO_VECTORS)

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def split(self, operation: cint, one: cint, other: cint) -> cint:
        count_work(address(self.memory.interrupts), 8)
        variable = min(self.variable_of(one), self.variable_of(other))
        low = self.apply(operation, self.given(one, variable, 0), self.given(other, variable, 0))
        high = self.apply(operation, self.given(one, variable, 1), self.given(other, variable, 1))
        return self.branch(variable, low, high)


@cfunc
@nogil
@inline
@exceptval(check=False)
def packed_triple(top: ulonglong, middle: ulonglong, bottom: ulonglong) -> ulonglong:
    return top << 56 | middle << 28 | bottom
