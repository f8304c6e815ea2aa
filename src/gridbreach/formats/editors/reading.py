"""From the bytes of an editor's file to a grid."""

from gridbreach.model.grid import Grid

from ..errors import SourceLocation, check_no_level
from ..legend import Legend
from .apply_legend import paint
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


def kind_of(document: Record) -> str:
    """Return "map" for a Tiled map, "ldtk" for an LDtk project, or what else the document is."""
    if "layerInstances" in document:
        return "ldtk level"
    if "levels" in document or "worlds" in document:
        return "ldtk" if "defs" in document or "jsonVersion" in document else ""
    # Old versions of Tiled wrote no type.
    return str(document.get("type", "map" if "layers" in document and "tilewidth" in document else ""))


def read_editor_map(data: bytes, name: str, legend: Legend, level: str | None, notes: list[str]) -> Grid:
    """Return the grid of a Tiled map or an LDtk project, and add any warnings to `notes`."""
    document = read_document(data, name)
    kind = kind_of(document)
    has_rules = bool(legend.rules) or legend.default is not None
    if kind == "ldtk":
        project = Project(document, name, level)
        if not has_rules:
            raise needs_legend(name, project.contents(), project.why_not_joined)
        return paint(project.editor_map(legend.rules), legend, name, notes)
    if kind != "map":
        cause = _NOT_MAPS.get(kind, "this is neither a Tiled map nor an LDtk project; export it as one, or as text")
        raise SourceLocation(name, 1, 1).error(cause)
    check_no_level(level, name)
    editor_map = tiled_map(document, name)
    if not has_rules:
        raise needs_legend(name, editor_map.areas[0].contents)
    return paint(editor_map, legend, name, notes)
