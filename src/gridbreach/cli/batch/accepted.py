"""The file of intended findings that a team commits, and the lines to paste into it.

    "levels/pantry.txt"."4,2" = "the pantry is a trap on purpose"
    "levels/vault.txt".skip."boss" = "left in for speed runs"

Each line stands alone, so that lines can be added in any order. Paths start from the file's own folder.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gridbreach.checker.report import Finding
from gridbreach.formats.errors import SourceLocation, excerpt
from gridbreach.formats.files import decoded, read_file
from gridbreach.formats.legend.toml_writing import toml_string
from gridbreach.model.grid import Grid
from gridbreach.model.position import Pos
from gridbreach.model.wording import counted, escaped

from ..levels import Source
from ..positions import Position, position_of
from ..streams import STANDARD_INPUT, name_of

_EXAMPLE = '"pantry.txt"."4,2" = "why it is intended"'
_MOST_TO_PASTE = 100


class Intended(NamedTuple):
    """What is accepted on one level, each with the words that tell a user where that was said.

    notes: the reason that is given for each.
    """

    places: dict[Position, str]
    skips: dict[str, str]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class AcceptedFile:
    """With no `path`, nothing is accepted, and lines are written for a file in the current folder.

    levels: by the path and the level of each source that has entries.
    gone: the levels that have entries and no file. Those that just are not in this run are fine.
    unseen: by its key, each other level that is not in this run, though its file is.
    """

    path: str | None = None
    levels: dict[tuple[str, str | None], Intended] = field(default_factory=dict)
    gone: tuple[str, ...] = ()
    unseen: dict[str, Source] = field(default_factory=dict)

    def of(self, source: Source) -> Intended:
        return self.levels.get(source[:2]) or Intended({}, {})

    def key_of(self, source: Source) -> str:
        path = name_of(source.path)
        if source.path != STANDARD_INPUT:
            try:
                path = os.path.relpath(path, Path(self.path or "").parent)
            except ValueError:
                path = os.path.abspath(path)  # noqa: PTH100 (It is on another drive.)
        return source._replace(path=Path(path).as_posix()).name

    def lines_for(
        self, source: Source, grid: Grid, findings: Iterable[Finding], required: tuple[str, ...]
    ) -> tuple[str, ...]:
        """Return the lines that accept a level's findings. If they are many, a comment counts the rest."""
        keys = _entries_for(grid, findings, required)
        if not (first := list(islice(keys, _MOST_TO_PASTE))):
            return ()
        level, rest = _quoted(self.key_of(source)), sum(1 for _ in keys)
        comment = f"# {level} has {counted(rest, 'more line')}; paste these and check again to get the next"
        return (*(f"{level}.{key}" for key in first), *[comment] * bool(rest))

    def missing_levels(self, is_missing: Callable[[Source], bool]) -> Iterator[str]:
        for key in self.gone:
            yield f"{self.path}: there is no level {key!r}; correct the path from this file, or remove its lines"
        for key in (key for key, source in self.unseen.items() if is_missing(source)):
            yield f"{self.path}: there is no level {key!r}; correct the name in brackets, or remove its lines"


NOTHING_ACCEPTED = AcceptedFile()


def _entries_for(grid: Grid, findings: Iterable[Finding], required: tuple[str, ...]) -> Iterator[str]:
    """Yield what follows the level in each line, for the kinds that can be intended. TOML allows no key twice."""
    seen = set[Pos]()
    for finding in findings:
        if finding.kind == "skip":
            names = (name for name in dict.fromkeys(required) if f"the {name!r} key " in finding.message)
            yield from (f'skip.{_quoted(name)} = "skip"' for name in names)
        elif finding.kind in ("softlock", "unreachable"):
            cells = [pos for pos in finding.cells if pos not in seen]
            seen.update(cells)
            yield from (f'{_quoted(str(position_of(grid, pos)))} = "{finding.kind}"' for pos in cells)


