"""The format of pickles: the name of a kind, a version, and fields that say nothing of how a value is stored.

This module's path and `restore` are part of the format. `pickles_v1` reads what the first release wrote.
"""

from importlib import import_module
from typing import Any

from .errors import GridbreachError

VERSION = 3

# Most of these lie above the model, so they are reached by name. Any other kind is a tile.
_RESTORERS = {
    "Mover": ("model.mover", "Mover"),
    "NameCounts": ("model.names", "NameCounts"),
    "NameMap": ("model.names", "NameMap"),
    "Link": ("model.wiring", "Link"),
    "Fence": ("model.wiring", "Fence"),
    "MapArea": ("model.maps", "MapArea"),
    "EditorObject": ("model.maps", "EditorObject"),
    "ObjectCells": ("model.object_cells", "ObjectCells"),
    "Grid": ("model.grid_pickles", "restored_grid"),
    "Route": ("model.route", "restored_route"),
    "Field": ("search.field", "restored_field"),
    "Waves": ("search.waves", "waves"),
    "Reach": ("search.reach", "restored_reach"),
    "Regions": ("search.regions", "regions"),
    "Connection": ("search.connect", "Connection"),
    "Exploration": ("search.explore", "restored_exploration"),
    "Finding": ("checker.report", "Finding"),
    "Fix": ("checker.report", "Fix"),
    "Report": ("checker.report", "restored_report"),
    "Question": ("checker.check", "restored_question"),
}


def pickled(kind: str, /, **fields: Any) -> tuple[Any, ...]:
    """Return what a class's `__reduce__` should."""
    return restore, (kind, VERSION, fields)


def restore(kind: str, version: int, fields: dict[str, Any]) -> Any:
    if version > VERSION:
        raise GridbreachError(f"this {kind} was pickled in format {version}, by a later gridbreach; upgrade to open it")
    home, name = _RESTORERS.get(kind, ("model.tiles", kind))
    return getattr(import_module(f"gridbreach.{home}"), name)(**fields)
