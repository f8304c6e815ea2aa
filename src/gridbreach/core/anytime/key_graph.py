"""A solver's choices as the beam search sees them: a sketch to plan on, and the real moves behind it."""

from cython import cclass, cfunc, compiled, exceptval, inline, nogil
from cython import address, bint, cast, declare, int as cint, p_int, p_uchar, pointer, sizeof, struct, ulonglong

if not compiled:
    from ..containers.memory import Arena, IntVector, take, take_bytes, take_ints
    from ..containers.state_registry import hash_words

NO_RESOURCE = declare(cint, -1)
BREAKS_RESOURCE = declare(cint, 0)

# A node gives one of a resource, or needs `amount` of one, which it may spend. It is plain if it is ground or an item.
Site = struct(gives=cint, needs=cint, amount=cint, spends=bint, is_plain=bint, is_goal=bint)

# What has become of a node: nothing yet; its item is taken or its barrier open; it can never be entered again.
UNTOUCHED = declare(cint, 0)
CLEARED = declare(cint, 1)
COLLAPSED = declare(cint, 2)


@cclass
class KeyGraph:
    """Each solver has a subclass, with the nodes of its own graph. The sketch may leave out any rule, since it only
    guides: `begin` and `follow` play by the real ones.

    Node n leads to `ends[starts[n]]` up to `ends[starts[n + 1]]`.
    """

    arena: Arena
    count: cint
    resources: cint
    sites: pointer[Site]
    starts: p_int
    ends: p_int
    needs_goal: bint
    # Per resource, how many a win must hold at its end.
    quotas: p_int

    # The current state: each node's fate, each resource's count, and a hash of whatever else has changed.
    fates: p_uchar
    held: p_int
    setting: ulonglong
    # The nodes that the mover can roam, and pairs of a choice and the node that it enters.
    reached: IntVector
    choices: IntVector

    @cfunc
    def lay_out(self, count: cint, resources: cint) -> cint:
        self.arena, self.count, self.resources, self.choices = Arena(), count, resources, IntVector()
        self.sites = cast(pointer[Site], take(self.arena, count, sizeof(Site)))
        self.fates, self.held = take_bytes(self.arena, count), take_ints(self.arena, resources)
        self.quotas = take_ints(self.arena, resources)

    @cfunc
    def has_scarce_resource(self) -> bint:
        """Tell whether doors use up keys, or walls bombs. If not, a plan says little."""
        is_spent: bint = False
        has_bombs: bint = False
        for node in range(1, self.count):
            if self.sites[node].spends and self.sites[node].needs != BREAKS_RESOURCE:
                return True
            is_spent |= self.sites[node].spends
            has_bombs |= self.sites[node].gives == BREAKS_RESOURCE
        return is_spent and has_bombs

    @cfunc
    @nogil
    @exceptval(-1)
    def begin(self) -> bint:
        """Go to the start and take what is free. Tell whether that wins."""
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def follow(self, saved: p_int, choice: cint) -> bint:
        """Make a choice in a world that `save` wrote, and take what is free. Tell whether that wins."""
        return False

    @cfunc
    @nogil
    @exceptval(-1)
    def describe(self) -> cint:
        """Bring `fates`, `held` and `setting` up to date."""

    @cfunc
    @nogil
    @exceptval(-1)
    def list_choices(self) -> cint:
        """Bring `choices` up to date."""

    @cfunc
    @nogil
    @exceptval(-1)
    def save(self, into: IntVector) -> cint:
        """Append the current world."""


@cfunc
@nogil
@inline
@exceptval(check=False)
def scrambled(number: ulonglong) -> ulonglong:
    """Return bits that look random. A sum of these is a hash of a set."""
    number += 1
    number = hash_words(address(number), 1)
    return number ^ number >> 29
