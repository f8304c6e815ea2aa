"""Lists of places and paragraphs, for the details of an explanation."""

import shutil
from collections.abc import Sequence
from textwrap import wrap

from gridbreach.pictures.wording import abridged

_WIDEST = 100
_GLUE = "\0"


def line_width() -> int:
    return max(20, min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST))


def listing(lead: str, items: Sequence[str], most: int, between: str = ", ") -> list[str]:
    """Return a wrapped paragraph of at most `most` items, none of which is split over two lines."""
    shown = (f"... {item:,} more ..." if isinstance(item, int) else item for item in abridged(items, most))
    text = f"{lead} {between.join(item.replace(' ', _GLUE) for item in shown)}"
    indent = " " * (len(lead) - len(lead.lstrip()) + 2)
    lines = wrap(text, line_width(), subsequent_indent=indent, break_long_words=False)
    return [line.replace(_GLUE, " ") for line in lines]
