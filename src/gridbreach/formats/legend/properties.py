"""The properties of things in editor maps, and of the rules that select them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from ..errors import MAX_NESTING, TOO_DEEP, SourceLocation

Properties: TypeAlias = Mapping[str, object]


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


def holds(value: object, wanted: str) -> bool:
    """Tell whether a property is spelt as wanted, or is a list with such an item."""
    items = value if isinstance(value, list) and value else [value]
    return any(spelling(item) == wanted for item in items)
