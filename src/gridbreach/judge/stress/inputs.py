"""The inputs to try, in order. A program that starts slowly gets through only the first hundred or so."""

from collections.abc import Iterator
from itertools import count, islice, product
from random import Random
from typing import NamedTuple

from gridbreach.judge.problem import Case, Problem

from .recipes import Recipe, framed

_RANDOM_PER_SMALL = 3
_CANDIDATES = (1, 6, 6)


class Input(NamedTuple):
    """The cases of one run. `completes` is 0, except on the last input among the maps of that many cells."""

    cases: tuple[Case, ...]
    is_random: bool = False
    completes: int = 0


def inputs(problem: Problem, recipe: Recipe, seed: int) -> Iterator[Input]:
    """Yield all the tiniest inputs, then random ones between the next smallest, without end."""
    smallest, randoms = _smallest(recipe), _random_inputs(problem, recipe, Random(seed))
    for small in smallest:
        yield small
        if small.completes >= recipe.first_cells:
            break
    for small in smallest:
        yield from islice(randoms, _RANDOM_PER_SMALL)
        yield small


def _smallest(recipe: Recipe) -> Iterator[Input]:
    for cells in count(1):
        cases = filter(recipe.is_valid, _every_case(recipe, cells))
        batch = tuple(islice(cases, recipe.most_cases))
        while batch:
            following = tuple(islice(cases, recipe.most_cases))
            yield Input(batch, completes=0 if following else cells)
            batch = following


def _every_case(recipe: Recipe, cells: int) -> Iterator[Case]:
    for width in (width for width in range(cells, 0, -1) if cells % width == 0):
        for glyphs in map("".join, product(recipe.glyphs, repeat=cells)):
            rows = tuple(glyphs[first : first + width] for first in range(0, cells, width))
            for breaks, keys in recipe.settings:
                yield Case(framed(rows, recipe.glyphs[1]) if recipe.framed else rows, breaks, keys)


def _random_inputs(problem: Problem, recipe: Recipe, random: Random) -> Iterator[Input]:
    for number in count(1):
        # Most mistakes show on a small map, which is quick to run and to shrink. A few need a large one.
        if number % 20:
            least, most = random.choice((1, 4, 4)), min(12, 6 + number // 4)
        else:
            least, most = recipe.longest_side // 2, recipe.longest_side
        case_count = random.randint(1, min(recipe.most_cases, 8 if number % 20 else 2))
        cases = tuple(_awkward_case(problem, recipe, random, least, most) for _ in range(case_count))
        yield Input(cases, is_random=True)


def _awkward_case(problem: Problem, recipe: Recipe, random: Random, least: int, most: int) -> Case:
    """Return a valid case: often the one of several with the highest answer, which has the most twists."""
    height, width = random.randint(least, most), random.randint(least, most)
    wanted = random.choice(_CANDIDATES)
    made = (recipe.awkward(random, height, width) for _ in range(4 * wanted))
    if candidates := list(islice(filter(recipe.is_valid, made), wanted)):
        return max(candidates, key=lambda case: problem.solve(case, None).answer)
    return _awkward_case(problem, recipe, random, least, most)
