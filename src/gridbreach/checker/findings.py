"""Finds all that is wrong with a level, cheapest question first."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from gridbreach.core import CODES, GaveUp, OutOfStates, OutOfTime
from gridbreach.model.encoding import BOMB, KEY, LOOT
from gridbreach.model.errors import CostOverflow, SearchLimit, TimeLimit
from gridbreach.model.mover import collects
from gridbreach.model.position import pos_of
from gridbreach.model.route import Route
from gridbreach.model.tiles import Key
from gridbreach.model.wording import listing, places, sentence, thing_at
from gridbreach.search.engines.dispatch import RouteQuery
from gridbreach.search.engines.door_analysis import DoorAnalysis
from gridbreach.search.engines.translate import Solver
from gridbreach.search.stages import key_stages

from .question import Question
from .report import Finding, Report

_FATAL_ACTS = {"unlock": "spending a key on", "break": "spending a break on", "move": "stepping onto"}
_MOST_NAMED = 4


class LevelCheck:
    """One look at one level. A question that hits the limit becomes an `undecided` finding, and the rest go on."""

    def __init__(self, question: Question) -> None:
        self.question, self.grid = question, question.grid
        self.findings: list[Finding] = []

    @cached_property
    def doors(self) -> DoorAnalysis:
        return self.question.doors()

    @cached_property
    def solver(self) -> Solver:
        return self.question.solver(self.doors)

    @cached_property
    def query(self) -> RouteQuery:
        return RouteQuery(self.doors, self.question.start, self.question.goals, self.question.max_states)

    def report(self) -> Report:
        stages: list[set[str]] = []
        try:
            stages = key_stages(self.doors, self.grid._board, self.solver)
            solvable = self._can_win()
        except GaveUp as cause:
            self._leave_open(cause, "whether the level can be won")
            return Report(None, tuple(self.findings), stages=stages)
        if not solvable:
            return Report(False, (self._obstacle(),), stages=stages)
        solution, limit = self.best_win()
        if limit:
            self._leave_open(limit, "which win is the cheapest", "the level can be won, but ")
        softlock = self._softlock()
        for name in self.question.require:
            self._skip(name, solution)
        self._unreachable()
        findings = sorted(self.findings, key=lambda finding: finding.kind == "undecided")
        return Report(True, tuple(findings), solution, softlock, stages)

    def _can_win(self) -> bool:
        try:
            return self.solver.can_win()
        except OutOfStates:
            if self.solver.relaxed_solvable([]):
                raise
        return False

    def best_win(self) -> tuple[Route | None, Exception | None]:
        """Return a win of a level that can be won; and, unless it is the cheapest, the limit that was hit."""
        wins = []
        if self.question.timeout is not None:
            # There may be no time for this afterwards.
            wins += self._any_win()
        try:
            return self.query.cheapest()[0], None
        except (SearchLimit, GaveUp) as limit:
            wins += [best] if (best := getattr(limit, "best", None)) else []
            wins += self._any_win() if self.question.timeout is None else []
            return min(wins, key=lambda win: win.cost, default=None), limit

    def _any_win(self) -> list[Route]:
        with suppress(GaveUp):
            if path := self.solver.any_win():
                return [self.query.route_of(path)]
        return []

    def _leave_open(self, cause: Exception, question: str, known: str = "") -> None:
        if isinstance(cause, OutOfTime | TimeLimit):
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
        return diagnose(self.grid, pos_of(board, question.start), goals, question.mover, question.max_states)

    def _softlock(self) -> Route | None:
        open_question, known = "whether the level can be lost", ""
        try:
            if not self.solver.can_lose():
                return None
            open_question, known = "which such play is the cheapest", "some play makes winning impossible, but "
            path = self.solver.cheapest_loss()
        except GaveUp as cause:
            self._leave_open(cause, open_question, known)
            return None
        if path is None:
            raise CostOverflow
        play = self.query.route_of(path)
        action, pos, _ = play.steps[-1]
        act = f"{_FATAL_ACTS[action]} {thing_at(self.grid[pos], pos)}"
        message = f"{act}, at cost {play.cost:.10g}, leaves no way to win"
        self.findings.append(Finding("softlock", sentence(message), (pos,), play))
        return play

    def _skip(self, name: str, solution: Route | None) -> None:
        keys = self.grid.find(Key(name))
        try:
            can_skip, play = self._win_without(keys) if keys and collects(self.question.mover) else (True, solution)
        except GaveUp as cause:
            self._leave_open(cause, f"whether the {name!r} key can be skipped")
            return
        if can_skip:
            cost = f", at cost {play.cost:.10g}," if play else ""
            where = f"at {places(keys)}" if keys else "(the level has none)"
            message = f"the level can be won{cost} without picking up the {name!r} key {where}"
            self.findings.append(Finding("skip", sentence(message), keys, play))

    def _win_without(self, keys: tuple[tuple[int, int], ...]) -> tuple[bool, Route | None]:
        grid = self.grid.copy()
        cells = [grid._board.cell_at(*pos) for pos in keys]
        if self.question.start in cells:
            return False, None
        for cell in cells:
            grid._board.put(cell, CODES["excluded"], 0)
        without = LevelCheck(replace(self.question, grid=grid))
        return (True, without.best_win()[0]) if without.solver.can_win() else (False, None)

    def _unreachable(self) -> None:
        board = self.grid._board
        items = sorted(cell for code in (KEY, BOMB, LOOT) for cell in board.cells_with(code))
        try:
            missed = tuple(pos_of(board, cell) for cell in _never_reached(self.solver, items))
        except GaveUp as cause:
            self._leave_open(cause, "whether every item can be reached")
            return
        if missed:
            things = listing([thing_at(self.grid[pos], pos) for pos in missed[:_MOST_NAMED]], len(missed))
            self.findings.append(Finding("unreachable", sentence(f"no play reaches {things}"), missed))


def _never_reached(solver: Solver, cells: list[int]) -> list[int]:
    if not cells:
        return []
    reachable = solver.reachable(cells)
    return [cell for cell in cells if not reachable.has_seen(cell)]
