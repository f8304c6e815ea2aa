"""Explaining a jailbreak: the doors to open, and how many each prisoner would need alone."""

from gridbreach.judge.problem import Solution
from gridbreach.model.tiles import Floor, Wall
from gridbreach.model.wording import counted, place
from gridbreach.pictures.panel import Event, Panel
from gridbreach.search.connect import Connection, connect
from gridbreach.search.explore import OUTSIDE, explore


def doors_opened(solution: Solution, connection: Connection | None) -> tuple[Panel, list[str]]:
    """Show all that is open to the outside afterwards. If there is no way, show that with every door open."""
    grid, opened = solution.grid, solution.grid.copy()
    for pos in connection.walls if connection else grid.find(Wall):
        opened[pos] = Floor()
    events, details = [], []
    for prisoner in solution.targets:
        if alone := connect(grid, [OUTSIDE, prisoner]):
            events.append(Event(prisoner, "a prisoner", 0, "target"))
            details.append(f"Alone, the prisoner at {place(prisoner)} would need {counted(len(alone.walls), 'door')}.")
        else:
            events.append(Event(prisoner, "a prisoner is walled in", 0, "wanted"))
    summary = "Even with every door open, not both prisoners can leave."
    if connection:
        events += (Event(pos, "open a door", moment) for moment, pos in enumerate(connection.walls, start=1))
        summary = f"Opening {counted(len(connection.walls), 'door')} frees both; a door that they share counts once."
    return Panel(grid, summary, None, reached=explore(opened, OUTSIDE).array, events=tuple(events)), details
