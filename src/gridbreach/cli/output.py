"""Where answers go: the map in the terminal, a JSON line, and the --out file."""

import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gridbreach.core import cells_by_terrain
from gridbreach.model.grid import Grid, kind_counts
from gridbreach.model.position import Pos
from gridbreach.model.terrain import terrain_name
from gridbreach.model.wording import as_line, counted, listing, needed, without_commands

if TYPE_CHECKING:
    from gridbreach.checker.report import Finding
    from gridbreach.formats.art import Art

PICTURE_SUFFIXES = (".png", ".gif", ".html")


def print_json(fields: Mapping[str, object]) -> None:
    print(json_line(fields), flush=True)


def json_line(fields: Mapping[str, object]) -> str:
    return without_commands(json.dumps(fields, allow_nan=False), r"\u005b")


def check_out(out: Path | None, *inputs: str | os.PathLike[str] | None) -> None:
    """Refuse an --out that cannot be written or that is one of the inputs. Call it before the search."""
    if out is None:
        return
    check_not_input(out, inputs)
    if out.suffix.lower() not in PICTURE_SUFFIXES:
        raise ValueError(f"--out {out} must end in .png, .gif or .html")
    if out.is_dir():
        raise ValueError(f"--out {out} is a folder; name a file")
    if not out.parent.is_dir():
        raise ValueError(f"--out {out}: there is no folder {out.parent}")
    if not os.access(out.parent, os.W_OK) or (out.exists() and not os.access(out, os.W_OK)):
        raise ValueError(f"--out {out}: permission denied")


def check_not_input(out: Path | None, inputs: Iterable[str | os.PathLike[str] | None]) -> None:
    if out and out.exists() and any(_same_file(out, source) for source in inputs if source is not None):
        raise ValueError(f"--out {out} is an input, and would be overwritten; choose another name")


def _same_file(out: Path, source: str | os.PathLike[str]) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(out.stat(), os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat())
    return False


def show_answer(
    name: str,
    grid: Grid,
    answer: object,
    *,
    printed: bool,
    out: Path | None,
    art: "Art | None" = None,
    start: Pos | None = None,
    goals: tuple[Pos, ...] = (),
    target: Pos | None = None,
    accepted: "Sequence[Finding]" = (),
) -> None:
    """Draw an answer, with the start and goals that were asked about in place of the level's own."""
    if not printed and not out:
        return
    # Drawing needs NumPy, which --json alone should not wait for.
    from gridbreach.pictures.picture import Picture
    from gridbreach.pictures.scene import scene_of
    from gridbreach.pictures.terminal import print_scene

    title = as_line(f"{name}: {tiles_read(grid)}")
    scene = scene_of(grid, answer, title=title, target=target, start=start, goals=goals, accepted=accepted, art=art)
    if out:
        Picture(scene).save(out)
    if printed:
        print_scene(scene)


def tile_counts(grid: Grid) -> dict[str, int]:
    """Return how many cells hold each kind of tile, under the names that a legend file uses."""
    return {kind.__name__.lower(): count for kind, count in kind_counts(grid).items()}


def terrain_counts(grid: Grid) -> dict[str, int]:
    """Return how many cells have each terrain, in order of name."""
    found = cells_by_terrain(grid._board)
    return dict(sorted((str(terrain_name(number)), len(cells)) for number, cells in found.items()))


def tiles_read(grid: Grid) -> str:
    """Return a line such as "5 × 1: 1 wall, 1 door, 1 key, 1 start, 1 goal"."""
    areas, counts = grid._atlas.areas, tile_counts(grid)
    size = f"{grid.width} × {grid.height}"
    if len(areas) > 1:
        size += f", {counted(len(areas), 'map')}"
    elif grid._atlas.names_maps:
        size += f", top left at {grid._atlas.place(Pos(0, 0))}"
    # One that works both ways counts once.
    for noun, edges in (("link", grid.links), ("fence", grid.fences)):
        counts |= {noun: len({frozenset(edge[:2]) for edge in edges})} if edges else {}
    flags = f"; set: {listing(sorted(map(repr, grid.flags)))}" if grid.flags else ""
    wins_with = f"; wins with {needed(grid.wins_with)}" if grid.wins_with else ""
    resets = f"; leaving resets {counted(len(grid.resets), 'map')}" if grid.resets else ""
    terrain = listing([f"{count:,} {name!r}" for name, count in terrain_counts(grid).items()])
    return f"{size}: {listed_counts(counts)}{terrain and f'; terrain: {terrain}'}{flags}{wins_with}{resets}"


def listed_counts(counts: dict[str, int]) -> str:
    return ", ".join(
        f"{count:,} {kind}" if kind in ("floor", "solid", "crumble") else counted(count, kind)
        for kind, count in counts.items()
    )