def _quoted(text: str) -> str:
    """Quote as TOML does, with an escape for all that a terminal would not show."""
    # A name that is not UTF-8 has surrogates. TOML cannot hold one even as an escape, so it holds the escape's text.
    return toml_string(re.sub("[\ud800-\udfff]", lambda found: escaped(found[0]), text))


def _with_surrogates(key: str) -> str:
    return re.sub(r"\\u(d[89a-f][0-9a-f]{2})", lambda found: chr(int(found[1], 16)), key)


def read_accepted(path: str | None, sources: Sequence[Source]) -> AcceptedFile:
    """Read the file, and find the entries of each source here, since a worker may have no disk."""
    if path is None:
        return NOTHING_ACCEPTED
    import tomllib

    try:
        document = tomllib.loads(decoded(read_file(path), path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SourceLocation(path).error(
            f"this is not valid TOML: {error}; write each once, as in {_EXAMPLE}"
        ) from None
    entries: dict[tuple[str, str | None], Intended] = {}
    unseen: dict[str, Source] = {}
    files, gone = {source.path: _real_path(name_of(source.path)) for source in sources}, []
    paths, checked = {file: path for path, file in files.items()}, {(files[each.path], each.level) for each in sources}
    for key, table in document.items():
        places, skips, notes = _intended(path, key, table)
        meanings = [(_real_path(file, path), level) for file, level in _files_and_levels(_with_surrogates(key))]
        for meaning in meanings:
            # One level may be spelt in several ways.
            known = entries.get(meaning, Intended({}, {}))
            entries[meaning] = Intended(known.places | places, known.skips | skips, known.notes + notes)
        if not any(os.path.isfile(file) or file in paths for file, _ in meanings):  # noqa: PTH113
            gone.append(key)
        elif checked.isdisjoint(meanings):
            unseen.update((key, Source(paths[file], level)) for file, level in meanings if file in paths)
    found = {source[:2]: entries.get((files[source.path], source.level)) for source in sources}
    return AcceptedFile(path, {source: intended for source, intended in found.items() if intended}, tuple(gone), unseen)


def _files_and_levels(key: str) -> Iterator[tuple[str, str | None]]:
    """Yield each way to read a key as "file" or "file (level)", since both names may hold brackets."""
    yield key, None
    if key.endswith(")"):
        yield from ((key[: found.start()], key[found.end() : -1]) for found in re.finditer(r" \(", key))


def _real_path(file: str, beside: str = "") -> str:
    """Return one spelling for all the paths of a file. As in `key_of`, ".." is taken before any link is followed."""
    # Some text, such as a null character, is no path at all.
    with suppress(ValueError):
        if file != name_of(STANDARD_INPUT):
            return os.path.normcase(os.path.realpath(os.path.abspath(Path(beside).parent / file)))  # noqa: PTH100
    return file


def _intended(path: str, level: str, table: object) -> Intended:
    def refuse(cause: str) -> ValueError:
        return SourceLocation(path).error(f"under {excerpt(level)}, {cause}; a line is like {_EXAMPLE}")

    if not isinstance(table, dict) or not isinstance(skips := table.pop("skip", {}), dict):
        raise refuse("there is no position or key")
    if strays := [key for key, note in (*table.items(), *skips.items()) if not isinstance(note, str)]:
        raise refuse(f"{excerpt(strays[0])} must be followed by a note in quotes")
    try:
        places = {Position.parse(_with_surrogates(text)): f"{_quoted(text)} in {path}" for text in table}
    except ValueError as error:
        raise refuse(str(error).partition(";")[0]) from None
    notes = (*(f"{at}: {note}" for at, note in table.items()), *(f"skip {key}: {note}" for key, note in skips.items()))
    return Intended(places, {_with_surrogates(name): f"skip.{_quoted(name)} in {path}" for name in skips}, notes)
