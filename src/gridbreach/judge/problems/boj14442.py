"""Baekjoon 14442: the shortest way from corner to corner that breaks at most k walls."""

from collections.abc import Sequence

from gridbreach.judge.problem import Case, Problem
from gridbreach.judge.reader import Reader

from .corners import count_cells, read_rows


def read(reader: Reader) -> list[Case]:
    height, width, breaks = reader.numbers("the size and the breaks, as 'rows columns k'", 3)
    return [Case(read_rows(reader, *reader.checked_size(height, width)), breaks)]


def write(cases: Sequence[Case]) -> str:
    (case,) = cases
    return f"{case.height} {case.width} {case.breaks}\n{case.text}\n"


PROBLEM = Problem("the cells on the shortest way, both ends included", read, write, count_cells)
