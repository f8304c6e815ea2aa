"""The kernels for questions in which nothing is picked up.

`label_astar` serves every mover and map. Each other kernel is here because it is at least 1.5 times as fast on its own
ground. `router.py` chooses among them for routes, and `distance_field.py` for fields.
"""
