from itertools import islice, takewhile

import pytest

from gridbreach.judge.problem import NAMES, problem_named
from gridbreach.judge.stress.input_specs import INPUT_SPECS
from gridbreach.judge.stress.inputs import inputs


def first(name, count, seed=0):
    return list(islice(inputs(problem_named(name), INPUT_SPECS[name], seed), count))


def test_the_smallest_maps_come_first_and_none_is_left_out():
    opening = list(takewhile(lambda given: given.kind != "random", first("2206", 100)))
    assert ["/".join(given.cases[0].rows) for given in opening[:7]] == [
        *("0", "00", "0/0"),
        *("000", "010", "0/0/0", "0/1/0"),
    ]
    # Three shapes have four cells, and in each the two cells that are not corners can be anything.
    assert len(set(opening)) == 7 + 3 * 2**2
    assert [given.completes for given in opening if given.completes] == [1, 2, 3, 4]


@pytest.mark.parametrize("name", NAMES)
def test_the_seed_decides_the_inputs(name):
    assert first(name, 40) == first(name, 40) != first(name, 40, seed=1)


@pytest.mark.parametrize(("name", "longest"), [("1194", 50), ("4991", 20), ("9328", 100), ("1261", 100), ("9376", 100)])
def test_inputs_keep_to_the_judges_limits(name, longest):
    for given in first(name, 100):
        assert 1 <= len(given.cases) <= 100
        assert all(max(case.height, case.width) <= longest for case in given.cases)


def test_buildings_have_keys_and_doors_on_the_edge_and_several_cases():
    randoms = [given for given in first("9328", 60) if given.kind == "random"]
    top_rows = "".join(case.rows[0] for given in randoms for case in given.cases)
    assert any(map(str.islower, top_rows))
    assert any(map(str.isupper, top_rows))
    assert max(len(given.cases) for given in randoms) > 1
