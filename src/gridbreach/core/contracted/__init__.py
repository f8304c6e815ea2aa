"""The contracted engine: the general engine's questions, on a map where only the moves that can change are left.

It knows no rule of its own. A move that reads nothing of the world is *static*, and any other is *dynamic*.

    ContractedGraph    the strongly connected components of the static moves, and the arcs between them
    AreaFlood          in one world: the region that the mover can roam and come back from, and the ways out
    LeverFlood         a relaxed flood that still follows a few levers exactly
    Winnability        the search over (region, world): can it be won?
    LossSearch         the same states again: can it be lost?
    ReachSearch        and again: what can be reached?
    SymbolicSearch     all three at once, on sets of worlds, where there are too many to try one by one
    ExitChoices        the same choices for the beam search of `anytime`, which looks for some win
    Walks              the cheapest static walk from a stance to each dynamic move
    LandmarkBound      a lower bound on the cost that is left
    EventSearch        A* from one change of the world to the next
"""
