# More files of the core, for fields.
include "containers/radix_sort.py"
include "rules/erosion.py"
include "grid_search/canonical_dijkstra.py"
include "rules/splicing.py"
include "domain/exclusions.py"
include "domain/field_engines.py"
