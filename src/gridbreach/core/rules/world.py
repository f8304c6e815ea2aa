"""A world: all that one play has changed since the start, as variables with whole values."""

from cython import cclass, cfunc, compiled, exceptval, final, freelist, inline, nogil
from cython import address, bint, cast, declare, int as cint, p_ulonglong, uint, ulonglong
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcmp, memmove

if not compiled:
    from ..containers.memory import IntVector, grown
    from ..containers.state_registry import MemoryBudget, StateRegistry, hash_words, pair
    from ..interrupts import count_work

# A variable is one of these kinds plus a number below VARIABLE_KIND. Each is 0 at the start.
VARIABLE_KIND = declare(uint, 1 << 29)
# Per cell: 1 once its item is taken, its door opened, its wall broken or its floor fallen.
USED = declare(uint, 0)
# Per group of doors: 1 once it is open.
GROUP_OPEN = declare(uint, 1 * VARIABLE_KIND)
# Per name: how many more of that key are held than at the start.
KEYS_GAINED = declare(uint, 2 * VARIABLE_KIND)
# Per stop of a tour: 1 once it has been made.
STOP_MADE = declare(uint, 3 * VARIABLE_KIND)
# Per name: 1 while that flag is not as it was at the start.
FLAG_FLIPPED = declare(uint, 4 * VARIABLE_KIND)
# Totals, each a variable by itself.
WALLS_BROKEN = declare(uint, 5 * VARIABLE_KIND)
BOMBS_TAKEN = declare(uint, WALLS_BROKEN + 1)
STOPS_MADE = declare(uint, WALLS_BROKEN + 2)
LOOT_TAKEN = declare(uint, WALLS_BROKEN + 3)

# Counts stop here. A level that could spend more keys of one name than this is refused before it is searched.
MOST_GAINED = declare(cint, (1 << 30) - 1)


@final
@freelist(8)
@cclass
class World:
    """The variables that are not 0, in order. So the first world is empty, and costs nothing to make on any map."""

    # Each is a variable in the high half and its value in the low half.
    entries: p_ulonglong
    size: cint
    capacity: cint
    # Whether any variable has been changed, or read, since each of these was last cleared.
    is_changed: bint
    was_read: bint

    def __dealloc__(self) -> None:
        free(self.entries)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def index_of(self, variable: uint) -> cint:
        """Return where a variable's entry is, or would go."""
        low: cint = 0
        high: cint = self.size
        while low < high:
            middle: cint = (low + high) >> 1
            if self.entries[middle] >> 32 < variable:
                low = middle + 1
            else:
                high = middle
        return low

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def get(self, variable: uint) -> cint:
        self.was_read = True
        index = self.index_of(variable)
        is_present: bint = index < self.size and self.entries[index] >> 32 == variable
        return cast(cint, self.entries[index]) if is_present else 0

    @cfunc
    @nogil
    @exceptval(-1)
    def set(self, variable: uint, value: cint) -> cint:
        index = self.index_of(variable)
        is_present: bint = index < self.size and self.entries[index] >> 32 == variable
        if value == (cast(cint, self.entries[index]) if is_present else 0):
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

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def add(self, variable: uint, change: cint) -> cint:
        self.set(variable, max(self.get(variable) + change, -MOST_GAINED))

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def reserve(self, count: cint) -> cint:
        while self.capacity < count:
            self.entries = cast(p_ulonglong, grown(self.entries, address(self.capacity), 8))


@final
@cclass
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

    @cfunc
    @nogil
    @exceptval(-1)
    def add(self, world: World) -> cint:
        world.reserve(1)
        count_work(address(self.memory.interrupts), world.size >> 2)
        mixed: ulonglong = hash_words(world.entries, world.size)
        number = self.hashes.find(address(mixed))
        while number and not self.is_same(number, world):
            mixed += 1
            number = self.hashes.find(address(mixed))
        if number:
            return number
        self.memory.spend(8 * world.size + 4)
        self.stored.reserve(self.stored.size + world.size)
        number = self.hashes.add(address(mixed))
        memmove(self.stored.entries + self.stored.size, world.entries, 8 * world.size)
        self.stored.size += world.size
        self.ends.push(self.stored.size)
        return number

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_same(self, number: cint, world: World) -> bint:
        first = self.ends.items[number - 1]
        is_as_long: bint = self.ends.items[number] - first == world.size
        return is_as_long and memcmp(self.stored.entries + first, world.entries, 8 * world.size) == 0

    @cfunc
    @nogil
    @inline
    @exceptval(-1)
    def load(self, number: cint, world: World) -> cint:
        first = self.ends.items[number - 1]
        world.reserve(self.ends.items[number] - first + 1)
        world.size, world.is_changed = self.ends.items[number] - first, False
        memmove(world.entries, self.stored.entries + first, 8 * world.size)
