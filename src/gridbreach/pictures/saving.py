"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path


def check_destination(path: Path) -> None:
    """Refuse a hopeless path before any time is spent on drawing."""
    if path.is_dir():
        raise IsADirectoryError(f"cannot save {path}: it is a folder; name a file")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot save {path}: there is no folder {path.parent}; create it first")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise PermissionError(f"cannot save {path}: it exists and is not a writable file; choose another name")


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the destination and then rename, so that a failure leaves any earlier file as it was."""
    destination = Path(os.path.realpath(path))
    draft = destination.with_name(f".gridbreach-{secrets.token_hex(6)}.tmp")
    try:
        draft.write_bytes(content)
        if destination.exists():
            shutil.copymode(destination, draft)
        draft.replace(destination)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if draft.exists():
            draft.unlink()
