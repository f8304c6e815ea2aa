"""Terrain: its names as the core's numbers, and what it is to one mover."""

from array import array
from collections.abc import Mapping
from itertools import count

from .names import NameMap, checked_name
from .validation import non_negative

NO_RULES: NameMap[float] = NameMap({})

# A name has one number in the whole program, so that any mover fits any grid. Pickles hold the names.
_NUMBERS: dict[str | None, int] = {None: 0}
_NAMES: dict[int, str | None] = {0: None}
_UNUSED = count(1)


def terrain_number(name: str | None) -> int:
    if name not in _NUMBERS:
        _NAMES[number := next(_UNUSED)] = name
        _NUMBERS.setdefault(name, number)
    return _NUMBERS[name]


def terrain_name(number: int) -> str | None:
    return _NAMES[number]


def by_terrain(amounts: object, argument: str) -> NameMap[float]:
    """Return a mover's `costs` or `hardness`, checked."""
    if amounts is None or isinstance(amounts, NameMap):
        return amounts or NO_RULES
    if not isinstance(amounts, Mapping):
        raise TypeError(
            f'{argument} must be a dict from terrain names to numbers, as in {{"water": 2}}, not {amounts!r}'
        )
    return NameMap(
        {
            checked_name(name, "a terrain's name"): non_negative(amount, f"{argument}[{name!r}]", endless=True)
            for name, amount in amounts.items()
        }
    )


def terrain_rules(costs: Mapping[str, float], hardness: Mapping[str, float]) -> bytes:
    """Return a mover's terrain in the core's terms."""
    rules = (
        (terrain_number(name), costs.get(name, -1), hardness.get(name, -1)) for name in sorted({*costs, *hardness})
    )
    return array("d", [number for rule in rules for number in rule]).tobytes()
