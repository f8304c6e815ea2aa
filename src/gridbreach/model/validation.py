"""Checks on the numbers that users pass."""

import math
from numbers import Real
from operator import index

LARGEST_EXACT = 2**53


def non_negative(value: object, name: str, *, endless: bool = False) -> float:
    """Return a number of at least 0, as an int if it is whole. Infinity is allowed only if `endless`."""
    if type(value) is int and 0 <= value <= LARGEST_EXACT:
        return value
    if not isinstance(value, int | float | Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    try:
        number = float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None
    if not number >= 0 or (number == math.inf and not endless):
        raise ValueError(f"{name} must be {'' if endless else 'finite and '}at least 0, not {value}")
    if number == LARGEST_EXACT and not value <= LARGEST_EXACT:
        # Rounding down here would let a total that is past the exact range pass for an exact one.
        number = math.nextafter(number, math.inf)
    return int(number) if number.is_integer() and number <= 2 * LARGEST_EXACT else number


def bad_amount(role: str, pos: tuple[int, int], amount: float) -> ValueError:
    """Return the error for a cell's number that is NaN or too low."""
    cause = "NaN" if math.isnan(amount) else "-inf" if amount == -math.inf else f"negative ({amount:g})"
    return ValueError(f"the {role} at {tuple(pos)} is {cause}")


def integer(value: object, name: str, *, least: int) -> int:
    """Return a whole number of at least `least`."""
    if type(value) is int and value >= least:
        return value
    if isinstance(value, float):
        if not value.is_integer():
            raise ValueError(f"{name} must be a whole number, not {value}")
        value = int(value)
    try:
        number = index(value)  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}")
    return int(number)


def break_count(value: object) -> float:
    """Return a whole number of breaks, or infinity."""
    return math.inf if value == math.inf else integer(value, "breaks", least=0)


def as_bool(value: object, name: str) -> bool:
    """Return a bool. A string such as "no" is refused, since it would count as true."""
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)
