"""The exit statuses."""

from collections.abc import Iterable
from enum import IntEnum


class Status(IntEnum):
    """A command ends with one of these by returning it; returning None is OK."""

    OK = 0
    NEGATIVE = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    # What a shell reports of a program that SIGINT or SIGPIPE ended.
    INTERRUPTED = 130
    PIPE_CLOSED = 141


_LEAST_GRAVE_FIRST = (Status.OK, Status.UNDECIDED, Status.NEGATIVE, Status.BAD_INPUT)


def gravest(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=_LEAST_GRAVE_FIRST.index, default=Status.OK)
