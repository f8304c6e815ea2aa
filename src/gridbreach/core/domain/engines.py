"""Every engine, with the features that it supports.

An engine is any kernel, bound, pruning or shortcut. It is used only if it lists every feature of the question, so a
new feature goes to the general engine until another is taught about it.
"""

from cython import ccall, cclass, compiled, exceptval, final, nogil
from cython import bint, cast, declare, ulonglong

if not compiled:
    from .features import (
        ACCEPTED_LOSSES,
        ANY_BREAK_COSTS,
        ANY_COSTS,
        BIG_BODY,
        BREAK_COSTS,
        BREAKS,
        COLLECTING,
        DIAGONALS,
        DOOR_CORNERS,
        DOORS,
        EXCLUDED_CELLS,
        FEATURES,
        FREE_FLOOR,
        INVENTORY,
        LEDGES,
        MECHANICS,
        PUSHES,
        ROAMING,
        SEVERAL_GOALS,
        SHUNNED_KEYS,
        STOPS,
        TRADES,
        UNEVEN_COSTS,
        USES,
        WINS_WITH,
    )

ENGINES: dict[str, "Engine"] = {}


@final
@cclass
class Engine:
    """`part_of` names the engine within which this one works, or is empty."""

    name = declare(str, visibility="readonly")
    part_of = declare(str, visibility="readonly")
    supports = declare(ulonglong, visibility="readonly")
    # For tests and benchmarks: `forcing.py` sets these.
    is_watched = declare(bint, visibility="public")
    is_off = declare(bint, visibility="public")
    pretended = declare(ulonglong, visibility="public")
    was_used = declare(bint, visibility="public")

    def __init__(self, name: str, supports: ulonglong, part_of: str = "") -> None:
        self.name, self.supports, self.part_of = name, supports, part_of
        ENGINES[name] = self

    @ccall
    @nogil
    @exceptval(check=False)
    def accepts(self, features: ulonglong) -> bint:
        """Tell whether to use the engine for a question. Ask this last, after any limits on size."""
        if self.is_off or (features | self.pretended) & ~self.supports:
            return False
        if self.is_watched:
            self.was_used = True
        return True


ONE_COST = declare(ulonglong, ANY_COSTS | DOORS | EXCLUDED_CELLS)
ALL_COSTS = declare(ulonglong, UNEVEN_COSTS | FREE_FLOOR | ANY_COSTS)
ALL_BREAKS = declare(ulonglong, BREAKS | BREAK_COSTS | ANY_BREAK_COSTS)
ALL_MOVERS = declare(ulonglong, DIAGONALS | BIG_BODY | ALL_BREAKS)
# Single steps between neighbours, which depend on nothing that happened before.
PLAIN_STEPS = declare(
    ulonglong, ALL_MOVERS | ALL_COSTS | LEDGES | EXCLUDED_CELLS | DOORS | DOOR_CORNERS | SEVERAL_GOALS
)
ANY_STEPS = declare(ulonglong, PLAIN_STEPS | MECHANICS)

# Grid searches. The first serves whatever the others decline. None has an inventory, so to them no gate ever changes.
Engine("label_astar", PLAIN_STEPS | MECHANICS)
TWO_STACK_ASTAR = declare(Engine, Engine("two_stack_astar", ONE_COST, "label_astar"))
TWO_STACK_BREAKS = declare(Engine, Engine("two_stack_breaks", ONE_COST | BREAKS, "label_astar"))
JUMP_POINT_SEARCH = declare(Engine, Engine("jump_point_search", ANY_COSTS | DIAGONALS, "label_astar"))
BUCKET_ASTAR = declare(
    Engine,
    Engine("bucket_astar", UNEVEN_COSTS | ANY_COSTS | DOORS | DIAGONALS | SEVERAL_GOALS | MECHANICS, "label_astar"),
)
DIAL = declare(
    Engine,
    Engine(
        "dial",
        UNEVEN_COSTS | FREE_FLOOR | DOORS | EXCLUDED_CELLS | BREAKS | BREAK_COSTS | SEVERAL_GOALS | MECHANICS,
        "label_astar",
    ),
)
CANONICAL_DIJKSTRA = declare(
    Engine,
    Engine(
        "canonical_dijkstra",
        DIAGONALS | ANY_COSTS | SEVERAL_GOALS | DOORS | DOOR_CORNERS | LEDGES | EXCLUDED_CELLS | MECHANICS,
        "label_astar",
    ),
)
Engine("bitboard_waves", ALL_COSTS | LEDGES | INVENTORY)
# The same kernels, where a move may be allowed and the move back not.
BUCKET_ONE_WAY = declare(
    Engine, Engine("bucket_one_way", BUCKET_ASTAR.supports | LEDGES | EXCLUDED_CELLS | DOOR_CORNERS, "bucket_astar")
)
DIAL_LEDGES = declare(Engine, Engine("dial_ledges", DIAL.supports | LEDGES, "dial"))

# Where a grid search starts, and proofs that let it stop early.
REVERSED_SEARCH = declare(Engine, Engine("reversed_search", ONE_COST | BREAKS, "two_stack_astar"))
ENCLOSURE_SEARCH = declare(Engine, Engine("enclosure_search", ANY_STEPS, "label_astar"))
COMPONENT_LABELS = declare(Engine, Engine("component_labels", ANY_STEPS, "label_astar"))

