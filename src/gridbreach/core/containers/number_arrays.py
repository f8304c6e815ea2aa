"""A caller's 2-D array, read where it lies."""

import cython
from cython import cclass, cfunc, compiled, exceptval, final, inline, nogil
from cython import Py_ssize_t, address, bint, cast, declare, double, int as cint, p_char, p_double, p_int, p_longlong
from cython import p_uchar, p_uint, p_ulonglong, p_ushort, ulonglong
from cython.cimports.cpython.buffer import PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.libc.math import fabs, fabsf
from cython.cimports.libc.string import memcmp, memcpy, strlen

if not compiled:
    from .._c_api import Py_buffer


@final
@cclass
class NumberArray:
    """Bools, integers, floats or doubles, aligned and in the machine's byte order, at any strides."""

    buffer: Py_buffer
    # The letter that the `struct` module has for the type.
    letter: cython.char
    # Its *lines* are its columns if it lies in memory column by column, and otherwise its rows.
    is_by_columns = declare(bint, visibility="readonly")

    def __init__(self, array: object) -> None:
        PyObject_GetBuffer(array, address(self.buffer), PyBUF_RECORDS_RO)
        # Even the machine's own byte order may be spelt out before the letter.
        self.letter = self.buffer.format[strlen(self.buffer.format) - 1]
        self.is_by_columns = abs(self.buffer.strides[0]) < abs(self.buffer.strides[1])

    def __dealloc__(self) -> None:
        PyBuffer_Release(address(self.buffer))

    @cfunc
    @nogil
    @inline
    @exceptval(check=False)
    def at(self, column: Py_ssize_t, row: Py_ssize_t) -> double:
        item: p_char = cast(p_char, self.buffer.buf) + row * self.buffer.strides[0] + column * self.buffer.strides[1]
        if self.letter == ord("d"):
            return cast(p_double, item)[0]
        if self.letter == ord("f"):
            return cast(cython.p_float, item)[0]
        if self.letter == ord("?"):
            return item[0] != 0
        # The letters of the signed types are in lower case.
        is_signed: bint = self.letter >= ord("a")
        size = self.buffer.itemsize
        if size == 8:
            return cast(double, cast(p_longlong, item)[0]) if is_signed else cast(double, cast(p_ulonglong, item)[0])
        if size == 4:
            return cast(double, cast(p_int, item)[0]) if is_signed else cast(double, cast(p_uint, item)[0])
        if size == 2:
            return cast(cint, cast(cython.p_short, item)[0]) if is_signed else cast(cint, cast(p_ushort, item)[0])
        return cast(cint, cast(cython.p_schar, item)[0]) if is_signed else cast(cint, cast(p_uchar, item)[0])

    @cfunc
    @inline
    @exceptval(check=False)
    def has_floats(self) -> bint:
        return self.letter == ord("d") or self.letter == ord("f")

    @cfunc
    @exceptval(check=False)
    def is_plainly_whole(self, line: cint) -> bint:
        """Tell, by vector instructions, that a line of floats has no fraction, NaN or negative number.

        False proves nothing. Adding the least number that has no bit for a half, and taking it away again, rounds.
        """
        first: p_char = cast(p_char, self.buffer.buf) + line * self.buffer.strides[self.is_by_columns]
        count: Py_ssize_t = self.buffer.shape[not self.is_by_columns]
        if self.buffer.strides[not self.is_by_columns] != self.buffer.itemsize:
            return False
        # The C library is quicker still at telling that all are alike, as most lines of a sparse array are.
        if not memcmp(first, first + self.buffer.itemsize, (count - 1) * self.buffer.itemsize):
            count = 1
        if self.letter == ord("f"):
            floats = cast(cython.p_float, first)
            rounder: cython.float = 2.0**23
            odd_floats: cint = 0
            for index in range(count):
                odd_floats |= -1 if fabsf(floats[index]) + rounder - rounder != floats[index] else 0
            return not odd_floats
        doubles = cast(p_double, first)
        odd_doubles: ulonglong = 0
        bits: ulonglong = 0
        for index in range(count):
            # Compilers vectorise this only if the comparison yields a double.
            is_odd: double = 1.0 if fabs(doubles[index]) + 2.0**52 - 2.0**52 != doubles[index] else 0.0
            memcpy(address(bits), address(is_odd), 8)
            odd_doubles |= bits
        return not odd_doubles
