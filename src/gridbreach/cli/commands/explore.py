"""gridbreach explore"""

from pathlib import Path

import click

import gridbreach as gb

from .. import options
from ..json_output import exploration_record, level_record
from ..levels import name_of, read_level, start_of
from ..output import check_out, print_json, show_answer
from ..positions import Position
from ..progress import searching


@click.command("explore")
@options.level_argument
@options.from_option
@click.option("--outside", is_flag=True, help="Start outside, free to enter and leave anywhere on the edge.")
@options.search_options
@options.file_options()
def command(
    path: str,
    start: Position | None,
    outside: bool,
    mover: gb.Mover,
    limits: options.Limits,
    legend: str | None,
    level: str | None,
    as_json: bool,
    out: Path | None,
) -> None:
    """Find every cell, key and loot that some play reaches.

    LEVEL is a file, or - for standard input. The level's goals are ignored.
    """
    if start and outside:
        raise click.UsageError("--from and --outside are two starts; choose one")
    check_out(out, path, legend)
    name, grid = name_of(path), read_level(path, legend, level, mover, start_given=outside or start is not None)
    origin = gb.OUTSIDE if outside else start_of(name, grid, start)

    with searching(limits["timeout"]):
        exploration = gb.explore(grid, origin, mover=mover, **limits)

    show_answer(name, grid, exploration, printed=not as_json, out=out)
    if as_json:
        print_json(level_record(name, grid) | exploration_record(exploration))