# For fields: the kernels get a board on which a mover of size 1 has the moves of a big one.
Engine("erosion", ANY_STEPS, "label_astar")
# For fields and ranges: each spares the solvers some cells of a map on which a door or a hole can matter later.
Engine("door_seeds", ANY_STEPS & ~BIG_BODY & ~ALL_BREAKS | INVENTORY)
Engine("field_bounds", ANY_STEPS & ~BIG_BODY | INVENTORY)
Engine("plain_range", ANY_STEPS | INVENTORY)
FIELD_REPAIR = declare(Engine, Engine("field_repair", ANY_STEPS & ~BIG_BODY, "label_astar"))
RANGE_FLOOD = declare(Engine, Engine("range_flood", ANY_STEPS & ~BIG_BODY, "label_astar"))
Engine("gateways", ANY_STEPS | INVENTORY, "label_astar")

# Shortcuts on the way to an engine.
DIRECT_ROUTE = declare(Engine, Engine("direct_route", PLAIN_STEPS & ~BIG_BODY | MECHANICS, "label_astar"))
RELAXED_REPLAY = declare(Engine, Engine("relaxed_replay", ANY_STEPS, "label_astar"))
ANY_ITEMS = declare(ulonglong, ANY_STEPS | INVENTORY | USES | TRADES)
Engine("grid_bounds", ANY_ITEMS | STOPS)
DISTANT_EVENTS = declare(Engine, Engine("distant_events", ANY_STEPS | INVENTORY, "grid_bounds"))
Engine("nearby_window", ANY_ITEMS, "grid_bounds")
Engine("far_items", ANY_ITEMS | STOPS, "grid_bounds")
Engine("idle_blocks", ANY_ITEMS | STOPS | PUSHES)
Engine("near_blocks", ANY_ITEMS | PUSHES, "solver")
Engine("extra_boxes", ANY_STEPS | INVENTORY)
Engine("dense_goals", ANY_STEPS, "label_astar")
Engine("digging", ANY_STEPS & ~BIG_BODY | INVENTORY)

# The solver, and what plugs into its search for "whether". In a simple play each step enters one cell and changes
# nothing else, and a win is at a goal or a stop.
SIMPLE_PLAY = declare(ulonglong, ANY_STEPS & ~EXCLUDED_CELLS | INVENTORY | STOPS | SHUNNED_KEYS)
SIMPLE_PLAY |= COLLECTING | ROAMING | ACCEPTED_LOSSES
ANY_PLAY = declare(ulonglong, SIMPLE_PLAY | PUSHES | USES | TRADES | WINS_WITH)
Engine("solver", ANY_PLAY)
TAKING_FREE_GAINS = declare(Engine, Engine("taking_free_gains", ANY_PLAY, "solver"))
REDUNDANT_BARRIERS = declare(Engine, Engine("redundant_barriers", ANY_PLAY, "solver"))
SURE_RETURNS = declare(Engine, Engine("sure_returns", ANY_PLAY, "solver"))
ITEM_SYMMETRY = declare(Engine, Engine("item_symmetry", ANY_PLAY, "solver"))
DIRECT_TUNNELS = declare(Engine, Engine("direct_tunnels", SIMPLE_PLAY, "solver"))
BOMB_BOUND = declare(Engine, Engine("bomb_bound", SIMPLE_PLAY, "direct_tunnels"))
SYMBOLIC_SEARCH = declare(Engine, Engine("symbolic_search", SIMPLE_PLAY & ~BIG_BODY, "solver"))
SYMBOLIC_FLAGS = declare(Engine, Engine("symbolic_flags", SYMBOLIC_SEARCH.supports, "symbolic_search"))
BLOCK_PROSPECTS = declare(Engine, Engine("block_prospects", ANY_PLAY, "solver"))
MAP_SUMMARIES = declare(Engine, Engine("map_summaries", ANY_PLAY & ~(STOPS | ACCEPTED_LOSSES), "solver"))
EVIDENT_LOSS = declare(Engine, Engine("evident_loss", ANY_PLAY, "block_prospects"))
PUSH_SEARCH = declare(Engine, Engine("push_search", ANY_PLAY, "block_prospects"))

# What plugs into its search for "how much".
MATCHING_BOUND = declare(Engine, Engine("matching_bound", ANY_PLAY, "block_prospects"))
LONG_WALKS = declare(Engine, Engine("long_walks", ANY_PLAY, "solver"))
SPENT_MAPS = declare(Engine, Engine("spent_maps", ANY_PLAY & ~WINS_WITH, "solver"))
LANDMARK_BOUND = declare(Engine, Engine("landmark_bound", ANY_PLAY, "solver"))
TOGGLE_BOUND = declare(Engine, Engine("toggle_bound", SIMPLE_PLAY, "solver"))
PATTERN_DATABASE = declare(Engine, Engine("pattern_database", ANY_PLAY, "solver"))
SUBSET_DOMINANCE = declare(Engine, Engine("subset_dominance", ANY_PLAY & ~PUSHES, "solver"))
Engine("forgetting", ANY_STEPS & ~EXCLUDED_CELLS & ~BIG_BODY | INVENTORY, "solver")

# A search that takes long pauses to find some win, and to shorten it.
EARLY_WIN = declare(Engine, Engine("early_win", ANY_PLAY, "solver"))
BEAM_SEARCH = declare(Engine, Engine("beam_search", SIMPLE_PLAY & ~(STOPS | BIG_BODY), "solver"))
Engine("greedy_tour", SIMPLE_PLAY & ~BIG_BODY | USES | TRADES)
# The plain search has the first turn to itself, since that settles most levels before anything else could be set up.
HEAD_START = declare(Engine, Engine("head_start", ANY_PLAY, "solver"))

# The general engine plays by the rulebook alone, so it takes whatever no other does.
Engine("general", (cast(ulonglong, 1) << len(FEATURES)) - 1)
