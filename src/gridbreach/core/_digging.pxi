# More files of the core, for digging.

include "reachability/tunnels.py"
include "reachability/bomb_bound.py"
include "reachability/shortfall.py"
include "digging/step_table.py"
include "digging/wall_prices.py"
include "digging/cell_labels.py"
include "digging/label_field.py"
include "digging/visit_counts.py"
include "digging/areas.py"
include "digging/playing.py"
