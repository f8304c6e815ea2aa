"""The areas that doors cut a digger's map into."""

from cython import cfunc, compiled, exceptval, nogil
from cython import address, cast, int as cint, p_int

if not compiled:
    from ..containers.memory import Arena, IntVector, take_ints
    from ..interrupts import count_work
    from .step_table import StepTable


def areas_beside(steps: StepTable, doors: list[int], cells: list[int]) -> list[list[int]]:
    """Return, for each of some cells, its own area and then that of each neighbour which a straight step joins it to.

    An area is named by one of its cells. Each door is an area by itself, and a ledge joins its two ends both ways.
    """
    arena: Arena = Arena()
    area_at = take_ints(arena, steps.board.size)
    pending: IntVector = IntVector()
    cell: cint
    heading: cint
    for cell in doors:
        area_at[cell] = cell
    areas: list[list[int]] = []
    for cell in cells:
        joined = [cell]
        for heading in range(4):
            if (steps.leaving[cell] | steps.arriving[cell]) >> heading & 1:
                joined.append(cell + steps.board.offsets[heading])
        for member in joined:
            first: cint = member
            if not area_at[first]:
                with nogil:
                    fill_area(steps, area_at, first, pending)
        areas.append([area_at[cast(cint, other)] for other in joined])
    return areas


@cfunc
@nogil
@exceptval(-1)
def fill_area(steps: StepTable, area_at: p_int, first: cint, pending: IntVector) -> cint:
    area_at[first] = first
    pending.push(first)
    while pending.size:
        count_work(address(steps.rules.interrupts), 1)
        cell = pending.pop()
        for heading in range(4):
            other = cell + steps.board.offsets[heading]
            if (steps.leaving[cell] | steps.arriving[cell]) >> heading & 1 and not area_at[other]:
                area_at[other] = first
                pending.push(other)
