"""What a question involves, as a mask of features, and which of them each engine supports.

An engine is any kernel, bound, pruning or shortcut. It is used only if it lists every feature of the question, so a
new feature goes to the general engine until another is taught about it.
"""

import cython

FEATURES: dict[str, int] = {}


@cython.cfunc
def new_feature(name: str) -> cython.ulonglong:
    FEATURES[name] = cython.cast(cython.ulonglong, 1) << len(FEATURES)
    return FEATURES[name]


# Of the mover.
DIAGONALS = cython.declare(cython.ulonglong, new_feature("diagonals"))
BIG_BODY = cython.declare(cython.ulonglong, new_feature("big_body"))
BREAKS = cython.declare(cython.ulonglong, new_feature("breaks"))
# Breaks that cost extra; and that differ from wall to wall, or are not whole.
BREAK_COSTS = cython.declare(cython.ulonglong, new_feature("break_costs"))
ANY_BREAK_COSTS = cython.declare(cython.ulonglong, new_feature("any_break_costs"))

# Of the map. Floor of more than one cost; floor of cost 0; floor whose cost is not a small whole number.
UNEVEN_COSTS = cython.declare(cython.ulonglong, new_feature("uneven_costs"))
FREE_FLOOR = cython.declare(cython.ulonglong, new_feature("free_floor"))
ANY_COSTS = cython.declare(cython.ulonglong, new_feature("any_costs"))
LEDGES = cython.declare(cython.ulonglong, new_feature("ledges"))
EXCLUDED_CELLS = cython.declare(cython.ulonglong, new_feature("excluded_cells"))
# Doors that the mover can pass; and the same together with diagonals, which a closed door bars.
DOORS = cython.declare(cython.ulonglong, new_feature("doors"))
DOOR_CORNERS = cython.declare(cython.ulonglong, new_feature("door_corners"))
# The mechanics. Conditional tiles are items and goals with `needs`.
LINKS = cython.declare(cython.ulonglong, new_feature("links"))
FORCED_LINKS = cython.declare(cython.ulonglong, new_feature("forced_links"))
FENCES = cython.declare(cython.ulonglong, new_feature("fences"))
SWITCHES = cython.declare(cython.ulonglong, new_feature("switches"))
GATES = cython.declare(cython.ulonglong, new_feature("gates"))
CONDITIONAL_TILES = cython.declare(cython.ulonglong, new_feature("conditional_tiles"))
ICE_FLOOR = cython.declare(cython.ulonglong, new_feature("ice"))
CONVEYORS = cython.declare(cython.ulonglong, new_feature("conveyors"))
CRUMBLING_FLOOR = cython.declare(cython.ulonglong, new_feature("crumbling_floor"))
# Doors that cost other than 1 to open; and a question's extra costs, where a cell's code has no room for them.
DOOR_COSTS = cython.declare(cython.ulonglong, new_feature("door_costs"))
EXTRA_COSTS = cython.declare(cython.ulonglong, new_feature("extra_costs"))
MECHANICS = cython.declare(cython.ulonglong, LINKS | FORCED_LINKS | FENCES | SWITCHES | GATES | CONDITIONAL_TILES)
MECHANICS |= ICE_FLOOR | CONVEYORS | CRUMBLING_FLOOR | DOOR_COSTS | EXTRA_COSTS
MECHANIC_FEATURES = MECHANICS
# A cell code that has not been given a feature.
UNKNOWN_TILES = cython.declare(cython.ulonglong, new_feature("unknown_tiles"))

# Of the question. With an inventory, a route may depend on what was picked up or opened on the way.
SEVERAL_GOALS = cython.declare(cython.ulonglong, new_feature("several_goals"))
INVENTORY = cython.declare(cython.ulonglong, new_feature("inventory"))
STOPS = cython.declare(cython.ulonglong, new_feature("stops"))
# What the checker may ask besides: to leave a key, take all loot, go on past the goal, pass over some softlocks.
SHUNNED_KEYS = cython.declare(cython.ulonglong, new_feature("shunned_keys"))
COLLECTING = cython.declare(cython.ulonglong, new_feature("collecting"))
ROAMING = cython.declare(cython.ulonglong, new_feature("roaming"))
ACCEPTED_LOSSES = cython.declare(cython.ulonglong, new_feature("accepted_losses"))

ENGINES: dict[str, "Engine"] = {}


@cython.final
@cython.cclass
class Engine:
    """`part_of` names the engine within which this one works, or is empty."""

    name = cython.declare(str, visibility="readonly")
    part_of = cython.declare(str, visibility="readonly")
    supports = cython.declare(cython.ulonglong, visibility="readonly")
    # For tests and benchmarks: `forcing.py` sets these.
    is_watched = cython.declare(cython.bint, visibility="public")
    is_off = cython.declare(cython.bint, visibility="public")
    pretended = cython.declare(cython.ulonglong, visibility="public")
    was_used = cython.declare(cython.bint, visibility="public")

    def __init__(self, name: str, supports: cython.ulonglong, part_of: str = "") -> None:
        self.name, self.supports, self.part_of = name, supports, part_of
        ENGINES[name] = self

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def accepts(self, features: cython.ulonglong) -> cython.bint:
        """Tell whether to use the engine for a question. Ask this last, after any limits on size."""
        if self.is_off or (features | self.pretended) & ~self.supports:
            return False
        if self.is_watched:
            self.was_used = True
        return True


