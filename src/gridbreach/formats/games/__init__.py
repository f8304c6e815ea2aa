"""Game files: legends that also list their maps.

`listing` finds the maps, `reading` makes one grid of them, and `quests` says what is asked of it.
"""
