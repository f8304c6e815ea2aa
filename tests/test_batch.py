import gc
import itertools
import multiprocessing
import os
import random
import subprocess
import sys
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

import psutil
import pytest
from click.testing import CliRunner
from distributed import Client, Event, LocalCluster

import gridbreach as gb
from gridbreach.checker import batch, parallel
from gridbreach.cli import main
from gridbreach.model.errors import TimeLimit


def corridors(count=None):
    """Levels that their reports tell apart: the nth costs n % 97 + 1."""
    return (gb.parse("@" + "." * (n % 97) + "!") for n in itertools.islice(itertools.count(), count))


def corridor_costs(count):
    return [n % 97 + 1 for n in range(count)]


def costs(reports):
    return [report.solution.cost for report in reports]


def dungeons(count):
    dice = random.Random(5)
    for _ in range(count):
        cells = ["@", "!", *dice.choices("........#%-+aA*$>", k=16)]
        dice.shuffle(cells)
        yield gb.parse("\n".join("".join(cells[row : row + 6]) for row in (0, 6, 12)))


class AtOnce(Executor):
    """The least that an executor can be."""

    submitted = 0

    def submit(self, fn, /, *args, **kwargs):
        self.submitted += 1
        future = Future()
        future.set_result(fn(*args, **kwargs))
        return future


@pytest.fixture(params=["default", "minimal", "threads", "processes"])
def executor(request):
    if request.param == "default":
        yield None
        return
    makers = {
        "minimal": AtOnce,
        "threads": lambda: ThreadPoolExecutor(3),
        "processes": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    }
    with makers[request.param]() as pool:
        yield pool
        assert pool.submit(abs, -1).result() == 1, "the caller's executor must stay usable"


def test_reports_are_those_of_check_in_order(executor):
    mover = gb.Mover(breaks=1)
    reports = list(gb.check_many(dungeons(200), executor=executor, mover=mover))
    assert reports == [gb.check(grid, mover=mover) for grid in dungeons(200)]
    flawed = next(report for report in reports if report.softlock)
    assert flawed.fixes() == gb.check(list(dungeons(200))[reports.index(flawed)], mover=mover).fixes()


def test_every_level_gets_arguments_that_came_as_iterators():
    levels = [gb.parse("b.B./#.%.".replace("/", "\n"))] * 3
    reports = gb.check_many(
        levels, start=iter((1, 0)), goal=iter([(3, 0)]), require=iter("b"), mover=gb.Mover(breaks=1)
    )
    assert [[finding.kind for finding in report.findings] for report in reports] == [["skip"]] * 3


def test_a_generator_may_edit_the_grid_that_it_yielded():
    def moving_goal():
        grid = gb.parse("@" + "." * 300)
        for x in range(1, 301):
            grid[x, 0] = gb.Goal()
            yield grid
            grid[x, 0] = gb.Floor()

    assert costs(gb.check_many(moving_goal())) == list(range(1, 301))


def test_a_result_that_the_executor_fumbles_is_asked_for_again():
    class Fumbling(AtOnce):
        def submit(self, fn, /):
            future = super().submit(fn)
            if self.submitted == 3:
                future = Future()
                future.set_exception(TypeError("cannot unpack non-iterable Outcome object"))
            return future

    assert costs(gb.check_many(corridors(50), executor=Fumbling())) == corridor_costs(50)


def test_an_endless_generator_is_read_only_a_little_ahead():
    taken = itertools.count()
    with ThreadPoolExecutor(2) as pool:
        reports = gb.check_many((grid for grid, _ in zip(corridors(), taken, strict=True)), executor=pool)
        assert costs(itertools.islice(reports, 3000)) == corridor_costs(3000)
    assert next(taken) < 3000 + 600


def test_small_levels_share_a_task(monkeypatch):
    monkeypatch.setattr(parallel, "CHUNK_SECONDS", 1000)
    monkeypatch.setattr(parallel, "OVERDUE_SECONDS", 1000)
    pool = AtOnce()
    assert costs(gb.check_many(corridors(1000), executor=pool)) == corridor_costs(1000)
    assert pool.submitted < 30


