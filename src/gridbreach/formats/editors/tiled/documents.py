"""Tiled's files of any kind and either syntax."""

from ...files import encoding_of, read_file
from ..json_files import read_json
from ..records import Record
from .xml_files import read_xml


def read_document(data: bytes, name: str) -> Record:
    head = data[:1024].decode(encoding_of(data), "ignore").lstrip("\ufeff \t\r\n")
    is_xml = head.startswith("<") or (not head.startswith("{") and name.lower().endswith("x"))
    return read_xml(data, name) if is_xml else read_json(data, name)


def read_referenced(file: str, kind: str, record: Record, key: str) -> Record:
    """Return the tileset or template in the file that a field of a record names."""
    document = read_document(read_file(file), file)
    if document.get("type", kind) != kind:
        raise record.error(f"{file} is not a Tiled {kind}; correct the reference", key)
    return document


def class_of(record: Record) -> str:
    # Tiled 1.9 wrote "class", and the versions before and after it write "type".
    return record.text("class", "") or record.text("type", "")
