"""An explanation: a scene to draw, and lines of text that go with it."""

from dataclasses import replace
from typing import NamedTuple

from gridbreach.judge.problem import NO_WAY, Case, Problem, Solution
from gridbreach.model.route import Route
from gridbreach.model.tiles import Wall
from gridbreach.pictures.panel import Panel
from gridbreach.pictures.scene import Scene
from gridbreach.pictures.terminal import print_scene
from gridbreach.search.connect import Connection
from gridbreach.search.waves import Waves

from .jailbreak import doors_opened
from .key_rounds import round_by_round
from .routes import fewest_breaks, traced
from .waves import wave_by_wave

_COORDINATES = "Positions are (x, y): the column, then the row, both from 0."


class Explanation(NamedTuple):
    scene: Scene
    details: list[str]

    def print(self) -> None:
        """Print the map and the details, and the answer last."""
        # A map in characters has no room for both the numbers of events and the digits of a heat map.
        panels = [replace(p, heat=None) if len(p.events) > 1 else p for p in self.scene.panels]
        print_scene(replace(self.scene, panels=panels, summary=""))
        print(*self.details, _COORDINATES, self.scene.summary, sep="\n")


def explain(problem: Problem, case: Case, solution: Solution, title: str) -> Explanation:
    panel, details = _account(problem, case, solution)
    meaning = "there is no way" if solution.answer == NO_WAY else problem.meaning
    return Explanation(Scene(title, [panel], f"The answer is {solution.answer}: {meaning}."), details)


def _account(problem: Problem, case: Case, solution: Solution) -> tuple[Panel, list[str]]:
    match solution.result:
        case Route() as way:
            return traced(solution, way)
        case Waves() as spread:
            return wave_by_wave(case, solution, spread)
        case Connection() as doors:
            return doors_opened(case, solution, doors)
        case None if solution.grid.find(Wall):
            return fewest_breaks(case, solution)
    return round_by_round(case, solution, problem.loot)
