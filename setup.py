"""Compiles the core. Everything else about the package is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("src/gridbreach/core")

# Cython's own bounds checks cover only memoryviews, so a checked build also has the C compiler guard pointers.
CHECKED = os.environ.get("GRIDBREACH_CHECKED") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
# GCC 14 and later refuse these, so a checked build does too. Passing `a or b` as a cclass causes the first.
REFUSALS = ["-Werror=incompatible-pointer-types", "-Werror=int-conversion"] if CHECKED else []
# These flags come after CFLAGS and would override it, so they name a level only if it names none.
HAS_LEVEL = any(flag.startswith("-O") for flag in os.environ.get("CFLAGS", "").split())
LEVEL = [] if HAS_LEVEL else ["-O1" if CHECKED else "-O3"]
# Fusing a * b + c would round differently on different processors, and so change which route wins a tie.
TUNING = [] if sys.platform == "win32" else [*LEVEL, "-g1", "-ffp-contract=off"]

native = Extension(
    "gridbreach.core._native",
    [(CORE / "_native.pyx").as_posix()],
    depends=[path.as_posix() for path in sorted(CORE.rglob("*.py"))],
    extra_compile_args=TUNING + SANITIZERS + REFUSALS,
    extra_link_args=SANITIZERS,
)

setup(
    ext_modules=cythonize(
        [native],
        build_dir="build/checked" if CHECKED else "build/fast",
        compiler_directives={
            "language_level": 3,
            "infer_types": True,
            "cdivision": True,
            "wraparound": False,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "auto_pickle": False,
        },
    ),
    options={"build": {"build_base": "build/checked" if CHECKED else "build/fast"}},
)
