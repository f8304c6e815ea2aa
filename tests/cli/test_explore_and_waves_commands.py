ROOM = "1110111/1101001/001@111/1101111/0011001"


def test_explore_lists_what_is_found_and_what_stays_locked(run):
    result = run("explore - --json", "$bAa@B$Cc")
    assert result.status == 0
    assert {name: result.record[name] for name in ("loot", "keys", "locked", "stages", "array")} == {
        "loot": [[0, 0], [6, 0]],
        "keys": ["a", "b"],
        "locked": [[7, 0]],
        "stages": [["a"], ["b"]],
        "array": [[True] * 7 + [False] * 2],
    }
    assert "2 loot" in run("explore -", "$bAa@B$Cc").out


def test_explore_from_outside_needs_no_start(run):
    level = "#A###/#$#$#/###.#"
    assert run("explore - --outside --json", level).record["loot"] == [[3, 1]]
    assert run("explore - --outside --key a --json", level).record["loot"] == [[1, 1], [3, 1]]
    assert run("explore - --from 1,1 --json", level).record["loot"] == [[1, 1]]


def test_explore_spends_breaks(run):
    assert run("explore - --breaks 1 --json", "$%@%$%$").record["loot"] == [[0, 0], [4, 0]]


def test_the_wave_that_reaches_the_target(run):
    record = run("waves - --to 1,0 --json", ROOM).record
    assert (record["target"], record["wave"], record["array"][0][1]) == ([1, 0], 3, 3)
    assert sorted(record["waves"][0]) == [[2, 2], [3, 1], [3, 3], [4, 2]]
    assert "wave 3 reaches (1, 0)" in run("waves - --to 1,0", ROOM).out


def test_waves_without_a_target(run):
    result = run("waves - --json", "@%%")
    assert (result.status, result.record["target"], result.record["wave"]) == (0, None, None)
    assert result.record["waves"] == [[[1, 0]], [[2, 0]]]


def test_the_target_is_the_goal_that_is_reached_first(run):
    assert run("waves - --json", "!#!%%@%!").record["target"] == [7, 0]


def test_a_target_that_no_wave_reaches(run):
    result = run("waves - --json", "@%#!")
    assert (result.status, result.record["wave"]) == (1, None)
    assert "in the way" in run("waves -", "@%#!").out
