"""A solver's choices as the beam search sees them: a sketch to plan on, and the real moves behind it."""

import cython

if not cython.compiled:
    from ..containers.memory import Arena, IntVector, take, take_bytes, take_ints
    from ..containers.state_registry import hash_words

NO_RESOURCE = cython.declare(cython.int, -1)
BREAKS_RESOURCE = cython.declare(cython.int, 0)

# A node gives one of a resource, or needs `amount` of one, which it may spend. It is plain if it is ground or an item.
Site = cython.struct(
    gives=cython.int,
    needs=cython.int,
    amount=cython.int,
    spends=cython.bint,
    is_plain=cython.bint,
    is_goal=cython.bint,
)

# What has become of a node: nothing yet; its item is taken or its barrier open; it can never be entered again.
UNTOUCHED = cython.declare(cython.int, 0)
CLEARED = cython.declare(cython.int, 1)
COLLAPSED = cython.declare(cython.int, 2)


@cython.cclass
class KeyGraph:
    """Each solver has a subclass, with the nodes of its own graph. The sketch may leave out any rule, since it only
    guides: `begin` and `follow` play by the real ones.

    Node n leads to `ends[starts[n]]` up to `ends[starts[n + 1]]`.
    """

    arena: Arena
    count: cython.int
    resources: cython.int
    sites: cython.pointer[Site]
    starts: cython.p_int
    ends: cython.p_int
    needs_goal: cython.bint
    # Per resource, how many a win must hold at its end.
    quotas: cython.p_int

    # The current state: each node's fate, each resource's count, and a hash of whatever else has changed.
    fates: cython.p_uchar
    held: cython.p_int
    setting: cython.ulonglong
    # The nodes that the mover can roam, and pairs of a choice and the node that it enters.
    reached: IntVector
    choices: IntVector

    @cython.cfunc
    def lay_out(self, count: cython.int, resources: cython.int) -> cython.int:
        self.arena, self.count, self.resources, self.choices = Arena(), count, resources, IntVector()
        self.sites = cython.cast(cython.pointer[Site], take(self.arena, count, cython.sizeof(Site)))
        self.fates, self.held = take_bytes(self.arena, count), take_ints(self.arena, resources)
        self.quotas = take_ints(self.arena, resources)

    @cython.cfunc
    def has_scarce_resource(self) -> cython.bint:
        """Tell whether doors use up keys, or walls bombs. If not, a plan says little."""
        is_spent: cython.bint = False
        has_bombs: cython.bint = False
        for node in range(1, self.count):
            if self.sites[node].spends and self.sites[node].needs != BREAKS_RESOURCE:
                return True
            is_spent |= self.sites[node].spends
            has_bombs |= self.sites[node].gives == BREAKS_RESOURCE
        return is_spent and has_bombs

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def begin(self) -> cython.bint:
        """Go to the start and take what is free. Tell whether that wins."""
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def follow(self, saved: cython.p_int, choice: cython.int) -> cython.bint:
        """Make a choice in a world that `save` wrote, and take what is free. Tell whether that wins."""
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def describe(self) -> cython.int:
        """Bring `fates`, `held` and `setting` up to date."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def list_choices(self) -> cython.int:
        """Bring `choices` up to date."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def save(self, into: IntVector) -> cython.int:
        """Append the current world."""


@cython.cfunc
@cython.nogil
@cython.inline
@cython.exceptval(check=False)
def scrambled(number: cython.ulonglong) -> cython.ulonglong:
    """Return bits that look random. A sum of these is a hash of a set."""
    number += 1
    number = hash_words(cython.address(number), 1)
    return number ^ number >> 29
