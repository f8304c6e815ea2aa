"""The areas that doors cut a digger's map into."""

import cython

if not cython.compiled:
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
    cell: cython.int
    heading: cython.int
    for cell in doors:
        area_at[cell] = cell
    areas: list[list[int]] = []
    for cell in cells:
        joined = [cell]
        for heading in range(4):
            if (steps.leaving[cell] | steps.arriving[cell]) >> heading & 1:
                joined.append(cell + steps.board.offsets[heading])
        for member in joined:
            first: cython.int = member
            if not area_at[first]:
                with cython.nogil:
                    fill_area(steps, area_at, first, pending)
        areas.append([area_at[cython.cast(cython.int, other)] for other in joined])
    return areas


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def fill_area(steps: StepTable, area_at: cython.p_int, first: cython.int, pending: IntVector) -> cython.int:
    area_at[first] = first
    pending.push(first)
    while pending.size:
        count_work(cython.address(steps.rules.interrupts), 1)
        cell = pending.pop()
        for heading in range(4):
            other = cell + steps.board.offsets[heading]
            if (steps.leaving[cell] | steps.arriving[cell]) >> heading & 1 and not area_at[other]:
                area_at[other] = first
                pending.push(other)
