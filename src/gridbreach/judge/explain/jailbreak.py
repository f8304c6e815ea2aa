"""Explaining a jailbreak: the doors to open, and how many each prisoner would need alone."""

from gridbreach.formats.text import parse
from gridbreach.judge.problem import NO_WAY, Case, Solution
from gridbreach.judge.problems.boj9376 import AS_WALLS
from gridbreach.model.tiles import Floor, Wall
from gridbreach.model.wording import counted, place
from gridbreach.pictures.panel import Event, Panel
from gridbreach.search.connect import Connection, connect
from gridbreach.search.explore import OUTSIDE, explore


def doors_opened(case: Case, solution: Solution, connection: Connection) -> tuple[Panel, list[str]]:
    """Show all that is open to the outside afterwards. If there is no way, show that with every door open."""
    prison, doors = parse(case.text, AS_WALLS), connection.walls
    events, details = [], []
    for prisoner in solution.targets:
        if alone := connect(prison, [OUTSIDE, prisoner]):
            events.append(Event(prisoner, "a prisoner", 0, "target"))
            details.append(f"Alone, the prisoner at {place(prisoner)} would need {counted(len(alone.walls), 'door')}.")
        else:
            events.append(Event(prisoner, "a prisoner is walled in", 0, "wanted"))
    events += (Event(pos, "open a door", moment) for moment, pos in enumerate(doors, start=1))
    summary = f"Opening {counted(len(doors), 'door')} frees both; a door that they share counts once."
    if solution.answer == NO_WAY:
        summary, doors = "Even with every door open, not both prisoners can leave.", prison.find(Wall)
    elif not doors:
        summary = "Both can walk out without opening a door."
    for pos in doors:
        prison[pos] = Floor()
    return Panel(solution.grid, summary, None, reached=explore(prison, OUTSIDE).array, events=tuple(events)), details
