"""The bytes of a file, and the text that they spell."""

import codecs
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from .errors import MAX_FILE_BYTES, MAX_NESTING, OUT_OF_MEMORY, TOO_DEEP, SourceLocation, excerpt, location_in

_BLOCK = 1 << 22
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@contextmanager
def opened(name: str) -> Iterator[BufferedReader]:
    """Open a file, and turn whatever goes wrong with it into a LevelError."""
    if "\0" in name:
        raise SourceLocation(repr(name)).error("a file's name cannot hold a null character; check the path")
    try:
        with Path(name).open("rb") as file:
            _check_length(os.fstat(file.fileno()).st_size, name)
            yield file
    except MemoryError:
        raise SourceLocation(name).error(OUT_OF_MEMORY) from None
    except OSError as error:
        if "\n" in name:
            raise SourceLocation(excerpt(name)).error("no such file; to read a level from a str, use parse()") from None
        if isinstance(error, FileNotFoundError):
            raise SourceLocation(name).error("no such file; check the path") from None
        if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir can raise)
            raise SourceLocation(name).error("this is a folder; name a file in it") from None
        raise SourceLocation(name).error(
            f"the file cannot be read ({error.strerror or error}); check the path"
        ) from None


def blocks_of(file: BufferedReader) -> Iterator[bytes]:
    while block := file.read(_BLOCK):
        yield block


def rest_of(file: BufferedReader, name: str) -> bytes:
    """Read to the end. A pipe does not say how long it is, so the limit is checked on the way."""
    blocks, length = [], 0
    for block in blocks_of(file):
        blocks.append(block)
        length += len(block)
        _check_length(length, name)
    return b"".join(blocks)


def read_file(name: str) -> bytes:
    with opened(name) as file:
        return rest_of(file, name)


def _check_length(length: int, name: str) -> None:
    if length > MAX_FILE_BYTES:
        raise SourceLocation(name).error(f"the file is over the limit of {MAX_FILE_BYTES:,} bytes; split it up")


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero that is half of each ASCII character.
    if len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def decoded(data: bytes, name: str) -> str:
    encoding = encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace").removeprefix("\ufeff")
        raise location_in(name, before, len(before)).error(
            f"this is not {encoding.upper()[:6]} text (byte {data[error.start]:#04x}); save the file as UTF-8"
        ) from None


class Trail(tuple[str, ...]):
    """The files that led to the one being read, which is the last."""

    def follow(self, reference: str, role: str, place: Callable[[], SourceLocation]) -> "Trail":
        """Return the trail to a file that the last one names."""
        target = Path(self[-1]).parent / reference.replace("\\", "/")
        # A device or a pipe could keep the reader waiting for ever.
        if not os.path.isfile(target):  # noqa: PTH113 (Path.is_file can raise)
            raise place().error(f"the {role} {excerpt(reference)} is missing; put it back, or correct the reference")
        if any(os.path.realpath(file) == os.path.realpath(target) for file in self):
            names = " -> ".join(Path(file).name for file in (*self, target))
            raise place().error(f"a cycle of files ({names}); remove one of the references")
        if len(self) > MAX_NESTING:
            raise place().error(TOO_DEEP)
        return Trail((*self, str(target)))
