# Joins the core's Python files into one C unit, so that calls between them are direct and can be inlined.
include "memory.py"
include "codes.py"
include "lanes.py"
include "board.py"
include "filling.py"
