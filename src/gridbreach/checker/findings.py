"""Finds all that is wrong with a level, cheapest question first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from gridbreach.core import Deadline, GaveUp, OutOfStates, OutOfTime
from gridbreach.model.caching import cached_property
from gridbreach.model.encoding import BOMB_IF, CODES_OF_KIND, KEY_IF, LOOT_IF
from gridbreach.model.errors import CostOverflow, SearchLimit, TimeLimit
from gridbreach.model.mover import collects
from gridbreach.model.position import Pos, pos_of
from gridbreach.model.route import Route
from gridbreach.model.tiles import Bomb, Key, Loot, ground_of, is_solid_thing
from gridbreach.model.wording import sentence, things_at
from gridbreach.search.engines.dispatch import RouteQuery
from gridbreach.search.engines.door_analysis import DoorAnalysis
from gridbreach.search.engines.pushing import for_all_plays, with_near_blocks_lifted
from gridbreach.search.engines.translate import AnySolver, solver_for
from gridbreach.search.stages import key_stages

from .cells import lying_in
from .losses import describe_loss
from .question import GAVE_UP, MODEST_STATES, Question, modest_limit
from .report import Finding, FollowUps, Report
from .unreachable import CutOff, cut_off_maps, missed_items

if TYPE_CHECKING:
    from .diagnosis import Diagnosis

# With a timeout, each question is first tried with this share of the time that is left.
_FIRST_SHARE = 1 / 8
# On a larger map, finding what cuts an item off would take far longer than the check.
_MOST_CELLS_EXPLAINED = 1 << 16


class LevelCheck:
    """One look at one level. A question that hits the limit becomes an `undecided` finding, and the rest go on."""

    def __init__(self, question: Question, shunned: str | None = None) -> None:
        """With `shunned`, only the plays that pick up no such key count."""
        self.question, self.grid, self.quest = question, question.grid, question.quest(shunned)
        self.findings: list[Finding] = []
        self.solution: Route | None = None
        self.softlock: Route | None = None
        self._began, self._is_late, self._has_cheapest = monotonic(), False, False

    @cached_property
    def doors(self) -> DoorAnalysis:
        return for_all_plays(self._unlifted)

    @cached_property
    def _unlifted(self) -> DoorAnalysis:
        return DoorAnalysis(self.grid, self.question.mover, self.question.start)

    @cached_property
    def solver(self) -> AnySolver:
        return solver_for(self.doors, self.quest, self.question.max_states, for_checking=True)

    @cached_property
    def query(self) -> RouteQuery:
        return RouteQuery(self.doors, self.quest, self.question.max_states, self.solver)

    def report(self, follow_ups: FollowUps) -> Report:
        stages: list[set[str]] = []
        try:
            stages = key_stages(self.doors, self.doors.board, self.solver)
            solvable = self._can_win()
        except GaveUp as cause:
            self._leave_open(cause, "whether the level can be won")
            return Report(None, tuple(self.findings), stages=stages, _follow_ups=follow_ups)
        if not solvable:
            return Report(False, (self._obstacle(),), stages=stages, _follow_ups=follow_ups)
        skips = [partial(self._find_skip_of_solution, name) for name in self.question.require]
        if self.question.solvable_only:
            self._ask_in_turns([self._find_any_solution, *skips])
        else:
            self._ask_in_turns([self._find_solution, self.find_softlock, *skips, self._unreachable])
        findings = sorted(self.findings, key=lambda finding: finding.kind == "undecided")
        return Report(True, tuple(findings), self.solution, self.softlock, stages, follow_ups)

    def _ask_in_turns(self, questions: list[Callable[[], object]]) -> None:
        """Keep a hard question from starving the rest: those that outlast a first try share the time that is left."""
        timeout = self.question.timeout
        if timeout is None:
            for ask in questions:
                ask()
            return
        found: dict[Callable[[], object], list[Finding]] = {}

        def runs_out(ask: Callable[[], object], share: float) -> bool:
            self.findings = found[ask] = []
            self._is_late = False
            with Deadline(share * max(self._began + timeout - monotonic(), 0)):
                ask()
            return self._is_late

        late = []
        for ask in questions:
            if runs_out(ask, _FIRST_SHARE):
                late.append(ask)
            if self.solution is None and ask == self._find_solution:
                self._note_any_win()
        # The first question goes last, since it makes use of any amount of time.
        while late:
            runs_out(late.pop(), 1 / (len(late) + 1))
        self.findings = [finding for ask in questions for finding in found[ask]]

    def _find_solution(self) -> None:
        if limit := self._seek_cheapest():
            self._leave_open(limit, "which win is the cheapest", "the level can be won, but ")

    def _find_any_solution(self) -> None:
        if self.solution is None and (limit := self._note_any_win()):
            self._leave_open(limit, "by which steps", "the level can be won, but ")

    def _can_win(self) -> bool:
        if self._starts_on_shunned_key():
            return False
        try:
            return self._wins_with_near_blocks() or self.solver.can_win()
        except OutOfStates:
            if self.solver.relaxed_solvable():
                raise
        return False

    def _wins_with_near_blocks(self) -> bool:
        """Look for a win that leaves the blocks of most maps in place, since those would only distract the search."""
        question = self.question
        if not self.doors.blocks or not (near := with_near_blocks_lifted(self._unlifted, question.goals)):
            return False
        solver = solver_for(near, self.quest, min(question.max_states, MODEST_STATES), for_checking=True)
        with suppress(OutOfStates):
            if solver.can_win() and (path := solver.any_win()):
                self._note_win(self.query.route_of(path))
        return self.solution is not None

    def _starts_on_shunned_key(self) -> bool:
        name, question = self.quest.shunned, self.question
        if name is None or not collects(question.mover):
            return False
        key = self.grid[pos_of(self.grid._board, question.start)]
        return isinstance(key, Key) and key.name == name and not key.needs

    def _seek_cheapest(self) -> Exception | None:
        """Improve `solution` of a level that can be won. Unless it is then the cheapest, return the limit hit."""
        try:
            self.solution, self._has_cheapest = self.query.cheapest()[0], True
        except (SearchLimit, GaveUp) as limit:
            self._note_win(getattr(limit, "best", None))
            if self.solution is None:
                self._note_any_win()
            return limit
        return None

    def _note_win(self, win: Route | None) -> None:
        if win is not None and (self.solution is None or win.cost < self.solution.cost):
            self.solution = win

    def _note_any_win(self) -> GaveUp | None:
        """Return the limit hit, if no win is found."""
        try:
            if path := self.solver.any_win():
                self._note_win(self.query.route_of(path))
        except GaveUp as limit:
            return limit
        return None if path else OutOfStates()

    def _leave_open(self, cause: Exception, question: str, known: str = "") -> None:
        if isinstance(cause, OutOfTime | TimeLimit):
            self._is_late = True
            seconds = "" if self.question.timeout is None else f": {self.question.timeout:g} s"
            limit = f"ran out of time (timeout, or --timeout{seconds})"
        else:
            limit = f"outgrew its limit (max_states, or --max-states: {self.question.max_states:,})"
        message = f"{known}the search {limit} before it was known {question}; raise it to go on"
        self.findings.append(Finding("undecided", sentence(message)))

    def _obstacle(self) -> Finding:
        # This part needs NumPy, which a level that can be won never has to wait for.
        from .diagnosis import diagnose

        board, question = self.grid._board, self.question
        goals = [pos_of(board, cell) for cell in question.goals]
        start = pos_of(board, question.start)
        asked = {"collect": question.collect, "roam": question.roam, "wins_with": question.wins_with}
        return diagnose(self.grid, start, goals, question.mover, question.max_states, **asked)

    def can_lose(self) -> bool:
        return self._can_win() and self.solver.can_lose()

    def find_softlock(self) -> Route | None:
        can_lose = False
        try:
            if not (can_lose := self.solver.can_lose()):
                return None
            path = self.solver.cheapest_loss()
        except GaveUp as cause:
            # A solver that ran out of time before it was made is not made again.
            path = self.solver.some_loss if "solver" in vars(self) else None
            if can_lose or path:
                self._leave_open(cause, "which such play is the cheapest", "some play makes winning impossible, but ")
            else:
                self._leave_open(cause, "whether the level can be lost")
            if not path:
                return None
        if path is None:
            raise CostOverflow
        self.softlock = play = self.query.route_of(path)
        self.findings.append(Finding("softlock", describe_loss(self.question, play), (play.steps[-1].pos,), play))
        return play

    def fatal_cells(self, most: int) -> set[int] | None:
        """Return where the fatal steps are, or None if there are more than `most`."""
        question, cells = self.question, set[int]()
        while len(cells) <= most:
            check = LevelCheck(replace(question, accept=(*question.accept, *sorted(cells))))
            if not check.can_lose() or not (path := check.solver.cheapest_loss()):
                return cells
            cells.add(self.grid._board.cell_at(*check.query.route_of(path).steps[-1].pos))
        return None

    def _find_skip_of_solution(self, name: str) -> None:
        self.find_skip(name, self.solution)

    def find_skip(self, name: str, solution: Route | None) -> None:
        keys = tuple(pos for pos in lying_in(self.grid, Key) if self._key_at(pos) == name)
        try:
            can_skip, play = self._win_without(name) if keys and collects(self.question.mover) else (True, solution)
        except GaveUp as cause:
            self._leave_open(cause, f"whether the {name!r} key can be skipped")
            return
        if can_skip:
            cost = f", at cost {play.cost:.10g}," if play else ""
            where = things_at(self.grid, keys, "key").partition(" ")[2] if keys else "(the level has none)"
            message = f"the level can be won{cost} without picking up the {name!r} key {where}"
            self.findings.append(Finding("skip", sentence(message), keys, play))

    def _win_without(self, name: str) -> tuple[bool, Route | None]:
        without = LevelCheck(self.question, name)
        if not without._can_win():
            return False, None
        if self.question.timeout is not None or self.question.solvable_only:
            # There may be no time for this afterwards.
            without._note_any_win()
        if not self.question.solvable_only:
            self._is_late |= isinstance(without._seek_cheapest(), OutOfTime | TimeLimit)
        return True, without.solution

    def required_keys(self, solution: Route | None) -> frozenset[str] | None:
        """Return the names of the keys that every win picks up, or None if that is undecided."""
        names = set(filter(None, map(self._key_at, _taken_by(solution) if solution else lying_in(self.grid, Key))))
        try:
            return frozenset(name for name in names if not LevelCheck(self.question, name)._can_win())
        except GaveUp:
            return None

    def _key_at(self, pos: Pos) -> str | None:
        return key.name if isinstance(key := ground_of(self.grid[pos]), Key) else None

    def _unreachable(self) -> None:
        question, accepted = self.question, self.question.positions(self.question.accept)
        items = self.items().difference(question.accept)
        if self.solution is not None and not self._has_cheapest:
            # The level is hard, and the search would have to find again what this win takes.
            items.difference_update(self.grid._board.cell_at(*pos) for pos in _taken_by(self.solution))
        cuts = self.find_cut_off() if question.roam else []
        shown = (cut.narrowed(accepted, is_accepted=False) for cut in cuts)
        findings = [cut.finding() for cut in shown if cut.maps]
        if beyond := [area for cut in cuts if cut.stop for area in cut.maps]:
            items = {cell for cell in items if not any(area.holds(pos_of(self.grid._board, cell)) for area in beyond)}
        self.find_unreachable(sorted(items))
        self.findings += findings

    def items(self) -> set[int]:
        board, kinds = self.grid._board, (Key, Bomb, Loot)
        cells = {cell for kind in kinds for code in CODES_OF_KIND[kind] for cell in board.cells_with(code)}
        return cells.union(*map(self.grid._under_blocks, kinds))

    def find_unreachable(self, items: list[int]) -> None:
        if not items:
            return
        grid, board, mover = self.grid, self.doors.board, self.question.mover
        waiting = set(items).intersection(
            cell for code in (KEY_IF, BOMB_IF, LOOT_IF) for cell in board.cells_with(code)
        )
        solid = {cell for cell in waiting if is_solid_thing(grid._tile_at(cell))}
        sides = {side for cell in solid for side in self.doors.places_to_take(cell)}
        try:
            reachable = self.solver.reachable(sorted(sides.union(items)) if sides else items)
        except GaveUp as cause:
            self._leave_open(cause, "whether every item can be reached")
            return
        taken = waiting if collects(mover) else solid
        cells = self.question.positions(
            cell for cell in items if not (reachable.has_taken if cell in taken else reachable.has_seen)(cell)
        )
        if cells:
            goals = () if self.question.roam else self.question.positions(self.question.goals)
            words = missed_items(grid, mover, goals, cells, lambda pos: reachable.has_seen(board.cell_at(*pos)))
            self.findings.append(
                Finding("unreachable", f"{self._first_cause(cells)} {sentence(words)}".lstrip(), cells)
            )

    def _first_cause(self, items: tuple[Pos, ...]) -> str:
        """Say where play stops short of these items. If whole maps lie beyond, name those."""
        grid, question = self.grid, self.question
        has_maps = len(grid.maps) > 1 and not question.roam
        # Among plain floor and rock, the cause is there to see.
        is_worth_telling = grid._board.features and grid.width * grid.height <= _MOST_CELLS_EXPLAINED
        with suppress(*GAVE_UP):
            if question.mover.size == 1 and (has_maps or is_worth_telling):
                diagnosis = self._diagnosis(modest_limit(grid, question.mover, question.max_states))
                for cut in cut_off_maps(diagnosis, question.mover) if has_maps else ():
                    if cut.stop and any(area.holds(pos) for area in cut.maps for pos in items):
                        return cut.finding().message
                return diagnosis.of_missing(items)
        return ""

    def _diagnosis(self, max_states: int) -> "Diagnosis":
        # This part needs NumPy, which a level without findings never has to wait for.
        from .diagnosis import Diagnosis

        return Diagnosis(self.grid, pos_of(self.grid._board, self.question.start), self.question.mover, max_states)

    def find_cut_off(self) -> list[CutOff]:
        question = self.question
        try:
            return cut_off_maps(self._diagnosis(question.max_states), question.mover) if len(self.grid.maps) > 1 else []
        except (SearchLimit, GaveUp) as cause:
            self._leave_open(cause, "whether every map can be entered")
            return []


def _taken_by(play: Route) -> Iterator[Pos]:
    return (step.pos for step in play.steps if step.action in ("pickup", "use"))
