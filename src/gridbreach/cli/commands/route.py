"""gridbreach route"""

from pathlib import Path

import click

import gridbreach as gb

from .. import options
from ..exit import Status, warn
from ..json_output import finding_record, level_record, route_record
from ..levels import goals_of, name_of, read_level, start_of
from ..output import check_out, print_json, show_answer


@click.command("route")
@options.level_argument
@options.from_option
@options.to_option
@click.option("--intact", is_flag=True, help="Break as few walls as possible, then go cheaply.")
@click.option("--collect", is_flag=True, help="Take all loot, then go to the goal if there is one.")
@click.option("--tradeoffs", is_flag=True, help="Show the best route for each number of breaks that pays.")
@options.search_options
@options.file_options()
def command(
    path: str,
    start: gb.Pos | None,
    goals: tuple[gb.Pos, ...],
    intact: bool,
    collect: bool,
    tradeoffs: bool,
    mover: gb.Mover,
    limits: options.Limits,
    legend: str | None,
    level: str | None,
    as_json: bool,
    out: Path | None,
) -> Status:
    """Find the cheapest route from the start to a goal.

    LEVEL is a file, or - for standard input. If there is no route, say what is in the way and exit 1.
    """
    if intact + collect + tradeoffs > 1:
        raise click.UsageError("--intact, --collect and --tradeoffs are different questions; choose one")
    check_out(out, path, legend)
    name, grid = name_of(path), read_level(path, legend, level, mover, start_given=start is not None)
    start, goals = start_of(name, grid, start), goals_of(name, grid, goals, needed=not collect)

    if tradeoffs:
        routes = gb.tradeoffs(grid, start, goals, mover=mover, **limits)
        best = routes[-1] if routes else None
    elif collect:
        if not (loot := grid.find(gb.Loot)):
            warn(f"{name}: there is no loot to collect; mark it with $, or in a --legend")
        best = gb.tour(grid, loot, start, goals or None, mover=mover, **limits)
    else:
        best = gb.route(grid, start, goals, mover=mover, prefer="intact" if intact else "cheap", **limits)

    answer: object = routes if tradeoffs else best
    findings = []
    if not best:
        from gridbreach.checker.tour_diagnosis import why_no_route

        answer = finding = why_no_route(grid, start, goals, mover, **limits, collect=collect)
        findings.append(finding_record(finding))
    show_answer(name, grid, answer, printed=not as_json, out=out, start=start, goals=goals)
    if as_json:
        choices = {"tradeoffs": [route_record(route) for route in routes]} if tradeoffs else {}
        print_json({**level_record(name, grid), **route_record(best), **choices, "findings": findings})
    return Status.OK if best else Status.NEGATIVE