ONE_COST = cython.declare(cython.ulonglong, ANY_COSTS | DOORS | EXCLUDED_CELLS)
ALL_COSTS = cython.declare(cython.ulonglong, UNEVEN_COSTS | FREE_FLOOR | ANY_COSTS)
ALL_BREAKS = cython.declare(cython.ulonglong, BREAKS | BREAK_COSTS | ANY_BREAK_COSTS)
ALL_MOVERS = cython.declare(cython.ulonglong, DIAGONALS | BIG_BODY | ALL_BREAKS)
# Single steps between neighbours, which depend on nothing that happened before.
PLAIN_STEPS = cython.declare(
    cython.ulonglong, ALL_MOVERS | ALL_COSTS | LEDGES | EXCLUDED_CELLS | DOORS | DOOR_CORNERS | SEVERAL_GOALS
)
KEYS_AND_DOORS = cython.declare(cython.ulonglong, PLAIN_STEPS | INVENTORY | STOPS | SHUNNED_KEYS)

# Grid searches. The first serves whatever the others decline. None has an inventory, so to them no gate ever changes.
LABEL_ASTAR = cython.declare(Engine, Engine("label_astar", PLAIN_STEPS | MECHANICS))
TWO_STACK_ASTAR = cython.declare(Engine, Engine("two_stack_astar", ONE_COST, "label_astar"))
TWO_STACK_BREAKS = cython.declare(Engine, Engine("two_stack_breaks", ONE_COST | BREAKS, "label_astar"))
JUMP_POINT_SEARCH = cython.declare(Engine, Engine("jump_point_search", ANY_COSTS | DIAGONALS, "label_astar"))
BUCKET_ASTAR = cython.declare(
    Engine,
    Engine("bucket_astar", UNEVEN_COSTS | ANY_COSTS | DOORS | DIAGONALS | SEVERAL_GOALS | MECHANICS, "label_astar"),
)
DIAL = cython.declare(
    Engine,
    Engine(
        "dial",
        UNEVEN_COSTS | FREE_FLOOR | DOORS | EXCLUDED_CELLS | BREAKS | BREAK_COSTS | SEVERAL_GOALS | MECHANICS,
        "label_astar",
    ),
)
BITBOARD_WAVES = cython.declare(Engine, Engine("bitboard_waves", ALL_COSTS | LEDGES | INVENTORY))

# Shortcuts on the way to an engine.
DIRECT_ROUTE = cython.declare(Engine, Engine("direct_route", PLAIN_STEPS & ~BIG_BODY | MECHANICS, "label_astar"))
RELAXED_REPLAY = cython.declare(Engine, Engine("relaxed_replay", PLAIN_STEPS | MECHANICS | INVENTORY))
GRID_BOUNDS = cython.declare(Engine, Engine("grid_bounds", PLAIN_STEPS | INVENTORY))
NEARBY_WINDOW = cython.declare(Engine, Engine("nearby_window", PLAIN_STEPS | INVENTORY, "grid_bounds"))
FAR_ITEMS = cython.declare(Engine, Engine("far_items", PLAIN_STEPS | INVENTORY, "grid_bounds"))

# The planner with its floods, and its bounds and prunings.
PLANNER = cython.declare(Engine, Engine("planner", KEYS_AND_DOORS))
PATTERN_DATABASE = cython.declare(Engine, Engine("pattern_database", KEYS_AND_DOORS, "planner"))
HELD_KARP_BOUND = cython.declare(Engine, Engine("held_karp_bound", KEYS_AND_DOORS, "planner"))
SHORTEST_PATH_TREES = cython.declare(Engine, Engine("shortest_path_trees", KEYS_AND_DOORS, "planner"))
SUBSET_DOMINANCE = cython.declare(Engine, Engine("subset_dominance", KEYS_AND_DOORS, "planner"))
FORGETTING_HOLES = cython.declare(Engine, Engine("forgetting_holes", KEYS_AND_DOORS, "planner"))
ITEM_SYMMETRY = cython.declare(Engine, Engine("item_symmetry", KEYS_AND_DOORS, "planner"))

# The contracted engine, and its bounds and prunings.
ANY_PLAY = cython.declare(cython.ulonglong, KEYS_AND_DOORS | MECHANICS | COLLECTING | ROAMING | ACCEPTED_LOSSES)
CONTRACTED = cython.declare(Engine, Engine("contracted", ANY_PLAY))
TAKING_FREE_GAINS = cython.declare(Engine, Engine("taking_free_gains", ANY_PLAY, "contracted"))
SURE_RETURNS = cython.declare(Engine, Engine("sure_returns", ANY_PLAY, "contracted"))
LOOSE_ITEM_SYMMETRY = cython.declare(Engine, Engine("loose_item_symmetry", ANY_PLAY, "contracted"))
LANDMARK_BOUND = cython.declare(Engine, Engine("landmark_bound", ANY_PLAY, "contracted"))

# The general engine plays by the rulebook alone, so it takes whatever no other does.
GENERAL = cython.declare(Engine, Engine("general", (cython.cast(cython.ulonglong, 1) << len(FEATURES)) - 1))
