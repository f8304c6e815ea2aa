"""Answers survive a saved game, and a pickle says nothing of where the package keeps things."""

import io
import pickle

import pytest
from levels import CLONES, MECHANICS_LEGEND, level, random_case, seeds, shown_on_failure, through_a_pickle
from oracle import tiles_of

import gridbreach as gb
from gridbreach.model.pickles import VERSION, restore


def answers_of(grid, mover):
    field = gb.field(grid, mover=mover)
    return field, field.fleeing(), gb.reach(grid, 4, mover=mover), gb.waves(grid), gb.explore(grid, mover=mover)


def readings(cells, field, flight, reach, waves, found):
    return (
        [answer.array.tolist() for answer in (field, flight, waves, found)],
        [(field.step(pos), field.route(pos), flight.step(pos), reach[pos], reach.route(pos)) for pos in cells],
        (list(reach), list(waves), found.loot, found.keys, found.locked, found.stages),
    )


@pytest.mark.parametrize("mix", ["everything", "all"])
@pytest.mark.parametrize("clone", CLONES)
def test_a_cloned_answer_reads_the_same(clone, mix):
    for seed in seeds(30):
        _, grid, mover = case = random_case(seed, mix, diagonal=seed % 2 == 1, most_things=7)
        with shown_on_failure(case):
            answers, cells = answers_of(grid, mover), tiles_of(grid)
            expected = readings(cells, *answers_of(grid, mover))
            for pos in cells:
                grid[pos] = gb.Solid()
            assert readings(cells, *map(clone, answers)) == expected


def test_a_restored_report_remembers_its_question():
    grid = level("a.@.>./#A#.##/#!#$##")
    report = gb.check(grid, collect=True, accept=[(4, 0)])
    restored = through_a_pickle(report)
    assert restored == report and restored.ok
    assert (restored.required, restored.backtracking) == ({"a"}, report.backtracking)


class Recorder(pickle.Unpickler):
    def __init__(self, data):
        super().__init__(io.BytesIO(data))
        self.named = set()

    def find_class(self, module, name):
        found = super().find_class(module, name)
        if module.startswith("gridbreach"):
            self.named.add(found)
        return found


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_a_pickle_names_nothing_private(protocol):
    game = gb.join({"all": random_case(1, "all").grid, "more": level("".join(MECHANICS_LEGEND), MECHANICS_LEGEND)})
    grid, mover = level(".+@-+!"), gb.Mover(keys=["a"])
    grid.link((0, 0), (1, 0), needs="x")
    grid.fence((0, 0), (1, 0), needs="a")
    report, route = gb.check(grid, mover=mover), gb.route(grid)
    things = [game, mover, route, route.steps, report, report.fixes(), gb.OUTSIDE, gb.explore(grid, gb.OUTSIDE)]
    recorder = Recorder(pickle.dumps([things, answers_of(grid, mover), grid.links, grid.fences], protocol))
    recorder.load()
    assert report.fixes() and recorder.named - {gb.OUTSIDE, type(gb.OUTSIDE)} == {restore, gb.Pos, gb.Step}


def test_a_pickle_of_a_later_format_is_refused():
    class FromTheFuture:
        def __reduce__(self):
            _, (kind, _, fields) = level("@.!").__reduce__()
            return restore, (kind, VERSION + 1, fields | {"hexagons": True})

    with pytest.raises(gb.GridbreachError, match=r"Grid was pickled in format \d+, by a later gridbreach; upgrade"):
        through_a_pickle(FromTheFuture())
