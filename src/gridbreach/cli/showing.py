"""Answers for people: the map in the terminal, and the --out file."""

from dataclasses import replace
from pathlib import Path

from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos

from .summary import tiles_read


def show_answer(
    name: str,
    grid: Grid,
    answer: object,
    *,
    printed: bool,
    out: Path | None,
    start: Pos | None = None,
    goals: tuple[Pos, ...] = (),
    target: Pos | None = None,
) -> None:
    """Draw an answer, with the start and goals that were asked about in place of the level's own."""
    if not printed and not out:
        return
    # Drawing needs NumPy, which --json alone should not wait for.
    from gridbreach.pictures.picture import Picture
    from gridbreach.pictures.scene import scene_of
    from gridbreach.pictures.terminal import print_scene

    scene = scene_of(grid, answer, title=f"{name}: {tiles_read(grid)}", target=target)
    panels = [replace(panel, start=start or panel.start, goals=goals or panel.goals) for panel in scene.panels]
    scene = replace(scene, panels=panels)
    if out:
        Picture(scene).save(out)
    if printed:
        print_scene(scene)