def test_the_rest_of_an_overdue_chunk_is_sent_again_in_order(monkeypatch):
    monkeypatch.setattr(parallel, "CHUNK_SECONDS", 1000)
    monkeypatch.setattr(parallel, "OVERDUE_SECONDS", -1)
    pool = AtOnce()
    assert costs(gb.check_many(corridors(300), executor=pool)) == corridor_costs(300)
    assert pool.submitted == 300


def test_leaving_early_leaves_no_thread():
    assert next(gb.check_many(corridors())).ok
    gc.collect()
    for thread in threading.enumerate():
        if thread.name == "gridbreach-check":
            thread.join(60)
            assert not thread.is_alive()


def test_unreadable_files_do_not_stop_the_rest(tmp_path):
    texts = {"ragged.txt": "S..!\n..", "startless.txt": "...!", "good.txt": "S.!"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    paths = [tmp_path / name for name in ("missing.txt", *texts)]
    *bad, good = gb.check_many(paths, legend={"S": gb.Start()})
    assert good.solution.cost == 2
    for path, report in zip(paths, bad, strict=False):
        (finding,) = report.findings
        assert (finding.kind, report.ok, report.solvable) == ("unreadable", False, None)
        assert finding.message.startswith(f"{path}:")


def failing_generator():
    yield from corridors(100)
    raise KeyError("the generator's own error")


@pytest.mark.parametrize(
    ("levels", "error"),
    [
        (failing_generator, KeyError),
        (lambda: [*corridors(100), gb.parse("..!"), *corridors(5)], ValueError),
        (lambda: [*corridors(100), 7], TypeError),
    ],
)
def test_an_error_is_raised_after_the_reports_before_it(levels, error):
    reports = gb.check_many(levels())
    assert costs(itertools.islice(reports, 100)) == corridor_costs(100)
    with pytest.raises(error):
        next(reports)


@pytest.mark.parametrize(
    ("levels", "arguments", "error", "phrase"),
    [
        ("level.txt", {}, TypeError, "several levels"),
        ([], {"executor": 4}, TypeError, "Executor"),
        ([], {"require": "boss"}, TypeError, "list of names"),
        ([], {"mover": 1}, TypeError, "Mover"),
        ([], {"max_states": 0}, ValueError, "max_states"),
        ([], {"legend": "no-such-legend.toml"}, gb.LevelError, "no-such-legend"),
    ],
)
def test_bad_arguments_are_refused_by_the_call(levels, arguments, error, phrase):
    with pytest.raises(error, match=phrase):
        gb.check_many(levels, **arguments)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import gridbreach as gb\n"
        "unfinished = gb.check_many([gb.parse('@!')] * 500)\n"
        "print(next(unfinished).ok, sum(report.ok for report in gb.check_many([gb.parse('@!')] * 500)))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "True 500\n", "")


@pytest.fixture(scope="module")
def client():
    # Even without a dashboard, the scheduler would take the fixed port 8787 for its status pages.
    private = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **private) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def private_files(client, tmp_path, monkeypatch):
    """Files under relative names, which mean nothing in the folder where the workers were started."""
    monkeypatch.chdir(tmp_path)
    Path("legend.toml").write_text(
        '[tiles]\n"S" = "start"\n'
        + "".join(f'[[match]]\nclass = "{kind}"\ntile = "{kind}"\n' for kind in ("start", "floor", "goal"))
    )
    Path("a.txt").write_text("S..!")
    Path("b.txt").write_text("S.?!")
    Path("tiles.tsx").write_text(
        '<tileset name="t" tilewidth="8" tileheight="8" tilecount="3">'
        '<tile id="0" type="start"/><tile id="1" type="floor"/><tile id="2" type="goal"/></tileset>'
    )
    Path("c.tmx").write_text(
        '<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" source="tiles.tsx"/>'
        '<layer name="l" width="3" height="1"><data encoding="csv">1,2,3</data></layer></map>'
    )
    assert not any(client.run(Path("a.txt").exists).values())
    return ["a.txt", "b.txt", "c.tmx"]


