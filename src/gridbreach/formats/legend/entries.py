"""Checks on the entries of a legend file, which are plain values from TOML."""

from collections.abc import Collection
from typing import Any

from ..errors import excerpt, suggestion


class BadEntry(Exception):
    """The message is a cause and a remedy. Whoever catches this knows the place, and `key` narrows it down."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.key = key


def wrong(key: str, value: object, remedy: str) -> BadEntry:
    return BadEntry(f"{key} cannot be {excerpt(value)}; write {remedy}", key)


def one_or_more(value: object) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list) else (value,)


def checked_table(key: str, value: object, known: Collection[str], example: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise wrong(key, value, f"a table, as in {example}")
    for inner in value:
        if inner not in known:
            raise BadEntry(f"unknown key {excerpt(inner)} in {key}; {suggestion(inner, known)}", inner)
    return value


def texts_of(key: str, value: object, example: str) -> tuple[str, ...]:
    """Return the texts of an entry that takes one or a list."""
    if not all(isinstance(item, str) and item for item in one_or_more(value)):
        raise wrong(key, value, f"a list of names in quotes, as in {key} = {example}")
    return one_or_more(value)
