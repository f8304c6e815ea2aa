"""gridbreach check"""

from functools import partial
from pathlib import Path

import click

import gridbreach as gb
from gridbreach.formats.legend import as_legend

from .. import options
from ..batch.job import Inspection, Reader, Verdict
from ..batch.report import entry_for, entry_of, fix_lines, print_batch
from ..batch.workers import on_workers
from ..exit import LIMIT_ADVICE, Status, complain
from ..levels import STANDARD_INPUT, level_paths
from ..output import check_out, show_answer


@click.command("check")
@click.argument(
    "arguments",
    metavar="LEVEL_OR_FOLDER...",
    type=click.Path(readable=False, allow_dash=True),
    nargs=-1,
    required=True,
)
@click.option("--require", metavar="KEY", multiple=True, help="A key that no win may skip; repeatable.")
@click.option("--fixes", is_flag=True, help="Propose single edits that mend the level.")
@click.option("--jobs", metavar="N", type=click.IntRange(min=1), help="Processes to use.  [default: one per core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@options.from_option
@options.to_option
@options.search_options
@options.file_options()
def command(
    arguments: tuple[str, ...],
    require: tuple[str, ...],
    fixes: bool,
    jobs: int | None,
    scheduler: str | None,
    start: gb.Pos | None,
    goals: tuple[gb.Pos, ...],
    mover: gb.Mover,
    limits: options.Limits,
    legend: str | None,
    level: str | None,
    as_json: bool,
    out: Path | None,
) -> Status:
    """Tell whether levels can be won, lost or skipped.

    One level is drawn with its findings or its solution. Several get a line each and a table. Folders are
    searched to any depth, and - is standard input.
    """
    if jobs and scheduler is not None:
        raise click.UsageError("--jobs is for this machine and --scheduler for a cluster; choose one")
    if scheduler == "":
        raise click.UsageError("--scheduler is empty; pass an address such as tcp://host:8786")
    if arguments.count(STANDARD_INPUT) > 1:
        raise click.UsageError("standard input holds one level; pass - only once")
    paths = level_paths(arguments)
    if out and len(paths) > 1:
        raise click.UsageError(f"--out draws one level, and there are {len(paths):,}; name the one to draw")
    check_out(out, *paths, legend)
    reader = Reader(None if legend is None else as_legend(legend), level, mover, in_batch=len(paths) > 1)
    inspection = Inspection(start, goals, mover, require, limits, fixes)

    if len(paths) == 1:
        with on_workers(inspection.verdict, paths, reader, 1, scheduler) as verdicts:
            status = _print_alone(next(verdicts), inspection, as_json, out)
    else:
        work = partial(entry_for, inspection, as_json)
        with on_workers(work, paths, reader, jobs, scheduler) as entries:
            status = print_batch(entries, len(paths), table=not as_json)
    if status == Status.UNDECIDED:
        complain(f"undecided: {LIMIT_ADVICE}")
    return status


def _print_alone(verdict: Verdict, inspection: Inspection, as_json: bool, out: Path | None) -> Status:
    entry = entry_of(verdict, as_json)
    for line in entry.complaints:
        complain(line)
    if verdict.grid is not None and verdict.status != Status.BAD_INPUT:
        name, start, goals = verdict.name, inspection.start, inspection.goals
        show_answer(name, verdict.grid, verdict.report, printed=not as_json, out=out, start=start, goals=goals)
    for line in [entry.text] if as_json else fix_lines(verdict):
        print(line)
    return verdict.status
