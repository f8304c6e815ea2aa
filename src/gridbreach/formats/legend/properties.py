"""The properties of things in editor maps, and of the rules that select them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

from ..errors import MAX_NESTING, TOO_DEEP, SourceLocation

Properties: TypeAlias = Mapping[str, object]


class EnumValue(str):
    """A value of a Tiled enum as it is written, such as "Solid,Opaque" or "5", and the names that it stands for."""

    names: tuple[str, ...]


def enum_value(written: str, names: Iterable[str]) -> EnumValue:
    value = EnumValue(written)
    value.names = tuple(names)
    return value


def flattened(properties: Mapping[str, Any], place: Callable[[], SourceLocation], depth: int = 0) -> dict[str, object]:
    """Return properties with the members of nested ones under dotted names, such as "lock.key"."""
    if depth > MAX_NESTING:
        raise place().error(TOO_DEEP)
    flat: dict[str, object] = {}
    for name, value in properties.items():
        if isinstance(value, dict):
            members = flattened(value, place, depth + 1)
            flat.update({f"{name}.{member}": item for member, item in members.items()})
        else:
            flat[name] = value
    return flat


def spelling(value: object) -> str:
    """Return a value as text. Editors differ on whether 3 and true are typed, so values compare this way."""
    if value is None or value == []:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def items_of(value: object) -> Sequence[object]:
    """Return the items of a list, the names in a set of flags, or else the value alone."""
    items = value.names if isinstance(value, EnumValue) else value if isinstance(value, list) else ()
    return items or [value]


def holds(value: object, spellings: Collection[str]) -> bool:
    """Tell whether a property, or one of its items, has one of some spellings."""
    if isinstance(value, EnumValue) and value in spellings:
        return True
    return any(spelling(item) in spellings for item in items_of(value))


def names_like(properties: Properties, glob: str) -> list[str]:
    """Return the properties that a glob names and that are not null. A nested one is named by its members."""
    return [
        name
        for name, value in properties.items()
        if value is not None and (name == glob or name.startswith(f"{glob}.") or fnmatchcase(name, glob))
    ]
