"""Why a question has no route."""

from dataclasses import replace

from gridbreach.model.errors import SearchLimit
from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover
from gridbreach.model.position import Pos
from gridbreach.model.tiles import Loot
from gridbreach.model.wording import sentence
from gridbreach.search.explore import explore

from .diagnosis import diagnose
from .report import Finding


def why_no_route(
    grid: Grid,
    start: Pos,
    goals: tuple[Pos, ...],
    mover: Mover,
    max_states: int | None,
    *,
    collect: bool,
) -> Finding:
    """Say what is in the way. For --collect, that is one stop if any is out of reach by itself."""
    if not collect:
        return diagnose(grid, start, goals, mover, max_states)
    together = f"no one play takes all the loot{' and then reaches the goal' if goals else ''}"
    try:
        reached = explore(grid, start, mover=mover, max_states=max_states)
    except SearchLimit:
        return Finding("unsolvable", sentence(together))
    if missed := [pos for pos in grid.find(Loot) if pos not in reached]:
        finding = diagnose(grid, start, missed[:1], mover, max_states)
        others = f" (nor can {len(missed) - 1:,} more)" if len(missed) > 1 else ""
        message = f"The loot at {tuple(missed[0])} cannot be reached{others}. {finding.message}"
        return replace(finding, message=message)
    if goals and not any(goal in reached for goal in goals):
        return diagnose(grid, start, goals, mover, max_states)
    return Finding("unsolvable", sentence(f"each stop can be reached alone, but {together}"))
