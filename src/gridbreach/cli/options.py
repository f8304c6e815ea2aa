"""The options that commands share, as decorators."""

import math
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import click

from gridbreach.formats.legend.counts import ALL
from gridbreach.model.mover import CORNERS, Corners, Mover

from .exit import warn
from .positions import Position

Callback = Callable[..., Any]


class Limits(TypedDict):
    """What bounds a search, as the keywords that every question takes."""

    max_states: int | None
    timeout: float | None


class Files(NamedTuple):
    """What a command reads and writes beside the level. `check` alone takes more than one of `levels`."""

    legend: str | None
    levels: tuple[str, ...]
    as_json: bool
    out: Path | None
    art: bool
    wins_with: tuple[tuple[str, int], ...]
    resets: bool

    @property
    def level(self) -> str | None:
        return self.levels[-1] if self.levels else None


def duration(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise ValueError(f"{text!r} is not a time; write a number of seconds above 0")
    return seconds


def _break_count(text: str) -> float:
    if text.lower() == "inf":
        return math.inf
    if not text.isdecimal():
        raise ValueError(f"{text!r} is not a count; write a whole number from 0, or inf")
    return int(text)


def _cost(text: str) -> float:
    try:
        cost = float(text)
    except ValueError:
        cost = math.nan
    if not 0 <= cost < math.inf:
        raise ValueError(f"{text!r} is not a cost; write a finite number from 0")
    return int(text) if text.isdecimal() else cost


def _terrain_amount(text: str) -> tuple[str, float]:
    name, _, amount = (part.strip() for part in text.rpartition("="))
    # Terrain is given one to an option, and a list would otherwise pass for one odd name.
    if not name or re.search(r"=\s*(inf|[\d.]+)\s*[,;]", name):
        raise ValueError(f"{text!r} is not one terrain and its number; write it as in water=2, and repeat the option")
    try:
        return name, math.inf if amount.lower() == "inf" else _cost(amount)
    except ValueError:
        raise ValueError(f"{amount!r} will not do for {name!r}; write a number from 0, or inf") from None


def _needed_count(text: str) -> tuple[str, int]:
    name, _, count = text.rpartition("=") if "=" in text else (text, "", "1")
    if not name or not (count == "all" or (count.isdecimal() and len(count) < 10 and int(count))):
        raise ValueError(f"{text!r} is not a name to win with; write it as in bow, coin=3 or box=all")
    return name, ALL if count == "all" else int(count)


level_argument = click.argument("path", metavar="LEVEL", type=click.Path(allow_dash=True))
legend_option = click.option(
    "--legend", metavar="FILE", type=click.Path(), help="A TOML file that says what the level's tiles mean."
)
level_option = click.option(
    "--level",
    "levels",
    metavar="NAME",
    multiple=True,
    help="One map of a game file, or one LDtk or Sokoban level; check takes several.",
)
wins_with_option = click.option(
    "--wins-with",
    metavar="NAME[=N|all]",
    type=_needed_count,
    multiple=True,
    help="Holding this key, or pressing these plates, also wins; repeatable.  [default: the level's own]",
)
resets_option = click.option("--resets", is_flag=True, help="Leaving a map puts its blocks and pits back.")
from_option = click.option(
    "--from", "start", metavar="[MAP:]X,Y", type=Position.parse, help="The start.  [default: the level's own]"
)
to_option = click.option(
    "--to",
    "goals",
    metavar="[MAP:]X,Y",
    type=Position.parse,
    multiple=True,
    help="The goal; repeat it for the nearest of several.  [default: the level's own]",
)
max_states_option = click.option(
    "--max-states",
    metavar="N",
    type=click.IntRange(min=1),
    help="Give up as undecided past N states.  [default: 14 million]",
)
timeout_option = click.option(
    "--timeout", metavar="SECONDS", type=duration, help="Give up as undecided after this long.  [default: never]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object per level.")
out_option = click.option(
    "--out",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Also save a picture (.png), an animation (.gif) or a page (.html).",
)


art_option = click.option("--art", is_flag=True, help="Draw --out over the map's own tiles (Tiled and LDtk).")


def mover_options(callback: Callback) -> Callback:
    """Add the options that describe a mover, and pass them to the command as one `mover`."""

    @click.option(
        "--breaks",
        metavar="N|inf",
        type=_break_count,
        default="0",
        help="How many walls may be broken.  [default: 0]",
    )
    @click.option(
        "--break-cost",
        metavar="COST",
        type=_cost,
        default="0",
        help="The extra cost of a break, times the wall's hardness.  [default: 0]",
    )
    @click.option("--key", "keys", metavar="NAME", multiple=True, help="A key held at the start; repeatable.")
    @click.option("--diagonal", is_flag=True, help="Allow diagonal steps.")
    @click.option(
        "--corners",
        type=click.Choice(CORNERS),
        help="Whether a diagonal may pass no barred cell, one or two.  [default: avoid]",
    )
    @click.option(
        "--cost",
        "costs",
        metavar="TERRAIN=N",
        type=_terrain_amount,
        multiple=True,
        help="The cost of entering a terrain, or inf for solid; repeatable.",
    )
    @click.option(
        "--hardness",
        metavar="TERRAIN=N",
        type=_terrain_amount,
        multiple=True,
        help="The hardness of a terrain's walls, or inf for unbreakable; repeatable.",
    )
    @click.option("--no-open", is_flag=True, help="Open no doors.")
    @wraps(callback)
    def with_mover(
        breaks: float,
        break_cost: float,
        keys: list[str],
        diagonal: bool,
        corners: Corners | None,
        costs: list[tuple[str, float]],
        hardness: list[tuple[str, float]],
        no_open: bool,
        **others: Any,
    ) -> Any:
        if corners and not diagonal:
            raise click.UsageError("--corners is a rule for diagonal steps; add --diagonal")
        mover = Mover(
            breaks,
            break_cost,
            keys,
            diagonal,
            corners=corners or "avoid",
            costs=dict(costs),
            hardness=dict(hardness),
            opens=not no_open,
        )
        return callback(mover=mover, **others)

    return with_mover


def limit_options(callback: Callback) -> Callback:
    """Add the options that bound a search, and pass them to the command as one `limits`."""

    @max_states_option
    @timeout_option
    @wraps(callback)
    def with_limits(**arguments: Any) -> Any:
        limits = {name: arguments.pop(name) for name in Limits.__annotations__}
        return callback(limits=limits, **arguments)

    return with_limits


def search_options(callback: Callback) -> Callback:
    """Add the options of every command that searches: `mover` and `limits`."""
    return mover_options(limit_options(callback))


def file_options(*, several_levels: bool = False) -> Callable[[Callback], Callback]:
    """Add the options for what is read and written, and pass them to the command as one `files`."""

    def decorate(callback: Callback) -> Callback:
        @legend_option
        @level_option
        @wins_with_option
        @resets_option
        @json_option
        @out_option
        @art_option
        @wraps(callback)
        def with_files(**arguments: Any) -> Any:
            files = Files(*map(arguments.pop, Files._fields))
            if files.art and not files.out:
                raise click.UsageError("--art is for a picture or a page; add --out FILE")
            if files.wins_with and (arguments.get("goals") or arguments.get("roam")):
                other = "--to" if arguments["goals"] else "--roam"
                raise click.UsageError(f"--wins-with and {other} are two ways to win; choose one")
            if len(set(files.levels)) > 1 and not several_levels:
                warn(f"only `check` takes several levels; using --level {files.level}")
            return callback(files=files, **arguments)

        return with_files

    return decorate
