"""Prints a pip constraint for each lower bound in pyproject.toml, which pins the package to exactly that version."""

import re
import tomllib
from itertools import chain
from pathlib import Path

settings = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))
project = settings["project"]
pins = set()
for requirement in chain(
    settings["build-system"]["requires"], project["dependencies"], *project["optional-dependencies"].values()
):
    if bound := re.match(r"([\w.-]+)[^;]*?>=\s*([\w.]+)", requirement):
        pins.add(f"{bound[1]}=={bound[2]}")
print(*sorted(pins), sep="\n")
