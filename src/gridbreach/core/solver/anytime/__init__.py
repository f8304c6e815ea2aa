"""Finds some win early and improves it. None of it proves anything but that the level can be won.

KeyGraph       a sketch of the level: which node gives what, and which needs what
RelaxedPlan    a tree of doors that would win if their order did not matter, and the keys that it leaves over
BeamSearch     a search over the solver's own choices, guided by that plan
Shortener      local search on the order in which a win takes its items
Incumbent      the cheapest win so far
"""
