"""Cython's pure-Python mode, as mypy should see it.

C's numbers are Python's, and the decorators keep a function's signature. So every call into the core is checked
against the core's own source, and there is no second copy of its types to fall out of date.
"""

import builtins
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

_T = TypeVar("_T")

int: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
long: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
double: TypeAlias = builtins.float
bint: TypeAlias = builtins.bool

compiled: builtins.bool

def cfunc(function: _T) -> _T: ...
def ccall(function: _T) -> _T: ...
def cclass(kind: _T) -> _T: ...
def final(kind: _T) -> _T: ...
def no_gc(kind: _T) -> _T: ...
def inline(function: _T) -> _T: ...
def freelist(size: builtins.int) -> Callable[[_T], _T]: ...
def exceptval(value: builtins.float = ..., *, check: builtins.bool = ...) -> Callable[[_T], _T]: ...

class _GilState:
    def __call__(self, function: _T) -> _T: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *error: object) -> None: ...

nogil: _GilState
gil: _GilState

# Pointers, structs and casts never cross the boundary.
def __getattr__(name: str) -> Any: ...
