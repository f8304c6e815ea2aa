"""Reading text of unknown encoding: somebody's source file, or what a program or a compiler printed."""

import locale
from contextlib import suppress

from gridbreach.formats.files import encoding_of

# Baekjoon's users are mostly Korean, and this is what Korean Windows writes.
_KOREAN = "cp949"


def source_text(data: bytes) -> str:
    """Decode a source file, which may also be in UTF-16 or have a byte order mark."""
    encoding = encoding_of(data)
    text = printed_text(data) if encoding == "utf-8" else data.decode(encoding, "replace")
    return text.removeprefix("\ufeff")


def printed_text(data: bytes) -> str:
    """Decode as UTF-8, the system's encoding or CP949. Where none fits the whole, each line gets its own."""
    data = data.replace(b"\r\n", b"\n")
    return _strictly(data) or "\n".join(_strictly(line) or line.decode(errors="replace") for line in data.split(b"\n"))


def _strictly(data: bytes) -> str | None:
    for encoding in ("utf-8", locale.getencoding(), _KOREAN):
        with suppress(UnicodeDecodeError, LookupError):
            return data.decode(encoding)
    return None
