"""Links and fences, from a legend's words to the grid.

`specs` parses them, and `from_rules` works out those that rules give to the things of an editor map. A link may lead
to a map that is not yet read, so readers only note it in `pending`, and `resolving` adds it to the finished grid.
`hints` suggests such rules for the starter legend.
"""
