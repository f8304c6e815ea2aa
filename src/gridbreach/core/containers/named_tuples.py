"""Named tuples, made without running their class's constructor, which costs more than choosing a step."""

from cython import cfunc, compiled, inline
from cython import bint, declare, int as cint
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.tuple import PyTuple_SET_ITEM
from cython.cimports.cpython.version import PY_VERSION_HEX

if not compiled:
    from .._c_api import blank_instance

# From Python 3.14 a tuple also holds its hash, which only `tuple.__new__` knows how to leave unset.
FILLS_IN_PLACE = declare(bint, PY_VERSION_HEX < 0x030E0000)
NEW_TUPLE = declare(object, tuple.__new__)


@cfunc
@inline
def filled(record: object, index: cint, field: object) -> object:
    Py_INCREF(field)
    PyTuple_SET_ITEM(record, index, field)
    return record


@cfunc
@inline
def named_pair(kind: type, first: object, second: object) -> object:
    if not FILLS_IN_PLACE:
        return NEW_TUPLE(kind, (first, second))
    return filled(filled(blank_instance(kind, 2), 0, first), 1, second)


@cfunc
@inline
def named_triple(kind: type, first: object, second: object, third: object) -> object:
    if not FILLS_IN_PLACE:
        return NEW_TUPLE(kind, (first, second, third))
    return filled(filled(filled(blank_instance(kind, 3), 0, first), 1, second), 2, third)
