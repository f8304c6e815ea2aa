"""A world: all that one play has changed since the start, as variables with whole values."""

import cython
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcmp, memmove

if not cython.compiled:
    from ..containers.memory import IntVector, grown
    from ..containers.state_registry import MemoryBudget, StateRegistry, hash_words, pair
    from ..interrupts import count_work

# A variable is one of these kinds plus a number below VARIABLE_KIND. Each is 0 at the start.
VARIABLE_KIND = cython.declare(cython.uint, 1 << 29)
# Per cell: 1 once its item is taken, its door opened, its wall broken or its floor fallen.
USED = cython.declare(cython.uint, 0)
# Per group of doors: 1 once it is open.
GROUP_OPEN = cython.declare(cython.uint, 1 * VARIABLE_KIND)
# Per name: how many more of that key are held than at the start.
KEYS_GAINED = cython.declare(cython.uint, 2 * VARIABLE_KIND)
# Per stop of a tour: 1 once it has been made.
STOP_MADE = cython.declare(cython.uint, 3 * VARIABLE_KIND)
# Per name: 1 while that flag is not as it was at the start.
FLAG_FLIPPED = cython.declare(cython.uint, 4 * VARIABLE_KIND)
# Totals, each a variable by itself.
WALLS_BROKEN = cython.declare(cython.uint, 5 * VARIABLE_KIND)
BOMBS_TAKEN = cython.declare(cython.uint, WALLS_BROKEN + 1)
STOPS_MADE = cython.declare(cython.uint, WALLS_BROKEN + 2)
LOOT_TAKEN = cython.declare(cython.uint, WALLS_BROKEN + 3)

# Counts stop here. A level that could spend more keys of one name than this is refused before it is searched.
MOST_GAINED = cython.declare(cython.int, (1 << 30) - 1)


@cython.final
@cython.freelist(8)
@cython.cclass
class World:
    """The variables that are not 0, in order. So the first world is empty, and costs nothing to make on any map."""

    # Each is a variable in the high half and its value in the low half.
    entries: cython.p_ulonglong
    size: cython.int
    capacity: cython.int
    # Whether any variable has been changed, or read, since each of these was last cleared.
    is_changed: cython.bint
    was_read: cython.bint

    def __dealloc__(self) -> None:
        free(self.entries)

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def index_of(self, variable: cython.uint) -> cython.int:
        """Return where a variable's entry is, or would go."""
        low: cython.int = 0
        high: cython.int = self.size
        while low < high:
            middle: cython.int = (low + high) >> 1
            if self.entries[middle] >> 32 < variable:
                low = middle + 1
            else:
                high = middle
        return low

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def get(self, variable: cython.uint) -> cython.int:
        self.was_read = True
        index = self.index_of(variable)
        is_present: cython.bint = index < self.size and self.entries[index] >> 32 == variable
        return cython.cast(cython.int, self.entries[index]) if is_present else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def set(self, variable: cython.uint, value: cython.int) -> cython.int:
        index = self.index_of(variable)
        is_present: cython.bint = index < self.size and self.entries[index] >> 32 == variable
        if value == (cython.cast(cython.int, self.entries[index]) if is_present else 0):
            return 0
        self.is_changed = True
        if not is_present:
            self.reserve(self.size + 1)
            memmove(self.entries + index + 1, self.entries + index, 8 * (self.size - index))
            self.size += 1
        self.entries[index] = pair(variable, value)
        if not value:
            self.size -= 1
            memmove(self.entries + index, self.entries + index + 1, 8 * (self.size - index))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def add(self, variable: cython.uint, change: cython.int) -> cython.int:
        self.set(variable, max(self.get(variable) + change, -MOST_GAINED))

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def reserve(self, count: cython.int) -> cython.int:
        while self.capacity < count:
            self.entries = cython.cast(cython.p_ulonglong, grown(self.entries, cython.address(self.capacity), 8))


@cython.final
@cython.cclass
class WorldRegistry:
    """Numbers distinct worlds from 1."""

    memory: MemoryBudget
    # Two worlds seldom share a 64-bit hash. If they do, the later one takes the next that is free.
    hashes: StateRegistry
    # The entries of all worlds, one after another. Those of world n end at `ends[n]`.
    stored: World
    ends: IntVector

    def __init__(self, memory: MemoryBudget) -> None:
        self.memory, self.hashes, self.stored, self.ends = memory, StateRegistry(1, memory), World(), IntVector()
        self.stored.reserve(1)
        self.ends.push(0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def add(self, world: World) -> cython.int:
        world.reserve(1)
        count_work(cython.address(self.memory.interrupts), world.size >> 2)
        mixed: cython.ulonglong = hash_words(world.entries, world.size)
        number = self.hashes.find(cython.address(mixed))
        while number and not self.is_same(number, world):
            mixed += 1
            number = self.hashes.find(cython.address(mixed))
        if number:
            return number
        self.memory.spend(8 * world.size + 4)
        self.stored.reserve(self.stored.size + world.size)
        number = self.hashes.add(cython.address(mixed))
        memmove(self.stored.entries + self.stored.size, world.entries, 8 * world.size)
        self.stored.size += world.size
        self.ends.push(self.stored.size)
        return number

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(check=False)
    def is_same(self, number: cython.int, world: World) -> cython.bint:
        first = self.ends.items[number - 1]
        is_as_long: cython.bint = self.ends.items[number] - first == world.size
        return is_as_long and memcmp(self.stored.entries + first, world.entries, 8 * world.size) == 0

    @cython.cfunc
    @cython.nogil
    @cython.inline
    @cython.exceptval(-1)
    def load(self, number: cython.int, world: World) -> cython.int:
        first = self.ends.items[number - 1]
        world.reserve(self.ends.items[number] - first + 1)
        world.size, world.is_changed = self.ends.items[number] - first, False
        memmove(world.entries, self.stored.entries + first, 8 * world.size)