def test_dask_workers_need_no_disk(client, private_files):
    text, bad, tiled = gb.check_many(private_files, legend="legend.toml", executor=client.get_executor())
    assert (text.solution.cost, bad.findings[0].kind, tiled.solution.cost) == (3, "unreadable", 2)


@pytest.mark.parametrize("count", [1, 3])
def test_the_command_prints_the_same_on_a_cluster(client, private_files, count):
    def output(*flags):
        result = CliRunner().invoke(main, ["check", *private_files[:count], "--legend", "legend.toml", *flags])
        return result.exit_code, result.stdout, result.stderr

    remote = output("--scheduler", client.scheduler.address)
    assert "cost 3" in remote[1]
    assert remote == output("--jobs", "1")


def test_dask_does_not_merge_equal_levels(client):
    assert costs(gb.check_many([gb.parse("@.!")] * 600, executor=client.get_executor())) == [2] * 600


def test_cancelling_a_chunk_on_dask_spares_an_equal_one(client):
    executor, gate = client.get_executor(), Event("gate", client)
    dropped, kept = (executor.submit(parallel.Chunk(gate.wait, [60])) for _ in range(2))
    dropped.cancel()
    gate.set()
    assert kept.result(60).answers == [True]


def test_a_batch_on_dask_can_be_stopped_and_run_again(client):
    for count in (1, 3, 10, 200):
        reports = gb.check_many(corridors(200), executor=client.get_executor())
        assert costs(itertools.islice(reports, count)) == corridor_costs(count)
        reports.close()


def test_no_report_is_lost_or_doubled_when_a_worker_dies(client):
    workers = client.run(os.getpid)
    found = []
    for report in gb.check_many(corridors(4000), executor=client.get_executor()):
        found.append(report.solution.cost)
        if len(found) == 1000:
            victim = min(workers)
            psutil.Process(workers[victim]).kill()
    assert found == corridor_costs(4000)
    assert victim not in client.nthreads()


@pytest.mark.parametrize("ending", ["close", "ctrl-c"])
def test_ending_a_batch_stops_the_searches_under_way(monkeypatch, ending):
    dice, started, stopped = random.Random(0), threading.Event(), SimpleQueue()
    yard, stops = gb.parse("\n".join(["." * 60] * 60)), [(dice.randrange(60), dice.randrange(60)) for _ in range(120)]

    def check(grid, **_):
        """The second level stands for one that would take minutes."""
        if grid.width == 2:
            assert started.wait(60)
            return "quick"
        started.set()
        try:
            gb.tour(yard, stops, (0, 0))
        except gb.SearchLimit as error:
            stopped.put(error)
            raise

    def interrupted(*_):
        assert started.wait(60)
        raise KeyboardInterrupt

    monkeypatch.setattr(batch, "check", check)
    monkeypatch.setattr(batch, "core_count", lambda: 2)
    reports = gb.check_many(corridors(2))
    # Both levels are sent off before the first answer is awaited, and Ctrl-C comes during that wait.
    if ending == "ctrl-c":
        monkeypatch.setattr(Future, "result", interrupted)
        with pytest.raises(KeyboardInterrupt):
            next(reports)
    else:
        assert next(reports) == "quick"
        reports.close()
    assert isinstance(stopped.get(timeout=60), TimeLimit)


def test_a_game_file_adds_what_it_requires_and_accepts(tmp_path):
    (tmp_path / "cave.txt").write_text(".<@.>.\n##!b##")
    (game := tmp_path / "game.toml").write_text('maps = ["cave.txt"]\nrequire = ["b"]\naccept = ["cave:1,0"]')
    [report] = gb.check_many([game], accept=(4, 0))
    assert [finding.kind for finding in report.findings] == ["skip"]
