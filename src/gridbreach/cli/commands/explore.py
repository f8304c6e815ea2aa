"""gridbreach explore"""

import click

import gridbreach as gb

from .. import options
from ..json_output import exploration_record, level_record
from ..levels import open_level, start_of
from ..output import print_json, show_answer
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
    files: options.Files,
) -> None:
    """Find every cell, key and loot that some play reaches.

    LEVEL is a file, or - for standard input. The level's goals are ignored.
    """
    if start and outside:
        raise click.UsageError("--from and --outside are two starts; choose one")
    name, grid, art = open_level(path, files, mover, start_given=outside or start is not None)
    origin = gb.OUTSIDE if outside else start_of(name, grid, start)

    with searching(limits["timeout"]):
        exploration = gb.explore(grid, origin, mover=mover, **limits)

    show_answer(name, grid, exploration, printed=not files.as_json, out=files.out, art=art)
    if files.as_json:
        print_json(level_record(name, grid) | exploration_record(exploration))
