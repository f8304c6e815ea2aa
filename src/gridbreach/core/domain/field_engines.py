"""The engines for fields and ranges that are chosen in Python. They are declared here, so that all exist at once."""

import cython

if not cython.compiled:
    from .features import ALL_BREAKS, BIG_BODY, EXTRA_COSTS, INVENTORY, MECHANICS, PLAIN_STEPS, Engine

ANY_STEPS = cython.declare(cython.ulonglong, PLAIN_STEPS | MECHANICS)

# Each gives the kernels a simpler board, on which a mover of size 1 has the same moves.
Engine("erosion", ANY_STEPS, "label_astar")
Engine("exclusions", PLAIN_STEPS & ~BIG_BODY | EXTRA_COSTS, "label_astar")

# Each spares the planner some cells of a map on which a door or a hole can matter later.
Engine("door_seeds", ANY_STEPS & ~BIG_BODY & ~ALL_BREAKS | INVENTORY)
Engine("field_bounds", ANY_STEPS & ~BIG_BODY | INVENTORY)
Engine("plain_range", ANY_STEPS | INVENTORY)
