"""Verdicts as GitHub Actions workflow commands, which show as annotations on a pull request."""

import os
import re
from pathlib import Path

from gridbreach.model.wording import printable

from ..levels import Source
from ..streams import STANDARD_INPUT

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def annotation(severity: str, source: Source | None, title: str, message: str) -> str:
    """Return one command. Whatever the names in it hold, it stays one line and one command."""
    if source is None:
        return f"::{severity} title={_escaped(title, _IN_PROPERTY)}::{_escaped(message, _IN_MESSAGE)}"
    properties = {} if source.path == STANDARD_INPUT else {"file": _in_repository(source.path)}
    if properties and (place := re.match(rf"{re.escape(source.path)}:(\d+):(\d+): ", message)):
        properties |= {"line": place[1], "col": place[2]}
    properties["title"] = title
    # The log shows the message alone, so it has to name the level.
    text = message if message.startswith(f"{source.name}:") else f"{source.name}: {message}"
    listed = ",".join(f"{name}={_escaped(value, _IN_PROPERTY)}" for name, value in properties.items())
    return f"::{severity} {listed}::{_escaped(text, _IN_MESSAGE)}"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return printable(text.translate(str.maketrans(escapes)))


def _in_repository(path: str) -> str:
    """GitHub finds a file by its path from the top of the repository, wherever the step runs."""
    file, top = Path(path).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    return (file.relative_to(top) if file.is_relative_to(top) else Path(path)).as_posix()
