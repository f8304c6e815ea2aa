"""gridbreach show"""

from pathlib import Path

import click

from gridbreach.formats.legend import NeedsLegend

from .. import options
from ..exit import complain
from ..json_output import level_record, wiring_record
from ..levels import name_of, read_level
from ..output import check_out, print_json, show_answer


@click.command("show")
@options.level_argument
@options.file_options()
def command(path: str, legend: str | None, level: str | None, as_json: bool, out: Path | None) -> None:
    """Draw a level as it was understood.

    LEVEL is a file, or - for standard input. For a Tiled or LDtk map without a --legend, print a starter
    legend that lists what the map holds.
    """
    check_out(out, path, legend)
    name = name_of(path)
    try:
        grid = read_level(path, legend, level)
    except NeedsLegend as need:
        if as_json or out:
            raise
        complain(f"{name} needs a legend: save this one as a .toml file, fill it in, and pass it as --legend")
        # TOML is UTF-8 whatever the terminal's encoding is, and this output is meant for a file.
        click.echo(need.starter.encode(), nl=False)
        return
    show_answer(name, grid, None, printed=not as_json, out=out)
    if as_json:
        print_json(level_record(name, grid) | {"start": grid.start, "goals": grid.goals} | wiring_record(grid))
