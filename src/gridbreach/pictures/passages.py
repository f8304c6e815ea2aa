"""The labels that the ends of links share. A wide doorway, and the way back through it, are one passage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

from gridbreach.model.position import Pos
from gridbreach.model.wiring import Link

_NEARBY = ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1))


def passages(links: Sequence[Link]) -> dict[str, list[Link]]:
    """Return the links under labels from "A" up. Two share one if their ends are the same, or side by side."""
    unlabelled = defaultdict[frozenset[tuple[int, int]], list[Link]](list)
    for link in links:
        unlabelled[frozenset(link[:2])].append(link)
    labelled, labels = {}, _labels()
    for link in links:
        members = unlabelled.pop(frozenset(link[:2]), [])
        # The list grows as it is read.
        for member in members:
            for ends in product(_around(member.a), _around(member.b)):
                members += unlabelled.pop(frozenset(ends), ())
        if members:
            labelled[next(labels)] = members
    return labelled


def _around(pos: Pos) -> list[tuple[int, int]]:
    return [(pos.x + dx, pos.y + dy) for dx, dy in _NEARBY]


def _labels() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))
