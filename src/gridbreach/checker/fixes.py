"""Single edits that mend a level. Each is checked again before it is offered."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from gridbreach.core import OutOfTime, check_deadline
from gridbreach.model.errors import SearchLimit
from gridbreach.model.position import Pos, pos_of
from gridbreach.model.tiles import Door, Floor, Key, Ledge, Solid, Tile, Wall
from gridbreach.model.wording import places, sentence, thing_at
from gridbreach.search.reach import reach

from .question import Question
from .report import Fix, Report

Edit = tuple[dict[Pos, Tile], str]

# Each edit costs a whole check, so only those nearest to the findings are tried.
_MOST_OF_A_SORT = 24
_MOST_KEY_NAMES = 4
_MOST_OFFERED = 10
_STATES_PER_TRY = 500_000


def propose_fixes(question: Question, report: Report, check: Callable[[Question], Report]) -> list[Fix]:
    """Return the edits after which the level is proven better, the best first; if time runs out, those so far."""
    if report.solvable is None:
        return []
    fixes = []
    with suppress(OutOfTime, SearchLimit):
        for edits, message in _candidates(question, report):
            check_deadline()
            edited = replace(question, grid=question.grid.copy(), max_states=min(question.max_states, _STATES_PER_TRY))
            for pos, tile in edits.items():
                edited.grid[pos] = tile
            after = check(edited)
            is_decided = all(finding.kind != "undecided" for finding in after.findings)
            if is_decided and _badness(after) < _badness(report):
                fixes.append(Fix(edits, sentence(message), after))
    return sorted(fixes, key=lambda fix: _badness(fix.report))[:_MOST_OFFERED]


def _badness(report: Report) -> tuple[int, ...]:
    kinds = [finding.kind for finding in report.findings]
    missed = sum(len(finding.cells) for finding in report.findings if finding.kind == "unreachable")
    return kinds.count("unsolvable"), kinds.count("softlock") + kinds.count("skip"), missed


def _candidates(question: Question, report: Report) -> Iterator[Edit]:
    grid = question.grid
    start = pos_of(grid._board, question.start)
    trouble = [pos for finding in report.findings for pos in finding.cells[:8]]
    if not trouble:
        return

    def nearest(cells: tuple[Pos, ...], most: int = _MOST_OF_A_SORT) -> list[Pos]:
        return sorted(cells, key=lambda pos: min(abs(pos.x - x) + abs(pos.y - y) for x, y in trouble))[:most]

    sealing = tuple(pos for pos in trouble if isinstance(grid[pos], Solid))
    for cells, verb in ((grid.find(Door), "open"), (grid.find(Wall) + sealing, "open"), (grid.find(Ledge), "remove")):
        for pos in nearest(cells):
            yield {pos: Floor()}, f"{verb} {thing_at(grid[pos], pos)}"
    for pos in dict.fromkeys(pos for finding in report.findings if finding.route for pos in finding.route.broken):
        yield {pos: Solid()}, f"make {thing_at(grid[pos], pos)} solid"

    doors = [tile for pos in nearest(grid.find(Door)) if isinstance(tile := grid[pos], Door)]
    for name in islice(dict.fromkeys(door.key for door in doors), _MOST_KEY_NAMES):
        for spot in _spots_for_a_key(question, report, start):
            yield {spot: Key(name)}, f"add one {name!r} key at {places([spot])}"
            for pos in nearest(grid.find(Key(name)), 3):
                yield {pos: Floor(), spot: Key(name)}, f"move {thing_at(Key(name), pos)} to {places([spot])}"


def _spots_for_a_key(question: Question, report: Report, start: Pos) -> list[Pos]:
    """Return free floor next to the start, and just before and after where each play in the evidence ends."""
    grid = question.grid
    groups = [list(reach(grid, 8, start))]
    for play in (finding.route for finding in report.findings if finding.route):
        groups.append(list(reversed(play.cells)))
        if not isinstance(grid[play.cells[-1]], Wall):
            groups.append([pos for pos in reach(grid, 8, play.cells[-1]) if pos not in play.cells])
    free = ([pos for pos in group if grid[pos] == Floor() and pos != start] for group in groups)
    return list(dict.fromkeys(group[0] for group in free if group))
