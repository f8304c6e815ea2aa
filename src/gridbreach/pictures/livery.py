"""The letter and colour that a key shares with its doors."""

from collections.abc import Iterable, Iterator
from itertools import chain, count
from string import ascii_lowercase
from typing import NamedTuple

from gridbreach.model.tiles import Door, Key

from .palette import KEYS, NAMED_KEYS, Colour

# "v" is a ledge.
_LETTERS = ascii_lowercase.replace("v", "")


class Livery(NamedTuple):
    label: str
    colour: Colour


def name_in(tile: Key | Door) -> str:
    return tile.name if isinstance(tile, Key) else tile.key


def liveries(names: Iterable[str]) -> dict[str, Livery]:
    """Give each name its own label: a letter from it, else any letter, else a letter and a number."""
    names = sorted(set(names))
    labels = {name: name for name in names if len(name) == 1 and name in _LETTERS}
    taken = set(labels)
    spare = _spare_labels()
    for name in names:
        if name not in labels:
            own = (letter for letter in name.lower() if letter in _LETTERS)
            labels[name] = next(label for label in chain(own, spare) if label not in taken)
            taken.add(labels[name])

    # Colours that a name asks for go to the back of the queue.
    asked = {name: NAMED_KEYS[name.lower()] for name in names if name.lower() in NAMED_KEYS}
    queue = sorted(KEYS, key=lambda colour: colour in asked.values())
    dealt = {name: queue[turn % len(queue)] for turn, name in enumerate(n for n in names if n not in asked)}
    colours = asked | dealt
    return {name: Livery(labels[name], colours[name]) for name in names}


def _spare_labels() -> Iterator[str]:
    yield from _LETTERS
    for round_number in count(2):
        yield from (f"{letter}{round_number}" for letter in _LETTERS)
