"""Properties, read with the classes and enums that a Tiled project defines."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gridbreach.model.errors import LevelError

from ...errors import MAX_NESTING, TOO_DEEP, excerpt, listed
from ...files import names_in, read_file
from ...legend.properties import EnumValue, Properties, enum_value, flattened
from ...sources import Sources, Trail
from ..json_files import read_json
from ..records import SAVE_AGAIN, Record
from .documents import read_referenced

MAX_MEMBERS = 10_000


class PropertyTypes:
    """A map holds only the values that differ from their class's defaults, and only the names of its types."""

    def __init__(self, definitions: Iterable[Record] = ()) -> None:
        self._classes: dict[str, Record] = {}
        self._enums: dict[str, tuple[list[str], bool]] = {}
        for definition in definitions:
            name = definition.text("name")
            if definition.get("type", "enum" if "values" in definition else "class") == "class":
                self._classes[name] = definition
            else:
                self._enums[name] = definition.strings("values"), bool(definition.get("valuesAsFlags"))
        self._member_types = {
            name: {member.text("name"): _type_name(member) for member in definition.records("members")}
            for name, definition in self._classes.items()
        }
        self._defaults: dict[str, Properties] = {}
        self._unfinished: list[str] = []
        for name in self._classes:
            self.defaults(name)

    def defaults(self, class_name: str) -> Properties:
        if class_name in self._classes and class_name not in self._defaults:
            definition = self._classes[class_name]
            if class_name in self._unfinished:
                raise definition.error(f"the class {excerpt(class_name)} holds itself; {SAVE_AGAIN}")
            if len(self._unfinished) == MAX_NESTING:
                raise definition.error(TOO_DEEP)
            self._unfinished.append(class_name)
            self._defaults[class_name] = self.properties_of(definition, "members")
            self._unfinished.pop()
            if len(self._defaults[class_name]) > MAX_MEMBERS:
                raise definition.error(f"this class is over the limit of {MAX_MEMBERS:,} members; split it up")
        return self._defaults.get(class_name, {})

    def properties_of(self, record: Record, key: str = "properties") -> dict[str, object]:
        """Return the properties that a record sets itself."""
        return flattened(self._members(record, key), record.place) if key in record else {}

    def _members(self, record: Record, key: str = "properties") -> dict[str, Any]:
        # Before version 1.2, JSON had an object here in place of a list.
        if isinstance(record.get(key), dict):
            return record.record(key).fields
        return {entry.text("name"): self._value(entry) for entry in record.records(key)}

    def _value(self, entry: Record) -> object:
        if entry.get("type") == "list":
            # No rule can reach the members of a list's items, so they need no defaults.
            items = entry.records("value")
            return [self._written(item) if item.get("type") == "class" else self._value(item) for item in items]
        return self._typed(self._written(entry), _type_name(entry))

    def _written(self, entry: Record) -> object:
        # XML nests the members of a class where JSON has a value.
        return self._members(entry) if entry.get("type") == "class" and "value" not in entry else entry.get("value")

    def _typed(self, value: object, type_name: str) -> object:
        if not type_name or isinstance(value, EnumValue):
            return value
        if isinstance(value, dict):
            types = self._member_types.get(type_name, {})
            own = {name: self._typed(member, types.get(name, "")) for name, member in value.items()}
            return {**self.defaults(type_name), **own}
        # Without the project, a comma in an enum's value can only part flags.
        names, are_flags = self._enums.get(type_name, ([], True))
        if isinstance(value, str) and are_flags:
            return enum_value(value, value.split(","))
        if type(value) is int and value >= 0 and names:
            chosen = [name for bit, name in enumerate(names) if (value >> bit & 1 if are_flags else value == bit)]
            return enum_value(str(value), chosen)
        return value


def _type_name(entry: Record) -> str:
    # Maps spell the key one way, and projects the other.
    return entry.text("propertytype", "") or entry.text("propertyType", "")


_NO_TYPES = PropertyTypes()


def types_for(map_file: str, project: str | None, sources: Sources, notes: list[str | Warning]) -> PropertyTypes:
    """Return the types of the project that the legend names, or else of the nearest one at or above a map."""
    if project is not None:
        return _read_project(project, sources)
    projects = _nearest_projects(Path(map_file))
    try:
        projects = [file for file in projects if len(projects) == 1 or _lists(file, map_file, sources)] or projects
        if len(projects) > 1:
            notes.append(
                f"{map_file}: several projects could hold its classes ({listed(projects)}), and the first is used; "
                'name one at the top of the legend, as in project = "game.tiled-project"'
            )
        return _read_project(projects[0], sources) if projects else _NO_TYPES
    except LevelError as error:
        # Nobody asked for this file, so it must not stop the map from loading.
        notes.append(f"{map_file}: the defaults of its classes are left out, because of {error}")
        return _NO_TYPES


def _nearest_projects(map_file: Path) -> list[str]:
    for folder in Path(os.path.abspath(map_file)).parents:  # noqa: PTH100 (Path.resolve would follow links)
        files = [folder / name for name in names_in(folder, ".tiled-project")]
        if files := [file for file in files if os.path.isfile(file)]:  # noqa: PTH113 (Path.is_file can raise)
            return [str(file) for file in [file for file in files if file.stem == map_file.stem] or files]
    return []


def _project_document(file: str, sources: Sources) -> Record:
    return sources.once(file, "project", lambda: read_json(read_file(file), file))


def _lists(project: str, map_file: str, sources: Sources) -> bool:
    """Tell whether a map lies in one of a project's folders."""
    roots = [Path(project).parent / folder for folder in _project_document(project, sources).strings("folders")]
    return any(Path(map_file).absolute().is_relative_to(os.path.normpath(root)) for root in roots)


def _read_project(file: str, sources: Sources) -> PropertyTypes:
    def read() -> PropertyTypes:
        project = _project_document(file, sources)
        definitions = project.records("propertyTypes")
        # Before version 1.9, the classes of objects had a file of their own.
        if reference := project.text("objectTypesFile", ""):
            other = Trail((file,), sources).follow(reference, "file of object types", project.place).file
            definitions += read_referenced(other, "objecttypes", project, "objectTypesFile").records("classes")
        return PropertyTypes(definitions)

    return sources.once(file, "property types", read)
