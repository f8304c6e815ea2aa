"""Patterns that capture parts of a property's value, such as `teleport {map},{x},{y}`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import excerpt
from .entries import BadEntry
from .properties import Properties, items_of, names_like, spelling

MAX_PATTERN_LENGTH = 500

_TOKEN = re.compile(r"(?P<doubled>\{\{|\}\}|\*\*)|\{(?P<name>[\w.-]+)\}|(?P<star>\*)|(?P<stray>[{}])|[^{}*]+")
_WORD = re.compile(r"\s*[\w.+-]*")


class _Gap(NamedTuple):
    """A `{name}`, or a `*` if it has no name, and the literal text after it."""

    name: str
    then: str = ""


class Pattern(NamedTuple):
    """Each gap ends where the text after it first appears. Nothing is tried twice, so matching cannot hang."""

    opening: str
    gaps: tuple[_Gap, ...]

    def match(self, text: str) -> dict[str, str] | None:
        """Return the captures if the whole text fits. Takes O(len(text) * len(pattern)) time at worst."""
        if not text.startswith(self.opening):
            return None
        captures, start = {}, len(self.opening)
        for number, (name, then) in enumerate(self.gaps, start=1):
            if number == len(self.gaps):
                end = len(text) - len(then) if text.endswith(then) else -1
            elif then:
                end = text.find(then, start)
            else:
                end = word.end() if (word := _WORD.match(text, start)) else start
            if end < start:
                return None
            if name:
                captures[name] = text[start:end].strip()
            start = end + len(then)
        return captures if start == len(text) else None


def pattern_of(written: str) -> Pattern:
    if len(written) > MAX_PATTERN_LENGTH:
        raise BadEntry(f"this pattern is over the limit of {MAX_PATTERN_LENGTH} characters; put a * for part of it")
    # The first gap only collects the opening text.
    gaps = [_Gap("")]
    for token in _TOKEN.finditer(written):
        name = token["name"]
        if token["stray"]:
            raise BadEntry(
                f"{excerpt(written)} has a stray {token[0]!r}; write a capture as {{name}}, and a brace twice"
            )
        if not name and not token["star"]:
            gaps[-1] = gaps[-1]._replace(then=gaps[-1].then + (token[0][0] if token["doubled"] else token[0]))
        elif name and len(gaps) > 1 and not gaps[-1].then:
            raise BadEntry(f"nothing in {excerpt(written)} says where {token[0]} starts; put some text before it")
        elif name and any(gap.name == name for gap in gaps):
            raise BadEntry(f"{excerpt(written)} captures {token[0]} twice; rename one")
        else:
            gaps.append(_Gap(name or ""))
    return Pattern(gaps[0].then, tuple(gaps[1:]))


def captures_in(properties: Properties, glob: str, patterns: tuple[Pattern, ...]) -> Iterator[dict[str, str]]:
    """Yield the captures of the first pattern that fits, for each value of the properties that a glob names."""
    for name in names_like(properties, glob):
        for item in items_of(properties[name]):
            matches = (pattern.match(spelling(item)) for pattern in patterns)
            if (captures := next((match for match in matches if match is not None), None)) is not None:
                yield captures
