"""Finds all that is wrong with a level, cheapest question first."""

from contextlib import suppress
from dataclasses import replace

from gridbreach.core import CODES, OutOfStates, Solver
from gridbreach.model.encoding import BOMB, KEY, LOOT
from gridbreach.model.errors import SearchLimit
from gridbreach.model.mover import collects
from gridbreach.model.position import pos_of
from gridbreach.model.route import Route
from gridbreach.model.tiles import Key
from gridbreach.model.wording import listing, places, sentence, thing_at
from gridbreach.search.engines.dispatch import RouteQuery
from gridbreach.search.stages import key_stages

from .question import Question
from .report import Finding, Report

_FATAL_ACTS = {"unlock": "spending a key on", "break": "spending a break on", "move": "stepping onto"}


class LevelCheck:
    """One look at one level. A question that hits the limit becomes an `undecided` finding, and the rest go on."""

    def __init__(self, question: Question) -> None:
        self.question, self.grid = question, question.grid
        self.doors = question.doors()
        self.solver = question.solver(self.doors)
        self.query = RouteQuery(self.grid, self.doors, question.start, question.goals, question.max_states)
        self.findings: list[Finding] = []

    def report(self) -> Report:
        stages = key_stages(self.doors, self.grid._board, self.solver)
        try:
            solvable = self.solver.can_win()
        except OutOfStates:
            if solvable := self.solver.relaxed_solvable([]):
                self._leave_open("whether the level can be won")
                return Report(None, tuple(self.findings), stages=stages)
        if not solvable:
            return Report(False, (self._obstacle(),), stages=stages)
        solution, is_cheapest = self.best_win()
        if not is_cheapest:
            self._leave_open("which win is the cheapest", "the level can be won, but ")
        softlock = self._softlock()
        for name in self.question.require:
            self._skip(name, solution)
        self._unreachable()
        findings = sorted(self.findings, key=lambda finding: finding.kind == "undecided")
        return Report(True, tuple(findings), solution, softlock, stages)

    def best_win(self) -> tuple[Route | None, bool]:
        """Return a win of a level that can be won, and whether it is the cheapest."""
        with suppress(SearchLimit):
            return self.query.cheapest()[0], True
        with suppress(OutOfStates):
            if path := self.solver.any_win():
                return self.query.route_of(path), False
        return None, False

    def _leave_open(self, question: str, known: str = "") -> None:
        limit = f"its limit (max_states, or --max-states: {self.question.max_states:,})"
        message = f"{known}the search outgrew {limit} before it was known {question}; raise it to go on"
        self.findings.append(Finding("undecided", sentence(message)))

    def _obstacle(self) -> Finding:
        # This part needs NumPy, which a level that can be won never has to wait for.
        from .diagnosis import diagnose

        board, question = self.grid._board, self.question
        goals = [pos_of(board, cell) for cell in question.goals]
        return diagnose(self.grid, pos_of(board, question.start), goals, question.mover, question.max_states)

    def _softlock(self) -> Route | None:
        open_question, known = "whether the level can be lost", ""
        with suppress(OutOfStates):
            if not self.solver.can_lose():
                return None
            open_question, known = ("which such play is the cheapest", "some play makes winning impossible, but ")
            if path := self.solver.cheapest_loss():
                play = self.query.route_of(path)
                action, pos, _ = play.steps[-1]
                act = f"{_FATAL_ACTS[action]} {thing_at(self.grid[pos], pos)}"
                message = f"{act}, at cost {play.cost:.10g}, leaves no way to win"
                self.findings.append(Finding("softlock", sentence(message), (pos,), play))
                return play
        self._leave_open(open_question, known)
        return None

    def _skip(self, name: str, solution: Route | None) -> None:
        keys = self.grid.find(Key(name))
        try:
            can_skip, play = self._win_without(keys) if keys and collects(self.question.mover) else (True, solution)
        except OutOfStates:
            self._leave_open(f"whether the {name!r} key can be skipped")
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
            grid._board.put(cell, CODES["keep_off"], 0)
        without = LevelCheck(replace(self.question, grid=grid))
        return (True, without.best_win()[0]) if without.solver.can_win() else (False, None)

    def _unreachable(self) -> None:
        board = self.grid._board
        items = sorted(cell for code in (KEY, BOMB, LOOT) for cell in board.cells_with(code))
        try:
            missed = tuple(pos_of(board, cell) for cell in _never_reached(self.solver, items))
        except OutOfStates:
            self._leave_open("whether every item can be reached")
            return
        if missed:
            things = listing([thing_at(self.grid[pos], pos) for pos in missed])
            self.findings.append(Finding("unreachable", sentence(f"no play reaches {things}"), missed))


def _never_reached(solver: Solver, cells: list[int]) -> list[int]:
    if not cells:
        return []
    reachable = solver.reachable(cells)
    return [cell for cell in cells if not reachable.has_seen(cell)]
