"""Single edits that mend a level. Each is checked again before it is offered."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from gridbreach.core import OutOfStates, OutOfTime, check_deadline
from gridbreach.model.blocks import is_obstacle
from gridbreach.model.errors import SearchLimit, TimeLimit
from gridbreach.model.grid import Grid, named_tile_counts
from gridbreach.model.mover import Mover
from gridbreach.model.position import Pos, pos_of
from gridbreach.model.tiles import (
    Block,
    Conveyor,
    Crumble,
    Door,
    Floor,
    Gate,
    Goal,
    Ice,
    Key,
    Ledge,
    Pit,
    Solid,
    Switch,
    Tile,
    Wall,
    ground_of,
    is_solid_thing,
    needs_of,
    terrain_of,
)
from gridbreach.model.wording import edge_between, item_at, noun_of, places, sentence, thing_at
from gridbreach.search.reach import reach
from gridbreach.search.views import copy_as_seen_by

from .cells import forced_ends, lying_in
from .conditions import conditional_edges
from .findings import LevelCheck
from .question import Question, modest_limit
from .report import Fix, Proposals, Report

Edit = tuple[dict[Pos, Tile], str]

# Each edit costs a whole check, so only those nearest to the findings are tried.
_MOST_OF_A_SORT = 24
_MOST_HELPERS = 4
_MOST_OFFERED = 10
_STATES_PER_TRY = 500_000
# Among blocks a try that stays undecided takes seconds, so after a few the rest get less.
_MOST_HARD_TRIES = 2
_MOST_FATAL_CELLS = 16
_TOO_HARD = "some edits were too hard to check"


def propose_fixes(question: Question, report: Report, check: Callable[[Question], Report]) -> Proposals:
    """Return the edits after which the level is proven better, the best first; if time runs out, those so far."""
    undecided = "the check of the level itself hit a limit" if _is_undecided(report) else ""
    if report.solvable is None:
        return Proposals([], undecided)
    fixes, sideways = [], []
    limit, hard_tries = min(question.max_states, _STATES_PER_TRY), 0
    try:
        for edits, message in _candidates(question, report):
            check_deadline()
            edited = question.grid.copy()
            for pos, tile in edits.items():
                edited[pos] = tile
            # A block may have covered terrain.
            edited = copy_as_seen_by(edited, question.mover)
            most = limit if hard_tries < _MOST_HARD_TRIES else modest_limit(edited, question.mover, limit)
            after = check(asked := replace(question, grid=edited, max_states=most))
            if _is_undecided(after):
                check_deadline()
                hard_tries, undecided = hard_tries + 1, _TOO_HARD
            elif _badness(after) < _badness(report):
                fixes.append(Fix(edits, sentence(message), after))
            elif _badness(after) == _badness(report) and _fatal_cell(after) != _fatal_cell(report):
                sideways.append((asked, Fix(edits, sentence(message), after)))
        if sideways and all(fix.report.softlock for fix in fixes):
            fixes += islice(_with_fewer_softlocks(replace(question, max_states=limit), report, sideways), _MOST_OFFERED)
    except (OutOfTime, TimeLimit):
        undecided = "the search ran out of time; raise --timeout to go on"
    except (OutOfStates, SearchLimit):
        undecided = _TOO_HARD
    return Proposals(sorted(fixes, key=lambda fix: _badness(fix.report))[:_MOST_OFFERED], undecided)


def _is_undecided(report: Report) -> bool:
    return any(finding.kind == "undecided" for finding in report.findings)


def _with_fewer_softlocks(question: Question, report: Report, tried: list[tuple[Question, Fix]]) -> Iterator[Fix]:
    """Yield the fixes that end the reported softlock, and leave only others that the level already has."""
    if (fatal := _fatal_cell(report)) and (others := LevelCheck(question).fatal_cells(_MOST_FATAL_CELLS)):
        others.discard(question.grid._board.cell_at(*fatal))
        for asked, fix in tried:
            if (left := LevelCheck(asked).fatal_cells(len(others))) is not None and left <= others:
                yield fix


def _fatal_cell(report: Report) -> Pos | None:
    return report.softlock.steps[-1].pos if report.softlock else None


def _badness(report: Report) -> tuple[int, ...]:
    kinds = [finding.kind for finding in report.findings]
    missed = sum(len(finding.cells) for finding in report.findings if finding.kind == "unreachable")
    return kinds.count("unsolvable"), kinds.count("softlock") + kinds.count("skip"), missed


def _candidates(question: Question, report: Report) -> Iterator[Edit]:
    grid = question.grid
    start = pos_of(grid._board, question.start)
    trouble = [pos for finding in report.findings for pos in finding.cells[:8]]
    trouble = trouble or [start] * (not report.solvable)
    if not trouble:
        return

    def nearest(cells: tuple[Pos, ...], most: int = _MOST_OF_A_SORT) -> list[Pos]:
        return sorted(cells, key=lambda pos: min(abs(pos.x - x) + abs(pos.y - y) for x, y in trouble))[:most]

    sealing = tuple(pos for pos in trouble if isinstance(grid[pos], Solid))
    closed_terrain = tuple(pos for pos in sealing if terrain_of(grid[pos]))
    for cells, verb in (
        (grid.find(Door) + grid.find(Gate), "open"),
        (grid.find(Wall) + tuple(pos for pos in sealing if pos not in closed_terrain), "open"),
        (grid.find(Ledge) + grid.find(Conveyor) + grid.find(Switch), "remove"),
        (grid.find(Pit), "fill"),
        (grid.find(Ice) + grid.find(Crumble) + closed_terrain, "lay floor over"),
    ):
        for pos in nearest(cells):
            tile = grid[pos]
            yield {pos: Floor(tile.cost if isinstance(tile, Gate) else 1)}, f"{verb} {thing_at(grid, pos)}"
    for pos in nearest(grid.find(Block)):
        yield {pos: ground_of(grid[pos])}, f"remove {thing_at(grid, pos)}"
    puzzles = set(map(grid._atlas.area_at, grid.find(Block)))
    for spot in _free_spots(question, report, start, _MOST_HELPERS) if puzzles else ():
        if grid._atlas.area_at(spot) in puzzles:
            yield {spot: Switch(resets=True)}, f"add a switch that resets the map at {places(grid, [spot])}"
    for pos in dict.fromkeys(_traps(grid, report)):
        if pos != start and not isinstance(grid[pos], Goal):
            link = (ends := forced_ends(grid, pos)) and edge_between(grid, "forced link", pos, *ends)
            yield {pos: Solid()}, f"wall up {link}" if link else f"make {thing_at(grid, pos)} solid"
    for pos in dict.fromkeys(trouble):
        if needs_of(tile := ground_of(grid[pos])) and not isinstance(tile, Gate | Pit):
            yield {pos: _altered(grid[pos], needs=())}, f"let {item_at(grid, pos)} need nothing"
        if is_solid_thing(tile) and not isinstance(tile, Switch):
            yield {pos: _altered(tile, solid=False)}, f"let the mover walk onto {thing_at(grid, pos)}"

    helpers = list(islice(dict.fromkeys(_helpers(grid, question.mover, nearest)), _MOST_HELPERS))
    spots = _free_spots(question, report, start) if helpers else []
    for spot in spots:
        for helper in helpers:
            what = f"a switch that sets {helper.on[0]!r}" if isinstance(helper, Switch) else f"one {noun_of(helper)}"
            yield {spot: helper}, f"add {what} at {places(grid, [spot])}"
            for pos in nearest(grid.find(helper), 3):
                yield {pos: Floor(), spot: helper}, f"move {thing_at(grid, pos)} to {places(grid, [spot])}"
    for pos in nearest(lying_in(grid, Key), _MOST_HELPERS) if not spots else ():
        if isinstance(key := ground_of(grid[pos]), Key) and Key(key.name) in helpers:
            yield {pos: _altered(grid[pos], count=key.count + 1)}, f"add one more key to {item_at(grid, pos)}"


def _altered(tile: Tile, **changes: object) -> Tile:
    """Return a tile with other fields, or a block over such a tile."""
    if isinstance(tile, Block):
        return replace(tile, over=_altered(tile.over, **changes))
    return type(tile)(**vars(tile) | changes)


def _traps(grid: Grid, report: Report) -> Iterator[Pos]:
    """Yield the walls that the evidence breaks, and the way into a softlock that no tile is to blame for."""
    yield from (pos for finding in report.findings if finding.route for pos in finding.route.broken)
    if report.softlock and isinstance(grid[report.softlock.steps[-1].pos], Floor):
        yield report.softlock.steps[-1].pos


def _helpers(grid: Grid, mover: Mover, nearest: Callable[[tuple[Pos, ...]], list[Pos]]) -> Iterator[Tile]:
    """Yield a key or a switch for what each door, tile, link or fence near the findings waits for."""
    tiles = list(map(ground_of, named_tile_counts(grid)))
    key_names = {tile.name for tile in tiles if isinstance(tile, Key)}
    edges = {edge.a: edge.needs for edge in conditional_edges(grid)}

    def key_for(tile: Tile) -> str | None:
        return tile.key if isinstance(tile, Door) and mover.opens else None

    kinds = {type(tile) for tile in tiles if key_for(tile) or needs_of(tile)}
    waiting = (pos for kind in kinds for pos in grid.find(kind) if key_for(grid[pos]) or needs_of(grid[pos]))
    for pos in nearest(tuple(sorted({*edges, *waiting}))):
        if key := key_for(tile := grid[pos]):
            yield Key(key)
        for name in (*needs_of(tile), *edges.get(pos, ())):
            yield Key(name) if name in key_names else Switch(on=name)
    yield from (Key(name) for name in grid.wins_with if name in key_names)


def _free_spots(question: Question, report: Report, start: Pos, each: int = 1) -> list[Pos]:
    """Return free floor next to the start, and just before and after where each play in the evidence ends."""
    grid, walker = question.grid, Mover(opens=question.mover.opens)

    def is_free(pos: Pos) -> bool:
        # An item takes the place of the terrain, so it would open to all a cell that may be this mover's alone.
        tile = grid[pos]
        return isinstance(tile, Floor) and tile.cost == 1 and tile.terrain not in question.mover.costs and pos != start

    groups = [list(reach(grid, 8, start, mover=walker))]
    for play in (finding.route for finding in report.findings if finding.route):
        groups.append(list(reversed(play.cells)))
        if not isinstance(end := grid[play.cells[-1]], Wall) and not is_obstacle(end):
            groups.append([pos for pos in reach(grid, 8, play.cells[-1], mover=walker) if pos not in play.cells])
    free = (list(filter(is_free, group)) for group in groups)
    return list(dict.fromkeys(pos for group in free for pos in group[:each]))
