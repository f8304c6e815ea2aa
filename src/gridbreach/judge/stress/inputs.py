"""The small inputs to try, in order. A program that starts slowly gets through only the first hundred or so."""

from collections.abc import Iterator
from itertools import count, islice, product
from random import Random
from typing import Literal, NamedTuple

from gridbreach.judge.problem import Case, Problem

from .input_specs import InputSpec, framed

_RANDOM_PER_SMALL = 3
_CANDIDATES = (1, 6, 6)


class Input(NamedTuple):
    """The cases of one run. `completes` is 0, except on the last input among the maps of that many cells."""

    cases: tuple[Case, ...]
    kind: Literal["example", "smallest", "random", "shrunk", "large"]
    completes: int = 0


def inputs(problem: Problem, spec: InputSpec, seed: int) -> Iterator[Input]:
    """Yield all the tiniest inputs, then random ones between the next smallest, without end."""
    smallest, randoms = _smallest(spec), _random_inputs(problem, spec, Random(seed))
    for small in smallest:
        yield small
        if small.completes >= spec.first_cells:
            break
    for small in smallest:
        yield from islice(randoms, _RANDOM_PER_SMALL)
        yield small


def _smallest(spec: InputSpec) -> Iterator[Input]:
    for cells in count(1):
        cases = filter(spec.is_valid, _every_case(spec, cells))
        batch = tuple(islice(cases, spec.most_cases))
        while batch:
            following = tuple(islice(cases, spec.most_cases))
            yield Input(batch, "smallest", completes=0 if following else cells)
            batch = following


def _every_case(spec: InputSpec, cells: int) -> Iterator[Case]:
    for width in (width for width in range(cells, 0, -1) if cells % width == 0):
        for glyphs in map("".join, product(spec.glyphs, repeat=cells)):
            rows = tuple(glyphs[first : first + width] for first in range(0, cells, width))
            for breaks, keys in spec.settings:
                yield Case(framed(rows, spec.glyphs[1]) if spec.framed else rows, breaks, keys)


def _random_inputs(problem: Problem, spec: InputSpec, random: Random) -> Iterator[Input]:
    for number in count(1):
        # Most mistakes show on a small map, which is quick to run and to shrink. A few need a large one.
        if number % 20:
            least, most = random.choice((1, 4, 4)), min(12, 6 + number // 4)
        else:
            least, most = spec.longest_side // 2, spec.longest_side
        case_count = random.randint(1, min(spec.most_cases, 8 if number % 20 else 2))
        cases = tuple(_awkward_case(problem, spec, random, least, most) for _ in range(case_count))
        yield Input(cases, "random")


def _awkward_case(problem: Problem, spec: InputSpec, random: Random, least: int, most: int) -> Case:
    """Return a valid case: often the one of several with the highest answer, which has the most twists."""
    height, width = random.randint(least, most), random.randint(least, most)
    wanted = random.choice(_CANDIDATES)
    made = (spec.random_case(random, height, width) for _ in range(4 * wanted))
    if candidates := list(islice(filter(spec.is_valid, made), wanted)):
        return max(candidates, key=lambda case: problem.solve(case, None).answer)
    return _awkward_case(problem, spec, random, least, most)
