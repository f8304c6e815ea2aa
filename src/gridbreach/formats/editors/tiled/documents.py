"""Tiled's files of any kind and either syntax, and the properties in them."""

from typing import Any

from ...files import Trail, encoding_of, read_file
from ...legend.properties import flattened
from ..json_files import read_json
from ..records import Record
from .xml_files import read_xml


def read_document(data: bytes, name: str) -> Record:
    head = data[:1024].decode(encoding_of(data), "ignore").lstrip("\ufeff \t\r\n")
    is_xml = head.startswith("<") or (not head.startswith("{") and name.lower().endswith("x"))
    return read_xml(data, name) if is_xml else read_json(data, name)


def referenced(record: Record, key: str, kind: str, trail: Trail) -> tuple[Record, Trail]:
    """Return the tileset or template that a record names, and the trail to its file."""
    trail = trail.follow(record.text(key), kind, lambda: record.place(key))
    document = read_document(read_file(trail[-1]), trail[-1])
    if document.get("type", kind) != kind:
        raise record.error(f"{trail[-1]} is not a Tiled {kind}; correct the reference", key)
    return document, trail


def class_of(record: Record) -> str:
    # Tiled 1.9 wrote "class", and the versions before and after it write "type".
    return record.text("class", "") or record.text("type", "")


def properties_of(record: Record, key: str = "properties") -> dict[str, object]:
    return flattened(_members(record, key), record.place)


def _members(record: Record, key: str = "properties") -> dict[str, Any]:
    # Before version 1.2, JSON had an object here in place of a list.
    if isinstance(record.get(key), dict):
        return record.record(key).fields
    return {entry.text("name"): _value(entry) for entry in record.records(key)}


def _value(entry: Record) -> object:
    if entry.get("type") == "list":
        return [_value(item) for item in entry.records("value")]
    if entry.get("type") == "class" and "value" not in entry:
        return _members(entry)
    return entry.get("value")
