"""The moves of one mover when nothing is picked up and nothing is remembered.

This is the rulebook (`rules/transitions.py`) worked out in advance for the fast kernels, and is tested against it.
It holds for the *regular* cells, those with no mark on the board. To it, mechanics are floor and fences are absent.
"""

from cython import cclass, cfunc, compiled, exceptval, final, freelist, inline, nogil
from cython import bint, cast, const_double, const_int, declare, double, int as cint, p_uchar, uchar, ulonglong

if not compiled:
    from ..interrupts import InterruptCheck
    from .board import Board
    from .cell_codes import DOOR, EXCLUDED, HARD_WALL, LEDGE, is_ground, is_ledge, is_wall
    from .engines import ALL_BREAKS
    from .features import ANY_BREAK_COSTS, BIG_BODY, BREAK_COSTS, BREAKS, DIAGONALS, DOOR_CORNERS, DOORS, INVENTORY
    from .geometry import side_of

# What a cell is to one mover. A door's kind is given by the caller, per tile id.
BLOCKED = declare(const_int, 0)
OPEN = declare(const_int, 1)
BREAKABLE = declare(const_int, 2)
# A closed door that the mover can pass.
SHUT = declare(const_int, 3)
# The same, but open to a mover that stands on another cell of the same tile id.
SAME_GROUP = declare(const_int, 4)
ONE_WAY = declare(const_int, 5)
AVOIDED = declare(const_int, 6)

DOOR_KINDS = {"blocked": BLOCKED, "open": OPEN, "shut": SHUT, "same_group": SAME_GROUP}

KIND_OF = declare(uchar[256])
for _code in range(256):
    KIND_OF[_code] = OPEN if is_ground(_code) else BREAKABLE if is_wall(_code) else BLOCKED
    if is_ledge(_code) or _code == EXCLUDED:
        KIND_OF[_code] = ONE_WAY if is_ledge(_code) else AVOIDED

# The same, if every wall were already broken.
ALL_BROKEN_KIND_OF = declare(uchar[256])
for _code in range(256):
    ALL_BROKEN_KIND_OF[_code] = OPEN if is_wall(_code) else KIND_OF[_code]

# The same, if every ledge were floor.
LEDGELESS_KIND_OF = declare(uchar[256])
for _code in range(256):
    LEDGELESS_KIND_OF[_code] = OPEN if is_ledge(_code) else KIND_OF[_code]

# A break budget that cannot run out.
ENDLESS = declare(const_int, 1 << 30)

# Sums of the same fractions in another order differ in their last bits. Within this share, costs count as tied.
COST_TOLERANCE = declare(double, 2.0**-42)
RELATIVE_TOLERANCE: float = COST_TOLERANCE
# A lower bound rules out a cost only if it is higher by this share. It is wider, since a bound is one product and
# a cost is a long sum, whose rounding errors add up.
BOUND_MARGIN = declare(const_double, 1e-9)
ROUNDING_MARGIN: float = BOUND_MARGIN


@cfunc
@nogil
@inline
@exceptval(check=False)
def clears_corners(barred: cint, corners: cint) -> bint:
    """Tell whether a diagonal is allowed when so many of the two cells beside it are barred.

    This is the kernels' one copy of the rule in `Rulebook.passes_corners`, without the fences.
    """
    return barred <= corners


