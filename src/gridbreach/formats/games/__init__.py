"""Game files: legends that also list their maps.

`listing` finds the maps, `reading` makes one grid of them, and `scenarios` says what is asked of it.
"""
