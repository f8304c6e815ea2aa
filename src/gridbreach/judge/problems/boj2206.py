"""Baekjoon 2206: the shortest way from corner to corner that breaks at most one wall."""

from collections.abc import Sequence

from gridbreach.judge.problem import Case, Problem
from gridbreach.judge.reader import Reader

from .corners import count_cells, read_rows


def read(reader: Reader) -> list[Case]:
    return [Case(read_rows(reader, *reader.size()), breaks=1)]


def write(cases: Sequence[Case]) -> str:
    (case,) = cases
    return f"{case.height} {case.width}\n{case.text}\n"


PROBLEM = Problem("the cells on the shortest way, both ends included", read, write, count_cells)