# By 16 * corners + a bit for each open straight neighbour: a bit for each diagonal that its corners allow, from bit 0.
CLEAR_DIAGONALS = declare(uchar[48])
for _entry in range(48):
    for _bit in range(4):
        CLEAR_DIAGONALS[_entry] |= (
            clears_corners((~_entry >> side_of(_bit, 0) & 1) + (~_entry >> side_of(_bit, 1) & 1), _entry // 16) << _bit
        )


@final
@cclass
class MoverSpec:
    """All that the core knows of a mover."""

    breaks = declare(double, visibility="readonly")
    break_cost: double
    # 0 for a mover that takes only straight steps.
    diagonal_cost: double
    # How many of the two cells beside a diagonal may be barred.
    corners: cint
    size: cint
    collects: bint
    # The keys that it holds by name, or None. The core only hands them back, to have the names turned into numbers.
    keys: object
    opens: bint
    # An array of TerrainRule, which is empty if the mover takes all terrain as it is.
    terrain_rules: bytes
    names_terrain: bint

    def __init__(
        self,
        *,
        breaks: double,
        break_cost: double,
        diagonal_cost: double,
        corners: cint,
        size: cint,
        collects: bint,
        keys: object,
        opens: bint,
        terrain_rules: bytes,
    ) -> None:
        self.breaks, self.break_cost, self.diagonal_cost = breaks, break_cost, diagonal_cost
        self.corners, self.size, self.collects, self.keys = corners, size, collects, keys
        self.opens, self.terrain_rules, self.names_terrain = opens, terrain_rules, bool(terrain_rules)


@final
@freelist(8)
@cclass
class MoveRules:
    """One mover on one board, for one question. Nothing is picked up and nothing is remembered."""

    board = declare(Board, visibility="readonly")
    mover: MoverSpec
    # On a board with mechanics, the fixed Rulebook that decides the moves at irregular cells; otherwise None.
    rulebook = declare(object, visibility="public")
    features = declare(ulonglong, visibility="readonly")
    breaks: cint
    break_cost: double
    # What the kernels for even ground take each straight step to cost.
    even_cost: double
    headings: cint
    diagonal_cost: double
    corners: cint
    size: cint
    kinds: p_uchar
    doors: bytes
    door_kinds: p_uchar
    door_count: cint
    # Whether every total is a whole number, and so free of rounding.
    whole = declare(bint, visibility="public")
    interrupts: InterruptCheck

    def __init__(
        self, board: Board, mover: MoverSpec, doors: bytes, extra_breaks: double = 0, is_whole: bint = True
    ) -> None:
        """`doors` has the kind of each door, by its tile id. `is_whole` is about the costs of gates and links."""
        self.configure(board, mover, mover.breaks + extra_breaks, mover.break_cost, mover.size, doors)
        self.whole &= is_whole

    @cfunc
    def configure(
        self, board: Board, mover: MoverSpec, breaks: double, break_cost: double, size: cint, doors: bytes
    ) -> cint:
        self.board, self.mover, self.kinds, self.even_cost = board, mover, KIND_OF, board.cheapest
        self.breaks = 0 if board.walls() == 0 else ENDLESS if breaks >= board.walls() else cast(cint, breaks)
        self.break_cost, self.headings = break_cost, 8 if mover.diagonal_cost else 4
        self.diagonal_cost, self.corners, self.size = mover.diagonal_cost, mover.corners, size
        self.doors, self.door_kinds, self.door_count = doors, doors, len(doors)
        self.whole = not mover.diagonal_cost and not board.fractions and break_cost % 1 == 0
        features = board.features & ~INVENTORY
        features |= (DIAGONALS if self.headings == 8 else 0) | (BIG_BODY if size > 1 else 0)
        if self.breaks:
            features |= BREAKS | (BREAK_COSTS if break_cost else 0)
            features |= ANY_BREAK_COSTS if break_cost and (break_cost % 1 or board.counts[HARD_WALL]) else 0
        if self.passes_doors():
            features |= DOORS | (DOOR_CORNERS if self.headings == 8 else 0)
        self.features = features

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def features_with(self, budget: cint) -> ulonglong:
        """Return the features of a search that may make only so many of the mover's breaks."""
        return self.features if budget else self.features & ~ALL_BREAKS

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def tolerance(self) -> double:
        """Return the share by which two costs may differ and still be tied."""
        return 0 if self.whole else COST_TOLERANCE

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def is_no_dearer(self, cost: double, other: double) -> bint:
        return cost <= other * (1 + self.tolerance())

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def own_kind(self, cell: cint) -> cint:
        code: cint = self.board.codes[cell]
        return self.door_kind(cell) if code == DOOR else self.kinds[code]

    @cfunc
    @nogil
    @exceptval(check=False)
    def door_kind(self, cell: cint) -> cint:
        # The range is tested because another thread may be editing this cell.
        tile_id = self.board.value_of(cell)
        return self.door_kinds[cast(cint, tile_id)] if tile_id < self.door_count else BLOCKED

    @cfunc
    @nogil
    @exceptval(check=False)
    def body_kind(self, anchor: cint) -> cint:
        # The scan meets the solid border before it could leave the board.
        for row in range(self.size):
            for column in range(self.size):
                kind = self.own_kind(anchor + row * self.board.stride + column)
                if kind != OPEN and kind != SHUT and kind != SAME_GROUP:
                    return BLOCKED
        return OPEN

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def kind(self, cell: cint) -> cint:
        return self.own_kind(cell) if self.size == 1 else self.body_kind(cell)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def kind_from(self, here: cint, cell: cint) -> cint:
        kind = self.kind(cell)
        if kind != SAME_GROUP:
            return kind
        inside: bint = self.board.codes[here] == DOOR and self.board.value_of(here) == self.board.value_of(cell)
        return OPEN if inside else SHUT

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def bars(self, here: cint, heading: cint) -> cint:
        kind = self.kind_from(here, here + self.board.offsets[heading & 3])
        return kind != OPEN and kind != AVOIDED

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def allows(self, here: cint, heading: cint) -> bint:
        """Tell whether one may move on from `here`, given a break if the move needs one."""
        codes = self.board.codes
        if is_ledge(codes[here]) and codes[here] - LEDGE != heading:
            return False
        there = here + self.board.offsets[heading]
        kind = self.kind_from(here, there)
        if heading < 4:
            return OPEN <= kind <= SHUT or (kind == ONE_WAY and codes[there] - LEDGE == heading)
        return kind == OPEN and clears_corners(self.bars(here, heading) + self.bars(here, heading + 1), self.corners)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def can_stand(self, cell: cint) -> bint:
        kind = self.kind(cell)
        return kind != BLOCKED and kind != AVOIDED and (kind != BREAKABLE or self.breaks > 0)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def ground_cost(self, anchor: cint) -> double:
        """Return the cost of a straight step onto a cell: the dearest cell under the body."""
        if self.size == 1:
            return self.board.cost_of(anchor)
        dearest: double = 0
        for row in range(self.size):
            for column in range(self.size):
                cell = anchor + row * self.board.stride + column
                dearest = max(dearest, self.board.cost_of(min(cell, self.board.size - 1)))
        return dearest

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def step_cost(self, there: cint, heading: cint) -> double:
        return self.ground_cost(there) * (self.diagonal_cost if heading >= 4 else 1.0)

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def break_price(self, wall: cint) -> double:
        return self.break_cost * (self.board.value_of(wall) if self.board.codes[wall] == HARD_WALL else 1.0)

    @cfunc
    @nogil
    @exceptval(check=False)
    def passes_doors(self) -> bint:
        kinds: uchar = BLOCKED
        for tile_id in range(self.door_count):
            kinds |= self.door_kinds[tile_id]
        return kinds != BLOCKED


@cfunc
@nogil
@inline
@exceptval(check=False)
def walkable(rules: MoveRules, codes: p_uchar, cell: cint) -> cint:
    if codes[cell] == DOOR:
        return rules.door_kind(cell) != BLOCKED
    return KIND_OF[codes[cell]] == OPEN


@cfunc
def rules_on(board: Board, like: MoveRules, breaks: double, size: cint, doors: bytes) -> MoveRules:
    """Return the rules for a mover that steps and pays like another."""
    rules: MoveRules = MoveRules.__new__(MoveRules)
    rules.configure(board, like.mover, breaks, like.break_cost, size, doors)
    rules.whole, rules.rulebook = like.whole, like.rulebook
    return rules


def after_any_breaks(rules: MoveRules) -> MoveRules:
    """Return rules under which no way is dearer than it is under these, whichever holes were made before."""
    # A diagonal cannot break a wall, but may enter or pass one that is already broken.
    opens_corners: bint = rules.headings == 8 and rules.breaks
    relaxed: MoveRules = MoveRules.__new__(MoveRules)
    relaxed.configure(rules.board, rules.mover, ENDLESS if opens_corners else rules.breaks, 0, rules.size, rules.doors)
    relaxed.whole = rules.whole
    if opens_corners:
        relaxed.kinds = ALL_BROKEN_KIND_OF
    return relaxed
