"""From the bytes of an editor's file to a grid."""

from collections.abc import Iterable
from pathlib import Path

from gridbreach.model.grid import Grid

from ..errors import SourceLocation, check_no_level
from ..files import names_in
from ..request import Request
from .apply_legend import apply_legend
from .editor_map import EditorMap, Figure, Patch
from .ldtk.levels import chosen_levels, names_of, why_not_joined
from .ldtk.projects import Project
from .records import Record
from .starter_legend import needs_legend
from .tiled.documents import read_document
from .tiled.maps import tiled_map

_NOT_MAPS = {
    "tileset": "this is a Tiled tileset; open a map that uses it",
    "template": "this is a Tiled template; open a map that uses it",
    "ldtk level": "this is one level of an LDtk project; open the .ldtk file, and pick the level by name",
}
_UNKNOWN = "the format is not known: this is neither a Tiled map nor an LDtk project; export it as one, or as text"


def kind_of(document: Record) -> str:
    """Return "map" for a Tiled map, "ldtk" for an LDtk project, or what else the document is."""
    if "layerInstances" in document:
        return "ldtk level"
    if "levels" in document or "worlds" in document:
        return "ldtk" if "defs" in document or "jsonVersion" in document else ""
    # Old versions of Tiled wrote no type.
    return str(document.get("type", "map" if "layers" in document and "tilewidth" in document else ""))


def read_editor_map(data: bytes, request: Request) -> Grid:
    """Return the grid of a Tiled map or an LDtk project."""
    name, legend = request.name, request.legend
    document = read_document(data, name)
    if kind_of(document) == "ldtk":
        project, levels = Project(document, request), chosen_levels(document, request.level, name)
        if not legend.has_rules:
            names = names_of(chosen_levels(document, None, name))
            raise needs_legend(name, project.contents(levels), names, why_not_joined(levels))
        return apply_legend(project.editor_map(levels, names_of(levels), legend.rules), request)
    editor_map = _tiled_map(document, request)
    if not legend.has_rules:
        beside = names_in(Path(name).parent, Path(name).suffix)
        raise needs_legend(name, editor_map.areas[0].contents, [Path(file).stem for file in beside])
    return apply_legend(editor_map, request)


def contents_of(data: bytes, request: Request) -> Iterable[Patch | Figure]:
    """Return everything in a Tiled map or an LDtk project."""
    document = read_document(data, request.name)
    if kind_of(document) == "ldtk":
        return Project(document, request).contents(chosen_levels(document, None, request.name))
    return _tiled_map(document, request).areas[0].contents


def _tiled_map(document: Record, request: Request) -> EditorMap:
    if (kind := kind_of(document)) != "map":
        raise SourceLocation(request.name, 1, 1).error(_NOT_MAPS.get(kind, _UNKNOWN))
    check_no_level(request.level, request.name)
    return tiled_map(document, request)


def unjoined_levels(data: bytes, name: str, level: str | None) -> list[str]:
    """Return the names of an LDtk project's levels, or of one of its worlds, if they do not make one map."""
    document = read_document(data, name)
    if kind_of(document) != "ldtk":
        return []
    levels = chosen_levels(document, level, name)
    if not why_not_joined(levels):
        return []
    # A name must also tell a level from its namesakes in the worlds that were not chosen.
    return names_of(levels) if level is None else [each.full_name for each in levels]
