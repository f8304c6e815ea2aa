"""From the bytes of an editor's file to a grid."""

from ..errors import SourceLocation, check_no_level
from ..request import Request
from .apply_legend import AppliedMap, apply_legend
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


def read_editor_map(data: bytes, request: Request) -> AppliedMap:
    """Return the grid and the objects of a Tiled map or an LDtk project."""
    name, legend = request.name, request.legend
    document = read_document(data, name)
    kind = kind_of(document)
    has_rules = bool(legend.rules) or legend.default is not None
    if kind == "ldtk":
        project = Project(document, request)
        if not has_rules:
            raise needs_legend(name, project.contents(), project.why_not_joined)
        return apply_legend(project.editor_map(legend.rules), request)
    if kind != "map":
        raise SourceLocation(name, 1, 1).error(_NOT_MAPS.get(kind, _UNKNOWN))
    check_no_level(request.level, name)
    editor_map = tiled_map(document, request)
    if not has_rules:
        raise needs_legend(name, editor_map.areas[0].contents)
    return apply_legend(editor_map, request)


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
