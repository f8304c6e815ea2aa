"""Where answers go: a JSON line on standard output, and the --out file."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

PICTURE_SUFFIXES = (".png", ".gif", ".html")


def print_json(fields: Mapping[str, object]) -> None:
    print(json_line(fields), flush=True)


def json_line(fields: Mapping[str, object]) -> str:
    return json.dumps(fields, allow_nan=False)


def check_out(out: Path | None, *inputs: str | os.PathLike[str] | None) -> None:
    """Refuse an --out that cannot be written or that is one of the inputs. Call it before the search."""
    if out is None:
        return
    if any(_same_file(out, source) for source in inputs if source is not None):
        raise ValueError(f"--out {out} is an input, and would be overwritten; choose another name")
    if out.suffix.lower() not in PICTURE_SUFFIXES:
        raise ValueError(f"--out {out} must end in .png, .gif or .html")
    if out.is_dir():
        raise ValueError(f"--out {out} is a folder; name a file")
    if not out.parent.is_dir():
        raise ValueError(f"--out {out}: there is no folder {out.parent}")
    if not os.access(out.parent, os.W_OK) or (out.exists() and not os.access(out, os.W_OK)):
        raise ValueError(f"--out {out}: permission denied")


def _same_file(out: Path, source: str | os.PathLike[str]) -> bool:
    with suppress(OSError):
        return os.path.samestat(out.stat(), os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat())
    return False
