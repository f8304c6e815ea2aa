"""The names of keys and flags: counted, as a mover holds them or a condition needs them, or as a plain set."""

from collections import Counter
from collections.abc import ItemsView, Iterable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar

from .pickles import pickled
from .validation import integer

Names: TypeAlias = str | Iterable[str]
Condition: TypeAlias = Names | Mapping[str, int]
Number = TypeVar("Number", int, float)


def checked_name(name: object, role: str = "a key's name") -> str:
    if not isinstance(name, str):
        raise TypeError(f"{role} must be a str, not {name!r}")
    if not name:
        raise ValueError(f"{role} must not be empty")
    return str(name)


class NameMap(Mapping[str, Number]):
    """A number for each of some names. Immutable, so that a mover or a tile can be hashed."""

    def __init__(self, counts: Mapping[str, Number]) -> None:
        self._counts: dict[str, Number] = dict(sorted(counts.items()))

    def __getitem__(self, name: str) -> Number:
        return self._counts[name]

    def get(self, name: str, default: Any = None) -> Any:
        # Mapping's own raises and catches a KeyError for each name that is absent, which most are.
        return self._counts.get(name, default)

    def items(self) -> ItemsView[str, Number]:
        return self._counts.items()

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __hash__(self) -> int:
        return hash(tuple(self._counts.items()))

    def __repr__(self) -> str:
        return repr(self._counts)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickled(type(self).__name__, counts=self._counts)


class NameCounts(NameMap[int]):
    """The same for counts, where a count of 0 is as good as none."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        super().__init__({name: count for name, count in counts.items() if count})


NOTHING = NameCounts({})


def counted_names(names: object, argument: str, noun: str) -> NameCounts:
    """Return names with their repeats counted, or a mapping's own counts."""
    if isinstance(names, NameCounts):
        return names
    if not isinstance(names, Iterable):
        raise TypeError(f"{argument} must be a list of names or a dict of counts, not {names!r}")
    role = f"a {noun}'s name"
    given = names if isinstance(names, Mapping) else Counter(checked_name(name, role) for name in names)
    return NameCounts(
        {checked_name(name, role): integer(n, f"the count of {noun} {name!r}", least=0) for name, n in given.items()}
    )


def condition(needs: object) -> NameCounts:
    if type(needs) is tuple and not needs:
        return NOTHING
    if isinstance(needs, str):
        return NameCounts({checked_name(needs, "a needed key or flag's name"): 1})
    return counted_names(needs, "needs", "needed key or flag")


def name_set(names: object, argument: str) -> tuple[str, ...]:
    """Return one name or several, each once and in order."""
    if isinstance(names, Mapping) or not isinstance(names, Iterable):
        raise TypeError(f"{argument} must be a name or a list of names, not {names!r}")
    listed = [names] if isinstance(names, str) else names
    return tuple(sorted({checked_name(name, f"each name in {argument}") for name in listed}))
