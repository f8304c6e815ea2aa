"""Scenes on standard output, fitted to whatever is there."""

import os
import shutil
import sys

from gridbreach.model.wording import printable

from . import palette
from .scene import Scene
from .text.layout import Line, Room, plain_text, scene_lines
from .text.map import LINE_CHARACTERS

__all__ = ["print_scene", "printable"]

# Scrolling back a little is no hardship, but a row that wraps ruins a map.
_SCROLLABLE_ROWS = 60
_PIPE = Room(columns=170, rows=110)
# Rounded to 256 colours, the slate would turn teal, the parchment pink, and silver would melt into the floor.
_GREYS = {
    palette.SOLID: "#303030",
    palette.SOLID_EDGE: "#4e4e4e",
    palette.FLOOR: "#e4e4e4",
    palette.FLOOR_LINE: "#9e9e9e",
    palette.FAINT: "#8a8a8a",
    palette.NAMED_KEYS["small"]: "#a8a8a8",
}


def print_scene(scene: Scene) -> None:
    """Print a scene: in colour on a terminal, and without its map if that is too large."""
    room = _PIPE._replace(lines=_encodable(LINE_CHARACTERS) == LINE_CHARACTERS)
    on_terminal = sys.stdout.isatty()
    if on_terminal:
        size = shutil.get_terminal_size()
        room = room._replace(columns=size.columns, rows=max(size.lines, _SCROLLABLE_ROWS))
    if _wants_colour(on_terminal):
        _print_in_colour(list(scene_lines(scene, room)))
    else:
        print(_encodable(plain_text(scene, room)))


def _wants_colour(on_terminal: bool) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return on_terminal or os.environ.get("FORCE_COLOR", "0") not in ("", "0")


def _encodable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not "×".encode(encoding, "ignore"):
        text = text.replace("×", "x")
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _print_in_colour(lines: list[Line]) -> None:
    from rich.console import Console
    from rich.style import Style
    from rich.text import Text

    console = Console(force_terminal=True)
    nearest = {} if console.color_system == "truecolor" else _GREYS
    with console:
        for line in lines:
            text = Text()
            for span in line:
                ink, paper = (colour and nearest.get(colour, colour) for colour in (span.ink, span.paper))
                text.append(_encodable(span.text), Style(color=ink, bgcolor=paper, bold=span.bold))
            # Sentences wrap between words. Rows of the map have a background, and are known to fit.
            console.print(text, soft_wrap=any(span.paper for span in line))
