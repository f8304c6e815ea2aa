"""Named tuples, made without running their class's constructor, which costs more than choosing a step."""

import cython
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.tuple import PyTuple_SET_ITEM
from cython.cimports.cpython.version import PY_VERSION_HEX

if not cython.compiled:
    from .._c_api import blank_instance

# From Python 3.14 a tuple also holds its hash, which only `tuple.__new__` knows how to leave unset.
FILLS_IN_PLACE = cython.declare(cython.bint, PY_VERSION_HEX < 0x030E0000)
NEW_TUPLE = cython.declare(object, tuple.__new__)


@cython.cfunc
@cython.inline
def filled(record: object, index: cython.int, field: object) -> object:
    Py_INCREF(field)
    PyTuple_SET_ITEM(record, index, field)
    return record


@cython.cfunc
@cython.inline
def named_pair(kind: type, first: object, second: object) -> object:
    if not FILLS_IN_PLACE:
        return NEW_TUPLE(kind, (first, second))
    return filled(filled(blank_instance(kind, 2), 0, first), 1, second)


@cython.cfunc
@cython.inline
def named_triple(kind: type, first: object, second: object, third: object) -> object:
    if not FILLS_IN_PLACE:
        return NEW_TUPLE(kind, (first, second, third))
    return filled(filled(filled(blank_instance(kind, 3), 0, first), 1, second), 2, third)
