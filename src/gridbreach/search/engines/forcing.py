"""For tests and benchmarks: choosing the engines that may answer, and seeing which did. It affects all threads."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from gridbreach.core import ENGINES, FEATURES


@contextmanager
def engines(
    *, only: Iterable[str] | None = None, without: Iterable[str] = (), pretending: Iterable[str] = ()
) -> Iterator[set[str]]:
    """Yield a set that, after the block, names the engines that took part.

    only: allow just these, and the engines that they are part of. Whatever they decline goes to "general".
    without: turn these off.
    pretending: add these features to every question.
    """
    allowed = set(ENGINES) if only is None else {"general", *(outer for name in only for outer in _nest(name))}
    allowed -= {ENGINES[name].name for name in without}
    used: set[str] = set()
    for name, engine in ENGINES.items():
        engine.is_watched, engine.was_used, engine.is_off = True, False, name not in allowed
        engine.pretended = sum(FEATURES[feature] for feature in pretending)
    try:
        yield used
    finally:
        for name, engine in ENGINES.items():
            if engine.was_used:
                used.add(name)
            engine.is_watched, engine.is_off, engine.pretended = False, False, 0


def _nest(name: str) -> list[str]:
    return [name, *_nest(ENGINES[name].part_of)] if name else []
