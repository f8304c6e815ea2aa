from pathlib import Path

import pytest

import gridbreach as gb


@pytest.fixture(scope="session")
def crypt():
    return gb.load(Path(__file__).parents[2] / "examples" / "crypt.txt")


def _asked(text, question):
    grid = gb.parse(text.replace("/", "\n"), {"~": gb.Floor(3), ",": gb.Floor(0.5), "H": gb.Wall(4)})
    return grid, question(grid)


_QUESTIONS = {
    "bare": ("@a.A%/$*>~!/,H-+#", lambda grid: None),
    "one cell": ("@", lambda grid: gb.route(grid, goal=(0, 0))),
    "route": ("a%@A!", lambda grid: gb.route(grid, mover=gb.Mover(breaks=1))),
    "diagonal": ("@.#./.~,./#.H!", lambda grid: gb.route(grid, mover=gb.Mover(diagonal=True))),
    "big body": ("@.A../....!", lambda grid: gb.route(grid, mover=gb.Mover(size=2, keys=["a", "spare"]))),
    "tradeoffs": ("@%%!/.##./.%..", lambda grid: gb.tradeoffs(grid, mover=gb.Mover(breaks=2))),
    "no routes": ("@#!", lambda grid: gb.tradeoffs(grid)),
    "exploration": ("a@A$B.b", lambda grid: gb.explore(grid)),
    "from outside": ("#.#/#$#/###", lambda grid: gb.explore(grid, gb.OUTSIDE)),
    "nothing reached": ("##/##", lambda grid: gb.explore(grid, gb.OUTSIDE)),
    "waves": ("@%.%%A.", lambda grid: gb.waves(grid)),
    "field": ("@~,#./..!#.", lambda grid: gb.field(grid)),
    "fleeing": ("...!.", lambda grid: gb.field(grid).fleeing()),
    "reach": ("@.%...", lambda grid: gb.reach(grid, 3, mover=gb.Mover(breaks=1))),
    "clean": ("a@A!", lambda grid: gb.check(grid)),
    "softlock": (".+@-+!$", lambda grid: gb.check(grid)),
    "unsolvable": ("@Aa!", lambda grid: gb.check(grid).findings[0]),
    "fix": ("@Aa!", lambda grid: gb.check(grid).fixes()[0]),
    "undecided": ("@!", lambda grid: gb.Report(solvable=None)),
}


@pytest.fixture(params=_QUESTIONS)
def any_answer(request):
    """A grid and an answer about it: one of each kind in turn."""
    return _asked(*_QUESTIONS[request.param])
