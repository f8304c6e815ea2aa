# More files of the core, for routes.
include "grid_search/passability.py"
include "grid_search/enclosure.py"
include "grid_search/component_labels.py"
include "grid_search/unreachable.py"
include "grid_search/search_direction.py"
