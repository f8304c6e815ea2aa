"""Says what is in the way when there is no route, and follows what is missing back to the first cause."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from gridbreach.model.grid import Grid
from gridbreach.model.mover import Mover, collects
from gridbreach.model.position import Pos
from gridbreach.model.route import Route
from gridbreach.model.step_rules import misfit
from gridbreach.model.tiles import (
    Block,
    Bomb,
    Door,
    Gate,
    Goal,
    Key,
    Loot,
    Pit,
    Plate,
    Solid,
    Switch,
    Wall,
    ground_of,
    is_solid_thing,
    needs_of,
)
from gridbreach.model.wording import counted, item_at, maps_named, needed, places, sentence, thing_at, things_at
from gridbreach.search.explore import Exploration, explore
from gridbreach.search.route import route

from .cells import is_fenced_off, lying_in
from .conditions import FENCED_OFF, Reason, Supply
from .obstacles import NOT_IN_TIME, Obstacles
from .question import GAVE_UP, MODEST_STATES, has_pushes, modest_limit
from .replay import Replay
from .report import Finding
from .shortage import key_shortage
from .unblocked import unblocked
from .ways import Ways

# Each obstacle of a chain costs two searches.
_LONGEST_CHAIN = 32
_MOST_FETCHED = 3


class Stop(NamedTuple):
    """Something that no play gets past. `name` and `reason` make a sentence, whose first cell is the obstacle's.

    play: leads up to it.
    way: goes on past it.
    is_proven: false if all that it needs can be had, only never in time.
    """

    name: str
    reason: Reason
    play: Route | None = None
    way: Route | None = None
    is_proven: bool = True


class Cause(NamedTuple):
    """Why no play gets somewhere. What each stop lacks lies behind the next, so the last is the first cause."""

    words: str
    stops: list[Stop]

    def finding(self, grid: Grid) -> Finding:
        cells = list(self.stops[0].reason.cells)
        for stop in self.stops[1:]:
            # Such a tile is only the thinnest place of a whole wall.
            cells += [pos for pos in stop.reason.cells if not isinstance(grid[pos], Solid | Wall)]
        return _unsolvable(self.words, cells, self.stops[0].play)


def diagnose(
    grid: Grid,
    start: Pos,
    goals: Sequence[Pos],
    mover: Mover,
    max_states: int | None = None,
    *,
    collect: bool = False,
    roam: bool = False,
    wins_with: bool = False,
) -> Finding:
    """Return the `unsolvable` finding for a question that no play answers.

    There may be no goals with `collect`, or if the grid's `wins_with` is the only way to win.
    Its cells are the obstacle and then the keys, bombs or switches that would help. Its route leads up to the obstacle.
    """
    most, wins_with = min(max_states or MODEST_STATES, MODEST_STATES), wins_with or not (goals or collect)
    limit = modest_limit(grid, mover, most)
    with suppress(*GAVE_UP):
        if not roam and (finding := _evident(grid, start, goals, mover, limit, wins_with)):
            return finding
    with suppress(*GAVE_UP):
        diagnosis = Diagnosis(grid, start, mover, limit)
        if collect:
            return diagnosis.of_collecting(goals, roam, wins_with)
        return diagnosis.finding_of(diagnosis.of_winning(goals, wins_with))
    if collect:
        return _unsolvable(_no_one_play(grid, goals, wins_with))
    with suppress(*GAVE_UP):
        if (
            goals
            and has_pushes(grid, mover)
            and (finding := _without_pushing(grid, start, goals, mover, most, wins_with))
        ):
            return finding
    return _unsolvable(f"no play {_wins(grid, goals, wins_with)}", goals)


def _without_pushing(
    grid: Grid, start: Pos, goals: Sequence[Pos], mover: Mover, most: int, wins_with: bool
) -> Finding | None:
    """Find what would stop a play even if it solved every block puzzle, or else the puzzles that lie on its way."""
    if not (loose := unblocked(grid, mover)):
        return None
    reached = explore(loose[0], start, mover=loose[1], max_states=most)
    if not any(goal in reached for goal in goals):
        return Diagnosis(grid, start, mover, most, reached).of_winning(goals, wins_with).finding(grid)
    way = route(loose[0], start, goals, mover=loose[1], max_states=most)
    met = [pos for pos in dict.fromkeys(way.cells[1:] if way else ()) if isinstance(grid[pos], Block | Pit)]
    if not met:
        return None
    cells = [pos for pos in met if type(grid[pos]) is type(grid[met[0]])]
    things = things_at(grid, cells, type(grid[met[0]]).__name__.lower())
    words = f"however the blocks are pushed, no play {_wins(grid, goals, wins_with)}"
    return _unsolvable(f"{words}; the direct way crosses the {things}", cells)


def _evident(grid: Grid, start: Pos, goals: Sequence[Pos], mover: Mover, limit: int, wins_with: bool) -> Finding | None:
    """Count blocks and keys. That is the first cause if it shows one, and needs no list of all that plays reach."""
    if wins_with and not goals and (never := Supply(grid, mover).unmet(grid.wins_with)):
        return _unsolvable(f"a win {never.words}", never.cells)
    if (goals or wins_with) and (short := key_shortage(grid, start, None if wins_with else goals, mover, limit)):
        play = _play_to(grid, start, short.before, mover, limit) or _play_to(grid, start, start, mover, limit)
        return _unsolvable(short.words, (short.door,), play)
    return None


def _unsolvable(words: str, cells: Sequence[Pos] = (), play: Route | None = None) -> Finding:
    return Finding("unsolvable", sentence(words), tuple(dict.fromkeys(cells)), play)


def _wins(grid: Grid, goals: Sequence[Pos], wins_with: bool) -> str:
    ways = [f"ends at {places(grid, goals)}"] if goals else []
    return " or ".join([*ways, f"has {needed(grid.wins_with)}"] if wins_with else ways)


def _no_one_play(grid: Grid, goals: Sequence[Pos], wins_with: bool) -> str:
    end = _wins(grid, goals, wins_with)
    return f"no one play takes all the loot{f' and then {end}' if end else ''}"


def _play_to(grid: Grid, start: Pos, pos: Pos, mover: Mover, limit: int) -> Route | None:
    if isinstance(goal := ground_of(tile := grid[pos]), Goal) and goal.needs:
        grid = grid.copy()
        grid._put(grid._board.cell_at(*pos), replace(tile, over=Goal()) if isinstance(tile, Block) else Goal())
    with suppress(*GAVE_UP):
        return route(grid, start, pos, mover=mover, max_states=limit)
    return None


class Diagnosis:
    """The grid must be as the mover sees it. If `reached` is given, it has at least what plays reach."""

    def __init__(self, grid: Grid, start: Pos, mover: Mover, limit: int, reached: Exploration | None = None) -> None:
        self._grid, self._start, self._mover, self._limit = grid, start, mover, modest_limit(grid, mover, limit)
        self.reached = reached or explore(grid, start, mover=mover, max_states=limit)
        self.ways = Ways(grid, mover, start, self.reached.array)
        self._obstacles = Obstacles(grid, mover, start, self.reached)
        self.supply = self._obstacles.supply

    def of_collecting(self, goals: Sequence[Pos], roam: bool, wins_with: bool) -> Finding:
        """Blame one piece of loot, or the goal, if that cannot be had even by itself."""
        grid, loot = self._grid, lying_in(self._grid, Loot)
        if loot and not collects(self._mover):
            return _unsolvable("all the loot must be taken, and this mover picks nothing up", loot)
        if missed := sorted(set(loot).difference(self.reached.loot), key=lambda pos: (pos.y, pos.x)):
            is_reached = self.supply.gets_to(pos := missed[0])
            others = f" (nor can {len(missed) - 1:,} more)" if len(missed) > 1 else ""
            opening = sentence(f"{item_at(grid, pos)} cannot be {'taken' if is_reached else 'reached'}{others}")
            finding = self.finding_of(self._followed(self._untaken(pos)))
            return replace(finding, message=f"{opening} {finding.message}")
        # With `roam` the goal is the start, which counts whatever its tile needs.
        ends, has_end = None if wins_with else goals, (goals or wins_with) and not roam
        if has_end and not route(grid, self._start, ends, mover=self._mover, max_states=self._limit):
            return self.finding_of(self.of_winning(goals, wins_with))
        return _unsolvable(f"each stop can be reached alone, but {_no_one_play(grid, goals, wins_with)}")

    def of_winning(self, goals: Sequence[Pos], wins_with: bool) -> Cause:
        cause = self._followed(self._short_of(goals) if goals else self._unwon("a win"))
        with suppress(*GAVE_UP):
            cause = self._too_few_keys(cause.stops[-1], None if wins_with else goals) or cause
        if (way := cause.stops[-1].way) and (beyond := self.ways.maps_beyond(way)):
            verb, names = "lie" if beyond[1:] else "lies", [area.name for area in beyond]
            cause = cause._replace(words=f"{cause.words} {sentence(f'beyond it {verb} {maps_named(names)}')}")
        if goals and wins_with:
            cause = cause._replace(words=f"{cause.words} {self._told([self._unwon('a win without a goal')]).words}")
        return cause

    def _too_few_keys(self, stop: Stop, goals: Sequence[Pos] | None) -> Cause | None:
        """Count the keys in reach, unless something other than a door that takes one is the first cause."""
        grid, blamed = self._grid, stop.reason.cells[:1]
        if stop.is_proven and not any(isinstance(door := grid[pos], Door) and door.consumes for pos in blamed):
            return None
        short = key_shortage(grid, self._start, goals, self._mover, self._limit, self.supply.gets_to)
        if not short or not short.spare:
            return None
        nearest = way.cells[-1] if (way := self.ways.to(short.spare)) else short.spare[0]
        others = "the nearest other" if short.spare[1:] else "the other"
        words = sentence(f"{short.words}; {others} is the {things_at(grid, [nearest])}")
        if onward := stop.way if short.door in blamed else None:
            words += " " + sentence(f"play stops at {stop.name}")
        play = self._play_to(short.before) or self._play_to(self._start)
        return Cause(words, [Stop("", Reason("", (short.door, nearest)), play, onward)])

    def of_missing(self, items: Sequence[Pos]) -> str:
        """Account for the nearest of some items that no play gets to, if there is one."""
        far = [pos for pos in items if not self.supply.gets_to(pos)]
        if not far:
            return ""
        if not (way := self._way_to_things(far)):
            return self._told([self._unlinked(far)]).words if self._is_unlinked(far) else ""
        (words, stops), item = self.cause_on(way), way.cells[-1]
        if not items[1:] or item in stops[0].reason.cells:
            return words
        return f"On the way to {item_at(self._grid, item)}, {words[:1].lower()}{words[1:]}"

    def finding_of(self, cause: Cause) -> Finding:
        with suppress(*GAVE_UP):
            if words := self._no_way_back(cause.stops[-1]):
                cause = cause._replace(words=f"{cause.words} {sentence(words)}")
        return cause.finding(self._grid)

    def _no_way_back(self, stop: Stop) -> str:
        """Name what strands a play that fetches the key or presses the switch for a stop."""
        if stop.is_proven or not stop.play or not collects(self._mover):
            return ""
        tile, lock = ground_of(self._grid[stop.reason.cells[0]]), stop.play.cells[-1]
        names = [tile.key] if isinstance(tile, Door) and tile.key else needs_of(tile)
        for pos in [pos for name in names for pos in self.supply.providers[name]][:_MOST_FETCHED]:
            if play := self._play_to(pos):
                (after := Replay(self._grid, self._mover, self._start)).play(play.steps)
                rest = Diagnosis(after.grid, after.here, after.mover, self._limit) if after.may_start_here() else None
                if rest and lock not in rest.reached and (way := rest.ways.to([lock])):
                    obstacle = rest._stop_on(way).name
                    return f"the cheapest play to {item_at(self._grid, pos)} cannot get back past {obstacle}"
        return ""

    def cause_on(self, way: Route) -> Cause:
        """Account for a way whose end no play reaches."""
        return self._followed(self._stop_on(way))

    def _followed(self, first: Stop) -> Cause:
        stops = [first]
        while (missing := stops[-1].reason.missing) and len(stops) < _LONGEST_CHAIN:
            # No way to a key leads through its own doors, if there is another.
            locks = [tile for stop in stops if isinstance(tile := self._grid[stop.reason.cells[0]], Door | Gate)]
            shut = [pos for tile in locks for pos in self._grid.find(tile)]
            other = self.ways.avoiding(shut, missing) if shut and self._mover.size == 1 else None
            if not (way := other or self._way_to_things(missing)):
                stops += [self._unlinked(missing)] if self._is_unlinked(missing) else []
                break
            stop, end = self._stop_on(way), way.cells[-1]
            if stop.name in (names := [known.name for known in stops]):
                return self._told(stops, "it" if stop.name == names[-1] else stop.name, end)
            stops[-1] = stops[-1]._replace(reason=stops[-1].reason._replace(missing=(end,)))
            stops.append(stop)
        return self._told(stops)

    def _way_to_things(self, cells: Sequence[Pos]) -> Route | None:
        """There is none if all that fails is the use of a solid thing itself."""
        way = self.ways.to(cells)
        is_beside = way and is_solid_thing(self._grid[end := way.cells[-1]]) and self.ways.first_failure(way)[1] == end
        return None if is_beside else way

    def _told(self, stops: list[Stop], circle: str = "", behind: Pos | None = None) -> Cause:
        """`circle` names the stop that what the last one lacks is `behind`, if that is among these."""
        grid, (*later, first) = self._grid, stops
        words = f"{first.name} {first.reason.words}"
        if behind:
            which = f"and the one at {places(grid, [behind])} is " if first.reason.missing[1:] else ""
            which = "and its open side is " if words.endswith(FENCED_OFF) and not which else which
            words += f", {which}behind {circle}"
        words = sentence(words)
        if later and later[-1].reason.missing[0] == behind and isinstance(ground_of(grid[behind]), Key | Switch):
            words += " " + sentence(
                f"{later.pop().name} needs that {type(ground_of(grid[behind])).__name__.lower()} too"
            )
        if not later:
            return Cause(words, stops)
        cut_off = [f"{self._wanted(stop)}, for {stop.name}" for stop in reversed(later)]
        middle = f", and in turn {counted(len(later) - 2, 'more thing')}" if len(later) > 2 else ""
        rest = f"{middle}, and so {cut_off[-1]}" if len(later) > 1 else ""
        return Cause(f"{words} {sentence(f'that cuts off {cut_off[0]}{rest}')}", stops)

    def _wanted(self, stop: Stop) -> str:
        pos = stop.reason.missing[0]
        return (item_at if isinstance(ground_of(self._grid[pos]), Key | Bomb) else thing_at)(self._grid, pos)

    def _short_of(self, goals: Sequence[Pos]) -> Stop:
        if waiting := [goal for goal in goals if goal in self.reached]:
            return self._unmet(waiting[0])
        if way := self.ways.to(goals):
            return self._stop_on(way)
        return self._unlinked(goals)

    def _is_unlinked(self, cells: Sequence[Pos]) -> bool:
        return self._mover.size == 1 and not self.ways.to(cells)

    def _unlinked(self, cells: Sequence[Pos]) -> Stop:
        words = f"leads to {places(self._grid, cells)} from any map that a play reaches"
        return Stop("no link", Reason(words, tuple(cells)))

    def _stop_on(self, way: Route) -> Stop:
        if self._mover.size > 1:
            return self._misfit(way)
        before, after = self.ways.first_failure(way)
        play, by_link = self._play_to(before), any(step[:2] == ("travel", after) for step in way.steps)
        pos, name, reason, is_proven = self._obstacles.blame(before, after, by_link, play)
        return Stop(name, reason.after("", pos), play, way, is_proven)

    def _untaken(self, pos: Pos) -> Stop:
        grid = self._grid
        if self.supply.gets_to(pos):
            return self._unmet(pos)
        if is_solid_thing(grid[pos]) and not self._way_to_things([pos]):
            is_fenced = is_fenced_off(grid, pos, self.reached.__contains__)
            return Stop("it", Reason(FENCED_OFF if is_fenced else "is solid, and no play gets to face it", (pos,)))
        return self._short_of([pos])

    def _unmet(self, pos: Pos) -> Stop:
        """Account for a goal or loot that a play gets to, but never with what it needs."""
        needs, name = needs_of(ground_of(self._grid[pos])), item_at(self._grid, pos)
        otherwise = (
            f"needs {needed(needs)}, {NOT_IN_TIME}" if needs else "is solid, and no play gets the chance to use it"
        )
        never = self.supply.unmet(needs)
        return Stop(name, (never or Reason(otherwise)).after("", pos), self._play_to(pos), is_proven=bool(never))

    def _unwon(self, name: str) -> Stop:
        grid, needs = self._grid, self._grid.wins_with
        plates = tuple(pos for pos in lying_in(grid, Plate) if getattr(ground_of(grid[pos]), "name", "") in needs)
        words = f"needs {needed(needs)}, and no play has that{' all at once' * (sum(needs.values()) > 1)}"
        words += f": none gets enough blocks onto the {things_at(grid, plates)}" if plates and len(needs) == 1 else ""
        return Stop(name, self.supply.unmet(needs) or Reason(words, plates))

    def _misfit(self, way: Route) -> Stop:
        grid, tiles = self._grid, self._grid._tiles()
        for before, pos in zip(way.cells, way.cells[1:], strict=False):
            if reason := misfit(grid._board, tiles, pos, self._mover):
                words = f"leads through {places(grid, [pos])}, but {reason}"
                return Stop("the way", Reason(words, (pos,)), self._play_to(before))
        return Stop("no play", Reason(f"gets to {places(grid, way.cells[-1:])}", way.cells[-1:]))

    def _play_to(self, pos: Pos) -> Route | None:
        return _play_to(self._grid, self._start, pos, self._mover, self._limit)
